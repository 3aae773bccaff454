package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// atBoundary reports whether the data push a parameter against its bound, or against values that the model refuses.
func (s *search) atBoundary(j int) bool {
	const touching = 1e-4 // of the finite difference's step
	column := s.jacobian[j]
	return column.values != nil && column.blockedSide*floats.Dot(column.values, difference(s.target, s.at.values)) > 0 &&
		(s.onBound(j) || s.try(s.confine(s.moved(j, column.blockedSide*touching*column.step))).refused())
}

const (
	mostIterations = 500
	// The search ends when a full step would lower the sum of squares by the square of this fraction, which is round-off.
	settled      = 1e-7
	leastDamping = 1e-24 // far below the square of any singular value that counts
)

// solve descends with Marquardt's scaling, which lets a parameter with little effect move far. From a poor guess that
// can leap over a pole, or out to where the parameter has no effect at all. So after any sign of trouble it descends
// again in steps that are small beside each parameter's own size, and keeps the better end.
func (s *search) solve() error {
	start := s.at
	err := s.descend()
	if s.fatalError != nil || err == nil && s.rank == len(s.Guess) && s.at.residualNorm < s.spread()/2 {
		return err
	}
	first := *s
	s.at = start
	s.jacobian = make([]jacobianColumn, len(s.Guess))
	s.relative = true
	const clearlyBetter = 1 - 1e-6
	again := s.descend()
	if s.fatalError != nil || s.at.residualNorm < clearlyBetter*first.at.residualNorm {
		return again
	}
	*s = first
	return err
}

// size is what a change in a parameter is compared with. It has a floor, so that the parameter can cross 0.
func (s *search) size(j int) float64 {
	const nearZero = 1e-3
	return max(math.Abs(s.at.params[j]), nearZero*math.Abs(s.Guess[j]))
}

// updateDampingWeights updates D, the weight with which the damping holds back each parameter.
func (s *search) updateDampingWeights(t linearization, weights []float64) {
	strongest := 0.0
	for column, j := range t.free {
		strongest = max(strongest, t.lengths[column]*s.size(j))
	}
	for column, j := range t.free {
		if s.relative && s.Guess[j] != 0 {
			weights[j] = strongest / s.size(j)
		} else {
			// A weight that falls only slowly keeps a parameter from running off to where it has no effect.
			weights[j] = max(t.lengths[column], weights[j]/2)
		}
	}
}

// descend minimises the sum of squares by the method of Levenberg and Marquardt.
func (s *search) descend() error {
	damping, weights := 1e-3, make([]float64, len(s.Guess))
	for range mostIterations {
		var free []int
		for j := range s.Guess {
			s.differentiate(j)
			if s.jacobian[j].values != nil && !s.atBoundary(j) {
				free = append(free, j)
			}
		}
		t := s.linearize(free)
		s.rank = len(t.singular)
		s.updateDampingWeights(t, weights)
		if s.fatalError != nil || len(t.singular) == 0 {
			return s.fatalError
		}
		if norm(t.projectedResidual) <= settled*s.at.residualNorm+numeric.Epsilon*norm(s.target) {
			delta, _, _ := t.step(t.projectedResidual, leastDamping, weights)
			last := s.try(s.confine(t.apply(s.at.params, delta)))
			if last.residualNorm <= s.at.residualNorm*(1+settled*settled) {
				s.at = last
			}
			return s.fatalError
		}
		// If a damped step is too short to show a gain, an undamped one may still show it.
		var better bool
		damping, better = s.improve(t, damping, weights)
		if !better {
			damping, better = s.improve(t, leastDamping, weights)
		}
		if !better {
			return cmp.Or(s.fatalError, s.checkStall(t))
		}
	}
	return failure("did not converge in %d steps, and had reached %s; start from a better guess, "+
		"and check that the model can take the shape of the data", mostIterations, s.describe(s.at.params))
}

