package portable

import (
	"math"
	"strconv"
)

// Pow is x^y to within a rounding. math.Pow squares repeatedly, so its error
// grows with y: (1 + 1e-9)^1e9 keeps only eight digits.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case y == 2:
		return float64(x * x)
	case y == 0.5, x == 0, x == 1, x < 0 && !whole, !finite(x), !finite(y):
		return math.Pow(x, y)
	case x == 10 && whole && math.Abs(y) < 400:
		return powerOfTen(int(y))
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(-x, y)
	case math.Abs(y) <= 8 && 2*y == math.Trunc(2*y) && 1e-30 < x && x < 1e30: // Every step stays in range.
		return halfPower(x, y)
	}
	// x^y = exp(y ln x)
	logarithm := wideLog(math.Abs(x))
	if rough := y * logarithm.high; math.Abs(rough) > 800 { // Far outside the range of a float64.
		return Exp(rough)
	}
	power, exponent := wideExp(logarithm.times(wide{y, 0}))
	return scale(power.high, exponent)
}

// halfPower is a short cut for a small multiple of one half, such as gravity's r^1.5.
func halfPower(x, y float64) float64 {
	power, left := wide{1, 0}, math.Abs(y)
	if left != math.Trunc(left) {
		root := math.Sqrt(x)
		power = wide{root, math.FMA(-root, root, x) / (2 * root)}
	}
	for ; left >= 1; left-- {
		power = power.times(wide{x, 0})
	}
	if y < 0 {
		power = wide{1, 0}.over(power)
	}
	return power.high
}

// powerOfTen equals the literal 1eN, which math.Pow10 does not always.
func powerOfTen(n int) float64 {
	x, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64) // Out of range, it is infinite.
	return x
}
