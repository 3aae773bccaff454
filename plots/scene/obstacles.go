package scene

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// The costs of a label that covers a line, or a body. Each is a bit of a cell.
const lineCost, bodyCost = 1, 2

// obstacles records where a picture has lines and bodies, in square cells. A nil one records nothing.
type obstacles struct {
	frame   geom.Rect
	side    float64
	columns int
	cells   []uint8
}

func newObstacles(frame geom.Rect, unit float64) *obstacles {
	side := 3 * unit
	columns, rows := int(frame.Width()/side)+1, int(frame.Height()/side)+1
	return &obstacles{frame, side, columns, make([]uint8, columns*rows)}
}

// inCells measures a point from the frame's corner.
func (o *obstacles) inCells(p geom.Point) geom.Point {
	return o.frame.Nearest(p).Sub(geom.Pt(o.frame.Left, o.frame.Top)).Scale(1 / o.side)
}

func (o *obstacles) mark(cell geom.Point, cost uint8) {
	if i := int(cell.Y)*o.columns + int(cell.X); i >= 0 && i < len(o.cells) {
		o.cells[i] |= cost
	}
}

// addLines takes lines that lie within the frame.
func (o *obstacles) addLines(lines [][]geom.Point) {
	if o == nil {
		return
	}
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			geom.EachStep(o.inCells(line[i-1]), o.inCells(line[i]), func(cell geom.Point) { o.mark(cell, lineCost) })
		}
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
	for i := range outline {
		outline[i] = o.inCells(outline[i])
	}
	for i, corner := range outline { // An edge is a line, so a label is better wholly on a body than across it.
		geom.EachStep(corner, outline[(i+1)%len(outline)], func(cell geom.Point) { o.mark(cell, lineCost|bodyCost) })
	}
	geom.EachInside(outline, func(cell geom.Point) { o.mark(cell, bodyCost) })
}

// cost is that of the kinds of thing in a box, plus a part for the share of it that they cover.
func (o *obstacles) cost(box geom.Rect) float64 {
	from, to := o.inCells(geom.Pt(box.Left, box.Top)), o.inCells(geom.Pt(box.Right, box.Bottom))
	var kinds uint8
	covered, all := 0.0, 0.0
	for y := int(from.Y); y <= int(to.Y); y++ {
		for _, cell := range o.cells[y*o.columns:][int(from.X) : int(to.X)+1] {
			kinds |= cell
			covered += float64(min(cell, 1))
			all++
		}
	}
	return float64(kinds) + covered/all/2
}