// advance tries a step, and gives the fraction of the sum of squares that the linearization expects it to remove.
func (s *search) advance(t linearization, damping float64, weights []float64) (next trial, expected float64) {
	delta, moved, length := t.step(t.projectedResidual, damping, weights)
	expected = square(moved/s.at.residualNorm) + 2*square(length/s.at.residualNorm)
	params := t.apply(s.at.params, delta)
	for _, j := range t.free {
		const most = 0.9 // of the parameter, which therefore keeps its sign unless it is near 0
		if s.relative && s.Guess[j] != 0 && math.Abs(params[j]-s.at.params[j]) > most*s.size(j) {
			return trial{residualNorm: math.Inf(1)}, expected
		}
	}
	if !s.inBounds(params) {
		return s.advanceToBound(t, delta, expected)
	}
	next = s.try(params)
	const goodGain = 0.75
	if next.refused() || 1-square(next.residualNorm/s.at.residualNorm) > goodGain*expected {
		return next, expected
	}

	// A straight step runs up the side of a curved valley. What the linearization missed gives a second-order correction,
	// as in geodesic acceleration, for one evaluation where a new Jacobian would take two for each parameter.
	missed := difference(s.at.values, next.values)
	for column, j := range t.free {
		floats.AddScaled(missed, delta[column]/t.lengths[column], s.jacobian[j].values)
	}
	correction, _, correctionLength := t.step(t.project(missed), damping, weights)
	if correctionLength < length/2 {
		corrected := s.try(t.apply(params, correction))
		if corrected.residualNorm < next.residualNorm {
			next = corrected
		}
	}
	return next, expected
}

// advanceToBound tries a step that would leave the bounds, in two ways: with each parameter stopped at its own bound,
// and with all stopped where the first one is, which keeps to a narrow valley.
func (s *search) advanceToBound(t linearization, delta []float64, expected float64) (trial, float64) {
	params := t.apply(s.at.params, delta)
	confined := s.confine(slices.Clone(params))
	fraction, first := 1.0, 0
	for j, from := range s.at.params {
		if part := (confined[j] - from) / (params[j] - from); confined[j] != params[j] && part <= fraction {
			fraction, first = part, j
		}
	}
	next := s.try(confined)
	if fraction == 0 {
		return next, expected
	}
	shortened := s.confine(t.apply(s.at.params, floats.ScaleTo(make([]float64, len(delta)), fraction, delta)))
	shortened[first] = confined[first]
	if other := s.try(shortened); other.residualNorm < next.residualNorm {
		return other, fraction * expected
	}
	return next, max(fraction*expected, min(expected, 1-square(next.residualNorm/s.at.residualNorm)))
}

// improve raises the damping until a step lowers the residual, takes that step, and gives the damping for the next.
func (s *search) improve(t linearization, damping float64, weights []float64) (_ float64, better bool) {
	least := t.singular[len(t.singular)-1]
	for growth := 2.0; s.fatalError == nil; growth = min(2*growth, 10) {
		next, expected := s.advance(t, damping, weights)
		ratio := next.residualNorm / s.at.residualNorm
		const worthwhile = 1e-4
		if gain := (1 - ratio*ratio) / expected; gain > worthwhile {
			s.at = next
			excess := 2*gain - 1 // Nielsen's rule: less damping the better the linearization predicted the gain
			return max(damping*max(0.1, 1-excess*excess*excess), leastDamping), true
		}
		if !(expected > numeric.Epsilon) {
			break
		}
		damping = max(damping*growth, least*least*1e-3) // any less changes nothing
	}
	return damping, false
}

// checkStall accepts a place from which no step helps, if the step that the linearization asks for would not matter:
// it is a fraction of a standard error, or within the model's or the parameters' own round-off.
func (s *search) checkStall(t linearization) error {
	const ofAnError, ofTheRange, roundings = 0.3, 1e-6, 100
	roundOffScale := norm(s.target)
	for column, j := range t.free {
		roundOffScale += math.Abs(s.at.params[j]) * t.lengths[column]
	}
	scatter := s.at.residualNorm / math.Sqrt(float64(max(len(s.x)-len(t.singular), 1)))
	if norm(t.projectedResidual) <= max(ofAnError*scatter, ofTheRange*s.spread(), roundings*numeric.Epsilon*roundOffScale) {
		return nil
	}
	advice := "the model may jump as a parameter changes, or be noisy; try another guess, or for a simulation a smaller dt or rtol"
	if s.refusal != nil {
		advice = "try another guess. Some values were ruled out: " + s.refusal.Error()
	}
	return failure("did not converge: it is stuck at %s, which is not a best fit; %s", s.describe(s.at.params), advice)
}

// spread is the residual norm of the best constant for each part.
func (s *search) spread() float64 {
	constant, least := make([]float64, len(s.sigma)), floats.Min(s.sigma)
	for part := range s.width() {
		ones := make([]float64, len(s.sigma))
		for i := part; i < len(ones); i += s.width() {
			ones[i] = least / s.sigma[i]
		}
		floats.AddScaled(constant, floats.Dot(ones, s.target)/floats.Dot(ones, ones), ones)
	}
	return floats.Distance(s.target, constant, 2)
}
