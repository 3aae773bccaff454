package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Eigen is the solution of an eigenproblem.
type Eigen struct {
	// Real has the eigenvalues in ascending order, or their real parts. Imaginary is nil if all are real, and else
	// orders those with one real part.
	Real, Imaginary []float64
	// Warning is empty unless round-off may have spoiled the result.
	Warning string

	// vectors has a column for each value, of any length. For complex values the imaginary parts follow as n more columns.
	vectors func() (*mat.Dense, error)
}

// Vectors works out the eigenvectors, which cost more than the values. They are columns of length 1, and the first
// entry of each that is not tiny is real and positive. im is nil if the values are real.
func (e *Eigen) Vectors() (re, im *mat.Dense, err error) {
	vectors, err := e.vectors()
	if err != nil {
		return nil, nil, err
	}
	n := len(e.Real)
	xs, ys := make([]float64, n), make([]float64, n)
	for k := range n {
		mat.Col(xs, k, vectors)
		if e.Imaginary != nil {
			mat.Col(ys, n+k, vectors)
		}
		normalize(xs, ys)
		vectors.SetCol(k, xs)
		if e.Imaginary != nil {
			vectors.SetCol(n+k, ys)
		}
	}
	if e.Imaginary == nil {
		return vectors, nil, nil
	}
	return vectors.Slice(0, n, 0, n).(*mat.Dense), vectors.Slice(0, n, n, 2*n).(*mat.Dense), nil
}

// normalize gives the vector xs + i·ys its length and its phase.
func normalize(xs, ys []float64) {
	const tiny = 1e-6
	length := math.Hypot(floats.Norm(xs, 2), floats.Norm(ys, 2))
	first := 0
	for math.Hypot(xs[first], ys[first]) < tiny*length {
		first++
	}
	size := math.Hypot(xs[first], ys[first])
	turn := complex(xs[first]/size, -ys[first]/size)
	for i := range xs {
		z := complex(xs[i]/length, ys[i]/length) * turn
		xs[i], ys[i] = real(z)+0, imag(z)+0 // adding 0 turns −0 into 0
	}
	ys[first] = 0
}

// transformVectors adds a step that changes the eigenvectors in place, once they have been computed.
func (e *Eigen) transformVectors(change func(vectors *mat.Dense) error) {
	find := e.vectors
	e.vectors = func() (*mat.Dense, error) {
		vectors, err := find()
		if err != nil {
			return nil, err
		}
		return vectors, change(vectors)
	}
}

// Eigenproblem solves A·v = λ·M·v. A nil m is the identity.
func Eigenproblem(a, m *mat.Dense) (*Eigen, error) {
	if err := checkSquare("the matrix", a); err != nil {
		return nil, err
	}
	if m == nil {
		return standard(a)
	}
	if err := checkSquare("M", m); err != nil {
		return nil, err
	}
	if n, size := a.RawMatrix().Rows, m.RawMatrix().Rows; n != size {
		return nil, fmt.Errorf("the matrix is %d × %[1]d, so M must be too, and is %d × %[2]d", n, size)
	}
	e, err := generalized(a, m)
	if errors.Is(err, ErrSingular) {
		return nil, errors.New("M is singular, so some eigenvalues are infinite; give every coordinate a mass, or eliminate those with none")
	}
	return e, err
}

var errOverflow = errors.New("the eigenvalues are too large for numbers; use other units")

// standard chooses the method by the matrix's structure.
func standard(a *mat.Dense) (e *Eigen, err error) {
	switch {
	case CheckFinite("", a) != nil:
		return nil, errOverflow
	case isSymmetrizableTridiagonal(a):
		e, err = tridiagonalEigen(a)
	case isSymmetric(a):
		e, err = symmetricEigen(a)
	default:
		e, err = generalEigen(a)
	}
	if err == nil && numeric.FirstNotFinite(e.Real) >= 0 {
		return nil, errOverflow
	}
	return e, err
}

// generalized keeps a symmetric problem symmetric, so that its values stay real. Otherwise it solves that of M⁻¹·A.
func generalized(a, m *mat.Dense) (*Eigen, error) {
	if isSymmetric(a) && isSymmetric(m) {
		if e, definite, err := definiteEigen(a, m); definite {
			return e, err
		}
	}
	factors, err := Factor(m)
	if err != nil {
		return nil, err
	}
	reduced, warning, err := factors.Solve(a)
	if err != nil {
		return nil, err
	}
	e, err := standard(reduced)
	if err == nil && warning != "" {
		e.Warning = nearlySingularM(factors.condition)
	}
	return e, err
}

func nearlySingularM(condition float64) string {
	return fmt.Sprintf("M is nearly singular (its condition number is about %.0e), so the result may have %s",
		condition, digitsLeft(condition*numeric.Epsilon))
}

// isSymmetric allows for the round-off of a product such as Q·D·Qᵀ.
func isSymmetric(a *mat.Dense) bool {
	const roundOff = 16 * numeric.Epsilon
	sizes := rowSizes(a)
	for i := range sizes {
		for j, x := range a.RawRowView(i)[:i] {
			if math.Abs(x-a.At(j, i)) > roundOff*min(sizes[i], sizes[j]) {
				return false
			}
		}
	}
	return true
}

// bandwidths is how far the entries that are not zero reach from the diagonal.
func bandwidths(a *mat.Dense) (below, above int) {
	for i := range a.RawMatrix().Rows {
		for j, x := range a.RawRowView(i) {
			if x != 0 {
				below, above = max(below, i-j), max(above, j-i)
			}
		}
	}
	return below, above
}

// sortedOrder lists the indices of the values in sorted order.
func sortedOrder[T any](values []T, compare func(a, b T) int) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(compare(values[i], values[j]), i-j) })
	return order
}
