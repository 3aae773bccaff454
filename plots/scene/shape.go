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
func (s *Body) Dimensions() Vector {
	if s.sharp() {
		return s.Size.scale(0.5)
	}
	return Vector{X: s.Radius, Y: s.Size.Y / 2}
}

// sharp reports whether the body has sharp edges, as a box has.
func (s *Body) sharp() bool { return s.Shape != Dot && !shapes[s.Shape].rounded }

// contains reports whether a point is inside a body with sharp edges, or within the radius of another's centre.
func (s *Body) contains(v Vector) bool {
	v = v.sub(s.Center)
	if !s.sharp() {
		return v.length() < s.Radius
	}
	within := func(axis int) bool {
		return math.Abs(v.dot(s.alongAxis(axis, 1).unit())) < s.alongAxis(axis, s.Size.at(axis)/2).length()
	}
	return within(0) && within(1) && within(2)
}

// alongAxis is a length along one of the body's own axes, as a vector of the scene, turned and dented.
func (s *Body) alongAxis(axis int, length float64) Vector {
	v := s.Axes[axis]
	if v == (Vector{}) {
		v = unitAlong(axis)
	}
	return Vector{v.X * (1 - s.Dent.X), v.Y * (1 - s.Dent.Y), v.Z * (1 - s.Dent.Z)}.scale(length)
}

// halfExtents is how far the body extends from its centre along each of the scene's axes.
func (s *Body) halfExtents() Vector {
	return Vector{s.support(Vector{X: 1}), s.support(Vector{Y: 1}), s.support(Vector{Z: 1})}
}

// support is how far the body extends from its centre in a direction.
func (s *Body) support(direction Vector) (reach float64) {
	if shapes[s.Shape].rounded {
		reach = s.Radius
	}
	for axis := range 3 {
		if s.straight(axis) {
			reach += math.Abs(s.alongAxis(axis, s.Size.at(axis)/2).dot(direction))
		}
	}
	return reach
}

// straight reports whether the body has edges along one of its own axes.
func (s *Body) straight(axis int) bool { return shapes[s.Shape].straight[axis] }

// corners are a box's eight, the two ends of a capsule's straight part, or else the centre.
func (s *Body) corners() []Vector {
	corners := []Vector{s.Center}
	for axis := range 3 {
		if s.straight(axis) {
			half := s.alongAxis(axis, s.Size.at(axis)/2)
			for i, corner := range corners {
				corners = append(corners, corner.add(half))
				corners[i] = corner.sub(half)
			}
		}
	}
	return corners
}

// thickness is the body's least width. A flat box has none along z.
func (s *Body) thickness() float64 {
	if s.sharp() {
		return min(s.Size.X, s.Size.Y, cmp.Or(s.Size.Z, s.Size.X))
	}
	return 2 * s.Radius
}

// tilted reports whether the body has an edge that is neither along an axis of the scene nor square to it.
func (s *Body) tilted(axis int) bool {
	const slight = 1e-3 // less than a pixel
	for own, direction := range s.Axes {
		if along := math.Abs(direction.at(axis)); s.straight(own) && along > slight && along < 1-slight {
			return true
		}
	}
	return false
}
