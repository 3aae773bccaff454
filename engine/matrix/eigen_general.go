package matrix

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// generalEigen solves the problem of any square matrix.
func generalEigen(a *mat.Dense) (*Eigen, error) {
	n, _ := a.Dims()
	// LAPACK would balance it anyway. Doing so first keeps the coordinates' units out of the sensitivity.
	balanced, scales := mat.DenseCopyOf(a), make([]float64, n)
	lapackRoutines.Dgebal(lapack.Scale, n, balanced.RawMatrix().Data, n, scales)
	var solution mat.Eigen
	if !solution.Factorize(balanced, mat.EigenBoth) {
		return nil, errNoConvergence
	}
	var left, right mat.CDense
	solution.LeftVectorsTo(&left)
	solution.VectorsTo(&right)

	roundOff := 8 * numeric.Epsilon * mat.Norm(balanced, 1)
	found := solution.Values(nil)
	values := withoutRoundOff(found, roundOff)
	order := sortedOrder(values, func(a, b complex128) int { return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b))) })
	e := &Eigen{}
	for _, k := range order {
		e.Real = append(e.Real, real(values[k]))
		e.Imaginary = append(e.Imaginary, imag(values[k]))
	}
	if largest(e.Imaginary) == 0 {
		e.Imaginary = nil
	}
	if below, above := bandwidths(a); below > 0 && above > 0 { // those of a triangular matrix, such as a chain of decays, are exact
		e.checkRoundOff(balanced)
	}
	if numeric.Epsilon > warningThreshold*minOverlap(&left, &right) {
		e.Warning = "some eigenvectors are nearly parallel, as in critical damping, so round-off may have spoiled them and their eigenvalues"
	}
	e.vectors = func() (*mat.Dense, error) {
		vectors := mat.NewDense(n, n+len(e.Imaginary), nil)
		for column, k := range order {
			for i, scale := range scales {
				z := right.At(i, k) * complex(scale, 0)
				if imag(values[k]) == 0 && imag(found[k]) < 0 { // a real pair's vectors are the two parts of the complex one
					z = complex(imag(z), 0)
				}
				vectors.Set(i, column, real(z))
				if imag(values[k]) != 0 {
					vectors.Set(i, n+column, imag(z))
				}
			}
		}
		return vectors, nil
	}
	return e, nil
}

// withoutRoundOff makes values real, and real parts equal or zero, where only round-off kept them from it.
// Otherwise it would decide their order, and whether a system is stable.
func withoutRoundOff(found []complex128, roundOff float64) []complex128 {
	values := slices.Clone(found)
	shared := math.Inf(-1)
	for _, k := range sortedOrder(values, func(a, b complex128) int { return cmp.Compare(real(a), real(b)) }) {
		re, im := real(values[k]), imag(values[k])
		if im == 0 {
			continue
		}
		if math.Abs(re) <= roundOff {
			re = 0
		}
		if math.Abs(im) <= roundOff {
			im = 0
		}
		if re-shared > 2*roundOff {
			shared = re
		}
		values[k] = complex(shared, im)
	}
	return values
}

// minOverlap is the least |yᴴ·x| over the pairs of left and right unit eigenvectors. Round-off moves an eigenvalue in
// inverse proportion to it (Wilkinson).
func minOverlap(left, right *mat.CDense) float64 {
	n, _ := left.Dims()
	least := 1.0
	for k := range n {
		var overlap complex128
		for i := range n {
			overlap += cmplx.Conj(left.At(i, k)) * right.At(i, k)
		}
		least = min(least, cmplx.Abs(overlap))
	}
	return least
}
