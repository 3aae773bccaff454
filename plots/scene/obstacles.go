package scene

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// The costs of a label that covers a line, or a body. Each is a bit of a cell.
const lineCost, bodyCost = 1, 2

// obstacles records where a picture has lines and bodies. A nil one records no lines.
type obstacles struct {
	frame geom.Rect
	grid  *geom.Occupancy
}

func newObstacles(frame geom.Rect, unit float64) *obstacles {
	const cellSide = 3 // pixels
	return &obstacles{frame, geom.NewOccupancy(frame, cellSide*unit)}
}

// addLines takes lines that lie within the frame.
func (o *obstacles) addLines(lines [][]geom.Point) {
	if o != nil {
		o.grid.AddLines(lines, lineCost)
	}
}

func (o *obstacles) addBody(s silhouette) {
	const rim = 12
	if !s.Overlaps(o.frame) {
		return
	}
	var outline []geom.Point
	for _, corner := range s.corners {
		for i := range rim {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / rim)
			outline = append(outline, corner.Add(geom.Pt(cos, sin).Scale(s.radius)))
		}
	}
	outline = o.frame.ClipPolygon(geom.ConvexHull(outline))
	o.grid.AddPolygon(outline, bodyCost)
	if len(outline) > 0 { // An edge is a line, so a label is better wholly on a body than across it.
		o.grid.AddLines([][]geom.Point{append(outline, outline[0])}, lineCost|bodyCost)
	}
}

// cost is that of the kinds of thing in a box, plus a part for the share of it that they cover.
func (o *obstacles) cost(box geom.Rect) float64 {
	kinds, share := o.grid.Within(box)
	return float64(kinds) + share/2
}
