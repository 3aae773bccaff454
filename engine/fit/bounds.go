package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Range is the values that a parameter may take, ends included.
type Range struct{ Low, High float64 }

// Unbounded is every value.
var Unbounded = Range{math.Inf(-1), math.Inf(1)}

func (p Problem) checkBounds() error {
	for j, r := range p.Bounds {
		switch name, guess := p.Names[j], p.Guess[j]; {
		case !(r.Low < r.High):
			return failure("the bounds of %s are %g and %g; the first must be the lower, and a known value belongs in the model", name, r.Low, r.High)
		case guess < r.Low || guess > r.High:
			return failure("the guess %s = %g is outside its bounds, %g to %g; start from within them", name, guess, r.Low, r.High)
		}
	}
	return nil
}

func (p Problem) inBounds(params []float64) bool {
	for j, r := range p.Bounds {
		if params[j] < r.Low || params[j] > r.High {
			return false
		}
	}
	return true
}

// confine moves each parameter that is outside its bounds onto the nearer one.
func (p Problem) confine(params []float64) []float64 {
	for j, r := range p.Bounds {
		params[j] = min(max(params[j], r.Low), r.High)
	}
	return params
}

func (s *search) onBound(j int) bool {
	return s.Bounds != nil && (s.at.params[j] == s.Bounds[j].Low || s.at.params[j] == s.Bounds[j].High)
}

// atBoundary reports whether the data push a parameter against its bound, or against values that the model refuses.
func (s *search) atBoundary(j int) bool {
	const touching = 1e-4 // of the finite difference's step
	column := s.jacobian[j]
	return column.values != nil && column.blockedSide*floats.Dot(column.values, difference(s.target, s.at.values)) > 0 &&
		(s.onBound(j) || s.try(s.confine(s.moved(j, column.blockedSide*touching*column.step))).refused())
}
