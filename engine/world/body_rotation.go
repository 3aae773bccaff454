package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// attitude is the rotational state. It has the angular momentum and not the spin, which a free body does not keep.
type attitude struct {
	rotation vec.Rotation
	momentum vec.Vec3
}

func upright() attitude { return attitude{rotation: vec.NoRotation()} }

// angularState is what a body has once it is turned or may turn. Points and spheres that nothing can spin have none.
type angularState struct {
	attitude
	axes  vec.Mat3 // these two follow from the attitude
	spin  vec.Vec3
	start attitude
	// What follows from the traits, if they are still the body's:
	traits                  *builtTraits
	inertia, inverseInertia vec.Vec3

	turns            bool  // its rotation is integrated
	mainIndex, index int32 // among the turning bodies of the main system, and of the system last loaded
}

func (b *Body) turns() bool { return b != nil && b.angular != nil && b.angular.turns }

// isAxisAligned reports whether the outline is a rounded box that never turns from the world's axes. b may be nil.
func (b *Body) isAxisAligned() bool {
	return b == nil || b.traits.shape.IsRound() || b.angular == nil && b.traits.shape.IsRoundedBox()
}

// cornerRadius is the lever by which turning moves the outline.
func (b *Body) cornerRadius() float64 {
	if b.isAxisAligned() {
		return 0
	}
	return b.traits.shape.Bounds().Half.Len()
}

// outlineSpeed is the fastest that the body's turning moves its outline.
func (b *Body) outlineSpeed(p *constraint.Pose) float64 {
	if b.isAxisAligned() {
		return 0
	}
	return math.Sqrt(p.Angular.Len2() * b.traits.shape.Bounds().Half.Len2())
}

// outlineTravel is the most that a small displacement moves the body's outline.
func (b *Body) outlineTravel(by *constraint.Motion) float64 {
	return by.Linear.Len() + by.Angular.Len()*b.cornerRadius()
}

// gyration is about the radius of gyration.
func (b *Body) gyration() float64 { return math.Sqrt(norm1(b.Inertia()) / b.traits.Mass) }

func (b *Body) setAttitude(a attitude) {
	if b.angular == nil {
		b.angular = &angularState{start: upright(), mainIndex: -1}
	}
	r := b.angular
	if r.traits != b.traits {
		r.inertia, r.inverseInertia = b.Inertia(), b.inverseInertia()
		r.traits = b.traits
	}
	r.attitude = a
	r.axes = a.rotation.Matrix()
	r.spin = b.spinFrom(&r.axes, a.momentum)
}

// Inertia is the principal moments of inertia: those given, or else those of a uniform solid or, in a flat world, plate.
func (b *Body) Inertia() vec.Vec3 {
	if r := b.angular; r != nil && r.traits == b.traits {
		return r.inertia
	}
	return b.traits.inertia()
}

func (t *builtTraits) inertia() vec.Vec3 {
	if t.Inertia != (vec.Vec3{}) {
		return t.Inertia
	}
	return t.shape.Inertia(t.Mass)
}

func (t *builtTraits) checkInertia() error {
	i := t.Inertia
	const flat = 1 + 1e-9 // a plate has one moment equal to the sum of the others, but for round-off
	switch {
	case i == vec.Vec3{}:
		return nil
	case t.isPoint():
		return errors.New("a point has no inertia; give the body a shape, such as a radius or a size")
	case !i.Finite() || min(i.X, i.Y, i.Z) <= 0:
		return fmt.Errorf("inertia must be three finite moments above 0, not %v", i)
	case i.X > flat*(i.Y+i.Z) || i.Y > flat*(i.X+i.Z) || i.Z > flat*(i.X+i.Y):
		return fmt.Errorf("inertia %v is impossible: no body has one principal moment above the sum of the other two", i)
	}
	return nil
}

// inverseInertia is the inverse of each moment about which the body can turn.
func (b *Body) inverseInertia() vec.Vec3 {
	if r := b.angular; r != nil && r.traits == b.traits {
		return r.inverseInertia
	}
	if !b.traits.canTurn() && (!b.isDriven() || b.traits.isPoint()) { // a driven body's spin too is kept as a momentum
		return vec.Vec3{}
	}
	moments := b.Inertia()
	if b.world.flat {
		return vec.Vec3{Z: 1 / moments.Z}
	}
	return vec.XYZ(1/moments.X, 1/moments.Y, 1/moments.Z)
}

// inverseInertiaTensor is in the world's axes, given the body's.
func (b *Body) inverseInertiaTensor(axes *vec.Mat3) vec.Mat3 {
	if b.traits.principal != nil {
		return new(axes.Times(b.traits.principal)).Stretch(b.inverseInertia())
	}
	return axes.Stretch(b.inverseInertia())
}

