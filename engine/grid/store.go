package grid

import (
	"cmp"
	"maps"
	"slices"

	"github.com/simsh/simsh/engine/grid/internal/packed"
	"github.com/simsh/simsh/engine/internal/parallel"
)

// store keeps a grid's cells: as bits or as numbers, in a rectangle or on the plane. It trusts its coordinates.
type store interface {
	shape() Shape
	get(x, y int) float64
	set(x, y int, value float64)
	// each visits the cells that are not 0, row by row.
	each(visit func(x, y int, value float64))
	// population counts the cells that are not 0.
	population() int
	// clone is a copy, which takes over the memory of spare if that is of the same kind. spare may be nil.
	clone(spare store) store
	// bytes is roughly the memory that a copy takes.
	bytes() int
}

// bitStore holds only zeros and ones.
type bitStore interface {
	store
	Step(packed.Rule, parallel.Pool)
}

func newBits(shape Shape) bitStore {
	if shape.Bounded() {
		return &board{shape, *packed.NewBoard(shape.Width, shape.Height, shape.Edges == Wrap)}
	}
	return &plane{Shape: shape}
}

func newNumbers(shape Shape) store {
	if shape.Bounded() {
		return &sheet{shape, make([]float64, shape.Width*shape.Height)}
	}
	return &scatter{shape, map[point]float64{}}
}

func (s Shape) shape() Shape { return s }

// reuse is spare if it is a *T, and otherwise a new T.
func reuse[T any](spare store) *T {
	if same, ok := any(spare).(*T); ok {
		return same
	}
	return new(T)
}

func number(alive bool) float64 {
	if alive {
		return 1
	}
	return 0
}

type board struct {
	Shape
	packed.Board
}

func (b *board) get(x, y int) float64        { return number(b.Get(x-1, y-1)) }
func (b *board) set(x, y int, value float64) { b.Set(x-1, y-1, value != 0) }
func (b *board) population() int             { return b.Count() }
func (b *board) bytes() int                  { return b.Bytes() }

func (b *board) each(visit func(x, y int, value float64)) {
	b.Each(func(x, y int) { visit(x+1, y+1, 1) })
}

func (b *board) clone(spare store) store {
	twin := reuse[board](spare)
	twin.Shape = b.Shape
	twin.CopyFrom(&b.Board)
	return twin
}

type plane struct {
	Shape
	packed.Plane
}

func (p *plane) get(x, y int) float64        { return number(p.Get(x, y)) }
func (p *plane) set(x, y int, value float64) { p.Set(x, y, value != 0) }
func (p *plane) population() int             { return p.Count() }
func (p *plane) bytes() int                  { return p.Bytes() }

func (p *plane) each(visit func(x, y int, value float64)) {
	p.Each(func(x, y int) { visit(x, y, 1) })
}

func (p *plane) clone(spare store) store {
	twin := reuse[plane](spare)
	twin.Shape = p.Shape
	twin.CopyFrom(&p.Plane)
	return twin
}

// sheet is a rectangle of numbers, row by row.
type sheet struct {
	Shape
	values []float64
}

func (s *sheet) index(x, y int) int          { return (y-1)*s.Width + x - 1 }
func (s *sheet) get(x, y int) float64        { return s.values[s.index(x, y)] }
func (s *sheet) set(x, y int, value float64) { s.values[s.index(x, y)] = value }
func (s *sheet) row(y int) []float64         { return s.values[(y-1)*s.Width : y*s.Width] }
func (s *sheet) bytes() int                  { return 8 * len(s.values) }

func (s *sheet) each(visit func(x, y int, value float64)) {
	for y := 1; y <= s.Height; y++ {
		for i, value := range s.row(y) {
			if value != 0 {
				visit(i+1, y, value)
			}
		}
	}
}

func (s *sheet) population() (count int) {
	for _, value := range s.values {
		if value != 0 {
			count++
		}
	}
	return count
}

func (s *sheet) clone(spare store) store {
	twin := reuse[sheet](spare)
	twin.Shape = s.Shape
	twin.values = append(twin.values[:0], s.values...)
	return twin
}

// scatter is the numbers other than 0 on the plane.
type scatter struct {
	Shape
	values map[point]float64
}

func (s *scatter) get(x, y int) float64 { return s.values[point{x, y}] }
func (s *scatter) population() int      { return len(s.values) }
func (s *scatter) bytes() int           { return 48 * len(s.values) }
func (s *scatter) clone(store) store    { return &scatter{s.Shape, maps.Clone(s.values)} }

func (s *scatter) set(x, y int, value float64) {
	if value == 0 {
		delete(s.values, point{x, y})
	} else {
		s.values[point{x, y}] = value
	}
}

func (s *scatter) each(visit func(x, y int, value float64)) {
	for _, p := range slices.SortedFunc(maps.Keys(s.values), byRows) {
		visit(p.x, p.y, s.values[p])
	}
}

func byRows(a, b point) int {
	if a.y != b.y {
		return cmp.Compare(a.y, b.y)
	}
	return cmp.Compare(a.x, b.x)
}

// valueAt reads a place that may be beyond an edge.
func valueAt(cells store, x, y int) float64 {
	if x, y, exists := cells.shape().locate(x, y); exists {
		return cells.get(x, y)
	}
	return 0
}

// put sets a cell, first making the store one of numbers if need be.
func put(cells *store, x, y int, value float64) error {
	if value != 0 && value != 1 {
		if err := widen(cells); err != nil {
			return err
		}
	}
	(*cells).set(x, y, value)
	return nil
}

// widen makes a store one of numbers.
func widen(cells *store) error {
	bits, isBits := (*cells).(bitStore)
	if !isBits {
		return nil
	}
	if err := bits.shape().holdsNumbers(); err != nil {
		return err
	}
	*cells = newNumbers(bits.shape())
	bits.each((*cells).set)
	return nil
}

// narrow makes a store one of bits, unless it holds something other than 0 and 1.
func narrow(cells *store) (err error) {
	bits := newBits((*cells).shape())
	(*cells).each(func(x, y int, value float64) {
		bits.set(x, y, value)
		if value != 1 && err == nil {
			err = errNoSuchState(x, y, value, 2)
		}
	})
	if err == nil {
		*cells = bits
	}
	return err
}
