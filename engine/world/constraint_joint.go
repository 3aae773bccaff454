package world

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// JointKind is the freedom that a joint leaves.
type JointKind int

// The kinds.
const (
	Ball   JointKind = iota // any turn about a point
	Hinge                   // a turn about an axis
	Slider                  // a slide along an axis
	Weld                    // none
)

func (k JointKind) String() string { return [...]string{"ball", "hinge", "slider", "weld"}[k] }

// Limits is the range of a hinge's angle or a slider's travel. Reaching an end is an inelastic impact.
type Limits struct{ Low, High float64 }

// Motor drives a hinge or a slider at a speed, with no more than a torque or force, which may be +Inf.
type Motor struct{ Speed, Effort float64 }

// Joint holds body A to body B, or to the world. Angles and travel are A's relative to B, along the axis,
// from where they were when Anchor was called. The two bodies do not collide.
type Joint struct {
	Ends
	Kind   JointKind
	Limits *Limits // may be nil
	Motor  *Motor  // may be nil

	frameA, frameB vec.Mat3 // the axis and two directions across it, in each body's own coordinates
}

func init() {
	registerForce("joint", func(a *Archive, r *checkpoint.Record, j *Joint) {
		a.exchangeEnds(r, &j.Ends)
		checkpoint.Choice(r, "kind", &j.Kind, "ball", "hinge", "slider", "weld")
		checkpoint.Optional(r, "limits", &j.Limits, func(r *checkpoint.Record, l *Limits) {
			r.Number("low", &l.Low)
			r.Number("high", &l.High)
		})
		checkpoint.Optional(r, "motor", &j.Motor, func(r *checkpoint.Record, m *Motor) {
			r.Number("speed", &m.Speed)
			r.Number("effort", &m.Effort)
		})
		for name, frame := range map[string]*vec.Mat3{"frame_a": &j.frameA, "frame_b": &j.frameB} {
			r.Vec(name+"_x", &frame.X)
			r.Vec(name+"_y", &frame.Y)
			r.Vec(name+"_z", &frame.Z)
		}
	})
}

// Anchor fixes the joint to its bodies as they are now, at a point of the world and along an axis.
func (j *Joint) Anchor(at, axis vec.Vec3) error {
	if j.A == nil {
		return errors.New("a joint needs a body")
	}
	w := j.A.world
	switch {
	case !at.Finite() || !axis.Finite() || axis == vec.Vec3{}:
		return fmt.Errorf("a joint needs a finite point and an axis that is not zero, not %v and %v", at, axis)
	case w.flat && j.Kind == Hinge && (axis.X != 0 || axis.Y != 0):
		return fmt.Errorf("in a world with dims = 2 a hinge's axis must be vec(0, 0, 1), not %v", axis)
	case w.flat && j.Kind == Slider && axis.Z != 0:
		return fmt.Errorf("in a world with dims = 2 a slider's axis must lie in the x-y plane, not be %v", axis)
	}
	if err := w.endStep(); err != nil {
		return err
	}
	at, axis = w.inPlane(at), axis.Unit()
	local := func(b *Body) vec.Mat3 {
		axes := w.poseOf(b).Axes
		return vec.Mat3{X: axes.Unapply(axis), Y: axes.Unapply(axis.Across()), Z: axes.Unapply(axis.Cross(axis.Across()))}
	}
	j.frameA, j.frameB = local(j.A), local(j.B)
	j.Point, j.AtA, j.AtB = at, j.A.ToLocal(at), vec.Vec3{}
	if j.B != nil {
		j.AtB = j.B.ToLocal(at)
	}
	return nil
}

var _ Constraint = Joint{}

// replace starts the count of turns again, unless the old joint counted its angle from the same place.
func (j Joint) replace(f *Force) error {
	if (j.A != f.ends.A || j.B != f.ends.B || j.Kind != Hinge && j.Kind != Slider) && f.isGeared() {
		return errors.New("a gear needs this joint to be a hinge or a slider between the same bodies; remove the gear first")
	}
	if old, ok := f.def.(Joint); !ok || old.Ends != j.Ends || old.frameA != j.frameA || old.frameB != j.frameB {
		f.state.coordinate = 0
	}
	return nil
}

// At is where the joint's point on A is now.
func (j Joint) At() vec.Vec3 { return j.A.ToWorld(j.AtA) }

// Axis is the way that its axis points now.
func (j Joint) Axis() vec.Vec3 { return new(j.A.world.poseOf(j.B)).Axes.Apply(j.frameB.X) }

// Validate implements ForceDef.
func (j Joint) Validate(w *World) error {
	if err := j.Ends.Validate(w); err != nil {
		return err
	}
	for _, b := range [...]*Body{j.A, j.B} {
		if b.moves() && !b.traits.canTurn() {
			return fmt.Errorf("%v has no inertia, which a joint needs; give it a shape, such as a radius or a size, or hold a point by a rod", b)
		}
	}
	switch l, m := j.Limits, j.Motor; {
	case j.frameA == vec.Mat3{}:
		return errors.New("the joint has not been anchored")
	case (l != nil || m != nil) && j.Kind != Hinge && j.Kind != Slider:
		return fmt.Errorf("a %v joint takes no limits and no motor; those are for a hinge or a slider", j.Kind)
	case l != nil && !(l.Low <= l.High):
		return fmt.Errorf("limits must be the lower and then the upper, not %g and %g", l.Low, l.High)
	case m != nil && !(m.Effort >= 0):
		return fmt.Errorf("a motor's greatest torque or force must be 0 or more, not %g", m.Effort)
	case m != nil:
		return checkFinite("a motor's speed", m.Speed)
	}
	return nil
}

