package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// A pair that already has a manifold gets no events. Its impacts are resolved at the end of the step.

// noteFirstImpulse reports whether an impulse is a speculative contact's first, and hard enough to tell of.
func (c *constraintState) noteFirstImpulse(impulse, closing float64) bool {
	if c.touched || !(impulse > 0) {
		return false
	}
	c.touched = true
	return closing > c.a.world.step.fall+roundOff*norm1(c.a.vel)
}

func (p pairing) deferredImpact(normal, at vec.Vec3, closing, impulse float64) collision {
	return collision{pairing: p, normal: normal, point: at, closing: closing, impulse: impulse}
}

// resolveAhead bounces each contact that has restitution and a point about to strike hard, as when a rocking
// box comes down on its other edge. The impact is taken now, up to a step early.
func (r *impactResolver) resolveAhead() {
	w, contacts := r.world, r.world.contacts.all
	// Among few contacts each is looked at after the impacts before it. Among many, what those cause waits for the next step.
	many := w.solver.passes() <= constraint.FewPasses
	if many {
		r.urgent = scratch.Resize(r.urgent, len(contacts))
		w.workers.parallelFor(len(contacts), constraintsInBlock, markUrgentContacts)
	}
	for i, c := range contacts {
		if many && !r.urgent[i] {
			continue
		}
		if closing, normal := w.workers.main.fastestPoint(c); closing > 0 {
			result := collision{pairing: c.pairing, normal: normal, closing: closing}
			changes := r.applyImpulses(c, (*constraintState).isPermanent, c.restitution(), w.model.DT(), &result)
			r.deferred = append(r.deferred, result)
			r.releaseDisturbed(c.pairing, changes, math.Inf(1))
			c.touched = true
		}
	}
}

func markUrgentContacts(wk *worker, first, end int) {
	for i := first; i < end; i++ {
		closing, _ := wk.fastestPoint(wk.world.contacts.all[i])
		wk.world.impacts.urgent[i] = closing > 0
	}
}

// fastestPoint describes the fastest of a contact's points that are about to strike hard. With none, nothing is closing.
func (wk *worker) fastestPoint(c *constraintState) (fastest float64, normal vec.Vec3) {
	if !c.active || !c.hasManifold || c.restitution() == 0 {
		return 0, normal
	}
	s, dt := &wk.world.step, wk.world.model.DT()
	a, b := wk.posesOf(c.pairing)
	for i, row := range wk.rowsOf(c, a, b, constraint.Normal) {
		closing, before := -row.Along(&a.Motion, &b.Motion), -c.loads[i].rate
		gained := max(s.fall, math.Abs(closing-before)*dt/max(s.end-s.start, dt/100))
		if row.Kind == constraint.Normal && c.restitution()*min(closing, before) > gained && row.Gap < closing*dt && closing > fastest {
			fastest, normal = closing, row.Linear
		}
	}
	return fastest, normal
}

func (r *impactResolver) reportDeferred() error {
	defer func() { r.deferred = r.deferred[:0] }()
	for i := range r.deferred {
		if c := &r.deferred[i]; c.a.Alive() && (c.b == nil || c.b.Alive()) {
			if err := r.report(c); err != nil {
				return err
			}
		}
	}
	return nil
}
