package nbody

import (
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

const (
	// leafSize is the most points in a cell that is not split.
	leafSize = 12
	// groupSize is the most points that share one walk of the tree.
	groupSize = 96
	// deepest is where halving a cell stops telling points apart, and they are split by index.
	deepest = 60
)

// octree is a cloud sorted into nested cubes.
type octree struct {
	sorted Cloud   // each cell's points are together
	order  []int32 // their numbers in the given cloud
	cells  []cell  // depth first
	groups []int32 // the largest cells that have at most groupSize points

	given   *Cloud
	theta   float64
	spare   []int32
	octants []uint8
}

type cell struct {
	centre     vec.Vec3 // of mass
	mass       float64
	near2      float64 // the square of the distance within which it is opened
	first, end int32   // its points
	skip       int32   // the next cell that is not inside it
}

// build sorts a cloud of one or more points.
func (t *octree) build(c *Cloud, theta float64) {
	n := c.Len()
	t.given = c
	t.theta = theta
	t.cells = t.cells[:0]
	t.groups = t.groups[:0]
	t.order = scratch.Resize(t.order, n)
	t.spare = scratch.Resize(t.spare, n)
	t.octants = scratch.Resize(t.octants, n)
	t.sorted.Reset(n)
	for i := range t.order {
		t.order[i] = int32(i)
	}
	low, high := c.extent(0, n)
	sides := high.Sub(low)
	t.split(0, int32(n), low.AddScaled(0.5, sides), max(sides.X, sides.Y, sides.Z), 0, false)
}

// extent is the corners of the least box that holds a run of one or more points.
func (c *Cloud) extent(first, end int) (low, high vec.Vec3) {
	low, high = c.Pos(first), c.Pos(first)
	for i := first + 1; i < end; i++ {
		low, high = low.Min(c.Pos(i)), high.Max(c.Pos(i))
	}
	return low, high
}

// split makes a cell of the run of points in a cube, and the cells inside it. It returns their extent.
func (t *octree) split(first, end int32, middle vec.Vec3, side float64, depth int, grouped bool) (low, high vec.Vec3) {
	self := len(t.cells)
	t.cells = append(t.cells, cell{})
	if !grouped && end-first <= groupSize {
		t.groups = append(t.groups, int32(self))
		grouped = true
	}
	// Moments about one of the points keep their digits far from the origin, and put a lone point exactly where it is.
	about := t.given.Pos(int(t.order[first]))
	var mass float64
	var moment vec.Vec3
	if end-first <= leafSize {
		for _, i := range t.order[first:end] {
			pos, strength := t.given.Pos(int(i)), t.given.strength[i]
			t.sorted.Add(pos, strength)
			mass += strength
			moment = moment.AddScaled(strength, pos.Sub(about))
		}
		low, high = t.sorted.extent(int(first), int(end))
	} else {
		from := first
		low, high = about, about
		for octant, to := range t.sort(first, end, middle, depth) {
			if from < to {
				inner := len(t.cells)
				towards := vec.XYZ(float64(octant>>2)-0.5, float64(octant>>1&1)-0.5, float64(octant&1)-0.5)
				least, most := t.split(from, to, middle.AddScaled(side/2, towards), side/2, depth+1, grouped)
				c := &t.cells[inner]
				mass += c.mass
				moment = moment.AddScaled(c.mass, c.centre.Sub(about))
				low = low.Min(least)
				high = high.Max(most)
				from = to
			}
		}
	}
	near := min(side, high.Sub(low).Len()) / t.theta // A few points may fill little of their cube.
	t.cells[self] = cell{about.Add(moment.Div(mass)), mass, near * near, first, end, int32(len(t.cells))}
	return low, high
}

// sort orders a run of points by octant, and returns where each octant ends.
func (t *octree) sort(first, end int32, middle vec.Vec3, depth int) (ends [8]int32) {
	c := t.given
	order := t.order[first:end]
	octants := t.octants[first:end]
	for k, i := range order {
		octant := bit(c.x[i] >= middle.X)<<2 | bit(c.y[i] >= middle.Y)<<1 | bit(c.z[i] >= middle.Z)
		if depth >= deepest {
			octant = uint8(k % 8)
		}
		octants[k] = octant
		ends[octant]++
	}
	next := first
	for octant, count := range ends {
		ends[octant], next = next, next+count
	}
	for k, octant := range octants {
		t.spare[ends[octant]] = order[k]
		ends[octant]++
	}
	copy(order, t.spare[first:end])
	return ends
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
