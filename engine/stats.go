package engine

import (
	"slices"
	"time"

	"github.com/simsh/simsh/engine/checkpoint"
)

// Stats is what a run has cost since the last reset.
type Stats struct {
	Frames      int
	Evaluations int // of the forces or the rate, by the integrator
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
	return stats
}

// CountEvaluation is called by a system each time that the integrator evaluates it.
func (m *Model) CountEvaluation() { m.stats.Evaluations++ }

// CountCollision is called by a system at each impact.
func (m *Model) CountCollision() { m.stats.Collisions++ }

// CountApproximation is called by a system each time that it makes an Approximation. what is a short constant clause,
// such as "an endless series of impacts was ended by sticking the bodies together". It must not be called from a worker thread.
func (m *Model) CountApproximation(what string) {
	if m.uncounted {
		return
	}
	for i := range m.stats.Approximations {
		if made := &m.stats.Approximations[i]; made.What == what {
			made.Count++
			return
		}
	}
	m.stats.Approximations = append(m.stats.Approximations, Approximation{What: what, Count: 1})
}

// keepCounts leaves evaluations and approximations uncounted until the function that it returns is called.
func (m *Model) keepCounts() (restore func()) {
	evaluations, uncounted := m.stats.Evaluations, m.uncounted
	m.uncounted = true
	return func() { m.stats.Evaluations, m.uncounted = evaluations, uncounted }
}

func (s *Stats) exchange(r *checkpoint.Record) {
	r.Count("evaluations", &s.Evaluations)
	r.Count("collisions", &s.Collisions)
	checkpoint.List(r, "approximations", &s.Approximations, func(r *checkpoint.Record, made *Approximation) {
		r.Text("what", &made.What)
		r.Count("count", &made.Count)
	})
}
