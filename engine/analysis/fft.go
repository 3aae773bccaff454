package analysis

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/portable"
)

// Fourier is the discrete Fourier transform of re + i·im, which hold some rows of one length; im may be nil.
// It has NumPy's sign and scale, and with several rows is in two dimensions.
func Fourier(re, im []float64, rows int, inverse bool) (newRe, newIm []float64, err error) {
	if len(re) == 0 {
		return nil, nil, errors.New("needs 1 or more values, and has none")
	}
	if bad := max(numeric.FirstNotFinite(re), numeric.FirstNotFinite(im)); bad >= 0 {
		return nil, nil, fmt.Errorf("value %d is missing or infinite, which would spoil every frequency; "+
			"fill the gap with data.interpolate, or use data.spectrum, which allows gaps", bad+1)
	}
	sign, divisor := 1.0, 1.0
	if inverse { // it is the conjugate of the transform of the conjugate
		sign, divisor = -1, float64(len(re))
	}
	z := make([]complex128, len(re))
	for i, x := range re {
		z[i] = complex(x, 0)
	}
	for i, y := range im {
		z[i] = complex(re[i], sign*y)
	}
	columns := len(z) / rows
	transformLines(z, rows, columns, columns, 1)
	transformLines(z, columns, 1, rows, columns)
	newRe, newIm = make([]float64, len(z)), make([]float64, len(z))
	for i, c := range z {
		newRe[i], newIm[i] = real(c)/divisor+0, sign*imag(c)/divisor+0 // adding 0 turns −0 into 0
	}
	return newRe, newIm, nil
}

// transformLines transforms count lines of z, which start spacing apart and have length values, stride apart.
func transformLines(z []complex128, count, spacing, length, stride int) {
	if length == 1 {
		return
	}
	transform, line := newFFT(length), make([]complex128, length)
	for k := range count {
		for j := range line {
			line[j] = z[k*spacing+j*stride]
		}
		transform(line)
		for j, c := range line {
			z[k*spacing+j*stride] = c
		}
	}
}

// hasSmallFactors reports whether gonum's transform is fast for a length: a prime factor p costs it n·p.
func hasSmallFactors(n int) bool {
	const largestFactor = 100
	for factor := 2; factor <= largestFactor; factor++ {
		for n%factor == 0 {
			n /= factor
		}
	}
	return n == 1
}

// newFFT makes a function that transforms n values in place, in n log n time.
func newFFT(n int) func(z []complex128) {
	if !hasSmallFactors(n) {
		return bluestein(n)
	}
	fft := fourier.NewCmplxFFT(n)
	return func(z []complex128) { fft.Coefficients(z, z) }
}

// realTransform is the transform of y for k from 0 to n/2.
func realTransform(y []float64) []complex128 {
	if hasSmallFactors(len(y)) {
		return fourier.NewFFT(len(y)).Coefficients(nil, y)
	}
	z := make([]complex128, len(y))
	for j, x := range y {
		z[j] = complex(x, 0)
	}
	bluestein(len(y))(z)
	return z[:len(y)/2+1]
}

// bluestein writes the transform as a convolution, which can be padded to a power of two.
//
//	Y(k) = w(k) Σ y(j) w(j) w̄(k − j),  w(j) = exp(−iπ j²/n)
func bluestein(n int) func(z []complex128) {
	size := 1 << bits.Len(uint(2*n-2))
	chirp, signal, kernel := make([]complex128, n), make([]complex128, size), make([]complex128, size)
	for j := range chirp {
		// Reducing j² as an integer keeps the angle exact.
		sin, cos := portable.Sincos(-math.Pi * float64(int64(j)*int64(j)%int64(2*n)) / float64(n))
		chirp[j] = complex(cos, sin)
		kernel[j] = cmplx.Conj(chirp[j]) * complex(1/float64(size), 0)
		kernel[(size-j)%size] = kernel[j]
	}
	fft := fourier.NewCmplxFFT(size)
	fft.Coefficients(kernel, kernel)
	return func(z []complex128) {
		clear(signal)
		for j, w := range chirp {
			signal[j] = z[j] * w
		}
		fft.Coefficients(signal, signal)
		for i := range signal {
			signal[i] *= kernel[i]
		}
		fft.Sequence(signal, signal)
		for k, w := range chirp {
			z[k] = signal[k] * w
		}
	}
}
