package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/english"
)

// Result is a fit that has converged.
type Result struct {
	// Problem is as it was posed, except that with XSigma its Sigma is the effective one.
	Problem
	// Params are the best values, and Errors their standard errors: from Sigma if there is one, else from the scatter.
	// An error is infinite if the data do not fix the parameter, and NaN if there is no scatter to judge by.
	Params, Errors []float64
	// Correlation is between each pair of parameters; NaN with one that is not fixed.
	Correlation [][]float64
	// Fitted and Residuals, Y − Fitted, have an entry for each point of the problem: blank.Value for one that was left out.
	Fitted, Residuals []float64
	// CurveX and CurveY are the model over the range of the data, finely enough to draw.
	CurveX, CurveY []float64
	// Points counts the entries that were used, and Freedom is that less the number of things that they fix.
	Points, Freedom int
	// ChiSquared is Σ (residual / sigma)², with a sigma of 1 if there is none. RMS is the residuals' root mean square.
	ChiSquared, RMS float64
	// Warnings say why the result cannot be taken at face value, and Notes what else is worth knowing.
	Warnings, Notes []string
}

func (r *Result) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, arguments...))
}

func (s *search) conclude() (*Result, error) {
	r := &Result{Problem: s.Problem, Params: s.at.params, Points: len(s.x), ChiSquared: s.at.residualNorm * s.at.residualNorm}
	r.Fitted = slices.Repeat([]float64{blank.Value()}, len(s.X))
	r.Residuals = slices.Clone(r.Fitted)
	if s.usesXSigma {
		r.Sigma = slices.Clone(r.Fitted)
		for i, place := range s.places {
			r.Sigma[place] = s.at.sigma[i]
		}
	}
	fitted := s.at.fitted
	for i, place := range s.places {
		r.Fitted[place], r.Residuals[place] = fitted[i], s.y[i]-fitted[i]
	}
	r.RMS = floats.Distance(s.y, fitted, 2) / math.Sqrt(float64(r.Points))
	s.estimateErrors(r)
	s.checkResiduals(r)

	const minDrawn, maxDrawn = 1000, 4000
	for _, x := range table.Linspace(s.x[0], s.x[len(s.x)-1], min(max(minDrawn, 2*len(s.x)), maxDrawn)) {
		r.CurveX = append(r.CurveX, slices.Repeat([]float64{x}, s.width())...)
	}
	r.CurveY = make([]float64, len(r.CurveX))
	if len(s.x) > maxDrawn || s.fatalError != nil || s.predict(r.Params, r.CurveX, r.CurveY) != nil { // it need not exist between the points
		r.CurveX, r.CurveY = s.x, fitted
	}
	return r, s.fatalError
}

// estimateErrors takes the covariance from the linearization at the best fit.
//
//	C = scatter² · (JᵀJ)⁻¹ = scatter² · V S⁻² Vᵀ
func (s *search) estimateErrors(r *Result) {
	var free []int
	for j, name := range s.Names {
		r.Errors = append(r.Errors, math.Inf(1))
		r.Correlation = append(r.Correlation, slices.Repeat([]float64{math.NaN()}, len(s.Names)))
		if s.jacobian[j].values != nil {
			free = append(free, j)
		} else {
			r.warn("The data cannot fix %s: near %.6g the model does not change smoothly with it, or at all. "+
				"Check that the model uses it, or try another guess.", name, r.Params[j])
		}
		if s.onBound(j) {
			r.warn("The fit has stopped with %s at its bound, %.6g, so its error is only a rough guide.", name, r.Params[j])
		} else if s.atBoundary(j) {
			r.warn("The fit has pushed %s to %.6g, the edge of what the model takes (%v), so its error is only a rough guide.",
				name, r.Params[j], s.refusal)
		}
	}
	lin := s.linearize(free)
	r.Freedom = r.Points - len(lin.singular)
	scatter := 1.0
	if r.Sigma == nil {
		scatter = s.at.residualNorm / math.Sqrt(float64(r.Freedom))
		if r.Freedom == 0 {
			scatter = math.NaN()
			r.warn("There are only as many points as parameters, so nothing shows how large the errors are. Measure more points, or give sigma.")
		}
	}
	roots := make([][]float64, len(lin.free)) // rows of V S⁻¹; nil for a parameter that is not fixed
	var degenerate []string
	for column, j := range lin.free {
		const involved = 1e-3 // more than the Jacobian's error can put into its null space
		row := lin.v.RawRowView(column)
		if norm(row[len(lin.singular):]) > involved {
			degenerate = append(degenerate, s.Names[j])
			continue
		}
		roots[column] = floats.DivTo(make([]float64, len(lin.singular)), row[:len(lin.singular)], lin.singular)
		r.Errors[j] = scatter * norm(roots[column]) / lin.lengths[column]
	}
	if degenerate != nil {
		r.warn("The data cannot fix %s separately: a change in one is made up for by the rest, so other values fit as well. "+
			"Give one a known value, or fit their combination as one parameter.", english.List(degenerate))
	}
	for a, j := range lin.free {
		for b, k := range lin.free {
			if roots[a] != nil && roots[b] != nil {
				r.Correlation[j][k] = floats.Dot(roots[a], roots[b]) / norm(roots[a]) / norm(roots[b])
			}
		}
	}
	for _, j := range lin.free {
		s.checkNonlinearError(r, j, scatter)
	}
}
