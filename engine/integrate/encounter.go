package integrate

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// An encounter is a brief, strong rate that a variable meets and leaves: a bounce on a stiff force, or a close pass of a point mass.
// A step that is too long for it leaves an error that lasts but does not grow, which the test for instability cannot see.

// These are shares of the variable's size.
const (
	// abruptShare is a change of rate, times the step, that is a sign of an encounter.
	abruptShare = 0.1
	// localShare is an error of one step that is worth following up.
	localShare = 0.02
	// stiffShare is the error allowed after a stiff force. It is twice that in the energy, and adds up from bounce to bounce.
	stiffShare = 0.04
	// jumpErrorShare is the error allowed after a rate that only jumps, as a push that lasts a few steps does.
	jumpErrorShare = 0.3
	// referenceShare is the greatest abruptness of one step of the reference.
	referenceShare = 1e-3
)

// encounter follows one variable from the start of a stepper's last step.
type encounter struct {
	*Stepper
	entry int
	size  float64 // of the variable, as far as is known
}

// outcome is a variable after an encounter.
type outcome struct {
	value float64
	drift float64 // its change in the last step
}

// UnresolvedEncounter reports whether the last step, which gave the signs, is part of an encounter that steps of its length get wrong.
// If so it gives the time in which the variable would make its whole change at its greatest rate. The cheapest tests come first.
func (s *Stepper) UnresolvedEncounter(signs Suspicion) (timeScale float64, unresolved bool) {
	e := encounter{Stepper: s, entry: signs.entry, size: s.sizeOf(signs.entry)}
	if signs.Abruptness <= abruptShare*e.size || numeric.FirstNotFinite(s.end) >= 0 {
		return 0, false
	}
	// The error of a variable that damps itself either dies away, or grows as an instability.
	const strongDamping = 0.5
	if slope, _ := s.damping(e.entry, signs.Abruptness); slope*s.h > strongDamping || s.IsDryFriction(signs) {
		return 0, false
	}
	if first, ok := e.followClosely(1); !ok || math.Abs(first.value-s.end[e.entry]) <= localShare*max(e.size, first.size) {
		return 0, false
	}
	got, steps, ends := e.followUntilSmooth(signs.Abruptness)
	if !ends {
		return 0, false
	}
	want, ok := e.followClosely(steps)
	if !ok || want.peak.rate == 0 {
		return 0, false
	}
	// A rate that stays on, as after a switch, soon makes the error look small.
	const stepsAhead, briefSteps = 10, 4
	size := max(e.size, want.size) + stepsAhead*(math.Abs(got.drift)+math.Abs(want.drift))
	gap := math.Abs(got.value - want.value)
	timeScale = (want.high - want.low) / want.peak.rate
	if timeScale < briefSteps*s.h && e.isStiffAt(want.peak) {
		// Where the steps fall is luck, which would not hold for the next bounce.
		return timeScale, gap > stiffShare*size || math.Abs(e.offsetSteps(steps)-want.value) > stiffShare*size
	}
	return timeScale, gap > jumpErrorShare*size && !want.stalled
}

// sizeOf is the size of a variable at the start of the step. A velocity's is at least a small share of the greatest speed,
// so that a graze which barely moves a body at rest does not count.
func (s *Stepper) sizeOf(entry int) float64 {
	const ofGreatest = 0.01
	size, pairs := math.Abs(s.start[entry]), s.problem.Pairs
	for _, v := range s.start[pairs : 2*pairs] {
		size = numeric.MaxAbs(size, ofGreatest*v)
	}
	return size
}

// offsetSteps is the variable after the time of some steps, of which the first and the last are halves. It is NaN if the rate fails.
func (e *encounter) offsetSteps(steps int) float64 {
	trial, t, y := NewStepper(e.method), e.t, e.start
	for step := 0; step <= steps; step++ {
		h := e.h
		if step == 0 || step == steps {
			h /= 2
		}
		if _, err := trial.Step(e.problem, t, y, h); err != nil {
			return math.NaN()
		}
		t, y = t+h, trial.End()
	}
	return y[e.entry]
}

