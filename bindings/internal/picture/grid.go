package picture

import (
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// GridOptions say how a grid or a field is drawn.
type GridOptions struct {
	// Palette gives the script's colours, which may change while the model is viewed, and whether it has chosen any.
	Palette func() (colors plots.Palette, chosen bool)
	// Automaton says that the values may be a rule's states, which get a colour each.
	Automaton bool
	// States name the palette's colours in the legend.
	States []string
	// Limits are the ends of a colour map, and Region the cells to show. Either may be nil.
	Limits *plots.Limits
	Region *grid.Box
}

// NewGrid returns a renderer of a grid or a field.
func NewGrid(g *grid.Grid, options Options, own GridOptions) (*Renderer, error) {
	styled, err := options.styledFigure(plots.Options{})
	a := &gridAdapter{gridColors: gridColors{GridOptions: own, grid: g}, options: options, pixels: max(styled.Size())}
	a.restart()
	return &Renderer{model: g.Core(), adapter: a, options: options, title: styled.Title}, err
}

// gridAdapter gives all the pictures of an animation one view.
type gridAdapter struct {
	gridColors
	options Options
	canvas  *scene.Canvas
	pixels  int       // the figure's longer side
	extent  *grid.Box // of all the cells seen so far
	// liveView is the last live frame's, for an unbounded grid, and detail is the box that the page has zoomed into. Either may be nil.
	liveView *grid.Box
	detail   *[4]float64
}

type gridSnapshot struct {
	Cells   grid.Snapshot
	Drawing scene.Scene
}

func (a *gridAdapter) restart() {
	a.extent = nil
	a.liveView = nil
	a.values = valueRange{}
	a.canvas = scene.NewCanvas(scene.Planar)
}

func (a *gridAdapter) snapshot() (any, error) {
	const density = 2 // Files have up to this many dots for a pixel.
	cells := a.sample(density * a.pixels)
	drawing, err := a.drawing()
	return gridSnapshot{cells, drawing}, err
}

// drawing must follow the sampling of the cells, which sets the view that a field fills.
func (a *gridAdapter) drawing() (sc scene.Scene, err error) {
	err = a.options.draw(a.canvas, &sc, func() [3]plots.Limits {
		edges := edgesOf(a.view())
		return [3]plots.Limits{{Min: edges[0], Max: edges[2]}, {Min: edges[1], Max: edges[3]}}
	})
	return sc, err
}

// sample copies up to side cells each way, and notes their extent and values.
func (a *gridAdapter) sample(side int) grid.Snapshot {
	s := a.grid.Snapshot(a.Region, side)
	a.includeValues(s)
	if a.grid.Shape().Bounded() || s.Live != nil {
		extent := s.Box
		if a.extent != nil {
			extent = extent.Union(*a.extent)
		}
		a.extent = &extent
	}
	return s
}

func (a *gridAdapter) includeValues(s grid.Snapshot) {
	for _, row := range s.Rows {
		for _, value := range row {
			a.values.include(value)
		}
	}
	if !a.grid.Shape().Bounded() {
		a.values.include(0)
	}
	for _, cell := range s.Live {
		a.values.include(cell.Value)
	}
}

// fillRows lays the live cells of an unbounded grid out in rows, as those of a bounded one are.
func (a *gridAdapter) fillRows(s *grid.Snapshot, side int) error {
	if !a.grid.Shape().Bounded() {
		s.Spread(a.view(), side)
	}
	if len(s.Rows) == 0 || len(s.Rows[0]) == 0 {
		return declare.Errorf("the region holds no cell of this grid, which is %v", a.grid.Shape())
	}
	return nil
}

// view is the cells that every figure shows.
func (a *gridAdapter) view() grid.Box {
	const least = 16 // cells each way, for an unbounded grid
	if a.Region != nil {
		return *a.Region
	}
	if a.liveView != nil && (a.extent == nil || a.liveView.Union(*a.extent) == *a.liveView) {
		return *a.liveView
	}
	shape := a.grid.Shape()
	view := grid.Box{Left: 1, Top: 1, Right: 1, Bottom: 1}
	if a.extent != nil {
		view = *a.extent
	}
	if !shape.Bounded() {
		margin := 2 + max(view.Width(), view.Height())/50
		across, down := max(margin, (least-view.Width())/2), max(margin, (least-view.Height())/2)
		if shape.Height == 1 {
			down = 0
		}
		view = grid.Box{Left: view.Left - across, Top: view.Top - down, Right: view.Right + across, Bottom: view.Bottom + down}
	}
	return view
}

func (a *gridAdapter) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(gridSnapshot)
	s := now.Cells
	if err := a.fillRows(&s, a.pixels); err != nil {
		return nil, err
	}
	shape := a.grid.Shape()
	view := a.view()
	colors, err := a.palette()
	if err != nil {
		return nil, err
	}
	edges := func(first, count int) plots.Limits {
		return plots.Limits{Min: float64(first) - 0.5, Max: float64(first+count) - 0.5}
	}
	f := plots.New(cellFigure(view))
	if shape.Height == 1 {
		f.XLabel, f.YLabel = "x", "frame"
	}
	err = f.Cells(s.Rows, plots.CellOptions{
		X: edges(s.Box.Left, len(s.Rows[0])*s.Stride[0]), Y: edges(s.Box.Top, len(s.Rows)*s.Stride[1]),
		Palette: colors, Sparse: !shape.Bounded(),
	})
	f.XLim, f.YLim = edges(view.Left, view.Width()), edges(view.Bottom+1, -view.Height())
	addDrawing(f, a.canvas, &now.Drawing)
	return f, err
}

// cellFigure is shaped like the view. Cells are square, unless that would leave a sliver.
func cellFigure(view grid.Box) plots.Options {
	const (
		maxAspect     = 8
		wide, tall    = 720.0, 580.0 // the most for the cells, in pixels
		beside, above = 80, 130      // for the axes and headings
		minWidth      = 560
	)
	aspect := float64(view.Width()) / float64(view.Height())
	square := max(aspect, 1/aspect) <= maxAspect
	aspect = min(max(aspect, 1.0/maxAspect), maxAspect)
	width := min(wide, tall*aspect)
	return plots.Options{Equal: square, Width: max(int(width)+beside, minWidth), Height: int(width/aspect) + above}
}
