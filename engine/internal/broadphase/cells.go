package broadphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Cells sorts points so that those within one fixed reach of any of them lie in a few runs. Space is tiled with
// copies of one table of cells, so a stray point far from the rest costs nothing, and a periodic space is no
// special case. Its zero value is ready for Sort.
type Cells struct {
	// Order is the numbers of the points, cell by cell.
	Order []int32

	counts [3]int
	width  vec.Vec3
	homes  []int32 // by number: the point's cell
	ends   []int32 // by cell, plus 1: where its run ends
}

// Run is a part of Order.
type Run struct{ First, End int32 }

// Sort takes the points, the reach, which may be +Inf, and the period, which is 0 along an axis that does not wrap.
func (c *Cells) Sort(points []vec.Vec3, reach float64, period vec.Vec3) {
	c.size(points, reach, period)
	n, cells := len(points), c.counts[0]*c.counts[1]*c.counts[2]
	c.Order = scratch.Resize(c.Order, n)
	c.homes = c.homes[:0]
	c.ends = scratch.Resize(c.ends, cells+2)
	clear(c.ends)
	for _, p := range points {
		home := (c.along(2, p.Z/c.width.Z)*c.counts[1]+c.along(1, p.Y/c.width.Y))*c.counts[0] + c.along(0, p.X/c.width.X)
		c.homes = append(c.homes, int32(home))
		c.ends[home+2]++
	}
	for i := range cells {
		c.ends[i+2] += c.ends[i+1]
	}
	for i, home := range c.homes {
		c.Order[c.ends[home+1]] = int32(i)
		c.ends[home+1]++
	}
}

// size chooses a table of at most about two cells for each point.
func (c *Cells) size(points []vec.Vec3, reach float64, period vec.Vec3) {
	const margin = 1.001 // for the round-off in finding a point's cell
	var low, high vec.Vec3
	for i, p := range points {
		if i == 0 {
			low, high = p, p
		}
		low, high = low.Min(p), high.Max(p)
	}
	width, most := margin*reach, float64(2*len(points)+1)
	var counts [3]float64
	for axis := range counts {
		span := period.At(axis)
		if span == 0 {
			span = high.At(axis) - low.At(axis) + width
		}
		counts[axis] = 1
		if span/width >= 1 {
			counts[axis] = min(math.Floor(span/width), most)
		}
	}
	for counts[0]*counts[1]*counts[2] > most {
		longest := slices.Index(counts[:], slices.Max(counts[:]))
		counts[longest] = math.Floor(0.8 * counts[longest])
	}
	c.width = vec.XYZ(width, width, width)
	for axis, count := range counts {
		if count <= 3 { // every cell would be beside every other
			count = 1
		} else if span := period.At(axis); span > 0 {
			c.width = c.width.With(axis, span/(count*max(math.Floor(span/width/count), 1))) // whole tables fill a period
		}
		c.counts[axis] = int(count)
	}
}

// along is the place in the table of a coordinate that is measured in cells.
func (c *Cells) along(axis int, coordinate float64) int {
	place := int(int64(math.Floor(coordinate)) % int64(c.counts[axis]))
	if place < 0 {
		place += c.counts[axis]
	}
	return place
}

// Home is the cell of the point with a number.
func (c *Cells) Home(number int32) int32 { return c.homes[number] }

// MostRuns is the most that Around appends.
const MostRuns = 27

// Around appends runs that hold, once each, all the points within reach of those in a cell.
func (c *Cells) Around(cell int32, runs []Run) []Run {
	nx, ny, nz := c.counts[0], c.counts[1], c.counts[2]
	x, y, z := int(cell)%nx, int(cell)/nx%ny, int(cell)/nx/ny
	for k := range min(nz, 3) {
		for j := range min(ny, 3) {
			row := ((z+k-1+nz)%nz*ny + (y+j-1+ny)%ny) * nx
			for i := range min(nx, 3) {
				near := row + (x+i-1+nx)%nx
				if last := len(runs) - 1; last >= 0 && runs[last].End == c.ends[near] {
					runs[last].End = c.ends[near+1]
				} else {
					runs = append(runs, Run{c.ends[near], c.ends[near+1]})
				}
			}
		}
	}
	return runs
}
