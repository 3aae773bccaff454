package scene

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
)

// Shape is a kind of body.
type Shape int

// The shapes. A Dot has no size in the scene, and a Capsule lies along its y axis.
const (
	Dot Shape = iota
	Sphere
	Box
	Capsule

	// ShapeCount is the number of shapes.
	ShapeCount
)

// shapes describes each shape as the box with rounded edges that holds it. Framing, shadows and labels need no more.
var shapes = [ShapeCount]struct {
	// name is the same as in the engine, and in the page's shapes.js.
	name string
	// straight marks the body's own axes along which the box has the length in Size.
	straight [3]bool
	// rounded grows the box by Radius all round.
	rounded bool
}{
	Dot:     {name: "point"},
	Sphere:  {name: "sphere", rounded: true},
	Box:     {name: "box", straight: [3]bool{true, true, true}},
	Capsule: {name: "capsule", straight: [3]bool{1: true}, rounded: true},
}

// drawShape draws a body that is larger than a dot.
func (r *renderer) drawShape(body *Body, at Vector, rgba color.NRGBA) {
	switch body.Shape {
	case Box:
		r.drawBox(body, at, rgba)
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
	v = v.sub(b.Center)
	if !b.sharp() {
		return v.length() < b.Radius
	}
	within := func(axis int) bool {
		return math.Abs(v.dot(b.alongAxis(axis, 1).Unit())) < b.alongAxis(axis, b.Size.at(axis)/2).length()
	}
	return within(0) && within(1) && within(2)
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
	return Vector{b.support(Vector{X: 1}), b.support(Vector{Y: 1}), b.support(Vector{Z: 1})}
}

// support is how far the body extends from its centre in a direction.
func (b *Body) support(direction Vector) (reach float64) {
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

// corners are a box's eight, the two ends of a capsule's straight part, or else the centre.
func (b *Body) corners() []Vector {
	corners := []Vector{b.Center}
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
	if b.sharp() {
		return min(b.Size.X, b.Size.Y, cmp.Or(b.Size.Z, b.Size.X))
	}
	return 2 * b.Radius
}

// tilted reports whether the body has an edge that is neither along an axis of the scene nor square to it.
func (b *Body) tilted(axis int) bool {
	const slight = 1e-3 // less than a pixel
	for own, direction := range b.Axes {
		if along := math.Abs(direction.at(axis)); b.straight(own) && along > slight && along < 1-slight {
			return true
		}
	}
	return false
}
