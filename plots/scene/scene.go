// Package scene describes bodies and primitives in space, and draws them as figures, flat or in perspective.
// Package web draws the same scenes in a browser.
package scene

import "image/color"

// Scene is one moment of some bodies in space, as plain data. A Layout draws it.
type Scene struct {
	Bodies     []Body
	Primitives []Primitive
	Planes     []Plane
	// Min and Max are the corners of the walls. An axis on which they are equal has no walls.
	Min, Max Vector
	// Wraps makes the walls periodic, so a body that crosses one shows on both sides.
	Wraps bool
	// Down is the direction of gravity, or zero.
	Down Vector
}

// Body is something in a scene. One that is too small to see is drawn as a dot.
type Body struct {
	Shape  Shape
	Center Vector
	// Radius is a sphere's or a capsule's. Size is a box's sides; its Y is also the length of a capsule's straight part.
	Radius float64
	Size   Vector
	// Axes are the body's own x, y and z, as unit vectors. Zero means unturned. A sphere that has them is marked, to show its turn.
	Axes [3]Vector
	// Dent is the share of its size that it has lost along each of the scene's axes.
	Dent     Vector
	Velocity Vector
	// Heading, if not zero, is the way that an arrowhead points.
	Heading Vector
	// Mass makes one dot larger than another, where masses differ widely.
	Mass float64
	// Color may be left clear. Then a fixed body is grey, and others take a colour by Group or by ID.
	Color       color.NRGBA
	ID          int
	Name, Group string
	Fixed       bool
	// Hollow bodies are seen through.
	Hollow bool
	// Trail is its path in unbroken pieces, oldest first. One that Fades grows fainter with age.
	Trail [][]Vector
	Fades bool
}

// Plane is an endless surface. Its Normal has length 1, and points away from the solid side.
type Plane struct{ Point, Normal Vector }

func (s *Scene) bounded(axis int) bool { return s.Min.at(axis) != s.Max.at(axis) }
