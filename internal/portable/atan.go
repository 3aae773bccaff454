package portable

import "math"

var (
	// atanSeries is (atan u − u)/u³, in powers of u².
	atanSeries = []float64{-1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15, 1. / 17}
	// atanTable[j] is atan(j/32), by Euler's series, in which each term is less than half the one before.
	atanTable = func() (table [33]wide) {
		for j := range table {
			term := wide{float64(32 * j), 0}.over(wide{float64(32*32 + j*j), 0})
			for n := 1; term.high > 1e-22; n++ {
				table[j] = table[j].plus(term)
				term = term.times(wide{float64(2 * n * j * j), 0}).over(wide{float64((2*n + 1) * (32*32 + j*j)), 0})
			}
		}
		return table
	}()
)

// Atan is the arctangent, in radians.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 is the angle of the point (x, y), from −π to π.
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !finite(x) || !finite(y) {
		return math.Atan2(y, x) // a constant
	}
	var angle wide
	if up, across := math.Abs(y), math.Abs(x); up <= across {
		angle = atan(wide{up, 0}.over(wide{across, 0}))
	} else {
		angle = halfPi.plus(atan(wide{across, 0}.over(wide{up, 0})).negated())
	}
	if x < 0 {
		angle = wide{2 * halfPi.high, 2 * halfPi.low}.plus(angle.negated())
	}
	return math.Copysign(angle.high, y)
}

// atan is the arctangent of t, from 0 to 1.
//
//	atan t = atan c + atan u,  u = (t − c)/(1 + t c),  c a multiple of 1/32
func atan(t wide) wide {
	j, u := 0.0, t
	if t.high > 1./8 { // Below this, the rounding of u would show in the sum.
		j = nearest(t.high * 32)
		c := float64(j / 32)
		u = wide{(t.high - c + t.low) / (1 + float64(t.high*c)), 0}
	}
	square := u.high * u.high
	return atanTable[int(j)].plus(wide{u.high, u.low + float64(u.high*square*polynomial(square, atanSeries))})
}

// Asin is the arcsine, in radians.
func Asin(x float64) float64 { return Atan2(x, otherSide(x)) }

// Acos is the arccosine, in radians.
func Acos(x float64) float64 { return Atan2(otherSide(x), x) }

// otherSide is √(1 − x²), in a form that keeps its digits near x = 1.
func otherSide(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }
