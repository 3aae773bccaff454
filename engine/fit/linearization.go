package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// linearization is the model made linear in the parameters that are free to move. With the Jacobian's columns scaled to
// length 1, it is J = U S Vᵀ.
type linearization struct {
	free              []int     // the parameter of each column
	lengths           []float64 // of the columns before scaling
	singular          []float64 // those of S that are well above the Jacobian's error
	u, v              mat.Dense
	projectedResidual []float64 // Uᵀ · residuals, for each of singular
}

func (s *search) linearize(free []int) (lin linearization) {
	lin.free = free
	if len(free) == 0 {
		return lin
	}
	jacobian := mat.NewDense(len(s.x), len(free), nil)
	noise := goodDerivative
	for column, j := range free {
		length := norm(s.jacobian[j].values)
		for i, value := range s.jacobian[j].values {
			jacobian.Set(i, column, value/length)
		}
		lin.lengths = append(lin.lengths, length)
		noise = max(noise, s.jacobian[j].error)
	}
	var svd mat.SVD
	if !svd.Factorize(jacobian, mat.SVDThin) {
		s.fatalError = cmp.Or(s.fatalError, failure("did not converge: the model's slopes at %s cannot be analysed", s.describe(s.at.params)))
		return linearization{}
	}
	svd.UTo(&lin.u)
	svd.VTo(&lin.v)
	const margin, maxCutoff = 10, 1e-3
	for _, value := range svd.Values(nil) {
		if value > min(margin*noise, maxCutoff) {
			lin.singular = append(lin.singular, value)
		}
	}
	lin.projectedResidual = lin.project(difference(s.target, s.at.values))
	return lin
}

// project is Uᵀ · residuals, for each of the singular values.
func (lin linearization) project(residuals []float64) []float64 {
	parts := make([]float64, len(lin.singular))
	for k := range parts {
		parts[k] = mat.Dot(lin.u.ColView(k), mat.NewVecDense(len(residuals), residuals))
	}
	return parts
}

// step solves for Levenberg and Marquardt's step, in the scaled parameters, as a problem of least squares.
// It also gives |J δ| and |D δ|.
//
//	minimise |S Vᵀ δ − projectedResidual|² + damping · |D δ|²
func (lin linearization) step(projectedResidual []float64, damping float64, weights []float64) (delta []float64, moved, length float64) {
	rank, n := len(lin.singular), len(lin.free)
	system, right := mat.NewDense(rank+n, n, nil), mat.NewVecDense(rank+n, append(projectedResidual[:rank:rank], make([]float64, n)...))
	for column, j := range lin.free {
		for k, value := range lin.singular {
			system.Set(k, column, value*lin.v.At(column, k))
		}
		system.Set(rank+column, column, math.Sqrt(damping)*weights[j]/lin.lengths[column])
	}
	solution, image := mat.NewVecDense(n, nil), mat.NewVecDense(rank+n, nil)
	_ = solution.SolveVec(system, right) // a poor step is found out when it is tried
	image.MulVec(system, solution)
	return solution.RawVector().Data, norm(image.RawVector().Data[:rank]), norm(image.RawVector().Data[rank:])
}

// apply is the parameters after a step that is in scaled ones.
func (lin linearization) apply(params, delta []float64) []float64 {
	params = slices.Clone(params)
	for column, j := range lin.free {
		params[j] += delta[column] / lin.lengths[column]
	}
	return params
}
