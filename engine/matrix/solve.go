package matrix

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// ErrSingular is the error for a matrix that is singular, or cannot be told from one.
var ErrSingular = errors.New("the matrix is singular, at least to the precision of its numbers, so there is no unique solution; " +
	"look for a row or column that is zero or a combination of others, or a missing boundary condition")

// Factors is a matrix made ready for any number of solutions. Its rows and columns are scaled to like sizes first,
// so that the units of the equations and the unknowns do not count as ill-conditioning.
type Factors struct {
	packed                  *mat.Dense // LU or QR, as LAPACK stores them
	pivots                  []int      // for LU
	reflectors              []float64  // for QR
	rowScales, columnScales []float64
	condition               float64
}

// Factor takes a square matrix, or one with more rows for least squares.
func Factor(a *mat.Dense) (*Factors, error) {
	rows, columns := a.Dims()
	if rows < columns {
		return nil, fmt.Errorf("the matrix is %d × %d, and with fewer equations than unknowns the system is singular; "+
			"give it a row for each unknown, or more", rows, columns)
	}
	if err := checkSolvable("the matrix", a); err != nil {
		return nil, err
	}
	f := &Factors{}
	f.equilibrate(a)
	if rows > columns {
		f.factorQR()
	} else if stable := f.factorLU(); !stable {
		f.equilibrate(a)
		f.factorQR()
	}
	return f, nil
}

func (f *Factors) equilibrate(a *mat.Dense) {
	rows, columns := a.Dims()
	f.packed = mat.DenseCopyOf(a)
	f.rowScales = nil
	if rows == columns { // in least squares it would change the weights
		for _, size := range rowSizes(a) {
			f.rowScales = append(f.rowScales, scaleToUnit(size))
		}
		scaleRows(f.packed, f.rowScales)
	}
	f.columnScales = make([]float64, columns)
	for i := range rows {
		for j, x := range f.packed.RawRowView(i) {
			f.columnScales[j] = max(f.columnScales[j], math.Abs(x))
		}
	}
	for j, size := range f.columnScales {
		f.columnScales[j] = scaleToUnit(size)
	}
	scaleColumns(f.packed, f.columnScales)
}

// factorLU reports whether the elimination was stable. For rare matrices its entries grow exponentially, and swamp the digits.
func (f *Factors) factorLU() (stable bool) {
	const maxGrowth = 1e3
	a := f.packed.RawMatrix()
	norm := mat.Norm(f.packed, 1)
	pivots := make([]int, a.Rows)
	regular := lapack64.Getrf(a, pivots)
	if !(largest(a.Data) <= maxGrowth) {
		return false
	}
	f.pivots = pivots
	f.condition = math.Inf(1)
	if regular {
		f.condition = 1 / lapack64.Gecon(lapack.MaxColumnSum, a, norm, make([]float64, 4*a.Rows), make([]int, a.Rows))
	}
	return true
}

func (f *Factors) factorQR() {
	a := f.packed.RawMatrix()
	f.reflectors = make([]float64, a.Cols)
	withWorkspace(func(work []float64, size int) { lapack64.Geqrf(a, f.reflectors, work, size) })
	// The round-off in a column grows with its length, and so does what passes for zero.
	roundOff := math.Sqrt(float64(a.Rows) / float64(a.Cols))
	f.condition = roundOff / lapack64.Trcon(lapack.MaxColumnSum, f.triangle(), make([]float64, 3*a.Cols), make([]int, a.Cols))
}

// triangle is U or R.
func (f *Factors) triangle() blas64.Triangular {
	a := f.packed.RawMatrix()
	return blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: a.Cols, Stride: a.Stride, Data: a.Data}
}

// Solve is the x for which A·x is b, or is closest to it. The warning is empty unless round-off may have spoiled x.
func (f *Factors) Solve(b *mat.Dense) (x *mat.Dense, warning string, err error) {
	rows, unknowns := f.packed.Dims()
	given, count := b.Dims()
	if given != rows {
		return nil, "", fmt.Errorf("the matrix has %d rows, so b needs as many, and has %d", rows, given)
	}
	if err := CheckFinite("b", b); err != nil {
		return nil, "", err
	}
	if !(f.condition < singularCondition) {
		return nil, "", ErrSingular
	}
	x = mat.DenseCopyOf(b)
	scaleRows(x, f.rowScales)
	sensitivity := f.condition
	if f.pivots != nil {
		lapack64.Getrs(blas.NoTrans, f.packed.RawMatrix(), x.RawMatrix(), f.pivots)
	} else {
		withWorkspace(func(work []float64, size int) {
			lapack64.Ormqr(blas.Left, blas.Trans, f.packed.RawMatrix(), f.reflectors, x.RawMatrix(), work, size)
		})
		size, residual := floats.Norm(x.RawMatrix().Data, 2), floats.Norm(x.RawMatrix().Data[unknowns*count:], 2)
		x = mat.DenseCopyOf(x.Slice(0, unknowns, 0, count))
		lapack64.Trtrs(blas.NoTrans, f.triangle(), x.RawMatrix())
		if residual > 0 { // it brings in the square of the condition number
			sensitivity += f.condition * f.condition * residual / max(size, mat.Norm(x, 2))
		}
	}
	scaleRows(x, f.columnScales)
	if CheckFinite("x", x) != nil {
		return nil, "", errors.New("the solution is too large for a number; use other units")
	}
	return x, f.warning(sensitivity), nil
}

func (f *Factors) warning(sensitivity float64) string {
	if sensitivity*numeric.Epsilon <= warningThreshold {
		return ""
	}
	return fmt.Sprintf("the matrix is nearly singular (its condition number is about %.0e), so the result may have %s",
		f.condition, digitsLeft(sensitivity*numeric.Epsilon))
}

// Inverse is that of a square matrix, with a warning as from [Factors.Solve].
func Inverse(a *mat.Dense) (inverse *mat.Dense, warning string, err error) {
	f, err := factorSquare(a)
	if err != nil {
		return nil, "", err
	}
	n, _ := a.Dims()
	return f.Solve(mat.DenseCopyOf(mat.NewDiagDense(n, slices.Repeat([]float64{1}, n))))
}

func factorSquare(a *mat.Dense) (*Factors, error) {
	if err := checkSquare("the matrix", a); err != nil {
		return nil, err
	}
	return Factor(a)
}

// Det is the determinant, with a warning as from [Factors.Solve]. One beyond the range of numbers is an error.
func Det(a *mat.Dense) (det float64, warning string, err error) {
	f, err := factorSquare(a)
	if err != nil {
		return 0, "", err
	}
	// The exponent is kept apart, so that nothing overflows on the way.
	mantissa, exponent := 1.0, 0
	for i := range f.columnScales {
		var power int
		mantissa, power = math.Frexp(mantissa * f.packed.At(i, i))
		exponent += power - math.Ilogb(f.rowScales[i]) - math.Ilogb(f.columnScales[i])
		if f.pivots != nil && f.pivots[i] != i || f.reflectors != nil && f.reflectors[i] != 0 {
			mantissa = -mantissa
		}
	}
	if mantissa == 0 {
		return 0, "", nil
	}
	const smallestNormal = 0x1p-1022
	det = math.Ldexp(mantissa, exponent)
	if math.IsInf(det, 0) || math.Abs(det) < smallestNormal {
		return 0, "", fmt.Errorf("the determinant is about 1e%.0f, which no number can hold; multiply the matrix by a number first",
			float64(exponent)*math.Log10(2))
	}
	return det, f.warning(f.condition), nil
}
