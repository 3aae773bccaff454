package study

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
)

// significanceFactor is how many times round-off, or a reference's uncertainty, an error must be to count as the method's.
const significanceFactor = 10

// Trial is a run compared with the true solution.
type Trial struct {
	*Run
	// Gap is the error against time.
	Gap Gap
	// Error is the largest error, which is infinite if the run failed.
	Error float64
	// SEM is the standard error of an Error that is a mean over Brownian paths.
	SEM float64

	scale float64 // of the truth
	noise float64 // the truth's own round-off
}

// evaluate compares runs with the reference, or with the exact answer if that is nil.
func (s *session) evaluate(runs []*Run, reference *Reference) ([]Trial, error) {
	trials := make([]Trial, len(runs))
	for i, run := range runs {
		trial := Trial{Run: run}
		if reference != nil {
			trial.Gap = run.GapTo(reference.Curve)
			trial.scale = reference.scale()
			trial.noise = min(significanceFactor*reference.Uncertainty, worstRoundOff(trial.scale, reference.steps()))
			if reference.Stopped && run.End > reference.End {
				s.note("The reference run stopped at t = %.6g, and errors count only until then.", reference.End)
			}
		} else {
			exact, err := s.exactAt(run.Times)
			if err != nil {
				return nil, err
			}
			trial.Gap = run.GapTo(exact)
			trial.scale = exact.magnitude()
			// Two formulas for one value differ by round-off; a mistake in a starting value is far larger.
			const startMismatch = 1e-9
			first := trial.Gap.Sizes[0]
			if i == 0 && first > startMismatch*max(trial.scale, run.Values[0].Len()) && (trial.scale > 0 || first > startMismatch) {
				s.warn("At t = 0 exact is %s but the measure is %s, so the errors are not the integrators' alone.",
					s.show(exact.Values[0]), s.show(run.Values[0]))
			}
		}
		s.noteJumps(run, trial.Gap)
		trial.Error = trial.Gap.Largest()
		if run.Failure != nil {
			trial.Error = math.Inf(1)
		}
		trials[i] = trial
	}
	if reference != nil && reference.Stopped {
		s.noteEnds(trials, reference)
	}
	return trials, nil
}

// noteEnds adds a note when a run stops far from where the reference does, although they agree at equal times.
// A projectile's x is exact under Euler, but its range is not.
func (s *session) noteEnds(trials []Trial, reference *Reference) {
	for _, trial := range trials {
		off := trial.Last.Sub(reference.Last).Len()
		if trial.Stopped && trial.OnlyRoundOff() && off > significantGap*trial.scale {
			s.note("The errors are at equal times, and leave out that each run stops at its own: "+
				"with %v the measure ends at %s, and in the reference run at %s. "+
				"To judge the value at the stop, use trust.", trial.Settings, s.show(trial.Last), s.show(reference.Last))
			return
		}
	}
}

// noteJumps explains a gap that is large because the run's measure jumps.
func (s *session) noteJumps(run *Run, gap Gap) {
	if run.Failure == nil && gap.Largest() > run.valueRange()/significanceFactor && run.jumps() {
		s.note(jumpNote)
	}
}

const jumpNote = "The measure jumps, as a velocity does at an impact. " +
	"A run that jumps early or late is off by the whole jump for that moment, " +
	"however small its step. A measure that does not jump, such as a position, tells more."

func (s *session) show(value vec.Vec3) string { return Reading{value, s.report.IsVec}.format(10) }

func (s *session) exactAt(times []float64) (Curve, error) {
	exact := Curve{Times: times, Values: make([]vec.Vec3, len(times))}
	for i, t := range times {
		reading, err := s.Exact(t)
		switch {
		case err != nil:
			return exact, err
		case reading.IsVec != s.report.IsVec:
			return exact, fmt.Errorf("exact returned %s but measure returns %s; they must be of one kind",
				reading.kind(), Reading{IsVec: s.report.IsVec}.kind())
		case !reading.Value.Finite():
			return exact, fmt.Errorf("exact returned %s at t = %.10g; it must be finite from 0 to the duration", reading.format(4), t)
		}
		exact.Values[i] = reading.Value
	}
	return exact, nil
}

// RoundOff is about the error that rounding alone gives the run.
func (t Trial) RoundOff() float64 { return typicalRoundOff(t.scale, t.steps()) }

// OnlyRoundOff reports whether rounding could explain the whole error.
func (t Trial) OnlyRoundOff() bool { return t.Error <= worstRoundOff(t.scale, t.steps())+t.noise }

// maybeRoundOff is for an exact answer of zero, which gives no scale: the error is that of rounding quantities of about 1.
func (t Trial) maybeRoundOff() bool {
	return t.scale == 0 && t.Error <= worstRoundOff(significanceFactor, t.steps())
}

// Unstable reports whether the run, though finite, has left the truth far behind.
func (t Trial) Unstable() bool {
	const runaway = 100
	return t.Failure == nil && t.scale > 0 && t.Error > runaway*max(t.scale, t.Values[0].Len())
}

// Remark says in a few words what is notable about the trial, or is empty.
func (t Trial) Remark() string {
	switch {
	case t.Unstable():
		return "unstable"
	case t.Fate() != "":
		return t.Fate()
	case t.OnlyRoundOff():
		return "only round-off"
	}
	return ""
}

func leastError(trials []Trial) float64 {
	least := math.Inf(1)
	for _, trial := range trials {
		least = min(least, trial.Error)
	}
	return least
}

// explainFailures notes why runs failed where a table's few words do not say: a method may fail without blowing up.
func (s *session) explainFailures(runs []*Run) {
	explained := map[string]bool{}
	for _, run := range runs {
		if blowUp, ok := errors.AsType[*engine.BlowUp](run.Failure); ok && !explained[run.Method.Name] {
			explained[run.Method.Name] = true
			s.note("With %v, %s at t = %.4g.", run.Settings, blowUp.What, blowUp.Time)
		}
	}
}
