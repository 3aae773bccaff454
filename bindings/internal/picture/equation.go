package picture

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/web"
)

// EquationOptions choose the columns of an equation's trail to draw across and up. Nil is the default.
type EquationOptions struct{ X, Y *int }

// NewEquation returns a renderer of an ODE or a map. A state too large for a trail is by default drawn as a profile.
func NewEquation(m *engine.Model, state *equation.State, trail *equation.Trail, options Options, own EquationOptions) (*Renderer, error) {
	count := len(state.Values())
	a := &equationAdapter{
		model: m, state: state, trail: trail,
		profile: count > equation.MaxTrailVariables && own == EquationOptions{},
		extent:  [4]float64{math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)},
	}
	a.x, a.y = own.columns(count)
	styled, err := options.styledFigure(a.labels())
	a.axes = styled.Options
	return &Renderer{model: m, adapter: a, options: options, title: styled.Title}, err
}

// columns fills in the defaults for a state of so many variables, so that the two axes differ.
func (o EquationOptions) columns(count int) (x, y int) {
	x = *cmp.Or(o.X, new(min(count-1, 1)))
	y = *cmp.Or(o.Y, new(min(count, 2)))
	switch {
	case x == y && o.X == nil:
		x = 0
	case (x == y || x == 0) && o.Y == nil:
		y = 1
	}
	return x, y
}

type equationAdapter struct {
	model   *engine.Model
	state   *equation.State
	trail   *equation.Trail
	x, y    int           // columns of the trail
	profile bool          // draw the state against its index
	axes    plots.Options // the labels and the script's limits, for the page
	extent  [4]float64    // of all the points so far: the least and greatest x, and then y
	sentAt  float64       // the time of the last frame
}

// polyline is a path whose last point is the present state, or a profile.
type polyline struct{ X, Y []float64 }

func (a *equationAdapter) labels() plots.Options {
	if a.profile {
		return plots.Options{XLabel: "i", YLabel: "state[i]"}
	}
	name := func(column int) string {
		if column == 0 {
			return "t"
		}
		return a.state.Name(column - 1)
	}
	return plots.Options{XLabel: name(a.x), YLabel: name(a.y)}
}

func (a *equationAdapter) points() polyline {
	line := polyline{a.trail.Column(a.x), a.trail.Column(a.y)}
	if a.profile {
		line = polyline{make([]float64, len(a.state.Values())), slices.Clone(a.state.Values())}
		for i := range line.X {
			line.X[i] = float64(i + 1)
		}
	}
	a.extent = [4]float64{
		min(a.extent[0], slices.Min(line.X)), max(a.extent[1], slices.Max(line.X)),
		min(a.extent[2], slices.Min(line.Y)), max(a.extent[3], slices.Max(line.Y)),
	}
	return line
}

func (a *equationAdapter) snapshot() (any, error) { return a.points(), nil }

func (a *equationAdapter) figure(snapshot any) (*plots.Figure, error) {
	line := snapshot.(polyline)
	f := plots.New(a.labels())
	// Two invisible points keep the axes steady through an animation.
	err := f.Scatter(a.extent[:2], a.extent[2:], plots.Style{Slot: 1, Marker: plots.NoMarker})
	if a.profile {
		return f, errors.Join(err, f.Line(line.X, line.Y, plots.Style{Slot: 1}))
	}
	drawPath := f.Line
	if a.model.Integrator() == nil {
		drawPath = f.Scatter
	}
	last := len(line.X) - 1
	return f, errors.Join(err,
		drawPath(line.X, line.Y, plots.Style{Slot: 1, Width: 1.4}),
		f.Scatter(line.X[last:], line.Y[last:], plots.Style{Slot: 2, Marker: plots.Circle, Size: 11}))
}

func (a *equationAdapter) frame(mode frameMode) (web.Frame, error) {
	line := a.points()
	path := &web.Path{
		XLabel: a.axes.XLabel, YLabel: a.axes.YLabel, X: line.X, Y: line.Y,
		Limits: a.extent, Dots: a.model.Integrator() == nil, Profile: a.profile,
	}
	for axis, limits := range [2]plots.Limits{a.axes.XLim, a.axes.YLim} {
		if limits.Min < limits.Max {
			path.Limits[2*axis], path.Limits[2*axis+1] = limits.Min, limits.Max
		}
	}
	if mode == laterReplayFrame && !a.profile && len(line.X) > 1 {
		sent, _ := slices.BinarySearch(a.trail.Column(0), a.sentAt)
		sent = min(sent, len(line.X)-1)
		path.X, path.Y = line.X[sent:], line.Y[sent:]
		path.Continues = true
	}
	a.sentAt = a.model.Time()
	return web.Frame{Path: path}, nil
}

// charts show each variable against time, if there is a trail.
func (a *equationAdapter) charts() (charts []web.Chart) {
	times := a.trail.Column(0)
	if len(a.state.Values()) > equation.MaxTrailVariables || len(times) == 1 && a.model.Frames() > 0 {
		return nil
	}
	for i := range a.state.Values() {
		charts = append(charts, web.NewChart(a.state.Name(i), times, a.trail.Column(i+1)))
	}
	return charts
}
