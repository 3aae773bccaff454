package pde

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/bulk"
)

// StableStep implements engine.StepLimited by von Neumann's analysis: it freezes the rate's slopes at the nodes where
// they are most extreme, and tries waves of each length. The Jacobian's eigenvalues would allow upwind advection twice
// the Courant limit, at which an error grows enormously before it leaves.
func (s *system) StableStep(method *integrate.Method) (float64, error) {
	p := s.pde
	p.limitIsKnown = true
	if err := method.CheckSeparable(); err != nil {
		return 0, err
	}
	if _, err := p.finiteRates(s.Values()); err != nil {
		return 0, err
	}
	all, err := p.sensitivities(p.Time(), s.Values(), true)
	if err != nil {
		return 0, err
	}
	limit := integrate.NewStepLimit(method)
	for _, node := range p.extremeNodes(all) {
		var waves []*mat.Dense
		for _, across := range p.waveAngles(0) {
			for _, up := range p.waveAngles(1) {
				waves = append(waves, p.waveMatrix(all, node, [2]float64{across, up}))
			}
		}
		limit.AddWaves(waves, 2*len(p.Velocities))
		if err := p.Interrupted(); err != nil {
			return 0, err
		}
	}
	return limit.Longest, limit.Err()
}

// extremeNodes are those at which some slope is greatest or least, or a variable's slopes are largest together.
func (p *PDE) extremeNodes(all []sensitivity) (nodes []int) {
	const alike = 1e-6
	add := func(node int) {
		isAlike := func(other int) bool {
			for _, s := range all {
				for v := range p.Variables {
					if slopes := p.part(s.slopes, v); math.Abs(slopes[node]-slopes[other]) > alike*math.Abs(slopes[node]) {
						return false
					}
				}
			}
			return true
		}
		if !slices.ContainsFunc(nodes, isAlike) {
			nodes = append(nodes, node)
		}
	}
	for v := range p.Variables {
		total := make([]float64, p.Grid.Size())
		for _, s := range all {
			slopes, gain := p.part(s.slopes, v), p.gain(s.Field)
			low, high := bulk.Range(slopes)
			if low == 0 && high == 0 {
				continue
			}
			for node, slope := range slopes {
				total[node] += gain * math.Abs(slope)
			}
			for _, node := range [...]int{slices.Index(slopes, high), slices.Index(slopes, low)} {
				if node >= 0 && slopes[node] != 0 {
					add(node)
				}
			}
		}
		add(floats.MaxIdx(total))
	}
	return nodes
}

// waveAngles are the changes of phase from node to node that are tried along an axis, from the shortest wave that fits.
func (p *PDE) waveAngles(axis int) []float64 {
	a := p.Grid[axis]
	if a.Cells == 0 {
		return []float64{0}
	}
	fixedEnds := 2 // the fewest of any variable
	for _, v := range p.Variables {
		ends := v.Boundary[axis]
		switch {
		case a.Periodic:
			fixedEnds = 2 * (a.Cells % 2)
		case ends[0].Kind == Value && ends[1].Kind == Value, ends[0].Kind == NoCondition && ends[1].Kind == NoCondition:
		case ends[0].Kind == Value || ends[1].Kind == Value:
			fixedEnds = min(fixedEnds, 1)
		default:
			fixedEnds = 0
		}
	}
	angles := []float64{math.Pi * (1 - float64(fixedEnds)/float64(2*a.Cells))}
	parts := 16 / p.Grid.Dims()
	for k := parts - 1; k > 0; k-- {
		angles = append(angles, min(math.Pi*float64(k)/float64(parts), angles[0]))
	}
	angles = append(angles, math.Pi/float64(a.Cells))
	if axis == 1 { // waves that run along the other diagonal
		for _, angle := range angles {
			angles = append(angles, -angle)
		}
	}
	return append(angles, 0)
}

// waveMatrix is the equation of a wave's complex amplitudes, as real and imaginary parts in the order that a split method wants.
func (p *PDE) waveMatrix(all []sensitivity, node int, angles [2]float64) *mat.Dense {
	order := make([]int, 2*len(p.Velocities), len(p.Variables))
	for i, pair := range p.Velocities {
		order[i], order[len(p.Velocities)+i] = pair.Position, pair.Velocity
	}
	for v := range p.Variables {
		if !slices.Contains(order, v) {
			order = append(order, v)
		}
	}
	m := mat.NewDense(2*len(order), 2*len(order), nil)
	for _, s := range all {
		symbol := s.Along[0].symbol(p.Grid[0].Spacing(), angles[0]) * s.Along[1].symbol(p.Grid[1].Spacing(), angles[1])
		column := 2 * slices.Index(order, s.Variable)
		for i, v := range order {
			z := symbol * complex(p.part(s.slopes, v)[node], 0)
			ofReal, ofImaginary := m.RawRowView(2 * i)[column:], m.RawRowView(2*i + 1)[column:]
			ofReal[0] += real(z)
			ofReal[1] -= imag(z)
			ofImaginary[0] += imag(z)
			ofImaginary[1] += real(z)
		}
	}
	return m
}
