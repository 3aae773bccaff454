package engine

import (
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// exchangeAttached holds a whole checkpoint of each attached model. It comes last, since each has its own Shared.
func (m *Model) exchangeAttached(r *checkpoint.Record, extras Extras) {
	attached, records := ExchangeRoster(m, r, "attached", "an attachment", &m.attachments.parts, nil)
	for i, a := range attached {
		if r.Err() != nil {
			return
		}
		a.exchange(records[i])
		own := Extras{Methods: extras.Methods}
		if extras.Attached != nil {
			own = extras.Attached(a.other)
		}
		r.Shared = nil
		r.Fail(a.enter(func(a *Attachment) error { return a.other.exchangeAsPart(records[i].Child("model"), own) }))
	}
}

func (a *Attachment) exchange(r *checkpoint.Record) {
	checkpoint.Staged(r, &a.framesAhead, func(frames *int) {
		signed := float64(*frames)
		r.Number("frames_ahead", &signed)
		*frames = int(signed)
		r.Require(float64(*frames) == signed, "frames_ahead")
	})
	checkpoint.Staged(r, &a.timeAhead, func(t *float64) {
		r.Number("time_ahead", t)
		r.Require(numeric.Finite(*t), "time_ahead")
	})
	checkpoint.Staged(r, &a.followedSeed, func(seed *uint64) { r.Seed("followed_seed", seed) })
}

func (m *Model) exchangeAsPart(r *checkpoint.Record, extras Extras) error {
	system, err := m.storable()
	if err != nil {
		return err
	}
	if !r.Restoring() {
		return m.saveTo(r, system, extras)
	}
	// The changes are made after the model has been left, and the next reset must take them back.
	r.Later(func() { m.transient = true })
	err = m.restoreFrom(r, system, extras)
	r.Later(func() { m.transient = false })
	return err
}
