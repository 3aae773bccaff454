// Package surface has the things that can be drawn on: pixels, vector canvases and terminal cells.
package surface

import (
	"image"
	"image/color"

	"github.com/simsh/simsh/plots/internal/geom"
)

// Surface is what layers draw on: a picture, a vector file, a terminal, or the
// map of where the data lie that places the legend. Shapes arrive clipped.
type Surface interface {
	Stroke(lines [][]geom.Point, p Pen)
	Fill(polygon []geom.Point, c color.NRGBA)
	Mark(points []geom.Point, m Marker, size float64, c color.NRGBA)
	// Paint fills a rectangle with an image of cells.
	Paint(b geom.Rect, m CellImage)
	Write(l Label)
	// Measure returns the width and height that Write would cover.
	Measure(l Label) geom.Point
}

// Pen is how a line is stroked. Its width is in pixels.
type Pen struct {
	Color color.NRGBA
	Width float64
	Dash  Dash
	// Snap moves horizontal and vertical lines onto whole pixels.
	Snap bool
}

// Label is text of one or more lines, which may hold formulas between dollar signs.
type Label struct {
	Text string
	At   geom.Point
	// Anchor is the part of the text that lies at that point: {0, 0} its top left, {1, 1} its bottom right.
	Anchor geom.Point
	Size   float64
	Bold   bool
	Color  color.NRGBA
	// Angle turns the text anticlockwise about the anchor, in radians.
	Angle float64
	// Backdrop puts a pale box behind the text, to keep it legible over data.
	Backdrop bool
}

// Bounds returns the box that unturned text of this extent covers.
func (l Label) Bounds(extent geom.Point) geom.Rect {
	return geom.LTRB(l.At.X, l.At.Y, l.At.X, l.At.Y).Align(extent, l.Anchor)
}

// CellImage is a picture made of coloured cells. Each surface samples it at its own
// resolution, so that cells have sharp edges and no seams.
type CellImage struct {
	// Column and Row find the cell at a coordinate of the surface, or give -1.
	Column, Row func(float64) int
	Color       func(column, row int) color.NRGBA
}

// sample returns the part inside b as an image of the given size.
func (m CellImage) sample(b geom.Rect, width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	columns := make([]int, width)
	for x := range columns {
		columns[x] = m.Column(b.Left + (float64(x)+0.5)*b.Width()/float64(width))
	}
	for y := range height {
		row := m.Row(b.Top + (float64(y)+0.5)*b.Height()/float64(height))
		for x, column := range columns {
			if row >= 0 && column >= 0 {
				picture.SetNRGBA(x, y, m.Color(column, row))
			}
		}
	}
	return picture
}
