// Package shape is the outline of a rigid body, in its own coordinates about its centre of mass.
package shape

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Kind is a family of shapes.
type Kind uint8

// The kinds.
const (
	Point Kind = iota
	Sphere
	Capsule
	Box

	// KindCount is the number of kinds.
	KindCount
)

// kinds has what differs from one kind to the next.
var kinds = [KindCount]struct {
	name     string
	inertia  func(s Shape, mass float64) vec.Vec3
	vertices func(s Shape) []vec.Vec3
}{
	Point:   {"point", func(Shape, float64) vec.Vec3 { return vec.Vec3{} }, func(Shape) []vec.Vec3 { return nil }},
	Sphere:  {"sphere", capsuleInertia, sphereVertices},
	Capsule: {"capsule", capsuleInertia, capsuleVertices},
	Box:     {"box", boxInertia, boxVertices},
}

func (k Kind) String() string { return kinds[k].name }

// Def describes a shape as a user gives it. The zero value is a point.
type Def struct {
	Radius float64  // of a sphere or a capsule
	Length float64  // of a capsule's straight part, along its own y axis
	Size   vec.Vec3 // the sides of a box
}

// Build makes the shape, or says why there is none. flat is for a world of two dimensions.
func (d Def) Build(flat bool) (Shape, error) {
	switch {
	case d.Size != vec.Vec3{} && (d.Radius != 0 || d.Length != 0):
		return Shape{}, fmt.Errorf("a body is a sphere, with a radius, or a box, with a size, but this one has radius %g and size %v", d.Radius, d.Size)
	case d.Size != vec.Vec3{}:
		return newBox(d.Size, flat)
	case d.Length != 0:
		return newCapsule(d.Radius, d.Length, flat)
	case d.Radius != 0:
		return newSphere(d.Radius, flat)
	}
	return Shape{}, nil
}

// Exchange saves or restores the description as some of a record's fields.
func (d *Def) Exchange(r *checkpoint.Record) {
	r.Number("radius", &d.Radius)
	r.Number("length", &d.Length)
	r.Vec("size", &d.Size)
}

// Shape is a valid Def, ready for use. The zero value is a point.
type Shape struct {
	kind Kind
	flat bool
	box  geometry.RoundedBox
}

// Kind is its family.
func (s *Shape) Kind() Kind { return s.kind }

// Inertia is the principal moments of a uniform solid or, in a flat world, of a plate.
func (s *Shape) Inertia(mass float64) vec.Vec3 { return kinds[s.kind].inertia(*s, mass) }

// Outline describes the shape as all that is within radius of the convex hull of some vertices. A point has none.
func (s *Shape) Outline() (vertices []vec.Vec3, radius float64) {
	return kinds[s.kind].vertices(*s), s.box.Radius
}

// IsRound reports whether turning leaves the outline as it is.
func (s *Shape) IsRound() bool { return s.kind <= Sphere }

// IsRoundedBox reports whether Bounds is the shape itself. Impacts of two such shapes that do not turn are the roots of polynomials.
func (s *Shape) IsRoundedBox() bool { return s.kind <= Box }

// Bounds is the least rounded box that holds the shape.
func (s *Shape) Bounds() geometry.RoundedBox { return s.box }

// Radius is how far the surface lies outside the hull of the vertices.
func (s *Shape) Radius() float64 { return s.box.Radius }

// BoundingRadius is the farthest that the shape extends from its centre.
func (s *Shape) BoundingRadius() float64 { return s.box.Radius + s.box.Half.Len() }

// Thickness is half of its least width.
func (s *Shape) Thickness() float64 {
	switch half := s.box.Half; {
	case half.X == 0:
		return s.box.Radius
	case s.flat:
		return min(half.X, half.Y)
	default:
		return min(half.X, half.Y, half.Z)
	}
}

// Support is how far the shape extends along a unit vector: its support function.
func (s *Shape) Support(direction vec.Vec3) float64 { return s.box.Reach(direction) }

// Distance is how far a point is from the surface. It is negative inside.
func (s *Shape) Distance(point vec.Vec3) float64 { return s.box.Gap(point).Width }

// RayCast is where a ray along a unit direction enters the shape within length, and the normal there.
// One that starts inside hits only if it is going deeper.
func (s *Shape) RayCast(origin, direction vec.Vec3, length float64) (distance float64, normal vec.Vec3, hit bool) {
	path := geometry.Path{Degree: 1}
	path.Terms[0], path.Terms[1] = origin, direction.Scale(length)
	theta, hit := s.box.Enters(&path)
	return theta * length, s.box.Gap(path.At(theta)).Normal, hit
}

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 1) }
