// Package shape is the outline of a rigid body, in its own coordinates about its centre of mass.
package shape

import (
	"math"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Kind is a family of shapes.
type Kind uint8

// The kinds. All but Compound and a Polygon with Pieces are convex.
const (
	Point Kind = iota
	Sphere
	Capsule
	Box
	Cylinder
	Polygon
	Hull
	Compound

	// KindCount is the number of kinds.
	KindCount
)

// kinds has what differs from one kind to the next. Those with no inertia here keep theirs in their detail.
var kinds = [KindCount]struct {
	name     string
	inertia  func(s Shape, mass float64) vec.Vec3
	vertices func(s Shape) []vec.Vec3
}{
	Point:    {"point", func(Shape, float64) vec.Vec3 { return vec.Vec3{} }, func(Shape) []vec.Vec3 { return nil }},
	Sphere:   {"sphere", capsuleInertia, sphereVertices},
	Capsule:  {"capsule", capsuleInertia, capsuleVertices},
	Box:      {"box", boxInertia, boxVertices},
	Cylinder: {"cylinder", cylinderInertia, cylinderVertices},
	Polygon:  {"polygon", nil, polytopeVertices},
	Hull:     {"hull", nil, polytopeVertices},
	Compound: {"compound body", nil, nil},
}

func (k Kind) String() string { return kinds[k].name }

// Shape is a valid Def, ready for use. The zero value is a point.
type Shape struct {
	kind Kind
	flat bool
	box  geometry.RoundedBox
	*detail
}

// detail is what a polygon, a hull or a compound has.
type detail struct {
	polytope  Polytope // if it is convex
	pieces    []Piece  // if it is not
	parts     []Piece  // of a compound, as they were given
	corners   []vec.Vec3
	centre    vec.Vec3 // of mass, in the coordinates of the Def
	second    vec.Mat3 // the mean of r·rᵀ about that
	content   float64  // its volume or area
	moments   vec.Vec3
	principal *vec.Mat3
	thickness float64
}

// Piece is a shape in its place within another.
type Piece struct {
	Shape
	Pos   vec.Vec3
	Axes  vec.Mat3
	Share float64 // of the mass, if it is a part
}

// Surface is the signed distance of a point from it, and the outward normal there, in the coordinates of the whole.
func (p *Piece) Surface(point vec.Vec3) (distance float64, normal vec.Vec3) {
	gap := p.Gap(p.Axes.Unapply(point.Sub(p.Pos)))
	return gap.Width, p.Axes.Apply(gap.Normal)
}

// Kind is its family.
func (s *Shape) Kind() Kind { return s.kind }

// Centre is where the centre of mass is in the coordinates of the Def.
func (s *Shape) Centre() vec.Vec3 {
	if s.detail == nil {
		return vec.Vec3{}
	}
	return s.centre
}

// Pieces is the convex shapes that make up one that is not convex, or nil.
func (s *Shape) Pieces() []Piece {
	if s.detail == nil {
		return nil
	}
	return s.pieces
}

// Parts is those of a compound, or nil.
func (s *Shape) Parts() []Piece {
	if s.detail == nil {
		return nil
	}
	return s.parts
}

// Inertia is the principal moments of a uniform solid or, in a flat world, of a plate.
func (s *Shape) Inertia(mass float64) vec.Vec3 {
	if s.detail != nil {
		return s.moments.Scale(mass)
	}
	return kinds[s.kind].inertia(*s, mass)
}

// PrincipalAxes is the axes of those moments, or nil if they are the shape's own.
func (s *Shape) PrincipalAxes() *vec.Mat3 {
	if s.detail == nil {
		return nil
	}
	return s.principal
}

// Outline describes a convex shape as all that is within radius of the convex hull of some vertices. A point has none.
// A cylinder's is a prism that just holds it.
func (s *Shape) Outline() (vertices []vec.Vec3, radius float64) {
	return kinds[s.kind].vertices(*s), s.box.Radius
}

// IsRound reports whether turning leaves the outline as it is.
func (s *Shape) IsRound() bool { return s.kind <= Sphere }

// IsRoundedBox reports whether Bounds is the shape itself. Impacts of two such shapes that do not turn are the roots of polynomials.
func (s *Shape) IsRoundedBox() bool { return s.kind <= Box }

// Bounds is the least rounded box about the centre that holds the shape.
func (s *Shape) Bounds() geometry.RoundedBox { return s.box }

// Radius is how far the surface of a sphere or a capsule lies outside its centre or its axis. That of any other shape is 0.
func (s *Shape) Radius() float64 { return s.box.Radius }

// BoundingRadius bounds how far the shape extends from its centre.
func (s *Shape) BoundingRadius() float64 { return s.box.Radius + s.box.Half.Len() }

// Thickness is half of its least width, or about that.
func (s *Shape) Thickness() float64 {
	switch half := s.box.Half; {
	case s.detail != nil:
		return s.thickness
	case half.X == 0:
		return s.box.Radius
	case s.flat:
		return min(half.X, half.Y)
	default:
		return min(half.X, half.Y, half.Z)
	}
}

// Support is how far the shape extends along a unit vector: its support function.
func (s *Shape) Support(direction vec.Vec3) float64 {
	switch {
	case s.IsRoundedBox():
		return s.box.Reach(direction)
	case s.kind == Cylinder:
		return s.cylinderSupport(direction)
	case s.pieces == nil:
		return s.polytope.Support(direction)
	}
	reach := math.Inf(-1)
	for i := range s.pieces {
		p := &s.pieces[i]
		reach = max(reach, p.Pos.Dot(direction)+p.Support(p.Axes.Unapply(direction)))
	}
	return reach
}

// Gap is how a point lies relative to the surface. Unless the shape is a rounded box, Curl says only what is nearest:
// it has no component that is not zero for a face, and three for a corner.
func (s *Shape) Gap(point vec.Vec3) geometry.Gap {
	switch {
	case s.IsRoundedBox():
		return s.box.Gap(point)
	case s.kind == Cylinder:
		return s.cylinderGap(point)
	case s.pieces == nil:
		return s.polytope.gap(point)
	}
	nearest := geometry.Gap{Width: math.Inf(1)}
	for i := range s.pieces {
		if distance, normal := s.pieces[i].Surface(point); distance < nearest.Width {
			nearest = geometry.Gap{Width: distance, Normal: normal}
		}
	}
	return nearest
}

// Distance is how far a point is from the surface. It is negative inside.
func (s *Shape) Distance(point vec.Vec3) float64 { return s.Gap(point).Width }

// bound sets the box from the support function.
func (s *Shape) bound() {
	for axis := range 3 {
		along := vec.Vec3{}.With(axis, 1)
		if axis < 2 || !s.flat {
			s.box.Half = s.box.Half.With(axis, max(s.Support(along), s.Support(along.Neg())))
		}
	}
}

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 1) }
