package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/english"
)

// search is a fit in progress. Its vectors over the points are divided by sigma.
type search struct {
	Problem
	points
	ctx   context.Context
	model Model

	target   []float64
	at       trial
	jacobian []jacobianColumn
	rank     int // of the Jacobian

	usesXSigma bool  // each trial has its own sigma, from XSigma
	relative   bool  // steps are measured against each parameter's own size
	refusal    error // why the last trial that failed did so
	fatalError error // why no more trials can be made
}

// trial is the model at some parameters.
type trial struct {
	params        []float64
	fitted, sigma []float64 // the model, and the uncertainty of each point
	values        []float64 // target − (y − fitted)/sigma, which with a fixed sigma is fitted/sigma
	residualNorm  float64   // |target − values|, which is infinite if the model refused
}

func (t trial) refused() bool { return math.IsInf(t.residualNorm, 1) }

func newSearch(ctx context.Context, problem Problem, model Model) (*search, error) {
	kept, err := problem.points()
	if err != nil {
		return nil, err
	}
	s := &search{Problem: problem, points: kept, ctx: ctx, model: model, jacobian: make([]jacobianColumn, len(problem.Guess))}
	s.target = floats.DivTo(make([]float64, len(s.y)), s.y, s.sigma)
	s.at = s.try(slices.Clone(s.Guess))
	if !s.at.refused() {
		return s, nil
	}
	if own, ok := errors.AsType[*Failure](s.refusal); ok {
		return nil, failure("with the guess %s, %v; start from other values", s.describe(s.Guess), own)
	}
	return nil, cmp.Or(s.fatalError, s.refusal)
}

func (s *search) try(params []float64) trial {
	t := trial{params: params, fitted: make([]float64, len(s.x)), sigma: s.sigma, residualNorm: math.Inf(1)}
	s.fatalError = cmp.Or(s.fatalError, s.ctx.Err())
	if s.fatalError != nil || numeric.FirstNotFinite(params) >= 0 || !s.inBounds(params) {
		return t
	}
	if err := s.predict(params, s.x, t.fitted); err != nil {
		return t
	}
	t.values = floats.DivTo(make([]float64, len(s.x)), t.fitted, s.sigma)
	if s.usesXSigma {
		sigma, err := s.effectiveSigma(params, t.fitted)
		if err != nil {
			return t
		}
		t.sigma = sigma
		for i, y := range s.y {
			t.values[i] = s.target[i] - (y-t.fitted[i])/sigma[i]
		}
	}
	t.residualNorm = floats.Distance(s.target, t.values, 2)
	if !numeric.Finite(t.residualNorm) {
		t.residualNorm = math.Inf(1)
		s.refusal = failure("the model is too far from the data to compute the difference")
	}
	return t
}

// predict calls the model, and notes why it failed.
func (s *search) predict(params, x, y []float64) error {
	err := s.model(params, x, y)
	if bad := numeric.FirstNotFinite(y); err == nil && bad >= 0 {
		err = failure("the model gives %s at %g", english.Float(y[bad], 'g', -1), x[bad])
	}
	if err != nil {
		s.refusal = err
		if s.ctx.Err() != nil || s.Fatal != nil && s.Fatal(err) {
			s.fatalError = err
		}
	}
	return err
}

// moved is the present parameters with one of them changed.
func (s *search) moved(j int, by float64) []float64 {
	params := slices.Clone(s.at.params)
	params[j] += by
	return params
}

func (s *search) describe(params []float64) string {
	parts := make([]string, len(params))
	for j, value := range params {
		parts[j] = fmt.Sprintf("%s = %.6g", s.Names[j], value)
	}
	return strings.Join(parts, ", ")
}

func square(x float64) float64 { return x * x }

func norm(v []float64) float64 { return floats.Norm(v, 2) }

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }
