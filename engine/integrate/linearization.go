package integrate

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// centralShare is the share of a variable's size by which a central difference moves it.
const centralShare = 1e-6

// linearization takes differences of a problem's rate about a state.
type linearization struct {
	*Problem
	t       float64
	y, rate []float64
	n       int // variables, without the quadratures
	err     error
}

// rateAt is the rate at the state plus a multiple of a direction.
func (l *linearization) rateAt(direction []float64, multiple float64) []float64 {
	moved, rate := slices.Clone(l.y), make([]float64, len(l.y))
	addScaled(moved[:l.n], moved, multiple, direction)
	if l.err == nil {
		l.err = l.Rate(l.t, moved, rate)
	}
	return rate[:l.n]
}

// derivative is J·direction by a central difference, or by a one-sided one where the rate is not finite on the other side.
func (l *linearization) derivative(direction []float64, length float64) []float64 {
	ahead, behind := l.rateAt(direction, length), l.rateAt(direction, -length)
	for i := range ahead {
		switch {
		case !numeric.Finite(behind[i]):
			ahead[i] = (ahead[i] - l.rate[i]) / length
		case !numeric.Finite(ahead[i]):
			ahead[i] = (l.rate[i] - behind[i]) / length
		default:
			ahead[i] = (ahead[i] - behind[i]) / (2 * length)
		}
	}
	return ahead
}

// jacobian assumes no unit. A variable near zero has no size to go by, so it is moved by longer and longer differences,
// and each slope is taken from the first two that agree.
func (l *linearization) jacobian() *mat.Dense {
	const lengthening, leastSize, agreement = 1000, 1e-24, 1e-6
	largest := max(floats.Norm(l.y[:l.n], math.Inf(1)), 1)
	j := mat.NewDense(l.n, l.n, nil)
	for k, y := range l.y[:l.n] {
		direction, settled := make([]float64, l.n), make([]bool, l.n)
		direction[k] = 1
		for size := cmp.Or(math.Abs(y), leastSize*largest); ; size = min(max(lengthening*size, leastSize*largest), largest) {
			for i, slope := range l.derivative(direction, centralShare*size) {
				settled[i] = settled[i] || math.Abs(slope-j.At(i, k)) < agreement*math.Abs(j.At(i, k))
				if !settled[i] && numeric.Finite(slope) {
					j.Set(i, k, slope)
				}
			}
			if size == largest {
				break
			}
		}
	}
	return j
}

// times is J·v. Entries of very different sizes, such as positions and accelerations, get differences of their own.
func (l *linearization) times(v, sizes []float64) []float64 {
	const bands, bandWidth = 3, 1e-3
	product, rest := make([]float64, l.n), slices.Clone(v)
	for range bands {
		largest := 0.0
		for i, x := range rest {
			largest = max(largest, math.Abs(x)/sizes[i])
		}
		if largest == 0 {
			break
		}
		band := make([]float64, l.n)
		for i, x := range rest {
			if math.Abs(x)/sizes[i] >= bandWidth*largest {
				band[i], rest[i] = x, 0
			}
		}
		floats.Add(product, l.derivative(band, centralShare/largest))
	}
	return product
}

// sizes gives the positions one size, and the rest another.
func (l *linearization) sizes() []float64 {
	positions := floats.Norm(l.y[:l.Pairs], math.Inf(1))
	rest := floats.Norm(l.y[l.Pairs:l.n], math.Inf(1))
	return slices.Concat(slices.Repeat([]float64{cmp.Or(positions, 1)}, l.Pairs), slices.Repeat([]float64{cmp.Or(rest, positions, 1)}, l.n-l.Pairs))
}

// fastestRates estimates the largest eigenvalues of J by Arnoldi's method on J², which for springs does not mix positions
// with velocities and so does not depend on their units. The square hides the sign, so each is taken to decay.
func (l *linearization) fastestRates() (rates []complex128) {
	const (
		mostVectors, fewestVectors, mostNumbers = 40, 8, 4e7
		exhausted                               = 1e-5 // the share of a product that is only the noise of its differences
		leastShare, leastAngle                  = 0.9, 0.01
	)
	count := min(max(mostNumbers/l.n, fewestVectors), mostVectors)
	sizes, hessenberg := l.sizes(), mat.NewDense(count+1, count, nil)
	next := make([]float64, l.n)
	for i := range next {
		next[i] = quasiRandomFactor(i * i % 100003)
	}
	var basis [][]float64
	for k := 0; k < count; k++ {
		floats.Scale(1/math.Sqrt(numeric.Dot(next, next)), next)
		basis = append(basis, next)
		next = l.times(l.times(next, sizes), sizes)
		whole := math.Sqrt(numeric.Dot(next, next))
		for pass := range 2 * len(basis) {
			i := pass % len(basis)
			along := numeric.Dot(next, basis[i])
			hessenberg.Set(i, k, hessenberg.At(i, k)+along)
			floats.AddScaled(next, -along, basis[i])
		}
		hessenberg.Set(k+1, k, math.Sqrt(numeric.Dot(next, next)))
		if !(hessenberg.At(k+1, k) > exhausted*whole) {
			break
		}
	}
	squares, ok := eigenvalues(mat.DenseCopyOf(hessenberg.Slice(0, len(basis), 0, len(basis))))
	if !ok {
		l.err = cmp.Or(l.err, errNoJacobian)
	}
	for _, square := range squares {
		if cmplx.Abs(square) < leastShare*cmplx.Abs(squares[0]) {
			break
		}
		if math.Abs(imag(square)) < leastAngle*cmplx.Abs(square) {
			square = complex(real(square), 0)
		}
		root := cmplx.Sqrt(square)
		rates = append(rates, complex(-real(root), math.Abs(imag(root))))
	}
	return rates
}
