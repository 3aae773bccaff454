// Package fit finds the parameters that bring a formula, or a simulation, closest to measurements, and says how well
// the measurements fix them.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// Problem is measurements, and the parameters to be found from them.
type Problem struct {
	// X and Y are the points. One that has a NaN in X, Y, Sigma or XSigma is left out.
	X, Y []float64
	// Sigma is the standard uncertainty of each Y, or nil if the scatter about the model is to stand in.
	Sigma []float64
	// XSigma is the standard uncertainty of each X, or nil if they are exact. Only [Curve] heeds it, and then gives the model
	// x that may be slightly out of order.
	XSigma []float64
	// Parts names the components of a measurement that is a vector. X, Y and Sigma then have an entry for each part
	// of each point, one after another, and a point must be whole or wholly missing.
	Parts []string
	// Names and Guess have an entry for each parameter.
	Names []string
	Guess []float64
	// Bounds is nil, or has an entry for each parameter. The model is never tried outside them.
	Bounds []Range
	// Fatal, if set, says which of the model's errors end the fit. Any other, except at the guess, only rules out
	// the parameters that were tried.
	Fatal func(error) bool
}

// width is how many numbers make a point.
func (p Problem) width() int { return max(1, len(p.Parts)) }

// Model writes into y its prediction for each x. The x never decrease.
type Model func(params, x, y []float64) error

// Failure is an error of the fit itself, as against one that a Model returned.
type Failure struct{ Reason string }

func (f *Failure) Error() string { return f.Reason }

func failure(format string, arguments ...any) error {
	return &Failure{fmt.Sprintf(format, arguments...)}
}

// points are the complete ones of a problem, in order of x.
type points struct {
	x, y, sigma []float64
	places      []int // in the problem
}

func (p Problem) points() (kept points, _ error) {
	switch {
	case len(p.X) != len(p.Y):
		return kept, failure("the two series differ in length: %d and %d", len(p.X), len(p.Y))
	case p.Sigma != nil && len(p.Sigma) != len(p.Y):
		return kept, failure("sigma has %d values for %d points; give one for each, or a single number", len(p.Sigma), len(p.Y))
	case p.XSigma != nil && len(p.XSigma) != len(p.Y):
		return kept, failure("xsigma has %d values for %d points; give one for each, or a single number", len(p.XSigma), len(p.Y))
	case len(p.Guess) == 0 || len(p.Names) != len(p.Guess):
		return kept, failure("there must be one or more parameters, each with a name and a guess")
	}
	if err := p.checkBounds(); err != nil {
		return kept, err
	}
	sigma := p.Sigma
	if sigma == nil {
		sigma = slices.Repeat([]float64{1}, len(p.Y))
	}
	for i, x := range p.X {
		switch y := p.Y[i]; {
		case math.IsNaN(x) || math.IsNaN(y) || math.IsNaN(sigma[i]) || p.XSigma != nil && math.IsNaN(p.XSigma[i]):
		case math.IsInf(x, 0) || math.IsInf(y, 0):
			return kept, failure("point %d is infinite; slice it off, or make it NaN to have it skipped", i/p.width()+1)
		case sigma[i] <= 0 || math.IsInf(sigma[i], 0):
			return kept, failure("sigma is %g at point %d; an uncertainty must be a finite number above 0", sigma[i], i/p.width()+1)
		case p.XSigma != nil && (p.XSigma[i] < 0 || math.IsInf(p.XSigma[i], 0)):
			return kept, failure("xsigma is %g at point %d; it must be a finite number that is 0 or more", p.XSigma[i], i+1)
		default:
			kept.places = append(kept.places, i)
		}
	}
	if len(kept.places) < len(p.Guess) {
		return kept, failure("%d parameters need %[1]d or more points, and there are %d (missing ones, NaN, do not count)",
			len(p.Guess), len(kept.places))
	}
	slices.SortStableFunc(kept.places, func(i, j int) int { return cmp.Compare(p.X[i], p.X[j]) })
	for _, i := range kept.places {
		kept.x = append(kept.x, p.X[i])
		kept.y = append(kept.y, p.Y[i])
		kept.sigma = append(kept.sigma, sigma[i])
	}
	return kept, nil
}

// Curve fits a model by least squares, starting from the guess. It is an error if the search does not converge.
func Curve(ctx context.Context, problem Problem, model Model) (*Result, error) {
	prepare := newSearch
	if problem.XSigma != nil {
		prepare = withXSigma
	}
	s, err := prepare(ctx, problem, model)
	if err != nil {
		return nil, err
	}
	if err := s.solve(); err != nil {
		return nil, err
	}
	return s.conclude()
}
