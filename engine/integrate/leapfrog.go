package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Leapfrog is the position Verlet method: drift, kick, drift.
func Leapfrog() *Method {
	return &Method{
		Name: "leapfrog", Title: "leapfrog", Order: 2, Split: true,
		About: "Half a drift, a kick, half a drift: Verlet inside out, with the force taken at the middle of the step. It too " +
			"is symplectic, exact under a constant force, and second order with drag and magnetic forces. Use it for orbits.",
		newScheme: func() scheme { return &leapfrog{} },
	}
}

type leapfrog struct{ middle, rate []float64 }

// Two passes make the kick an explicit midpoint step, which keeps the order when the force depends on the velocity.
func (l *leapfrog) step(s *Stepper) error {
	copy(s.end, s.start)
	return l.leap(s, s.t, s.h, s.problem.kickPasses(2))
}

// leap advances s.end from time t by h. It looks for v½ by substitution, starting from v₀.
//
//	x½ = x₀ + h v₀/2,  v½ = v₀ + h a(x½, v½)/2,  v₁ = v₀ + h a(x½, v½),  x₁ = x½ + h v₁/2
func (l *leapfrog) leap(s *Stepper, t, h float64, passes int) error {
	y, pairs := s.end, s.problem.Pairs
	addScaled(y[:pairs], y, h/2, y[pairs:])
	l.middle = append(l.middle[:0], y...)
	l.rate = scratch.Resize(l.rate, len(y))
	for settled := false; !settled; {
		if err := s.problem.Rate(t+h/2, l.middle, l.rate); err != nil {
			return err
		}
		passes--
		if passes == 0 || s.problem.VelocityFree {
			break
		}
		settled = true
		for i := pairs; i < s.controlled(); i++ {
			v := y[i] + h/2*l.rate[i]
			settled = settled && math.Abs(v-l.middle[i]) <= numeric.Epsilon*(math.Abs(v)+math.Abs(y[i]))
			l.middle[i] = v
		}
	}
	addScaled(y[pairs:], y[pairs:], h, l.rate[pairs:])
	addScaled(y[:pairs], y, h/2, y[pairs:])
	return nil
}

// interpolate is Verlet's where constraints or drag turn the velocity, which costs an evaluation at the end.
func (*leapfrog) interpolate(s *Stepper) error {
	s.parabolic()
	if s.problem.VelocityFree {
		return nil
	}
	s.endRate = scratch.Resize(s.endRate, len(s.end))
	if err := s.problem.Rate(s.t+s.h, s.end, s.endRate); err != nil || numeric.FirstNotFinite(s.endRate) >= 0 {
		return err
	}
	s.bendVelocities(s.endRate)
	return nil
}
