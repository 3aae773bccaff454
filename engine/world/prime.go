package world

import (
	"math"
	"slices"
)

// A lagging axis bears the last step's force, and a run's first step has none. Without an estimate, a block that starts
// on the floor would be seen to fall by every event and recording inside its first two frames.

func (w *World) anyTieLags() bool {
	return slices.ContainsFunc(w.contacts, (*tie).lags) || slices.ContainsFunc(w.layout.rigid, (*tie).lags)
}

// HasConstraintNoise implements engine.ConstraintNoiser.
func (f flow) HasConstraintNoise() bool { return len(f.contacts) > 0 || f.anyTieLags() }

// prime gives the lagging axes the forces that they would bear if the present accelerations lasted for a step.
// In a step, a heap is left to settle by itself.
func (w *World) prime() error {
	held := &w.main.held
	held.gather(w, w.layout.movable, anyTie)
	for _, t := range held.ties {
		if t.lags() {
			clear(t.loads)
			w.aim(t)
		}
	}
	if err := w.lookAtTies(); err != nil {
		return err
	}
	held.gather(w, w.layout.movable, anyTie)
	for index := range held.ends {
		if c := held.at(index); (!c.isHeap() || !w.step.active) && slices.ContainsFunc(c.ties, (*tie).lags) {
			w.primeCluster(&c, w.DT())
		}
	}
	return nil
}

func (w *World) primeCluster(c *cluster, h float64) {
	rows, free := w.pose(c, everyRole), w.look.accelerations(c)
	for i := range rows {
		row, p := &rows[i], &w.posed[i]
		gain := h * row.Along(&free[row.A], &free[row.B])
		// What a blow or a motor of unlimited effort does at once is no lasting force.
		switch p.role {
		case smooth:
			row.Least = -p.load().force * h
		case pressing, stop:
			rate := max(p.rate, 0) + gain
			row.Target = -rate - closingFor(p.gap, 0, 0, h)
		case rubbing:
			row.Target = -p.rate - gain
		case motor:
			if row.Target, row.Least, row.Most = -gain, -p.bend*h, p.bend*h; !math.IsInf(p.bend, 1) {
				row.Target += p.gap - p.rate
			}
		}
	}
	w.solve()
	for i := range rows {
		if p := &w.posed[i]; p.role&lagging != 0 {
			p.load().force, p.load().mean = rows[i].Lambda/h, rows[i].Lambda/h
		}
	}
	w.shareOut(c)
}
