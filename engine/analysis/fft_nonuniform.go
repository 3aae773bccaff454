package analysis

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/simsh/simsh/internal/portable"
)

// halfWidth is how many cells on each side a sample is spread over. The error is about exp(−2π·halfWidth/3).
const halfWidth = 12

// nonuniformFFT transforms samples at any times, a block of frequencies at a time, by Gaussian gridding (Dutt and
// Rokhlin; Greengard and Lee). It spreads each sample over an even grid, transforms that, and divides the Gaussian out.
type nonuniformFFT struct {
	fft  *fourier.CmplxFFT
	grid []complex128 // twice as long as a block
	gain []float64    // undoes the Gaussian at each frequency of a block
}

// newNonuniformFFT takes the size of a block, which is a power of two.
func newNonuniformFFT(block int) *nonuniformFFT {
	n := &nonuniformFFT{fourier.NewCmplxFFT(2 * block), make([]complex128, 2*block), make([]float64, block)}
	for k := range n.gain {
		angle := math.Pi * float64(k-block/2) / float64(block)
		n.gain[k] = math.Sqrt(sharpness/math.Pi) * portable.Exp(angle*angle/(4*sharpness))
	}
	return n
}

// sharpness is s in the Gaussian exp(−s·cells²). It balances the error of cutting that off against aliasing.
const sharpness = 3 * math.Pi / (4 * halfWidth)

// block fills sums with the transform at the frequencies from first on. No time may be negative.
//
//	sums(k) = Σ y(j) exp(−2πi (first + k) t(j))
func (n *nonuniformFFT) block(sums []complex128, t, y []float64, first int) {
	var bell [2 * halfWidth]float64
	for i := range bell {
		cells := float64(i - halfWidth + 1)
		bell[i] = portable.Exp(-sharpness * cells * cells)
	}
	clear(n.grid)
	mask, middle := len(n.grid)-1, len(n.gain)/2
	for j, time := range t {
		// Shifting the block's middle to frequency 0 puts it where the gridding is accurate.
		_, turn := math.Modf(float64(first+middle) * time)
		sin, cos := math.Sincos(-2 * math.Pi * turn)
		cell, offset := math.Modf(time * float64(len(n.grid)))
		// exp(−s (c − offset)²) = exp(−s c²) · exp(2 s offset)ᶜ · exp(−s offset²), which takes two exponentials for all c.
		ratio := portable.Exp(2 * sharpness * offset)
		factor := y[j] * portable.Exp(-sharpness*offset*(offset+2*(halfWidth-1)))
		start := int(cell) - halfWidth + 1
		for i, height := range &bell {
			n.grid[(start+i)&mask] += complex(factor*height*cos, factor*height*sin)
			factor *= ratio
		}
	}
	n.fft.Coefficients(n.grid, n.grid)
	for k := range sums {
		sums[k] = n.grid[(k-middle)&mask] * complex(n.gain[k], 0)
	}
}
