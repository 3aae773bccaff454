// Package narrowphase finds where and when two turned solids touch, or nearly do. A sphere or a capsule is a core, which is
// a point or a segment, grown by a radius. Any other solid is its own core.
package narrowphase

import (
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// Solid is a shape in its place.
type Solid struct {
	Shape               *shape.Shape
	geometry.RoundedBox // its bounds
	Pos                 vec.Vec3
	Axes                vec.Mat3
	// Fixed asks a manifold to prefer its face, so that the points go along with a solid that slides on it.
	Fixed bool
	Cover Cover // may be nil

	room *placed
}

// Place puts a shape somewhere.
func (s *Solid) Place(outline *shape.Shape, pos vec.Vec3, axes *vec.Mat3) {
	s.Shape, s.RoundedBox = outline, outline.Bounds()
	s.Pos, s.Axes = pos, *axes
	s.Cover = nil
}

// NormalFrame says what a contact's normal turns with as the solids move.
type NormalFrame uint8

// The frames.
const (
	Fixed NormalFrame = iota
	SolidA
	SolidB
	Line // from OnB to OnA
)

// Point is one point of contact between solids A and B.
type Point struct {
	OnA, OnB vec.Vec3 // on their cores
	Normal   vec.Vec3 // from B to A
	Gap      float64
	Frame    NormalFrame
	Rounds   *[2]Round // of A and B, if either has one there besides its Radius
}

func (s *Solid) hasFaces() bool { return s.Half.X > 0 }

// gap takes a point in the solid's own coordinates.
func (s *Solid) gap(point vec.Vec3) geometry.Gap {
	if s.Shape.IsRoundedBox() {
		return s.Gap(point)
	}
	return s.Shape.Gap(point)
}

func (s *Solid) toWorld(local vec.Vec3) vec.Vec3 { return s.Pos.Add(s.Axes.Apply(local)) }

// Support is how far the solid extends from its centre along a unit vector.
func (s *Solid) Support(direction vec.Vec3) float64 {
	return s.Shape.Support(s.Axes.Unapply(direction))
}

// pairFuncs are Manifold and Separation for one pair of kinds.
type pairFuncs struct {
	manifold   func(a, b *Solid, margin float64, points []Point) []Point
	separation func(a, b *Solid) float64
}

var (
	segmentPair = &pairFuncs{segmentOnSolid, segmentSeparation}
	boxPair     = &pairFuncs{betweenBoxes, boxSeparation}
	convexPairs = &pairFuncs{convexManifold, convexSeparation}

	// pairs is by the kinds of two convex solids, A and B. Where it has nil, the entry for B and A serves.
	pairs = [shape.KindCount][shape.KindCount]*pairFuncs{
		shape.Point:    serve(segmentPair, shape.Point, shape.Sphere, shape.Capsule, shape.Box, shape.Cylinder, shape.Polygon, shape.Hull),
		shape.Sphere:   serve(segmentPair, shape.Point, shape.Sphere, shape.Capsule, shape.Box, shape.Cylinder, shape.Polygon, shape.Hull),
		shape.Capsule:  serve(segmentPair, shape.Capsule, shape.Box, shape.Cylinder, shape.Polygon, shape.Hull),
		shape.Box:      serve(boxPair, shape.Box),
		shape.Cylinder: serve(convexPairs, shape.Box, shape.Cylinder, shape.Hull),
		shape.Polygon:  serve(convexPairs, shape.Box, shape.Polygon),
		shape.Hull:     serve(convexPairs, shape.Box, shape.Hull),
	}

	// onPlane is OnPlane for each convex kind.
	onPlane = [shape.KindCount]func(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point{
		shape.Point: cornersOnPlane, shape.Sphere: cornersOnPlane, shape.Capsule: cornersOnPlane, shape.Box: cornersOnPlane,
		shape.Cylinder: cylinderOnPlane, shape.Polygon: verticesOnPlane, shape.Hull: verticesOnPlane,
	}
)

func serve(funcs *pairFuncs, kinds ...shape.Kind) (row [shape.KindCount]*pairFuncs) {
	for _, kind := range kinds {
		row[kind] = funcs
	}
	return row
}

// Manifold appends the points at which the gap between two solids is at most margin.
func Manifold(a, b *Solid, margin float64, points []Point) []Point {
	if a.Shape.Pieces() != nil {
		return piecesManifold(a, b, margin, points)
	}
	first := len(points)
	if funcs := pairs[a.Shape.Kind()][b.Shape.Kind()]; funcs != nil && b.Shape.Pieces() == nil {
		points = funcs.manifold(a, b, margin, points)
		if len(points) > first && (a.Cover != nil || b.Cover != nil) {
			points = exposedManifold(a, b, margin, points, first)
		}
		return points
	}
	points = Manifold(b, a, margin, points)
	swap(points[first:])
	return points
}

func swap(points []Point) {
	for i := range points {
		p := &points[i]
		p.OnA, p.OnB, p.Normal = p.OnB, p.OnA, p.Normal.Neg()
		p.Frame = [...]NormalFrame{Fixed: Fixed, SolidA: SolidB, SolidB: SolidA, Line: Line}[p.Frame]
		if p.Rounds != nil {
			p.Rounds[0], p.Rounds[1] = p.Rounds[1], p.Rounds[0]
		}
	}
}

// Separation is negative if the solids overlap, zero if they touch, and otherwise at most their distance.
func Separation(a, b *Solid) float64 {
	if a.Shape.Pieces() != nil {
		return piecesSeparation(a, b)
	}
	if funcs := pairs[a.Shape.Kind()][b.Shape.Kind()]; funcs != nil && b.Shape.Pieces() == nil {
		return funcs.separation(a, b)
	}
	return Separation(b, a)
}

// OnPlane is Manifold with a plane as B.
func OnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {
	if a.Shape.Pieces() != nil {
		return piecesOnPlane(a, origin, normal, margin, points)
	}
	return onPlane[a.Shape.Kind()](a, origin, normal, margin, points)
}

func cornersOnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {
	for corner := range 8 {
		signs := vec.XYZ(float64(corner&1*2-1), float64(corner&2-1), float64(corner&4/2-1))
		if signs.X > 0 && a.Half.X == 0 || signs.Y > 0 && a.Half.Y == 0 || signs.Z > 0 && a.Half.Z == 0 {
			continue
		}
		on := a.toWorld(vec.XYZ(signs.X*a.Half.X, signs.Y*a.Half.Y, signs.Z*a.Half.Z))
		if height := normal.Dot(on.Sub(origin)); height-a.Radius <= margin {
			points = append(points, Point{OnA: on, OnB: on.AddScaled(-height, normal), Normal: normal, Gap: height - a.Radius})
		}
	}
	return points
}

func verticesOnPlane(a *Solid, origin, normal vec.Vec3, margin float64, points []Point) []Point {
	for _, on := range a.from(vec.Vec3{}).vertices {
		if height := normal.Dot(on.Sub(origin)); height <= margin {
			points = append(points, Point{OnA: on, OnB: on.AddScaled(-height, normal), Normal: normal, Gap: height})
		}
	}
	return points
}
