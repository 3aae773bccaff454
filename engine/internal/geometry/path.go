// Package geometry finds the first moment at which a moving point meets a rounded box. Paths are polynomials, so the
// answer is a root: exact at any speed, with no sampling for a thin wall to slip through.
package geometry

import "github.com/simsh/simsh/engine/vec"

// MaxDegree is the highest degree of a Path.
const MaxDegree = 4

// Path is Terms[0] + Terms[1]·θ + … for 0 ≤ θ ≤ 1. The terms above Degree are zero.
type Path struct {
	Degree int
	Terms  [MaxDegree + 1]vec.Vec3
}

// At is the point at θ.
func (p *Path) At(theta float64) vec.Vec3 {
	point := p.Terms[p.Degree]
	for k := p.Degree - 1; k >= 0; k-- {
		point = p.Terms[k].AddScaled(theta, point)
	}
	return point
}

// Slope is the derivative with respect to θ.
func (p *Path) Slope(theta float64) (slope vec.Vec3) {
	for k := p.Degree; k >= 1; k-- {
		slope = slope.Scale(theta).AddScaled(float64(k), p.Terms[k])
	}
	return slope
}

// Bend is the second derivative.
func (p *Path) Bend(theta float64) (bend vec.Vec3) {
	for k := p.Degree; k >= 2; k-- {
		bend = bend.Scale(theta).AddScaled(float64(k*(k-1)), p.Terms[k])
	}
	return bend
}

// Through is the path of least degree that passes through some points at the given θ, by Newton's divided differences.
func Through(thetas []float64, points []vec.Vec3) (p Path) {
	var differences [MaxDegree + 1]vec.Vec3
	copy(differences[:], points)
	for order := 1; order < len(points); order++ {
		for i := len(points) - 1; i >= order; i-- {
			differences[i] = differences[i].Sub(differences[i-1]).Div(thetas[i] - thetas[i-order])
		}
	}
	for i := len(points) - 1; i >= 0; i-- { // p = p·(θ − θᵢ) + differenceᵢ
		for k := MaxDegree; k > 0; k-- {
			p.Terms[k] = p.Terms[k-1].AddScaled(-thetas[i], p.Terms[k])
		}
		p.Terms[0] = differences[i].AddScaled(-thetas[i], p.Terms[0])
	}
	for p.Degree = MaxDegree; p.Degree > 0 && p.Terms[p.Degree] == (vec.Vec3{}); {
		p.Degree--
	}
	return p
}

// MostSpeed bounds the length of Slope.
func (p *Path) MostSpeed() (speed float64) {
	for k := 1; k <= p.Degree; k++ {
		speed += float64(k) * p.Terms[k].Len()
	}
	return speed
}

// Clip makes the path its own part that starts at θ = from and covers the given share of θ.
func (p *Path) Clip(from, share float64) {
	if from != 0 { // Taylor shift by repeated synthetic division
		for i := range p.Degree {
			for k := p.Degree - 1; k >= i; k-- {
				p.Terms[k] = p.Terms[k].AddScaled(from, p.Terms[k+1])
			}
		}
	}
	for k, scale := 1, share; k <= p.Degree; k, scale = k+1, scale*share {
		p.Terms[k] = p.Terms[k].Scale(scale)
	}
}

// Subtract makes the path relative to another.
func (p *Path) Subtract(other *Path) {
	p.Degree = max(p.Degree, other.Degree)
	for k := range other.Degree + 1 {
		p.Terms[k] = p.Terms[k].Sub(other.Terms[k])
	}
}

// Bulge bounds how far the path is from its chord at the same θ, along each axis, by the most that θᵏ departs from θ.
func (p *Path) Bulge() (bulge vec.Vec3) {
	for k := 2; k <= p.Degree; k++ {
		departure := [...]float64{2: 0.25, 3: 0.385, 4: 0.473}
		bulge = bulge.AddScaled(departure[k], p.Terms[k].Abs())
	}
	return bulge
}

// along is direction·path − level.
func (p *Path) along(direction vec.Vec3, level float64) polynomial {
	height := polynomial{degree: p.Degree}
	for k := range p.Degree + 1 {
		height.c[k] = direction.Dot(p.Terms[k])
	}
	height.c[0] -= level
	return height
}

// excess is |path|² − radius².
func (p *Path) excess(radius float64) polynomial {
	square := polynomial{degree: 2 * p.Degree}
	for i := range p.Degree + 1 {
		square.c[2*i] += p.Terms[i].Len2()
		for k := range i {
			square.c[i+k] += 2 * p.Terms[i].Dot(p.Terms[k])
		}
	}
	distance := p.Terms[0].Len()
	square.c[0] = (distance - radius) * (distance + radius)
	return square
}
