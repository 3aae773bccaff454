package picture

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/plots/web"
)

// maxFrameSide is the most cells that a frame for the page has each way. A larger grid is sampled.
const maxFrameSide = 1024

func (a *gridAdapter) showDetail(box *[4]float64) { a.detail = box }

func (a *gridAdapter) frame(mode frameMode) (web.Frame, error) {
	shape := a.grid.Shape()
	if mode == liveFrame && a.grid.Frames() == 0 { // The start is being edited.
		a.extent = nil
		a.values = valueRange{}
	}
	if mode == liveFrame && shape.Height == 1 { // Rows that the history has dropped would look empty.
		a.extent = nil
	}
	cells, err := a.pageCells()
	if err != nil {
		return web.Frame{}, err
	}
	view := a.view()
	// The view stays while it holds the cells, so that it does not move under the brush.
	if mode == liveFrame && !shape.Bounded() {
		a.liveView = &view
	}
	if cells.Sampled && a.detail != nil {
		cells.Detail = a.detailCells(view)
	}
	_, chosen := a.Palette()
	cells.Themed = !chosen
	cells.View = edgesOf(view)
	cells.History = shape.Height == 1
	cells.Unbounded = !shape.Bounded()
	cells.Palette, err = a.palette()
	if err != nil {
		return web.Frame{Cells: cells}, err
	}
	drawing, err := a.drawing()
	return web.Frame{Cells: cells, Drawing: &drawing}, err
}

func edgesOf(box grid.Box) [4]float64 {
	return [4]float64{float64(box.Left) - 0.5, float64(box.Top) - 0.5, float64(box.Right) + 0.5, float64(box.Bottom) + 0.5}
}

func (a *gridAdapter) pageCells() (*web.Cells, error) {
	shape := a.grid.Shape()
	// A whole grid is copied by its live cells, which is several times as quick as sampling it.
	if shape.Bounded() && shape.Height > 1 && max(shape.Width, shape.Height) <= maxFrameSide && a.Region == nil {
		a.extent = &grid.Box{Left: 1, Top: 1, Right: shape.Width, Bottom: shape.Height}
		values := make([]float32, shape.Width*shape.Height)
		latest := 0.0
		a.grid.Each(func(x, y int, value float64) {
			values[(y-1)*shape.Width+x-1] = float32(value)
			if value != latest {
				a.values.include(value)
				latest = value
			}
		})
		if slices.Contains(values, 0) {
			a.values.include(0)
		}
		return &web.Cells{Values: values, Width: shape.Width, Box: edgesOf(*a.extent)}, nil
	}
	snapshot := a.sample(maxFrameSide)
	if err := a.fillRows(&snapshot, maxFrameSide); err != nil {
		return nil, err
	}
	return cellsOf(snapshot), nil
}

// detailCells are those of the view that the page has zoomed into, or nil if there are none.
func (a *gridAdapter) detailCells(view grid.Box) *web.Cells {
	cell := func(x float64, first, last int) int {
		return int(math.Round(min(max(x, float64(first)), float64(last))))
	}
	box := grid.Box{
		Left: cell(a.detail[0], view.Left, view.Right), Top: cell(a.detail[1], view.Top, view.Bottom),
		Right: cell(a.detail[2], view.Left, view.Right), Bottom: cell(a.detail[3], view.Top, view.Bottom),
	}
	snapshot := a.grid.Snapshot(&box, maxFrameSide)
	if !a.grid.Shape().Bounded() {
		snapshot.Spread(box, maxFrameSide)
	}
	if len(snapshot.Rows) == 0 || len(snapshot.Rows[0]) == 0 {
		return nil
	}
	a.includeValues(snapshot)
	return cellsOf(snapshot)
}

func cellsOf(snapshot grid.Snapshot) *web.Cells {
	box, width := snapshot.Box, len(snapshot.Rows[0])
	box.Right, box.Bottom = box.Left+width*snapshot.Stride[0]-1, box.Top+len(snapshot.Rows)*snapshot.Stride[1]-1
	cells := &web.Cells{
		Width: width, Box: edgesOf(box), Values: make([]float32, 0, width*len(snapshot.Rows)), Sampled: snapshot.Stride != [2]int{1, 1},
	}
	for _, row := range snapshot.Rows {
		for _, value := range row {
			cells.Values = append(cells.Values, float32(value))
		}
	}
	return cells
}
