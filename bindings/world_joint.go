package bindings

import (
	"cmp"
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
	class := d.class.Print(func(j joint) string {
		if j.Name() != j.Kind() {
			return fmt.Sprintf("Joint: %s, a %s at %v", j.Name(), j.Kind(), d.get(j).At())
		}
		return fmt.Sprintf("Joint: a %s at %v", j.Kind(), d.get(j).At())
	})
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
		"The motion that it allows: any rotation (`ball`), rotation about the axis (`hinge`), sliding along it (`slider`), or none (`weld`).",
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
	at := declare.Field(class, "at", vecType, "Where it is, in the world. Setting this, the axis, the kind or a body anchors the joint again, to the bodies as they now stand.",
		func(j joint) vec.Vec3 { return d.get(j).At() },
		func(j joint, at vec.Vec3) error {
			return remake(j, func(_ *world.Joint, place, _ *vec.Vec3) { *place = at })
		}).Unit("m").DefaultText("the centre of `a`")
	axis := declare.Field(class, "axis", directionType, "A hinge's or slider's axis, in the world.",
		func(j joint) vec.Vec3 { return d.get(j).Axis() },
		func(j joint, axis vec.Vec3) error {
			return remake(j, func(_ *world.Joint, _, direction *vec.Vec3) { *direction = axis })
		}).DefaultText("z for a hinge, x for a slider")
	limits := declare.Field(class, "limits", jointLimitsType(w),
		"The least and greatest angle or travel, as `{ low, high }`. Reaching one is an inelastic impact.",
		func(j joint) *givenLimits { return asGivenLimits(d.get(j).Limits) },
		func(j joint, limits *givenLimits) error {
			law := d.get(j)
			if err := limits.applyTo(w, &law); err != nil {
				return err
			}
			return d.set(j, law)
		}).DefaultText("none")
	motor := declareMotor(w, d.definition)

	declare.Getter(class, "position", declare.Number, "A hinge's angle, counting whole turns, or a slider's travel.",
		func(j joint) float64 { position, _ := j.Travel(); return position })
	declare.Getter(class, "angle", declare.Number, "The same as `position`.",
		func(j joint) float64 { position, _ := j.Travel(); return position })
	declare.Getter(class, "speed", declare.Number, "The rate of change of `position`.", func(j joint) float64 { _, speed := j.Travel(); return speed })
	declare.Computed(class, "force", vecType, "The force on `a`, which is zero once the joint is removed.",
		func(j joint) (vec.Vec3, error) { force, _, err := j.Reaction(); return force, err }).Unit("N").EvenRemoved()
	declare.Computed(class, "torque", vecType, "The torque on `a` about the joint, including that of the motor and the limits.",
		func(j joint) (vec.Vec3, error) { _, torque, err := j.Reaction(); return torque, err }).Unit("N·m").EvenRemoved()

	declare.Method1(w.worldClass(), "joint", "Adds a joint.", d.options(kind, a, b, at, axis, limits, motor).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			law := d.read(given)
			law.Kind = kind.Of(given)
			law.A, law.B = a.Of(given), b.Of(given)
			if err := cmp.Or(limits.Of(given).applyTo(w, &law), motor.Of(given).applyTo(&law)); err != nil {
				return nil, err
			}
			direction := vec.XYZ(0, 0, 1)
			if law.Kind == world.Slider {
				direction = vec.XY(1, 0)
			}
			if err := law.Anchor(givenOr(at, given, law.A.Pos()), givenOr(axis, given, direction)); err != nil {
				return nil, err
			}
			return d.add(m, given, law)
		}).Returns("Joint").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local door = world:body{ pos = vec(0.5, 0), size = vec(1, 0.05, 2), mass = 20 }
		local hinge = world:joint{ "hinge", door, at = vec(0, 0), axis = vec(0, 0, 1), limits = { -1, 0 } }
		world:run(2)
		print(hinge.angle, hinge.force, hinge.torque)`)
}

// travelUnit is that of a joint's position. Limits and speeds are read before the joint's kind is, so they are checked against it later.
func travelUnit(law *world.Joint) string {
	if law.Kind == world.Slider {
		return "m"
	}
	return "rad"
}

// givenLimits are a joint's limits as a script gives them. Nil stands for none.
type givenLimits struct{ low, high amount }

func asGivenLimits(l *world.Limits) *givenLimits {
	if l == nil {
		return nil
	}
	return &givenLimits{amount{number: l.Low}, amount{number: l.High}}
}

func (l *givenLimits) applyTo(w *Workbench, law *world.Joint) error {
	law.Limits = nil
	if l == nil {
		return nil
	}
	if law.Kind == world.Hinge {
		w.checkAngle(l.low.number)
		w.checkAngle(l.high.number)
	}
	low, lowErr := l.low.in(travelUnit(law), "limits")
	high, highErr := l.high.in(travelUnit(law), "limits")
	law.Limits = &world.Limits{Low: low, High: high}
	return cmp.Or(lowErr, highErr)
}

func jointLimitsType(w *Workbench) declare.Type[*givenLimits] {
	class := declare.NewClass[world.Limits](w.registry, "Limits", "A joint's range, as `limits[1]` and `limits[2]`, or `min` and `max`.").
		ReadOnly("set both at once, as in joint.limits = { -1, 1 }").
		Print(func(l world.Limits) string { return fmt.Sprintf("Limits: from %g to %g", l.Low, l.High) }).
		Length(func(world.Limits) int { return 2 }).
		Items(func(l world.Limits, i int) any { return [...]float64{l.Low, l.High}[i] }, nil)
	end := amountType(declare.AnyNumber, "a number")
	low := declare.Getter(class, "min", end, "The lower limit.", func(l world.Limits) amount { return amount{number: l.Low} }).Positional().Required()
	high := declare.Getter(class, "max", end, "The upper limit.", func(l world.Limits) amount { return amount{number: l.High} }).Positional().
		Required()
	return declare.OrNil(declare.OneOf(
		declare.Map(declare.TypeOf(class), func(l world.Limits) (givenLimits, error) { return *asGivenLimits(&l), nil }),
		declare.Map(declare.Options(low, high), func(given *declare.Given) (givenLimits, error) {
			return givenLimits{low.Of(given), high.Of(given)}, nil
		})).Described("two numbers, such as { -1, 1 }").
		Back(func(l givenLimits) any { return world.Limits{Low: l.low.number, High: l.high.number} }))
}

// motorRef is a joint's motor as a script sees it. Changing one of its fields changes the joint.
type motorRef struct {
	joint      joint
	def        *world.Motor // the value being assigned or read; nil for none
	speed      amount       // of one being assigned
	effortName string       // "torque" or "force", if one is being assigned
}

func (m motorRef) applyTo(law *world.Joint) (err error) {
	switch {
	case law.Kind == world.Hinge && m.effortName == "force":
		return declare.Errorf("a hinge's motor gives a torque, not a force; give torque, in N·m, which is the force times its lever arm")
	case law.Kind == world.Slider && m.effortName == "torque":
		return declare.Errorf("a slider's motor gives a force, not a torque; give force, in N")
	}
	law.Motor = nil
	if m.def != nil {
		law.Motor = new(*m.def)
		law.Motor.Speed, err = m.speed.in(travelUnit(law)+"/s", "the motor's speed")
	}
	return err
}

func declareMotor(w *Workbench, joints *definition[joint, world.Joint]) *declare.Setting[motorRef] {
	install := func(j joint, motor motorRef) error {
		law := joints.get(j)
		if err := motor.applyTo(&law); err != nil {
			return err
		}
		return joints.set(j, law)
	}
	asGiven := func(motor world.Motor) motorRef { return motorRef{def: &motor, speed: amount{number: motor.Speed}} }
	d := &definition[motorRef, world.Motor]{
		class: declare.NewClass[motorRef](w.registry, "Motor", "Drives a hinge or a slider. With speed 0 it is a brake.").
			Alive(func(m motorRef) bool { return joints.get(m.joint).Motor != nil }),
		base: world.Motor{Effort: math.Inf(1)},
		get:  func(m motorRef) world.Motor { return *joints.get(m.joint).Motor },
		set:  func(m motorRef, motor world.Motor) error { return install(m.joint, asGiven(motor)) },
	}
	speedType := amountType(declare.Number, "a finite number")
	speed := declare.Field(d.class, "speed", speedType, "The speed that it aims at, in rad/s or m/s.",
		func(m motorRef) amount { return amount{number: d.get(m).Speed} },
		func(m motorRef, speed amount) error {
			return install(m.joint, motorRef{def: new(d.get(m)), speed: speed})
		}).Required()
	effort := func(name, doc string) *declare.Setting[float64] {
		field := declare.Field(d.class, name, nonNegativeOrInf, doc, func(m motorRef) float64 { return d.get(m).Effort },
			func(m motorRef, effort float64) error {
				changed := asGiven(d.get(m))
				changed.def.Effort = effort
				changed.effortName = name
				return install(m.joint, changed)
			})
		include(d, field, func(m *world.Motor, effort float64) { m.Effort = effort })
		return field.DefaultText("no limit")
	}
	torque := effort("torque", "The largest torque that it can give, on a hinge.").Unit("N·m")
	force := effort("force", "The largest force that it can give, on a slider.").Unit("N")
	anyForm := declare.OneOf(
		declare.Map(speedType, func(speed amount) (motorRef, error) { return motorRef{def: &d.base, speed: speed}, nil }),
		declare.Map(declare.TypeOf(d.class), func(m motorRef) (motorRef, error) { return asGiven(d.get(m)), nil }),
		declare.Map(d.options(speed), func(given *declare.Given) (motorRef, error) {
			motor := motorRef{def: new(d.read(given)), speed: speed.Of(given)}
			switch {
			case torque.In(given) && force.In(given):
				return motorRef{}, errors.New("a motor has a torque if it turns a hinge and a force if it drives a slider, not both")
			case torque.In(given):
				motor.effortName = "torque"
			case force.In(given):
				motor.effortName = "force"
			}
			return motor, nil
		}),
	).Described("a speed, or a table such as { speed = 2, torque = 10 }")
	motorType := declare.Map(declare.OrNil(anyForm), func(motor *motorRef) (motorRef, error) { return *cmp.Or(motor, &motorRef{}), nil }).
		Back(func(m motorRef) any {
			if m.def == nil {
				return nil
			}
			return m
		})
	return declare.Field(joints.class, "motor", motorType, "Drives it: see `Motor`.",
		func(j joint) motorRef { return motorRef{joint: j, def: joints.get(j).Motor} },
		install).DefaultText("none")
}
