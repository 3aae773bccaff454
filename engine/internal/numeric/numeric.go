// Package numeric has the constants and small functions that the numerical packages share.
package numeric

import (
	"math"
	"slices"
)

// Epsilon is the gap between 1 and the next float64.
const Epsilon = 0x1p-52

// Finite reports whether x is neither infinite nor NaN. For those x − x is NaN, which is the quickest test.
func Finite(x float64) bool { return x-x == 0 }

// FirstNotFinite is the index of the first infinity or NaN, or −1.
func FirstNotFinite(values []float64) int {
	return slices.IndexFunc(values, func(x float64) bool { return !Finite(x) })
}

// MaxAbs is max(|x|, |y|), or NaN if either is. It compares their bits, which have the same order, because max on floats is slow.
func MaxAbs(x, y float64) float64 {
	const sign = 1 << 63
	return math.Float64frombits(max(math.Float64bits(x)&^sign, math.Float64bits(y)&^sign))
}

// Dot is the scalar product of a and the start of b, summed in order. The order of gonum's depends on the processor.
func Dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
