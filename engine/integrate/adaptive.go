package integrate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// safety aims below the tolerance, since a rejected step costs more than a short one.
	safety = 0.9
	// A step changes by no more than these factors, beyond which the error estimate says little.
	mostShrinking, mostGrowth = 0.2, 10
	// stretch lets a step grow to the end of the frame, where it would have left a sliver.
	stretch = 1.05
	// The shortest step is clockTicks times the time or, near time 0, leastShare of the frame.
	clockTicks, leastShare = 16 * numeric.Epsilon, 1e-60
	// A run has stalled after mostStalledSteps steps in a row that each cover under stallShare of what remains of the frame.
	stallShare, mostStalledSteps = 1e-7, 100_000
)

// adaptiveScheme is a scheme that can estimate its error.
type adaptiveScheme interface {
	// attempt fills s.end, and returns the error as a multiple of the tolerance: infinite for a step that failed.
	attempt(s *Stepper) (float64, error)
	// damping is the factor by which the last attempt would reduce a disturbance of an entry's rate.
	damping(s *Stepper, entry int) float64
}

// adapt shortens s.h until the error, which grows as hᵖ, is within the tolerance. It needs s.rate.
func (s *Stepper) adapt(scheme adaptiveScheme, p float64) error {
	if entry := numeric.FirstNotFinite(s.rate[:s.controlled()]); entry >= 0 {
		return &Failure{Reason: "the rate is not finite", Entry: entry}
	}
	remaining := s.h
	least := numeric.MaxAbs(clockTicks*s.t, leastShare*remaining)
	proposed := s.Hint
	if proposed == 0 {
		proposed = max(s.firstGuess(), mostGrowth*least)
	}
	growth := float64(mostGrowth) // the limit on the next step, which a rejection lowers
	for {
		s.h = proposed
		if s.h < least { // A branch that is seldom taken is quicker than max.
			s.h = least
		}
		if remaining <= stretch*s.h {
			s.h = remaining
		}
		ratio, err := scheme.attempt(s)
		if err != nil {
			return err
		}
		factor := safety * roughPower(ratio, -1/p)
		if factor < mostShrinking {
			factor = mostShrinking
		} else if factor > growth {
			factor = growth
		}
		shortest := s.h <= stretch*least
		// A variable that is just leaving zero has no size yet, so the shortest step need only meet the unscaled tolerance.
		if ratio <= 1 || shortest && s.worstError(ratio) <= s.problem.ATol {
			s.Hint = factor * s.h
			if factor >= 1 {
				s.Hint = numeric.MaxAbs(s.Hint, proposed) // a step that the frame cut short says nothing against a longer one
			}
			return s.checkProgress(remaining)
		}
		s.rejected++
		growth = 1
		entry, before := s.worst, s.tolerance.absolute[s.worst]
		if s.problem.Exempt != nil && numeric.Finite(ratio) {
			s.problem.Exempt(s.h, s.tolerance.absolute)
			if s.tolerance.absolute[entry] > before {
				proposed = s.h
				growth = 2
				continue
			}
		}
		if s.mayBeNoise(ratio) {
			if err := s.probeNoise(scheme); err != nil {
				return err
			}
		}
		if shortest || s.h <= jumpShare*remaining {
			s.Hint = s.h
			if found, err := s.stepToJump(remaining); found || err != nil {
				return cmp.Or(err, s.checkProgress(remaining))
			}
		}
		switch {
		case s.tolerance.absolute[entry] > 2*before:
			proposed = s.h
		case shortest && s.mayBeNoise(ratio) && s.eulerIsNegligible():
			// Newton's method cannot settle on a rate that is only round-off.
			addScaled(s.end, s.start, s.h, s.rate)
			s.atJump = true
			return s.checkProgress(remaining)
		case shortest:
			return &Failure{Reason: fmt.Sprintf("the step shrank to nothing (%.2g)", s.h), Entry: s.worst}
		default:
			proposed = factor * s.h
		}
	}
}

// roughPower is xᵖ to within 1%, for x ≥ 0 and |p| ≤ 1/2. That is enough to choose a step, and math.Pow takes as long as the step.
// A float's bits are nearly its logarithm; with m the fraction, log₂(1 + m) ≈ m + 0.34·m·(1 − m).
func roughPower(x, p float64) float64 {
	const unit, bias, bend = 1 << 52, 1023, 0.34
	bits := math.Float64bits(x)
	m := float64(int64(bits%unit)) / unit
	power := p*(float64(int64(bits/unit)-bias)+m+bend*m*(1-m)) + bias
	m = power - math.Trunc(power)
	return math.Float64frombits(uint64(int64((power - bend*m*(1-m)) * unit)))
}

func (s *Stepper) checkProgress(remaining float64) error {
	s.stalledSteps++
	if s.h > stallShare*remaining {
		s.stalledSteps = 0
	}
	if s.stalledSteps >= mostStalledSteps {
		return &Failure{Reason: fmt.Sprintf("the step shrank to almost nothing (%.2g) and stayed there", s.h), Entry: s.worst}
	}
	return nil
}

// firstGuess is a hundredth of the frame, or of the time in which the state would change by its own size.
// It errs on the short side, which costs a step or two.
func (s *Stepper) firstGuess() float64 {
	size, speed, largest := 1.0, 0.0, 0.0
	for _, y := range s.start[:s.controlled()] {
		largest = max(largest, math.Abs(y))
	}
	for i, y := range s.start[:s.controlled()] {
		if math.Abs(y) <= roundOffShare*largest && s.tolerance.absolute[i] <= roundOffShare*s.problem.ATol {
			continue // It has no size yet, so any step at all would change it by more than that.
		}
		allowed := s.allowed(i, math.Abs(y))
		size = max(size, math.Abs(y)/allowed)
		speed = max(speed, math.Abs(s.rate[i])/allowed)
	}
	return min(s.h, size/speed) / 100
}
