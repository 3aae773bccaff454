package world

import (
	"math/bits"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// commit writes the state at the present offset into the bodies.
func (t *trajectories) commit() {
	w := t.world
	if w.layout.flags&DoesWork != 0 || len(w.contacts.all)+len(w.layout.permanent) > 0 {
		_, _, work := w.main.linearParts(w.main.stepper.End())
		t.bookWork(work)
		clear(work) // the next step may continue from here
	}
	t.outside = scratch.Resize(t.outside, (len(w.layout.movable)+63)/64)
	clear(t.outside)
	w.workers.parallelFor(len(w.layout.movable), bodiesInBlock, commitBodies)
	for _, b := range w.layout.driven {
		b.moveToDrive(w.step.now)
	}
	for index, word := range t.outside {
		for ; word != 0; word &= word - 1 {
			w.layout.movable[64*index+bits.TrailingZeros64(word)].wrap()
		}
	}
	t.frozen = t.frozen[:0]
}

// followsMain reports whether a body's state at the end of a whole step is the main system's.
func (t *trajectories) followsMain(b *Body) bool {
	return !t.ballistic && (t.world.step.phase != traced || b.mainIndex >= 0 && t.plans[b.slot].own == 0 && !t.plans[b.slot].frozen)
}

// bookWork books the work done on each body so far, given that of the main system's whole step.
func (t *trajectories) bookWork(whole []float64) {
	w := t.world
	for _, b := range w.layout.movable {
		switch {
		case !w.step.isWhole() || !t.followsMain(b):
			if w.step.phase == traced && b.Alive() && (len(whole) > 0 || t.plans[b.slot].own > 0) {
				t.book(b, &w.account)
			}
		case len(whole) > 0:
			w.main.bookWhole(b, b.mainIndex, whole, &w.account)
		}
	}
}

func commitBodies(wk *worker, first, end int) {
	w, t := wk.world, &wk.world.paths
	isWhole := w.step.isWhole()
	endPos, endVel, _ := w.main.linearParts(w.main.stepper.End())
	for i := first; i < end; i++ {
		b := bodyAt(w.layout.movable, i, end)
		switch {
		case isWhole && t.followsMain(b):
			b.pos, b.vel = endPos[b.mainIndex], endVel[b.mainIndex]
			if b.turns() {
				b.setAttitude(w.main.endAttitude(b.angular.mainIndex))
			}
		case w.step.phase != traced: // nothing has moved yet
		case t.ballistic && t.plans[b.slot].own == 0 && !t.plans[b.slot].frozen:
			b.pos, b.vel = t.parabolaAt(b, w.step.now)
		default:
			t.commitPath(b)
		}
		if w.bounds.Wraps && w.bounds.Wrap(b.pos) != b.pos {
			t.outside[i/64] |= 1 << (i % 64)
		}
	}
}

func (t *trajectories) commitPath(b *Body) {
	s, p := &t.world.step, t.pathOf(b, new(path))
	if b.turns() && t.onPath(b) {
		b.setAttitude(t.attitudeAt(b, s.now))
	}
	switch {
	case t.plans[b.slot].frozen:
	case s.reachesEnd(p.start, p.length):
		b.pos, b.vel = p.endPos, p.endVel
	default:
		b.pos, b.vel = p.at(s.now)
	}
}

// wrap brings a body back into wrapped bounds. Falling round and round, it gains energy from nowhere,
// which the ledger puts down to gravity.
func (b *Body) wrap() {
	w := b.world
	if wrapped := w.bounds.Wrap(b.pos); wrapped != b.pos {
		w.account.addWork(gravityChannel, -b.Mass()*w.gravity.Dot(wrapped.Sub(b.pos)))
		b.pos = wrapped
		w.step.interrupt()
	}
}
