package analysis

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/internal/portable"
)

// Spectrum is a one-sided power spectrum, from frequency 0 up, with the mean removed.
type Spectrum struct {
	// The powers sum to the mean squared deviation, so those of a sine of amplitude A sum to A²/2.
	Frequency, Power []float64
	// Unresolved says that most of the variation is among samples at one time, where no frequency can show it.
	Unresolved bool
}

// Window is how the samples are weighted by their place in the record.
type Window int

// The windows. Hann's fades the ends in and out, which widens a peak a little and lowers its side lobes a great deal.
const (
	NoWindow Window = iota
	Hann
)

// weights are those of times in rising order. They sum to 1.
func (w Window) weights(t []float64) []float64 {
	weights := slices.Repeat([]float64{1}, len(t))
	if w == Hann {
		span := t[len(t)-1] - t[0]
		interval := span / float64(len(t)-1)
		for j, time := range t {
			sin := portable.Sin(math.Pi * (time - t[0] + interval/2) / (span + interval))
			weights[j] = sin * sin
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}

// Spectrum is that of Y against the time X, which may be uneven, repeated or out of order. It is the Fourier transform
// of even samples, and the Lomb–Scargle periodogram of any others. The two agree where both apply.
func (s Series) Spectrum(window Window) (Spectrum, error) {
	s, indices, err := s.present(2)
	if err != nil {
		return Spectrum{}, err
	}
	if err := s.checkOrder("t", indices); err != nil {
		if slices.IsSorted(s.Y) && s.Y[0] < s.Y[len(s.Y)-1] { // the arguments are swapped
			return Spectrum{}, err
		}
		s = s.sorted()
	}
	grid, err := chooseFrequencies(s.X)
	if err != nil {
		return Spectrum{}, err
	}
	spectrum := Spectrum{Frequency: make([]float64, grid.count)}
	for k := range spectrum.Frequency {
		spectrum.Frequency[k] = float64(k) / grid.period
	}
	_, unit := standardize(s.Y)
	variance := floats.Dot(s.Y, s.Y) / float64(len(s.Y))
	weights := window.weights(s.X)
	floats.AddConst(-floats.Dot(weights, s.Y), s.Y)
	floats.Mul(s.Y, weights)
	if grid.even {
		spectrum.Power = periodogram(s.Y)
	} else {
		spectrum.Power = lombScargle(s, weights, grid)
		spectrum.Unresolved = floats.Sum(spectrum.Power)/float64(grid.oversampling) < float64(len(s.Y))*floats.Dot(s.Y, s.Y)/2
	}
	// A window changes the total, and fits at different frequencies overlap, so that they explain the variance more than once.
	if total := floats.Sum(spectrum.Power); total > 0 {
		floats.Scale(variance/total, spectrum.Power)
	}
	for k, power := range spectrum.Power {
		spectrum.Power[k] = power * unit * unit
	}
	return spectrum, nil
}

// sorted is the points in order of X.
func (s Series) sorted() Series {
	points := make([]point, len(s.X))
	for i := range points {
		points[i] = point{s.X[i], s.Y[i]}
	}
	slices.SortFunc(points, func(p, q point) int { return cmp.Compare(p.x, q.x) })
	sorted := Series{make([]float64, len(points)), make([]float64, len(points))}
	for i, p := range points {
		sorted.X[i], sorted.Y[i] = p.x, p.f
	}
	return sorted
}

// periodogram is the power of even samples that have been multiplied by their weights, and sum to 0.
//
//	P(k) = 2 |Y(k)|², but for k = n/2, which is its own mirror image
func periodogram(y []float64) []float64 {
	coefficients := realTransform(y)
	power := make([]float64, len(coefficients))
	for k := 1; k < len(power); k++ {
		amplitude := cmplx.Abs(coefficients[k])
		power[k] = amplitude * amplitude
		if 2*k != len(y) {
			power[k] *= 2
		}
	}
	return power
}

// lombScargle is the variance that a constant and a sinusoid explain, fitted by least squares at each frequency.
// X must be in order, and Y must have been multiplied by the weights, and sum to 0.
func lombScargle(s Series, weights []float64, grid frequencyGrid) []float64 {
	n := len(s.X)
	t, doubled := make([]float64, n), make([]float64, n)
	for j, x := range s.X {
		t[j] = (x - s.X[0]) / grid.period
		doubled[j] = 2 * t[j]
	}
	// Blocks about as long as the series bound the memory, at no more than n log n each.
	const shortestBlock = 1 << 10
	block := 1 << bits.Len(uint(min(grid.count, max(n, shortestBlock))-1))
	fft := newNonuniformFFT(block)
	signal, window, doubledWindow := make([]complex128, block), make([]complex128, block), make([]complex128, block)
	power := make([]float64, grid.count)
	for first := 1; first < grid.count; first += block {
		fft.block(signal, t, s.Y, first)
		fft.block(window, t, weights, first)
		fft.block(doubledWindow, doubled, weights, first)
		for k := range min(block, grid.count-first) {
			power[first+k] = explainedVariance(signal[k], window[k], doubledWindow[k])
		}
	}
	return power
}

// explainedVariance takes the means of y·z, z and z², where z = exp(−iωt). Lomb's shift of phase makes the cosine and
// the sine uncorrelated, so each explains its own part.
//
//	P = cov(y, cos)²/var(cos) + cov(y, sin)²/var(sin)
func explainedVariance(signal, window, doubledWindow complex128) (power float64) {
	// A wave that is the same at every sample, as the sine is at half the rate of even ones, explains nothing.
	const minVariance = 1e-8
	sum := 1 - real(window*cmplx.Conj(window))
	difference, angle := cmplx.Polar(doubledWindow - window*window)
	shifted := signal * cmplx.Rect(1, -angle/2)
	if variance := (sum + difference) / 2; variance > minVariance {
		power += real(shifted) * real(shifted) / variance
	}
	if variance := (sum - difference) / 2; variance > minVariance {
		power += imag(shifted) * imag(shifted) / variance
	}
	return power
}
