package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// contactPoint is a point of a rough contact, fixed in its bodies so that it can be followed through a step.
type contactPoint struct {
	onA, onB vec.Vec3 // on their cores, in their own coordinates
	normal   vec.Vec3 // in the coordinates of what leads it
	tangent  vec.Vec3 // along which the first rubbing axis lay last
	lead     narrowphase.Lead
}

// set fixes a point that has been found in its bodies. It leaves the tangent.
func (p *contactPoint) set(found *narrowphase.Point, a, b *pose) {
	p.onA, p.onB = a.axes.Unapply(found.OnA.Sub(a.pos)), b.axes.Unapply(found.OnB.Sub(b.pos))
	switch p.normal, p.lead = found.Normal, found.Lead; p.lead {
	case narrowphase.SolidA:
		p.normal = a.axes.Unapply(found.Normal)
	case narrowphase.SolidB:
		p.normal = b.axes.Unapply(found.Normal)
	}
}

// locate is where a contact point is now.
func (t *tie) locate(point *contactPoint, a, b *pose) (at, normal vec.Vec3, gap float64) {
	onA, onB := a.pos.Add(a.axes.Apply(point.onA)), b.pos.Add(b.axes.Apply(point.onB))
	switch normal = point.normal; point.lead {
	case narrowphase.SolidA:
		normal = a.axes.Apply(normal)
	case narrowphase.SolidB:
		normal = b.axes.Apply(normal)
	case narrowphase.Line:
		// Past a right angle the bodies have gone by or through each other, and the old normal is the safer.
		if line := onA.Sub(onB).Unit(); line.Dot(normal) > 0.5 {
			normal = line
		}
	}
	radiusA, radiusB := t.a.traits.Radius, 0.0
	if t.b != nil {
		radiusB = t.b.traits.Radius
	}
	// Both bodies are pushed at one point, which keeps angular momentum. It is on the one that does not offer a face.
	if at = onA.AddScaled(-radiusA, normal); point.lead == narrowphase.SolidA {
		at = onB.AddScaled(radiusB, normal)
	}
	return at, normal, normal.Dot(onA.Sub(onB)) - radiusA - radiusB
}

// frame fills in a contact point's axes and levers as they are now, and returns its gap.
func (t *tie) frame(point *contactPoint, a, b *pose, into *constraint.Point) float64 {
	at, normal, gap := t.locate(point, a, b)
	first := flatten(point.tangent, normal)
	into.Axes.X, into.Axes.Y, into.Axes.Z, into.LeverA, into.LeverB = normal, first, normal.Cross(first), at.Sub(a.pos), at.Sub(b.pos)
	return gap
}

// forceAt is what a point of a rough contact is expected to bear, along its axes.
func (t *tie) forceAt(point int) vec.Vec3 {
	if len(t.loads) == len(t.points) {
		return vec.Vec3{X: t.loads[point].force}
	}
	loads := t.loads[3*point:][:3]
	return vec.XYZ(loads[0].force, loads[1].force, loads[2].force)
}

func (t *tie) pointAxes(a, b *pose, withTangents bool, axes []axis) []axis {
	stride := t.axesPerPoint()
	axes = scratch.Resize(axes, stride*len(t.points))
	for i := range t.points {
		point, own := &t.points[i], axes[stride*i:]
		at, normal, gap := t.locate(point, a, b)
		leverA, leverB := at.Sub(a.pos), at.Sub(b.pos)
		own[0].Jacobian = along(normal, leverA, leverB)
		if own[0].role, own[0].gap = pressing, gap; stride == 1 {
			continue
		}
		if own[1].role, own[2].role, own[1].gap, own[2].gap = rubbing, rubbing, 0, 0; withTangents {
			first := flatten(point.tangent, normal)
			own[1].Jacobian = along(first, leverA, leverB)
			own[2].Jacobian = along(normal.Cross(first), leverA, leverB)
		}
	}
	return axes
}

func (t *tie) axesPerPoint() int {
	if t.friction() > 0 {
		return 3
	}
	return 1
}

// aimPoints is aim for a rough contact, whose loads fit its points.
func (t *tie) aimPoints(a, b *pose) {
	var point constraint.Point
	for i := range t.points {
		t.frame(&t.points[i], a, b, &point)
		if rates := point.Rates(&a.Motion, &b.Motion); len(t.loads) == len(t.points) {
			t.loads[i].rate = rates.X
		} else {
			t.loads[3*i].rate, t.loads[3*i+1].rate, t.loads[3*i+2].rate = rates.X, rates.Y, rates.Z
		}
	}
}

// sumPoints adds up the integrator's share of a rough contact's forces.
func (t *tie) sumPoints(a, b *pose, sum *constraint.Jacobian) {
	var point constraint.Point
	for i := range t.points {
		if force := t.forceAt(i); force != (vec.Vec3{}) {
			t.frame(&t.points[i], a, b, &point)
			force = point.Axes.Apply(force.Scale(t.share))
			sum.Linear, sum.TurnA, sum.TurnB = sum.Linear.Add(force), sum.TurnA.Add(point.LeverA.Cross(force)), sum.TurnB.Add(point.LeverB.Cross(force))
		}
	}
}

// flatten is the unit vector at right angles to a normal that is nearest to a tangent.
func flatten(tangent, normal vec.Vec3) vec.Vec3 {
	if tangent = tangent.AddScaled(-tangent.Dot(normal), normal); tangent.Len2() < 0.1 {
		return normal.Across()
	}
	return tangent.Scale(1 / math.Sqrt(tangent.Len2()))
}
