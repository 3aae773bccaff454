package world

import (
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
)

// exchangeConstraints keeps their order, which is the order of the solver's rows. forces has each force's record.
func (a *Archive) exchangeConstraints(r *checkpoint.Record, forces []*checkpoint.Record) {
	w := a.world
	a.contacts.Items = slices.DeleteFunc(slices.Clone(w.contacts.all), func(c *constraintState) bool { return !c.active })
	checkpoint.List(r, "contacts", &a.contacts.Items, func(r *checkpoint.Record, c **constraintState) {
		if r.Restoring() {
			*c = new(constraintState)
		}
		a.exchangeConstraint(r, *c)
	})
	r.Later(func() { w.contacts.all = a.contacts.Items })
	for i, f := range a.forces.Items {
		var permanent *constraintState
		if f.state.active && f.Alive() {
			permanent = &f.state
		}
		checkpoint.Optional(forces[i], "tie", &permanent, func(r *checkpoint.Record, c *constraintState) {
			a.exchangeConstraint(r, c)
			r.Later(func() { f.state = *c })
		})
	}
}

func (a *Archive) exchangeConstraint(r *checkpoint.Record, c *constraintState) {
	a.referToSome(r.Child("a"), &c.a)
	a.Refer(r.Child("b"), &c.b)
	a.planes.Refer(r, "plane", &c.plane)
	a.forces.Refer(r, "force", &c.link)
	r.Require(c.b != nil || c.plane != nil || c.link != nil, "contacts")
	c.active = true
	r.Bool("rough", &c.hasManifold)
	r.Bool("landed", &c.touched)
	r.Number("overlap", &c.overlap)
	r.Number("share", &c.forceShare)
	r.Number("late", &c.since)
	r.Number("sliding", &c.sliding)
	r.Number("travel", &c.travel)
	r.Number("angle", &c.coordinate)
	checkpoint.List(r, "points", &c.points, func(r *checkpoint.Record, p *constraint.ContactPoint) {
		r.Vec("on_a", &p.OnA)
		r.Vec("on_b", &p.OnB)
		r.Vec("normal", &p.Normal)
		r.Vec("tangent", &p.Tangent)
		checkpoint.Choice(r, "turns_with", &p.Frame, "nothing", "a", "b", "line")
		checkpoint.Optional(r, "rounds", &p.Rounds, func(r *checkpoint.Record, rounds *[2]narrowphase.Round) {
			for i, side := range [...]string{"a", "b"} {
				r.Number("radius_"+side, &rounds[i].Radius)
				r.Vec("axis_"+side, &rounds[i].Axis)
			}
		})
	})
	checkpoint.List(r, "loads", &c.loads, func(r *checkpoint.Record, l *load) {
		r.Number("force", &l.force)
		r.Number("mean", &l.mean)
		r.Number("trial", &l.trial)
		r.Number("moved", &l.moved)
		r.Number("rate", &l.rate)
		r.Number("gap", &l.gap)
		r.Bool("one_sided", &l.oneSided)
	})
	checkpoint.List(r, "aims", &c.jacobians, func(r *checkpoint.Record, j *constraint.Jacobian) {
		r.Vec("linear", &j.Linear)
		r.Vec("turn_a", &j.TurnA)
		r.Vec("turn_b", &j.TurnB)
	})
}

func (a *Archive) referToConstraint(r *checkpoint.Record, c **constraintState) {
	var owner *Force
	if *c != nil && (*c).isPermanent() {
		owner = (*c).link
	}
	a.contacts.Refer(r, "contact", c)
	a.forces.Refer(r, "force", &owner)
	if owner != nil {
		*c = &owner.state
	}
	r.Require(*c != nil, "ties")
}
