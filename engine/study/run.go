package study

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
)

// mostFrames keeps the samples of one run within a gigabyte.
const mostFrames = 2e7

// Run is one run of a model, and what was measured in it.
type Run struct {
	Settings
	Curve
	// End is when the run ended, and Last the measure then.
	End  float64
	Last vec.Vec3
	// Failure is why the run could not go on, or nil. It is an *engine.BlowUp unless the measure failed.
	Failure error
	// Stopped says that the model ended the run early.
	Stopped     bool
	Evaluations int

	asked              []float64 // the times of the measurements, or nil for every frame
	frames, collisions int
	approximations     []engine.Approximation
	overridden         string // a setting that a callback changed
}

// Fate says in a few words how the run ended early, or is empty.
func (r *Run) Fate() string {
	switch {
	case errors.Is(r.Failure, errMeasureNaN):
		return fmt.Sprintf("measure was NaN at t = %.4g", r.End)
	case r.Failure != nil:
		return fmt.Sprintf("blew up at t = %.4g", r.End)
	case r.Stopped:
		return fmt.Sprintf("stopped at t = %.6g", r.End)
	}
	return ""
}

// steps is about how many steps the run took.
func (r *Run) steps() float64 {
	if r.Method.Adaptive {
		const stages = 6
		return float64(r.Evaluations / stages)
	}
	return float64(r.frames)
}

var (
	errMeasureNaN      = errors.New("measure returned NaN")
	errMeasureInfinite = errors.New("measure returned an infinite value")
	errTooCostly       = errors.New("it takes too many steps")
	errHeatBath        = errors.New("a heat bath gives other kicks with each step, so two runs differ by chance and not by the integrator's error; " +
		"compare the means of ensemble at two values of dt, or study the model with kT = 0")
)

// plan adds runs to the total that progress is measured against, and refuses any that would not fit in memory.
func (s *session) plan(runs ...Settings) error {
	for _, settings := range runs {
		frames := s.Duration / settings.DT
		if frames > mostFrames {
			return fmt.Errorf("a duration of %g at dt = %g is %.3g frames, and a study keeps at most %g of a run; "+
				"use a shorter duration or a larger step",
				s.Duration, settings.DT, frames, mostFrames)
		}
		s.planned += frames
	}
	return nil
}

// run measures the model after each frame, or at the given times.
func (s *session) run(settings Settings, times []float64) (*Run, error) {
	return s.runWithin(math.MaxInt, settings, times)
}

func (s *session) runWithin(evaluations int, settings Settings, times []float64) (*Run, error) {
	m := s.model
	run := &Run{Settings: settings, asked: times}
	if err := m.Reset(s.ctx); err != nil {
		return nil, err
	}
	if err := m.Apply(engine.Settings(settings)); err != nil {
		return nil, err
	}
	if m.InHeatBath() {
		return nil, errHeatBath
	}
	take := func() error {
		value, err := s.measure()
		if err != nil {
			return err
		}
		t := m.Time()
		if times != nil { // the clock may differ from it by round-off
			t = times[len(run.Times)]
		}
		run.add(t, value)
		return nil
	}
	var sampler *engine.Sampler
	if times != nil {
		sampler = m.SampleAt(times, take)
	} else {
		sampler, _ = m.Sample(0, take) // only an interval can be refused
	}
	defer sampler.Remove()

	frames := s.Duration / settings.DT
	limited := engine.LimitEvaluations(s.ctx, m, evaluations, errTooCostly)
	err := m.RunPaced(limited, s.Duration, engine.Pace{Progress: func(fraction float64) {
		const nearlyDone = 0.99 // a study may need more runs than it planned
		s.Progress(min((s.done+fraction*frames)/s.planned, nearlyDone))
		run.watchSettings(settingsOf(m))
	}})
	if m.InHeatBath() { // a hook has added it
		return nil, errHeatBath
	}
	s.done += frames
	stats := m.Stats()
	run.End = m.Time()
	run.Stopped = m.Stopped() && m.Time() < s.Duration
	run.frames = stats.Frames
	run.Evaluations = stats.Evaluations
	run.collisions = stats.Collisions
	run.approximations = stats.Approximations
	if err == nil && len(run.Times) > 0 && run.Times[len(run.Times)-1] == run.End {
		run.Last = run.Values[len(run.Values)-1]
	} else if err == nil {
		run.Last, err = s.measure()
	}

	_, blewUp := errors.AsType[*engine.BlowUp](err)
	notFinite := errors.Is(err, errMeasureNaN) || errors.Is(err, errMeasureInfinite)
	switch {
	case notFinite && run.End == 0:
		return nil, fmt.Errorf("%w at the start; it must give a finite number or vec. "+
			"Look for 0/0, or the root or logarithm of a negative number", err)
	case blewUp || notFinite || errors.Is(err, errTooCostly):
		run.Failure = err
	case err != nil:
		return nil, err
	}
	return run, nil
}

