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
	*shapeSettings
	pos, vel *declare.Setting[vec.Vec3]
	data     *declare.Setting[*glua.LTable]
}

func declareBody(w *Workbench) {
	class := inheritHandle(w, declare.NewClass[*world.Body](w.registry, "Body",
		"A point or a rigid shape. A point collides with planes, walls, bounds and fixed or driven colliders, but not other moving bodies.")).
		Alive((*world.Body).Alive).
		Print(func(b *world.Body) string { return fmt.Sprintf("Body: %v, at %v, with vel %v", b, b.Pos(), b.Vel()) })
	options := bodyOptions{
		pos: declare.Field(class, "pos", vecType, "The position of its centre.", (*world.Body).Pos, (*world.Body).SetPos).Unit("m").
			Default(vec.Vec3{}),
		vel: declare.Field(class, "vel", vecType, "Its velocity.", (*world.Body).Vel, (*world.Body).SetVel).Unit("m/s").Default(vec.Vec3{}),
	}
	options.shapeSettings = declareTraits(w, class)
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
	rotations := rotationType(w)
	declareShapes(w, options.shapeSettings, rotations)
	rotation, spin := declareRotation(options.traits, rotations)
	motion, motionOf := declareMotionFunction(w, class, rotations)
	declareContacts(w, class)

	// applyOptions overrides a body's definition with the given options.
	applyOptions := func(m *world.World, def *world.BodyDef, given *declare.Given) error {
		earlier := def.Def
		if err := options.readInto(&def.Traits, given); err != nil {
			return err
		}
		def.Centred = def.Centred && def.Def == earlier
		if motion.In(given) {
			def.Motion = motionOf(m, motion.Of(given))
		}
		if def.Motion != nil && (options.pos.In(given) || options.vel.In(given) || rotation.In(given) || spin.In(given)) {
			return declare.Errorf("a driven body gets its pos, vel, rotation and spin from its motion function; leave them out, " +
				"and let the function return the pos and any rotation")
		}
		if def.Fixed || def.Motion != nil {
			def.Vel, def.Spin = vec.Vec3{}, vec.Vec3{}
		}
		def.Pos = givenOr(options.pos, given, def.Pos)
		def.Vel = givenOr(options.vel, given, def.Vel)
		def.Rotation = givenOr(rotation, given, def.Rotation)
		def.Spin = givenOr(spin, given, def.Spin)
		return nil
	}
	allOptions := options.traits.options(options.pos, options.vel, rotation, spin, motion, options.data)

	declare.Method1(w.worldClass(), "body",
		"Adds a body. It is a point unless it is given a shape: `radius` for a sphere, `size` for a box, `capsule`, `cylinder`, `polygon`, `hull` or `parts`.",
		allOptions.Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			def := world.DefaultBody()
			if err := applyOptions(m, &def, given); err != nil {
				return nil, err
			}
			if data, ok := options.data.Lookup(given); ok {
				def.Data = &luadata.Data{Root: data}
			}
			return m.AddBody(def)
		}).Returns("Body").Example(`
		local world = sim.world{}
		local ball = world:body{ name = "ball", pos = vec(0, 2), vel = vec(3, 0), mass = 0.45, radius = 0.11 }
		print(ball)`)
	declare.Method1(class, "copy", "Adds a body like this one, in the same place and with its own copy of `data`, but with no springs or joints. "+
		"`changes` takes any options of `body`. Its `data` is merged into the copied `data`.",
		allOptions.Arg("changes").Optional(),
		func(b *world.Body, given *declare.Given) (any, error) {
			def := b.Def()
			if err := applyOptions(b.World(), &def, given); err != nil {
				return nil, err
			}
			if data := luadata.Inherit(w.host.State(), luadata.TableIfAny(b), options.data.Of(given)); data != nil {
				def.Data = &luadata.Data{Root: data}
			}
			return b.World().AddBody(def)
		}).Returns("Body").Example(`
		local world = sim.world{}
		local ewe = world:body{ group = "sheep", vel = vec(1, 0), data = { energy = 8, wool = "white" } }
		local lamb = ewe:copy{ vel = -ewe.vel, data = { energy = 2 } }
		print(lamb.group, lamb.data.energy, lamb.data.wool, ewe.data.energy)`)
	declareEmitter(w, options)
}

