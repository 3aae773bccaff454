package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Binning says how a histogram counts. A bin holds its lower edge, and the last one its upper edge too.
type Binning struct {
	// Bins is how many there are. By default their edges are round numbers that
	// suit the data, or for values on a lattice, such as whole numbers, lie half way between its points.
	Bins int
	// Edges, in rising order, set the bins outright.
	Edges []float64
	// Log makes the bins equally wide in log x, and the x axis a log axis.
	Log bool
	// Density divides each count by its bin's width and by the number of finite values.
	Density bool
}

// MaxBins is far more than a figure can show.
const MaxBins = 100000

// Hist draws a histogram. It names the y axis "count" or "density" if that has no label.
func (f *Figure) Hist(values []float64, binning Binning, style Style) error {
	if binning.Bins < 0 || binning.Bins > MaxBins {
		return fmt.Errorf("bins must be between 1 and %d; got %d", MaxBins, binning.Bins)
	}
	for i, edge := range binning.Edges {
		if len(binning.Edges) < 2 || !coord.CanDraw(edge, binning.Log) || i > 0 && edge <= binning.Edges[i-1] {
			return fmt.Errorf("bin edges must be two or more finite numbers in rising order, "+
				"above zero on a log axis; number %d is %g", i+1, edge)
		}
	}
	if err := f.add(item{newHistogram(values, binning), roleHistogram, style}, ""); err != nil {
		return err
	}
	axes := f.Axes()[0]
	axes.XLog = axes.XLog || binning.Log
	if binning.Density {
		axes.YLabel = cmp.Or(axes.YLabel, "density")
	}
	axes.YLabel = cmp.Or(axes.YLabel, "count")
	return nil
}

type histogram struct {
	edges, heights []float64
	omitted        [coord.ValueClasses]int
	outside        int
	counts         bool
}

func newHistogram(values []float64, binning Binning) *histogram {
	h := &histogram{edges: slices.Clone(binning.Edges), counts: !binning.Density}
	sorted := make([]float64, 0, len(values))
	for _, value := range values {
		problem := coord.Classify(value, binning.Log)
		h.omitted[problem]++
		if problem == coord.Drawable {
			sorted = append(sorted, value)
		}
	}
	if len(sorted) == 0 {
		return h
	}
	slices.Sort(sorted)
	if len(h.edges) == 0 {
		h.edges = slices.Compact(chooseEdges(sorted, binning))
	}
	h.outside = len(sorted)
	for i := 1; i < len(h.edges); i++ {
		upper := h.edges[i]
		if i == len(h.edges)-1 {
			upper = math.Nextafter(upper, math.Inf(1))
		}
		from, _ := slices.BinarySearch(sorted, h.edges[i-1])
		to, _ := slices.BinarySearch(sorted, upper)
		h.outside -= to - from
		height := float64(to - from)
		if binning.Density {
			height /= float64(len(values)-h.omitted[coord.NotFinite]) * (h.edges[i] - h.edges[i-1])
		}
		h.heights = append(h.heights, height)
	}
	return h
}

func (h *histogram) extend(e *coord.Extent) {
	e.Omitted = h.omitted
	e.Y.Integer = h.counts
	if h.outside > 0 {
		e.LayerNotes = append(e.LayerNotes, english.Count(h.outside, "point")+" left out (outside the bins)")
	}
	for i, height := range h.heights {
		e.X.Include(h.edges[i])
		e.X.Include(h.edges[i+1])
		e.Y.Include(height)
	}
	e.Y.IncludeSticky(0)
}

func (h *histogram) draw(a *coord.Area, l appearance) {
	if len(h.heights) == 0 {
		return
	}
	at := func(x, y float64) geom.Point {
		return a.Frame.Expand(2).Nearest(geom.Pt(a.X.Position(x), a.Y.Position(y)))
	}
	steps := []geom.Point{at(h.edges[0], 0)}
	var dividers, outline [][]geom.Point
	for i, height := range h.heights {
		left, right := at(h.edges[i], height), at(h.edges[i+1], height)
		if i > 0 && math.Abs(right.X-left.X) > 5 && l.peers == 1 {
			dividers = a.AppendSegment(dividers, at(h.edges[i], 0), at(h.edges[i], min(height, h.heights[i-1])))
		}
		steps = append(steps, left, right)
	}
	steps = append(steps, at(h.edges[len(h.heights)], 0))
	for i := 1; i < len(steps); i++ {
		outline = a.AppendSegment(outline, steps[i-1], steps[i])
	}
	a.FillSeries(steps, h.fillColor(l))
	a.Stroke(dividers, surface.Pen{Color: theme.Fade(theme.Background, 0.7), Width: a.Unit, Snap: true})
	a.Stroke(outline, surface.Pen{Color: l.rgba, Width: cmp.Or(l.Width, 1.2) * a.Unit, Snap: true})
}

// fillColor lets one histogram show through another.
func (h *histogram) fillColor(l appearance) color.NRGBA {
	if l.peers > 1 {
		return l.withAlpha(0.4)
	}
	return l.withAlpha(0.6)
}

func (h *histogram) swatch(a *coord.Area, l appearance) { a.Fill(a.Frame.Outline(), h.fillColor(l)) }
