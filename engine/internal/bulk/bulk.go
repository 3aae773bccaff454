// Package bulk has the loops that a large state spends its time in. With or without vector instructions they give the same bits.
package bulk

import "github.com/simsh/simsh/engine/internal/numeric"

// Chunk is how many numbers the vector instructions take in one turn. A shorter slice gains nothing here.
const Chunk = 16

// vectorized is how many of n numbers, from the first on, are for the vector instructions.
func vectorized(n int) int {
	if !hasVectors {
		return 0
	}
	return n &^ (Chunk - 1)
}

// FirstNotFinite is the index of the first infinity or NaN, or −1.
func FirstNotFinite(values []float64) int {
	first := vectorized(len(values))
	if first > 0 && !numeric.Finite(sum(values[:first])) {
		first = 0
	}
	for i := first; i < len(values); i++ {
		if !numeric.Finite(values[i]) {
			return i
		}
	}
	return -1
}

// Range is the least and the greatest of one or more numbers, none of which is NaN.
func Range(values []float64) (low, high float64) {
	low, high = values[0], values[0]
	done := vectorized(len(values))
	if done > 0 {
		low, high = extremes(values[:done])
	}
	for _, value := range values[done:] {
		if value < low {
			low = value
		}
		if value > high {
			high = value
		}
	}
	return low + 0, high + 0 // Which zero was found depends on the order.
}

// AddScaled sets result = y + h·x. The result may be y or x.
func AddScaled(result, y []float64, h float64, x []float64) {
	y, x = y[:len(result)], x[:len(result)]
	done := vectorized(len(result))
	if done > 0 {
		addScaled(result[:done], &y[0], &x[0], h)
	}
	for i := done; i < len(result); i++ {
		result[i] = y[i] + float64(h*x[i])
	}
}

// Difference sets result = a·(behind − here) + b·(ahead − here), where those are u from 0, stride and 2·stride on.
func Difference(result, u []float64, stride int, a, b float64) {
	behind, here, ahead := u[:len(result)], u[stride:][:len(result)], u[2*stride:][:len(result)]
	done := vectorized(len(result))
	if done > 0 {
		difference(result[:done], &u[0], stride, a, b)
	}
	for i := done; i < len(result); i++ {
		result[i] = float64(a*(behind[i]-here[i])) + float64(b*(ahead[i]-here[i]))
	}
}
