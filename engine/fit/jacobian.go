package fit

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/portable"
)

// jacobianColumn is the model's derivative by one parameter.
//
// No fixed step will do: a parameter may be 1e-26, or 0, or a peak's place at 1e9 ± 1, and a simulation has noise of
// its own. So each difference estimates its error, and the step moves by decades to where that is least.
type jacobianColumn struct {
	values      []float64 // nil if the parameter has no smooth effect
	step        float64
	error       float64 // relative; infinite if there is no estimate
	tuned       float64 // the error when the step was last chosen
	blockedSide float64 // the side, ±1, on which the model refused a step, or 0
	flat        bool    // the step changed nothing
}

const (
	firstStep      = 6e-6  // ∛epsilon balances truncation and round-off in a central difference
	goodDerivative = 1e-10 // about the best that such a difference reaches
	poorDerivative = 0.25  // beyond this a difference says nothing about the derivative
)

func (s *search) differentiate(j int) {
	last := s.jacobian[j]
	step := last.step
	if last.values == nil {
		step = firstStep * cmp.Or(math.Abs(s.at.params[j]), 1)
	}
	best := s.difference(j, step)
	// A step serves until its error drifts, up or down, from what it was when the step was chosen.
	const drift, fair = 10, 1e-4
	if last.values != nil && best.error < min(drift*last.tuned, fair) && best.error > last.tuned/drift {
		best.tuned = last.tuned
		s.jacobian[j] = best
		return
	}
	for _, factor := range []float64{0.1, 10} {
		// A step that is far too short or too long is no better than the next, so the search goes on, several decades at a time.
		const maxTries, stride = 12, 3
		latest := best
		for try := 0; try < maxTries && best.error > goodDerivative && !(latest.flat && factor < 1); try++ {
			noEstimate := best.error > poorDerivative
			next := latest.step * factor
			if noEstimate && try >= stride {
				next = latest.step * portable.Pow(factor, stride)
			}
			latest = s.difference(j, next)
			if latest.error < best.error {
				best = latest
			} else if !noEstimate {
				break
			}
		}
	}
	if best.error > poorDerivative {
		best.values = nil
	}
	best.tuned = best.error
	s.jacobian[j] = best
}

// difference is of second order: central, or one-sided beside values that the model refuses.
//
//	f′ ≈ (f₊ − f₋) / 2h        f′ ≈ (4 f₁ − 3 f₀ − f₂) / 2h
func (s *search) difference(j int, step float64) jacobianColumn {
	result := jacobianColumn{step: step, error: math.Inf(1)}
	h := (s.at.params[j] + step) - s.at.params[j] // exact
	result.flat = h == 0
	if result.flat {
		return result
	}
	low, middle, high := s.try(s.moved(j, -h)), s.at, s.try(s.moved(j, h))
	switch {
	case low.refused() && high.refused():
	case low.refused():
		result.blockedSide = -1
		low, middle, high = middle, high, s.try(s.moved(j, 2*h))
	case high.refused():
		result.blockedSide = 1
		low, middle, high = s.try(s.moved(j, -2*h)), low, middle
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
	result.error = curvature*curvature + numeric.Epsilon*size/change
	if result.blockedSide != 0 {
		// A long step would put the boundary further off than it is.
		const shortStep = 1e-4
		result.error += goodDerivative * change / (shortStep * max(norm(s.target), norm(s.at.values)))
	}
	floats.AddScaled(rise, 2*result.blockedSide, bend)
	for i := range rise {
		rise[i] /= 2 * h
	}
	if length := norm(rise); length == 0 || !numeric.Finite(length) || math.IsNaN(result.error) {
		result.error = math.Inf(1)
	}
	result.values = rise
	return result
}
