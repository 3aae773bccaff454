// Package pde solves partial differential equations on a uniform grid, in one or two dimensions, by the method of lines.
//
// The values at the nodes are the state of an [equation.Embedded], so every integrator, event and study applies.
// Its rate is a [Rule], which sees each node's variables and their finite differences.
package pde

import (
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/bulk"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// PDE is the model. At first its frame is 0.01 long and its integrator is RK4. Its Definition is only for reading.
type PDE struct {
	*engine.Model
	Definition
	flow  *system
	rate  *Rule
	holds engine.Roster[*Hold]

	fixedNodes fixedNodes
	edits      []edit // that made the starting state
	replaying  *edit
	// spreads has, for each variable, the largest minus the least value when checkGrowth last found it stable, or 0.
	spreads []float64
	// limitIsKnown says that the script has asked for the stable step, or been warned of it.
	limitIsKnown bool
}

// New returns a model whose variables are 0 until Start, and which needs SetRate.
func New(d Definition) (*PDE, error) {
	if err := d.complete(); err != nil {
		return nil, err
	}
	p := &PDE{Definition: d, spreads: make([]float64, len(d.Variables))}
	p.flow = &system{pde: p}
	p.Model = engine.New(p.flow, 0.01, integrate.RK4())
	return p, p.discretize(d.Grid)
}

// discretize gives the model a state of zeros on a grid.
func (p *PDE) discretize(g Grid) (err error) {
	p.Grid = g
	p.fixedNodes = fixedNodes{}
	var pairs []equation.Pair
	for _, pair := range p.Velocities {
		for node := range g.Size() {
			pairs = append(pairs, equation.Pair{Position: pair.Position*g.Size() + node, Velocity: pair.Velocity*g.Size() + node})
		}
	}
	p.flow.Embedded, err = equation.NewEmbedded(p.Model, equation.Structure{
		Size: p.size(), Rate: p.evaluate, Name: p.describe, Pairs: pairs, Stencil: p, Scale: p.scale,
	})
	return err
}

// Start gives the variables their starting values.
func (p *PDE) Start() error {
	for i, v := range p.Variables {
		if err := p.Set(i, v.Start); err != nil {
			return err
		}
	}
	return nil
}

// Rate is the rule whose results are the rates of the variables.
func (p *PDE) Rate() *Rule { return p.rate }

// SetRate sets Rate.
func (p *PDE) SetRate(rate *Rule) { engine.Set(p.Model, &p.rate, rate) }

// size is that of the state, which has all the nodes of the first variable, then those of the second, and so on.
func (p *PDE) size() int { return len(p.Variables) * p.Grid.Size() }

func (p *PDE) part(y []float64, variable int) []float64 {
	return y[variable*p.Grid.Size():][:p.Grid.Size()]
}

func (p *PDE) describe(entry int) string {
	return fmt.Sprintf("%s (at %s)", p.Variables[entry/p.Grid.Size()].Name, p.Grid.Place(entry%p.Grid.Size()))
}

// scale gives every node of a variable the size of the largest, or the tail of a pulse would set an adaptive method's steps.
func (p *PDE) scale(y, sizes []float64) {
	const leastShare = 1e-9 // of the largest variable, or of 1 if that is less, for one that is zero everywhere
	copy(sizes, y)
	_ = p.WithoutSideEffects(func() error { return p.fillFixed(p.Time(), sizes, 0) }) // The step will meet any error again.
	least := leastShare
	if largest := largestSize(sizes); largest > 0 {
		least *= min(largest, 1)
	}
	for v := range p.Variables {
		part := p.part(sizes, v)
		size := largestSize(part)
		if size == 0 {
			size = least
		}
		for node := range part {
			part[node] = size
		}
	}
}

// largestSize is NaN if any of the values is.
func largestSize(values []float64) (largest float64) {
	if len(values) >= bulk.Chunk && bulk.FirstNotFinite(values) < 0 {
		return numeric.MaxAbs(bulk.Range(values))
	}
	for _, value := range values {
		largest = numeric.MaxAbs(largest, value)
	}
	return largest
}

// state is a copy of the present one, with the fixed values of a time.
func (p *PDE) state(t float64) ([]float64, error) {
	y := slices.Clone(p.flow.Values())
	return y, p.fillFixed(t, y, 0)
}

// Values is a copy of a variable's value at each node.
func (p *PDE) Values(variable int) ([]float64, error) {
	values := slices.Clone(p.part(p.flow.Values(), variable))
	return values, p.fillFixed(p.Time(), values, variable*p.Grid.Size())
}

// Value is a variable at a position, interpolated linearly. On a line y is ignored.
func (p *PDE) Value(variable int, x, y float64) (float64, error) {
	fixed, first := p.fixed(), variable*p.Grid.Size()
	return p.Grid.interpolate(x, y, func(node int) (float64, error) {
		if fixed.owners[first+node] != free {
			return p.fixedValue(fixed, p.Time(), first+node)
		}
		return p.flow.Values()[first+node], nil
	})
}

// Evaluate is the one result of a rule at each node.
func (p *PDE) Evaluate(r *Rule) ([]float64, error) {
	results := make([]float64, p.Grid.Size())
	return results, p.apply(r, p.Time(), p.flow.Values(), results)
}

// Set changes a variable at the nodes that are not fixed: all of them or, on an error, none.
func (p *PDE) Set(variable int, source Source) error {
	return p.edit(func() (err error) {
		fixed, first := p.fixed(), variable*p.Grid.Size()
		values := slices.Clone(p.part(p.flow.Values(), variable))
		for node := range values {
			if fixed.owners[first+node] == free {
				values[node], err = source.at(p.Time(), p.Grid, node)
			}
			if err != nil {
				return err
			}
		}
		return p.flow.Set(first, values...)
	})
}

// checkChange fails where the model must not be changed, as in its own rate.
func (p *PDE) checkChange() error {
	if err := p.CheckNotDrawing(); err != nil {
		return err
	}
	return p.flow.Set(0)
}

func (p *PDE) checkSolvable(g Grid, what, otherwise string) error {
	size := len(p.Variables) * g.Size()
	if size <= MostSolved {
		return nil
	}
	return fmt.Errorf("%s solves for all %d values at once, which is nodes times variables, and the limit is %d; use fewer cells%s",
		what, size, MostSolved, otherwise)
}