func declareTraits(w *Workbench, class *declare.Class[*world.Body]) *shapeSettings {
	type traits = world.Traits
	d := &bodyDefinition{class: class, base: world.DefaultBody().Traits, get: (*world.Body).Traits, set: (*world.Body).SetTraits}
	d.nested = declare.NewClass[nestedDef[traits]](w.registry, "Template",
		"What an emitter makes. A change applies to the bodies to come. Corners and parts read back as they were given.").
		Print(func(nestedDef[traits]) string { return "Template: an emitter's body" })
	property(d, "name", unlessZero(declare.String), "What messages and pictures call it.",
		func(t *traits) *string { return &t.Name }).EvenRemoved()
	property(d, "group", unlessZero(w.assignedGroup()), "A name that it shares with others, for `bodies`, `ignore` and a force's `on`.",
		func(t *traits) *string { return &t.Group })
	s := &shapeSettings{traits: d}
	s.mass = defaulted(d, "mass", declare.NonNegative.Described("a positive number, or 0 for a test particle"),
		"Its mass. With 0 it is a test particle: a point that only gravity and gravitation move, and that attracts nothing.", func(t *traits) *float64 { return &t.Mass }).Unit("kg")
	defaulted(d, "charge", declare.Number, "Its electric charge.", func(t *traits) *float64 { return &t.Charge }).Unit("C")
	s.radius = property(d, "radius", unlessZero(declare.Positive), "Makes it a sphere or, if `dims` is 2, a disc, with a disc's inertia.",
		func(t *traits) *float64 { return &t.Radius }).Unit("m")
	s.size = property(d, "size", unlessZero(directionType.Described("the box's sides, such as vec(1, 2, 1)")), "Makes it a box with these sides.",
		func(t *traits) *vec.Vec3 { return &t.Size }).Unit("m")
	defaulted(d, "restitution", declare.Fraction, restitutionDoc, func(t *traits) *float64 { return &t.Restitution })
	frictionProperties(d, func(t *traits) *float64 { return &t.Friction }, func(t *traits) *world.Grip { return &t.Grip })
	defaulted(d, "fixed", declare.Boolean, "Nothing moves it.", func(t *traits) *bool { return &t.Fixed })
	defaulted(d, "collide", inverted, "If false it passes through planes and other bodies. The bounds still hold it.",
		func(t *traits) *bool { return &t.Ghost })
	defaulted(d, "sensor", declare.Boolean, "It stops nothing, and gives `\"enter\"` and `\"leave\"` events.",
		func(t *traits) *bool { return &t.Sensor })
	property(d, "heading", nilAs(directionType.Described("a direction, such as vec(0, 1) or vec.polar(1, angle)"), vec.Vec3{}),
		"The way that it faces, for the `cone` of `near` and for pictures. It does not move or turn the body.",
		func(t *traits) *vec.Vec3 { return &t.Heading }).DefaultText("the way that it moves")
	property(d, "color", unlessZero(colorTextType), "Its colour in pictures.", func(t *traits) *string { return &t.Color })
	return s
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
	declare.Method2(class, "impulse", "Changes its momentum at once. With a point of application, in world coordinates, it changes its spin too.",
		vecType.Arg("j").Unit("N·s"), declare.OrNil(vecType).Arg("point").Unit("m").Optional(),
		func(b *world.Body, impulse vec.Vec3, point *vec.Vec3) (any, error) {
			if point == nil {
				return nil, b.Impulse(impulse)
			}
			return nil, b.ImpulseAt(impulse, *point)
		})
}
