package grid

// A Cursor that can Fork also gives its cells a span at a time: a part of a row whose neighbours on each side lie in a row too.

// Neighborhood is that of the frame.
func (c *Cursor) Neighborhood() Neighborhood { return c.neighborhood }

// EachNeighbor gives their offsets, in the order in which Sum adds them.
func (c *Cursor) EachNeighbor(visit func(dx, dy int)) {
	for _, p := range c.neighbors {
		visit(p.x, p.y)
	}
}

// SpanEnd is the first cell after the span that has one, both counted from 0. The ends of a row are spans of their own.
func (c *Cursor) SpanEnd(cell int) int {
	x := cell % c.dense.Width
	if x == 0 {
		return cell + 1
	}
	return cell + max(c.dense.Width-1-x, 1)
}

// Beside is the values at an offset of at most one cell from each of the rest of a span.
func (c *Cursor) Beside(cell, dx, dy int) []float64 {
	cells := c.dense
	if at := cell + dy*cells.Width + dx; 0 <= at && at < len(cells.values) && (dx == 0 || uint(cell%cells.Width+dx) < uint(cells.Width)) {
		return cells.values[at:]
	}
	x, y, exists := cells.locate(cell%cells.Width+1+dx, cell/cells.Width+1+dy)
	if !exists {
		return c.zeros
	}
	return cells.values[cells.index(x, y):]
}

// Output is the next values of the cells from one on. They must be made finite.
func (c *Cursor) Output(cell int) []float64 { return c.to.(*denseNumbers).values[cell:] }
