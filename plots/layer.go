package plots

import "github.com/simsh/simsh/plots/internal/coord"

// layer is one thing drawn inside the axes. A new kind of plot is a type with
// these methods and a method of Figure that adds it; every format then draws it.
type layer interface {
	// extend reports the range that the layer covers, and what it cannot draw.
	extend(e *coord.Extent)
	draw(a *coord.Area, l appearance)
	// swatch draws the layer's sample for the legend.
	swatch(a *coord.Area, l appearance)
}

// role decides a layer's default colour, and the order of drawing.
type role int

const (
	roleBackdrop role = iota // grey, under everything
	roleField                // contours and streamlines
	roleBand                 // the nth band has the nth colour
	roleHistogram
	roleBars
	roleLine
	rolePoints
	roleArrows
	roleGuide // dark, over the data
	roleText
)

// item is a layer as it was added.
type item struct {
	layer layer
	role  role
	style Style
}
