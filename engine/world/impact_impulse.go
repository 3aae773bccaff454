package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/impact"
	"github.com/simsh/simsh/engine/vec"
)

// applyOneImpulse resolves an impact of two smooth bodies that nothing holds. It fills in the impulse, and returns
// the changes of r.island's bodies, by node.
func (r *impactResolver) applyOneImpulse(restitution float64, c *collision) []constraint.Motion {
	c.impulse = impact.Impulse(c.closing, restitution, c.a.inverseMass()+c.b.inverseMass())
	r.island.find(c.pairing, (*constraintState).isPermanent, 0)
	for _, b := range r.island.bodies {
		share := b.inverseMass()
		if b == c.b {
			share = -share
		}
		r.changes[b.node] = constraint.Motion{Linear: c.normal.Scale(c.impulse * share)}
		r.kick(b, r.changes[b.node])
	}
	return r.changes[:]
}

// applyImpulses is applyOneImpulse for all of a contact's points together, along with the involved constraints of its island.
// Points that would touch within the time ahead count as touching.
func (r *impactResolver) applyImpulses(contact *constraintState, involved func(*constraintState) bool, restitution, ahead float64,
	result *collision,
) []constraint.Motion {
	w, island := r.world, &r.island
	island.find(contact.pairing, involved, math.MaxInt)
	if !slices.Contains(island.constraints, contact) {
		island.constraints = append(island.constraints, contact)
	}
	for _, b := range island.bodies {
		w.paths.freeze(b)
	}
	w.solver.build(island, constraint.AllKinds&^constraint.Motor)
	r.solver.Rows = r.solver.Rows[:0]
	for i := range w.solver.info {
		info := &w.solver.info[i]
		r.solver.Rows = append(r.solver.Rows, impact.Row{
			Kind: info.kind, Rate: info.rate, Touching: info.isTouching(ahead), Struck: info.constraintState == contact,
		})
	}
	tolerance, passes := w.solver.effort(0)
	r.solver.Solve(&w.solver.problem, restitution, tolerance, passes)
	for _, b := range island.bodies {
		r.kick(b, r.solver.Changes[b.node])
	}
	r.sumImpulses(contact, result)
	return r.solver.Changes
}

func (r *rowInfo) isTouching(ahead float64) bool {
	return r.kind&(constraint.Bilateral|constraint.Friction) != 0 || r.load().force+r.load().mean > 0 ||
		r.gap <= impactGap*r.size()+r.slop(r.a.pos, r.a.vel)+ahead*max(-r.rate, 0)
}

// sumImpulses finds the total on the struck contact and its centre of pressure, and moves friction's share of the loss to its own account.
func (r *impactResolver) sumImpulses(struck *constraintState, result *collision) {
	w := r.world
	contact := struck.contact(w.workers.main.posesOf(struck.pairing))
	var moment vec.Vec3
	point := 0
	for i, impulse := range r.solver.Impulses {
		switch row := r.solver.Rows[i]; {
		case row.Kind == constraint.Friction:
			work := r.solver.Work(&w.solver.problem, i)
			w.account.friction.Add(work)
			w.account.impacts.Add(-work)
		case row.Struck && struck.hasManifold:
			at, _, _ := contact.Locate(&struck.points[point])
			point++
			moment = moment.AddScaled(impulse, at.Sub(contact.A.Pos))
			result.impulse += impulse
		case row.Struck:
			result.impulse += impulse
		}
	}
	if result.impulse > 0 {
		moment = moment.Div(result.impulse)
	}
	result.point = moment.Add(contact.A.Pos)
}

// kick changes a body's motion in an impact, and books the work.
func (r *impactResolver) kick(b *Body, change constraint.Motion) {
	r.world.paths.freeze(b)
	work := b.traits.Mass * change.Linear.Dot(b.vel.AddScaled(0.5, change.Linear))
	if b.turns() {
		work += b.momentumFrom(&b.angular.axes, change.Angular).Dot(b.angular.spin.AddScaled(0.5, change.Angular))
	}
	r.world.account.impacts.Add(work)
	b.accelerate(change)
}

// releaseDisturbed releases each other contact of r.island that an impact's changes have set moving faster than stickSpeed.
// If it is closing it is then an impact of its own, at the same instant, which is what carries an impact through Newton's cradle.
func (r *impactResolver) releaseDisturbed(struck pairing, changes []constraint.Motion, stickSpeed float64) {
	w := r.world
	for _, b := range r.island.bodies {
		for i := len(b.constraints()) - 1; i >= 0; i-- {
			c := b.constraints()[i]
			if c.isPermanent() {
				continue
			}
			if c.pairing != struck && r.isDisturbed(c, b, changes, stickSpeed) {
				w.contacts.release(c)
			} else if c.hasManifold {
				w.workers.main.refreshManifold(c)
			}
		}
	}
}

func (r *impactResolver) isDisturbed(c *constraintState, body *Body, changes []constraint.Motion, stickSpeed float64) bool {
	w := r.world
	changeOf := func(b *Body) *constraint.Motion {
		if b.moves() && b.visit == w.visit {
			return &changes[b.node]
		}
		return &changes[constraint.Ground]
	}
	a, b := w.workers.main.posesOf(c.pairing)
	restSpeed := roundOff * norm1(body.vel)
	if c.hasManifold && c.restitution() < 1 { // the end of the step will see to it
		restSpeed = c.noBounceSpeed() / 2
	}
	for i, row := range w.workers.main.rowsOf(c, a, b, constraint.Unilateral|constraint.Normal) {
		pressure := c.restShare(a, b) * c.loads[i].force * (c.a.inverseMass() + c.b.inverseMass()) * w.model.DT()
		speed := math.Abs(row.Along(changeOf(c.a), changeOf(c.b)))
		if c.hasManifold && row.Gap <= 0 { // it outlasts small changes, which may add up
			speed = max(speed, -row.Along(&a.Motion, &b.Motion)-w.step.fall)
		}
		if row.Kind != constraint.Friction && speed > max(restSpeed+pressure, stickSpeed) {
			return true
		}
	}
	return false
}
