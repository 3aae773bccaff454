package integrate

import (
	"github.com/simsh/simsh/engine/internal/bulk"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// tiny stands in for the size of a variable that is zero. It is below any physical size, and its square is not 0.
const tiny = 1e-150

// Stepper takes steps with one method. Once it has grown to the size of the problem it allocates nothing.
type Stepper struct {
	// Hint is the length that an adaptive method will try next, or 0 for it to choose. Results depend on it,
	// so it belongs to the state of a model.
	Hint float64
	// Memory is kept by Resume and Continue.
	Memory Memory

	method       *Method
	scheme       scheme
	problem      *Problem
	t, h         float64
	start, end   []float64
	continues    bool // the step starts where the last one ended, under the same law
	remembers    bool // the step is noted in Memory
	rejected     int  // attempts at the step
	worst        int  // the entry that last fell furthest short of a tolerance
	stalledSteps int  // in a row; see stallShare
	atJump       bool // the step is Euler's, because the rate jumps in it
	tolerance    tolerance
	noise        noiseTerms
	spare        [4][]float64 // for looking at the rate between attempts

	curve        Curve
	interpolated bool
	rate         []float64 // f(t, start), for the methods that use hermite
	endRate      []float64
}

// NewStepper is a stepper for the method.
func NewStepper(method *Method) *Stepper {
	return &Stepper{method: method, scheme: method.newScheme()}
}

// Method is the method that the stepper uses.
func (s *Stepper) Method() *Method { return s.method }

// Step advances y from time t by h, and returns the length taken: h itself, or less if the method is adaptive.
// It copies y, unless that is End, and leaves the result in End. A result that is not finite is for the caller to report.
func (s *Stepper) Step(p *Problem, t float64, y []float64, h float64) (float64, error) {
	s.Memory.forget()
	s.remembers = s.method.Multistep
	return s.begin(p, t, y, h)
}

func (s *Stepper) begin(p *Problem, t float64, y []float64, h float64) (float64, error) {
	if len(y) > 0 && len(y) == len(s.end) && &y[0] == &s.end[0] {
		s.start, s.end = s.end, s.start
	} else {
		s.start = append(s.start[:0], y...)
	}
	s.stalledSteps = 0
	s.tolerance.noise = s.tolerance.noise[:0]
	return s.step(p, t, h, false)
}

// StartBuffer is a place for the y of the next Step, which spares a large problem one copy of its state.
// Writing to it spoils the last step's Curve, but not its End.
func (s *Stepper) StartBuffer(size int) []float64 {
	s.start = scratch.Resize(s.start, size)
	return s.start
}

// Continue is Step from End. The caller promises that the rate function is as it was, so the method may
// reuse what it knows of it.
func (s *Stepper) Continue(t, h float64) (float64, error) {
	s.start, s.end = s.end, s.start
	return s.step(s.problem, t, h, !s.atJump)
}

func (s *Stepper) step(p *Problem, t, h float64, continues bool) (float64, error) {
	s.problem = p
	s.t = t
	s.h = h
	s.continues = continues
	s.rejected = 0
	s.interpolated, s.atJump = false, false
	s.end = scratch.Resize(s.end, len(s.start))
	if s.method.Implicit && p.Stencil == nil {
		if err := s.method.Fits(s.controlled()); err != nil {
			return 0, err
		}
	}
	if s.method.Adaptive || s.method.Implicit {
		s.setTolerance()
	}
	err := s.scheme.step(s)
	if s.remembers {
		s.rememberStep(err)
	}
	return s.h, err
}

// Rejected counts the attempts that an adaptive method gave up in the last step.
func (s *Stepper) Rejected() int { return s.rejected }

// controlled counts the entries that are not quadratures.
func (s *Stepper) controlled() int { return len(s.start) - s.problem.Quadratures }

// Start is the state before the last step, valid until the next.
func (s *Stepper) Start() []float64 { return s.start }

// End is the state after the last step, valid until the next.
func (s *Stepper) End() []float64 { return s.end }

// Curve is the path of the last step, valid until the next. Making it may evaluate the rate.
func (s *Stepper) Curve() (*Curve, error) {
	if s.atJump {
		s.straight()
	} else if !s.interpolated {
		if err := s.scheme.interpolate(s); err != nil {
			return nil, err
		}
		s.interpolated = true
	}
	return &s.curve, nil
}

// Failure is a step that a method could not take, through no fault of the rate function.
type Failure struct {
	Reason string
	Entry  int // of y: the one most to blame
}

func (f *Failure) Error() string { return f.Reason }

func resizeEach(vectors [][]float64, n int) {
	for i := range vectors {
		vectors[i] = scratch.Resize(vectors[i], n)
	}
}

// addScaled sets sum = y + h·rate.
func addScaled(sum, y []float64, h float64, rate []float64) { bulk.AddScaled(sum, y, h, rate) }
