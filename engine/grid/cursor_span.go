package grid

// A Sweep that can Fork also gives its cells a span at a time: a part of a row whose neighbours on each side lie in a row too.

// Neighborhood is that of the frame.
func (s *Sweep) Neighborhood() Neighborhood { return s.neighborhood }

// EachNeighbor gives their offsets, in the order in which Sum adds them.
func (s *Sweep) EachNeighbor(visit func(dx, dy int)) {
	for _, p := range s.neighbors {
		visit(p.x, p.y)
	}
}

// SpanEnd is the first cell after the span that has one, both counted from 0. The ends of a row are spans of their own.
func (s *Sweep) SpanEnd(cell int) int {
	x := cell % s.dense.Width
	if x == 0 {
		return cell + 1
	}
	return cell + max(s.dense.Width-1-x, 1)
}

// Beside is the values at an offset of at most one cell from each of the rest of a span.
func (s *Sweep) Beside(cell, dx, dy int) []float64 {
	c := s.dense
	if at := cell + dy*c.Width + dx; 0 <= at && at < len(c.values) && (dx == 0 || uint(cell%c.Width+dx) < uint(c.Width)) {
		return c.values[at:]
	}
	x, y, exists := c.locate(cell%c.Width+1+dx, cell/c.Width+1+dy)
	if !exists {
		return s.zeros
	}
	return c.values[c.index(x, y):]
}

// Output is the next values of the cells from one on. They must be made finite.
func (s *Sweep) Output(cell int) []float64 { return s.to.(*denseNumbers).values[cell:] }
