package fit

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/internal/portable"
)

// slope is the model's derivative by one parameter.
//
// No fixed step will do: a parameter may be 1e-26, or 0, or a peak's place at 1e9 ± 1, and a simulation has noise of
// its own. So each difference estimates its error, and the step moves by decades to where that is least.
type slope struct {
	values []float64 // nil if the parameter has no smooth effect
	step   float64
	error  float64 // relative; infinite if there is no estimate
	tuned  float64 // the error when the step was last chosen
	wall   float64 // the side, ±1, on which the model refused a step, or 0
	flat   bool    // the step changed nothing
}

const (
	firstStep = 6e-6  // ∛epsilon balances truncation and round-off in a central difference
	goodSlope = 1e-10 // about the best that such a difference reaches
	poorSlope = 0.25  // beyond this a difference says nothing about the derivative
)

func (s *search) differentiate(j int) {
	last := s.slopes[j]
	step := last.step
	if last.values == nil {
		step = firstStep * cmp.Or(math.Abs(s.at.params[j]), 1)
	}
	best := s.difference(j, step)
	// A step serves until its error drifts, up or down, from what it was when the step was chosen.
	const drift, fair = 10, 1e-4
	if last.values != nil && best.error < min(drift*last.tuned, fair) && best.error > last.tuned/drift {
		best.tuned = last.tuned
		s.slopes[j] = best
		return
	}
	for _, factor := range []float64{0.1, 10} {
		// A step that is far too short or too long is no better than the next, so the hunt goes on for a while, in strides.
		const mostTries, stride = 12, 3
		latest := best
		for try := 0; try < mostTries && best.error > goodSlope && !(latest.flat && factor < 1); try++ {
			lost := best.error > poorSlope
			next := latest.step * factor
			if lost && try >= stride {
				next = latest.step * portable.Pow(factor, stride)
			}
			latest = s.difference(j, next)
			if latest.error < best.error {
				best = latest
			} else if !lost {
				break
			}
		}
	}
	if best.error > poorSlope {
		best.values = nil
	}
	best.tuned = best.error
	s.slopes[j] = best
}

// difference is of second order: central, or one-sided beside values that the model refuses.
//
//	f′ ≈ (f₊ − f₋) / 2h        f′ ≈ (4 f₁ − 3 f₀ − f₂) / 2h
func (s *search) difference(j int, step float64) slope {
	result := slope{step: step, error: math.Inf(1)}
	h := (s.at.params[j] + step) - s.at.params[j] // exact
	result.flat = h == 0
	if result.flat {
		return result
	}
	low, middle, high := s.try(s.moved(j, -h)), s.at, s.try(s.moved(j, h))
	switch {
	case low.refused() && high.refused():
	case low.refused():
		result.wall, low, middle, high = -1, middle, high, s.try(s.moved(j, 2*h))
	case high.refused():
		result.wall, low, middle, high = 1, s.try(s.moved(j, -2*h)), low, middle
	}
	if low.refused() || high.refused() {
		return result
	}
	rise := difference(high.values, low.values)
	bend := difference(difference(high.values, middle.values), difference(middle.values, low.values))
	size, change := max(norm(low.values), norm(high.values)), norm(rise)
	result.flat = change == 0 && norm(bend) == 0
	if change == 0 {
		return result
	}
	curvature := norm(bend) / change
	result.error = curvature*curvature + epsilon*size/change
	if result.wall != 0 {
		// A long step would put the wall further off than it is.
		const shortStep = 1e-4
		result.error += goodSlope * change / (shortStep * max(norm(s.target), norm(s.at.values)))
	}
	floats.AddScaled(rise, 2*result.wall, bend)
	for i := range rise {
		rise[i] /= 2 * h
	}
	if length := norm(rise); length == 0 || notFinite(length) || math.IsNaN(result.error) {
		result.error = math.Inf(1)
	}
	result.values = rise
	return result
}
