package matrix

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

var errNoConvergence = errors.New("the search for eigenvalues did not converge; try units in which the entries are of like size")

// tridiagonal is a symmetric matrix with a diagonal and one band on each side of it.
//
// gonum's eigenvectors for it cost n³, down the columns of a matrix stored by rows: minutes for n = 2000. It lacks LAPACK's
// bisection and inverse iteration, which cost n², so they are here.
type tridiagonal struct{ diagonal, band []float64 }

// block is a part of a tridiagonal matrix that is not coupled to the rest, scaled to entries near 1.
type block struct {
	tridiagonal
	first  int // its first row in the whole
	scale  float64
	values []float64 // its own eigenvalues, ascending
}

// eigen gives the eigenvalues in ascending order, and the means to find their vectors.
func (t tridiagonal) eigen() (*Eigen, error) {
	blocks := t.split()
	var values []float64
	for _, b := range blocks {
		if err := b.findValues(); err != nil {
			return nil, err
		}
		for _, value := range b.values {
			values = append(values, value/b.scale)
		}
	}
	order := sortedOrder(values, cmp.Compare)
	slices.Sort(values)
	return &Eigen{Real: values, vectors: func() (*mat.Dense, error) {
		vectors := mat.NewDense(len(values), len(values), nil)
		for _, b := range blocks {
			n := len(b.diagonal)
			own, err := b.vectors()
			if err != nil {
				return nil, err
			}
			vectors.Slice(b.first, b.first+n, b.first, b.first+n).(*mat.Dense).Copy(own)
		}
		vectors.PermuteCols(order, false)
		return vectors, nil
	}}, nil
}

func (t tridiagonal) split() (blocks []*block) {
	first := 0
	for i, d := range t.diagonal {
		if i < len(t.band) && math.Abs(t.band[i]) > numeric.Epsilon*math.Sqrt(math.Abs(d))*math.Sqrt(math.Abs(t.diagonal[i+1])) {
			continue
		}
		b := &block{tridiagonal: tridiagonal{slices.Clone(t.diagonal[first : i+1]), slices.Clone(t.band[first:i])}, first: first}
		b.scale = scaleToUnit(max(largest(b.diagonal), largest(b.band)))
		floats.Scale(b.scale, b.diagonal)
		floats.Scale(b.scale, b.band)
		blocks = append(blocks, b)
		first = i + 1
	}
	return blocks
}

// findValues checks each of LAPACK's values, which are only sure to round-off in the largest entry. That would lose
// the low levels of a well whose walls are 1e20 high.
func (b *block) findValues() error {
	b.values = slices.Clone(b.diagonal)
	if len(b.values) == 1 {
		return nil
	}
	if !lapackRoutines.Dsterf(len(b.values), b.values, slices.Clone(b.band)) {
		return errNoConvergence
	}
	const accurate = 1e-13
	// A zero mode that round-off has made negative would have no square root.
	surelyNegative := b.raised().countBelow(0)
	for k, value := range b.values {
		margin := accurate * math.Abs(value)
		if b.countBelow(value-margin) > k || b.countBelow(value+margin) <= k {
			b.values[k] = b.bisect(k, value)
		}
		if k >= surelyNegative {
			b.values[k] = max(b.values[k], 0)
		}
	}
	slices.Sort(b.values)
	return nil
}

// raised has its diagonal raised by the round-off that it may hold.
func (t tridiagonal) raised() tridiagonal {
	diagonal := slices.Clone(t.diagonal)
	for i, d := range diagonal {
		diagonal[i] += 4 * numeric.Epsilon * math.Abs(d)
	}
	return tridiagonal{diagonal, t.band}
}

// countBelow is the number of eigenvalues below x, which is that of the negative pivots of T − x (Sturm).
func (t tridiagonal) countBelow(x float64) (count int) {
	coupling := 0.0
	for i, d := range t.diagonal {
		pivot := d - x - coupling + 0 // after +0 the next pivot is −∞, as in the limit
		if pivot < 0 {
			count++
		}
		if i < len(t.band) {
			coupling = float64(t.band[i] * (t.band[i] / pivot))
		}
	}
	return count
}

