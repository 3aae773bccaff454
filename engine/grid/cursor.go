package grid

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Cursor moves over the cells that a rule updates in one frame. On an unbounded grid those are the cells that
// are not 0 or touch one that is not.
type Cursor struct {
	// X, Y and Value are those of the present cell.
	X, Y  int
	Value float64

	from, to store         // the same, in a random update
	dense    *denseNumbers // from, unless the grid is unbounded
	random   *rand.PCG
	sites    []point // of an unbounded grid; the first stands for all the empty space
	done     int

	neighborhood Neighborhood
	neighbors    []point
	strides      []int // the neighbours' offsets in a denseNumbers
	around       [8]float64
	zeros        []float64 // a row beyond a dead edge
}

// begin resets the cursor for a frame. random is nil in a synchronous one.
func (c *Cursor) begin(from, to store, neighborhood Neighborhood, random *rand.PCG) {
	*c = Cursor{Y: 1, from: from, to: to, random: random, sites: c.sites[:0], neighbors: c.neighbors[:0], strides: c.strides[:0], zeros: c.zeros}
	c.neighborhood = neighborhood
	counted := neighborhood.counted()
	for i, p := range surrounding() {
		if counted[i] {
			c.neighbors = append(c.neighbors, p)
			c.strides = append(c.strides, p.y*from.shape().Width+p.x)
		}
	}
	c.dense, _ = from.(*denseNumbers)
	if c.dense == nil {
		c.findSites(from.(*sparseNumbers))
	} else if len(c.zeros) < c.dense.Width {
		c.zeros = make([]float64, c.dense.Width)
	}
}

func (c *Cursor) findSites(cells *sparseNumbers) {
	const clearance = 2 // No live cell touches a place this far to the left of them all.
	empty := point{1, 1}
	for p := range cells.values {
		empty.x = min(empty.x, p.x-clearance)
		c.sites = append(c.sites, p)
		for _, offset := range surrounding() {
			if near := (point{p.x + offset.x, p.y + offset.y}); cells.contains(near.x, near.y) {
				c.sites = append(c.sites, near)
			}
		}
	}
	slices.SortFunc(c.sites, byRows)
	c.sites = slices.Insert(slices.Compact(c.sites), 0, empty)
}

// Len is the number of cells in the frame.
func (c *Cursor) Len() int {
	if c.dense == nil {
		return len(c.sites)
	}
	return len(c.dense.values)
}

// Next moves to the next cell, and reports whether there was one.
func (c *Cursor) Next() bool {
	more := c.done < c.Len()
	if more {
		c.Seek(c.done)
	}
	return more
}

// Seek moves to a cell, counted from 0. Unless the cursor can Fork, that must be the present one or the next.
func (c *Cursor) Seek(cell int) {
	switch {
	case cell == c.done-1:
		return
	case c.dense == nil:
		c.X, c.Y = c.sites[cell].x, c.sites[cell].y
		c.done = cell + 1
		c.Value = c.from.get(c.X, c.Y)
		return
	case c.random != nil:
		// The bias of this draw is below area / 2⁶⁴.
		index, _ := bits.Mul64(c.random.Uint64(), uint64(c.Len()))
		c.X, c.Y = int(index)%c.dense.Width+1, int(index)/c.dense.Width+1
	case cell == c.done && c.X < c.dense.Width:
		c.X++
	default:
		c.X, c.Y = cell%c.dense.Width+1, cell/c.dense.Width+1
	}
	c.Value = c.dense.get(c.X, c.Y)
	c.done = cell + 1
}

// Fork copies the cursor for another thread, if the cells can be updated in any order.
func (c *Cursor) Fork() (fork Cursor, possible bool) {
	return *c, c.dense != nil && c.random == nil
}

// Put gives the present cell its next value, which must be finite.
func (c *Cursor) Put(value float64) error {
	if err := checkFinite(c.X, c.Y, value); err != nil {
		return err
	}
	if c.dense == nil && c.done == 1 && value != 0 {
		return fmt.Errorf("the rule gives %.14g for an empty cell with no live neighbours, such as (%d, %d), "+
			"so it would fill an unbounded grid; give the grid a size", value, c.X, c.Y)
	}
	c.to.set(c.X, c.Y, value)
	return nil
}

func checkFinite(x, y int, value float64) error {
	if !numeric.Finite(value) {
		return fmt.Errorf("cell (%d, %d) cannot hold %g, only a finite number; look for a division by zero, or growth without limit", x, y, value)
	}
	return nil
}

// Neighbors is the values of the present cell's neighbours, until the next call. Those beyond a dead edge are 0.
func (c *Cursor) Neighbors() []float64 {
	around := c.around[:len(c.neighbors)]
	if cells := c.dense; cells != nil && c.X > 1 && c.X < cells.Width && c.Y > 1 && c.Y < cells.Height {
		index := cells.index(c.X, c.Y)
		for i, stride := range c.strides {
			around[i] = cells.values[index+stride]
		}
		return around
	}
	for i, p := range c.neighbors {
		around[i] = valueAt(c.from, c.X+p.x, c.Y+p.y)
	}
	return around
}

// Sum adds up the neighbours.
func (c *Cursor) Sum() (sum float64) {
	for _, value := range c.Neighbors() {
		sum += value
	}
	return sum
}

// Count is the number of neighbours that hold a value.
func (c *Cursor) Count(value float64) (count int) {
	for _, other := range c.Neighbors() {
		if other == value {
			count++
		}
	}
	return count
}

// At is the value dx to the right of the present cell and dy below it. On an unbounded grid it reaches one cell.
func (c *Cursor) At(dx, dy int) (float64, error) {
	if c.dense == nil && max(dx, -dx, dy, -dy) > 1 {
		return 0, fmt.Errorf("on an unbounded grid a rule sees only the eight cells around its own, not (%d, %d); "+
			"give the grid a size", dx, dy)
	}
	return valueAt(c.from, c.X+dx, c.Y+dy), nil
}
