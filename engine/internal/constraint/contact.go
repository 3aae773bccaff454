package constraint

import (
	"math"

	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// ContactPoint is a point of a manifold, fixed in its bodies so that it can be followed through a step.
type ContactPoint struct {
	OnA, OnB vec.Vec3 // on their cores, in their own coordinates
	Normal   vec.Vec3 // in the coordinates of Frame
	Tangent  vec.Vec3 // along which the first Friction row lay last
	Frame    narrowphase.NormalFrame
	Rounds   *[2]narrowphase.Round // with their axes in each body's own coordinates; may be nil
}

// Contact is two bodies that touch, with the radii by which their cores are grown.
type Contact struct {
	A, B             *Pose
	RadiusA, RadiusB float64
	Slip             vec.Vec3 // the velocity of A's surface less that of B's, besides their bodies'
}

// Attach fixes a point that has been found in the bodies. It leaves the tangent.
func (c *Contact) Attach(p *ContactPoint, found *narrowphase.Point) {
	p.OnA, p.OnB = c.A.Axes.Unapply(found.OnA.Sub(c.A.Pos)), c.B.Axes.Unapply(found.OnB.Sub(c.B.Pos))
	p.Normal, p.Frame, p.Rounds = found.Normal, found.Frame, found.Rounds
	if p.Rounds != nil {
		p.Rounds[0].Axis, p.Rounds[1].Axis = c.A.Axes.Unapply(p.Rounds[0].Axis), c.B.Axes.Unapply(p.Rounds[1].Axis)
	}
	switch p.Frame {
	case narrowphase.SolidA:
		p.Normal = c.A.Axes.Unapply(found.Normal)
	case narrowphase.SolidB:
		p.Normal = c.B.Axes.Unapply(found.Normal)
	}
}

// Locate is where a point is now.
func (c *Contact) Locate(p *ContactPoint) (at, normal vec.Vec3, gap float64) {
	onA, onB := c.A.Pos.Add(c.A.Axes.Apply(p.OnA)), c.B.Pos.Add(c.B.Axes.Apply(p.OnB))
	normal = p.Normal
	switch p.Frame {
	case narrowphase.SolidA:
		normal = c.A.Axes.Apply(normal)
	case narrowphase.SolidB:
		normal = c.B.Axes.Apply(normal)
	case narrowphase.Line:
		// If the line has turned far, the bodies have gone by or through each other, and the old normal is the safer.
		line := onA.Sub(onB).Unit()
		if p.Rounds != nil && p.Rounds[1].Radius < 0 {
			line = line.Neg()
		}
		if line.Dot(normal) > 0.5 {
			normal = line
		}
	}
	if p.Rounds != nil {
		onA = onA.Add(c.A.Axes.Apply(p.Rounds[0].Offset(c.A.Axes.Unapply(normal.Neg()))))
		onB = onB.Add(c.B.Axes.Apply(p.Rounds[1].Offset(c.B.Axes.Unapply(normal))))
	}
	// Both bodies are pushed at one point, which keeps angular momentum. It is on the one that does not offer a face.
	at = onA.AddScaled(-c.RadiusA, normal)
	if p.Frame == narrowphase.SolidA {
		at = onB.AddScaled(c.RadiusB, normal)
	}
	return at, normal, normal.Dot(onA.Sub(onB)) - c.RadiusA - c.RadiusB
}

// Basis fills in a point's axes and levers as they are now, and returns its gap.
func (c *Contact) Basis(p *ContactPoint, into *Point) float64 {
	at, normal, gap := c.Locate(p)
	first := Tangent(p.Tangent, normal)
	into.Axes.X, into.Axes.Y, into.Axes.Z = normal, first, normal.Cross(first)
	into.LeverA, into.LeverB = at.Sub(c.A.Pos), at.Sub(c.B.Pos)
	return gap
}

// RollingRadius is that of the more sharply curved body at a point, or 0 if neither is round there. againstWall leaves out B.
func (c *Contact) RollingRadius(p *ContactPoint, againstWall bool) float64 {
	a, b := c.RadiusA, c.RadiusB
	if p.Rounds != nil {
		a, b = a+p.Rounds[0].Radius, b+p.Rounds[1].Radius
	}
	if againstWall {
		return a
	}
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// Rows fills in a point's Normal row and, if there is room for them, its two Friction rows.
// Without withTangents those get only their kind.
func (c *Contact) Rows(p *ContactPoint, withTangents bool, rows []RowDef) {
	at, normal, gap := c.Locate(p)
	leverA, leverB := at.Sub(c.A.Pos), at.Sub(c.B.Pos)
	rows[0].Jacobian, rows[0].Kind, rows[0].Gap, rows[0].Drift = AtLevers(normal, leverA, leverB), Normal, gap, 0
	if len(rows) == 1 {
		return
	}
	rows[1].Kind, rows[1].Gap = Friction, 0
	rows[2].Kind, rows[2].Gap = Friction, 0
	if withTangents {
		first := Tangent(p.Tangent, normal)
		rows[1].Jacobian = AtLevers(first, leverA, leverB)
		rows[2].Jacobian = AtLevers(normal.Cross(first), leverA, leverB)
		rows[1].Drift, rows[2].Drift = c.Slip.Dot(rows[1].Linear), c.Slip.Dot(rows[2].Linear)
	}
}

// Tangent is the unit vector at right angles to a normal that is nearest to an old tangent.
func Tangent(old, normal vec.Vec3) vec.Vec3 {
	tangent := old.AddScaled(-old.Dot(normal), normal)
	if tangent.Len2() < 0.1 {
		return normal.Across()
	}
	return tangent.Scale(1 / math.Sqrt(tangent.Len2()))
}
