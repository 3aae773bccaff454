package pde

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/bulk"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/internal/sparse"
)

// The Jacobian comes by the chain rule. Only the rate's slope with respect to each field is estimated, at all nodes at once,
// and the differences' own weights are exact. Moving the nodes themselves, a colour at a time, would leave errors in
// those weights that a fine grid magnifies by the square of its cells.

// sensitivity is how the rates depend on one field.
type sensitivity struct {
	Field
	slopes []float64 // laid out like the state; 0 at a fixed entry
}

// sensitivities come in an order that does not depend on when the rate first read each field.
// Central differences cost twice the evaluations, and have ten digits in place of seven.
func (p *PDE) sensitivities(t float64, y []float64, centrally bool) (all []sensitivity, _ error) {
	r, rates := p.rate, make([]float64, len(y))
	if err := p.flow.AtStage(t, y, func() error { return p.apply(r, t, y, rates) }); err != nil {
		return nil, err
	}
	columns := slices.SortedFunc(slices.Values(r.columns), func(a, b *Column) int {
		return cmp.Or(cmp.Compare(a.Variable, b.Variable), slices.Compare(a.Along[:], b.Along[:]))
	})
	moving := &probe{PDE: p, y: y, rates: rates, moved: make([]float64, p.Grid.Size()), movedRates: make([]float64, len(y))}
	for _, c := range columns {
		if !c.isVariable() {
			continue
		}
		moving.column = c
		slopes, err := moving.slopes(centrally)
		if err != nil {
			return nil, err
		}
		all = append(all, sensitivity{c.Field, slopes})
	}
	return all, nil
}

// probe moves one field of the rate's last evaluation.
type probe struct {
	*PDE
	column   *Column
	y, rates []float64
	// moveBy fills these.
	moved, movedRates []float64
	spare             []float64 // slopes that are no longer needed
}

func (p *probe) slopes(centrally bool) ([]float64, error) {
	const oneSidedShare, centralShare = 0x1p-24, 0x1p-18
	if !centrally {
		return p.oneSided(oneSidedShare)
	}
	ahead, err := p.oneSided(centralShare)
	if err != nil {
		return nil, err
	}
	behind, err := p.oneSided(-centralShare)
	for i, slope := range behind {
		ahead[i] = (ahead[i] + slope) / 2
	}
	p.spare = behind
	return ahead, err
}

// oneSided lengthens the difference until it shows above the rates' round-off, since a variable that is still zero has no size to go by.
func (p *probe) oneSided(share float64) ([]float64, error) {
	const lengthening, tries = 0x1p16, 6
	first, shows, err := p.difference(share)
	for try, length := 1, share*lengthening; err == nil && !shows && try < tries; try, length = try+1, length*lengthening {
		longer, longerShows, err := p.difference(length)
		if err != nil { // so far from the state the rate need not be defined
			return first, p.Interrupted()
		}
		if longerShows {
			return longer, nil
		}
	}
	return first, err
}

// difference moves the field by a share of its size, or the other way where the rate is not finite.
func (p *probe) difference(share float64) (slopes []float64, shows bool, _ error) {
	const leastChange = 0x1p-32 // of a variable's largest rate
	slopes, p.spare = scratch.Resize(p.spare, len(p.y)), nil
	for entry := range slopes {
		slopes[entry] = math.NaN()
	}
	for _, entry := range p.fixed().entries {
		slopes[entry] = 0
	}
	for _, direction := range [...]float64{1, -1} {
		if err := p.moveBy(direction * share); err != nil {
			return nil, false, err
		}
		for v := range p.Variables {
			largestRate, largestChange := p.fillSlopes(v, p.part(slopes, v))
			shows = shows || largestChange > leastChange*largestRate
		}
		if bulk.FirstNotFinite(slopes) < 0 {
			return slopes, shows, nil
		}
	}
	for entry, slope := range slopes {
		if !numeric.Finite(slope) {
			slopes[entry] = 0
		}
	}
	return slopes, shows, nil
}

// fillSlopes gives a variable's rate the slopes that it still lacks, and returns the largest rate and change among those.
func (p *probe) fillSlopes(variable int, slopes []float64) (largestRate, largestChange float64) {
	n := len(slopes)
	rates, movedRates := p.part(p.rates, variable)[:n], p.part(p.movedRates, variable)[:n]
	values, moved := p.column.Values()[:n], p.moved[:n]
	for node, rate := range rates {
		change := movedRates[node] - rate
		if !numeric.Finite(change) || numeric.Finite(slopes[node]) {
			continue
		}
		slopes[node] = change / (moved[node] - values[node])
		largestRate, largestChange = numeric.MaxAbs(largestRate, rate), numeric.MaxAbs(largestChange, change)
	}
	return largestRate, largestChange
}

func (p *probe) moveBy(share float64) error {
	const nearZero = 0.01 // of the variable's largest size
	c, r := p.column, p.rate
	values, u, gain := c.Values(), p.part(r.state, c.Variable), p.gain(c.Field)
	least := nearZero * cmp.Or(largestSize(u), 1)
	for node, value := range values {
		p.moved[node] = value + share*numeric.MaxAbs(value, gain*numeric.MaxAbs(u[node], least))
	}
	c.values, r.Results = p.moved, p.movedRates
	err := p.flow.AtStage(r.Time, p.y, r.Apply)
	c.values = values
	return err
}

// gain is about the most that a field changes when one node changes by 1.
func (p *PDE) gain(f Field) float64 {
	gain := 1.0
	for axis, along := range f.Along {
		if along != none {
			weights := along.weights(p.Grid[axis].Spacing())
			gain *= math.Abs(weights[0]) + math.Abs(weights[1])
		}
	}
	return gain
}

// Jacobian implements integrate.Stencil.
func (p *PDE) Jacobian(t float64, y []float64) (*sparse.Matrix, error) {
	return p.jacobianAt(t, y, false)
}

func (p *PDE) jacobianAt(t float64, y []float64, centrally bool) (*sparse.Matrix, error) {
	all, err := p.sensitivities(t, y, centrally)
	if err != nil {
		return nil, err
	}
	count, nodes, width := len(p.Variables), p.Grid.Size(), p.Grid[0].Nodes()
	m := &sparse.Matrix{Grid: p.Grid.sparse(), Block: count, Fixed: make([]bool, len(y))}
	for _, entry := range p.fixed().entries {
		m.Fixed[p.row(entry)] = true
	}
	stencils := make([][2]stencil, len(all))
	for k, s := range all {
		stencils[k] = [2]stencil{p.stencil(s.Field, 0), p.stencil(s.Field, 1)}
	}
	b := sparse.NewBuilder(len(y), len(y), (2*p.Grid.Dims()+min(count, 2))*len(y))
	var across, up []term
	for row := range y {
		node := row / count
		at := p.Grid.indices(node)
		for k, s := range all {
			slope := s.slopes[row%count*nodes+node]
			if slope == 0 {
				continue
			}
			across, up = stencils[k][0].appendRow(across[:0], at[0]), stencils[k][1].appendRow(up[:0], at[1])
			for _, j := range up {
				for _, i := range across {
					if column := (j.index*width+i.index)*count + s.Variable; !m.Fixed[column] {
						b.Add(column, slope*i.weight*j.weight)
					}
				}
			}
		}
		b.EndRow()
	}
	m.Rows = b.Rows
	return m, nil
}

// row is the place in the Jacobian of an entry of the state.
func (p *PDE) row(entry int) int {
	return entry%p.Grid.Size()*len(p.Variables) + entry/p.Grid.Size()
}
