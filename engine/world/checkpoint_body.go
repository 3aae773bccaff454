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
	switch {
	case b.Transient():
		return "a body"
	case t.Name == "":
		return fmt.Sprint("a ", t.shape.Kind())
	}
	return fmt.Sprintf("a %v named %q", t.shape.Kind(), t.Name)
}

func (a *Archive) exchangeBodies(r *checkpoint.Record) (records []*checkpoint.Record) {
	w := a.world
	a.bodies.Items, records = engine.ExchangeRoster(w.model, r, "bodies", "", &w.bodies, a.blankBody)
	var traits checkpoint.Index[builtTraits]
	for _, b := range a.bodies.Items {
		if traits.Place(b.traits) == 0 {
			traits.Items = append(traits.Items, b.traits)
		}
	}
	if r.Restoring() {
		traits = checkpoint.Index[builtTraits]{}
	}
	checkpoint.List(r, "traits", &traits.Items, a.exchangeTraits)
	for i, b := range a.bodies.Items {
		r, id, state := records[i], b.id, b.state
		r.Count("id", &id)
		state.exchangeMotion(r)
		traits.Refer(r, "traits", &state.traits)
		r.Require(state.traits != nil, "traits")
		b.exchangeMotionFunction(r, &state)
		r.Later(func() {
			b.id, b.state = id, state
			b.extra = nil
			b.mainIndex = -1
		})
	}
	return records
}

// exchangeMotionFunction notes only whether the body is driven. A restore takes the function that the script gave it.
func (b *Body) exchangeMotionFunction(r *checkpoint.Record, s *state) {
	var own *Motion
	if b.world.started && b.start.traits != nil {
		own = b.start.traits.Motion
	} else if b.traits != nil && !b.CreatedByCallback() {
		own = b.traits.Motion
	}
	isDriven := b.traits != nil && b.isDriven()
	r.Bool("driven", &isDriven)
	switch {
	case !isDriven || r.Err() != nil:
	case !r.Restoring() && b.traits.Motion != own:
		r.Fail(fmt.Errorf("%v was given its motion function after the run began, which a checkpoint cannot hold; "+
			"give it in the script, and let it choose what to do by a value in the world's data", b))
	case own == nil:
		r.Fail(fmt.Errorf("the checkpoint is of another model: its body %d is driven, and this model's is not; give it that motion first", b.id))
	case r.Restoring():
		s.traits = new(*s.traits)
		s.traits.Motion, s.traits.Fixed = own, true
	}
}

func (a *Archive) blankBody() *Body { return &Body{world: a.world, mainIndex: -1} }

func (s *state) exchangeMotion(r *checkpoint.Record) {
	r.Vec("pos", &s.pos)
	r.Vec("vel", &s.vel)
	r.Require(s.pos.Finite() && s.vel.Finite(), "bodies")
}

func (a *Archive) exchangeTraits(r *checkpoint.Record, traits **builtTraits) {
	if !r.Restoring() {
		(*traits).exchange(r)
		return
	}
	var def Traits
	def.exchange(r)
	built, err := def.build(a.world, nil)
	r.Require(err == nil, "traits")
	*traits = &built
}

func (t *Traits) exchange(r *checkpoint.Record) {
	r.Text("name", &t.Name)
	r.Text("group", &t.Group)
	r.Text("color", &t.Color)
	r.Number("mass", &t.Mass)
	r.Number("charge", &t.Charge)
	t.Exchange(r)
	r.Vec("inertia", &t.Inertia)
	r.Number("restitution", &t.Restitution)
	exchangeFriction(r, &t.Friction)
	t.Grip.exchange(r)
	r.Bool("fixed", &t.Fixed)
	r.Bool("sensor", &t.Sensor)
	r.Bool("ghost", &t.Ghost)
	r.Vec("heading", &t.Heading)
	r.Number("trail", &t.Trail)
	r.Number("deform_softness", &t.Deform.Softness)
	r.Number("deform_min", &t.Deform.Least)
	r.Number("deform_recovery", &t.Deform.Recovery)
	r.Number("deform_interval", &t.Deform.Interval)
}

func exchangeFriction(r *checkpoint.Record, friction *float64) {
	given := *friction != Unset
	r.Bool("has_friction", &given)
	if given {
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
	a.bodies.Refer(r, "body", body)
	if r.Has("body") || r.Starting() {
		return
	}
	if *body != nil && a.numbers[*body] == 0 {
		a.numbers[*body] = len(a.numbers) + 1
	}
	number := a.numbers[*body]
	r.Count("departed", &number)
	if number == 0 {
		return
	}
	if r.Restoring() {
		if a.removed[number] == nil {
			a.removed[number] = asRemoved(a.world, a.blankBody())
		}
		*body = a.removed[number]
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

func (b *Body) exchangeAngular(r *checkpoint.Record) {
	saved := b.angular
	checkpoint.Optional(r, "rotor", &saved, func(r *checkpoint.Record, angular *angularState) {
		r.Number("rotation_w", &angular.rotation.W)
		r.Vec("rotation_v", &angular.rotation.V)
		r.Vec("angular_momentum", &angular.momentum)
		r.Vec("spin", &angular.spin)
		r.Bool("turns", &angular.turns)
	})
	r.Later(func() {
		switch {
		case saved != nil:
			b.setAttitude(saved.attitude)
			b.angular.spin, b.angular.turns = saved.spin, saved.turns
		case b.angular == nil || b.angular.start == upright():
			b.angular = nil
		default: // a reset has need of it
			b.setAttitude(upright())
		}
	})
}

func (a *Archive) exchangeExtra(r *checkpoint.Record, b *Body) {
	var saved *bodyExtra
	if b.extra != nil && b.Alive() {
		saved = new(*b.extra)
	}
	checkpoint.Optional(r, "links", &saved, func(r *checkpoint.Record, l *bodyExtra) {
		checkpoint.List(r, "ties", &l.constraints, a.referToConstraint)
		a.referToLiving(r, "inside", &l.sensed)
		inPile := l.pileSize > 0
		r.Bool("in_pile", &inPile)
		r.Count("pile_size", &l.pileSize)
		if inPile && l.pileSize == 0 { // release 1 did not save the size
			l.pileSize = pileStepBudget
		}
		r.Count("halvings", &l.substeps.halvings)
		r.Count("calm_steps", &l.substeps.calm)
		r.Count("brief_steps", &l.substeps.brief)
		r.Require(l.substeps.halvings <= mostHalvings, "halvings")
		r.Number("energy_drift", &l.substeps.drift)
		r.Number("peak_energy", &l.substeps.peak)
		r.Number("last_impact_speed", &l.lastImpactSpeed)
		r.Vec("dent", &l.dent.depth)
		r.Number("dent_time", &l.dent.time)
		r.Count("trail_skip", &l.trail.skip)
		r.Count("trail_skipped", &l.trail.skipped)
		checkpoint.List(r, "trail", &l.trail.points, func(r *checkpoint.Record, point *trailPoint) {
			r.Vec("pos", &point.pos)
			r.Number("t", &point.time)
			r.Bool("corner", &point.corner)
		})
		r.Later(func() {
			l.links, l.seams, l.channels = b.ensureExtra().links, b.seams(), b.linkChannels()
			b.extra = l
		})
	})
}
