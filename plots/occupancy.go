package plots

import (
	"image/color"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// occupancy is a surface that records which parts of a frame hold data.
type occupancy struct {
	*surface.Typesetter
	frame         geom.Rect
	columns, rows int
	taken         []bool
}

// occupancyCell is the side of its squares, in pixels.
const occupancyCell = 4

func newOccupancy(frame geom.Rect, t *surface.Typesetter) *occupancy {
	columns, rows := int(frame.Width()/occupancyCell)+1, int(frame.Height()/occupancyCell)+1
	return &occupancy{t, frame, columns, rows, make([]bool, columns*rows)}
}

// scaled returns a point in cells from the frame's corner.
func (o *occupancy) scaled(p geom.Point) geom.Point {
	return o.frame.Nearest(p).Sub(geom.Pt(o.frame.Left, o.frame.Top)).Scale(1. / occupancyCell)
}

func (o *occupancy) take(p geom.Point) {
	o.taken[min(int(p.Y), o.rows-1)*o.columns+min(int(p.X), o.columns-1)] = true
}

func (o *occupancy) eachCell(b geom.Rect, visit func(taken *bool)) {
	from, to := o.scaled(geom.Pt(b.Left, b.Top)), o.scaled(geom.Pt(b.Right, b.Bottom))
	for y := int(from.Y); y <= int(to.Y); y++ {
		for x := int(from.X); x <= int(to.X); x++ {
			visit(&o.taken[y*o.columns+x])
		}
	}
}

func (o *occupancy) takeBox(b geom.Rect) { o.eachCell(b, func(taken *bool) { *taken = true }) }

func (o *occupancy) isClear(b geom.Rect) bool {
	free := true
	o.eachCell(b, func(taken *bool) { free = free && !*taken })
	return free
}

func (o *occupancy) Stroke(lines [][]geom.Point, _ surface.Pen) {
	for _, line := range lines {
		geom.EachDash(line, nil, func(p, q geom.Point) { geom.EachStep(o.scaled(p), o.scaled(q), o.take) })
	}
}

func (o *occupancy) Fill(polygon []geom.Point, _ color.NRGBA) {
	scaled := make([]geom.Point, len(polygon))
	for i, p := range polygon {
		scaled[i] = o.scaled(p)
	}
	geom.EachInside(scaled, o.take)
}

func (o *occupancy) Mark(points []geom.Point, _ Marker, size float64, _ color.NRGBA) {
	for _, p := range points {
		o.takeBox(geom.RectBetween(p, p).Expand(size / 2))
	}
}

func (o *occupancy) Paint(b geom.Rect, _ surface.CellImage) { o.takeBox(b) }

func (o *occupancy) Write(l surface.Label) { o.takeBox(l.Bounds(o.Measure(l))) }
