package picture

import (
	"math"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// This file has what the adapters share in showing a script's own drawing and limits.

// draw has the script add to a scene, in a picture whose axes have these limits.
func (o Options) draw(canvas *scene.Canvas, sc *scene.Scene, limits func() [3]plots.Limits) error {
	if o.Hooks == nil || !o.Hooks.Draws() {
		return nil
	}
	canvas.Begin(sc, limits())
	return o.Hooks.Draw(canvas)
}

// addDrawing lays what a script drew on the figure of a model that has no scene of its own.
func addDrawing(f *plots.Figure, canvas *scene.Canvas, drawing *scene.Scene) {
	if len(drawing.Primitives) > 0 {
		canvas.Rescale(drawing)
		drawing.AddTo(f)
	}
}

// withDrawing widens the least and greatest x, and then y, to hold all that has been drawn on a canvas.
func withDrawing(limits [4]float64, canvas *scene.Canvas) [4]float64 {
	low, high := canvas.Extent()
	return [4]float64{min(limits[0], low.X), max(limits[1], high.X), min(limits[2], low.Y), max(limits[3], high.Y)}
}

// withOwnLimits replaces the least and greatest x, and then y, by those that the script has given.
// Those may be reversed. A single end that lies beyond all the data is ignored.
func withOwnLimits(limits [4]float64, axes plots.Options) [4]float64 {
	for axis, own := range [2]plots.Limits{axes.XLim, axes.YLim} {
		reversed := own.Min > own.Max
		if math.IsNaN(own.Min) {
			own.Min = limits[2*axis]
		}
		if math.IsNaN(own.Max) {
			own.Max = limits[2*axis+1]
		}
		if reversed || own.Min < own.Max {
			limits[2*axis], limits[2*axis+1] = own.Min, own.Max
		}
	}
	return limits
}

// figureWithDrawing has a script's drawing, on axes that hold the least and greatest x, and then y.
func figureWithDrawing(labels plots.Options, limits [4]float64, canvas *scene.Canvas, drawing *scene.Scene) (*plots.Figure, error) {
	f := plots.New(labels)
	addDrawing(f, canvas, drawing)
	// Two invisible points keep the axes steady through an animation.
	return f, f.Scatter(limits[:2], limits[2:], plots.Style{Slot: 1, Marker: plots.NoMarker})
}
