package integrate

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// Memory is what a method keeps of its last step for the next. Results depend on it, so it belongs to the state of a model.
type Memory struct {
	// The step took Length from the time Start, and reached End. End is empty if nothing is remembered.
	Start, Length float64
	End           []float64
	// Rate, unless it is empty, is f(RateTime, RateState).
	RateTime        float64
	RateState, Rate []float64
	// Own is for a StepFunc to set. It is nil at first.
	Own any
}

// Fits reports whether the lengths of the memory's vectors agree.
func (m *Memory) Fits() bool {
	return len(m.Rate) == len(m.RateState) && (len(m.Rate) == 0 || len(m.Rate) == len(m.End) && m.Length > 0)
}

func (m *Memory) forget() {
	*m = Memory{End: m.End[:0], RateState: m.RateState[:0], Rate: m.Rate[:0]}
}

// ForgetRate is for a caller that knows that the rate function has changed.
func (m *Memory) ForgetRate() { m.RateState, m.Rate = m.RateState[:0], m.Rate[:0] }

// Resume is Step, except that the method keeps its Memory if the last step ended at t and y.
// If the rate function may have changed since, call CheckMemory first.
func (s *Stepper) Resume(p *Problem, t float64, y []float64, h float64) (float64, error) {
	s.remembers = s.method.Multistep || s.method.reusesRate && p.VelocityFree
	if len(s.Memory.End) > 0 && (!s.remembers || !s.endedAt(p, t, y)) {
		s.Memory.forget()
	}
	return s.begin(p, t, y, h)
}

func (s *Stepper) endedAt(p *Problem, t float64, y []float64) bool {
	const shareOfStep = 1e-9
	m, n := &s.Memory, len(y)-p.Quadratures
	return len(m.End) == len(y) && slices.Equal(m.End[:n], y[:n]) &&
		math.Abs(m.Start+m.Length-t) <= clockTicks*math.Abs(t)+shareOfStep*m.Length
}

// CheckMemory forgets a remembered rate unless a step from t and y could use it, and the rate function still gives it.
// A function that fails there has changed.
func (s *Stepper) CheckMemory(p *Problem, t float64, y []float64) {
	m := &s.Memory
	if len(m.Rate) == 0 {
		return
	}
	s.endRate = scratch.Resize(s.endRate, len(y))
	if !s.endedAt(p, t, y) || p.Rate(m.RateTime, m.RateState, s.endRate) != nil ||
		!slices.Equal(s.endRate[p.Pairs:], m.Rate[p.Pairs:]) {
		m.ForgetRate()
	}
}

func (s *Stepper) rememberRate(t float64, y, rate []float64) {
	if m := &s.Memory; s.remembers {
		m.RateTime = t
		m.RateState = append(m.RateState[:0], y...)
		m.Rate = append(m.Rate[:0], rate...)
	}
}

// rememberStep follows a step, which may have failed.
func (s *Stepper) rememberStep(err error) {
	m := &s.Memory
	if err != nil {
		m.forget()
		return
	}
	m.Start, m.Length = s.t, s.h
	m.End = append(m.End[:0], s.end...)
}
