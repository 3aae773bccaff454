package integrate

import "github.com/simsh/simsh/engine/internal/numeric"

// ImplicitMidpoint is the implicit midpoint rule.
//
//	y₁ = y₀ + h f(t + h/2, (y₀ + y₁)/2)
func ImplicitMidpoint() *Method {
	return &Method{
		Name: "implicit_midpoint", Title: "implicit midpoint", Order: 2, Implicit: true,
		About: "Follows the slope at the middle of the step, which it finds by Newton's method. It is symplectic, and keeps " +
			"quadratic invariants, such as a spring's energy or the speed in a magnetic field, to round-off. It is stable at any " +
			"dt, but a very fast decay rings instead of dying. Use it for conservative equations that have no velocities to pair.",
		newScheme: func() scheme {
			return implicitMidpoint{newImplicit(Tableau{A: [][]float64{{0.5}}, B: []float64{1}, C: []float64{0.5}})}
		},
	}
}

type implicitMidpoint struct{ *implicit }

// The parabola that starts along the rate is exact under a constant force, but a stiff rate would fling it far away.
// Newton's matrix tames just that part of its bend.
//
//	y(θ) = y₀ + Δ θ + (θ² − θ) (I − hJ/2)⁻¹ (Δ − h f₀),  Δ = y₁ − y₀
func (m implicitMidpoint) interpolate(s *Stepper) error {
	const tolerance = 1e-10
	if err := s.startRate(); err != nil {
		return err
	}
	s.parabolaFromRate()
	terms := &s.curve.Terms
	if err := m.matrix.solve(terms[2][:s.controlled()], tolerance); err != nil {
		return err
	}
	for i, bend := range terms[2] {
		terms[1][i] = s.end[i] - s.start[i] - bend
	}
	if numeric.FirstNotFinite(terms[2]) >= 0 {
		s.straight()
	}
	return nil
}
