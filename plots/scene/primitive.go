package scene

import (
	"image"
	"image/color"

	"github.com/simsh/simsh/plots"
)

// Primitive is something in a scene other than a body. Figures and the page both draw the same list of them.
type Primitive struct {
	Kind   Kind
	Points []Vector
	Style  Style
	// RestLength, in the scene's units, sets the size of a line's decoration, which then stretches with the line.
	RestLength float64
	Text       string
	Image      *image.NRGBA
	// Strength, if not 0, makes an arrow of a field shorter than its points say, in proportion to the scene's FullStrengths.
	Strength float64
}

// Kind is what a primitive makes of its points.
type Kind string

// The kinds of primitive.
const (
	Line    Kind = "line"    // joins its points
	Arrow   Kind = "arrow"   // from its first point to its second
	Polygon Kind = "polygon" // fills its outline
	Marker  Kind = "marker"  // a symbol of a fixed size on each point
	Text    Kind = "text"    // centred on each point
	Image   Kind = "image"   // fills the x-y rectangle from its first point up to its second, under all else
)

// Style is how a primitive looks. Its sizes are in pixels.
type Style struct {
	Color color.NRGBA
	// Width is that of a line or an arrow, and Size that of a marker or of text.
	Width, Size float64
	Marker      plots.Marker
	Dash        plots.Dash
	// Decoration applies to a line of two points.
	Decoration Decoration
	// Overlay draws it over all bodies. Otherwise it lies behind those that it touches.
	Overlay bool
	// Shrinks makes it thinner as the bodies grow in number.
	Shrinks bool
	// Detail leaves it out where it would hide the bodies: in a terminal, and in perspective if there are many details.
	// The view is not widened to hold it.
	Detail bool
	// Pointer marks what may follow the mouse. A live view is not widened to hold it, or it would run from the mouse.
	Pointer bool
	// Field is the number, from 1, of the vector field that it is part of.
	Field int
}

// Shrunk applies a Viewport's Shrink to a style that Shrinks.
func (s Style) Shrunk(factor float64) Style {
	if s.Shrinks {
		s.Width *= factor
		s.Size *= factor
	}
	return s
}

// Add appends a primitive.
func (s *Scene) Add(kind Kind, style Style, points ...Vector) {
	s.Primitives = append(s.Primitives, Primitive{Kind: kind, Points: points, Style: style})
}

// ManyDetails reports whether a view in perspective should leave out the primitives that are a Detail.
func (s *Scene) ManyDetails() bool {
	const maxDetails = 48
	count := 0
	for i := range s.Primitives {
		if s.Primitives[i].Style.Detail {
			count++
		}
	}
	return count > maxDetails
}
