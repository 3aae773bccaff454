package picture

import (
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

// addDrawing lays what a script drew on the figure of a model that has no scene of its own.
func addDrawing(f *plots.Figure, canvas *scene.Canvas, drawing *scene.Scene) {
	if len(drawing.Primitives) > 0 {
		canvas.Rescale(drawing)
		drawing.AddTo(f)
	}
}

// drawnGrid is a grid with the script's drawing over its cells.
type drawnGrid struct {
	cells   *gridAdapter
	options Options
	canvas  *scene.Canvas
}

type drawnGridSnapshot struct {
	Cells   grid.Snapshot
	Drawing scene.Scene
}

func newDrawnGrid(cells *gridAdapter, options Options) *drawnGrid {
	return &drawnGrid{cells, options, scene.NewCanvas(scene.Planar)}
}

func (a *drawnGrid) drawing() (sc scene.Scene, err error) {
	err = a.options.draw(a.canvas, &sc, func() [3]plots.Limits {
		edges := edgesOf(a.cells.view())
		return [3]plots.Limits{{Min: edges[0], Max: edges[2]}, {Min: edges[1], Max: edges[3]}}
	})
	return sc, err
}

func (a *drawnGrid) snapshot() (any, error) {
	cells := a.cells.snapshot()
	drawing, err := a.drawing()
	return drawnGridSnapshot{cells, drawing}, err
}

func (a *drawnGrid) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(drawnGridSnapshot)
	f, err := a.cells.figure(now.Cells)
	if err != nil {
		return nil, err
	}
	addDrawing(f, a.canvas, &now.Drawing)
	return f, nil
}

func (a *drawnGrid) frame(mode frameMode) (web.Frame, error) {
	frame, err := a.cells.frame(mode)
	if err != nil {
		return frame, err
	}
	drawing, err := a.drawing()
	frame.Drawing = &drawing
	return frame, err
}

func (a *drawnGrid) restart() {
	a.cells.restart()
	a.canvas = scene.NewCanvas(scene.Planar)
}

func (a *drawnGrid) showDetail(box *[4]float64) { a.cells.detail = box }
