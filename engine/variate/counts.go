package variate

import (
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/internal/portable"
)

// These are not gonum's. Its Poisson never gives 0 once the mean is 10, and both of its samplers subtract logarithms
// of factorials, which have no digits left at counts near MaxCount.

const (
	// MaxCount is the largest mean of a Poisson draw, and the most trials of a binomial one. Every likely result is then exact in a float64.
	MaxCount = 1e15
	// Below smallMean the probabilities are summed from 0. The constants of a hat hold only above it.
	smallMean = 10
)

// Poisson is the number of independent events, with a mean from 0 to MaxCount.
func Poisson(stream *rand.PCG, mean float64) float64 {
	if mean < smallMean {
		return invert(stream, portable.Exp(-mean), func(k float64) float64 { return mean / (k + 1) })
	}
	b := 0.931 + 2.53*math.Sqrt(mean)
	h := hat{a: -0.059 + 0.02483*b, b: b, centre: mean, shift: 0.43, squeeze: 0.9277 - 3.6224/(b-2), area: 1.1239 + 1.1328/(b-3.4)}
	return h.draw(stream, math.Inf(1), func(k float64) float64 { return logPoisson(k, mean) })
}

// Binomial is the number of successes in n trials, up to MaxCount, that each have the chance p.
func Binomial(stream *rand.PCG, n, p float64) float64 {
	if p > 0.5 {
		return n - Binomial(stream, n, 1-p)
	}
	mean, q := n*p, 1-p
	if mean < smallMean {
		// ln(1 − p) = −2 artanh(p/(2 − p)), which keeps the digits of a tiny p.
		ratio := p / (2 - p)
		none := portable.Exp(-2 * n * ratio * (1 + artanhTail(ratio)))
		return invert(stream, none, func(k float64) float64 { return (n - k) / (k + 1) * p / q })
	}
	// The binomial probability of k is in proportion to the product of two Poisson ones.
	logWeight := func(k float64) float64 { return logPoisson(k, mean) + logPoisson(n-k, n-mean) }
	sd := math.Sqrt(mean * q)
	b := 1.15 + 2.53*sd
	h := hat{a: -0.0873 + 0.0248*b + 0.01*p, b: b, centre: mean, shift: 0.5, squeeze: 0.92 - 4.2/b, area: (2.83 + 5.1/b) * sd}
	return h.draw(stream, n, func(k float64) float64 { return logWeight(k) - logWeight(math.Floor((n+1)*p)) })
}

// invert samples by inversion with a sequential search, given the probability of 0 and the ratio of that of k + 1 to that of k.
func invert(stream *rand.PCG, first float64, ratio func(k float64) float64) float64 {
	for { // again, if round-off has left the probabilities short of the draw
		rest := rand.New(stream).Float64()
		for k, probability := 0.0, first; probability > 0; k++ {
			rest -= probability
			if rest < 0 {
				return k
			}
			probability = float64(probability * ratio(k))
		}
	}
}

// hat is the envelope of Hörmann's transformed rejection (1993), whose algorithms PTRS and BTRS give its constants.
type hat struct {
	a, b          float64
	centre, shift float64
	squeeze       float64 // the height below which a point away from the edges is accepted untested
	area          float64
}

func (h hat) draw(stream *rand.PCG, maxCount float64, logProbability func(k float64) float64) float64 {
	const margin = 0.07
	whole, fraction := math.Modf(h.centre) // A large centre would round away the fraction of the offset.
	for {
		u, v := rand.New(stream).Float64()-0.5, rand.New(stream).Float64()
		edge := 0.5 - math.Abs(u)
		k := whole + math.Floor(float64((2*h.a/edge+h.b)*u)+fraction+h.shift)
		if k < 0 || k > maxCount {
			continue
		}
		if edge >= margin && v <= h.squeeze || portable.Log(v*h.area/(h.a/(edge*edge)+h.b)) <= logProbability(k) {
			return k
		}
	}
}

// logPoisson is the logarithm of the probability of k, in the saddle-point form of Loader (2000), in which no large terms cancel.
func logPoisson(k, mean float64) float64 {
	const stirlingFrom = 16 // The series is then good to 1e-12.
	if k < stirlingFrom {
		factorial := 1.0
		for i := 2.0; i <= k; i++ {
			factorial *= i
		}
		return k*portable.Log(mean) - mean - portable.Log(factorial)
	}
	stirling := (1.0/12 - (1.0/360-1/(1260*k*k))/(k*k)) / k
	return -deviance(k, mean) - stirling - portable.Log(2*math.Pi*k)/2
}

// deviance is k·ln(k/mean) + mean − k.
func deviance(k, mean float64) float64 {
	const near = 0.1
	v := (k - mean) / (k + mean)
	if math.Abs(v) > near {
		return k*portable.Log(k/mean) + mean - k
	}
	return v * (k - mean + 2*k*artanhTail(v))
}

// artanhTail is artanh(x)/x − 1, for x well below 1.
func artanhTail(x float64) (sum float64) {
	for power, odd := x*x, 3.0; sum+power/odd != sum; odd += 2 {
		sum += power / odd
		power *= x * x
	}
	return sum
}
