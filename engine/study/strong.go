package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

const (
	// DefaultRepeats gives a strong order to within about 0.03.
	DefaultRepeats = 100
	// The reference's step is the finest of the study divided by one of these, which makes its error about a tenth of that run's.
	milsteinDivisor, eulerDivisor = 16, 128
	// batches is how many groups of paths are left out in turn, to estimate the error of an order.
	batches = 10
	// mostStrongSteps would take the simplest equation some hours.
	mostStrongSteps = 1e11
)

// refuseNoise is for the studies that need one true solution.
func refuseNoise(m *engine.Model, name string) error {
	if !m.HasNoise() {
		return nil
	}
	return fmt.Errorf("%s judges one run against the true solution, and an equation with noise has another for each Brownian path; "+
		"use convergence for the error of the step, averaged over paths, or ensemble for a mean with its standard error", name)
}

// strongStudy finds the strong orders of an equation with noise: how fast each method's run nears a far finer one on the same Brownian path.
type strongStudy struct {
	*session
	reference Settings
	trials    []*meanTrial // by method, and then by step
	finest    *Run         // the reference's last
}

// meanTrial gathers the runs of one setting.
type meanTrial struct {
	Trial
	sums    [batches]float64 // of the largest errors
	squares float64
}

func (c *Convergence) runStrong(s *session, asked []*integrate.Method) error {
	c.Repeats = cmp.Or(s.Repeats, DefaultRepeats)
	if s.Exact != nil {
		return errors.New("exact gives one solution, and an equation with noise has another for each Brownian path; " +
			"leave it out, and each run is compared with a far finer one on its own path. To check a mean against a formula, use ensemble")
	}
	methods := []*integrate.Method{integrate.Euler(), integrate.Milstein()}
	if len(asked) > 0 {
		var err error
		methods, err = s.methods(asked)
		if err != nil {
			return err
		}
	}
	defer s.model.FixBrownianPath(nil)
	study, err := s.runPaths(c, methods, integrate.Milstein(), milsteinDivisor)
	if _, coupled := errors.AsType[*integrate.CoupledNoise](err); coupled && integrate.Find(asked, integrate.Milstein().Name) == nil {
		s.note("One variable's noise depends on another that has noise, which milstein does not allow.")
		methods = methods[:1]
		study, err = s.runPaths(c, methods, integrate.Euler(), eulerDivisor)
	}
	if err != nil {
		return err
	}
	c.Reference = &Reference{Run: study.finest}
	for trials := range slices.Chunk(study.trials, len(c.DTs)) {
		c.Series = append(c.Series, strongSeries(trials, c.Repeats))
	}
	s.note("Each error is the mean, over %d Brownian paths, of a run's largest distance from %v on the same path. "+
		"An order's ± is its standard error from the choice of paths.", c.Repeats, study.reference)
	return nil
}

func (s *session) runPaths(c *Convergence, methods []*integrate.Method, referenceMethod *integrate.Method, divisor float64) (*strongStudy, error) {
	study := &strongStudy{session: s, reference: s.own.with(referenceMethod, c.DTs[len(c.DTs)-1]/divisor)}
	all := []Settings{study.reference}
	for _, method := range methods {
		for _, settings := range s.seriesSettings(method, c.DTs) {
			all = append(all, settings)
			study.trials = append(study.trials, &meanTrial{Trial: Trial{Run: &Run{Settings: settings}}})
		}
	}
	s.planned, s.done = 0, 0
	if err := s.plan(all...); err != nil {
		return nil, err
	}
	s.planned *= float64(c.Repeats)
	if s.planned > mostStrongSteps {
		return nil, fmt.Errorf("%d repeats would take %.3g steps, and the limit is %g; use fewer repeats, a shorter duration or larger dts",
			c.Repeats, s.planned, mostStrongSteps)
	}
	keys := rand.NewPCG(s.model.Seed(), ^s.model.Seed())
	for path := range c.Repeats {
		s.model.FixBrownianPath(&engine.BrownianPath{Key: keys.Uint64(), Cell: study.reference.DT})
		if err := study.runPath(path); err != nil {
			return nil, err
		}
	}
	return study, nil
}

// runPath makes every run on the model's present path.
func (s *strongStudy) runPath(path int) error {
	var runs []*Run
	var times []float64
	for _, trial := range s.trials {
		run, err := s.run(trial.Settings, nil)
		if err != nil {
			return err
		}
		runs = append(runs, run)
		times = append(times, run.Times...)
	}
	if path == 0 {
		if err := s.review(runs); err != nil {
			return err
		}
	}
	s.explainFirstFailures(runs)
	slices.Sort(times)
	reference, err := s.run(s.reference, slices.Compact(times))
	if err != nil {
		return err
	}
	if reference.Failure != nil {
		return fmt.Errorf("on path %d even a very fine run ends at t = %.6g, so there is nothing to compare with: %w. "+
			"Noise can carry a variable out of a function's domain, so write math.sqrt(math.max(x, 0)), say; or give a shorter duration",
			path+1, reference.End, reference.Failure)
	}
	if reference.Stopped {
		s.note("The model stops itself, and each run's error counts only until it or the reference does.")
	}
	s.finest = reference
	for i, run := range runs {
		s.trials[i].add(path, run, reference)
	}
	return nil
}

