package picture

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

// EquationOptions choose the columns of an equation's trail to draw across and up. Nil is the default.
type EquationOptions struct {
	X, Y    *int
	Profile *Profile // to draw in their place
}

// Profile is some of a state's numbers, which are drawn against their index.
type Profile struct {
	Name        string
	First, Size int
}

// NewEquation returns a renderer of an ODE or a map. A state too large for a trail is by default drawn as a profile.
func NewEquation(m *engine.Model, state *equation.State, trail *equation.Trail, options Options, own EquationOptions) (*Renderer, error) {
	count := len(state.Values())
	if !trail.Fits() && own == (EquationOptions{}) {
		own.Profile = &Profile{Name: "state", Size: count}
	}
	a := &equationAdapter{model: m, state: state, trail: trail, options: options, profile: own.Profile}
	a.restart()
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
	profile *Profile      // or nil
	axes    plots.Options // the labels and the script's limits, for the page
	extent  [4]float64    // of all the points so far: the least and greatest x, and then y
	sentAt  float64       // the time of the last frame
	options Options
	canvas  *scene.Canvas
}

// polyline is a path whose last point is the present state, or a profile.
type polyline struct{ X, Y []float64 }

type equationSnapshot struct {
	Line    polyline
	Drawing scene.Scene
}

func (a *equationAdapter) restart() {
	a.canvas = scene.NewCanvas(scene.Stretched)
	a.extent = [4]float64{math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)}
}

func (a *equationAdapter) labels() plots.Options {
	if a.profile != nil {
		return plots.Options{XLabel: "i", YLabel: a.profile.Name + "[i]"}
	}
	name := func(column int) string {
		if column == 0 {
			return "t"
		}
		return a.state.Name(column - 1)
	}
	x, y := name(a.x), name(a.y)
	// Two components of one vec are a path in space, which keeps its shape.
	vector, _, isComponent := strings.Cut(x, ".")
	inSpace := isComponent && strings.HasPrefix(y, vector+".")
	return plots.Options{XLabel: x, YLabel: y, Equal: inSpace}
}

func (a *equationAdapter) points() polyline {
	line := polyline{a.trail.Column(a.x), a.trail.Column(a.y)}
	if p := a.profile; p != nil {
		line = polyline{make([]float64, p.Size), slices.Clone(a.state.Values()[p.First:][:p.Size])}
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

// drawing must follow points, since a field surrounds the path.
func (a *equationAdapter) drawing() (sc scene.Scene, err error) {
	sc.Corners = []scene.Vector{{X: a.extent[0], Y: a.extent[2]}, {X: a.extent[1], Y: a.extent[3]}}
	err = a.options.draw(a.canvas, &sc, func() [3]plots.Limits { return [3]plots.Limits{a.axes.XLim, a.axes.YLim} })
	return sc, err
}

// limits is the extent, widened to hold the script's drawing.
func (a *equationAdapter) limits() [4]float64 { return withDrawing(a.extent, a.canvas) }

func (a *equationAdapter) snapshot() (any, error) {
	line := a.points()
	drawing, err := a.drawing()
	return equationSnapshot{line, drawing}, err
}

func (a *equationAdapter) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(equationSnapshot)
	line := now.Line
	f, err := figureWithDrawing(a.labels(), a.limits(), a.canvas, &now.Drawing)
	if a.profile != nil {
		return f, errors.Join(err, f.Line(line.X, line.Y, plots.Style{Slot: 1}))
	}
	drawPath := f.Line
	if a.model.IsDiscrete() {
		drawPath = f.Scatter
	}
	last := len(line.X) - 1
	return f, errors.Join(err,
		drawPath(line.X, line.Y, plots.Style{Slot: 1, Width: 1.4}),
		f.Scatter(line.X[last:], line.Y[last:], plots.Style{Slot: 2, Marker: plots.Circle, Size: 11}))
}

func (a *equationAdapter) frame(mode frameMode) (web.Frame, error) {
	line := a.points()
	drawing, err := a.drawing()
	path := &web.Path{
		XLabel: plots.PlainLabel(a.axes.XLabel), YLabel: plots.PlainLabel(a.axes.YLabel), X: line.X, Y: line.Y,
		Limits: withOwnLimits(a.limits(), a.axes), Equal: a.axes.Equal, Dots: a.model.IsDiscrete(), Profile: a.profile != nil,
	}
	if mode == laterReplayFrame && a.profile == nil && len(line.X) > 1 {
		sent, _ := slices.BinarySearch(a.trail.Column(0), a.sentAt)
		sent = min(sent, len(line.X)-1)
		path.X, path.Y = line.X[sent:], line.Y[sent:]
		path.Continues = true
	}
	a.sentAt = a.model.Time()
	return web.Frame{Path: path, Drawing: &drawing}, err
}

// series are the variables, if there is a trail.
func (a *equationAdapter) series() (all []series) {
	times := a.trail.Column(0)
	if !a.trail.Fits() || len(times) == 1 && a.model.Frames() > 0 {
		return nil
	}
	for i := range min(len(a.state.Values()), maxCharts) {
		all = append(all, series{a.state.Name(i), times, a.trail.Column(i + 1)})
	}
	return all
}
