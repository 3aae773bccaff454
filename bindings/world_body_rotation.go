package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// declareRotation declares a body's inertia, spin and rotation, and returns the options that are not traits.
func declareRotation(d *bodyDefinition, rotations declare.Type[vec.Rotation]) (rotation *declare.Setting[vec.Rotation], spin *declare.Setting[vec.Vec3]) {
	class := d.class
	moments := declare.OneOf(vecType,
		declare.Map(declare.Positive, func(moment float64) (vec.Vec3, error) { return vec.XYZ(moment, moment, moment), nil })).
		Where("three principal moments above 0, or one for all three", func(v vec.Vec3) bool { return v != vec.Vec3{} })
	inertia := declare.Field(class, "inertia", moments,
		"Its moments of inertia about its own axes. None can be above the sum of the other two. "+
			"For a hull or parts, reading it gives the principal moments.",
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
	rotation = declare.Field(class, "rotation", rotations, "How it is turned: see `Rotation`. A number is an angle about z.",
		(*world.Body).Rotation, (*world.Body).SetRotation).Unit("rad").DefaultText("none")

	declare.Query1(class, "to_world", "Converts a point from the body's own coordinates to the world's.", vecType.Arg("point").Unit("m"), (*world.Body).ToWorld).
		Pure().Returns("Vec").Example(`
		local plank = sim.world{}:body{ size = vec(2, 0.1, 0.3), rotation = { axis = vec(0, 0, 1), angle = math.rad(30) } }
		print(plank:to_world(vec(1, 0)))`)
	declare.Query1(class, "to_local", "Converts a point from the world's coordinates to the body's own.", vecType.Arg("point").Unit("m"), (*world.Body).ToLocal).
		Pure().Returns("Vec")
	return rotation, spin
}

func rotationType(w *Workbench) declare.Type[vec.Rotation] {
	class := declare.NewClass[vec.Rotation](w.registry, "Rotation", "A turn about an axis, by the right-hand rule. "+
		"A turn about x, y or z reads back with the positive direction of that axis, and an angle from −π to π.").
		ReadOnly("give the body a whole new rotation, as in b.rotation = { axis = vec(0, 0, 1), angle = 0.5 }").
		Print(func(r vec.Rotation) string {
			axis, angle := r.AxisAngle()
			return fmt.Sprintf("Rotation: %.10g rad about %v", angle, axis)
		})
	axis := declare.Getter(class, "axis", directionType, "The axis.", func(r vec.Rotation) vec.Vec3 { axis, _ := r.AxisAngle(); return axis }).
		Default(vec.XYZ(0, 0, 1))
	angle := declare.Getter(class, "angle", w.angle(declare.Number), "The angle.",
		func(r vec.Rotation) float64 { _, angle := r.AxisAngle(); return angle }).
		Unit("rad").Required()
	return declare.OneOf(declare.TypeOf(class),
		declare.Map(w.angle(declare.Number), func(angle float64) (vec.Rotation, error) { return vec.Turn(vec.Vec3{Z: angle}), nil }),
		declare.Map(declare.Options(axis, angle), func(given *declare.Given) (vec.Rotation, error) {
			return vec.Turn(axis.Of(given).Unit().Scale(angle.Of(given))), nil
		}),
	).Described("a table such as { axis = vec(0, 0, 1), angle = 0.5 }")
}
