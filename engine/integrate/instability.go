package integrate

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// instabilityDetector is a scheme that can tell from its own arithmetic, at no further evaluation, that a step may be too long.
type instabilityDetector interface {
	suspicion(s *Stepper) Suspicion
}

// Suspicion holds the sizes of the signs that a step was too long. Each is 0 if there is no such sign.
// Smooth motion gives small signs too, so an analysis must confirm one.
type Suspicion struct {
	// Instability grows from step to step if the method is unstable. FastestRate confirms it.
	Instability float64
	// Abruptness is the most that a sudden change of rate did to a variable. UnresolvedEncounter confirms it.
	Abruptness float64

	entry  int     // of that variable
	change float64 // its Abruptness, even if that does not count
}

// Suspicion is the signs that the last step shows. Only the methods with a StabilityLimit give any.
func (s *Stepper) Suspicion() Suspicion {
	if scheme, ok := s.scheme.(instabilityDetector); ok {
		return scheme.suspicion(s)
	}
	return Suspicion{}
}

// noteAbrupt keeps the largest abrupt change. It does not count if the variable's drift, its change in a step at the starting rate,
// was about to take it through zero. Any error looks large there, and that is where dry friction changes direction.
func (s *Suspicion) noteAbrupt(entry int, change, start, drift float64) {
	if change <= s.change {
		return
	}
	s.entry, s.change = entry, change
	s.Abruptness = 0
	if start*(start+2*drift) >= 0 {
		s.Abruptness = change
	}
}

// IsDryFriction reports whether the most abrupt change of rate in the last step is that of a bounded force which opposes
// a velocity. Such a force makes the velocity chatter at rest, by no more than it gives in a step.
func (s *Stepper) IsDryFriction(signs Suspicion) bool {
	// Slopes that alternate from stage to stage cancel in RK4's signs, which then point to a position.
	return s.isOpposed(signs.entry, signs.change) || s.isOpposed(s.mostChangedRate())
}

// mostChangedRate is the variable whose rate changes most over an Euler step like the last step, and that change times the step.
func (s *Stepper) mostChangedRate() (entry int, change float64) {
	y, before, after := slices.Clone(s.start), make([]float64, len(s.start)), make([]float64, len(s.start))
	if s.problem.Rate(s.t, y, before) != nil {
		return 0, 0
	}
	for i := range y {
		y[i] += s.h * before[i]
	}
	if s.problem.Rate(s.t, y, after) != nil {
		return 0, 0
	}
	for i := range s.controlled() {
		if own := s.h * math.Abs(after[i]-before[i]); own > change {
			entry, change = i, own
		}
	}
	return entry, change
}

// isOpposed reports whether a variable is a velocity, and a bounded force against it explains a change in it.
func (s *Stepper) isOpposed(entry int, change float64) bool {
	const near, explained = 3, 0.3
	if change == 0 {
		return false
	}
	reach := near * max(change, math.Abs(s.start[entry]))
	nearby, isVelocity := s.damping(entry, reach)
	if !isVelocity || !(2*reach*s.h*nearby > explained*change) {
		return false
	}
	// Chatter may begin far below the speed at which the force levels off, and air drag may take over far above it.
	for _, factor := range [...]float64{30, 3000} {
		if further, _ := s.damping(entry, factor*reach); further < nearby/2 {
			return true
		}
	}
	return false
}

// damping is how much a variable's rate falls for each unit that it rises, over a reach on either side of the start of the step.
// It is NaN if the rate fails. A velocity is a variable that is the rate of another.
func (s *Stepper) damping(entry int, reach float64) (slope float64, isVelocity bool) {
	y, rate := slices.Clone(s.start), make([]float64, len(s.start))
	for _, side := range [...]float64{-1, 1} {
		y[entry] = s.start[entry] + side*reach
		if s.problem.Rate(s.t, y, rate) != nil {
			return math.NaN(), false
		}
		slope -= side * rate[entry] / (2 * reach)
	}
	return slope, slices.Contains(rate, y[entry])
}

// significant is a change that is more than the round-off of a variable, or else 0. NaN counts as infinite.
func significant(change, variable float64) float64 {
	const roundOff = 1e-12
	switch {
	case !numeric.Finite(change):
		return math.Inf(1)
	case change > roundOff*math.Abs(variable):
		return change
	}
	return 0
}

// FastestRate estimates the spectral radius of ∂f/∂y at the start of the last step, by power iteration: the angular frequency
// of the fastest oscillation, or the rate of the fastest decay. Each variable is moved by up to reach times its change in
// that step. It gives up, with 0, once the answer is plainly far below least or the rate fails.
func (s *Stepper) FastestRate(reach, least float64) float64 {
	// A mode that oscillates swaps positions and velocities at each iteration, so they are taken in pairs.
	const iterations, settling = 16, 8
	n := s.controlled()
	rate := make([]float64, len(s.start))
	response := make([]float64, len(s.start))
	moved := slices.Clone(s.start)
	if s.problem.Rate(s.t, s.start, rate) != nil {
		return 0
	}
	scales, direction := s.motionScales(rate), make([]float64, n)
	for i := range direction {
		direction[i] = quasiRandomFactor(i) / 2
	}
	logGrowth := 0.0
	for iteration := 1; iteration <= iterations; iteration++ {
		for i, scale := range scales {
			moved[i] = s.start[i] + reach*scale*direction[i]
		}
		if s.problem.Rate(s.t, moved, response) != nil {
			return 0
		}
		growth := 0.0
		for i, scale := range scales {
			direction[i] = (response[i] - rate[i]) / (reach * scale)
			growth = max(growth, math.Abs(direction[i]))
		}
		if !(growth > 0 && numeric.Finite(growth)) {
			return 0
		}
		for i := range direction {
			direction[i] /= growth
		}
		logGrowth += math.Log(growth)
		if iteration == settling {
			if logGrowth/settling < math.Log(least/8) {
				return 0
			}
			logGrowth = 0
		}
	}
	return math.Exp(logGrowth / (iterations - settling))
}

// Diverges takes trial steps like the last one from its start, and reports whether their sign of instability grows or they fail.
func (s *Stepper) Diverges() bool {
	const stepsPerHalf, steadyGrowth, suddenGrowth = 32, 1.5, 100
	ahead, y := NewStepper(s.method), s.start
	var largest [2]float64 // in each half of the steps
	for step := range 2 * stepsPerHalf {
		if _, err := ahead.Step(s.problem, s.t+float64(step)*s.h, y, s.h); err != nil {
			return true
		}
		y = ahead.End()
		half := step / stepsPerHalf
		largest[half] = max(largest[half], ahead.Suspicion().Instability)
		if !numeric.Finite(largest[half]) || largest[half] > suddenGrowth*s.Suspicion().Instability {
			return true
		}
	}
	return largest[1] > steadyGrowth*largest[0]
}

// motionScales is about how far each variable moves in a step, and never so little that round-off would hide it.
func (s *Stepper) motionScales(rate []float64) []float64 {
	const ofItself, ofLargest = 1e-3, 1e-9
	scales, largest := make([]float64, s.controlled()), tiny
	for i := range scales {
		scales[i] = s.h*math.Abs(rate[i]) + ofItself*math.Abs(s.start[i])
		if i < s.problem.Pairs {
			scales[i] += s.h * s.h * math.Abs(rate[s.problem.Pairs+i])
		}
		largest = max(largest, scales[i])
	}
	for i := range scales {
		scales[i] = max(scales[i], ofLargest*largest)
	}
	return scales
}