// followUntilSmooth takes steps like the last until the variable's rate is steady again, and reports whether that happens soon.
// It does not in an oscillation, or in noise. A variable that runs away is followed no further.
func (e *encounter) followUntilSmooth(abruptness float64) (last outcome, steps int, ends bool) {
	const mostSteps, smoothSteps, smoothShare, runaway = 20, 3, 0.05, 1e4
	trial, y, smooth := NewStepper(e.method), e.end, 0
	largest := abruptness
	last = outcome{value: y[e.entry], drift: y[e.entry] - e.start[e.entry]}
	for steps = 1; steps < mostSteps && smooth < smoothSteps; steps++ {
		if _, err := trial.Step(e.problem, e.t+float64(steps)*e.h, y, e.h); err != nil {
			return last, steps, false
		}
		y = trial.End()
		next := outcome{value: y[e.entry], drift: y[e.entry] - last.value}
		change := math.Abs(next.drift - last.drift)
		if change > runaway*abruptness {
			return next, steps + 1, true
		}
		largest = max(largest, change)
		smooth++
		if !(change <= smoothShare*largest) {
			smooth = 0
		}
		last = next
	}
	return last, steps, smooth == smoothSteps
}

// reference is the true course of an encounter.
type reference struct {
	outcome
	size      float64 // the largest at the ends of the long steps. In between, a close pass has speeds that would hide any error.
	low, high float64
	peak      peak
	stalled   bool // it ran out of steps, as where the rate keeps jumping back
}

// peak is the short step in which the variable changed fastest.
type peak struct {
	rate, t, h float64
	start      []float64
}

// followClosely covers the time of some steps by RK4, with steps as short as the one variable needs. Unlike an adaptive method,
// it is not held up by what the others do. It reports false if the rate fails.
func (e *encounter) followClosely(steps int) (r reference, ok bool) {
	const mostAttempts, shortest = 2000, 0x1p-30
	trial, y := NewStepper(RK4()), slices.Clone(e.start)
	r.value = y[e.entry]
	r.low, r.high = r.value, r.value
	done, length := 0.0, 0.5 // in long steps; powers of two add up exactly
	for range mostAttempts {
		length = min(length, math.Floor(done)+1-done)
		t, h := e.t+done*e.h, length*e.h
		if _, err := trial.Step(e.problem, t, y, h); err != nil {
			return r, false
		}
		value, abruptness := trial.end[e.entry], trial.scheme.(*rk4).abruptness(trial, e.entry)
		allowed := referenceShare * max(e.size, r.high, -r.low, math.Abs(value))
		if !(abruptness <= allowed) && length > shortest {
			length /= 2
			continue
		}
		if !numeric.Finite(value) {
			return r, false
		}
		if rate := math.Abs(value-y[e.entry]) / h; rate > r.peak.rate {
			r.peak = peak{rate: rate, t: t, h: h, start: append(r.peak.start[:0], y...)}
		}
		r.low, r.high = min(r.low, value), max(r.high, value)
		copy(y, trial.end)
		done += length
		if done == math.Floor(done) {
			r.outcome = outcome{value: value, drift: value - r.value}
			r.size = max(r.size, math.Abs(value))
		}
		if done == float64(steps) {
			return r, true
		}
		if abruptness < allowed/8 {
			length = min(2*length, 0.5)
		}
	}
	r.outcome = outcome{value: y[e.entry]}
	r.stalled = true
	return r, true
}

// isStiffAt reports whether the rate depends on the state so strongly, at the peak, that a long step cannot follow it.
func (e *encounter) isStiffAt(p peak) bool {
	const reach, leastPerStep = 1e-4, 0.3
	if p.start == nil {
		return false
	}
	probe := Stepper{problem: e.problem, t: p.t, h: p.h, start: p.start}
	return probe.FastestRate(reach, leastPerStep/e.h) > leastPerStep/e.h
}
