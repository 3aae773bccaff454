package integrate

import "math"

// No step that spans a jump in the rate has a small error unless it is very short, often shorter than the clock can show.
// So the jump is found by bisection, and reached by a step of Euler's method that ends just past it.

const (
	// jumpShare is the share of the frame below which a rejected step is searched for a jump.
	jumpShare = 1e-4
	// mostBisections narrow any interval to round-off.
	mostBisections = 60
)

// stepToJump looks within s.h for a jump in the rate of the entry s.worst. If there is one that the solution
// goes on through, it makes the step end there.
func (s *Stepper) stepToJump(remaining float64) (found bool, err error) {
	resizeEach(s.spare[:], len(s.start))
	state, before, after, middle := s.spare[0], s.spare[1], s.spare[2], s.spare[3]
	rateAt := func(h float64, rate []float64) error {
		addScaled(state, s.start, h, s.rate)
		return s.problem.Rate(s.t+h, state, rate)
	}
	low := 0.0
	high := s.h
	i := s.worst
	if err := rateAt(high, after); err != nil {
		return false, err
	}
	copy(before, s.rate)
	jump := math.Abs(after[i] - before[i])
	for range mostBisections {
		// Across half of the interval a smooth rate changes by half as much, and one with a pole by more.
		if change := math.Abs(after[i] - before[i]); !(change > 0.75*jump && change < 1.25*jump) {
			return false, nil
		}
		h := (low + high) / 2
		if err := rateAt(h, middle); err != nil {
			return false, err
		}
		if math.Abs(middle[i]-before[i]) < math.Abs(middle[i]-after[i]) {
			low, before, middle = h, middle, before
		} else {
			high, after, middle = h, middle, after
		}
	}
	high = min(high+clockTicks*math.Abs(s.t), s.h) // so that it is still past the jump when the clock has rounded it
	if !s.eulerSuffices(high, before) {
		return false, nil
	}

	// A rate that sends the state straight back, as dry friction does at rest, has no solution beyond the jump.
	addScaled(s.end, s.start, high, s.rate)
	addScaled(state, s.end, s.h, after)
	if err := s.problem.Rate(s.t+high+s.h, state, middle); err != nil {
		return false, err
	}
	if !(math.Abs(middle[i]-after[i]) < jump/2) {
		// If the whole frame could not add it up to anything, the jump is one rounding of a rate that ought to be zero.
		if s.problem.ScaledATol && remaining*jump <= s.problem.ATol {
			s.allowNoise(i, remaining*jump)
		}
		return false, nil
	}
	s.h = high
	s.atJump = true
	return true, nil
}

// eulerIsNegligible reports whether Euler's step would change the entry s.worst by less than its tolerance.
func (s *Stepper) eulerIsNegligible() bool {
	i := s.worst
	return s.h*math.Abs(s.rate[i]) <= s.allowed(i, math.Abs(s.start[i]))
}

// eulerSuffices reports whether Euler's step of h is within the tolerance, given the rate at its end.
func (s *Stepper) eulerSuffices(h float64, endRate []float64) bool {
	for i, y := range s.start[:s.controlled()] {
		if !(h/2*math.Abs(endRate[i]-s.rate[i]) <= s.allowed(i, math.Abs(y))) {
			return false
		}
	}
	return true
}
