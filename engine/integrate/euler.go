package integrate

// Euler is the explicit Euler method.
func Euler() *Method {
	return &Method{
		Name: "euler", Title: "Euler", Order: 1, Stochastic: true,
		About: "Follows the slope at the start of the step. Halving dt only halves the error, and every oscillation " +
			"or orbit gains energy without limit. Use it to see what numerical error looks like. " +
			"With noise it is the Euler-Maruyama method.",
		newScheme: func() scheme { return euler{} },
	}
}

type euler struct{}

// y₁ = y₀ + h f(t, y₀) + σ(t, y₀) ΔW
func (euler) step(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	if s.problem.Noise == nil {
		s.problem.Loops.AddScaled(s.end, s.start, s.h, s.rate)
		return nil
	}
	if err := s.startNoise(); err != nil {
		return err
	}
	s.AlongPath(s.h, s.problem.Noise.Increments, s.end)
	return nil
}

func (euler) interpolate(s *Stepper) error {
	s.straight()
	return nil
}
