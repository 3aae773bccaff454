// Package narrowphase finds where two turned solids touch, or nearly do. A solid is a core, which is a point,
// a segment or a box, grown by a radius.
package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Solid is a shape in its place. A segment lies along its own y axis, and a box with no depth is one of a flat world.
type Solid struct {
	geometry.RoundedBox
	Pos  vec.Vec3
	Axes vec.Mat3
}

// Lead says what a contact's normal turns with as the solids move.
type Lead uint8

// The leads.
const (
	Nothing Lead = iota
	SolidA
	SolidB
	Line // from OnB to OnA
)

// Point is one point of contact between solids A and B.
type Point struct {
	OnA, OnB vec.Vec3 // on their cores
	Normal   vec.Vec3 // from B to A
	Gap      float64
	Lead     Lead
}

func (s *Solid) isBox() bool { return s.Half.X > 0 }

// simpler orders cores: point, segment, box.
func (s *Solid) simpler(other *Solid) bool {
	return !s.isBox() && (other.isBox() || s.Half.Y == 0 || other.Half.Y > 0)
}

func (s *Solid) toWorld(local vec.Vec3) vec.Vec3 { return s.Pos.Add(s.Axes.Apply(local)) }

// Reach is how far the solid extends from its centre along a unit vector.
func (s *Solid) Reach(direction vec.Vec3) float64 {
	return s.RoundedBox.Reach(s.Axes.Unapply(direction))
}

// Between appends the points at which the gap between two solids is at most margin.
func Between(a, b *Solid, margin float64, points []Point) []Point {
	switch {
	case a.isBox() && b.isBox():
		return betweenBoxes(a, b, margin, points)
	case a.simpler(b):
		return segmentOnSolid(a, b, margin, points)
	}
	first := len(points)
	points = segmentOnSolid(b, a, margin, points)
	swap(points[first:])
	return points
}

func swap(points []Point) {
	for i := range points {
		p := &points[i]
		p.OnA, p.OnB, p.Normal = p.OnB, p.OnA, p.Normal.Neg()
		if p.Lead == SolidB {
			p.Lead = SolidA
		}
	}
}

// Separation is negative if the solids overlap, zero if they touch, and otherwise at most their distance.
func Separation(a, b *Solid) float64 {
	switch {
	case a.isBox() && b.isBox():
		face, edge := separatingAxes(a, b, math.Inf(1))
		return max(face.gap, edge.gap)
	case !a.simpler(b):
		a, b = b, a
	}
	s := localSegment(a, b)
	return b.Gap(s.at(s.nearest(b))).Width - a.Radius
}

// OnPlane appends the corners of a solid's core whose gap to a plane is at most margin. The plane is B.
func OnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {
	for corner := range 8 {
		signs := vec.XYZ(float64(corner&1*2-1), float64(corner&2-1), float64(corner&4/2-1))
		if signs.X > 0 && a.Half.X == 0 || signs.Y > 0 && a.Half.Y == 0 || signs.Z > 0 && a.Half.Z == 0 {
			continue
		}
		on := a.toWorld(vec.XYZ(signs.X*a.Half.X, signs.Y*a.Half.Y, signs.Z*a.Half.Z))
		if height := normal.Dot(on.Sub(origin)); height-a.Radius <= margin {
			points = append(points, Point{on, on.AddScaled(-height, normal), normal, height - a.Radius, Nothing})
		}
	}
	return points
}
