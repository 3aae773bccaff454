package grid

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Sweep is a cursor over the cells that a rule updates in one frame. On an unbounded grid those are the cells that
// are not 0 or touch one that is not.
type Sweep struct {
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
func (s *Sweep) begin(from, to store, neighborhood Neighborhood, random *rand.PCG) {
	*s = Sweep{Y: 1, from: from, to: to, random: random, sites: s.sites[:0], neighbors: s.neighbors[:0], strides: s.strides[:0], zeros: s.zeros}
	s.neighborhood = neighborhood
	counted := neighborhood.counted()
	for i, p := range surrounding() {
		if counted[i] {
			s.neighbors = append(s.neighbors, p)
			s.strides = append(s.strides, p.y*from.shape().Width+p.x)
		}
	}
	s.dense, _ = from.(*denseNumbers)
	if s.dense == nil {
		s.findSites(from.(*sparseNumbers))
	} else if len(s.zeros) < s.dense.Width {
		s.zeros = make([]float64, s.dense.Width)
	}
}

func (s *Sweep) findSites(cells *sparseNumbers) {
	const clearance = 2 // No live cell touches a place this far to the left of them all.
	empty := point{1, 1}
	for p := range cells.values {
		empty.x = min(empty.x, p.x-clearance)
		s.sites = append(s.sites, p)
		for _, offset := range surrounding() {
			if near := (point{p.x + offset.x, p.y + offset.y}); cells.contains(near.x, near.y) {
				s.sites = append(s.sites, near)
			}
		}
	}
	slices.SortFunc(s.sites, byRows)
	s.sites = slices.Insert(slices.Compact(s.sites), 0, empty)
}

// Len is the number of cells in the frame.
func (s *Sweep) Len() int {
	if s.dense == nil {
		return len(s.sites)
	}
	return len(s.dense.values)
}

// Next moves to the next cell, and reports whether there was one.
func (s *Sweep) Next() bool {
	more := s.done < s.Len()
	if more {
		s.Seek(s.done)
	}
	return more
}

// Seek moves to a cell, counted from 0. Unless the cursor can Fork, that must be the present one or the next.
func (s *Sweep) Seek(cell int) {
	switch {
	case cell == s.done-1:
		return
	case s.dense == nil:
		s.X, s.Y = s.sites[cell].x, s.sites[cell].y
		s.done = cell + 1
		s.Value = s.from.get(s.X, s.Y)
		return
	case s.random != nil:
		// The bias of this draw is below area / 2⁶⁴.
		index, _ := bits.Mul64(s.random.Uint64(), uint64(s.Len()))
		s.X, s.Y = int(index)%s.dense.Width+1, int(index)/s.dense.Width+1
	case cell == s.done && s.X < s.dense.Width:
		s.X++
	default:
		s.X, s.Y = cell%s.dense.Width+1, cell/s.dense.Width+1
	}
	s.Value = s.dense.get(s.X, s.Y)
	s.done = cell + 1
}

// Fork copies the cursor for another thread, if the cells can be updated in any order.
func (s *Sweep) Fork() (fork Sweep, possible bool) {
	return *s, s.dense != nil && s.random == nil
}

// Put gives the present cell its next value, which must be finite.
func (s *Sweep) Put(value float64) error {
	if err := checkFinite(s.X, s.Y, value); err != nil {
		return err
	}
	if s.dense == nil && s.done == 1 && value != 0 {
		return fmt.Errorf("the rule gives %.14g for an empty cell with no live neighbours, such as (%d, %d), "+
			"so it would fill an unbounded grid; give the grid a size", value, s.X, s.Y)
	}
	s.to.set(s.X, s.Y, value)
	return nil
}

func checkFinite(x, y int, value float64) error {
	if !numeric.Finite(value) {
		return fmt.Errorf("cell (%d, %d) cannot hold %g, only a finite number; look for a division by zero, or growth without limit", x, y, value)
	}
	return nil
}

// Neighbors is the values of the present cell's neighbours, until the next call. Those beyond a dead edge are 0.
func (s *Sweep) Neighbors() []float64 {
	around := s.around[:len(s.neighbors)]
	if c := s.dense; c != nil && s.X > 1 && s.X < c.Width && s.Y > 1 && s.Y < c.Height {
		index := c.index(s.X, s.Y)
		for i, stride := range s.strides {
			around[i] = c.values[index+stride]
		}
		return around
	}
	for i, p := range s.neighbors {
		around[i] = valueAt(s.from, s.X+p.x, s.Y+p.y)
	}
	return around
}

// Sum adds up the neighbours.
func (s *Sweep) Sum() (sum float64) {
	for _, value := range s.Neighbors() {
		sum += value
	}
	return sum
}

// Count is the number of neighbours that hold a value.
func (s *Sweep) Count(value float64) (count int) {
	for _, other := range s.Neighbors() {
		if other == value {
			count++
		}
	}
	return count
}

// At is the value dx to the right of the present cell and dy below it. On an unbounded grid it reaches one cell.
func (s *Sweep) At(dx, dy int) (float64, error) {
	if s.dense == nil && max(dx, -dx, dy, -dy) > 1 {
		return 0, fmt.Errorf("on an unbounded grid a rule sees only the eight cells around its own, not (%d, %d); "+
			"give the grid a size", dx, dy)
	}
	return valueAt(s.from, s.X+dx, s.Y+dy), nil
}
