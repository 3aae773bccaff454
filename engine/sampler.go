package engine

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/table"
)

// Sampler looks at a model as it runs, and must not change it. A sample that falls at the end of a frame is
// taken after PostprocessFrame, and one inside a frame is read from the step without cutting it.
type Sampler struct {
	Handle
	take     func() error
	interval float64   // 0 for each frame
	times    []float64 // if not nil, the only times wanted
	eachStep bool

	columns []table.Column // of a recording

	begun          bool
	origin, latest float64
	taken          int // for eachStep, the model's count of steps at the last sample
}

// Sample calls take with the starting state, then after each frame or, if interval is not 0, at each multiple
// of it, and at the moment of a stop.
func (m *Model) Sample(interval float64, take func() error) (*Sampler, error) {
	sampler := &Sampler{take: take, interval: interval}
	if interval != 0 {
		if err := m.checkInterval(interval); err != nil {
			return nil, err
		}
	}
	m.samplers.Add(m, sampler)
	return sampler, nil
}

// SampleSteps is Sample at the end of each of the integrator's steps.
func (m *Model) SampleSteps(take func() error) *Sampler {
	sampler := &Sampler{take: take, eachStep: true}
	m.samplers.Add(m, sampler)
	return sampler
}

// SampleAt calls take once for each of the times, which must not decrease, as the model reaches it.
func (m *Model) SampleAt(times []float64, take func() error) *Sampler {
	sampler := &Sampler{take: take, times: append([]float64{}, times...)}
	m.samplers.Add(m, sampler)
	return sampler
}

// next is the time of the next sample that has a set time.
func (s *Sampler) next() float64 {
	switch {
	case s.taken < len(s.times):
		return s.times[s.taken]
	case s.interval != 0 && s.begun:
		return s.origin + float64(s.taken)*s.interval
	}
	return math.Inf(1)
}

func (s *Sampler) dueWithinFrame(m *Model) bool {
	if s.eachStep {
		return s.begun && s.taken != m.stats.Steps
	}
	return m.clock.reached(s.next())
}

func (s *Sampler) dueAtFrameEnd(m *Model) bool {
	return s.dueWithinFrame(m) || s.times == nil && s.latest != m.Time() && (s.interval == 0 && !s.eachStep || m.Stopped())
}

func (s *Sampler) rewind() { s.begun, s.taken = false, 0 }

func (m *Model) sampleWithinFrame() error {
	due := func(s *Sampler) bool { return s.dueWithinFrame(m) }
	if !slices.ContainsFunc(m.samplers.Live(), due) {
		return nil
	}
	return m.onPath(func() error { return m.sample(due) })
}

// sample takes a sample now for each sampler that is due.
func (m *Model) sample(due func(*Sampler) bool) error {
	live := m.samplers.Live()
	if !slices.ContainsFunc(live, due) {
		return nil
	}
	m.watching = true
	defer func() { m.watching = false }()
	for _, s := range live {
		if s.Alive() && due(s) {
			if err := s.sample(m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Sampler) sample(m *Model) error {
	if s.times == nil {
		if err := s.take(); err != nil {
			return err
		}
	}
	if !s.begun {
		s.begun = true
		s.origin = m.Time()
	}
	s.latest = m.Time()
	if s.eachStep {
		s.taken = m.stats.Steps
	}
	for ; m.clock.reached(s.next()); s.taken++ {
		if s.times != nil {
			if err := s.take(); err != nil {
				return err
			}
		}
	}
	return nil
}
