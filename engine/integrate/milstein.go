package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// Milstein is Milstein's method, in Platen's form that needs no derivatives.
func Milstein() *Method {
	return &Method{
		Name: "milstein", Title: "Milstein", Order: 1, Stochastic: true,
		About: "For an equation with noise. It adds to Euler's step the change of σ during the step, which raises the strong order " +
			"from 1/2 to 1. Each σ may depend on its own variable and on those without noise, but on no other. " +
			"If no σ depends on its variable, or there is no noise, it is euler.",
		newScheme: func() scheme { return &milstein{} },
	}
}

// CoupledNoise is the error of a Milstein step in which one entry's σ depends on another entry that has noise.
// First order would then need the Lévy areas of the two Wiener processes.
type CoupledNoise struct{ Entry int }

func (*CoupledNoise) Error() string {
	return "its noise depends on another variable that has noise"
}

type milstein struct {
	euler
	noisy               []int     // the entries whose σ is not 0
	moved, all, partial []float64 // a state, and σ with all and with some of the noisy entries moved
}

// σ ∂σ/∂y ≈ (σ(y + σ√h) − σ(y))/√h
func (m *milstein) step(s *Stepper) error {
	if s.problem.Noise == nil {
		return m.euler.step(s)
	}
	if err := s.startRate(); err != nil {
		return err
	}
	if err := s.startNoise(); err != nil {
		return err
	}
	n, sigma := len(s.start), s.noise.sigma
	m.noisy = m.noisy[:0]
	for i := range sigma {
		if sigma[i] != 0 {
			m.noisy = append(m.noisy, i)
		}
	}
	m.all, m.partial = scratch.Resize(m.all, n), scratch.Resize(m.partial, n)
	if err := m.noiseAfterMoving(s, 0, m.all); err != nil {
		return err
	}
	if err := m.checkUncoupled(s); err != nil {
		return err
	}
	s.noise.correction = scratch.Resize(s.noise.correction, n)
	for i := range sigma {
		s.noise.correction[i] = (m.all[i] - sigma[i]) / (2 * math.Sqrt(s.h))
	}
	s.AlongPath(s.h, s.problem.Noise.Increments, s.end)
	return nil
}

// noiseAfterMoving evaluates σ with each noisy entry moved by σ√h, unless its place among them has the bit set.
func (m *milstein) noiseAfterMoving(s *Stepper, bit int, sigma []float64) error {
	m.moved = append(m.moved[:0], s.start...)
	for place, i := range m.noisy {
		if place&bit == 0 {
			m.moved[i] += s.noise.sigma[i] * math.Sqrt(s.h)
		}
	}
	return s.problem.Noise.Size(s.t, m.moved, sigma)
}

// checkUncoupled moves half of the noisy entries at a time. Any two are in different halves for some bit of their places,
// so n of them take log₂ n evaluations.
func (m *milstein) checkUncoupled(s *Stepper) error {
	const roundOff = 1e-11
	differs := func(got, want float64) bool { return math.Abs(got-want) > roundOff*math.Abs(want) }
	for i, sigma := range s.noise.sigma {
		if sigma == 0 && differs(m.all[i], 0) {
			return &CoupledNoise{Entry: i}
		}
	}
	for bit := 1; bit < len(m.noisy); bit *= 2 {
		if err := m.noiseAfterMoving(s, bit, m.partial); err != nil {
			return err
		}
		for place, i := range m.noisy {
			want := s.noise.sigma[i]
			if place&bit == 0 {
				want = m.all[i]
			}
			if differs(m.partial[i], want) {
				return &CoupledNoise{Entry: i}
			}
		}
	}
	return nil
}
