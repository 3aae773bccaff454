// Package portable has elementary functions that give the same bits on every processor.
//
// Those of package math do not. Some are in assembly that depends on the processor, and in the rest the compiler may fuse
// x*y + z into one operation with one rounding, as it does for arm64. Here every product that meets a sum is written
// float64(x*y), which forbids that. An explicit math.FMA is safe, as it is emulated where the processor lacks it.
package portable

import "math"

// wide is a double-double number: the unevaluated sum of two floats, good for about 32 digits.
type wide struct{ high, low float64 }

// fastTwoSum is the exact sum of two floats, of which the first is the larger or is zero (Dekker).
func fastTwoSum(high, low float64) wide {
	sum := high + low
	return wide{sum, low - (sum - high)}
}

// twoSum is the exact sum of any two floats (Knuth).
func twoSum(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	sum := twoSum(a.high, b.high)
	return fastTwoSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return fastTwoSum(product, math.FMA(a.high, b.high, -product)+float64(a.high*b.low)+float64(a.low*b.high))
}

func (a wide) over(b wide) wide {
	quotient := float64(a.high / b.high)
	return fastTwoSum(quotient, float64((math.FMA(-quotient, b.high, a.high)+a.low-float64(quotient*b.low))/b.high))
}

// polynomial is c[0] + c[1] z + c[2] z² + …, for an even count of coefficients. It takes them in pairs,
// which halves the chain of operations that wait for each other.
func polynomial(z float64, c []float64) float64 {
	square, sum := z*z, 0.0
	for i := len(c) - 1; i > 0; i -= 2 {
		sum = float64(sum*square) + (c[i-1] + float64(c[i]*z))
	}
	return sum
}

// nearest rounds a number below 2⁵¹ to a whole one.
func nearest(x float64) float64 {
	const shift = 0x1.8p52 // A sum with it has no bits for a fraction.
	return (float64(x) + shift) - shift
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
