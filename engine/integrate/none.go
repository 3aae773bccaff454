package integrate

// None moves nothing, so that a script can. It is not among Methods, since it solves no equation.
func None() *Method {
	return &Method{
		Name: "none", Title: "none", IsNone: true,
		About: "A world moves nothing and finds no impacts: the script does, in `update` or between steps. " +
			"Time, trails, recordings and pictures work, and studies measure the script's own loop.",
		newScheme: func() scheme { return none{} },
	}
}

type none struct{}

func (none) step(s *Stepper) error {
	copy(s.end, s.start)
	return nil
}

func (none) interpolate(s *Stepper) error {
	s.straight()
	return nil
}
