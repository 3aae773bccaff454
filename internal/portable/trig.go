package portable

import (
	"math"
	"math/bits"
)

var (
	halfPi = wide{math.Pi / 2, 6.123233995736766e-17}

	// sinhSeries is (sinh x − x)/x³ in powers of x². In powers of −x² it is (x − sin x)/x³.
	sinhSeries = []float64{
		1. / 6, 1. / 120, 1. / 5040, 1. / 362880, 1. / 39916800, 1. / 6227020800, 1. / 1307674368000, 1. / 355687428096000,
	}
	// coshSeries is (cosh x − 1 − x²/2)/x⁴ in powers of x². In powers of −x² it is (cos x − 1 + x²/2)/x⁴.
	coshSeries = []float64{
		1. / 24, 1. / 720, 1. / 40320, 1. / 3628800, 1. / 479001600, 1. / 87178291200, 1. / 20922789888000, 1. / 6402373705728000,
	}
	// twoOverPi is the bits of 2/π, with the binary point after the first word.
	twoOverPi = [...]uint64{
		0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
		0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
		0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
		0x56033046fc7b6bab,
	}
)

// Sin is the sine of an angle in radians.
func Sin(x float64) float64 {
	if x == 0 { // keeps its sign
		return x
	}
	return sinAfter(reduce(x)).high
}

// Cos is the cosine of an angle in radians.
func Cos(x float64) float64 {
	quarters, r := reduce(x)
	return sinAfter(quarters+1, r).high
}

// Sincos is Sin(x) and Cos(x).
func Sincos(x float64) (sin, cos float64) {
	if x == 0 {
		return x, 1
	}
	quarters, r := reduce(x)
	return sinAfter(quarters, r).high, sinAfter(quarters+1, r).high
}

// Tan is the tangent of an angle in radians.
func Tan(x float64) float64 {
	if x == 0 {
		return x
	}
	quarters, r := reduce(x)
	return sinAfter(quarters, r).over(sinAfter(quarters+1, r)).high
}

// sinAfter is the sine of so many quarter turns plus r, for |r| up to about π/4.
func sinAfter(quarters int, r wide) (sin wide) {
	square := float64(r.high * r.high)
	half := float64(square / 2)
	if quarters&1 == 0 {
		sin = fastTwoSum(r.high, float64(r.low*(1-half))-float64(r.high*square*polynomial(-square, sinhSeries)))
	} else {
		start := fastTwoSum(1, -half)
		sin = fastTwoSum(start.high, start.low-float64(r.high*r.low)+float64(square*square*polynomial(-square, coshSeries)))
	}
	if quarters&2 != 0 {
		return sin.negated()
	}
	return sin
}

// reduce splits an angle into quarter turns, of which only the last two bits count, and a remainder.
func reduce(x float64) (quarters int, r wide) {
	switch size := math.Abs(x); {
	case size <= math.Pi/4:
		return 0, wide{x, 0}
	case size < 1<<20:
		// The first two parts of π/2 have 33 bits or fewer, so their products with k are exact (Cody and Waite).
		const first, second, third = 0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69
		k := nearest(x * (2 / math.Pi))
		r = twoSum(x-float64(k*first), -float64(k*second))
		return int(k), fastTwoSum(r.high, r.low-float64(k*third))
	case !finite(x):
		return 0, wide{math.NaN(), 0}
	case x < 0:
		quarters, r = reduceLarge(size)
		return -quarters, r.negated()
	}
	return reduceLarge(x)
}

// reduceLarge multiplies x by the 192 bits of 2/π that matter: earlier ones give whole turns (Payne and Hanek).
func reduceLarge(x float64) (quarters int, r wide) {
	fraction, exponent := math.Frexp(x)
	mantissa := uint64(fraction * (1 << 53))
	start := exponent - 53 - 2 + 64 // the bit that counts half turns
	var product [3]uint64
	var carry uint64
	for i := 2; i >= 0; i-- {
		word, shift := start/64+i, start%64
		high, low := bits.Mul64(mantissa, twoOverPi[word]<<shift|twoOverPi[word+1]>>(64-shift))
		product[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	// The top two bits are the quarter turns. The rest, read with a sign, is the way from the nearest quarter turn.
	quarters = int((product[0] + 1<<61) >> 62)
	high := int64(product[0]<<2 | product[1]>>62)
	low := product[1]<<2 | product[2]>>62
	rest := twoSum(math.Ldexp(float64(high>>11), -53), math.Ldexp(float64(uint64(high&0x7ff)<<42|low>>22), -106))
	return quarters, rest.plus(wide{math.Ldexp(float64(low&(1<<22-1)), -128), 0}).times(halfPi)
}
