package scene

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
)

// Shape is a kind of body.
type Shape int

// The shapes. A Dot has no size in the scene, a Capsule or a Cylinder lies along its y axis, and a Plate is a polygon in its x-y plane.
const (
	Dot Shape = iota
	Sphere
	Box
	Capsule
	Cylinder
	Plate
	Hull
	Compound

	// ShapeCount is the number of shapes.
	ShapeCount
)

// shapes describes each shape as the box with rounded edges that holds it.
var shapes = [ShapeCount]struct {
	// name is the same as in the engine, and in the page's shapes.js.
	name string
	// straight marks the body's own axes along which the box has the length in Size.
	straight [3]bool
	// rounded grows the box by Radius all round.
	rounded bool
}{
	Dot:      {name: "point"},
	Sphere:   {name: "sphere", rounded: true},
	Box:      {name: "box", straight: [3]bool{true, true, true}},
	Capsule:  {name: "capsule", straight: [3]bool{1: true}, rounded: true},
	Cylinder: {name: "cylinder", straight: [3]bool{true, true, true}},
	Plate:    {name: "polygon", straight: [3]bool{true, true, true}},
	Hull:     {name: "hull", straight: [3]bool{true, true, true}},
	Compound: {name: "compound body", straight: [3]bool{true, true, true}},
}

// drawShape draws a body that is larger than a dot.
func (r *renderer) drawShape(body *Body, at Vector, rgba color.NRGBA) {
	switch body.Shape {
	case Box, Plate, Hull:
		for _, f := range r.visibleFaces(body, at) {
			r.drawFace(body, f, rgba)
		}
	case Cylinder:
		r.drawCylinder(body, at, rgba)
	case Compound: // Its parts are drawn in their own turns.
	case Sphere, Capsule:
		r.drawRound(body, at, rgba)
	default:
		panic("scene: no way to draw a " + body.Shape.String())
	}
}

func (s Shape) String() string { return shapes[s].name }

// ParseShape returns the shape with a name.
func ParseShape(name string) (Shape, error) {
	for s := range ShapeCount {
		if shapes[s].name == name {
			return s, nil
		}
	}
	return 0, fmt.Errorf("pictures cannot show the shape %q", name)
}

// Dimensions are the half sides of a shape with sharp edges, or else its radius, half of its straight part, and 0.
func (b *Body) Dimensions() Vector {
	if b.sharp() {
		return b.Size.scale(0.5)
	}
	return Vector{X: b.Radius, Y: b.Size.Y / 2}
}

// sharp reports whether the body has sharp edges, as a box has.
func (b *Body) sharp() bool { return b.Shape != Dot && !shapes[b.Shape].rounded }

// contains reports whether a point is inside a body with sharp edges, or within the radius of another's centre.
func (b *Body) contains(v Vector) bool {
	switch {
	case b.Shape == Compound:
		return slices.ContainsFunc(b.parts(), func(part Body) bool { return part.contains(v) })
	case b.sharp():
		return !slices.ContainsFunc(b.faces(b.Center), func(f face) bool { return !(f.distance(v) < 0) })
	}
	return v.Distance(b.Center) < b.Radius
}

// alongAxis is a length along one of the body's own axes, as a vector of the scene, turned and dented.
func (b *Body) alongAxis(axis int, length float64) Vector {
	v := b.Axes[axis]
	if v == (Vector{}) {
		v = unitAlong(axis)
	}
	return Vector{v.X * (1 - b.Dent.X), v.Y * (1 - b.Dent.Y), v.Z * (1 - b.Dent.Z)}.scale(length)
}

// halfExtents is how far the body extends from its centre along each of the scene's axes.
func (b *Body) halfExtents() Vector {
	low, high := b.extents()
	return Vector{max(low.X, high.X), max(low.Y, high.Y), max(low.Z, high.Z)}
}

// extents is how far it extends against each of those axes, and along each.
func (b *Body) extents() (low, high Vector) {
	toward := func(sign float64) Vector {
		return Vector{b.support(Vector{X: sign}), b.support(Vector{Y: sign}), b.support(Vector{Z: sign})}
	}
	high = toward(1)
	if b.Geometry == nil {
		return high, high
	}
	return toward(-1), high
}

// support is how far the body extends from its centre in a direction.
func (b *Body) support(direction Vector) (reach float64) {
	switch b.Shape {
	case Cylinder:
		along := func(axis int) float64 { return b.alongAxis(axis, b.Size.at(axis)/2).dot(direction) }
		return math.Hypot(along(0), along(2)) + math.Abs(along(1))
	case Plate, Hull:
		own := Vector{b.alongAxis(0, 1).dot(direction), b.alongAxis(1, 1).dot(direction), b.alongAxis(2, 1).dot(direction)}
		for _, v := range b.Geometry.Vertices {
			reach = max(reach, v.dot(own))
		}
		return reach
	case Compound:
		for _, part := range b.parts() {
			reach = max(reach, part.Center.sub(b.Center).dot(direction)+part.support(direction))
		}
		return reach
	}
	if shapes[b.Shape].rounded {
		reach = b.Radius
	}
	for axis := range 3 {
		if b.straight(axis) {
			reach += math.Abs(b.alongAxis(axis, b.Size.at(axis)/2).dot(direction))
		}
	}
	return reach
}

// straight reports whether the body has edges along one of its own axes.
func (b *Body) straight(axis int) bool { return shapes[b.Shape].straight[axis] }

// corners are points whose convex hull, grown by Radius, is about that of the body.
func (b *Body) corners() (corners []Vector) {
	switch b.Shape {
	case Cylinder:
		const sides = 24
		low, high := b.rims(b.Center, sides)
		return append(low, high...)
	case Plate, Hull:
		return b.vertices(b.Center)
	case Compound:
		for _, part := range b.parts() {
			if !part.sharp() {
				part = Body{Shape: Cylinder, Center: part.Center, Axes: part.Axes, Size: Vector{2, 2, 2}.scale(part.Radius).add(part.Size)}
			}
			corners = append(corners, part.corners()...)
		}
		return corners
	}
	corners = []Vector{b.Center}
	for axis := range 3 {
		if b.straight(axis) {
			half := b.alongAxis(axis, b.Size.at(axis)/2)
			for i, corner := range corners {
				corners = append(corners, corner.add(half))
				corners[i] = corner.sub(half)
			}
		}
	}
	return corners
}

// thickness is the body's least width. A flat box has none along z.
func (b *Body) thickness() float64 {
	if !b.sharp() {
		return 2 * b.Radius
	}
	least := min(b.Size.X, b.Size.Y, cmp.Or(b.Size.Z, b.Size.X))
	if b.Geometry != nil {
		return least / 2 // It fills only some of its box.
	}
	return least
}

// tilted reports whether the body has an edge or a face that is neither along an axis of the scene nor perpendicular to it.
func (b *Body) tilted(axis int) bool {
	const slight = 1e-3 // less than a pixel
	oblique := func(direction Vector) bool {
		along := math.Abs(direction.at(axis))
		return along > slight && along < 1-slight
	}
	switch b.Shape {
	case Cylinder:
		return oblique(b.Axes[1])
	case Hull:
		return slices.ContainsFunc(b.Geometry.Faces, func(f Face) bool { return oblique(b.turned(f.Normal)) })
	case Compound:
		return slices.ContainsFunc(b.parts(), func(part Body) bool { return part.tilted(axis) })
	}
	for own, direction := range b.Axes {
		if b.straight(own) && oblique(direction) {
			return true
		}
	}
	return false
}
