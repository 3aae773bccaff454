package pde

import (
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Column is the values of a field at all the nodes. A difference is worked out only when it is read,
// so that a rule which reads it by spans finds each in the processor's cache.
type Column struct {
	Field

	values   []float64
	isFilled bool
	grid     Grid        // that a field of the geometry was filled for
	last     derivative  // that gives the values
	first    derivative  // of a mixed difference
	between  []float64   // its result
	spans    [][]float64 // by worker
}

// SpanLength is a good number of nodes to read at a time.
const SpanLength = 512

// Values is for Apply to call, on one thread.
func (c *Column) Values() []float64 {
	if !c.isFilled {
		c.values = scratch.Resize(c.values, len(c.last.u))
		c.last.write(c.values, 0)
		c.isFilled = true
	}
	return c.values
}

// Span is the values from one node up to another, until the same worker of the model's threads asks again.
func (c *Column) Span(worker, first, end int) []float64 {
	if c.isFilled {
		return c.values[first:end]
	}
	if len(c.spans[worker]) < end-first {
		c.spans[worker] = make([]float64, end-first)
	}
	span := c.spans[worker][:end-first]
	c.last.write(span, first)
	return span
}

// load makes the column that of a state.
func (c *Column) load(p *PDE, t float64, state []float64) error {
	c.isFilled = true
	if !c.isVariable() {
		c.fillGeometry(p.Grid)
		return nil
	}
	u := p.part(state, c.Variable)
	if c.Along == [2]difference{} {
		c.values = u
		return nil
	}
	c.isFilled = false
	if len(c.spans) < p.Threads() {
		c.spans = make([][]float64, p.Threads())
	}
	switch {
	case c.Along[1] == none:
		return c.last.load(p.stencil(c.Field, 0), t, u)
	case c.Along[0] != none:
		if err := c.first.load(p.stencil(c.Field, 0), t, u); err != nil {
			return err
		}
		c.between = scratch.Resize(c.between, len(u))
		c.first.write(c.between, 0)
		u = c.between
	}
	return c.last.load(p.stencil(c.Field, 1), t, u)
}

func (c *Column) fillGeometry(g Grid) {
	if c.grid == g {
		return
	}
	c.grid = g
	c.values = scratch.Resize(c.values, g.Size())
	place := -1 - c.Variable
	axis, isSpacing := place%2, place >= 2
	for node := range c.values {
		if isSpacing {
			c.values[node] = g[axis].Spacing()
		} else {
			c.values[node] = g[axis].At(g.indices(node)[axis])
		}
	}
}