// Flags implements ForceDef.
func (Joint) Flags() Flags { return AppliesTorque }

func (j Joint) properties() constraintProperties {
	return constraintProperties{name: j.Kind.String() + " joint", perStep: j.Limits != nil || j.Motor != nil, disablesContact: true}
}

// span is the length by which angles are multiplied, so that the solver can compare them with distances.
func (j Joint) span() float64 {
	b := j.A
	if !b.moves() && j.B != nil {
		b = j.B
	}
	return b.gyration() + roundOff
}

func worldFrame(p *constraint.Pose, frame *vec.Mat3) vec.Mat3 {
	return vec.Mat3{X: p.Axes.Apply(frame.X), Y: p.Axes.Apply(frame.Y), Z: p.Axes.Apply(frame.Z)}
}

func (j Joint) appendRows(c *constraintState, a, b *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	at := j.anchors(a, b)
	u, v, span := worldFrame(a, &j.frameA), worldFrame(b, &j.frameB), j.span()
	rows = append(rows, at.Translation(v.Y), at.Translation(v.Z))
	if j.Kind != Slider {
		rows = append(rows, at.Translation(v.X))
	}
	if j.Kind != Ball {
		rows = append(rows, at.Perpendicular(u.X, v.Y, span), at.Perpendicular(u.X, v.Z, span))
	}
	if j.Kind == Slider || j.Kind == Weld {
		rows = append(rows, at.Perpendicular(u.Y, v.Z, span))
	}
	if j.Limits == nil && j.Motor == nil {
		return rows
	}
	free, unit := j.freedom(c, a, b), j.unit()
	if l := j.Limits; l != nil {
		rows = append(rows,
			constraint.RowDef{Jacobian: free.Jacobian, Kind: constraint.Limit, Gap: free.Gap - unit*l.Low},
			constraint.RowDef{Jacobian: free.Neg(), Kind: constraint.Limit, Gap: unit*l.High - free.Gap})
	}
	if m := j.Motor; m != nil {
		rows = append(rows, constraint.RowDef{Jacobian: free.Jacobian, Kind: constraint.Motor, Gap: unit * m.Speed, Bias: m.Effort / unit})
	}
	return rows
}

// freedom is the row along which a hinge turns or a slider slides.
func (j Joint) freedom(c *constraintState, a, b *constraint.Pose) constraint.RowDef {
	u, v := worldFrame(a, &j.frameA), worldFrame(b, &j.frameB)
	if j.Kind != Hinge {
		return new(j.anchors(a, b)).Translation(v.X)
	}
	axis := v.X.Scale(j.span())
	return constraint.RowDef{Jacobian: constraint.Jacobian{TurnA: axis, TurnB: axis}, Gap: j.span() * hingeAngle(c, &u, &v)}
}

// unit is that row's gap for a radian or a metre.
func (j Joint) unit() float64 {
	if j.Kind == Hinge {
		return j.span()
	}
	return 1
}

func (j Joint) coordinate(c *constraintState, a, b *constraint.Pose) float64 {
	if j.Kind != Hinge {
		return 0
	}
	return hingeAngle(c, new(worldFrame(a, &j.frameA)), new(worldFrame(b, &j.frameB)))
}

// hasAxis reports whether it is a hinge or a slider.
func (f *Force) hasAxis() bool {
	j, isJoint := f.def.(Joint)
	return isJoint && (j.Kind == Hinge || j.Kind == Slider)
}

// finishStep refuses to go on with a motor of unlimited effort that has met something immovable.
func (j Joint) finishStep(c *constraintState) error {
	if j.Motor == nil || !math.IsInf(j.Motor.Effort, 1) || j.Motor.Speed == 0 {
		return nil
	}
	w := j.A.world
	gained := math.Abs(c.loads[len(c.loads)-1].mean) * w.DT() * c.mover().inverseMass()
	if gained > stalledMotor*(math.Abs(j.Motor.Speed)*max(j.span(), 1)+c.fall()) {
		return fmt.Errorf("the motor of the %s is stalled at t = %.10g, and has no limit to its effort; "+
			"give it one, as in motor = { speed = %g, %s = 100 }",
			c.describe(), w.Time(), j.Motor.Speed, map[JointKind]string{Hinge: "torque", Slider: "force"}[j.Kind])
	}
	return nil
}

// hingeAngle counts whole turns by taking the angle nearest to that of the last step.
func hingeAngle(c *constraintState, u, v *vec.Mat3) float64 {
	return c.coordinate + math.Remainder(math.Atan2(u.Y.Dot(v.Z), u.Y.Dot(v.Y))-c.coordinate, 2*math.Pi)
}

// Travel is a hinge's angle or a slider's displacement, and its rate of change. Other forces have none.
func (f *Force) Travel() (position, speed float64) {
	if !f.hasAxis() {
		return 0, 0
	}
	j := f.def.(Joint)
	a, b := f.world.workers.main.posesOf(f.pairing())
	if j.Kind == Hinge {
		return j.coordinate(&f.state, a, b), b.Axes.Apply(j.frameB.X).Dot(a.Angular.Sub(b.Angular))
	}
	slide := j.freedom(&f.state, a, b)
	return slide.Gap, slide.Rate(a, b)
}
