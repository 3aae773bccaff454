package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/portable"
)

// isSymmetrizableTridiagonal reports whether a is tridiagonal, and scaling its coordinates makes it symmetric.
// A chain of unequal masses and a process of births and deaths are of this kind.
func isSymmetrizableTridiagonal(a *mat.Dense) bool {
	for i := 1; i < a.RawMatrix().Rows; i++ {
		if cmp.Compare(a.At(i, i-1), 0) != cmp.Compare(a.At(i-1, i), 0) {
			return false
		}
	}
	below, above := bandwidths(a)
	return below <= 1 && above <= 1
}

// tridiagonalEigen solves the symmetric problem of D⁻¹·A·D, whose vectors D turns into those of A.
func tridiagonalEigen(a *mat.Dense) (*Eigen, error) {
	n, _ := a.Dims()
	t := tridiagonal{make([]float64, n), make([]float64, n-1)}
	logScales := make([]float64, n) // of D, which may be past the range of numbers
	t.diagonal[0] = a.At(0, 0)
	for i := 1; i < n; i++ {
		below, above := a.At(i, i-1), a.At(i-1, i)
		t.diagonal[i] = a.At(i, i)
		t.band[i-1] = above
		logScales[i] = logScales[i-1]
		if below != above {
			ratio := math.Sqrt(math.Abs(below)) / math.Sqrt(math.Abs(above))
			t.band[i-1] *= ratio
			logScales[i] += portable.Log(ratio)
		}
	}
	e, err := t.eigen()
	if err != nil || largest(logScales) == 0 {
		return e, err
	}
	e.transformVectors(func(vectors *mat.Dense) error {
		top := slices.Max(logScales)
		for i, logScale := range logScales {
			floats.Scale(portable.Exp(logScale-top), vectors.RawRowView(i))
		}
		return checkTridiagonalVectors(a, e.Real, vectors)
	})
	return e, nil
}

// checkTridiagonalVectors catches round-off that a wide range of scales has magnified.
func checkTridiagonalVectors(a *mat.Dense, values []float64, vectors *mat.Dense) error {
	const largestResidual = 1e-9
	n, norm := len(values), largest(rowSizes(a))
	x := make([]float64, n)
	for k, value := range values {
		mat.Col(x, k, vectors)
		allowed := largestResidual * norm * largest(x)
		for i := range x {
			from, to := max(i-1, 0), min(i+2, n)
			if !(math.Abs(floats.Dot(a.RawRowView(i)[from:to], x[from:to])-value*x[i]) < allowed) {
				return errors.New("the matrix is so far from symmetric that round-off spoils its eigenvectors, though not its eigenvalues; " +
					"scale the coordinates to make it symmetric, or use fewer")
			}
		}
	}
	return nil
}

// symmetricEigen reduces the matrix to Qᵀ·A·Q, which is tridiagonal.
func symmetricEigen(a *mat.Dense) (*Eigen, error) {
	n, _ := a.Dims()
	reflectors, tau := mat.DenseCopyOf(a).RawMatrix().Data, make([]float64, n-1)
	t := tridiagonal{make([]float64, n), make([]float64, n-1)}
	withWorkspace(func(work []float64, size int) {
		lapackRoutines.Dsytrd(blas.Lower, n, reflectors, n, t.diagonal, t.band, tau, work, size)
	})
	e, err := t.eigen()
	if err != nil {
		return nil, err
	}
	e.checkRoundOff(a)
	e.transformVectors(func(vectors *mat.Dense) error {
		own := slices.Clone(reflectors[n:]) // LAPACK writes to them as it goes
		withWorkspace(func(work []float64, size int) {
			lapackRoutines.Dormqr(blas.Left, blas.NoTrans, n-1, n, n-1, own, n, tau, vectors.RawMatrix().Data[n:], n, work, size)
		})
		return nil
	})
	return e, nil
}

// checkRoundOff warns of the small eigenvalues if whole rows are lost beside the largest. If none is, a value that is
// negative only by round-off is a zero mode, which should have a square root.
func (e *Eigen) checkRoundOff(a *mat.Dense) {
	roundOff := 8 * numeric.Epsilon * max(largest(e.Real), largest(e.Imaginary))
	if slices.ContainsFunc(rowSizes(a), func(size float64) bool { return size > 0 && roundOff > warningThreshold*size }) {
		e.Warning = fmt.Sprintf("the rows differ so much in size that any eigenvalue may be off by %.0e; "+
			"make the largest entries smaller, or leave out the coordinates that they hold still", roundOff)
		return
	}
	for k, value := range e.Real {
		if -roundOff <= value && value < 0 {
			e.Real[k] = 0
		}
	}
}

// definiteEigen solves a symmetric problem, if M is positive definite. With D·M·D = Uᵀ·U, whose diagonal is 1,
//
//	(U⁻ᵀ D A D U⁻¹) y = λ y,  v = D U⁻¹ y
func definiteEigen(a, m *mat.Dense) (e *Eigen, definite bool, err error) {
	n, _ := a.Dims()
	scales := make([]float64, n)
	for i := range scales {
		if m.At(i, i) <= 0 {
			return nil, false, nil
		}
		scales[i] = 1 / math.Sqrt(m.At(i, i))
	}
	scaled := func(b *mat.Dense) *mat.Dense {
		var c mat.Dense
		c.Apply(func(i, j int, _ float64) float64 { return b.At(min(i, j), max(i, j)) * (scales[i] * scales[j]) }, b)
		return &c
	}
	if below, above := bandwidths(m); below == 0 && above == 0 {
		e, err = standard(scaled(a))
	} else {
		e, definite, err = choleskyEigen(scaled(a), scaled(m))
		if !definite {
			return nil, false, nil
		}
	}
	if err == nil {
		e.transformVectors(func(vectors *mat.Dense) error {
			scaleRows(vectors, scales)
			return nil
		})
	}
	return e, true, err
}

// choleskyEigen overwrites a and m.
func choleskyEigen(a, m *mat.Dense) (e *Eigen, definite bool, err error) {
	n, _ := a.Dims()
	norm := mat.Norm(m, 1)
	packed := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: m.RawMatrix().Data}
	u, definite := lapack64.Potrf(packed)
	if !definite {
		return nil, false, nil
	}
	condition := 1 / lapack64.Pocon(packed, norm, make([]float64, 3*n), make([]int, n))
	if !(condition < singularCondition) {
		return nil, true, ErrSingular
	}
	blas64.Trsm(blas.Left, blas.Trans, 1, u, a.RawMatrix())
	blas64.Trsm(blas.Right, blas.NoTrans, 1, u, a.RawMatrix())
	for i := range n {
		for j := range i {
			a.Set(i, j, a.At(j, i))
		}
	}
	e, err = standard(a)
	if err != nil {
		return nil, true, err
	}
	if condition*numeric.Epsilon > warningThreshold {
		e.Warning = nearlySingularM(condition)
	}
	e.transformVectors(func(vectors *mat.Dense) error {
		blas64.Trsm(blas.Left, blas.NoTrans, 1, u, vectors.RawMatrix())
		return nil
	})
	return e, true, nil
}
