package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simsh/simsh/engine/internal/numeric"
)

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
	const clearly, unlikely, maxUnexplained = 3, 1e-3, 0.5
	patterned := autocorrelation > clearly/math.Sqrt(float64(r.Points))
	unexplained := math.Pow(s.at.residualNorm/s.spread(), 2)
	switch {
	case unexplained > maxUnexplained && (patterned || len(s.Names) > 2) || unexplained > 1+maxUnexplained:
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
