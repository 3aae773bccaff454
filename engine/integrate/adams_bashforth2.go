package integrate

import "github.com/simsh/simsh/engine/internal/scratch"

// AdamsBashforth2 is the explicit two-step Adams method.
func AdamsBashforth2() *Method {
	return &Method{
		Name: "adams_bashforth2", Title: "Adams-Bashforth", Order: 2, Multistep: true,
		About: "Extrapolates from this step's slope and the last one's, so it is second order for one evaluation a step. " +
			"With no past to use, at the start or after the state or the law has been changed, it takes a step of heun. " +
			"On a decay it is stable only for steps half as long as Euler's. Use it as the simplest multistep method.",
		newScheme: func() scheme { return adamsBashforth2{} },
	}
}

type adamsBashforth2 struct{}

// With k the length of the step before:
//
//	y₁ = y₀ + h (f₀ + (f₀ − f₋₁) h/2k)
func (adamsBashforth2) step(s *Stepper) error {
	// After a far shorter step, f₀ − f₋₁ would be mostly round-off.
	const mostStretch = 1000
	if err := s.startRate(); err != nil {
		return err
	}
	past := &s.Memory
	if len(past.Rate) > 0 && s.h <= mostStretch*past.Length {
		share := s.h / (2 * past.Length)
		for i, rate := range s.rate {
			s.end[i] = s.start[i] + s.h*(rate+share*(rate-past.Rate[i]))
		}
	} else {
		s.endRate = scratch.Resize(s.endRate, len(s.start))
		addScaled(s.end, s.start, s.h, s.rate)
		if err := s.problem.Rate(s.t+s.h, s.end, s.endRate); err != nil {
			return err
		}
		for i, rate := range s.rate {
			s.end[i] = s.start[i] + s.h/2*(rate+s.endRate[i])
		}
	}
	s.rememberRate(s.t, s.start, s.rate)
	return nil
}

func (adamsBashforth2) interpolate(s *Stepper) error {
	s.parabolaFromRate()
	return nil
}
