package grid

import (
	"errors"
	"fmt"
)

// Edges says what lies beyond the sides of a bounded grid.
type Edges uint8

// The kinds of edge.
const (
	Wrap Edges = iota // the opposite side, which makes a torus
	Dead              // cells that are always 0
)

// The limits on size keep a grid, its next generation and its starting state under a gigabyte.
const (
	MaxSide = 1 << 22
	// MaxCells bounds the area of a grid of zeros and ones under a two-state rule, and MaxNumbers that of any other.
	MaxCells   = 1 << 28
	MaxNumbers = 1 << 25
	// MaxCoordinate bounds where a cell of an unbounded grid is put, so that a float64 can hold wherever it goes.
	MaxCoordinate = 1_000_000_000_000_000
)

// Shape is the extent of a grid. Its cells count from 1, with x to the right and y down.
// The zero value is the unbounded plane, and a Height of 1 with no Width is an unbounded row.
type Shape struct {
	Width, Height int
	Edges         Edges
}

// Bounded reports whether there is an end to the cells.
func (s Shape) Bounded() bool { return s.Width > 0 }

func (s Shape) String() string {
	switch {
	case s.Bounded():
		return fmt.Sprintf("%d × %d", s.Width, s.Height)
	case s.Height == 1:
		return "unbounded row"
	}
	return "unbounded"
}

func (s Shape) validate() error {
	switch {
	case s.Width < 0 || s.Height < 0 || s.Bounded() && s.Height == 0 || !s.Bounded() && s.Height > 1:
		return errors.New("give both a width and a height, or neither for an unbounded plane")
	case max(s.Width, s.Height) > MaxSide || s.Width*s.Height > MaxCells:
		return fmt.Errorf("a grid of %v is too large: the most is %d cells, and %d on a side; "+
			"with no size the plane is unbounded, and costs only what its live cells do", s, MaxCells, MaxSide)
	}
	return nil
}

func (s Shape) checkNumberLimit() error {
	if s.Width*s.Height > MaxNumbers {
		return fmt.Errorf("a grid of %v is too large for anything but a synchronous two-state rule: the most is %d cells", s, MaxNumbers)
	}
	return nil
}

func (s Shape) contains(x, y int) bool {
	if s.Bounded() {
		return uint(x-1) < uint(s.Width) && uint(y-1) < uint(s.Height)
	}
	return max(x, -x, y, -y) <= MaxCoordinate && (s.Height == 0 || y == 1)
}

func (s Shape) check(x, y int) error {
	switch {
	case s.contains(x, y):
		return nil
	case s.Bounded():
		return fmt.Errorf("cell (%d, %d) is outside the grid, where x runs from 1 to %d and y from 1 to %d", x, y, s.Width, s.Height)
	case s.Height == 1 && y != 1:
		return fmt.Errorf("cell (%d, %d) is outside the grid, which has one row, at y = 1", x, y)
	}
	return fmt.Errorf("cell (%d, %d) is outside the grid, whose coordinates go up to ±%g", x, y, float64(MaxCoordinate))
}

// locate finds the cell that stands at a place, which may be beyond an edge.
func (s Shape) locate(x, y int) (cellX, cellY int, exists bool) {
	switch {
	case s.contains(x, y):
		return x, y, true
	case s.Edges == Dead || !s.Bounded():
		return 0, 0, false
	}
	return wrapped(x, s.Width), wrapped(y, s.Height), true
}

func wrapped(coordinate, length int) int { return ((coordinate-1)%length+length)%length + 1 }

// Box is a rectangle of cells, with both ends included.
type Box struct{ Left, Top, Right, Bottom int }

// Width is the number of columns.
func (b Box) Width() int { return b.Right - b.Left + 1 }

// Height is the number of rows.
func (b Box) Height() int { return b.Bottom - b.Top + 1 }

func (b Box) contains(x, y int) bool {
	return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom
}

// Union is the least box that holds both.
func (b Box) Union(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}
