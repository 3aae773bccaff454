package integrate

import (
	"cmp"
	"fmt"
	"math"
)

const (
	// safety aims below the tolerance, since a rejected step costs more than a short one.
	safety = 0.9
	// A step changes by no more than these factors, beyond which the error estimate says little.
	mostShrinking, mostGrowth = 0.2, 10
	// stretch lets a step grow to the end of the frame, where it would have left a sliver.
	stretch = 1.05
	// A step is nothing if the clock can hardly show it or, near time 0, if it is this share of the frame.
	clockTicks, leastShare = 16 * epsilon, 1e-60
	// A run is stuck after mostCrawling steps in a row that each cover under the share crawl of the frame's rest.
	crawl, mostCrawling = 1e-7, 100_000
)

// trial is a scheme that can estimate its error.
type trial interface {
	// attempt fills s.end, and returns the error as a multiple of the tolerance: infinite for a step that failed.
	attempt(s *Stepper) (float64, error)
	// damping is the factor by which the last attempt would reduce a disturbance of an entry's rate.
	damping(s *Stepper, entry int) float64
}

// adapt shortens s.h until the error, which grows as hᵖ, is within the tolerance. It needs s.rate.
func (s *Stepper) adapt(scheme trial, p float64) error {
	if entry := firstNotFinite(s.rate[:s.controlled()]); entry >= 0 {
		return &Failure{Reason: "the rate is not finite", Entry: entry}
	}
	room := s.h
	least := larger(clockTicks*math.Abs(s.t), leastShare*room)
	wish := s.Hint
	if wish == 0 {
		wish = max(s.firstGuess(), mostGrowth*least)
	}
	for growth := float64(mostGrowth); ; growth = 1 {
		s.h = larger(wish, least)
		if room <= stretch*s.h {
			s.h = room
		}
		excess, err := scheme.attempt(s)
		if err != nil {
			return err
		}
		factor := larger(safety*roughPower(excess, -1/p), mostShrinking)
		if factor > growth {
			factor = growth
		}
		shortest := s.h <= stretch*least
		// A variable that is only now leaving zero has no size yet for a scaled tolerance to follow.
		if excess <= 1 || shortest && s.worstError(excess) <= s.problem.ATol {
			s.Hint = factor * s.h
			if factor >= 1 {
				s.Hint = larger(s.Hint, wish) // a step that the frame cut short says nothing against a longer one
			}
			return s.checkProgress(room)
		}
		entry, before := s.worst, s.tolerance.absolute[s.worst]
		if s.mayBeNoise(excess) {
			if err := s.probeNoise(scheme); err != nil {
				return err
			}
		}
		if shortest || s.h <= jumpShare*room {
			s.Hint = s.h
			if found, err := s.stepToJump(room); found || err != nil {
				return cmp.Or(err, s.checkProgress(room))
			}
		}
		switch {
		case s.tolerance.absolute[entry] > 2*before:
			wish = s.h
		case shortest && s.mayBeNoise(excess) && s.eulerIsNegligible():
			// Newton's method cannot settle on a rate that is only round-off.
			addScaled(s.end, s.start, s.h, s.rate)
			s.atJump = true
			return s.checkProgress(room)
		case shortest:
			return &Failure{Reason: fmt.Sprintf("the step shrank to nothing (%.2g)", s.h), Entry: s.worst}
		default:
			wish = factor * s.h
		}
	}
}

// larger is max for numbers that are not negative. Their bits have the same order, and max on floats is slow for the sake of NaN.
func larger(x, y float64) float64 {
	return math.Float64frombits(max(math.Float64bits(x), math.Float64bits(y)))
}

// roughPower is xᵖ to within 1%, for x ≥ 0 and |p| ≤ 1/2. That is enough to choose a step, and math.Pow takes as long as the step.
// A float's bits are nearly its logarithm; with m the fraction, log₂(1 + m) ≈ m + 0.34·m·(1 − m).
func roughPower(x, p float64) float64 {
	const unit, bias, bend = 1 << 52, 1023, 0.34
	bits := math.Float64bits(x)
	m := float64(int64(bits%unit)) / unit
	power := p*(float64(int64(bits/unit)-bias)+m+bend*m*(1-m)) + bias
	m = power - float64(int64(power))
	return math.Float64frombits(uint64(int64((power - bend*m*(1-m)) * unit)))
}

func (s *Stepper) checkProgress(room float64) error {
	s.crawling++
	if s.h > crawl*room {
		s.crawling = 0
	}
	if s.crawling >= mostCrawling {
		return &Failure{Reason: fmt.Sprintf("the step shrank to almost nothing (%.2g) and stayed there", s.h), Entry: s.worst}
	}
	return nil
}

// firstGuess is a hundredth of the frame, or of the time in which the state would change by its own size.
// It errs on the short side, which costs a step or two.
func (s *Stepper) firstGuess() float64 {
	size, speed := 1.0, 0.0
	for i, y := range s.start[:s.controlled()] {
		allowed := s.allowed(i, math.Abs(y))
		size = max(size, math.Abs(y)/allowed)
		speed = max(speed, math.Abs(s.rate[i])/allowed)
	}
	return min(s.h, size/speed) / 100
}
