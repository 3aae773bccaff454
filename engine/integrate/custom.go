package integrate

// StepFunc writes to next the state at t + h, given the state y at t. It must not keep its arguments or change y.
// What it puts in memory is there at its next step, unless the state has jumped; see Memory.Own.
type StepFunc func(rate func(t float64, y, dydt []float64) error, t float64, y []float64, h float64, next []float64, memory *any) error

// FromStep is the method whose step is the function. Its order is unknown, and its curve is Hermite's cubic.
func FromStep(name string, step StepFunc) *Method {
	return &Method{Name: name, Title: name, Multistep: true, newScheme: func() scheme { return step }}
}

func (f StepFunc) step(s *Stepper) error {
	return f(s.problem.Rate, s.t, s.start, s.h, s.end, &s.Memory.Own)
}

func (StepFunc) interpolate(s *Stepper) error { return s.hermiteAfresh() }
