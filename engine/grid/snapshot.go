package grid

import "slices"

// The oldest rows of a history are forgotten beyond either limit. A picture could not show more.
const (
	maxHistoryRows  = 2048
	maxHistoryBytes = 32 << 20
)

// history is the past states of a grid of one row, the oldest first.
type history struct{ rows []store }

func (h *history) push(row store) {
	if row.shape().Height != 1 {
		return
	}
	var spare store
	if extra := len(h.rows) + 1 - min(maxHistoryRows, maxHistoryBytes/(row.bytes()+1)+1); extra > 0 {
		spare = h.rows[0]
		h.rows = slices.Delete(h.rows, 0, extra)
	}
	h.rows = append(h.rows, row.clone(spare))
}

// Cell is a value at a place.
type Cell struct {
	X, Y  int
	Value float64
}

// Snapshot is a copy of a grid for drawing. In that of a grid of one row, y is the frame.
type Snapshot struct {
	// Box is what it covers.
	Box Box
	// Rows samples a bounded grid at every Stride-th cell each way. Live has the cells of an unbounded one.
	Rows   [][]float64
	Stride [2]int
	Live   []Cell
}

// Snapshot copies the cells in a region, or with nil all that there is: the whole of a bounded grid, or the live
// part of an unbounded one. A bounded grid gives at most side values each way.
func (g *Grid) Snapshot(region *Box, side int) Snapshot {
	shape := g.Shape()
	s := Snapshot{Box: Box{1, 1, max(shape.Width, 1), max(shape.Height, 1)}}
	layers, top := []store{g.cells}, 1
	if shape.Height == 1 {
		layers = append(slices.Clone(g.history.rows), g.cells)
		top = g.Frames() - len(g.history.rows)
		s.Box.Top, s.Box.Bottom = top, g.Frames()
	}
	if !shape.Bounded() {
		s.collectLive(layers, top, region)
		return s
	}
	if region != nil {
		s.Box = Box{max(s.Box.Left, region.Left), max(s.Box.Top, region.Top), min(s.Box.Right, region.Right), min(s.Box.Bottom, region.Bottom)}
	}
	s.Stride = strides(s.Box, side)
	for y := s.Box.Top; y <= s.Box.Bottom; y += s.Stride[1] {
		cells, within := g.cells, y
		if shape.Height == 1 {
			cells = layers[y-top]
			within = 1
		}
		var row []float64
		for x := s.Box.Left; x <= s.Box.Right; x += s.Stride[0] {
			row = append(row, cells.get(x, within))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func (s *Snapshot) collectLive(layers []store, top int, region *Box) {
	for age, cells := range layers {
		cells.each(func(x, y int, value float64) {
			y += top + age - 1
			if region != nil && !region.contains(x, y) {
				return
			}
			if s.Live == nil {
				s.Box.Left, s.Box.Right = x, x
				if cells.shape().Height != 1 {
					s.Box.Top, s.Box.Bottom = y, y
				}
			}
			s.Box = s.Box.Union(Box{x, y, x, y})
			s.Live = append(s.Live, Cell{x, y, value})
		})
	}
}

// strides are the steps that cross a box in at most side of them.
func strides(box Box, side int) [2]int {
	return [2]int{max(box.Width()-1, 0)/side + 1, max(box.Height()-1, 0)/side + 1}
}

// Spread lays the Live cells out as Rows that cover a box, with at most side values each way.
// A value that stands for many cells is a live one's if there is any, so that a lone glider is not lost.
func (s *Snapshot) Spread(box Box, side int) {
	s.Box = box
	s.Stride = strides(box, side)
	s.Rows = make([][]float64, (box.Height()-1)/s.Stride[1]+1)
	for i := range s.Rows {
		s.Rows[i] = make([]float64, (box.Width()-1)/s.Stride[0]+1)
	}
	for _, c := range s.Live {
		if box.contains(c.X, c.Y) {
			s.Rows[(c.Y-box.Top)/s.Stride[1]][(c.X-box.Left)/s.Stride[0]] = c.Value
		}
	}
}
