package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Ends are what a spring, rod or rope joins: A to B or, if B is nil, to a fixed Point.
type Ends struct {
	A, B  *Body
	Point vec.Vec3
	// AtA and AtB are where it is attached, in each body's own coordinates.
	AtA, AtB vec.Vec3
}

// bond is a law that joins two things.
type bond interface {
	Law
	ends() Ends
	span() float64 // its length
}

func (e Ends) ends() Ends { return e }

func (e Ends) check(w *World) error {
	switch {
	case e.A == nil:
		return errors.New("the first end must be a body")
	case e.A == e.B:
		return fmt.Errorf("%v cannot be joined to itself; give another body or a point as the second end", e.A)
	case !e.AtA.Finite() || !e.AtB.Finite():
		return fmt.Errorf("at_a and at_b must be finite, not %v and %v", e.AtA, e.AtB)
	case e.AtA != vec.Vec3{} && e.A.traits.point(), e.AtB != vec.Vec3{} && (e.B == nil || e.B.traits.point()):
		return errors.New("only a body with a radius, a size or a capsule can be attached away from its centre")
	case e.B != nil:
		return cmp.Or(w.checkOwn(e.A), w.checkOwn(e.B))
	case !e.Point.Finite():
		return fmt.Errorf("the fixed end must be finite, not %v", e.Point)
	}
	return w.checkOwn(e.A)
}

func (e Ends) offCentre() bool { return e.AtA != vec.Vec3{} || e.AtB != vec.Vec3{} }

// levers is the offset of each end from its body's centre, and of the first end from the second.
func (e Ends) levers(w *World, a, b *pose) (leverA, leverB, offset vec.Vec3) {
	leverA, leverB = w.inPlane(a.axes.Apply(e.AtA)), w.inPlane(b.axes.Apply(e.AtB))
	far := b.pos.Add(leverB)
	if e.B == nil {
		far = w.inPlane(e.Point)
	}
	return leverA, leverB, w.Offset(far, a.pos.Add(leverA))
}

// stretch is the offset from the second end to the first, its rate of change, and the levers.
func (e Ends) stretch() (offset, rate, leverA, leverB vec.Vec3) {
	w := e.A.world
	if e.offCentre() {
		a, b := w.poseOf(e.A), w.poseOf(e.B)
		leverA, leverB, offset = e.levers(w, &a, &b)
		return offset, a.velocityAt(leverA).Sub(b.velocityAt(leverB)), leverA, leverB
	}
	posA, velA := w.motionOf(e.A)
	posB, velB := w.motionOf(e.B)
	if e.B == nil {
		posB = w.inPlane(e.Point)
	}
	return w.Offset(posB, posA), velA.Sub(velB), leverA, leverB
}

// distanceAxis holds the ends within a length. Its gap is the slack, so its force is the tension.
func (e Ends) distanceAxis(w *World, a, b *pose, length float64, role role) axis {
	leverA, leverB, offset := e.levers(w, a, b)
	outside := geometry.RoundedBox{Radius: length}.Gap(offset)
	inward := outside.Normal.Neg()
	bend := inward.Dot(a.inward(leverA).Sub(b.inward(leverB))) - outside.Bend(a.velocityAt(leverA).Sub(b.velocityAt(leverB)))
	return axis{along(inward, leverA, leverB), role, -outside.Width, bend}
}

// Distance is the present distance between the ends.
func (e Ends) Distance() float64 {
	offset, _, _, _ := e.stretch()
	return offset.Len()
}

// pairing is what the force joins, or nothing if it is not a bond.
func (f *Force) pairing() pairing {
	bond, ok := f.law().(bond)
	if !ok {
		return pairing{}
	}
	ends := bond.ends()
	return pairing{a: ends.A, b: ends.B, bond: f}
}

// reel readies a running rod or rope for a new length. Pulling along it has no torque, so as the ends are
// drawn from r to r′ their velocity across it grows by r/r′.
func (f *Force) reel(next Law) error {
	old, isBond := f.law().(bond)
	now, staysBond := next.(bond)
	if !isBond || !staysBond || !f.world.started || now.ends() != old.ends() || now.span() == old.span() {
		return nil
	}
	ends := now.ends()
	offset, rate, _, _ := ends.stretch()
	_, isRod := next.(Rod)
	_, isRope := next.(Rope)
	give := ends.A.inverseMass() + ends.B.inverseMass()
	if !isRod && (!isRope || offset.Len() <= now.span()) || give == 0 {
		return nil
	}
	across := rate.AddScaled(-rate.Dot(offset.Unit()), offset.Unit())
	impulse := across.Scale((offset.Len()/now.span() - 1) / give)
	if err := ends.A.Impulse(impulse); err != nil || ends.B == nil {
		return err
	}
	return ends.B.Impulse(impulse.Neg())
}

// Rod holds its ends at an exact distance. If they are not at it, the next step moves them there first.
type Rod struct {
	Ends
	Length float64
}

// Rope keeps its ends from being farther apart than its length. Going taut is an impact.
type Rope struct {
	Ends
	Length      float64
	Restitution float64
}

func (r Rod) span() float64  { return r.Length }
func (r Rope) span() float64 { return r.Length }

func (r Rod) check(w *World) error { return checkSpan(w, "rod", r.Ends, r.Length) }

func (r Rope) check(w *World) error {
	return cmp.Or(checkSpan(w, "rope", r.Ends, r.Length), checkRestitution(r.Restitution))
}

func checkSpan(w *World, kind string, ends Ends, length float64) error {
	if err := ends.check(w); err != nil {
		return err
	}
	if length == 0 {
		other := fmt.Sprint(ends.Point)
		if ends.B != nil {
			other = ends.B.String()
		}
		return fmt.Errorf("the %s between %v and %s would have length 0, and so no direction; move them apart, or give a length", kind, ends.A, other)
	}
	return checkPositive("length", length)
}

func (e Ends) nature() nature {
	if e.offCentre() {
		return twists
	}
	return 0
}

// Rods, ropes and joints act as ties, and not through apply.

func (Ends) apply(*stage) error                       { return nil }
func (Ends) potential(*World, *Body) (float64, error) { return 0, nil }
