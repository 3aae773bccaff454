package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// In a pile, a pair that has a contact gets no events. Its impacts are resolved at the end of the step.

// noteFirstImpulse reports whether an impulse is a speculative contact's first, and hard enough to tell of.
func (c *constraintState) noteFirstImpulse(impulse, closing float64) bool {
	if c.touched || !(impulse > 0) {
		return false
	}
	c.touched = true
	return closing > c.fall()+roundOff*norm1(c.a.vel)
}

func (p pairing) deferredImpact(normal, at vec.Vec3, closing, impulse float64) collision {
	return collision{pairing: p, normal: normal, point: at, closing: closing, impulse: impulse}
}

// bookPileWork enters the work that a pile's contact has done up to an impact, which changed its bodies' motions.
// If the contact ends, its forces are taken off their paths.
func (r *impactResolver) bookPileWork(c *constraintState, changes []constraint.Motion, ends bool) {
	w := r.world
	var sum constraint.Jacobian
	a, b := w.workers.main.posesOf(c.pairing)
	c.sumManifoldForces(a, b, &sum)
	power := sum.Along(&a.Motion, &b.Motion) - sum.Along(c.a.changeAmong(changes), c.b.changeAmong(changes))
	for i := range c.loads {
		power += c.forceShare * c.loads[i].force * c.loads[i].rate
	}
	elapsed := max(w.step.now-w.step.start-c.since, 0)
	w.account.impacts.Add(power / 2 * max(elapsed-c.booked, 0))
	c.booked = elapsed
	if ends {
		w.paths.addForce(c.a, sum.Linear.Neg())
		w.paths.addForce(c.b, sum.Linear)
	}
}

// resolveAhead bounces each contact in a pile that has restitution and a point about to strike hard.
// The impact is taken now, up to a step early.
func (r *impactResolver) resolveAhead(contacts []*constraintState) (bounced bool) {
	w := r.world
	r.candidates = contacts
	r.urgent = scratch.Resize(r.urgent, len(contacts))
	w.workers.parallelFor(len(contacts), constraintsInBlock, markUrgentContacts)
	for i, c := range contacts {
		if !r.urgent[i] {
			continue
		}
		if closing, normal := w.workers.main.fastestPoint(c); closing > 0 {
			result := collision{pairing: c.pairing, normal: normal, closing: closing}
			changes := r.applyImpulses(c, (*constraintState).isPermanent, c.restitution(), c.timeStep(), &result)
			r.deferred = append(r.deferred, result)
			r.releaseDisturbed(c.pairing, changes, math.Inf(1))
			c.touched = true
			bounced = true
		}
	}
	return bounced
}

func markUrgentContacts(wk *worker, first, end int) {
	r := &wk.world.impacts
	for i := first; i < end; i++ {
		closing, _ := wk.fastestPoint(r.candidates[i])
		r.urgent[i] = closing > 0
	}
}

// fastestPoint describes the fastest of a contact's points that are about to strike hard. With none, nothing is closing.
func (wk *worker) fastestPoint(c *constraintState) (fastest float64, normal vec.Vec3) {
	if !c.active || !c.hasManifold || c.restitution() == 0 || !c.inPile() {
		return 0, normal
	}
	s, dt := &wk.world.step, c.timeStep()
	a, b := wk.posesOf(c.pairing)
	for i, row := range wk.rowsOf(c, a, b, constraint.Normal) {
		closing, before := -row.Along(&a.Motion, &b.Motion), -c.loads[i].rate
		gained := max(c.fall(), math.Abs(closing-before)*dt/max(s.now-s.start-c.since, dt/100))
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
