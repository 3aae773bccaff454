package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// capsule is the shape of that name, or the zero value for a body that is none.
type capsule struct{ radius, length float64 }

// declareTurning declares what a rigid body has beyond a point, and returns the options that are not traits.
func declareTurning(w *Workbench, d *definition[*world.Body, world.Traits]) (rotation *declare.Setting[vec.Rotation], spin *declare.Setting[vec.Vec3]) {
	class := d.class
	declareCapsule(w, d)
	moments := declare.OneOf(vecType, declare.Map(declare.Positive, func(moment float64) (vec.Vec3, error) { return vec.XYZ(moment, moment, moment), nil })).
		Where("three principal moments above 0, or one for all three", func(v vec.Vec3) bool { return v != vec.Vec3{} })
	inertia := declare.Field(class, "inertia", moments, "Its moments of inertia about its own axes. None can be above the sum of the other two.",
		(*world.Body).Inertia,
		func(b *world.Body, moments vec.Vec3) error {
			traits := b.Traits()
			traits.Inertia = moments
			return b.SetTraits(traits)
		}).Unit("kg·m²").DefaultText("those of a uniform solid, or if `dims` is 2 a plate")
	include(d, inertia, func(t *world.Traits, moments vec.Vec3) { t.Inertia = moments })

	aboutZ := declare.Map(declare.Number, func(amount float64) (vec.Vec3, error) { return vec.Vec3{Z: amount}, nil })
	spin = declare.Field(class, "spin", declare.OneOf(vecType, aboutZ).Described("a vec, or a number for a spin about z"),
		"Its angular velocity, about the world's axes.", (*world.Body).Spin, (*world.Body).SetSpin).Unit("rad/s").DefaultText("none")
	rotation = declare.Field(class, "rotation", rotationType(w), "How it is turned: see `Rotation`. A number is an angle about z.",
		(*world.Body).Rotation, (*world.Body).SetRotation).DefaultText("none")

	declare.Query1(class, "to_world", "Where a point given in the body's own coordinates is.", vecType.Arg("point"), (*world.Body).ToWorld).Pure().Returns("Vec").Example(`
		local plank = sim.world{}:body{ size = vec(2, 0.1, 0.3), rotation = { axis = vec(0, 0, 1), angle = math.rad(30) } }
		print(plank:to_world(vec(1, 0)))`)
	declare.Query1(class, "to_local", "A point of the world in the body's own coordinates.", vecType.Arg("point"), (*world.Body).ToLocal).Pure().Returns("Vec")
	declareContacts(w, class)
	return rotation, spin
}

func declareCapsule(w *Workbench, d *definition[*world.Body, world.Traits]) {
	class := declare.NewClass[capsule](w.registry, "Capsule", "A cylinder along its body's own y axis, with round ends.").
		ReadOnly("give the body a whole new capsule").
		Print(func(c capsule) string { return fmt.Sprintf("Capsule: radius %g, length %g", c.radius, c.length) })
	radius := declare.Getter(class, "radius", declare.Positive, "Its radius.", func(c capsule) float64 { return c.radius }).Unit("m").Required()
	length := declare.Getter(class, "length", declare.Positive, "The length of the straight part.", func(c capsule) float64 { return c.length }).Unit("m").Required()
	shape := declare.OneOf(declare.TypeOf(class), declare.Map(declare.Options(radius, length), func(given *declare.Given) (capsule, error) {
		return capsule{radius.Of(given), length.Of(given)}, nil
	})).Described("a table such as { radius = 0.1, length = 1 }")

	option := declare.Field(d.class, "capsule", unlessZero(shape), "Makes it a capsule: see `Capsule`.",
		func(b *world.Body) capsule {
			if t := b.Traits(); t.Length > 0 {
				return capsule{t.Radius, t.Length}
			}
			return capsule{}
		},
		func(b *world.Body, c capsule) error {
			traits := b.Traits()
			traits.Radius, traits.Length = c.radius, c.length
			return b.SetTraits(traits)
		})
	include(d, option, func(t *world.Traits, c capsule) { t.Radius, t.Length = c.radius, c.length })
}

func rotationType(w *Workbench) declare.Type[vec.Rotation] {
	class := declare.NewClass[vec.Rotation](w.registry, "Rotation", "A turn about an axis, by the right-hand rule. "+
		"One about a coordinate axis reads back with that axis pointing forwards, and an angle from −π to π.").
		ReadOnly("give the body a whole new rotation, as in b.rotation = { axis = vec(0, 0, 1), angle = 0.5 }").
		Print(func(r vec.Rotation) string {
			axis, angle := r.AxisAngle()
			return fmt.Sprintf("Rotation: %.10g rad about %v", angle, axis)
		})
	axis := declare.Getter(class, "axis", directionType, "The axis.", func(r vec.Rotation) vec.Vec3 { axis, _ := r.AxisAngle(); return axis }).
		Default(vec.XYZ(0, 0, 1))
	angle := declare.Getter(class, "angle", w.angle(declare.Number), "The angle.", func(r vec.Rotation) float64 { _, angle := r.AxisAngle(); return angle }).
		Unit("rad").Required()
	return declare.OneOf(declare.TypeOf(class),
		declare.Map(w.angle(declare.Number), func(angle float64) (vec.Rotation, error) { return vec.Turn(vec.Vec3{Z: angle}), nil }),
		declare.Map(declare.Options(axis, angle), func(given *declare.Given) (vec.Rotation, error) {
			return vec.Turn(axis.Of(given).Unit().Scale(angle.Of(given))), nil
		}),
	).Described("a table such as { axis = vec(0, 0, 1), angle = 0.5 }")
}

func declareContacts(w *Workbench, bodies *declare.Class[*world.Body]) {
	type contact = world.Contact
	class := declare.NewClass[contact](w.registry, "Contact", "A point at which a body rests on something.").
		Print(func(c contact) string { return fmt.Sprintf("Contact: at %v, with force %v", c.Point, c.Force) })
	declare.Getter(class, "other", bodyType, "The other body; nil at a plane or a bound.", func(c contact) *world.Body { return c.Other })
	declare.Getter(class, "surface", unlessZero(declare.String), "The name of that plane or bound.", func(c contact) string { return c.Surface })
	declare.Getter(class, "point", vecType, "Where they touch.", func(c contact) vec.Vec3 { return c.Point }).Unit("m")
	declare.Getter(class, "normal", vecType, "The unit vector into the body.", func(c contact) vec.Vec3 { return c.Normal })
	declare.Getter(class, "force", vecType, "The force on the body there, with friction.", func(c contact) vec.Vec3 { return c.Force }).Unit("N")
	declare.Method0(bodies, "contacts", "The points at which it rests on something, or something on it, as the last step found them. "+
		"Before the first step, only a world of up to 100 bodies has any. "+
		"A face has several, and only their total force and torque are fixed by physics.",
		func(b *world.Body) (any, error) {
			contacts, err := b.Contacts()
			return declare.List(contacts), err
		}).Returns("Contact[]").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{}
		local ball = world:body{ pos = vec(0, 0.5), radius = 0.5, mass = 2 }
		world:step()
		print(ball:contacts()[1].force)`)
}
