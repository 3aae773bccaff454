package analysis

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// golden is the smaller part of a length cut in the golden ratio.
const golden = 0.3819660112501051

// lineSearch is nelderMead for one variable, where it needs a fifth of the evaluations. It walks downhill until the function
// rises, and then narrows that bracket.
func (s *search) lineSearch() (err error) {
	at := func(x float64) point {
		value := math.Inf(1)
		if err == nil {
			value, err = s.evaluate([]float64{x})
		}
		return point{x, value}
	}
	unit := s.unit(s.best.X, 0)
	best := point{s.best.X[0], s.best.Value}
	behind, ahead := at(best.x-firstStep*unit), at(best.x+firstStep*unit)
	if behind.f < ahead.f {
		behind, ahead = ahead, behind
	}
	for ahead.f < best.f {
		behind, best = best, ahead
		ahead = at(best.x + (best.x-behind.x)/(1-golden))
	}
	// A parabola's vertex is tried while that halves the bracket in two steps, and otherwise its wider side is cut.
	for earlier, last := math.Inf(1), math.Inf(1); err == nil; {
		// Near a smooth minimum, round-off in the value hides a change in x below the root of the precision.
		minStep := math.Sqrt(numeric.Epsilon) * (math.Abs(best.x) + unit/100) / 4
		if math.Abs(behind.x-best.x) > math.Abs(ahead.x-best.x) {
			behind, ahead = ahead, behind
		}
		wide, width := ahead.x-best.x, math.Abs(ahead.x-behind.x)
		if math.Abs(wide) <= 2*minStep {
			break
		}
		step := parabolaStep(behind, best, ahead)
		if inside := (best.x+step-behind.x)*(best.x+step-ahead.x) < 0; !inside || width > earlier/2 {
			step = golden * wide
		}
		if math.Abs(step) < minStep {
			step = math.Copysign(minStep, wide)
		}
		if step*wide < 0 {
			behind, ahead = ahead, behind
		}
		if trial := at(best.x + step); trial.f < best.f {
			behind, best = best, trial
		} else {
			ahead = trial
		}
		earlier, last = last, width
	}
	return err
}

// parabolaStep is the step from the middle sample to the lowest point of the parabola through all three.
//
//	Δx = (d₁² r₂ − d₂² r₁) / 2(d₁ r₂ − d₂ r₁),  d the others' distances from it and r their rises
func parabolaStep(first, middle, second point) float64 {
	d1, d2, r1, r2 := first.x-middle.x, second.x-middle.x, first.f-middle.f, second.f-middle.f
	return (d1*d1*r2 - d2*d2*r1) / (2 * (d1*r2 - d2*r1))
}
