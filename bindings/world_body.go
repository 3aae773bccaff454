package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

var bodyType = declare.Instance[*world.Body]("Body")

type bodyDefinition = definition[*world.Body, world.Traits]

// bodyOptions is what describes a body, to `body` and to an emitter.
type bodyOptions struct {
	traits   *bodyDefinition
	pos, vel *declare.Setting[vec.Vec3]
	radius   *declare.Setting[float64]
	data     *declare.Setting[*glua.LTable]
}

func declareBody(w *Workbench) {
	class := inheritHandle(w, declare.NewClass[*world.Body](w.registry, "Body",
		"A point, a sphere, a box or a capsule. A point meets planes, bounds and fixed colliders, but not other moving bodies.")).
		Alive((*world.Body).Alive).
		Print(func(b *world.Body) string { return fmt.Sprintf("Body: %v, at %v, with vel %v", b, b.Pos(), b.Vel()) })
	options := bodyOptions{
		pos: declare.Field(class, "pos", vecType, "The position of its centre.", (*world.Body).Pos, (*world.Body).SetPos).Unit("m").
			Default(vec.Vec3{}),
		vel: declare.Field(class, "vel", vecType, "Its velocity.", (*world.Body).Vel, (*world.Body).SetVel).Unit("m/s").Default(vec.Vec3{}),
	}
	options.traits, options.radius = declareTraits(w, class)
	declareAppearance(w, options.traits)
	options.data = declare.Field(class, "data", declare.Table, "The script's own state for this body, which `reset` rewinds.",
		func(b *world.Body) *glua.LTable {
			return luadata.OfBody(b).Access(b.World().Core()).Table(w.host.State())
		},
		func(b *world.Body, data *glua.LTable) error {
			luadata.OfBody(b).Access(b.World().Core()).Root = data
			b.World().Core().PartChanged(b.Core())
			return nil
		})
	declareMotion(class)
	declareCapsule(w, options.traits)
	rotation, spin := declareRotation(w, options.traits)
	declareContacts(w, class)

	declare.Method1(w.worldClass(), "body", "Adds a body: a point, with `radius` a sphere, with `size` a box, or a `capsule`.",
		options.traits.options(options.pos, options.vel, rotation, spin, options.data).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			def := world.BodyDef{Traits: options.traits.read(given), Pos: options.pos.Of(given), Vel: options.vel.Of(given)}
			if def.Length > 0 && options.radius.In(given) {
				return nil, declare.Errorf("a body has one shape, but this one has a radius and a capsule; put the radius inside the capsule")
			}
			def.Rotation = rotation.Of(given)
			def.Spin = spin.Of(given)
			if data, ok := options.data.Lookup(given); ok {
				def.Data = &luadata.Data{Root: data}
			}
			return m.AddBody(def)
		}).Returns("Body").Example(`
		local world = sim.world{}
		local ball = world:body{ name = "ball", pos = vec(0, 2), vel = vec(3, 0), mass = 0.45, radius = 0.11 }
		print(ball)`)
	declareEmitter(w, options)
}

func declareTraits(w *Workbench, class *declare.Class[*world.Body]) (_ *bodyDefinition, radius *declare.Setting[float64]) {
	type traits = world.Traits
	d := &bodyDefinition{class: class, base: world.DefaultBody().Traits, get: (*world.Body).Traits, set: (*world.Body).SetTraits}
	d.nested = declare.NewClass[nestedDef[traits]](w.registry, "Template", "What an emitter makes. A change applies to the bodies to come.").
		Print(func(nestedDef[traits]) string { return "Template: an emitter's body" })
	property(d, "name", unlessZero(declare.String), "What messages and pictures call it.",
		func(t *traits) *string { return &t.Name }).EvenRemoved()
	property(d, "group", unlessZero(w.assignedGroup()), "A name that it shares with others, for `bodies`, `ignore` and a force's `on`.",
		func(t *traits) *string { return &t.Group })
	defaulted(d, "mass", declare.Positive, "Its mass.", func(t *traits) *float64 { return &t.Mass }).Unit("kg")
	defaulted(d, "charge", declare.Number, "Its electric charge.", func(t *traits) *float64 { return &t.Charge }).Unit("C")
	radius = property(d, "radius", unlessZero(declare.Positive), "Makes it a sphere.", func(t *traits) *float64 { return &t.Radius }).Unit("m")
	property(d, "size", unlessZero(directionType.Described("the box's sides, such as vec(1, 2, 1)")), "Makes it a box with these sides.",
		func(t *traits) *vec.Vec3 { return &t.Size }).Unit("m")
	defaulted(d, "restitution", declare.Fraction, restitutionDoc, func(t *traits) *float64 { return &t.Restitution })
	frictionProperty(d, func(t *traits) *float64 { return &t.Friction })
	defaulted(d, "fixed", declare.Boolean, "Nothing moves it.", func(t *traits) *bool { return &t.Fixed })
	defaulted(d, "collide", inverted, "If false it passes through planes and other bodies. The bounds still hold it.",
		func(t *traits) *bool { return &t.Ghost })
	defaulted(d, "sensor", declare.Boolean, "It stops nothing, and gives `\"enter\"` and `\"leave\"` events.",
		func(t *traits) *bool { return &t.Sensor })
	property(d, "color", unlessZero(colorTextType), "Its colour in pictures.", func(t *traits) *string { return &t.Color })
	return d, radius
}

func declareMotion(class *declare.Class[*world.Body]) {
	for axis, name := range []string{"x", "y", "z"} {
		declare.Field(class, name, declare.Number, "One component of `pos`.",
			func(b *world.Body) float64 { return b.Pos().At(axis) },
			func(b *world.Body, value float64) error { return b.SetPos(b.Pos().With(axis, value)) }).Unit("m")
	}
	for axis, name := range []string{"vx", "vy", "vz"} {
		declare.Field(class, name, declare.Number, "One component of `vel`.",
			func(b *world.Body) float64 { return b.Vel().At(axis) },
			func(b *world.Body, value float64) error { return b.SetVel(b.Vel().With(axis, value)) }).Unit("m/s")
	}
	declare.Field(class, "speed", declare.NonNegative, "The length of `vel`. Setting it keeps the direction.",
		func(b *world.Body) float64 { return b.Vel().Len() },
		func(b *world.Body, speed float64) error {
			if b.Vel() == (vec.Vec3{}) && speed != 0 {
				return fmt.Errorf("%v is at rest, so a speed has no direction; set vel instead", b)
			}
			return b.SetVel(b.Vel().Unit().Scale(speed))
		}).Unit("m/s")
	declare.Getter(class, "id", declare.Integer, "Its number in the world, from 1.", (*world.Body).ID).EvenRemoved()
	declare.Computed(class, "force", vecType,
		"The sum of the applied forces in the present state: its weight and every force, but not rods, ropes or contacts.",
		(*world.Body).Force).Unit("N")
	declare.Method2(class, "impulse", "Changes its momentum at once. Given at a point of the world, it changes its spin too.",
		vecType.Arg("j"), declare.OrNil(vecType).Arg("point").Optional(),
		func(b *world.Body, impulse vec.Vec3, point *vec.Vec3) (any, error) {
			if point == nil {
				return nil, b.Impulse(impulse)
			}
			return nil, b.ImpulseAt(impulse, *point)
		})
}
