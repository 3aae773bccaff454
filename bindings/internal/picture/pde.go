package picture

import (
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

// Quantity is something to draw that has a value at each node of a PDE.
type Quantity struct {
	Label  string
	Values func() ([]float64, error)
}

// PDEOptions say what is drawn: any number of profiles in one dimension, and one heat map in two.
type PDEOptions struct {
	Quantities []Quantity
	Palette    plots.Palette
}

// NewPDE returns a renderer of a PDE.
func NewPDE(p *pde.PDE, options Options, own PDEOptions) (*Renderer, error) {
	shared := &pdeAdapter{PDEOptions: own, pde: p, options: options}
	var a adapter = profileAdapter{shared}
	shared.labels = plots.Options{XLabel: "x"}
	switch {
	case p.Grid.Dims() == 2:
		a = heatmapAdapter{shared}
		shared.labels.YLabel = "y"
	case len(own.Quantities) == 1:
		shared.labels.YLabel = own.Quantities[0].Label
	}
	shared.restart()
	styled, err := options.styledFigure(shared.labels)
	shared.axes = styled.Options
	return &Renderer{model: p.Model, adapter: a, options: options, title: styled.Title}, err
}

// pdeAdapter gives all the pictures of an animation one range of values.
type pdeAdapter struct {
	PDEOptions
	pde          *pde.PDE
	options      Options
	labels, axes plots.Options // the second has the script's options too, for the page
	canvas       *scene.Canvas
	low, high    float64     // of the finite values so far
	detail       *[4]float64 // the box that the page has zoomed into, or nil
}

type pdeSnapshot struct {
	X, Y    []float64
	Values  [][]float64 // by quantity, along x first
	Drawing scene.Scene
}

// shownNodes are up to most of an axis's nodes that cover a range, evenly spread, with their positions. There are two or more,
// unless the axis has only one. A periodic axis ends with its first again.
func shownNodes(a pde.Axis, within plots.Limits, most int) (nodes []int, positions []float64) {
	if a.Cells == 0 {
		return []int{0}, []float64{a.At(0)}
	}
	cells := float64(a.Cells)
	place := func(x float64) float64 { return cells * (x - a.Low) / (a.High - a.Low) }
	first := int(min(max(place(within.Min), 0), cells-1))
	last := max(int(math.Ceil(min(max(place(within.Max), 0), cells))), first+1)
	count := min(last-first, most)
	for k := range count + 1 {
		i := first + k*(last-first)/count
		nodes = append(nodes, i%a.Nodes())
		positions = append(positions, a.At(i))
	}
	return nodes, positions
}

// sample copies the values at up to so many nodes each way.
func (a *pdeAdapter) sample(most int) (pdeSnapshot, error) {
	return a.sampleWithin(domain(a.pde.Grid[0]), domain(a.pde.Grid[1]), most)
}

func (a *pdeAdapter) sampleWithin(x, y plots.Limits, most int) (now pdeSnapshot, _ error) {
	grid := a.pde.Grid
	var columns, rows []int
	columns, now.X = shownNodes(grid[0], x, most)
	rows, now.Y = shownNodes(grid[1], y, most)
	for _, quantity := range a.Quantities {
		values, err := quantity.Values()
		if err != nil {
			return now, err
		}
		shown := make([]float64, 0, len(rows)*len(columns))
		for _, j := range rows {
			for _, i := range columns {
				value := values[j*grid[0].Nodes()+i]
				shown = append(shown, value)
				if !math.IsNaN(value) && !math.IsInf(value, 0) {
					a.low, a.high = min(a.low, value), max(a.high, value)
				}
			}
		}
		now.Values = append(now.Values, shown)
	}
	return now, nil
}

// valueLimits are the least and greatest value so far.
func (a *pdeAdapter) valueLimits() plots.Limits {
	if a.low > a.high {
		return plots.Limits{}
	}
	return plots.Limits{Min: a.low, Max: a.high}
}

func (a *pdeAdapter) restart() {
	a.low, a.high = math.Inf(1), math.Inf(-1)
	a.canvas = scene.NewCanvas(scene.Stretched)
	if a.pde.Grid.Dims() == 2 {
		a.canvas = scene.NewCanvas(scene.Planar)
	}
}

// forgetAtStart lets the page's range follow edits of the starting state.
func (a *pdeAdapter) forgetAtStart() {
	if a.pde.Time() == 0 {
		a.restart()
	}
}

func domain(a pde.Axis) plots.Limits { return plots.Limits{Min: a.Low, Max: a.High} }

// profileAdapter draws a PDE in one dimension.
type profileAdapter struct{ *pdeAdapter }

func (a profileAdapter) take() (pdeSnapshot, error) {
	const mostPoints = 20_000
	now, err := a.sample(mostPoints)
	if err != nil {
		return now, err
	}
	x, y := domain(a.pde.Grid[0]), a.valueLimits()
	now.Drawing.Corners = []scene.Vector{{X: x.Min, Y: y.Min}, {X: x.Max, Y: y.Max}}
	err = a.options.draw(a.canvas, &now.Drawing, func() [3]plots.Limits { return [3]plots.Limits{a.axes.XLim, a.axes.YLim} })
	return now, err
}

func (a profileAdapter) snapshot() (any, error) { return a.take() }

// limits hold the values and the script's drawing: the least and greatest x, and then y.
func (a profileAdapter) limits() [4]float64 {
	x, y := domain(a.pde.Grid[0]), a.valueLimits()
	return withDrawing([4]float64{x.Min, x.Max, y.Min, y.Max}, a.canvas)
}

func (a profileAdapter) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(pdeSnapshot)
	f, err := figureWithDrawing(a.labels, a.limits(), a.canvas, &now.Drawing)
	for i, values := range now.Values {
		style := plots.Style{Slot: i + 1}
		if len(now.Values) > 1 {
			style.Label = a.Quantities[i].Label
			f.Legend = plots.LegendAbove // where it need not move out of the curves' way
		}
		err = errors.Join(err, f.Line(now.X, values, style))
	}
	return f, err
}

