package study

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/integrate"
)

const (
	// tightRTol is about the least tolerance that round-off lets an adaptive method meet.
	tightRTol = 1e-13
	// stiffRTol leaves room for Newton's iteration as well.
	stiffRTol = 1e-11
	// fixedDivisor shortens the frames of a reference that cannot choose its own steps.
	fixedDivisor = 16
	// significantGap is a relative gap that two tight runs of the same equations do not reach without chaos.
	significantGap = 1e-8
)

const usualCause = "The usual causes are a hook that acts once a frame, an attached model, and bodies in lasting contact."

// Reference is a run so tight that it can stand in for the exact answer.
type Reference struct {
	*Run
	// Uncertainty is how far it moves when it is repeated less tightly, which overstates its error.
	Uncertainty float64
	// DependsOnDT says that the physics itself changes with the length of a frame.
	DependsOnDT bool
}

// tightRun is the most accurate run with frames of dt that the model allows at a bearable cost. It has a Failure
// if no method gets through.
func (s *session) tightRun(dt float64, times []float64) (*Run, error) {
	if s.own.Method.IsNone { // The script's loop is the model, and any other method would move the bodies a second time.
		return s.run(s.own.with(s.own.Method, dt/fixedDivisor), times)
	}
	// A smooth problem takes a few steps a frame, or some thousands in all. A trial shows what the whole would cost.
	frames := int(s.Duration / dt)
	trial, most := 10_000+30*frames, 1_000_000+300*frames
	settings := func(method *integrate.Method, rtol float64) Settings {
		return Settings{Method: method, DT: dt, RTol: rtol, ATol: rtol / 100, ScaledATol: true}
	}
	explicit, implicit := settings(integrate.Dopri5(), tightRTol), settings(integrate.Radau5(), stiffRTol)

	run := &Run{Failure: errTooCostly}
	var err error
	if s.own.Method.Name != implicit.Method.Name {
		run, err = s.runWithin(trial, explicit, times)
		if err == nil && errors.Is(run.Failure, errTooCostly) && float64(trial)*s.Duration < float64(most)*run.End {
			run, err = s.runWithin(most, explicit, times)
		}
	}
	// Where there are impacts it is they, and not stiffness, that cut the steps short.
	if err == nil && errors.Is(run.Failure, errTooCostly) && run.collisions == 0 {
		run, err = s.runWithin(most, implicit, times)
	}
	if err != nil || run.Failure == nil {
		return run, err
	}
	return s.run(s.own.with(integrate.RK4(), dt/fixedDivisor), times)
}

// reference makes a tight run, measured whenever the runs were and at some more times, and finds how good it is.
func (s *session) reference(dt float64, runs []*Run, more []float64) (*Reference, error) {
	var times []float64
	if !s.own.Method.IsNone { // under which bodies stand still between frames
		times = slices.Clone(more)
	}
	for _, run := range runs {
		times = append(times, run.Times...)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	tight, err := s.tightRun(dt, times)
	if err != nil {
		return nil, err
	}
	if tight.Failure != nil {
		return nil, fmt.Errorf("even a very tight run ends at t = %.6g, so there is nothing to compare with: %w. "+
			"The solution itself may end there; give a shorter duration, or exact", tight.End, tight.Failure)
	}
	s.noteApproximations(tight)
	looser, err := s.run(tight.loosened(), times)
	if err != nil {
		return nil, err
	}
	gap := tight.GapTo(looser.Curve)
	reference := &Reference{Run: tight, Uncertainty: gap.Largest()}
	if looser.Failure != nil {
		reference.Uncertainty = math.Inf(1)
	}
	reference.DependsOnDT = !s.unrepeatable && tight.Method.Adaptive && reference.exceedsRoundOff() && gap.growsPolynomially()
	return reference, nil
}

// loosened is for a second tight run, whose small errors are not those of the first.
func (s Settings) loosened() Settings { return s.with(s.Method, 2*s.DT).withScaledTolerances(10) }

// exceedsRoundOff reports whether the uncertainty is more than round-off can explain.
func (r *Reference) exceedsRoundOff() bool { return r.Uncertainty > significantGap*r.scale() }

// scale is the size of the measure. One that should stay at zero, such as a change of energy, is all round-off
// and has no size of its own, so it is taken to come from quantities of about 1.
func (r *Reference) scale() float64 {
	const roundOff = 1e-10
	if size := r.magnitude(); size > min(roundOff, 1000*r.Uncertainty) || r.Values[0].Len() > r.Uncertainty {
		return size
	}
	return 1
}

// describeReference says how good the reference is, and warns if that is too poor to judge the least error.
func (s *session) describeReference(r *Reference, least float64) {
	s.note("With no exact answer given, errors are measured from a reference run, %v, which is good to about %.2g.", r.Settings, r.Uncertainty)
	if r.Uncertainty > least/significanceFactor && r.exceedsRoundOff() {
		s.warn("The reference run is itself uncertain by %.2g, so errors near or below that mean little. "+
			"The motion may be chaotic or have sudden changes: "+
			"give a shorter duration, or see how long it can be followed with trust.", r.Uncertainty)
	}
}
