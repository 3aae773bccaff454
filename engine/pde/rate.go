package pde

import (
	"fmt"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// evaluate is the equation's rate.
func (p *PDE) evaluate(t float64, y, dydt []float64) error {
	if err := p.apply(p.rate, t, y, dydt); err != nil {
		return err
	}
	fixed, nodes := p.fixed(), p.Grid.Size()
	for _, entry := range fixed.entries {
		dydt[entry] = 0
	}
	if !p.Integrator().Split {
		return nil
	}
	// The entries are never read, but the method checks that each position's rate is its velocity.
	for _, pair := range p.Velocities {
		for _, entry := range fixed.within(pair.Position*nodes, (pair.Position+1)*nodes) {
			dydt[entry] = y[entry+(pair.Velocity-pair.Position)*nodes]
		}
	}
	return nil
}

// freeRates gives the rates in a state at the present time, with 0 for each fixed entry.
func (p *PDE) freeRates(y []float64) ([]float64, error) {
	t, rates := p.Time(), make([]float64, len(y))
	err := p.flow.AtStage(t, y, func() error { return p.apply(p.rate, t, y, rates) })
	for _, entry := range p.fixed().entries {
		rates[entry] = 0
	}
	return rates, err
}

// finiteRates is freeRates, with an error if one is not finite.
func (p *PDE) finiteRates(y []float64) ([]float64, error) {
	rates, err := p.freeRates(y)
	if entry := numeric.FirstNotFinite(rates); err == nil && entry >= 0 {
		err = fmt.Errorf("the rate of %s is not finite; look for a division by zero, or the root or logarithm of a negative number", p.describe(entry))
	}
	return rates, err
}
