package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Verlet is the velocity Verlet method: kick, drift, kick.
func Verlet() *Method {
	return &Method{
		Name: "verlet", Title: "Verlet", Order: 2, Split: true, StabilityLimit: 2, reusesRate: true,
		About: "Half a kick, a drift, half a kick. It is exact under a constant force, and symplectic: energy does not " +
			"drift however long the run. It stays second order with drag and magnetic forces. The usual choice for mechanics.",
		newScheme: func() scheme { return &verlet{} },
	}
}

type verlet struct{ first []float64 } // a₀, kept while the stepper's rate becomes that at the end

// The second kick needs v₁, which is not known yet. Euler's estimate of it keeps the order.
//
//	x₁ = x₀ + h (v₀ + h a₀/2),  v₁ = v₀ + h (a₀ + a(x₁, v₀ + h a₀))/2
func (v *verlet) step(s *Stepper) error {
	if len(s.Memory.Rate) > 0 {
		s.rate = append(s.rate[:0], s.Memory.Rate...)
	} else if !s.continues || !s.problem.VelocityFree {
		if err := s.startRate(); err != nil {
			return err
		}
	}
	pairs, h := s.problem.Pairs, s.h
	for i := range pairs {
		s.end[i] = s.start[i] + h*(s.start[pairs+i]+h/2*s.rate[pairs+i])
	}
	if s.problem.VelocityFree && !s.problem.Gyroscopic { // The estimate is not needed, nor the room for a₀.
		addScaled(s.end[pairs:], s.start[pairs:], h/2, s.rate[pairs:])
		err := s.problem.Rate(s.t+h, s.end, s.rate)
		s.rememberRate(s.t+h, s.end, s.rate)
		addScaled(s.end[pairs:], s.end[pairs:], h/2, s.rate[pairs:])
		return err
	}
	addScaled(s.end[pairs:], s.start[pairs:], h, s.rate[pairs:])
	v.first = append(v.first[:0], s.rate[pairs:]...)
	for passes, settled := s.problem.kickPasses(1), false; passes > 0 && !settled; passes-- {
		if err := s.problem.Rate(s.t+h, s.end, s.rate); err != nil {
			return err
		}
		settled = true
		for i := pairs; i < len(s.end); i++ {
			kicked := s.start[i] + h/2*(v.first[i-pairs]+s.rate[i])
			settled = settled && passes > 1 &&
				(i >= s.controlled() || math.Abs(kicked-s.end[i]) <= numeric.Epsilon*(math.Abs(kicked)+math.Abs(s.start[i])))
			s.end[i] = kicked
		}
	}
	return nil
}

func (*verlet) interpolate(s *Stepper) error {
	s.parabolic()
	s.bendVelocities(s.rate)
	return nil
}

// suspicion looks for an acceleration that changes too fast for the distance covered. On a spring the two sides are in the
// ratio (ωh)², which is 4 at the limit.
//
//	h² (a₁ − a₀) = 2 (h (v₀ + v₁) − 2 (x₁ − x₀))
func (*verlet) suspicion(s *Stepper) (signs Suspicion) {
	pairs, h := s.problem.Pairs, s.h
	before, after := s.start[pairs:2*pairs], s.end[pairs:2*pairs]
	for i, x := range s.start[:pairs] {
		moved := s.end[i] - x
		change := 2 * math.Abs(h*(before[i]+after[i])-2*moved)
		if change <= abruptShare*math.Abs(moved) {
			continue
		}
		if !(change <= 3*math.Abs(moved)) {
			signs.Instability = max(signs.Instability, significant(change, x))
		}
		signs.noteAbrupt(pairs+i, significant(change, x)/h, before[i], 2*(moved/h-before[i]))
	}
	return signs
}
