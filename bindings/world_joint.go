package bindings

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

type joint = force[world.Joint]

func declareJoint(w *Workbench) {
	d := defineLaw(w, "Joint", "Holds a body to another, or to the world. The two do not collide. "+
		"Angles and travel are those of `a` relative to `b`, from where they were when it was made.", world.Joint{})
	class := d.class.Print(func(j joint) string { return fmt.Sprintf("Joint: a %v at %v", d.get(j).Kind, d.get(j).At()) })
	// remake anchors the joint afresh, with changes, to its bodies as they are now.
	remake := func(j joint, change func(law *world.Joint, at, axis *vec.Vec3)) error {
		law := d.get(j)
		at, axis := law.At(), law.Axis()
		change(&law, &at, &axis)
		if err := law.Anchor(at, axis); err != nil {
			return err
		}
		return d.set(j, law)
	}
	kind := declare.Field(class, "kind", declare.Enum[world.JointKind]("ball", "hinge", "slider", "weld"),
		"The freedom that it leaves: any turn, a turn about the axis, a slide along it, or none.",
		func(j joint) world.JointKind { return d.get(j).Kind },
		func(j joint, kind world.JointKind) error {
			return remake(j, func(law *world.Joint, _, _ *vec.Vec3) { law.Kind = kind })
		}).Positional().Required()
	a := declare.Field(class, "a", bodyType, "The body that it holds.", func(j joint) *world.Body { return d.get(j).A },
		func(j joint, a *world.Body) error {
			return remake(j, func(law *world.Joint, _, _ *vec.Vec3) { law.A = a })
		}).Positional().Required()
	other := bodyType.Described("a Body (to join a to the world, leave b out and give the point as at)")
	b := declare.Field(class, "b", nilAs(other, nil), "The other body.", func(j joint) *world.Body { return d.get(j).B },
		func(j joint, b *world.Body) error {
			return remake(j, func(law *world.Joint, _, _ *vec.Vec3) { law.B = b })
		}).Positional().DefaultText("the world")
	at := declare.Field(class, "at", vecType, "Where it is, in the world. Setting this, the axis, the kind or a body makes the joint afresh.",
		func(j joint) vec.Vec3 { return d.get(j).At() },
		func(j joint, at vec.Vec3) error {
			return remake(j, func(_ *world.Joint, place, _ *vec.Vec3) { *place = at })
		}).Unit("m").DefaultText("the centre of `a`")
	axis := declare.Field(class, "axis", directionType, "A hinge's or slider's axis, in the world.",
		func(j joint) vec.Vec3 { return d.get(j).Axis() },
		func(j joint, axis vec.Vec3) error {
			return remake(j, func(_ *world.Joint, _, direction *vec.Vec3) { *direction = axis })
		}).DefaultText("z for a hinge, x for a slider")
	property(d, "limits", jointLimitsType(w),
		"The least and greatest angle or travel, as `{ low, high }`. Reaching one is an inelastic impact.",
		func(j *world.Joint) **world.Limits { return &j.Limits }).DefaultText("none")
	motor := declareMotor(w, d)

	declare.Getter(class, "position", declare.Number, "A hinge's angle, counting whole turns, or a slider's travel.",
		func(j joint) float64 { position, _ := j.Travel(); return position })
	declare.Getter(class, "angle", declare.Number, "The same as `position`.",
		func(j joint) float64 { position, _ := j.Travel(); return position })
	declare.Getter(class, "speed", declare.Number, "Its rate of change.", func(j joint) float64 { _, speed := j.Travel(); return speed })
	declare.Computed(class, "force", vecType, "The force on `a`, which is zero once the joint is removed.",
		func(j joint) (vec.Vec3, error) { force, _, err := j.Reaction(); return force, err }).Unit("N").EvenRemoved()
	declare.Computed(class, "torque", vecType, "The torque on `a` about the joint, with the motor's and the limits'.",
		func(j joint) (vec.Vec3, error) { _, torque, err := j.Reaction(); return torque, err }).Unit("N·m").EvenRemoved()

	declare.Method1(w.worldClass(), "joint", "Adds a joint.", d.options(kind, a, b, at, axis, motor).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			law := d.read(given)
			law.Kind = kind.Of(given)
			law.A, law.B = a.Of(given), b.Of(given)
			law.Motor = motor.Of(given).def
			place, direction := law.A.Pos(), vec.XYZ(0, 0, 1)
			if law.Kind == world.Slider {
				direction = vec.XY(1, 0)
			}
			if law.Kind == world.Hinge && law.Limits != nil {
				w.checkAngle(law.Limits.Low)
				w.checkAngle(law.Limits.High)
			}
			if err := law.Anchor(givenOr(at, given, place), givenOr(axis, given, direction)); err != nil {
				return nil, err
			}
			return addForce(m, law)
		}).Returns("Joint").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local door = world:body{ pos = vec(0.5, 0), size = vec(1, 0.05, 2), mass = 20 }
		local hinge = world:joint{ "hinge", door, at = vec(0, 0), axis = vec(0, 0, 1), limits = { -1, 0 } }
		world:run(2)
		print(hinge.angle, hinge.force, hinge.torque)`)
}

func jointLimitsType(w *Workbench) declare.Type[*world.Limits] {
	class := declare.NewClass[world.Limits](w.registry, "Limits", "A joint's range, as `limits[1]` and `limits[2]`, or `min` and `max`.").
		ReadOnly("set both at once, as in joint.limits = { -1, 1 }").
		Print(func(l world.Limits) string { return fmt.Sprintf("Limits: from %g to %g", l.Low, l.High) }).
		Length(func(world.Limits) int { return 2 }).
		Items(func(l world.Limits, i int) any { return [...]float64{l.Low, l.High}[i] }, nil)
	low := declare.Getter(class, "min", declare.AnyNumber, "The least.", func(l world.Limits) float64 { return l.Low }).Positional().Required()
	high := declare.Getter(class, "max", declare.AnyNumber, "The greatest.", func(l world.Limits) float64 { return l.High }).Positional().
		Required()
	return declare.OrNil(declare.OneOf(declare.TypeOf(class),
		declare.Map(declare.Options(low, high), func(given *declare.Given) (world.Limits, error) {
			return world.Limits{Low: low.Of(given), High: high.Of(given)}, nil
		})).Described("two numbers, such as { -1, 1 }"))
}

// motorRef is a joint's motor as a script sees it. Changing one of its fields changes the joint.
type motorRef struct {
	joint joint
	def   *world.Motor // the value being assigned or read; nil for none
}

func declareMotor(w *Workbench, joints *definition[joint, world.Joint]) *declare.Setting[motorRef] {
	install := func(j joint, motor *world.Motor) error {
		law := joints.get(j)
		law.Motor = motor
		return joints.set(j, law)
	}
	d := &definition[motorRef, world.Motor]{
		class: declare.NewClass[motorRef](w.registry, "Motor", "Drives a hinge or a slider. With speed 0 it is a brake.").
			Alive(func(m motorRef) bool { return joints.get(m.joint).Motor != nil }),
		base: world.Motor{Effort: math.Inf(1)},
		get:  func(m motorRef) world.Motor { return *joints.get(m.joint).Motor },
		set:  func(m motorRef, motor world.Motor) error { return install(m.joint, &motor) },
	}
	property(d, "speed", declare.Number, "The speed that it aims at, in rad/s or m/s.", func(m *world.Motor) *float64 { return &m.Speed }).
		Required()
	torque := property(d, "torque", nonNegativeOrInf, "The most that a hinge's can give.", func(m *world.Motor) *float64 { return &m.Effort }).
		Unit("N·m").DefaultText("no limit")
	force := property(d, "force", nonNegativeOrInf, "The most that a slider's can give.", func(m *world.Motor) *float64 { return &m.Effort }).
		Unit("N").DefaultText("no limit")
	anyForm := declare.OneOf(
		declare.Map(declare.Number, func(speed float64) (world.Motor, error) { return world.Motor{Speed: speed, Effort: d.base.Effort}, nil }),
		declare.Map(declare.TypeOf(d.class), func(m motorRef) (world.Motor, error) { return d.get(m), nil }),
		declare.Map(d.options(), func(given *declare.Given) (world.Motor, error) {
			if torque.In(given) && force.In(given) {
				return world.Motor{}, errors.New("a motor has a torque if it turns a hinge and a force if it drives a slider, not both")
			}
			return d.read(given), nil
		}),
	).Described("a speed, or a table such as { speed = 2, torque = 10 }")
	motorType := declare.Map(declare.OrNil(anyForm), func(motor *world.Motor) (motorRef, error) { return motorRef{def: motor}, nil }).
		Back(func(m motorRef) any {
			if m.def == nil {
				return nil
			}
			return m
		})
	return declare.Field(joints.class, "motor", motorType, "Drives it: see `Motor`.",
		func(j joint) motorRef { return motorRef{j, joints.get(j).Motor} },
		func(j joint, m motorRef) error { return install(j, m.def) }).DefaultText("none")
}
