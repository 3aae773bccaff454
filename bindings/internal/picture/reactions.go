package picture

import (
	"errors"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// NewCounts returns a renderer of all the variables against time, which must fit in the trail. The page, which takes one path,
// shows the first of them, with a chart of each.
func NewCounts(m *engine.Model, state *equation.State, trail *equation.Trail, options Options) (*Renderer, error) {
	renderer, err := NewEquation(m, state, trail, options, EquationOptions{X: new(0), Y: new(1)})
	if len(state.Values()) > 1 {
		renderer.adapter = &countsAdapter{equationAdapter: renderer.adapter.(*equationAdapter)}
	}
	return renderer, err
}

type countsAdapter struct {
	*equationAdapter
	largest float64 // of all the counts so far
}

type countsSnapshot struct {
	Times   []float64
	Counts  [][]float64
	Drawing scene.Scene
}

func (a *countsAdapter) snapshot() (_ any, err error) {
	now := countsSnapshot{Times: a.points().X}
	for i := range a.state.Values() {
		now.Counts = append(now.Counts, a.trail.Column(i+1))
		a.largest = max(a.largest, slices.Max(now.Counts[i]))
	}
	a.extent[2], a.extent[3] = 0, a.largest
	now.Drawing, err = a.drawing()
	return now, err
}

func (a *countsAdapter) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(countsSnapshot)
	f, err := figureWithDrawing(a.labels(), a.limits(), a.canvas, &now.Drawing)
	f.YLabel = "count"
	last := len(now.Times) - 1
	for i, counts := range now.Counts {
		err = errors.Join(err,
			f.Line(now.Times, counts, plots.Style{Slot: i + 1, Width: 1.4, Label: a.state.Name(i)}),
			f.Scatter(now.Times[last:], counts[last:], plots.Style{Slot: i + 1, Marker: plots.Circle}))
	}
	return f, err
}
