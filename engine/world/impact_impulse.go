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
		r.world.account.impacts.Add(b.kineticWork(r.changes[b.node]))
		b.accelerate(r.changes[b.node])
	}
	for side, b := range c.bodies() {
		if b.isDriven() {
			given := c.impulse * c.normal.Dot(b.Vel()) * float64(2*side-1)
			r.world.account.addWork(motionChannel, given)
			r.world.account.impacts.Add(-given)
		}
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
	struck := append(r.alongside, contact)
	r.alongside = struck[:0]
	for _, c := range struck {
		if !slices.Contains(island.constraints, c) {
			island.constraints = append(island.constraints, c)
		}
	}
	for _, b := range island.bodies {
		w.paths.freeze(b)
	}
	rows := w.solver.build(island, constraint.AllKinds)
	r.solver.Rows = r.solver.Rows[:0]
	for i := range w.solver.info {
		info := &w.solver.info[i]
		kind, isTouching := info.kind, info.isTouching(ahead)
		if kind == constraint.Limit { // as the solver will set it, for yieldToLimits
			rows[i].Target = math.Inf(-1)
			if isTouching {
				rows[i].Target = -info.rate
			}
		}
		if kind == constraint.Motor { // A finite effort gives no impulse in no time.
			kind = constraint.Bilateral
			if !math.IsInf(info.bias, 1) {
				rows[i].Least, rows[i].Most = 0, 0
			} else if info.constraintState == contact { // it is starting, or has reached a limit
				rows[i].Target = info.gap - info.rate
				w.solver.yieldToLimits(i)
			}
		}
		r.solver.Rows = append(r.solver.Rows, impact.Row{
			Kind: kind, Rate: info.rate, Touching: isTouching, Struck: slices.Contains(struck, info.constraintState),
		})
	}
	if w.solver.contacts > 1 && contact.friction() > 0 {
		w.solver.problem.Enough = impactTolerance * result.closing
	}
	tolerance, passes := w.solver.effort(0)
	r.solver.Solve(&w.solver.problem, restitution, tolerance, passes)
	work := 0.0
	for _, b := range island.bodies {
		if b.extra != nil {
			b.extra.substeps.peak = max(b.extra.substeps.peak, b.kineticEnergy())
		}
		if change := &r.solver.Changes[b.node]; b.turns() { // A face that strikes flat must stay so, since any tilt grows with each impact.
			change.Angular = dropBelow(solverNoise*norm1(change.Linear)/b.gyration(), change.Angular)
		}
		work += b.kineticWork(r.solver.Changes[b.node])
		b.accelerate(r.solver.Changes[b.node])
	}
	friction := r.book(work)
	r.sumImpulses(result)
	r.noteFriction(result, friction)
	return r.solver.Changes
}

func (r *rowInfo) isTouching(ahead float64) bool {
	return r.kind&(constraint.Bilateral|constraint.Friction) != 0 || r.load().force+r.load().mean > 0 ||
		r.gap <= impactGap*r.size()+r.slop(r.a.pos, r.a.vel)+ahead*max(-r.rate, 0)
}

// book shares out the work of the last impact. Poisson's rule can show the normal impulse giving back what friction took,
// so friction is given no more than the whole loss.
func (r *impactResolver) book(work float64) (friction float64) {
	w := r.world
	var motors float64
	give := func(c channel, work float64) {
		if work != 0 {
			motors += work
			w.account.addWork(c, work)
		}
	}
	for i := range w.solver.info {
		info := &w.solver.info[i]
		give(motionChannel, -r.solver.Impulses[i]*info.driven)
		give(conveyorChannel, -r.solver.Impulses[i]*info.conveyed)
		switch info.kind {
		case constraint.Motor:
			give(info.link.channel, r.solver.Work(&w.solver.problem, i))
		case constraint.Friction:
			friction += r.solver.Work(&w.solver.problem, i)
		}
	}
	friction = min(max(friction, work-motors), 0)
	w.account.friction.Add(friction)
	w.account.impacts.Add(work - motors - friction)
	return friction
}