// explainFirstFailures leaves out the methods that have failed on an earlier path.
func (s *strongStudy) explainFirstFailures(runs []*Run) {
	s.explainFailures(slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool {
		return slices.ContainsFunc(s.trials, func(t *meanTrial) bool { return t.Method == run.Method && t.Failure != nil })
	}))
}

// add keeps the first path's run, or the first that fails.
func (t *meanTrial) add(path int, run, reference *Run) {
	if path == 0 || t.Failure == nil && run.Failure != nil {
		t.Run = run
	}
	// Curve.GapTo would take some of the noise for jumps, and leave it out.
	largest := 0.0
	for i, time := range run.Times {
		if want, found := reference.at(time); found {
			largest = max(largest, run.Values[i].Sub(want).Len())
		}
	}
	t.sums[path%batches] += largest
	t.squares += largest * largest
	t.scale = max(t.scale, reference.magnitude())
	t.noise = worstRoundOff(t.scale, reference.steps())
}

// totalWithout is the sum of the errors of the paths outside one batch, or of all for −1.
func (t *meanTrial) totalWithout(left int) (total float64) {
	for batch, sum := range t.sums {
		if batch != left {
			total += sum
		}
	}
	return total
}

// strongSeries fits one line to all the steps that were stable, since no few of them would outweigh the scatter.
func strongSeries(means []*meanTrial, repeats int) Series {
	n := float64(repeats)
	series := Series{Method: means[0].Method, Order: math.NaN()}
	var fitted []*meanTrial
	for _, mean := range means {
		mean.Error = mean.totalWithout(-1) / n
		mean.SEM = math.Sqrt(max(mean.squares/n-mean.Error*mean.Error, 0) / (n - 1))
		if mean.Failure != nil {
			mean.Error, mean.SEM = math.Inf(1), math.NaN()
		} else if !mean.OnlyRoundOff() && mean.Error < mean.scale {
			fitted = append(fitted, mean)
			series.Fitted = append(series.Fitted, mean.Trial)
		}
		series.Trials = append(series.Trials, mean.Trial)
	}
	// Near the limit of stability the error falls far faster than the order would have it.
	const steeper = 0.25
	for len(fitted) > 2 && slope(series.Fitted[:2]) > max(slope(series.Fitted[1:]), 1)+steeper {
		fitted, series.Fitted = fitted[1:], series.Fitted[1:]
	}
	order := slope(series.Fitted)
	switch {
	case !slices.ContainsFunc(series.Trials, func(t Trial) bool { return !t.OnlyRoundOff() }):
		series.Exact = true
		series.Verdict = "exact: only round-off error in these runs"
	case len(fitted) < 2:
		series.Verdict = "no order: these steps are too large"
	case order < leastOrder:
		series.Verdict = "no order: the error does not fall"
	default:
		series.Order = order
		series.OrderError = jackknife(fitted, min(repeats, batches))
		series.Verdict = series.interpretStrong()
		return series
	}
	series.Fitted = nil
	return series
}

// jackknife is the standard error of the slope, from how it changes as each batch of paths is left out.
func jackknife(means []*meanTrial, count int) float64 {
	var sum, squares float64
	trials := make([]Trial, len(means))
	for left := range count {
		for i, mean := range means {
			trials[i] = Trial{Run: mean.Run, Error: mean.totalWithout(left)}
		}
		order := slope(trials)
		sum += order
		squares += order * order
	}
	n := float64(count)
	return math.Sqrt(max(squares-sum*sum/n, 0) * (n - 1) / n)
}

// strongOrder is what theory gives a method when σ depends on the state.
func strongOrder(method *integrate.Method) float64 {
	if method.Name == integrate.Euler().Name {
		return 0.5
	}
	return 1
}

func (s *Series) interpretStrong() string {
	const near = 0.15
	switch off := s.Order - strongOrder(s.Method); {
	case s.OrderError > near:
		return "rough: the paths differ widely; try more repeats"
	case off < -near:
		return "lower than expected: try smaller steps; is σ smooth?"
	case off > near && s.Order <= 1+near:
		return "higher than expected: 1 if the noise is weak or additive"
	case off > near:
		return "higher than expected: try smaller steps"
	}
	return "as expected"
}