// scaleAlong multiplies a vector by one factor along each of the principal axes.
func (b *Body) scaleAlong(axes *vec.Mat3, factors, v vec.Vec3) vec.Vec3 {
	if factors.X == factors.Y && factors.Y == factors.Z {
		return v.Scale(factors.X)
	}
	if b.traits.principal != nil {
		axes = new(axes.Times(b.traits.principal))
	}
	local := axes.Unapply(v)
	return axes.Apply(vec.XYZ(factors.X*local.X, factors.Y*local.Y, factors.Z*local.Z))
}

func (b *Body) spinFrom(axes *vec.Mat3, momentum vec.Vec3) vec.Vec3 {
	if momentum == (vec.Vec3{}) {
		return momentum
	}
	return b.scaleAlong(axes, b.inverseInertia(), momentum)
}

func (b *Body) momentumFrom(axes *vec.Mat3, spin vec.Vec3) vec.Vec3 {
	if b.world.flat {
		return vec.Vec3{Z: b.Inertia().Z * spin.Z}
	}
	return b.scaleAlong(axes, b.Inertia(), spin)
}

// accelerate changes the velocity and spin of a body whose state is in itself.
func (b *Body) accelerate(change constraint.Motion) {
	b.vel = b.vel.Add(change.Linear)
	if r := b.angular; b.turns() {
		r.momentum = r.momentum.Add(b.momentumFrom(&r.axes, change.Angular))
		r.spin = r.spin.Add(change.Angular)
	}
}

// displace moves and turns a body whose state is in itself.
func (b *Body) displace(by constraint.Motion) {
	b.pos = b.pos.Add(by.Linear)
	if b.turns() && by.Angular != (vec.Vec3{}) {
		b.setAttitude(attitude{b.angular.rotation.Then(vec.Turn(by.Angular)), b.angular.momentum})
	}
}

// Rotation takes the body's own axes to where they point now.
func (b *Body) Rotation() vec.Rotation { return b.world.attitudeOf(b).rotation }

// Turns reports whether anything in the world can turn the body, as the last step found.
func (b *Body) Turns() bool { return b.turns() }

// Spin is the angular velocity, in the world's axes.
func (b *Body) Spin() vec.Vec3 { return b.world.poseOf(b).Angular }

// ToWorld is where a point given in the body's own coordinates is.
func (b *Body) ToWorld(local vec.Vec3) vec.Vec3 {
	p := b.world.poseOf(b)
	return p.Pos.Add(p.Axes.Apply(local))
}

// ToLocal is a point in the body's own coordinates.
func (b *Body) ToLocal(point vec.Vec3) vec.Vec3 {
	p := b.world.poseOf(b)
	return p.Axes.Unapply(b.world.Offset(p.Pos, point))
}

// SetRotation turns the body, keeping its spin.
func (b *Body) SetRotation(rotation vec.Rotation) error { return b.orient(rotation, b.Spin()) }

// SetSpin sets Spin.
func (b *Body) SetSpin(spin vec.Vec3) error { return b.orient(b.Rotation(), spin) }

func (t *builtTraits) checkAttitude(w *World, rotation vec.Rotation, spin vec.Vec3) error {
	switch axis, _ := rotation.AxisAngle(); {
	case !rotation.V.Finite() || !spin.Finite():
		return fmt.Errorf("rotation and spin must be finite, not %v and %v", rotation, spin)
	case w.flat && (axis.X != 0 || axis.Y != 0):
		return fmt.Errorf("in a world with dims = 2 a rotation's axis must be vec(0, 0, 1), not %v", axis)
	case t.isPoint() && (spin != vec.Vec3{} || rotation != vec.NoRotation()):
		return errors.New("a point has no rotation or spin; give the body a shape, such as a radius or a size")
	case !t.canTurn() && spin != vec.Vec3{}:
		return fmt.Errorf("a fixed body or a sensor cannot have spin = %v", spin)
	}
	return nil
}

func (b *Body) orient(rotation vec.Rotation, spin vec.Vec3) error {
	w := b.world
	turned := rotation != b.Rotation()
	if err := cmp.Or(w.checkWritable(), b.traits.checkAttitude(w, rotation, spin)); err != nil || !turned && spin == b.Spin() {
		return err
	}
	if err := b.checkUndriven("rotation or spin"); err != nil {
		return err
	}
	if !b.turns() {
		w.step.abandon()
		defer w.layout.invalidate()
	}
	return w.editBody(b, turned, b.energy, func() {
		b.setRotationAndSpin(rotation, spin)
		b.notePlaced()
	})
}

func (b *Body) setRotationAndSpin(rotation vec.Rotation, spin vec.Vec3) {
	axes := rotation.Matrix()
	b.setAttitude(attitude{rotation, b.momentumFrom(&axes, spin)})
}

// ImpulseAt changes the momentum by an impulse at a point of the world, and so the spin too.
func (b *Body) ImpulseAt(impulse, point vec.Vec3) error {
	p := b.world.poseOf(b)
	angularImpulse := b.world.Offset(p.Pos, point).Cross(b.world.inPlane(impulse))
	if err := b.Impulse(impulse); err != nil || b.isDriven() {
		return err
	}
	return b.SetSpin(p.Angular.Add(b.spinFrom(&p.Axes, angularImpulse)))
}
