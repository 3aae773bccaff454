package pde

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
)

// A user who chooses dt may want to watch an instability begin, so the run goes on until that has swamped the solution.
// They are warned, unless they have asked for the limit. For one who has not chosen dt it is an error at once.

// mostGrowth is the factor by which a variable's spread may grow before its step is checked.
const mostGrowth = 100

// beyondLimit gives the stable step if h is longer. A step at the limit itself, such as a Courant number of 1, is not.
// Nor is one whose limit cannot be found: the next step will meet any error of the rate again, and explain it.
func (p *PDE) beyondLimit(h float64) (limit float64, beyond bool) {
	const slack = 1e-5
	defer func(known bool) { p.limitIsKnown = known }(p.limitIsKnown) // It is not the script that asks.

	limit, err := p.StableDT(context.Background()) // The run's own context applies.
	return limit, err == nil && h > (1+slack)*limit
}

func (p *PDE) checkFirstStep(h float64) error {
	if p.Time() > 0 || !p.DTIsDefault() && (p.limitIsKnown || p.OnTrialSettings()) {
		return nil
	}
	limit, beyond := p.beyondLimit(h)
	switch {
	case beyond && p.DTIsDefault():
		return p.unstable("the run would be unstable", limit)
	case beyond:
		p.limitIsKnown = true
		p.Log.Warn("the run is unstable, so its errors grow with each step: " + p.unstable("", limit).Advice +
			". To watch that without this warning, ask for stable_dt() first")
	}
	return nil
}

// checkGrowth fails if the planned step ends in a zigzag that has grown greatly, and is too long to be stable.
func (p *PDE) checkGrowth(h float64) error {
	for v, before := range p.spreads {
		u := p.part(p.flow.PlannedEnd(), v)
		now := p.flow.Spread(u)
		if before > 0 && now <= mostGrowth*before {
			continue
		}
		if before > 0 && p.zigzags(u, now) {
			if limit, beyond := p.beyondLimit(h); beyond {
				return p.unstable(fmt.Sprintf("the run became unstable, with %s swinging from node to node,", p.Variables[v].Name), limit)
			}
		}
		p.spreads[v] = now
	}
	return nil
}

// zigzags reports whether much of a variable's spread is in waves of a few cells.
func (p *PDE) zigzags(u []float64, spread float64) bool {
	const share = 0.25 // a wave of nine cells
	for axis := range p.Grid.Dims() {
		stride := p.Grid.stride(axis)
		for node := range u {
			if i := p.Grid.indices(node)[axis]; i > 0 && i < p.Grid[axis].Nodes()-1 &&
				math.Abs(u[node-stride]-2*u[node]+u[node+stride]) > share*spread {
				return true
			}
		}
	}
	return false
}

// explainBlowUp gives the stable step, if that is why a step of h failed.
func (p *PDE) explainBlowUp(err error, h float64) error {
	blowUp, blewUp := errors.AsType[*engine.BlowUp](err)
	if !blewUp {
		return err
	}
	if limit, beyond := p.beyondLimit(h); beyond {
		blowUp.Advice = "the step is unstable: " + p.unstable("", limit).Advice + ". Otherwise " + blowUp.Advice
	}
	return err
}

func (p *PDE) unstable(what string, limit float64) *engine.BlowUp {
	method := p.Integrator().Name
	blowUp := &engine.BlowUp{What: what, Time: p.Time(), Integrator: method}
	if limit == 0 {
		blowUp.Advice = fmt.Sprintf("%s makes this equation's waves grow at any dt; "+
			"use rk4 or implicit_midpoint, or upwind differences for advection", method)
		return blowUp
	}
	step := "dt"
	if p.DTIsDefault() {
		step = "the default dt"
	}
	blowUp.Advice = fmt.Sprintf("%s = %.6g is too long for %v, on which stable_dt() is %.4g; give a smaller dt, fewer cells, "+
		"or an implicit integrator such as implicit_midpoint or radau5", step, p.DT(), p.Grid, limit)
	return blowUp
}
