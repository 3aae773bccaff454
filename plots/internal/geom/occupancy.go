package geom

// Occupancy is a coarse grid that records which parts of a frame have been drawn on, so that text can keep off them.
// Each cell has a bit for each kind of thing in it. Points outside the frame count as the nearest within it.
type Occupancy struct {
	frame   Rect
	side    float64
	columns int
	cells   []uint8
}

// NewOccupancy returns an empty grid of square cells.
func NewOccupancy(frame Rect, side float64) *Occupancy {
	columns, rows := int(frame.Width()/side)+1, int(frame.Height()/side)+1
	return &Occupancy{frame, side, columns, make([]uint8, columns*rows)}
}

// inCells measures a point from the frame's corner.
func (o *Occupancy) inCells(p Point) Point {
	return o.frame.Nearest(p).Sub(Pt(o.frame.Left, o.frame.Top)).Scale(1 / o.side)
}

func (o *Occupancy) mark(cell Point, kind uint8) {
	if i := int(cell.Y)*o.columns + int(cell.X); i >= 0 && i < len(o.cells) {
		o.cells[i] |= kind
	}
}

// AddLines marks the cells along some lines.
func (o *Occupancy) AddLines(lines [][]Point, kind uint8) {
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			EachStep(o.inCells(line[i-1]), o.inCells(line[i]), func(cell Point) { o.mark(cell, kind) })
		}
	}
}

// AddPolygon marks the cells whose centres are inside a polygon.
func (o *Occupancy) AddPolygon(polygon []Point, kind uint8) {
	corners := make([]Point, len(polygon))
	for i, p := range polygon {
		corners[i] = o.inCells(p)
	}
	EachInside(corners, func(cell Point) { o.mark(cell, kind) })
}

// AddRect marks the cells that a box touches.
func (o *Occupancy) AddRect(b Rect, kind uint8) { o.eachCell(b, func(cell *uint8) { *cell |= kind }) }

// Within returns the kinds of thing in a box, and the share of it that they cover.
func (o *Occupancy) Within(b Rect) (kinds uint8, share float64) {
	covered, all := 0, 0
	o.eachCell(b, func(cell *uint8) {
		kinds |= *cell
		covered += int(min(*cell, 1))
		all++
	})
	return kinds, float64(covered) / float64(all)
}

func (o *Occupancy) eachCell(b Rect, visit func(cell *uint8)) {
	from, to := o.inCells(Pt(b.Left, b.Top)), o.inCells(Pt(b.Right, b.Bottom))
	for y := int(from.Y); y <= int(to.Y); y++ {
		for x := int(from.X); x <= int(to.X); x++ {
			visit(&o.cells[y*o.columns+x])
		}
	}
}
