package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// MaxDegree is the highest degree of a Curve.
const MaxDegree = 7

// Curve is the state through one step, as a polynomial in the fraction θ of the step:
//
//	y(θ) = Terms[0] + Terms[1]·θ + … + Terms[Degree]·θ^Degree
//
// It is as accurate as its method, and no more: Euler's curve is Euler's straight line.
type Curve struct {
	Degree int
	Terms  [MaxDegree + 1][]float64
}

// At writes the state at the fraction theta of the step to y.
func (c *Curve) At(theta float64, y []float64) {
	copy(y, c.Terms[c.Degree])
	for k := c.Degree - 1; k >= 0; k-- {
		addScaled(y, c.Terms[k], theta, y)
	}
}

// shapeCurve readies the curve's terms above the constant one for filling.
func (s *Stepper) shapeCurve(degree int) *[MaxDegree + 1][]float64 {
	s.curve.Degree = degree
	s.curve.Terms[0] = s.start
	for k := 1; k <= degree; k++ {
		s.curve.Terms[k] = scratch.Resize(s.curve.Terms[k], len(s.start))
	}
	return &s.curve.Terms
}

// straight joins the ends of the step by a line.
func (s *Stepper) straight() {
	addScaled(s.shapeCurve(1)[1], s.end, -1, s.start)
}

// parabolic starts each position along its velocity and bends it to its end, and joins the rest by lines.
// Under a constant force this is where a shorter step of a split method would have ended.
//
//	x(θ) = x₀ + h v₀ θ + (x₁ − x₀ − h v₀) θ²
func (s *Stepper) parabolic() {
	terms, pairs := s.shapeCurve(2), s.problem.Pairs
	addScaled(terms[1], s.end, -1, s.start)
	clear(terms[2])
	for i := range pairs {
		drift := s.h * s.start[pairs+i]
		terms[1][i], terms[2][i] = drift, terms[1][i]-drift
	}
}

// bendVelocities follows parabolic, and makes each velocity end along its rate. On a line, every step that an event cuts would lose energy.
//
//	v(θ) = v₀ + h a₀ θ + h (a₁ − a₀) θ²/2
func (s *Stepper) bendVelocities(endRate []float64) {
	linear, square := s.curve.Terms[1], s.curve.Terms[2]
	for i := s.problem.Pairs; i < len(s.end); i++ {
		if bend := s.h*endRate[i] - linear[i]; math.Abs(bend) > roundOffShare*(math.Abs(s.start[i])+math.Abs(s.end[i])) {
			linear[i] -= bend
			square[i] = bend
		}
	}
}

// parabolaFromRate is the parabola that starts along s.rate.
//
//	y(θ) = y₀ + h f₀ θ + (y₁ − y₀ − h f₀) θ²
func (s *Stepper) parabolaFromRate() {
	terms := s.shapeCurve(2)
	for i, start := range s.start {
		first := s.h * s.rate[i]
		terms[1][i], terms[2][i] = first, s.end[i]-start-first
	}
}

// cubic matches the state and its rate at both ends. It needs s.rate.
//
//	y(θ) = y₀ + h f₀ θ + (3Δ − 2h f₀ − h f₁) θ² + (h f₀ + h f₁ − 2Δ) θ³,  Δ = y₁ − y₀
func (s *Stepper) cubic(endRate []float64) {
	terms := s.shapeCurve(3)
	for i, start := range s.start {
		change, first, last := s.end[i]-start, s.h*s.rate[i], s.h*endRate[i]
		terms[1][i], terms[2][i], terms[3][i] = first, 3*change-2*first-last, first+last-2*change
	}
}

// hermite is cubic with the rate evaluated at the end, or a line if the step has left the rate's domain.
func (s *Stepper) hermite() error {
	s.endRate = scratch.Resize(s.endRate, len(s.end))
	if err := s.problem.Rate(s.t+s.h, s.end, s.endRate); err != nil {
		return err
	}
	s.cubic(s.endRate)
	if numeric.FirstNotFinite(s.curve.Terms[3]) >= 0 {
		s.straight()
	}
	return nil
}

// hermiteAfresh is hermite for a method whose step does not evaluate s.rate.
func (s *Stepper) hermiteAfresh() error {
	if err := s.startRate(); err != nil {
		return err
	}
	return s.hermite()
}

// startRate evaluates s.rate.
func (s *Stepper) startRate() error {
	s.rate = scratch.Resize(s.rate, len(s.start))
	return s.problem.Rate(s.t, s.start, s.rate)
}
