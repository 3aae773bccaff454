// Package scene describes bodies and primitives in space, and draws them as figures, flat or in perspective.
// Package web draws the same scenes in a browser.
package scene

import "image/color"

// Scene is one moment of some bodies in space, as plain data. A Layout draws it.
type Scene struct {
	Bodies     []Body
	Primitives []Primitive
	Planes     []Plane
	Conveyors  []Conveyor
	// Forces are drawn as free-body diagrams. ForceNames, which may repeat, gives names their colours before a force with one appears.
	Forces     []Force
	ForceNames []string
	// Min and Max are the corners of the walls. An axis on which they are equal has no walls.
	Min, Max Vector
	// Wraps makes the walls periodic, so a body that crosses one shows on both sides.
	Wraps bool
	// Down is the direction of gravity, or zero.
	Down Vector
	// Flat says that the bodies have two dimensions, so that a Sphere is a disc.
	Flat bool
	// Focus is the point that a view keeps in its middle, if its options say Follow.
	Focus Vector
	// Corners are points that the view must hold, though nothing is drawn there.
	Corners []Vector
	// FullStrengths has, for each field, the Strength of an arrow that is drawn at its full length.
	FullStrengths []float64
}

// Body is something in a scene. One that is too small to see is drawn as a dot.
type Body struct {
	Shape  Shape
	Center Vector
	// Radius is a sphere's or a capsule's, and the Y of Size is the length of a capsule's straight part.
	// For any other shape, Size is the sides of the least box about its centre that holds it.
	Radius float64
	Size   Vector
	// Geometry is that of a Plate, a Hull or a Compound, and else nil.
	Geometry *Geometry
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

// Conveyor is one of the planes, with the velocity of its surface.
type Conveyor struct {
	Plane
	Velocity Vector
}

func (s *Scene) bounded(axis int) bool { return s.Min.at(axis) != s.Max.at(axis) }
