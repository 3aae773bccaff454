package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// withXSigma minimises the sum of squares with the effective variance (Orear), which for a straight line is York's fit.
//
//	χ² = Σ (y − f)² / (σ² + (f′ σₓ)²)
//
// The weights are part of what is minimised: freezing them at each step would leave the bias towards a flat slope.
// But a steep enough model then fits anything, so the search starts from the fit that takes x as exact.
func withXSigma(ctx context.Context, problem Problem, model Model) (*search, error) {
	s, err := newSearch(ctx, problem, model)
	if err != nil {
		return nil, err
	}
	_ = s.solve() // a poor start is found out by the second search
	sigma, err := s.effectiveSigma(s.at.params, s.at.fitted)
	if err := cmp.Or(s.fatalError, err); err != nil {
		return nil, err
	}
	s.usesXSigma = true
	s.jacobian = make([]jacobianColumn, len(s.Guess))
	s.sigma = sigma
	for i, y := range s.y {
		s.target[i] = y / sigma[i]
	}
	s.at = s.try(s.at.params)
	if s.at.refused() {
		return nil, cmp.Or(s.fatalError, s.refusal)
	}
	return s, nil
}

// effectiveSigma is the uncertainty of each point, given the model's values there.
func (s *search) effectiveSigma(params, fitted []float64) ([]float64, error) {
	// The slope is over a step that is far inside the error bar, yet far above round-off. It stays within the data,
	// beyond which the model need not exist.
	const xSigmaFraction, minRoundings = 1e-3, 1e3
	first, last := s.x[0], s.x[len(s.x)-1]
	if first == last {
		first, last = math.Inf(-1), math.Inf(1)
	}
	var x, y [2][]float64
	for side, sign := range []float64{-1, 1} {
		x[side], y[side] = slices.Clone(s.x), slices.Clone(fitted)
		for i, place := range s.places {
			step := max(xSigmaFraction*s.XSigma[place], minRoundings*numeric.Epsilon*math.Abs(s.x[i]))
			x[side][i] = min(max(s.x[i]+sign*step, first), last)
		}
		if err := s.predict(params, x[side], y[side]); err != nil {
			return nil, err
		}
	}
	sigma := make([]float64, len(s.x))
	for i, place := range s.places {
		if s.XSigma[place] > 0 {
			sigma[i] = math.Abs((y[1][i] - y[0][i]) / (x[1][i] - x[0][i]) * s.XSigma[place])
		}
		if s.Sigma != nil {
			sigma[i] = math.Hypot(sigma[i], s.Sigma[place])
		}
		if sigma[i] == 0 {
			s.refusal = failure("point %d has no uncertainty, since the model is flat there or its xsigma is 0; give sigma too", place+1)
			return nil, s.refusal
		}
	}
	return sigma, nil
}
