package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/internal/portable"
)

const (
	// gridSamples is how many times a run on each grid is measured, at even intervals that are whole numbers of steps.
	gridSamples = 16
	// stableShare of the limit leaves room for a nonlinear equation to stiffen.
	stableShare = 0.9
	// mostHalvings of the step make a run 256 times as costly.
	mostHalvings = 8
	// settledShare of the measure is an error in time that needs no reducing.
	settledShare = 1e-11
)

// GridRun is a PDE on one grid, with the error of its steps made small.
type GridRun struct {
	// Cells has the number along each axis.
	Cells []int
	// Run is the one with the shortest step.
	*Run
	// Limit is what the measure tends to as the step goes to 0, and TimeError about how far that is still off.
	Limit     Curve
	TimeError float64
	// Gap is the error in space against time, and Error its largest.
	Gap   Gap
	Error float64

	halvings int
}

// CellsText is the numbers of cells, such as 20 × 10.
func CellsText(cells []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(cells), "[]"), " ", " × ")
}

// resolved reports whether the error in space stands clear of that in time, and of round-off.
func (g *GridRun) resolved() bool {
	return g.Error > significanceFactor*max(g.TimeError, worstRoundOff(g.Limit.magnitude(), g.steps()))
}

// gridSession is a study that runs a PDE on several grids.
type gridSession struct {
	*session
	grids *pde.Refinement
	times []float64
}

// onGrids runs body, and puts the model back on its own grid whatever happens.
func (s *session) onGrids(p *pde.PDE, body func(*gridSession) error) (err error) {
	if err := s.model.Reset(s.ctx); err != nil {
		return err
	}
	g := &gridSession{session: s}
	g.grids, err = p.Refine(s.ctx)
	if err != nil {
		return err
	}
	defer func() {
		err = cmp.Or(err, s.model.Reset(context.WithoutCancel(s.ctx)))
		g.grids.End()
	}()
	if g.grids.Interpolates() {
		s.note("The functions that made the starting state do not give it again, as if they drew random numbers. " +
			"So it was interpolated from the model's own grid, and the error of that is left out.")
	}
	for i := range gridSamples {
		g.times = append(g.times, s.Duration*float64(i+1)/gridSamples)
	}
	return body(g)
}

// use resets the model, and puts it on a grid.
func (s *gridSession) use(cells []int) error {
	if err := s.model.Reset(s.ctx); err != nil {
		return err
	}
	return s.grids.Use(cells)
}

// start makes the first two runs on a grid, from the model's own step or the longest stable one.
func (s *gridSession) start(cells []int) (*GridRun, error) {
	if err := cmp.Or(s.use(cells), s.model.SetIntegrator(s.own.Method)); err != nil {
		return nil, err
	}
	settings := s.own
	if !settings.Method.Adaptive {
		stable, err := s.model.StableDT(s.ctx)
		if err != nil {
			return nil, err
		}
		settings.DT = min(settings.DT, cmp.Or(stableShare*stable, settings.DT))
	}
	const roundOff = 1e-9
	settings.DT = s.Duration / gridSamples / math.Ceil(s.Duration/gridSamples/settings.DT-roundOff)
	g := &GridRun{Cells: cells, TimeError: math.Inf(1)}
	if err := s.runOnce(g, settings); err != nil {
		return nil, err
	}
	for math.IsInf(g.TimeError, 1) {
		if g.halvings == mostHalvings {
			return nil, fmt.Errorf("on %s cells the model fails even with %v: %w", CellsText(cells), g.Settings, cmp.Or(g.Failure, errTooCostly))
		}
		if err := s.halve(g); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (s *gridSession) runOnce(g *GridRun, settings Settings) (err error) {
	if err := s.plan(settings); err != nil {
		return err
	}
	g.Run, err = s.run(settings, s.times)
	if err == nil && g.Stopped && g.Failure == nil && s.Exact == nil {
		g.add(s.Duration, g.Last) // so that the runs' ends are compared
	}
	return err
}

// halve runs a grid again with half the step, and extrapolates from the two runs by the method's order (Richardson).
func (s *gridSession) halve(g *GridRun) error {
	coarse, before := g.Run, g.Limit
	g.halvings++
	if err := s.runOnce(g, coarse.refined()); err != nil {
		return err
	}
	if coarse.Failure != nil || g.Failure != nil {
		g.Limit = Curve{}
		g.TimeError = math.Inf(1)
		return nil
	}
	factor := 0.0
	if method := g.Method; !method.Adaptive && method.Order > 0 {
		factor = 1 / (math.Ldexp(1, method.Order) - 1)
	}
	g.Limit = extrapolate(coarse.Curve, g.Curve, factor)
	if before.Times == nil {
		before = coarse.Curve
	}
	g.TimeError = g.Limit.GapTo(before).Largest()
	return nil
}

// extrapolate goes on from fine by a factor times the way from coarse to it.
func extrapolate(coarse, fine Curve, factor float64) (limit Curve) {
	for i, t := range fine.Times {
		if value, found := coarse.at(t); found {
			limit.add(t, fine.Values[i].AddScaled(factor, fine.Values[i].Sub(value)))
		}
	}
	return limit
}

// runGrids runs each grid, from the coarsest to the finest. It shortens their steps until the error in time is within
// what allowed gives for that in space. The truth is what that error is measured from.
func (s *gridSession) runGrids(cells [][]int, truth func([]*GridRun) (Curve, error), allowed func(float64) float64) ([]*GridRun, error) {
	runs := make([]*GridRun, len(cells))
	for i := range runs {
		var err error
		runs[i], err = s.start(cells[i])
		if err != nil {
			return nil, err
		}
	}
	for refined := true; refined; {
		curve, err := truth(runs)
		if err != nil {
			return nil, err
		}
		refined = false
		for _, g := range runs {
			g.Gap = g.Limit.GapTo(curve)
			g.Error = g.Gap.Largest()
			if g.TimeError <= max(allowed(g.Error), settledShare*g.Limit.magnitude()) || g.halvings == mostHalvings {
				continue
			}
			refined = true
			if err := s.use(g.Cells); err != nil {
				return nil, err
			}
			if err := cmp.Or(s.halve(g), g.Failure); err != nil {
				return nil, err
			}
		}
	}
	if slices.ContainsFunc(runs, func(g *GridRun) bool { return g.overridden != "" }) {
		s.warn("A callback changes dt, the integrator or its tolerance, so the runs did not keep to the settings shown.")
	}
	return runs, nil
}

// limitInSpace extrapolates the three finest grids to cells of no width. It uses the order, between two bounds,
// that explains how their differences shrink.
func limitInSpace(runs []*GridRun, leastOrder, mostOrder float64) Curve {
	coarse, middle, fine := runs[len(runs)-3], runs[len(runs)-2], runs[len(runs)-1]
	// errorRatio is a grid's error as a multiple of the finest's.
	errorRatio := func(g *GridRun, order float64) float64 {
		return portable.Exp(order * portable.Log(float64(fine.Cells[0])/float64(g.Cells[0])))
	}
	first, second := coarse.Limit.GapTo(middle.Limit).Largest(), middle.Limit.GapTo(fine.Limit).Largest()
	low, high := leastOrder, mostOrder
	for range 40 {
		order := (low + high) / 2
		if second*(errorRatio(coarse, order)-errorRatio(middle, order)) < first*(errorRatio(middle, order)-1) {
			low = order
		} else {
			high = order
		}
	}
	return extrapolate(middle.Limit, fine.Limit, 1/(errorRatio(middle, low)-1))
}
