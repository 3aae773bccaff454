// Package numeric has the facts about float64 that the numerical packages share.
package numeric

import "slices"

// Epsilon is the gap between 1 and the next float64.
const Epsilon = 0x1p-52

// Finite reports whether x is neither infinite nor NaN. For those x − x is NaN, which is the quickest test.
func Finite(x float64) bool { return x-x == 0 }

// FirstNotFinite is the index of the first infinity or NaN, or −1.
func FirstNotFinite(values []float64) int {
	return slices.IndexFunc(values, func(x float64) bool { return !Finite(x) })
}
