package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
)

// Experiment is a model, with the means to give it parameters and to read it.
type Experiment struct {
	Model *engine.Model
	// Setup is called after each reset.
	Setup func(params []float64) error
	// Measure reads one of the problem's Parts, or part 0 if it has none. It must not change the model.
	Measure func(part int) (float64, error)
	// Progress, if set, is told a rough fraction done, and 1 at the end.
	Progress func(fraction float64)
}

// Simulation fits a model's own run to measurements at the times problem.X, which it reads from within the model's
// usual steps. It leaves the model reset, and set up with the best parameters, or after an error with the guess.
func Simulation(ctx context.Context, problem Problem, experiment Experiment) (result *Result, err error) {
	m := experiment.Model
	r := &trialRunner{Experiment: experiment, ctx: ctx, width: problem.width(), maxEvaluations: math.MaxInt}
	if _, err := problem.points(); err != nil {
		return nil, err
	}
	trials, err := m.BeginTrials(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		params := problem.Guess
		if err == nil {
			params = result.Params
		}
		err = cmp.Or(err, r.prepare(context.WithoutCancel(ctx), params))
		if err != nil {
			result = nil
		}
		trials.RestoreRecordings()
		if r.Progress != nil {
			r.Progress(1)
		}
	}()
	if err := r.checkTimes(problem); err != nil {
		return nil, err
	}
	s, err := newSearch(ctx, problem, r.run)
	if err != nil {
		return nil, err
	}
	if m.HasRandomPath() { // known only now, since setup or a hook may add a heat bath
		return nil, failure("with noise, a heat bath or reactions a run is one random path, and a fit to it would depend on the seed; " +
			"fit the rate equations as a sim.ode with no noise, or the world with kT = 0, or minimize the misfit of an ensemble's mean")
	}
	// Wild parameters can make an adaptive method crawl, so a run may cost only so much more than the first.
	const costFactor, atLeast = 100, 100_000
	r.maxEvaluations = costFactor*m.Stats().Evaluations + atLeast
	if again := s.try(s.at.params); s.fatalError == nil && !slices.Equal(again.values, s.at.values) {
		m.Log.Warn("The same run twice gave two answers, so this fit is unreliable. The usual causes are state kept in a Lua variable, " +
			"which reset does not rewind, and a setup that adds to the model or changes a value by an amount, where it should set it.")
	}
	if err := s.solve(); err != nil {
		return nil, err
	}
	result, err = s.conclude()
	s.try(s.at.params)
	if r.stopped {
		result.warn("The model stopped at t = %.6g, before the data end; its last value stands for all later times.", m.Time())
	}
	return result, cmp.Or(err, s.fatalError)
}

// trialRunner runs an experiment again and again.
type trialRunner struct {
	Experiment
	ctx            context.Context
	width          int
	maxEvaluations int // in one run
	runs           int
	stopped        bool // the last run ended before its last sample
}

func (r *trialRunner) prepare(ctx context.Context, params []float64) error {
	// Taking back setup's random draws gives every trial the same ones.
	return cmp.Or(r.Model.Reset(ctx), r.Model.WithoutSideEffects(func() error { return r.Setup(params) }))
}

// checkTimes checks that the model, as set up, can reach the times of the data.
func (r *trialRunner) checkTimes(problem Problem) error {
	if err := r.prepare(r.ctx, problem.Guess); err != nil {
		return err
	}
	const maxFrames, slack = 2e7, 1e-6
	kept, _ := problem.points()
	dt := r.Model.DT()
	first := kept.x[0]
	last := kept.x[len(kept.x)-1]
	switch {
	case first < 0:
		return failure("the data start at t = %g, and a model at 0; shift the times, as in t - t:min()", first)
	case last/dt > maxFrames:
		return failure("the data end at t = %g, which is %.3g frames of dt = %g for each trial; if the times do not count from the start, "+
			"shift them, as in t - t:min(), or else use a larger dt", last, last/dt, dt)
	}
	for _, t := range kept.x {
		if r.Model.IsDiscrete() && math.Abs(math.Remainder(t, dt)) > slack*dt {
			return failure("this model moves in whole frames of %g, so it has no value at t = %g", dt, t)
		}
	}
	return nil
}

// run is a Model. It goes by whole frames, since a run that ends on time would shorten the last.
func (r *trialRunner) run(params, times, values []float64) error {
	m := r.Model
	r.runs++
	if r.Progress != nil {
		const usualRuns = 100
		r.Progress(float64(r.runs) / float64(r.runs+usualRuns))
	}
	if err := r.prepare(r.ctx, params); err != nil {
		return err
	}
	taken := 0
	sampler := m.SampleAt(times, func() (err error) {
		values[taken], err = r.Measure(taken % r.width)
		taken++
		if taken == len(times) {
			m.Stop()
		}
		return err
	})
	defer sampler.Remove()
	tooCostly := fmt.Errorf("the run took more than %d evaluations", r.maxEvaluations)
	err := m.Step(engine.LimitEvaluations(r.ctx, m, r.maxEvaluations, tooCostly), math.MaxInt)
	if err != nil {
		_ = m.Reset(r.ctx) // so that a closing hook's complaint about this run does not count against the next
		if blowUp, ok := errors.AsType[*engine.BlowUp](err); ok && r.runs == 1 {
			return failure("%v", blowUp)
		}
		return err
	}
	r.stopped = taken < len(times)
	for i := taken; i < len(times) && err == nil; i++ {
		if i < taken+r.width {
			values[i], err = r.Measure(i % r.width)
		} else {
			values[i] = values[i-r.width]
		}
	}
	return err
}
