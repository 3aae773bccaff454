package picture

import (
	"slices"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/web"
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
	a := &gridAdapter{GridOptions: own, grid: g, pixels: max(styled.Size())}
	return &Renderer{model: g.Core(), adapter: newDrawnGrid(a, options), options: options, title: styled.Title}, err
}

// gridAdapter gives all the pictures of an animation one view and one range of colours.
type gridAdapter struct {
	GridOptions
	grid   *grid.Grid
	pixels int       // the figure's longer side
	extent *grid.Box // of all the cells seen so far
	values valueRange
}

// maxFrameSide is the most cells that a frame for the page has each way. A larger grid is sampled.
const maxFrameSide = 1024

func (a *gridAdapter) snapshot() grid.Snapshot {
	const density = 2 // Files have up to this many dots for a pixel.
	return a.sample(density * a.pixels)
}

// sample copies up to side cells each way, and notes their extent and values.
func (a *gridAdapter) sample(side int) grid.Snapshot {
	s := a.grid.Snapshot(a.Region, side)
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
	if a.grid.Shape().Bounded() || s.Live != nil {
		extent := s.Box
		if a.extent != nil {
			extent = extent.Union(*a.extent)
		}
		a.extent = &extent
	}
	return s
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

func (a *gridAdapter) figure(s grid.Snapshot) (*plots.Figure, error) {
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

func (a *gridAdapter) frame(frameMode) (web.Frame, error) {
	if a.grid.Frames() == 0 {
		a.extent = nil
		a.values = valueRange{}
	}
	cells, err := a.pageCells()
	if err != nil {
		return web.Frame{}, err
	}
	_, chosen := a.Palette()
	cells.Themed = !chosen
	cells.View = edgesOf(a.view())
	cells.History = a.grid.Shape().Height == 1
	cells.Palette, err = a.palette()
	return web.Frame{Cells: cells}, err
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
	box := snapshot.Box
	width := len(snapshot.Rows[0])
	box.Right, box.Bottom = box.Left+width*snapshot.Stride[0]-1, box.Top+len(snapshot.Rows)*snapshot.Stride[1]-1
	cells := &web.Cells{Width: width, Box: edgesOf(box), Values: make([]float32, 0, width*len(snapshot.Rows))}
	for _, row := range snapshot.Rows {
		for _, value := range row {
			cells.Values = append(cells.Values, float32(value))
		}
	}
	return cells, nil
}
