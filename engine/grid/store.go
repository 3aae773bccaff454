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
		return &denseBits{shape, *packed.NewBoard(shape.Width, shape.Height, shape.Edges == Wrap)}
	}
	return &sparseBits{Shape: shape}
}

func newNumbers(shape Shape) store {
	if shape.Bounded() {
		return &denseNumbers{shape, make([]float64, shape.Width*shape.Height)}
	}
	return &sparseNumbers{shape, map[point]float64{}}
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

type denseBits struct {
	Shape
	packed.Board
}

func (b *denseBits) get(x, y int) float64        { return number(b.Get(x-1, y-1)) }
func (b *denseBits) set(x, y int, value float64) { b.Set(x-1, y-1, value != 0) }
func (b *denseBits) population() int             { return b.Count() }
func (b *denseBits) bytes() int                  { return b.Bytes() }

func (b *denseBits) each(visit func(x, y int, value float64)) {
	b.Each(func(x, y int) { visit(x+1, y+1, 1) })
}

func (b *denseBits) clone(spare store) store {
	copied := reuse[denseBits](spare)
	copied.Shape = b.Shape
	copied.CopyFrom(&b.Board)
	return copied
}

type sparseBits struct {
	Shape
	packed.Plane
}

func (p *sparseBits) get(x, y int) float64        { return number(p.Get(x, y)) }
func (p *sparseBits) set(x, y int, value float64) { p.Set(x, y, value != 0) }
func (p *sparseBits) population() int             { return p.Count() }
func (p *sparseBits) bytes() int                  { return p.Bytes() }

func (p *sparseBits) each(visit func(x, y int, value float64)) {
	p.Each(func(x, y int) { visit(x, y, 1) })
}

func (p *sparseBits) clone(spare store) store {
	copied := reuse[sparseBits](spare)
	copied.Shape = p.Shape
	copied.CopyFrom(&p.Plane)
	return copied
}

// denseNumbers is a rectangle of numbers, row by row.
type denseNumbers struct {
	Shape
	values []float64
}

func (s *denseNumbers) index(x, y int) int          { return (y-1)*s.Width + x - 1 }
func (s *denseNumbers) get(x, y int) float64        { return s.values[s.index(x, y)] }
func (s *denseNumbers) set(x, y int, value float64) { s.values[s.index(x, y)] = value }
func (s *denseNumbers) row(y int) []float64         { return s.values[(y-1)*s.Width : y*s.Width] }
func (s *denseNumbers) bytes() int                  { return 8 * len(s.values) }

func (s *denseNumbers) each(visit func(x, y int, value float64)) {
	for y := 1; y <= s.Height; y++ {
		for i, value := range s.row(y) {
			if value != 0 {
				visit(i+1, y, value)
			}
		}
	}
}

func (s *denseNumbers) population() (count int) {
	for _, value := range s.values {
		if value != 0 {
			count++
		}
	}
	return count
}

func (s *denseNumbers) clone(spare store) store {
	copied := reuse[denseNumbers](spare)
	copied.Shape = s.Shape
	copied.values = append(copied.values[:0], s.values...)
	return copied
}

// sparseNumbers is the numbers other than 0 on the plane.
type sparseNumbers struct {
	Shape
	values map[point]float64
}

func (s *sparseNumbers) get(x, y int) float64 { return s.values[point{x, y}] }
func (s *sparseNumbers) population() int      { return len(s.values) }
func (s *sparseNumbers) bytes() int           { return 48 * len(s.values) }
func (s *sparseNumbers) clone(store) store    { return &sparseNumbers{s.Shape, maps.Clone(s.values)} }

func (s *sparseNumbers) set(x, y int, value float64) {
	if value == 0 {
		delete(s.values, point{x, y})
	} else {
		s.values[point{x, y}] = value
	}
}

func (s *sparseNumbers) each(visit func(x, y int, value float64)) {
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
		if err := convertToNumbers(cells); err != nil {
			return err
		}
	}
	(*cells).set(x, y, value)
	return nil
}

// convertToNumbers makes a store one of numbers.
func convertToNumbers(cells *store) error {
	bits, isBits := (*cells).(bitStore)
	if !isBits {
		return nil
	}
	if err := bits.shape().checkNumberLimit(); err != nil {
		return err
	}
	*cells = newNumbers(bits.shape())
	bits.each((*cells).set)
	return nil
}

// convertToBits makes a store one of bits, unless it holds something other than 0 and 1.
func convertToBits(cells *store) (err error) {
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
