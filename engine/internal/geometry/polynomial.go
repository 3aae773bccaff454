package geometry

import "math"

// polynomial is c[0] + c[1]·θ + … on 0 ≤ θ ≤ 1. It has room for the square of a Path.
type polynomial struct {
	degree int
	c      [2*MaxDegree + 1]float64
}

func (p *polynomial) trim() {
	for p.degree > 0 && p.c[p.degree] == 0 {
		p.degree--
	}
}

func (p *polynomial) at(theta float64) (value, slope float64) {
	for k := p.degree; k >= 0; k-- {
		value, slope = value*theta+p.c[k], slope*theta+value
	}
	return value, slope
}

func (p *polynomial) negate() {
	for k := range p.c[:p.degree+1] {
		p.c[k] = -p.c[k]
	}
}

// keepsSign is a quick proof that there is no root: the constant term outweighs all that oppose it.
func (p *polynomial) keepsSign() bool {
	low, high := p.c[0], p.c[0]
	for _, c := range p.c[1 : p.degree+1] {
		if c < 0 {
			low += c
		} else {
			high += c
		}
	}
	return low > 0 || high < 0
}

// points is some values of θ in order. It is an array so that the recursion allocates nothing.
type points struct {
	count int
	at    [2*MaxDegree + 1]float64
}

func (p *points) add(theta float64) { p.at[p.count], p.count = theta, p.count+1 }

// roots is the points inside (0, 1) where the sign changes. Each lies between two turns, which are the slope's roots.
func (p *polynomial) roots() (roots points) {
	if p.degree == 0 || p.keepsSign() {
		return roots
	}
	if p.degree == 2 && p.c[0] > 0 && p.c[1] < 0 && p.c[2] > 0 {
		// The usual impact. In this form neither root is a difference of near numbers.
		if b, c := p.c[1]/p.c[0], p.c[2]/p.c[0]; b*b < math.MaxFloat64 {
			q := (math.Sqrt(b*b-4*c) - b) / 2
			for _, root := range [...]float64{1 / q, q / c} {
				if root < 1 && b*b > 4*c {
					roots.add(root)
				}
			}
			return roots
		}
	}
	slope := polynomial{degree: p.degree - 1}
	for k := 1; k <= p.degree; k++ {
		slope.c[k-1] = float64(k) * p.c[k]
	}
	edges := slope.roots()
	edges.add(1)
	from, before := 0.0, p.c[0]
	for _, to := range edges.at[:edges.count] {
		after, _ := p.at(to)
		if before < 0 && after > 0 || before > 0 && after < 0 {
			roots.add(p.refine(from, to, before > 0))
		}
		if after != 0 {
			from, before = to, after
		}
	}
	return roots
}

// firstDip is the first θ at which the polynomial goes below zero. One that starts below zero, as a gap does
// after round-off or in an overlap, is measured from where it starts.
func (p *polynomial) firstDip() (float64, bool) {
	p.trim()
	if p.c[0] <= 0 {
		// Dividing by θ leaves the sign, and exposes the term that decides how the polynomial sets off.
		for p.c[0] = 0; p.c[0] == 0 && p.degree > 0; p.degree-- {
			copy(p.c[:], p.c[1:p.degree+1])
		}
		if p.c[0] <= 0 {
			return 0, p.c[0] < 0
		}
	}
	roots := p.roots()
	return roots.at[0], roots.count > 0
}

// refine finds the one root between two points, by Newton's method kept inside the bracket.
func (p *polynomial) refine(low, high float64, falling bool) float64 {
	const mostTries = 200 // enough for bisection alone to reach any root above 1e-44
	theta := low + (high-low)/2
	for range mostTries {
		value, slope := p.at(theta)
		if value > 0 == falling {
			low = theta
		} else {
			high = theta
		}
		next := theta - value/slope
		if value == 0 || math.Abs(next-theta) <= 0x1p-53*theta {
			break
		}
		if !(next > low && next < high) {
			next = low + (high-low)/2
		}
		if next <= low || next >= high {
			break
		}
		theta = next
	}
	return theta
}
