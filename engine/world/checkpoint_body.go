package world

import (
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// outline describes the body as the script made it.
func (b *Body) outline() string {
	t := b.traits
	if b.world.started && b.start.traits != nil {
		t = b.start.traits
	}
	shape := "a box"
	switch {
	case b.Transient():
		return "a body"
	case t.point():
		shape = "a point"
	case t.round():
		shape = "a sphere"
	case t.Length > 0:
		shape = "a capsule"
	}
	if t.Name == "" {
		return shape
	}
	return fmt.Sprintf("%s named %q", shape, t.Name)
}

func (a *Archive) exchangeBodies(r *checkpoint.Record) (records []*checkpoint.Record) {
	w := a.world
	a.bodies.Items, records = engine.ExchangeRoster(w.Model, r, "bodies", "", &w.bodies, w.blankBody)
	var traits checkpoint.Index[Traits]
	for _, b := range a.bodies.Items {
		if traits.Place(b.traits) == 0 {
			traits.Items = append(traits.Items, b.traits)
		}
	}
	if r.Restoring() {
		traits = checkpoint.Index[Traits]{}
	}
	checkpoint.List(r, "traits", &traits.Items, a.exchangeTraits)
	for i, b := range a.bodies.Items {
		r, id, state := records[i], b.id, b.state
		r.Count("id", &id)
		state.exchangeMotion(r)
		traits.Refer(r, "traits", &state.traits)
		r.Require(state.traits != nil, "traits")
		r.Later(func() { b.id, b.state, b.links, b.row = id, state, nil, -1 })
	}
	return records
}

func (w *World) blankBody() *Body { return &Body{world: w, row: -1} }

func (s *state) exchangeMotion(r *checkpoint.Record) {
	r.Vec("pos", &s.pos)
	r.Vec("vel", &s.vel)
	r.Require(s.pos.Finite() && s.vel.Finite(), "bodies")
}

func (a *Archive) exchangeTraits(r *checkpoint.Record, traits **Traits) {
	if r.Restoring() {
		*traits = new(Traits)
	}
	(*traits).exchange(r)
	r.Require((*traits).check(a.world) == nil, "traits")
}

func (t *Traits) exchange(r *checkpoint.Record) {
	r.Text("name", &t.Name)
	r.Text("group", &t.Group)
	r.Text("color", &t.Color)
	r.Number("mass", &t.Mass)
	r.Number("charge", &t.Charge)
	r.Number("radius", &t.Radius)
	r.Number("length", &t.Length)
	r.Vec("size", &t.Size)
	r.Vec("inertia", &t.Inertia)
	r.Number("restitution", &t.Restitution)
	exchangeFriction(r, &t.Friction)
	r.Bool("fixed", &t.Fixed)
	r.Bool("sensor", &t.Sensor)
	r.Bool("ghost", &t.Ghost)
	r.Number("trail", &t.Trail)
	r.Number("deform_softness", &t.Deform.Softness)
	r.Number("deform_min", &t.Deform.Least)
	r.Number("deform_recovery", &t.Deform.Recovery)
	r.Number("deform_interval", &t.Deform.Interval)
}

func exchangeFriction(r *checkpoint.Record, friction *float64) {
	given := *friction != Unset
	if r.Bool("has_friction", &given); given {
		r.Number("friction", friction)
	} else {
		*friction = Unset
	}
}

func vecField(r *checkpoint.Record, name string) func(*vec.Vec3) {
	return func(v *vec.Vec3) {
		r.Vec(name, v)
		r.Require(v.Finite(), name)
	}
}

// Refer exchanges a reference to a body of the world, or nil, as some of a record's fields.
func (a *Archive) Refer(r *checkpoint.Record, body **Body) {
	if a.bodies.Refer(r, "body", body); r.Has("body") || r.Starting() {
		return
	}
	if *body != nil && a.numbers[*body] == 0 {
		a.numbers[*body] = len(a.numbers) + 1
	}
	number := a.numbers[*body]
	if r.Count("departed", &number); number == 0 {
		return
	}
	if r.Restoring() {
		if a.departed[number] == nil {
			a.departed[number] = departed(a.world, a.world.blankBody())
		}
		*body = a.departed[number]
	}
	r.Count("id", &(*body).id)
	(*body).exchangeMotion(r)
	a.exchangeTraits(r.Child("traits"), &(*body).traits)
}

func (a *Archive) referToSome(r *checkpoint.Record, body **Body) {
	a.Refer(r, body)
	r.Require(*body != nil, "body")
}

func (a *Archive) referToLiving(r *checkpoint.Record, name string, bodies *[]*Body) {
	*bodies = slices.DeleteFunc(slices.Clone(*bodies), func(b *Body) bool { return !b.Alive() })
	checkpoint.List(r, name, bodies, a.referToSome)
}

func (b *Body) exchangeRotor(r *checkpoint.Record) {
	saved := b.rotor
	checkpoint.Optional(r, "rotor", &saved, func(r *checkpoint.Record, rotor *rotor) {
		r.Number("rotation_w", &rotor.rotation.W)
		r.Vec("rotation_v", &rotor.rotation.V)
		r.Vec("angular_momentum", &rotor.momentum)
		r.Vec("spin", &rotor.spin)
		r.Bool("turns", &rotor.turns)
	})
	r.Later(func() {
		switch {
		case saved != nil:
			b.setAttitude(saved.attitude)
			b.rotor.spin, b.rotor.turns = saved.spin, saved.turns
		case b.rotor == nil || b.rotor.start == upright():
			b.rotor = nil
		default: // a reset has need of it
			b.setAttitude(upright())
		}
	})
}

func (a *Archive) exchangeLinks(r *checkpoint.Record, b *Body) {
	var saved *links
	if b.links != nil && b.Alive() {
		saved = new(*b.links)
	}
	checkpoint.Optional(r, "links", &saved, func(r *checkpoint.Record, l *links) {
		checkpoint.List(r, "ties", &l.ties, a.referToTie)
		a.referToLiving(r, "inside", &l.inside)
		r.Number("last_impact_speed", &l.lastSpeed)
		r.Vec("dent", &l.dent.depth)
		r.Number("dent_time", &l.dent.time)
		r.Count("trail_skip", &l.trail.skip)
		r.Count("trail_skipped", &l.trail.skipped)
		checkpoint.List(r, "trail", &l.trail.points, func(r *checkpoint.Record, point *trailPoint) {
			r.Vec("pos", &point.pos)
			r.Number("t", &point.time)
			r.Bool("corner", &point.corner)
		})
		r.Later(func() { l.bonds, b.links = b.link().bonds, l })
	})
}