func (r *Run) watchSettings(now Settings) {
	switch {
	case now.Method.Name != r.Method.Name:
		r.overridden = "the integrator"
	case r.Method.Adaptive && (now.RTol != r.RTol || now.ATol != r.ATol):
		r.overridden = "the tolerance"
	case now.DT != r.DT && r.overridden == "":
		r.overridden = "dt"
	}
}

func (s *session) measure() (vec.Vec3, error) {
	reading, err := s.Measure()
	switch {
	case err != nil:
	case s.measured && reading.IsVec != s.report.IsVec:
		err = fmt.Errorf("measure returned %s at first and %s at t = %.10g; it must keep to one kind",
			Reading{IsVec: s.report.IsVec}.kind(), reading.kind(), s.model.Time())
	case slices.ContainsFunc([]float64{reading.Value.X, reading.Value.Y, reading.Value.Z}, math.IsNaN):
		err = errMeasureNaN
	case !reading.Value.Finite():
		err = errMeasureInfinite
	default:
		s.measured = true
		s.report.IsVec = reading.IsVec
	}
	return reading.Value, err
}

// runAll makes each run, and reviews them.
func (s *session) runAll(all []Settings) ([]*Run, error) {
	runs := make([]*Run, len(all))
	for i, settings := range all {
		var err error
		runs[i], err = s.run(settings, nil)
		if err != nil {
			return nil, err
		}
	}
	s.noteApproximations(runs...)
	return runs, s.review(runs)
}

// review checks a study's runs for overridden settings, a constant measure and results that do not repeat.
func (s *session) review(runs []*Run) error {
	first := runs[0]
	if !slices.ContainsFunc(runs, func(r *Run) bool { return !errors.Is(r.Failure, errMeasureNaN) }) {
		return fmt.Errorf("%w in every run, at t = %.10g with %v; it must give a finite number or vec. "+
			"Look for 0/0, or the root or logarithm of a negative number", errMeasureNaN, first.End, first.Settings)
	}
	varies := false
	for _, run := range runs {
		if run.overridden != "" {
			s.warn("A callback changes %s, so the runs did not keep to the settings shown.", run.overridden)
		}
		low, high := run.Bounds()
		varies = varies || low != high || run.Failure != nil
	}
	if !varies {
		s.note("The measure never changes in any run. Unless it is conserved, check that it reads the model each time that it is called.")
	}
	return s.checkRepeatable(runs)
}

// checkRepeatable repeats the first run, since state kept outside the model would spoil every run but that one.
// It also repeats the first run of each of the script's own integrators, which may keep state of their own.
func (s *session) checkRepeatable(runs []*Run) error {
	for i, run := range runs {
		isBuiltIn := integrate.Find(integrate.Methods(), run.Method.Name) != nil
		if i > 0 && (isBuiltIn || run.Method == runs[i-1].Method) {
			continue
		}
		again, err := s.run(run.Settings, run.asked)
		if err != nil {
			return err
		}
		if !slices.Equal(run.Values, again.Values) || run.End != again.End {
			s.unrepeatable = true
			s.warn("The same run twice gave two answers with %v, so this study is unreliable. "+
				"The usual cause is state kept in a Lua variable, which reset does not rewind: keep it in the model's data.", run.Settings)
			break
		}
	}
	return nil
}
