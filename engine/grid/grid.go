// Package grid holds cellular automata and fields: numbers on a square lattice, and a rule applied to them each frame.
//
// Synchronous two-state rules work on 64 cells at once, and a steady step of one allocates nothing.
// An unbounded grid costs time and memory in proportion to its live cells, however far apart they are.
package grid

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/grid/internal/packed"
)

// Grid is a cellular automaton. Its frame is 1 long at first.
type Grid struct {
	*engine.Model
	law Law

	// cells are bits while they can be, and become numbers when a value or the law needs that.
	cells        store
	start, spare store
	history      history

	kernel      packed.Rule
	kernelOf    Law
	generations generations
	cursor      Cursor
	updating    bool
}

// New is an empty grid.
func New(shape Shape, law Law) (*Grid, error) {
	if err := shape.validate(); err != nil {
		return nil, err
	}
	if err := law.checkShape(shape); err != nil {
		return nil, err
	}
	g := &Grid{law: law, cells: newBits(shape)}
	g.Model = engine.NewDiscrete((*automaton)(g))
	return g, nil
}

// Shape is the grid's extent.
func (g *Grid) Shape() Shape { return g.cells.shape() }

// Law is how the grid changes.
func (g *Grid) Law() Law { return g.law }

// SetLaw sets the law of the frames to come.
func (g *Grid) SetLaw(law Law) error {
	if err := cmp.Or(g.checkMutable(), law.checkShape(g.Shape())); err != nil {
		return err
	}
	engine.Set(g.Model, &g.law, law)
	return nil
}

// checkMutable is called before every change, and refuses one while a rule is being applied.
func (g *Grid) checkMutable() error {
	if g.updating {
		return errors.New("a rule cannot change the grid, only return its own cell's next value; " +
			`change others in an "update" hook, or with set under a random update`)
	}
	return g.BeforeChange()
}

// Get is the value of a cell. A synchronous rule that asks is told the old state.
func (g *Grid) Get(x, y int) (float64, error) {
	if err := g.Shape().check(x, y); err != nil {
		return 0, err
	}
	return g.cells.get(x, y), nil
}

// Set gives a cell a finite value. A rule may call it only in a random update.
func (g *Grid) Set(x, y int, value float64) error {
	err := cmp.Or(g.Shape().check(x, y), checkFinite(x, y, value), g.BeforeChange())
	if err == nil && g.law.Update == Synchronous {
		err = g.checkMutable()
	}
	if err == nil {
		err = put(&g.cells, x, y, value)
	}
	return err
}

// Clear sets every cell to 0.
func (g *Grid) Clear() error {
	if err := g.checkMutable(); err != nil {
		return err
	}
	g.cells = newBits(g.Shape())
	return nil
}

// Fill sets each cell of a bounded grid, row by row. value sees the grid as it was, and so it stays after an error.
func (g *Grid) Fill(value func(x, y int) (float64, error)) error {
	shape := g.Shape()
	if !shape.Bounded() {
		return errors.New("an unbounded grid cannot be filled; give it a width and a height, or set cells one by one")
	}
	if err := g.checkMutable(); err != nil {
		return err
	}
	var filled store = newBits(shape)
	for y := 1; y <= shape.Height; y++ {
		for x := 1; x <= shape.Width; x++ {
			next, err := value(x, y)
			err = cmp.Or(err, checkFinite(x, y, next))
			if err == nil {
				err = put(&filled, x, y, next)
			}
			if err != nil {
				return err
			}
		}
	}
	g.cells = filled
	return nil
}

// Scatter makes each cell 1 with a probability and otherwise 0, drawing on the model's random stream.
func (g *Grid) Scatter(density float64) error {
	random := rand.New(g.Random())
	return g.Fill(func(int, int) (float64, error) { return number(random.Float64() < density), nil })
}

// Each visits the cells that are not 0, row by row. visit must not change the grid.
func (g *Grid) Each(visit func(x, y int, value float64)) { g.cells.each(visit) }

// Bounds is the least box that holds the cells that are not 0, if there are any.
func (g *Grid) Bounds() (bounds Box, found bool) {
	g.Each(func(x, y int, _ float64) {
		if cell := (Box{x, y, x, y}); found {
			bounds = bounds.Union(cell)
		} else {
			bounds = cell
			found = true
		}
	})
	return bounds, found
}

// Population counts the cells that are not 0.
func (g *Grid) Population() int { return g.cells.population() }

// Count is the number of cells that hold a value.
func (g *Grid) Count(value float64) (count int, err error) {
	shape := g.Shape()
	_, bits := g.cells.(bitStore)
	switch {
	case value == 0 && !shape.Bounded():
		return 0, errors.New("an unbounded grid has infinitely many cells of 0; count the others, or give it a size")
	case value == 0:
		return shape.Width*shape.Height - g.Population(), nil
	case value == 1 && bits:
		return g.Population(), nil
	}
	g.Each(func(_, _ int, other float64) {
		if other == value {
			count++
		}
	})
	return count, nil
}

// Sum adds up the cells.
func (g *Grid) Sum() (sum float64) {
	if _, bits := g.cells.(bitStore); bits {
		return float64(g.Population())
	}
	g.Each(func(_, _ int, value float64) { sum += value })
	return sum
}

func (g *Grid) String() string {
	return fmt.Sprintf("%v, %d not zero", g.Shape(), g.Population())
}
