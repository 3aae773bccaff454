package plots

import (
	"cmp"
	"errors"
	"image/color"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// HeatmapOptions place and colour a heat map.
type HeatmapOptions struct {
	// X and Y are the centres of the columns and rows: one value for each, or just
	// the first and the last. By default they are 1, 2, 3, …, so the first row is the lowest.
	X, Y []float64
	// Label names the colour bar.
	Label string
	// Limits are the values at the ends of the colour bar, and Log makes it a log scale.
	Limits Limits
	Log    bool
	// Colormap defaults to Coolwarm for values that swing to both sides of zero, and otherwise to Viridis.
	Colormap Colormap
}

// Heatmap draws rows of values as coloured cells, with a colour bar. A value that cannot be drawn leaves its cell clear.
func (f *Figure) Heatmap(rows [][]float64, options HeatmapOptions) error {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return errors.New("a heat map needs at least one row with one value")
	}
	if err := checkRows(rows); err != nil {
		return err
	}
	h := &heatmap{numberedX: len(options.X) == 0, numberedY: len(options.Y) == 0}
	values := coord.NewRange(options.Log, options.Limits)
	for _, row := range rows {
		h.rows = append(h.rows, slices.Clone(row))
		for _, value := range row {
			h.omitted[values.Include(value)]++
		}
	}
	axes := f.Axes()[0]
	var xErr, yErr error
	h.x, xErr = cellEdges("x", options.X, len(rows[0]), axes.XLog)
	h.y, yErr = cellEdges("y", options.Y, len(rows), axes.YLog)
	err := cmp.Or(xErr, yErr, options.Limits.Validate("the colour bar's range", options.Log))
	if err != nil {
		return err
	}
	if options.Colormap == "" && options.Limits == (Limits{}) {
		options.Colormap = DefaultColormap(values.Low, values.High)
	}
	h.colors, err = newColorBar(options.Label, values, options.Colormap)
	if err != nil {
		return err
	}
	return f.add(item{h, roleBackdrop, Style{}}, "")
}

// HeatmapOf is Heatmap of fn over the ranges x and y, sampled at once on a square grid
// of the given side, evenly along the axes as they then are.
func (f *Figure) HeatmapOf(fn func(x, y float64) float64, x, y Limits, side int, options HeatmapOptions) error {
	var err error
	options.X, options.Y, err = f.sampleGrid(x, y, side)
	if err != nil {
		return err
	}
	return f.Heatmap(tabulate(fn, options.X, options.Y), options)
}

// cellEdges returns the count + 1 edges that lie half way between the centres.
func cellEdges(name string, centers []float64, count int, log bool) ([]float64, error) {
	centers, err := cellCenters(name, centers, count, log)
	if err != nil {
		return nil, err
	}
	a := coord.Axis{Log: log}
	edges := make([]float64, count+1)
	for i, center := range centers {
		edges[i] = (a.Scaled(center) + a.Scaled(centers[max(i-1, 0)])) / 2
	}
	if count == 1 {
		edges[0], edges[1] = edges[0]-0.5, edges[0]+0.5
	} else {
		edges[0], edges[count] = 2*edges[0]-edges[1], 2*a.Scaled(centers[count-1])-edges[count-1]
	}
	for i, edge := range edges {
		edges[i] = a.Unscaled(edge)
	}
	return edges, nil
}

type heatmap struct {
	rows [][]float64
	// x and y are the cells' edges.
	x, y []float64
	// numberedX and numberedY mean that the cells lie at 1, 2, 3, ….
	numberedX, numberedY bool
	colors               *colorBar
	omitted              [coord.ValueClasses]int
}

func (h *heatmap) extend(e *coord.Extent) {
	e.Omitted = h.omitted
	e.X.Integer = h.numberedX
	e.Y.Integer = h.numberedY
	e.X.IncludeSticky(h.x...)
	e.Y.IncludeSticky(h.y...)
}

func (h *heatmap) swatch(*coord.Area, appearance) {}

func (h *heatmap) bar() *colorBar { return h.colors }

func (h *heatmap) draw(a *coord.Area, _ appearance) {
	a.Paint(a.Frame, surface.CellImage{
		Column: func(x float64) int { return cellAt(h.x, a.X.ValueAt(x)) },
		Row:    func(y float64) int { return cellAt(h.y, a.Y.ValueAt(y)) },
		Color: func(column, row int) color.NRGBA {
			value := h.rows[row][column]
			if !coord.CanDraw(value, h.colors.scale.Log) {
				return color.NRGBA{}
			}
			return h.colors.fill(a.Surface, h.colors.place(value))
		},
	})
}

// meanLightness is that of the cells under some lines, from 0 to 255. The page counts as white.
func (h *heatmap) meanLightness(a *coord.Area, lines [][]geom.Point) float64 {
	const white = 0xff
	sum, length := 0.0, 0.0
	for _, line := range lines {
		geom.EachDash(line, nil, func(p, q geom.Point) {
			light := uint8(white)
			column, row := cellAt(h.x, a.X.ValueAt(p.X)), cellAt(h.y, a.Y.ValueAt(p.Y))
			if column >= 0 && row >= 0 && coord.CanDraw(h.rows[row][column], h.colors.scale.Log) {
				light = theme.Lightness(h.colors.shades[h.colors.place(h.rows[row][column])])
			}
			sum += float64(light) * q.Sub(p).Len()
			length += q.Sub(p).Len()
		})
	}
	if length == 0 {
		return white
	}
	return sum / length
}
