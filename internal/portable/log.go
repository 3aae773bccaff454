package portable

import "math"

var (
	// logSeries is (ln(1 + q) − q)/q².
	logSeries = []float64{-1. / 2, 1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8, 1. / 9}
	// atanhSeries is (atanh s − s − s³/3)/s⁵, in powers of s².
	atanhSeries = []float64{1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25, 1. / 27}
	// logTable[j] is ln(j/128), for j/128 from √½ to √2.
	logTable = func() (table [182]wide) {
		for j := 90; j < len(table); j++ {
			table[j] = wideLog(float64(j) / 128)
		}
		return table
	}()
)

// Log is the natural logarithm.
//
//	ln x = e ln 2 + ln c + ln(1 + q),  x = 2^e c (1 + q),  c a multiple of 1/128
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !finite(x):
		return x
	}
	m, e := splitNearOne(x)
	j := nearest(m * 128)
	c := float64(j / 128)
	q := (m - c) / c
	// With q cut to 24 bits its product with c is exact, and gives what the cut and the division lost.
	qHigh := float64(float32(q))
	qLow := (m - c - float64(qHigh*c)) / c
	whole := twoSum(float64(e*ln2High), logTable[int(j)].high)
	sum := twoSum(whole.high, qHigh)
	small := float64(e*ln2Low) + logTable[int(j)].low + whole.low + sum.low + qLow
	return sum.high + (small + float64(q*q*polynomial(q, logSeries)))
}

// LogBase is the logarithm of x to a base, exact where the answer is a whole number.
func LogBase(x, base float64) float64 {
	if x <= 0 || base <= 0 || base == 1 || !finite(x) || !finite(base) {
		return Log(x) / Log(base)
	}
	return wideLog(x).over(wideLog(base)).high
}

// splitNearOne gives x as m·2^e, with m from √½ to √2.
func splitNearOne(x float64) (m, e float64) {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		return 2 * m, float64(exponent - 1)
	}
	return m, float64(exponent)
}

// wideLog is ln x, for a finite x above zero.
//
//	ln x = e ln 2 + 2(s + s³/3 + s⁵/5 + …),  x = m·2^e,  s = (m − 1)/(m + 1)
func wideLog(x float64) wide {
	m, e := splitNearOne(x)
	s := wide{m - 1, 0}.over(twoSum(m, 1))
	square := s.times(s)
	tail := float64(square.high * polynomial(square.high, atanhSeries))
	third := wide{1. / 3, 1.850371707708594e-17}
	half := s.plus(s.times(square).times(third.plus(wide{tail, 0})))
	return ln2.times(wide{e, 0}).plus(wide{2 * half.high, 2 * half.low})
}
