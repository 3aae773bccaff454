package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// Ends are what a spring or a constraint links: A to B or, if B is nil, to a fixed Point.
type Ends struct {
	A, B  *Body
	Point vec.Vec3
	// AtA and AtB are where it is attached, in each body's own coordinates.
	AtA, AtB vec.Vec3
}

func (e Ends) linkEnds() Ends { return e }

// Validate says why the ends cannot be linked in a world, or is nil.
func (e Ends) Validate(w *World) error {
	switch {
	case e.A == nil:
		return errors.New("the first end must be a body")
	case e.A == e.B:
		return fmt.Errorf("%v cannot be joined to itself; give another body or a point as the second end", e.A)
	case !e.AtA.Finite() || !e.AtB.Finite():
		return fmt.Errorf("at_a and at_b must be finite, not %v and %v", e.AtA, e.AtB)
	case e.AtA != vec.Vec3{} && e.A.traits.isPoint(), e.AtB != vec.Vec3{} && (e.B == nil || e.B.traits.isPoint()):
		return errors.New("only a body with a shape can be attached away from its centre")
	case e.B != nil:
		return cmp.Or(w.checkOwn(e.A), w.checkOwn(e.B))
	case !e.Point.Finite():
		return fmt.Errorf("the fixed end must be finite, not %v", e.Point)
	}
	return w.checkOwn(e.A)
}

// Flags are those of any force along the line between the ends.
func (e Ends) Flags() Flags {
	if e.offCentre() {
		return AppliesTorque
	}
	return 0
}

func (e *Ends) offCentre() bool { return e.AtA != vec.Vec3{} || e.AtB != vec.Vec3{} }

// anchors is where the ends are with the bodies in the given poses.
func (e *Ends) anchors(a, b *constraint.Pose) constraint.Anchors {
	w := e.A.world
	leverA, leverB := w.inPlane(a.Axes.Apply(e.AtA)), w.inPlane(b.Axes.Apply(e.AtB))
	far := b.Pos.Add(leverB)
	if e.B == nil {
		far = w.inPlane(e.Point)
	}
	return constraint.Anchors{A: a, B: b, LeverA: leverA, LeverB: leverB, Offset: w.Offset(far, a.Pos.Add(leverA))}
}

// separation is the present offset from the second end to the first, its rate of change, and the levers.
func (e *Ends) separation() (offset, rate, leverA, leverB vec.Vec3) {
	w := e.A.world
	if e.offCentre() {
		a, b := w.poseOf(e.A), w.poseOf(e.B)
		at := e.anchors(&a, &b)
		return at.Offset, at.Velocity(), at.LeverA, at.LeverB
	}
	posA, velA := w.motionOf(e.A)
	posB, velB := w.motionOf(e.B)
	if e.B == nil {
		posB = w.inPlane(e.Point)
	}
	return w.Offset(posB, posA), velA.Sub(velB), leverA, leverB
}

// Distance is the present distance between the ends.
func (e Ends) Distance() float64 {
	offset, _, _, _ := e.separation()
	return offset.Len()
}
