package plots

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"sort"

	"github.com/simsh/simsh/internal/english"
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

func checkRows(rows [][]float64) error {
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return fmt.Errorf("the rows must have the same length, but row 1 has %d values and row %d has %d", len(rows[0]), i+1, len(row))
		}
	}
	return nil
}

// tabulate returns a row of values for each y.
func tabulate(fn func(x, y float64) float64, xs, ys []float64) [][]float64 {
	rows := make([][]float64, len(ys))
	for j, y := range ys {
		for _, x := range xs {
			rows[j] = append(rows[j], fn(x, y))
		}
	}
	return rows
}

// MaxSamples bounds the side of a grid on which a function is sampled.
const MaxSamples = 2000

func (f *Figure) checkSampling(x, y Limits, side int) error {
	if side < 2 || side > MaxSamples {
		return fmt.Errorf("samples must be between 2 and %d; got %d", MaxSamples, side)
	}
	check := func(name string, l Limits, log bool) error {
		if !coord.CanDraw(l.Min, log) || !coord.CanDraw(l.Max, log) || l.Min == l.Max {
			return fmt.Errorf("%s needs two different, finite ends, above zero on a log axis; got {%g, %g}", name, l.Min, l.Max)
		}
		return nil
	}
	axes := f.Axes()[0]
	return cmp.Or(check("x", x, axes.XLog), check("y", y, axes.YLog))
}

// sampleGrid returns the centres of side by side cells that tile a rectangle.
func (f *Figure) sampleGrid(x, y Limits, side int) (columns, rows []float64, err error) {
	if err := f.checkSampling(x, y, side); err != nil {
		return nil, nil, err
	}
	centers := func(l Limits, log bool) (values []float64) {
		halves := spaced(l.Min, l.Max, 2*side+1, log)
		for i := range side {
			values = append(values, halves[2*i+1])
		}
		return values
	}
	axes := f.Axes()[0]
	return centers(x, axes.XLog), centers(y, axes.YLog), nil
}

// cellCenters returns the places of count columns or rows, given all of them, the first and the last, or none.
func cellCenters(name string, centers []float64, count int, log bool) ([]float64, error) {
	switch {
	case len(centers) == 0:
		centers = spaced(1, float64(count), count, false)
	case len(centers) == 2 && count > 2:
		centers = spaced(centers[0], centers[1], count, log)
	case len(centers) != count:
		return nil, fmt.Errorf("%s has length %d, but the values have %s that way; give one value for each, or the first and last",
			name, len(centers), english.Count(count, "cell"))
	}
	for i, center := range centers {
		if !coord.CanDraw(center, log) || i > 0 && (center == centers[i-1] || center > centers[i-1] != (centers[1] > centers[0])) {
			return nil, fmt.Errorf("%s must rise or fall steadily, and be above zero on a log axis; number %d is %g", name, i+1, center)
		}
	}
	return centers, nil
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

// cellAt finds a value among rising or falling edges, or gives -1.
func cellAt(edges []float64, value float64) int {
	rising := edges[1] > edges[0]
	i := sort.Search(len(edges), func(i int) bool { return edges[i] > value == rising })
	if i == len(edges) {
		return -1
	}
	return i - 1
}
