package engine

import (
	"slices"
	"time"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/integrate"
)

// Stats is what a run has cost since the last reset.
type Stats struct {
	Frames      int
	Evaluations int // of the forces or the rate, by the integrator
	Steps       int // accepted ones, whole or cut short by an event
	Rejected    int // attempts at a step that an adaptive integrator gave up
	Collisions  int
	Phases      [PhaseCount]time.Duration // in hooks
	Total       time.Duration             // in Run and Step, less any waiting for the wall clock
	// Approximations are in the order in which each was first made.
	Approximations []Approximation
}

// Approximation is a departure from the model's equations whose error need not vanish as dt does.
// Finer runs that make it too may agree and still be wrong.
type Approximation struct {
	What  string
	Count int
}

// Physics is the time spent outside hooks: integration, impacts, events and recording.
func (s Stats) Physics() time.Duration {
	rest := s.Total
	for _, spent := range s.Phases[:PostprocessSimulation] {
		rest -= spent
	}
	return max(rest, 0)
}

// Stats is the cost of the present run.
func (m *Model) Stats() Stats {
	stats := m.stats
	stats.Frames = m.clock.frames
	stats.Approximations = slices.Clone(stats.Approximations)
	for _, a := range m.attachments.parts.Restorable() {
		for _, made := range a.other.Stats().Approximations {
			stats.addApproximation(made)
		}
	}
	return stats
}

// CountEvaluation is called by a system each time that the integrator evaluates it.
func (m *Model) CountEvaluation() { m.stats.Evaluations++ }

// CountEvaluations is for several at once.
func (m *Model) CountEvaluations(n int) { m.stats.Evaluations += n }

// CountStep is called by a Flow when a step ends, or is cut short after it has moved.
func (m *Model) CountStep() { m.stats.Steps++ }

// CountRejected is called by a Flow after the stepper has taken a step.
func (m *Model) CountRejected(stepper *integrate.Stepper) {
	if !m.uncounted {
		m.stats.Rejected += stepper.Rejected()
	}
}

// CountCollision is called by a system at each impact.
func (m *Model) CountCollision() { m.stats.Collisions++ }

// CountApproximation is called by a system each time that it makes an Approximation. what is a short constant clause,
// such as "an endless series of impacts was ended by sticking the bodies together". It must not be called from a worker thread.
func (m *Model) CountApproximation(what string) {
	if !m.uncounted {
		m.stats.addApproximation(Approximation{What: what, Count: 1})
	}
}

func (s *Stats) addApproximation(more Approximation) {
	for i := range s.Approximations {
		if made := &s.Approximations[i]; made.What == more.What {
			made.Count += more.Count
			return
		}
	}
	s.Approximations = append(s.Approximations, more)
}

// keepCounts leaves evaluations and approximations uncounted until the function that it returns is called.
func (m *Model) keepCounts() (restore func()) {
	evaluations, uncounted := m.stats.Evaluations, m.uncounted
	m.uncounted = true
	return func() { m.stats.Evaluations, m.uncounted = evaluations, uncounted }
}

func (s *Stats) exchange(r *checkpoint.Record) {
	r.Count("evaluations", &s.Evaluations)
	r.Count("steps", &s.Steps)
	r.Count("rejected", &s.Rejected)
	r.Count("collisions", &s.Collisions)
	checkpoint.List(r, "approximations", &s.Approximations, func(r *checkpoint.Record, made *Approximation) {
		r.Text("what", &made.What)
		r.Count("count", &made.Count)
	})
}
