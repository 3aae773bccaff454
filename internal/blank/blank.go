// Package blank has the NaN that marks an expected gap in data, which tables and plots tell from a failed calculation.
package blank

import "math"

// bits is a quiet NaN that no arithmetic makes by itself.
const bits = 0x7ff8_0000_00b1_a2c0

// Value is that NaN.
func Value() float64 { return math.Float64frombits(bits) }

// Is reports whether x is Value, of either sign.
func Is(x float64) bool { return math.Float64bits(math.Abs(x)) == bits }