// noteFriction counts the work of friction in an impact as the lack of restitution that would lose as much:
//
//	1 − e = −2·work/(impulse·closing)
func (r *impactResolver) noteFriction(c *collision, work float64) {
	for _, b := range c.bodies() {
		if b.moves() && work < 0 && c.impulse*c.closing > 0 {
			r.world.paths.plans[b.slot].frictionDecay += float32(min(-2*work/(c.impulse*c.closing), 1))
		}
	}
}

// sumImpulses finds the total on what was struck, and its centre of pressure.
func (r *impactResolver) sumImpulses(result *collision) {
	w, origin := r.world, result.a.Pos()
	var moment vec.Vec3
	for i, impulse := range r.solver.Impulses {
		info := &w.solver.info[i]
		if !r.solver.Rows[i].Struck || info.kind == constraint.Friction {
			continue
		}
		result.impulse += impulse
		if info.hasManifold {
			contact := info.contact(w.workers.main.posesOf(info.pairing))
			at, _, _ := contact.Locate(&info.points[int(info.index)/info.rowsPerPoint()])
			moment = moment.AddScaled(impulse, at.Sub(origin))
		}
	}
	if result.impulse > 0 {
		moment = moment.Div(result.impulse)
	}
	result.point = moment.Add(origin)
}

// kineticWork is the energy that a change of motion would give a body whose state is in itself.
func (b *Body) kineticWork(change constraint.Motion) float64 {
	work := b.traits.Mass * change.Linear.Dot(b.vel.AddScaled(0.5, change.Linear))
	if b.turns() {
		work += b.momentumFrom(&b.angular.axes, change.Angular).Dot(b.angular.spin.AddScaled(0.5, change.Angular))
	}
	return work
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
			isDisturbed := c.pairing != struck && r.isDisturbed(c, b, changes, stickSpeed)
			if c.hasManifold && c.inPile() && c.isLoaded() {
				r.bookPileWork(c, changes, isDisturbed)
			}
			if isDisturbed {
				w.contacts.release(c)
			} else if c.hasManifold {
				w.workers.main.refreshManifold(c)
			}
		}
	}
}

// changeAmong is the body's part of the changes of the last island found. b may be nil.
func (b *Body) changeAmong(changes []constraint.Motion) *constraint.Motion {
	if b.moves() && b.visit == b.world.visit {
		return &changes[b.node]
	}
	return &changes[constraint.Ground]
}

func (r *impactResolver) isDisturbed(c *constraintState, body *Body, changes []constraint.Motion, stickSpeed float64) bool {
	w := r.world
	a, b := w.workers.main.posesOf(c.pairing)
	restSpeed := roundOff * norm1(body.vel)
	if c.hasManifold && c.restitution() < 1 { // its rows will be timed, or the end of the step will see to it
		restSpeed = c.noBounceSpeed(a, b) / 2
	}
	for i, row := range w.workers.main.rowsOf(c, a, b, constraint.Unilateral|constraint.Normal) {
		pressure := c.restShare(a, b) * c.loads[i].force * (c.a.inverseMass() + c.b.inverseMass()) * c.timeStep()
		if c.hasManifold && c.inPile() { // where nothing would stop it before the end of the step
			pressure = min(pressure, 2*mostDrift*c.size()/c.timeStep())
		}
		speed := math.Abs(row.Along(c.a.changeAmong(changes), c.b.changeAmong(changes)) +
			c.sumTerms(func(b *Body) *constraint.Motion { return b.changeAmong(changes) }))
		if c.hasManifold && row.Gap <= 0 { // it outlasts small changes, which may add up
			speed = max(speed, -row.Along(&a.Motion, &b.Motion)-c.fall())
		}
		if row.Kind != constraint.Friction && speed > max(restSpeed+pressure, stickSpeed) {
			return true
		}
	}
	return false
}
