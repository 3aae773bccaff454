package analysis

import (
	"math"
	"slices"
)

const (
	// stride is the ratio of one trial step to the next, in the search for a variable's scale.
	stride = 1000
	// finestScale is the smallest scale that is tried, as a fraction of the guess. It reaches Planck's constant from a guess of 1.
	finestScale = 1e-40
)

// moved is the best point with one variable changed.
func (s *search) moved(i int, by float64) []float64 {
	x := slices.Clone(s.best.X)
	x[i] += by
	return x
}

// equalsBest reports whether a value is the best one but for round-off.
func (s *search) equalsBest(value float64) bool {
	return math.Abs(value-s.best.Value) <= valueTolerance*math.Abs(s.best.Value)
}

// rescale looks for lower values on scales far from those of the guess, and reports whether it adopted any.
func (s *search) rescale() (changed bool, _ error) {
	for i := range s.scale {
		for _, step := range slices.Concat(s.shorterSteps(i), s.longerStep(i)) {
			lower, equalsBest, err := s.tryBothWays(i, step)
			if err != nil {
				return false, err
			}
			if lower {
				s.scale[i] = max(step, math.Abs(s.best.X[i]))
				changed = true
			}
			if lower || equalsBest {
				break
			}
		}
	}
	return changed, nil
}

// shorterSteps is for a variable that ended far below its scale, and so may have few digits or none.
func (s *search) shorterSteps(i int) (steps []float64) {
	const lastDigit = 1e-10
	size := math.Abs(s.best.X[i])
	if size >= s.scale[i]/stride {
		return nil
	}
	for step := s.scale[i] / stride; step > max(lastDigit*size, finestScale*s.initialScale[i]); step /= stride {
		steps = append(steps, step)
	}
	return steps
}

// longerStep is the first that changes the value, if the usual step is lost in round-off.
func (s *search) longerStep(i int) []float64 {
	usual := firstStep * s.unit(s.best.X, i)
	for step := usual; step < divergenceFactor*max(s.initialScale[i], 1)/2; step *= stride {
		// Going away from 0 keeps the sign. A variable with no effect may still be refused so far out, which is no fault.
		value, err := s.f(s.moved(i, math.Copysign(step, s.best.X[i])))
		if err != nil || step == usual && !s.equalsBest(value) {
			return nil
		}
		if !s.equalsBest(value) {
			return []float64{step}
		}
	}
	return nil
}

// tryBothWays says whether a step one way or the other lowers the value, or else whether neither changes it.
func (s *search) tryBothWays(i int, step float64) (lower, equalsBest bool, _ error) {
	equalsBest = true
	for _, x := range [][]float64{s.moved(i, step), s.moved(i, -step)} {
		before := s.best.Value
		value, err := s.evaluate(x)
		if err != nil || before-value > valueTolerance*math.Abs(before) {
			return err == nil, false, err
		}
		equalsBest = equalsBest && s.equalsBest(value)
	}
	return false, equalsBest, nil
}

func (s *search) findFlat() error {
	for i := range s.best.X {
		step := firstStep * max(s.initialScale[i], s.unit(s.best.X, i))
		for _, by := range []float64{-step, step} {
			value, err := s.f(s.moved(i, by))
			if err != nil {
				return err
			}
			if s.equalsBest(value) {
				s.best.Flat = append(s.best.Flat, i)
				break
			}
		}
	}
	return nil
}
