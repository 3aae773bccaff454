package table

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/portable"
)

// Linspace is n ≥ 2 evenly spaced numbers whose ends are exactly a and b.
func Linspace(a, b float64, n int) []float64 {
	values := make([]float64, n)
	steps := float64(n - 1)
	for i := range values {
		// Dividing last gives the nearest float64 to 0.3 where adding steps of 0.1 would not.
		values[i] = a + (b-a)*float64(i)/steps
		if !numeric.Finite(values[i]) { // the span overflowed
			values[i] = a*(1-float64(i)/steps) + b*(float64(i)/steps)
		}
	}
	values[n-1] = b
	return values
}

// Logspace is n ≥ 2 numbers in geometric progression whose ends are exactly a and b, both positive.
// Between powers of ten it meets the powers of ten exactly.
func Logspace(a, b float64, n int) []float64 {
	values := Linspace(log10(a), log10(b), n)
	for i, exponent := range values {
		values[i] = portable.Pow(10, exponent)
	}
	values[0], values[n-1] = a, b
	return values
}

func log10(x float64) float64 {
	exponent := portable.LogBase(x, 10)
	if whole := math.Round(exponent); portable.Pow(10, whole) == x {
		return whole
	}
	return exponent
}
