package plots

import (
	"image/color"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// occupancy is a surface that records which parts of a frame hold data.
type occupancy struct {
	*surface.Typesetter
	grid *geom.Occupancy
}

// holdsData is the one kind of thing that its grid has.
const holdsData = 1

func newOccupancy(frame geom.Rect, t *surface.Typesetter) *occupancy {
	const cellSide = 4 // pixels
	return &occupancy{t, geom.NewOccupancy(frame, cellSide)}
}

func (o *occupancy) isClear(b geom.Rect) bool {
	kinds, _ := o.grid.Within(b)
	return kinds == 0
}

func (o *occupancy) Stroke(lines [][]geom.Point, _ surface.Pen) { o.grid.AddLines(lines, holdsData) }
func (o *occupancy) Fill(polygon []geom.Point, _ color.NRGBA)   { o.grid.AddPolygon(polygon, holdsData) }
func (o *occupancy) Paint(b geom.Rect, _ surface.CellImage)     { o.grid.AddRect(b, holdsData) }
func (o *occupancy) Write(l surface.Label)                      { o.grid.AddRect(l.Bounds(o.Measure(l)), holdsData) }

func (o *occupancy) Mark(points []geom.Point, _ Marker, size float64, _ color.NRGBA) {
	for _, p := range points {
		o.grid.AddRect(geom.RectBetween(p, p).Expand(size/2), holdsData)
	}
}
