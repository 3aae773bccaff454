package world

import (
	"cmp"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// BodyForce is one arrow of a free-body diagram.
type BodyForce struct {
	Name         string
	Force, Point vec.Vec3
}

// The names of a contact's forces, and of what holds a fixed body.
const normalName, frictionName, supportName = "normal", "friction", "support"

// forceTable is some of the forces on each body, at a revision of the world.
type forceTable struct {
	forces   map[*Body][]BodyForce
	revision uint64
}

func (t *forceTable) add(b *Body, name string, force, point vec.Vec3) {
	if b == nil {
		return
	}
	if force = b.world.inPlane(force); force != (vec.Vec3{}) {
		t.forces[b] = append(t.forces[b], BodyForce{name, force, point})
	}
}

// refresh fills the table again, unless it may be kept and the world has not changed.
func (t *forceTable) refresh(w *World, mayKeep bool, fill func() error) error {
	if mayKeep && t.forces != nil && t.revision == w.revision {
		return nil
	}
	t.forces = map[*Body][]BodyForce{}
	err := fill()
	t.revision = w.revision
	if err != nil {
		t.forces = nil
	}
	return err
}

// FreeBodyDiagrams lists the forces on each of some bodies in the present state, leaving out those that are zero. See updateRoughLoads
// for the contacts whose forces are the mean over the last step. What holds a fixed body, or drives one, is among them. A test particle has none.
func (w *World) FreeBodyDiagrams(bodies []*Body) ([][]BodyForce, error) {
	diagrams, err := w.query.diagrams(bodies)
	for i := range diagrams {
		if bodies[i].traits.isTestParticle() {
			diagrams[i] = nil
		}
	}
	return diagrams, err
}

// Forces is the body's own diagram.
func (b *Body) Forces() ([]BodyForce, error) {
	diagrams, err := b.world.FreeBodyDiagrams([]*Body{b})
	if err != nil {
		return nil, err
	}
	return diagrams[0], nil
}

// NetForce is the sum of Forces.
func (b *Body) NetForce() (vec.Vec3, error) {
	forces, err := b.Forces()
	return sumForces(forces), err
}

// Acceleration is that of the centre, in the present state.
func (b *Body) Acceleration() (vec.Vec3, error) {
	diagrams, err := b.world.query.diagrams([]*Body{b})
	if err != nil {
		return vec.Vec3{}, err
	}
	return sumForces(diagrams[0]).Div(b.traits.Mass), nil
}

func sumForces(forces []BodyForce) (sum vec.Vec3) {
	for _, f := range forces {
		sum = sum.Add(f.Force)
	}
	return sum
}

func (q *forceQuery) diagrams(bodies []*Body) (diagrams [][]BodyForce, err error) {
	w := q.world
	if err := q.prepare(); err != nil {
		return nil, err
	}
	var scripted forceTable // which may read anything, and so is never kept
	err = cmp.Or(q.laws.refresh(w, true, func() error { return q.listLaws(&q.laws, w.layout.bodies, 0) }),
		scripted.refresh(w, false, func() error { return q.listLaws(&scripted, bodies, Scripted) }))
	mayBeHeld := func(b *Body) bool {
		return len(b.constraints()) > 0 || w.layout.ropes > 0 || !b.moves() || q.missesContacts() && w.layout.impactsPossible()
	}
	var reactions map[*Body][]BodyForce
	if err == nil && slices.ContainsFunc(bodies, mayBeHeld) {
		err = q.reactions.refresh(w, w.layout.flags&Scripted == 0, func() error { return q.withLoads(q.listReactions) })
		reactions = q.reactions.forces
	}
	for _, b := range bodies {
		if err = cmp.Or(err, w.checkOwn(b)); err != nil {
			return nil, err
		}
		forces := []BodyForce{{gravityName, w.inPlane(w.gravity).Scale(b.traits.Mass), b.Pos()}}
		forces = slices.Concat(forces, q.laws.forces[b], scripted.forces[b], reactions[b])
		if b.isDriven() {
			forces = append(forces, BodyForce{motionName, b.drivenAcceleration(w.step.now).Linear.Scale(b.traits.Mass).Sub(sumForces(forces)), b.Pos()})
		} else if !b.moves() {
			forces = append(forces, BodyForce{supportName, sumForces(forces).Neg(), b.Pos()})
		}
		diagrams = append(diagrams, slices.DeleteFunc(forces, func(f BodyForce) bool { return f.Force == vec.Vec3{} }))
	}
	return diagrams, nil
}

// listLaws evaluates, one at a time, the laws that are scripted or those that are not.
func (q *forceQuery) listLaws(table *forceTable, bodies []*Body, wanted Flags) error {
	w := q.world
	if w.layout.flags&wanted != wanted {
		return nil
	}
	for _, f := range w.forces.Live() {
		if f.law == nil || f.flags&Scripted != wanted || !f.Alive() {
			continue
		}
		if f.isLink() {
			q.loadPresent(appendLinked(nil, f.ends.A, f.ends.B))
		} else {
			q.loadPresent(bodies)
		}
		if err := q.evaluate(w.Time(), func(other *Force) bool { return other == f }); err != nil {
			return err
		}
		for i, b := range q.system.bodies {
			table.add(b, f.Name(), q.system.force[i], f.pointOn(b))
		}
	}
	return nil
}

// pointOn is where a force acts on a body.
func (f *Force) pointOn(b *Body) vec.Vec3 {
	switch b {
	case f.ends.A:
		return b.ToWorld(f.ends.AtA)
	case f.ends.B:
		return b.ToWorld(f.ends.AtB)
	}
	return b.Pos()
}

func (q *forceQuery) listReactions() {
	w, table := q.world, &q.reactions
	for _, c := range slices.Concat(w.layout.permanent, w.contacts.all) {
		switch {
		case !c.active || c.link != nil && !c.link.Alive():
		case c.link == nil:
			c.each(func(b *Body) { table.addContact(b, c.appendContacts(nil, b)) })
		default:
			force, _ := w.workers.main.reaction(c)
			for _, term := range c.terms {
				table.add(term.body, c.link.Name(), term.Linear.Scale(c.loads[0].trial), term.at)
			}
			table.add(c.a, c.link.Name(), force, c.link.pointOn(c.a))
			if c.b != nil {
				table.add(c.b, c.link.Name(), force.Neg(), c.link.pointOn(c.b))
			}
		}
	}
}

// addContact gives the points that share a normal one normal force and one friction, at their centre of pressure.
func (t *forceTable) addContact(b *Body, points []Contact) {
	for len(points) > 0 {
		normal, origin := points[0].Normal, points[0].Point
		var sum, moment vec.Vec3
		points = slices.DeleteFunc(points, func(p Contact) bool {
			isSame := p.Normal.Dot(normal) > 1-touchTolerance
			if isSame {
				sum, moment = sum.Add(p.Force), moment.AddScaled(p.Force.Dot(normal), p.Point.Sub(origin))
			}
			return isSame
		})
		if pressure := sum.Dot(normal); pressure > 0 {
			point, friction := origin.Add(moment.Div(pressure)), sum.AddScaled(-pressure, normal)
			t.add(b, normalName, normal.Scale(pressure), point)
			if friction.Len() > stackTolerance*pressure {
				t.add(b, frictionName, friction, point)
			}
		}
	}
}

// reaction is the force of a link's rows on its first body, and the torque of those that only turn it.
func (wk *worker) reaction(c *constraintState) (force, torque vec.Vec3) {
	a, b := wk.posesOf(c.pairing)
	for i, row := range wk.rowsOf(c, a, b, constraint.AllKinds) {
		size := c.loads[i].trial
		if row.Kind&constraint.PerStep != 0 {
			size = c.loads[i].mean
		}
		force = force.AddScaled(size, row.Linear)
		if row.Linear == (vec.Vec3{}) {
			torque = torque.AddScaled(size, row.TurnA)
		}
	}
	return force, torque
}
