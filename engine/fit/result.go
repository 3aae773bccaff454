package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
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
	if s.withSlopes {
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

	const fewestDrawn, mostDrawn = 1000, 4000
	for _, x := range table.Linspace(s.x[0], s.x[len(s.x)-1], min(max(fewestDrawn, 2*len(s.x)), mostDrawn)) {
		r.CurveX = append(r.CurveX, slices.Repeat([]float64{x}, s.width())...)
	}
	r.CurveY = make([]float64, len(r.CurveX))
	if len(s.x) > mostDrawn || s.fatalError != nil || s.predict(r.Params, r.CurveX, r.CurveY) != nil { // it need not exist between the points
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
	t := s.linearize(free)
	r.Freedom = r.Points - len(t.singular)
	scatter := 1.0
	if r.Sigma == nil {
		scatter = s.at.residualNorm / math.Sqrt(float64(r.Freedom))
		if r.Freedom == 0 {
			scatter = math.NaN()
			r.warn("There are only as many points as parameters, so nothing shows how large the errors are. Measure more points, or give sigma.")
		}
	}
	roots := make([][]float64, len(t.free)) // rows of V S⁻¹; nil for a parameter that is not fixed
	var degenerate []string
	for column, j := range t.free {
		const involved = 1e-3 // more than the Jacobian's error can put into its null space
		row := t.v.RawRowView(column)
		if norm(row[len(t.singular):]) > involved {
			degenerate = append(degenerate, s.Names[j])
			continue
		}
		roots[column] = floats.DivTo(make([]float64, len(t.singular)), row[:len(t.singular)], t.singular)
		r.Errors[j] = scatter * norm(roots[column]) / t.lengths[column]
	}
	if degenerate != nil {
		r.warn("The data cannot fix %s separately: a change in one is made up for by the rest, so other values fit as well. "+
			"Give one a known value, or fit their combination as one parameter.", listed(degenerate))
	}
	for a, j := range t.free {
		for b, k := range t.free {
			if roots[a] != nil && roots[b] != nil {
				r.Correlation[j][k] = floats.Dot(roots[a], roots[b]) / norm(roots[a]) / norm(roots[b])
			}
		}
	}
	for _, j := range t.free {
		s.checkNonlinearError(r, j, scatter)
	}
}

// checkNonlinearError tests an error that is as large as its parameter. That is as it should be for an offset near 0, but not where
// the model is far from linear: moving one standard error along the valley should raise χ² by 1 on either side.
func (s *search) checkNonlinearError(r *Result, j int, scatter float64) {
	const tolerance = 4
	if !numeric.Finite(r.Errors[j]) || 2*r.Errors[j] < math.Abs(r.Params[j]) || r.Sigma == nil && s.exact() || s.jacobian[j].blockedSide != 0 {
		return
	}
	for _, side := range []float64{-1, 1} {
		params := slices.Clone(r.Params)
		for k, correlation := range r.Correlation[j] {
			if !math.IsNaN(correlation) {
				params[k] += side * correlation * r.Errors[k]
			}
		}
		there := s.try(params)
		rise := (there.residualNorm - s.at.residualNorm) / scatter * (there.residualNorm + s.at.residualNorm) / scatter
		if !there.refused() && (rise < 1.0/tolerance || rise > tolerance) {
			r.warn("The data cannot fix %s well: it is %s, and even that error is only a rough guide.", s.Names[j], r.Format(j))
			return
		}
	}
}

// exact reports whether the residuals are those of arithmetic and not of measurement.
func (s *search) exact() bool {
	const finestMeasurement = 1e-6 // of the data's range
	return s.at.residualNorm <= finestMeasurement*s.spread()+100*numeric.Epsilon*norm(s.target)
}

// checkResiduals looks for signs that the model or sigma is wrong. Neighbours among n residuals of pure noise have
// a correlation of 0 ± 1/√n.
func (s *search) checkResiduals(r *Result) {
	if r.Freedom == 0 || s.exact() {
		return
	}
	residuals := difference(s.target, s.at.values)
	floats.Scale(1/s.at.residualNorm, residuals)
	autocorrelation := floats.Dot(residuals[s.width():], residuals[:len(residuals)-s.width()])
	const clearly, unlikely, mostUnexplained = 3, 1e-3, 0.5
	patterned := autocorrelation > clearly/math.Sqrt(float64(r.Points))
	unexplained := math.Pow(s.at.residualNorm/s.spread(), 2)
	switch {
	case unexplained > mostUnexplained && (patterned || len(s.Names) > 2) || unexplained > 1+mostUnexplained:
		r.warn("The model explains only %.0f%% of the variation in the data, so this may be a false best fit. "+
			"Look at the plot, and try a closer guess, above all for a frequency.", 100*max(0, 1-unexplained))
	case patterned:
		r.Notes = append(r.Notes, "The residuals follow a pattern, so the model misses something and the errors are too small.")
	}
	if r.Sigma == nil {
		return
	}
	switch chance := (distuv.ChiSquared{K: float64(r.Freedom)}).Survival(r.ChiSquared); {
	case chance < unlikely:
		r.Notes = append(r.Notes, "χ² is too large for chance: the model does not fit, or sigma is too small, and with it the errors.")
	case chance > 1-unlikely:
		r.Notes = append(r.Notes, "χ² is too small for chance: sigma is probably too large, and with it the errors.")
	}
}

func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

// Format is a parameter as a lab report gives it: the error to two digits, and the value to the same place.
func (r *Result) Format(j int) string {
	const mostDigits = 12
	value, uncertainty := r.Params[j], r.Errors[j]
	switch {
	case math.IsInf(uncertainty, 0):
		return fmt.Sprintf("%.6g (not fixed by the data)", value)
	case math.IsNaN(uncertainty):
		return fmt.Sprintf("%.6g (error unknown)", value)
	case uncertainty <= math.Abs(value)*math.Pow10(-mostDigits):
		return fmt.Sprintf("%.*g ± %.2g", mostDigits, value, uncertainty)
	}
	place := int(math.Floor(math.Log10(uncertainty))) - 1
	power := int(math.Floor(math.Log10(max(math.Abs(value), uncertainty))))
	if place <= 0 && power >= -4 && power < 6 {
		return fmt.Sprintf("%.*f ± %.*f", -place, value, -place, uncertainty)
	}
	unit := math.Pow10(power)
	return fmt.Sprintf("(%.*f ± %.*f)e%d", power-place, value/unit, power-place, uncertainty/unit, power)
}

// Quality says in a few words how close the fit is.
func (r *Result) Quality() string {
	if r.Sigma != nil && r.Freedom > 0 {
		return fmt.Sprintf("%d points, χ²/dof = %.4g/%d = %.3g", r.Points/r.width(), r.ChiSquared, r.Freedom, r.ChiSquared/float64(r.Freedom))
	}
	return fmt.Sprintf("%d points, rms residual %.3g", r.Points/r.width(), r.RMS)
}

// String lists the parameters, and then the warnings and notes.
func (r *Result) String() string {
	lines := []string{"Fit to " + r.Quality()}
	width := 0
	for _, name := range r.Names {
		width = max(width, len([]rune(name)))
	}
	for j, name := range r.Names {
		lines = append(lines, fmt.Sprintf("  %-*s = %s", width, name, r.Format(j)))
	}
	return strings.Join(slices.Concat(lines, r.Warnings, r.Notes), "\n")
}

// Table has a row for each parameter: its name, value and error.
func (r *Result) Table() *table.Table {
	return &table.Table{Columns: []table.Column{
		{Name: "parameter", Text: r.Names}, {Name: "value", Numbers: r.Params}, {Name: "error", Numbers: r.Errors},
	}}
}