// bisect refines an estimate of eigenvalue k.
func (b *block) bisect(k int, estimate float64) float64 {
	reach := 16 * float64(len(b.diagonal)) * numeric.Epsilon
	low, high := estimate-reach, estimate+reach
	for {
		middle := (low + high) / 2
		if middle <= low || middle >= high {
			return low
		}
		if b.countBelow(middle) > k {
			high = middle
		} else {
			low = middle
		}
	}
}

// vectors has the eigenvectors as its columns.
func (b *block) vectors() (mat.Matrix, error) {
	n := len(b.diagonal)
	vectors := mat.NewDense(n, n, nil)
	if n > 1 && b.inverseIteration(vectors) {
		return vectors.T(), nil
	}
	if !lapackRoutines.Dsteqr(lapack.EVTridiag, n, slices.Clone(b.diagonal), slices.Clone(b.band), vectors.RawMatrix().Data, n, make([]float64, 2*n)) {
		return nil, errNoConvergence
	}
	return vectors, nil
}

// inverseIteration fills the rows with eigenvectors, and reports whether each passed a check of its residual.
// Vectors of distant values are then orthogonal by themselves, and those of close ones are made so.
func (b *block) inverseIteration(vectors *mat.Dense) bool {
	const iterations, closeValues, largestResidual = 3, 1e-3, 2e-13
	n := len(b.diagonal)
	random := rand.New(rand.NewPCG(1, 1))
	work := make([]float64, 4*n)
	shift, firstClose := math.Inf(-1), 0
	for k, value := range b.values {
		for value-b.values[firstClose] > closeValues {
			firstClose++
		}
		// Equal shifts would amplify one vector of a degenerate set over all the others.
		shift = max(value, shift+4*numeric.Epsilon*math.Abs(value))
		x := vectors.RawRowView(k)
		for i := range x {
			x[i] = random.Float64() - 0.5
		}
		for range iterations {
			if !b.solveShifted(shift, x, work) {
				return false
			}
			orthonormalize(x, vectors, firstClose, k)
		}
		if !(b.residual(value, x) <= largestResidual) {
			return false
		}
	}
	return true
}

// solveShifted replaces x by (T − shift)⁻¹·x. If the shift is exactly an eigenvalue, it moves it by round-off.
func (t tridiagonal) solveShifted(shift float64, x, work []float64) bool {
	const attempts, minNudge = 40, numeric.Epsilon * numeric.Epsilon
	n := len(x)
	below, diagonal, above, solution := work[:n-1], work[n:2*n], work[2*n:3*n-1], work[3*n:]
	nudge := max(numeric.Epsilon*math.Abs(shift), minNudge)
	for range attempts {
		copy(below, t.band)
		copy(above, t.band)
		copy(solution, x)
		for i, d := range t.diagonal {
			diagonal[i] = d - shift
		}
		if lapackRoutines.Dgtsv(n, 1, below, diagonal, above, solution, 1) && numeric.FirstNotFinite(solution) < 0 {
			copy(x, solution)
			return true
		}
		shift += nudge
		nudge *= 4
	}
	return false
}

// orthonormalize takes from x its parts along some rows, again if that cancelled most of it, and leaves it of length 1.
func orthonormalize(x []float64, rows *mat.Dense, from, to int) {
	floats.Scale(1/floats.Norm(x, 2), x)
	for range 2 {
		for j := from; j < to; j++ {
			floats.AddScaled(x, -floats.Dot(x, rows.RawRowView(j)), rows.RawRowView(j))
		}
		left := floats.Norm(x, 2)
		floats.Scale(1/left, x)
		if left > 0.5 {
			return
		}
	}
}

// residual is the largest entry of T·x − value·x.
func (t tridiagonal) residual(value float64, x []float64) (worst float64) {
	for i, d := range t.diagonal {
		entry := (d - value) * x[i]
		if i > 0 {
			entry += t.band[i-1] * x[i-1]
		}
		if i < len(t.band) {
			entry += t.band[i] * x[i+1]
		}
		worst = max(worst, math.Abs(entry))
	}
	return worst
}
