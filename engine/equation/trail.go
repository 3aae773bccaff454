package equation

import (
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
)

const (
	// TrailFrames is how many frames a Trail holds.
	TrailFrames = 2000
	// MaxTrailVariables is a new Trail's Limit.
	MaxTrailVariables = 12
)

// Trail records the last frames of an equation's state, for pictures. Column 0 is the time, and column i is variable i − 1.
type Trail struct {
	// Limit is the size of the largest state for which it records anything.
	Limit int

	state   *State
	rows    []float64
	sampler *engine.Sampler
}

// NewTrail returns a trail that is not yet enabled.
func NewTrail(state *State) *Trail { return &Trail{state: state, Limit: MaxTrailVariables} }

// Fits reports whether the state is within the Limit.
func (t *Trail) Fits() bool { return len(t.state.values) <= t.Limit }

func (t *Trail) width() int { return 1 + len(t.state.Values()) }

// Enabled reports whether the trail is recording.
func (t *Trail) Enabled() bool { return t.sampler != nil }

// SetEnabled starts recording, or stops it and drops what was recorded.
func (t *Trail) SetEnabled(on bool) (err error) {
	switch {
	case t.Enabled() && !on:
		t.sampler.Remove()
		t.rows, t.sampler = nil, nil
	case !t.Enabled() && on && t.Fits():
		t.sampler, err = t.state.model.Sample(0, t.record)
	}
	return err
}

func (t *Trail) record() error {
	model := t.state.model
	if model.Frames() == 0 {
		t.rows = t.rows[:0]
	} else if len(t.rows) == 2*TrailFrames*t.width() {
		t.rows = slices.Delete(t.rows, 0, TrailFrames*t.width())
	}
	t.rows = append(append(t.rows, model.Time()), t.state.Values()...)
	return nil
}

// Column returns the recent values of a column, ending with the present one.
func (t *Trail) Column(column int) (values []float64) {
	now := append([]float64{t.state.model.Time()}, t.state.Values()...)
	first := max(len(t.rows)-TrailFrames*len(now), 0)
	for row := range slices.Chunk(t.rows[first:], len(now)) {
		if row[0] < now[0] { // After a reset the rows are those of the run before.
			values = append(values, row[column])
		}
	}
	return append(values, now[column])
}

// Exchange saves the trail to a checkpoint, or restores it from one.
func (t *Trail) Exchange(r *checkpoint.Record) {
	checkpoint.Staged(r, &t.rows, func(rows *[]float64) {
		r.Series("trail", rows)
		r.Require(len(*rows)%t.width() == 0, "trail")
	})
}
