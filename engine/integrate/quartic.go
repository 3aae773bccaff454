package integrate

import "math"

// quarticOf is the terms in θ², θ³ and θ⁴ of the quartic that has the value and slope of θᵏ at 0 and 1, and its value at ½.
func quarticOf(k int) [3]float64 {
	n := float64(k)
	bulge := math.Ldexp(16, -k) + 2*n - 8
	return [3]float64{3 - n + bulge, n - 2 - 2*bulge, bulge}
}

// Quartic is the curve itself if its degree is 4 or less. Otherwise it is the quartic with the same ends, the same slopes there
// and the same middle, which it writes to buffer. See Problem.QuarticCurve.
func (c *Curve) Quartic(buffer *Curve) *Curve {
	if c.Degree <= 4 {
		return c
	}
	buffer.Degree = 4
	buffer.Terms[0], buffer.Terms[1] = c.Terms[0], c.Terms[1]
	for power := 2; power <= 4; power++ {
		term := append(buffer.Terms[power][:0], c.Terms[power]...)
		for k := 5; k <= c.Degree; k++ {
			addScaled(term, term, quarticOf(k)[power-2], c.Terms[k])
		}
		buffer.Terms[power] = term
	}
	return buffer
}

// quarticError writes how far Quartic is from the curve, at the two points where the gap from θ⁵ peaks.
func (c *Curve) quarticError(errors []float64) {
	const peak = 0.276
	clear(errors)
	for _, theta := range [...]float64{peak, 1 - peak} {
		var gaps [MaxDegree + 1]float64
		power := theta * theta * theta * theta
		for k := 5; k <= c.Degree; k++ {
			power *= theta
			q := quarticOf(k)
			gaps[k] = power - theta*theta*(q[0]+theta*(q[1]+theta*q[2]))
		}
		for i := range errors {
			gap := 0.0
			for k := 5; k <= c.Degree; k++ {
				gap += gaps[k] * c.Terms[k][i]
			}
			errors[i] = max(errors[i], math.Abs(gap))
		}
	}
}
