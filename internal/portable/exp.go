package portable

import "math"

// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

var (
	ln2 = wide{math.Ln2, 2.3190468138462996e-17}

	// expSeries is (exp r − 1 − r − r²/2)/r³.
	expSeries = []float64{
		1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800,
		1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200,
	}
	// expTable[j] is 2^(j/64).
	expTable = func() (table [64]wide) {
		for j := range table {
			power, exponent := wideExp(ln2.times(wide{float64(j) / 64, 0}))
			table[j] = power.times(wide{math.Ldexp(1, exponent), 0})
		}
		return table
	}()
)

// Exp is e^x.
//
//	exp x = 2^(k/64) exp r,  x = k ln 2/64 + r
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	return scaledExp(x, 0)
}

// scaledExp is 2^shift e^x, for |x| below 1000.
func scaledExp(x float64, shift int) float64 {
	k := nearest(x * (64 / math.Ln2))
	r := (x - float64(k*(ln2High/64))) - float64(k*(ln2Low/64))
	rest := r + float64(r*r*(0.5+float64(r*polynomial(r, expSeries[:4]))))
	power := expTable[int(k)&63]
	return scale(power.high+(power.low+float64(power.high*rest)), int(k)>>6+shift)
}

// scale is math.Ldexp, with a short cut for the usual exponents.
func scale(x float64, exponent int) float64 {
	if exponent < -1022 || exponent > 1023 {
		return math.Ldexp(x, exponent)
	}
	return float64(x * math.Float64frombits(uint64(exponent+1023)<<52))
}

// wideExp gives e^a as power·2^exponent.
//
//	exp a = 2^k (1 + r + r²/2 + r³/6 + …),  a = k ln 2 + r
func wideExp(a wide) (power wide, exponent int) {
	k := nearest(a.high / math.Ln2)
	r := a.plus(ln2.times(wide{-k, 0}))
	tail := float64(r.high * polynomial(r.high, expSeries))
	return wide{1, 0}.plus(r.plus(r.times(r).times(fastTwoSum(0.5, tail)))), int(k)
}

const (
	// Beyond this e^−x is lost in the rounding of e^x.
	oneSided = 20
	// Beyond this e^x/2 is infinite.
	coshOverflow = 711
)

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	x = math.Abs(x)
	if x > oneSided {
		return scaledExp(min(x, coshOverflow), -1)
	}
	power := Exp(x)
	return (power + 1/power) / 2
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 1: // The two exponentials would cancel.
		return x + float64(x*(x*x*polynomial(x*x, sinhSeries)))
	case size > oneSided:
		return math.Copysign(Cosh(x), x)
	}
	power := Exp(math.Abs(x))
	return math.Copysign((power-1/power)/2, x)
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	if math.Abs(x) < 0.55 {
		return Sinh(x) / (1 + float64(x*x*(0.5+float64(x*x*polynomial(x*x, coshSeries)))))
	}
	return math.Copysign(1-2/(Exp(2*math.Abs(x))+1), x)
}
