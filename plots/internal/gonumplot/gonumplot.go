// Package gonumplot is the adapter from gonum/plot's plotters. It takes what they draw as plain lines,
// so that a figure can style, clip and label those on any surface.
package gonumplot

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/simsh/simsh/plots/internal/geom"
)

// Strokes returns the lines that a plotter strokes, in the coordinates of its data. A closed one ends where it starts.
// The plotter must draw straight segments, and must not clip them.
func Strokes(plotter plot.Plotter) (lines [][]geom.Point) {
	// Axes from 0 to 1 on a canvas of size 1 leave the coordinates as they are.
	identity := plot.Axis{Min: 0, Max: 1, Scale: plot.LinearScale{}}
	var canvas recorder.Canvas
	plotter.Plot(draw.NewCanvas(&canvas, 1, 1), &plot.Plot{X: identity, Y: identity})
	for _, action := range canvas.Actions {
		stroke, ok := action.(*recorder.Stroke)
		if !ok {
			continue
		}
		for _, step := range stroke.Path {
			point := geom.Pt(float64(step.Pos.X), float64(step.Pos.Y))
			if step.Type == vg.MoveComp {
				lines = append(lines, nil)
			}
			line := &lines[len(lines)-1]
			if step.Type == vg.CloseComp {
				point = (*line)[0]
			}
			if len(*line) == 0 || point != (*line)[len(*line)-1] {
				*line = append(*line, point)
			}
		}
	}
	return lines
}
