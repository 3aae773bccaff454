// Package variate draws numbers and directions from probability distributions. Callers check the parameters.
//
// Products are rounded before they are added, so that a processor which fuses the two gives the same bits.
package variate

import (
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/engine/vec"
)

// Uniform is a number from low to high.
func Uniform(stream *rand.PCG, low, high float64) float64 {
	const half = 0.5 // The width of the whole range may overflow.
	step := float64(rand.New(stream).Float64() * (float64(half*high) - float64(half*low)))
	return min(low+step+step, high)
}

// Normal is a number from the Gaussian distribution with a mean and a standard deviation.
func Normal(stream *rand.PCG, mean, sd float64) float64 {
	return mean + float64(sd*rand.New(stream).NormFloat64())
}

// Exponential is a waiting time with the given mean.
func Exponential(stream *rand.PCG, mean float64) float64 { return mean * rand.New(stream).ExpFloat64() }

// Direction is a unit vector in the first 1, 2 or 3 dimensions.
func Direction(stream *rand.PCG, dims int) vec.Vec3 {
	if dims == 1 {
		return vec.XY(float64(2*rand.New(stream).IntN(2)-1), 0)
	}
	for {
		// A point of the unit disc gives both (Marsaglia, 1972).
		x, y := Uniform(stream, -1, 1), Uniform(stream, -1, 1)
		square := float64(x*x) + float64(y*y)
		switch {
		case square >= 1 || square == 0:
		case dims == 2:
			return vec.XY(x, y).Div(math.Sqrt(square))
		default:
			scale := 2 * math.Sqrt(1-square)
			return vec.XYZ(scale*x, scale*y, 1-2*square)
		}
	}
}

// Weighted is an index, chosen in proportion to weights that are 0 or more and have the given finite, positive total.
func Weighted(stream *rand.PCG, weights []float64, total float64) (index int) {
	target := rand.New(stream).Float64() * total
	sum := 0.0
	for i, weight := range weights {
		if weight > 0 {
			index = i // The last of these is chosen if round-off leaves the sum short.
			sum += weight
		}
		if target < sum {
			break
		}
	}
	return index
}
