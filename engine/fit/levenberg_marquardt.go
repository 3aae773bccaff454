package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	maxIterations = 500
	// The search ends when a full step would lower the sum of squares by the square of this fraction, which is round-off.
	convergenceTolerance = 1e-7
	minDamping           = 1e-24 // far below the square of any singular value that counts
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
func (s *search) updateDampingWeights(lin linearization, weights []float64) {
	strongest := 0.0
	for column, j := range lin.free {
		strongest = max(strongest, lin.lengths[column]*s.size(j))
	}
	for column, j := range lin.free {
		if s.relative && s.Guess[j] != 0 {
			weights[j] = strongest / s.size(j)
		} else {
			// A weight that falls only slowly keeps a parameter from running off to where it has no effect.
			weights[j] = max(lin.lengths[column], weights[j]/2)
		}
	}
}

// descend minimises the sum of squares by the method of Levenberg and Marquardt.
func (s *search) descend() error {
	damping, weights := 1e-3, make([]float64, len(s.Guess))
	for range maxIterations {
		var free []int
		for j := range s.Guess {
			s.differentiate(j)
			if s.jacobian[j].values != nil && !s.atBoundary(j) {
				free = append(free, j)
			}
		}
		lin := s.linearize(free)
		s.rank = len(lin.singular)
		s.updateDampingWeights(lin, weights)
		if s.fatalError != nil || len(lin.singular) == 0 {
			return s.fatalError
		}
		if norm(lin.projectedResidual) <= convergenceTolerance*s.at.residualNorm+numeric.Epsilon*norm(s.target) {
			delta, _, _ := lin.step(lin.projectedResidual, minDamping, weights)
			last := s.try(s.confine(lin.apply(s.at.params, delta)))
			if last.residualNorm <= s.at.residualNorm*(1+convergenceTolerance*convergenceTolerance) {
				s.at = last
			}
			return s.fatalError
		}
		// If a damped step is too short to show a gain, an undamped one may still show it.
		var better bool
		damping, better = s.improve(lin, damping, weights)
		if !better {
			damping, better = s.improve(lin, minDamping, weights)
		}
		if !better {
			return cmp.Or(s.fatalError, s.checkStall(lin))
		}
	}
	return failure("did not converge in %d steps, and had reached %s; start from a better guess, "+
		"and check that the model can take the shape of the data", maxIterations, s.describe(s.at.params))
}

// tryStep tries a step, and gives the fraction of the sum of squares that the linearization expects it to remove.
func (s *search) tryStep(lin linearization, damping float64, weights []float64) (next trial, expected float64) {
	delta, moved, length := lin.step(lin.projectedResidual, damping, weights)
	expected = square(moved/s.at.residualNorm) + 2*square(length/s.at.residualNorm)
	params := lin.apply(s.at.params, delta)
	for _, j := range lin.free {
		const maxChange = 0.9 // of the parameter, which therefore keeps its sign unless it is near 0
		if s.relative && s.Guess[j] != 0 && math.Abs(params[j]-s.at.params[j]) > maxChange*s.size(j) {
			return trial{residualNorm: math.Inf(1)}, expected
		}
	}
	if !s.inBounds(params) {
		return s.tryStepToBound(lin, delta, expected)
	}
	next = s.try(params)
	const goodGain = 0.75
	if next.refused() || 1-square(next.residualNorm/s.at.residualNorm) > goodGain*expected {
		return next, expected
	}

	// A straight step runs up the side of a curved valley. What the linearization missed gives a second-order correction,
	// as in geodesic acceleration, for one evaluation where a new Jacobian would take two for each parameter.
	missed := difference(s.at.values, next.values)
	for column, j := range lin.free {
		floats.AddScaled(missed, delta[column]/lin.lengths[column], s.jacobian[j].values)
	}
	correction, _, correctionLength := lin.step(lin.project(missed), damping, weights)
	if correctionLength < length/2 {
		corrected := s.try(lin.apply(params, correction))
		if corrected.residualNorm < next.residualNorm {
			next = corrected
		}
	}
	return next, expected
}

// tryStepToBound tries a step that would leave the bounds, in two ways: with each parameter stopped at its own bound,
// and with all stopped where the first one is, which keeps to a narrow valley.
func (s *search) tryStepToBound(lin linearization, delta []float64, expected float64) (trial, float64) {
	params := lin.apply(s.at.params, delta)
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
	shortened := s.confine(lin.apply(s.at.params, floats.ScaleTo(make([]float64, len(delta)), fraction, delta)))
	shortened[first] = confined[first]
	if other := s.try(shortened); other.residualNorm < next.residualNorm {
		return other, fraction * expected
	}
	return next, max(fraction*expected, min(expected, 1-square(next.residualNorm/s.at.residualNorm)))
}

// improve raises the damping until a step lowers the residual, takes that step, and gives the damping for the next.
func (s *search) improve(lin linearization, damping float64, weights []float64) (_ float64, better bool) {
	smallest := lin.singular[len(lin.singular)-1]
	for growth := 2.0; s.fatalError == nil; growth = min(2*growth, 10) {
		next, expected := s.tryStep(lin, damping, weights)
		ratio := next.residualNorm / s.at.residualNorm
		const minGainRatio = 1e-4
		if gain := (1 - ratio*ratio) / expected; gain > minGainRatio {
			s.at = next
			excess := 2*gain - 1 // Nielsen's rule: less damping the better the linearization predicted the gain
			return max(damping*max(0.1, 1-excess*excess*excess), minDamping), true
		}
		if !(expected > numeric.Epsilon) {
			break
		}
		damping = max(damping*growth, smallest*smallest*1e-3) // any less changes nothing
	}
	return damping, false
}

// checkStall accepts a place from which no step helps, if the step that the linearization asks for would not matter:
// it is a fraction of a standard error, or within the model's or the parameters' own round-off.
func (s *search) checkStall(lin linearization) error {
	const errorFraction, rangeFraction, roundings = 0.3, 1e-6, 100
	roundOffScale := norm(s.target)
	for column, j := range lin.free {
		roundOffScale += math.Abs(s.at.params[j]) * lin.lengths[column]
	}
	scatter := s.at.residualNorm / math.Sqrt(float64(max(len(s.x)-len(lin.singular), 1)))
	if norm(lin.projectedResidual) <= max(errorFraction*scatter, rangeFraction*s.spread(), roundings*numeric.Epsilon*roundOffScale) {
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
