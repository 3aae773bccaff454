package plots

import (
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/simsh/simsh/plots/internal/surface"
)

// Style is how a layer looks. Whatever is left at zero is chosen well.
type Style struct {
	// Label names the layer in the legend.
	Label string
	Color color.Color
	// Width is the line's, in pixels.
	Width float64
	Dash  Dash
	// Marker is the shape at each point. A line has none unless asked.
	Marker Marker
	// Size is a marker's diameter or a text's height, in pixels.
	Size float64
	// Alpha is the opacity, above 0 and up to 1.
	Alpha float64
	// Align is the part of a text that lies at its point.
	Align Align
	// Slot pins a place in the palette, from 1, and with it a colour, dash and
	// marker, so that a series looks the same in every panel.
	Slot int
	// Reference draws a thin dark line over the data, for an exact answer or a
	// slope guide. It takes no place in the palette.
	Reference bool
	// Right measures the series against a second y axis, on the right.
	Right bool
}

// Dash is a line's pattern.
type Dash = surface.Dash

// The dash patterns.
const (
	Solid      = surface.Solid
	Dashed     = surface.Dashed
	Dotted     = surface.Dotted
	DashDot    = surface.DashDot
	LongDash   = surface.LongDash
	DashDotDot = surface.DashDotDot
)

// Dashes lists the dash patterns in the order that series take them.
func Dashes() []Dash { return []Dash{Solid, Dashed, DashDot, Dotted, LongDash, DashDotDot} }

// Marker is the shape drawn at a point.
type Marker = surface.Marker

// The markers. AutoMarker is the one that belongs to the series' place in the palette.
const (
	Circle              = surface.Circle
	Square              = surface.Square
	Triangle            = surface.Triangle
	Diamond             = surface.Diamond
	TriangleDown        = surface.TriangleDown
	Plus                = surface.Plus
	Cross               = surface.Cross
	Star                = surface.Star
	Ring                = surface.Ring
	AutoMarker   Marker = "auto"
	NoMarker     Marker = "none"
)

// Markers lists the markers, the shapes first and in the order that series take them.
func Markers() []Marker {
	return []Marker{Circle, Square, Triangle, Diamond, TriangleDown, Plus, Cross, Star, Ring, AutoMarker, NoMarker}
}

// Align is the part of a text that lies at its point.
type Align string

// The alignments. The default is AlignLeft, or AlignRight where the text would not fit.
const (
	AlignLeft   Align = "left"
	AlignCenter Align = "center"
	AlignRight  Align = "right"
)

// Aligns lists the alignments.
func Aligns() []Align { return []Align{AlignLeft, AlignCenter, AlignRight} }

// maxStroke bounds widths and sizes, in pixels: more is a mistake of units.
const maxStroke = 200

func (s Style) validate() error {
	within := func(name string, value, most float64) error {
		if value >= 0 && value <= most {
			return nil
		}
		return fmt.Errorf("%s must be between 0 and %g; got %g", name, most, value)
	}
	if s.Slot < 0 {
		return fmt.Errorf("slot must be 1 or more; got %d", s.Slot)
	}
	return errors.Join(
		within("width", s.Width, maxStroke), within("size", s.Size, maxStroke), within("alpha", s.Alpha, 1),
		checkChoice("dash", s.Dash, Dashes()), checkChoice("marker", s.Marker, Markers()), checkChoice("align", s.Align, Aligns()))
}

func checkChoice[T ~string](name string, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %q; got %q", name, choices, value)
}
