// Package scene draws bodies in space, flat or in perspective, as figures.
package scene

import (
	"image/color"
)

// Scene is one moment of some bodies in space, as plain data. A Layout draws it.
type Scene struct {
	Bodies []Body
	Links  []Link
	Planes []Plane
	// Pins are the points about which joints turn.
	Pins []Vector
	// Targets are marked with cross-hairs.
	Targets []Vector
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

// LinkKind is how a link is drawn.
type LinkKind int

// The kinds of link.
const (
	Spring LinkKind = iota
	Rod
	Rope
)

// Link joins two points.
type Link struct {
	Kind     LinkKind
	From, To Vector
	// Length is a spring's at rest, or a rope's when taut.
	Length float64
	// Anchored marks To as a fixed point.
	Anchored bool
}

// Plane is an endless surface. Its Normal has length 1, and points away from the solid side.
type Plane struct{ Point, Normal Vector }

func (s *Scene) bounded(axis int) bool { return s.Min.at(axis) != s.Max.at(axis) }

// slack allows for the round-off in a taut rope.
func (l *Link) slack() bool { return l.Kind == Rope && l.To.sub(l.From).length() < 0.9999*l.Length }

// path is the line that a link follows. A slack rope under gravity hangs in a parabola of its own length.
func (l *Link) path(down Vector) []Vector {
	if !l.slack() || down == (Vector{}) {
		return []Vector{l.From, l.To}
	}
	const pieces, halvings = 24, 16
	points, down := make([]Vector, pieces+1), down.unit()
	low, high := 0.0, l.Length/2
	for range halvings {
		sag, length := (low+high)/2, 0.0
		for i := range points {
			share := float64(i) / pieces
			points[i] = l.From.lerp(l.To, share).add(down.scale(4 * sag * share * (1 - share)))
			length += points[i].sub(points[max(i-1, 0)]).length()
		}
		if length < l.Length {
			low = sag
		} else {
			high = sag
		}
	}
	return points
}
