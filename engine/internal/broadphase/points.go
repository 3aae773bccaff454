package broadphase

import (
	"math"
	"math/bits"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// PointGrid finds the points in a ball. They are sorted by hashed cell, with a row of cells together in memory,
// which is several times quicker to search than a Grid. One of those takes the points that move afterwards.
type PointGrid struct {
	Cell float64 // the side of one
	// Points are in the order of their cells, and Places has the index there of each id.
	Points []GridPoint
	Places []int32

	extent          Box
	lowest, highest [3]int64 // the cells of the extent, when it was filled
	starts          []int32  // by slot: its first point
	moved           Grid
	anyMoved        bool
}

// GridPoint is a point with its id.
type GridPoint struct {
	Pos vec.Vec3
	ID  int32
}

// Fill makes the grid hold the given points, with their indices as ids.
func (g *PointGrid) Fill(points []vec.Vec3, cell float64) {
	g.Cell, g.extent, g.anyMoved = cell, nowhere(), false
	g.starts = scratch.Resize(g.starts, 1<<bits.Len(uint(2*len(points)))+1)
	g.Points, g.Places = scratch.Resize(g.Points, len(points)), scratch.Resize(g.Places, len(points))
	clear(g.starts)
	for id, p := range points {
		g.cover(p)
		g.Places[id] = int32(g.slot(g.cellOf(p)))
		g.starts[g.Places[id]]++
	}
	g.lowest[0], g.lowest[1], g.lowest[2] = g.cellOf(g.extent.Low)
	g.highest[0], g.highest[1], g.highest[2] = g.cellOf(g.extent.High)
	for slot := 1; slot < len(g.starts); slot++ {
		g.starts[slot] += g.starts[slot-1]
	}
	for id, p := range points {
		start := &g.starts[g.Places[id]]
		*start--
		g.Points[*start], g.Places[id] = GridPoint{p, int32(id)}, *start
	}
}

func (g *PointGrid) cover(p vec.Vec3) {
	if low, high := &g.extent.Low, &g.extent.High; p.X < low.X || p.X > high.X || p.Y < low.Y || p.Y > high.Y || p.Z < low.Z || p.Z > high.Z {
		*low, *high = low.Min(p), high.Max(p)
	}
}

func (g *PointGrid) cellOf(p vec.Vec3) (x, y, z int64) {
	index := func(coordinate float64) int64 {
		const outermost = 1 << 52 // beyond it, and for NaN, every point shares a cell
		scaled := coordinate / g.Cell
		switch {
		case scaled >= outermost:
			return outermost
		case scaled > -outermost:
			whole := int64(scaled)
			return whole - int64(oneIf(float64(whole) > scaled))
		}
		return -outermost
	}
	return index(p.X), index(p.Y), index(p.Z)
}

func (g *PointGrid) slot(x, y, z int64) int {
	row := (uint64(y)*0x9E3779B97F4A7C15 + uint64(z)*0xC2B2AE3D27D4EB4F) >> 32
	return int((row + uint64(x)) & uint64(len(g.starts)-2))
}

// Remove takes out a point.
func (g *PointGrid) Remove(id int32) {
	if int(id) < len(g.Places) {
		g.Points[g.Places[id]].Pos.X = math.NaN()
	}
	if g.anyMoved {
		g.moved.Remove(id)
	}
}

// Put adds a point, or moves it.
func (g *PointGrid) Put(id int32, p vec.Vec3) {
	g.Remove(id)
	if !g.anyMoved {
		g.anyMoved = true
		g.moved.Reset(len(g.Points), g.Cell)
	}
	g.cover(p)
	g.moved.Put(id, Box{Low: p, High: p})
}

// runsIn appends runs that hold all the points in a box, but for those that have been put since. They may overlap.
func (g *PointGrid) runsIn(box *Box, runs []Run) []Run {
	x0, y0, z0 := g.cellOf(box.Low)
	x1, y1, z1 := g.cellOf(box.High)
	x0, y0, z0 = max(x0, g.lowest[0]), max(y0, g.lowest[1]), max(z0, g.lowest[2])
	x1, y1, z1 = min(x1, g.highest[0]), min(y1, g.highest[1]), min(z1, g.highest[2])
	if x1 < x0 || y1 < y0 || z1 < z0 {
		return runs
	}
	all := int32(len(g.Points))
	if float64(x1-x0+1)*float64(y1-y0+1)*float64(z1-z0+1) > float64(all) {
		return append(runs, Run{0, all})
	}
	for z := z0; z <= z1; z++ {
		for y := y0; y <= y1; y++ {
			first, last := g.slot(x0, y, z), g.slot(x1, y, z)
			if last < first { // the row runs off the end of the table
				runs = append(runs, Run{g.starts[first], all})
				first = 0
			}
			runs = append(runs, Run{g.starts[first], g.starts[last+1]})
		}
	}
	return runs
}

// within appends the ids of the points within radius of centre. It has no branch for the processor to guess wrongly.
func within(points []GridPoint, centre vec.Vec3, radius float64, ids []int32) []int32 {
	count := len(ids)
	ids = slices.Grow(ids, len(points))[:count+len(points)]
	for i := range points {
		ids[count] = points[i].ID
		count += oneIf(points[i].Pos.Sub(centre).Len2() <= radius*radius)
	}
	return ids[:count]
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