func (a profileAdapter) frame(frameMode) (web.Frame, error) {
	a.forgetAtStart()
	now, err := a.take()
	if err != nil {
		return web.Frame{}, err
	}
	path := &web.Path{
		XLabel: plots.PlainLabel(a.axes.XLabel), YLabel: plots.PlainLabel(a.axes.YLabel),
		X: now.X, Y: now.Values[0], Limits: withOwnLimits(a.limits(), a.axes), Profile: true,
	}
	for i := 0; i < len(now.Values) && len(now.Values) > 1; i++ {
		path.Profiles = append(path.Profiles,
			web.Profile{Name: plots.PlainLabel(a.Quantities[i].Label), Y: now.Values[i], Color: plots.SlotColor(i + 1)})
	}
	return web.Frame{Path: path, Drawing: &now.Drawing}, nil
}

// heatmapAdapter draws a PDE in two dimensions.
type heatmapAdapter struct{ *pdeAdapter }

func (a heatmapAdapter) take() (pdeSnapshot, error) {
	now, err := a.sample(maxFrameSide)
	if err != nil {
		return now, err
	}
	err = a.options.draw(a.canvas, &now.Drawing, a.view)
	return now, err
}

func (a heatmapAdapter) snapshot() (any, error) { return a.take() }

// view is the domain, or the part of it that the script has chosen.
func (a heatmapAdapter) view() [3]plots.Limits {
	x, y := domain(a.pde.Grid[0]), domain(a.pde.Grid[1])
	limits := withOwnLimits([4]float64{x.Min, x.Max, y.Min, y.Max}, a.axes)
	return [3]plots.Limits{{Min: limits[0], Max: limits[1]}, {Min: limits[2], Max: limits[3]}}
}

// palette spans the values so far, which unlike a grid's need not include 0.
func (a heatmapAdapter) palette() plots.Palette {
	limits := a.valueLimits()
	if limits.Min == limits.Max {
		limits = plots.Limits{Min: min(limits.Min, 0), Max: max(limits.Max, 0)}
	}
	return valueRange{low: limits.Min, high: limits.Max}.scale(a.Palette)
}

func (a heatmapAdapter) figure(snapshot any) (*plots.Figure, error) {
	const maxAspect = 8
	now := snapshot.(pdeSnapshot)
	view, palette := a.view(), a.palette()
	f := plots.New(a.labels)
	aspect := math.Abs((view[0].Max - view[0].Min) / (view[1].Max - view[1].Min))
	f.Equal = max(aspect, 1/aspect) <= maxAspect
	f.NoGrid = true
	err := f.Heatmap(slices.Collect(slices.Chunk(now.Values[0], len(now.X))), plots.HeatmapOptions{
		X: now.X, Y: now.Y, Label: a.Quantities[0].Label, Limits: palette.Limits, Colormap: palette.Colormap,
	})
	f.XLim, f.YLim = view[0], view[1]
	addDrawing(f, a.canvas, &now.Drawing)
	return f, err
}

func (a heatmapAdapter) frame(frameMode) (web.Frame, error) {
	a.forgetAtStart()
	now, err := a.take()
	if err != nil {
		return web.Frame{}, err
	}
	cells := cellsOfNodes(now)
	cells.Sampled = max(a.pde.Grid[0].Cells, a.pde.Grid[1].Cells) > maxFrameSide
	if box := a.detail; cells.Sampled && box != nil {
		detail, err := a.sampleWithin(plots.Limits{Min: box[0], Max: box[2]}, plots.Limits{Min: box[1], Max: box[3]}, maxFrameSide)
		if err != nil {
			return web.Frame{}, err
		}
		cells.Detail = cellsOfNodes(detail)
	}
	view := a.view()
	cells.Palette = a.palette()
	cells.View = [4]float64{view[0].Min, view[1].Max, view[0].Max, view[1].Min}
	cells.Labels = []string{plots.PlainLabel(a.axes.XLabel), plots.PlainLabel(a.axes.YLabel)}
	return web.Frame{Cells: cells, Drawing: &now.Drawing}, nil
}

func (a heatmapAdapter) showDetail(box *[4]float64) { a.detail = box }

// cellsOfNodes puts each node in the middle of a square.
func cellsOfNodes(now pdeSnapshot) *web.Cells {
	edges := func(positions []float64) (low, high float64) {
		first, last := positions[0], positions[len(positions)-1]
		half := (last - first) / float64(2*len(positions)-2)
		return first - half, last + half
	}
	cells := &web.Cells{Width: len(now.X)}
	cells.Box[0], cells.Box[2] = edges(now.X)
	cells.Box[3], cells.Box[1] = edges(now.Y)
	for row := len(now.Y) - 1; row >= 0; row-- {
		for _, value := range now.Values[0][row*len(now.X):][:len(now.X)] {
			cells.Values = append(cells.Values, float32(value))
		}
	}
	return cells
}
