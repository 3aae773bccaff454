package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// This file has what contours and streamlines share: values on a grid of nodes, and thin lines that may lie on a heat map.

// nodes are the places of a grid's columns and rows.
type nodes struct {
	x, y       []float64
	xLog, yLog bool
}

// nodesOf places rows of values as a heat map does.
func (f *Figure) nodesOf(rows [][]float64, x, y []float64) (nodes, error) {
	if len(rows) < 2 || len(rows[0]) < 2 {
		return nodes{}, fmt.Errorf("lines need at least 2 rows and 2 columns of values; got %s", sizeOf(rows))
	}
	axes := f.Axes()[0]
	columns, xErr := cellCenters("x", x, len(rows[0]), axes.XLog)
	heights, yErr := cellCenters("y", y, len(rows), axes.YLog)
	return nodes{columns, heights, axes.XLog, axes.YLog}, cmp.Or(checkRows(rows), xErr, yErr)
}

func sizeOf(rows [][]float64) string {
	if len(rows) == 0 {
		return "none"
	}
	return fmt.Sprintf("%d × %d", len(rows), len(rows[0]))
}

// atIndex interpolates between places, by a fractional index.
func atIndex(places []float64, index float64, log bool) float64 {
	a, i := coord.Axis{Log: log}, min(int(index), len(places)-2)
	from, to := a.Scaled(places[i]), a.Scaled(places[i+1])
	return a.Unscaled(from + (index-float64(i))*(to-from))
}

// interpolate is bilinear. Beyond the grid it extends the outermost cells.
func (n nodes) interpolate(rows [][]float64, x, y float64) float64 {
	locate := func(places []float64, value float64) (int, float64) {
		i := max(cellAt(places, value), 0)
		if last := len(places) - 1; (value-places[last])*(places[last]-places[0]) >= 0 {
			i = last - 1
		}
		return i, (value - places[i]) / (places[i+1] - places[i])
	}
	i, across := locate(n.x, x)
	j, up := locate(n.y, y)
	along := func(row []float64) float64 { return row[i] + across*(row[i+1]-row[i]) }
	return along(rows[j]) + up*(along(rows[j+1])-along(rows[j]))
}

func ends(places []float64) Limits { return Limits{Min: places[0], Max: places[len(places)-1]} }

// rangeWithoutPoles is the range of the values, NaN aside. An end that is a spike too sharp for the grid,
// as at a point charge, is replaced by a percentile: it says only how near a node came to the pole.
func rangeWithoutPoles(rows [][]float64) (low, high float64) {
	const reach, trimmed, leastNodes = 2, 0.01, 900
	sorted := slices.DeleteFunc(slices.Concat(rows...), math.IsNaN)
	if len(sorted) == 0 {
		return math.Inf(1), math.Inf(-1)
	}
	slices.Sort(sorted)
	quantile := func(share float64) float64 { return sorted[int(math.Round(share*float64(len(sorted)-1)))] }
	end := func(extreme, percentile float64) float64 {
		j := slices.IndexFunc(rows, func(row []float64) bool { return slices.Contains(row, extreme) })
		i, height := slices.Index(rows[j], extreme), math.Abs(extreme-quantile(0.5))
		fall := 0.0
		for _, row := range rows[max(j-reach, 0):min(j+reach+1, len(rows))] {
			for _, value := range row[max(i-reach, 0):min(i+reach+1, len(row))] {
				if math.Abs(extreme-value) > fall {
					fall = math.Abs(extreme - value)
				}
			}
		}
		if rest := math.Abs(percentile - quantile(0.5)); len(sorted) >= leastNodes && fall > height/2 && rest > 0 && rest < height/3 {
			return percentile
		}
		return extreme
	}
	return end(quantile(0), quantile(trimmed)), end(quantile(1), quantile(1-trimmed))
}

// polyline is a line in the data's coordinates.
type polyline struct{ x, y []float64 }

// traceAll returns the visible pieces of some lines.
func traceAll(a *coord.Area, lines []polyline) (all [][]geom.Point) {
	for _, line := range lines {
		pieces, _ := a.Trace(line.x, line.y)
		all = append(all, pieces...)
	}
	return all
}

// fieldLines is the part of a layer that contours and streamlines share.
type fieldLines struct {
	across, up Limits
	// colors is nil if the lines have one colour.
	colors *colorBar
	notes  []string
}

func (s *fieldLines) bar() *colorBar { return s.colors }

// colorBy colours the lines by value. The style's label then names the colour bar, and not a key of the legend.
func (s *fieldLines) colorBy(values coord.Range, colormap Colormap, style *Style) (err error) {
	const palest = 0xb8 // A paler line would be lost on the page.
	s.colors, err = newColorBar(style.Label, values, colormap)
	if err != nil {
		return err
	}
	style.Label = ""
	for i, c := range s.colors.shades {
		dim := func(part uint8) uint8 { return uint8(int(part) * palest / max(int(theme.Lightness(c)), palest)) }
		s.colors.shades[i] = color.NRGBA{dim(c.R), dim(c.G), dim(c.B), c.A}
	}
	return nil
}

func (s *fieldLines) extend(e *coord.Extent) {
	e.X.IncludeSticky(s.across.Min, s.across.Max)
	e.Y.IncludeSticky(s.up.Min, s.up.Max)
	e.LayerNotes = append(e.LayerNotes, s.notes...)
}

func (s *fieldLines) swatch(a *coord.Area, l appearance) { a.Stroke(a.MidLine(), s.pen(a, l, nil)) }

// relateFields tells contours and streamlines what else is on their axes.
func (v *subplot) relateFields() {
	var lines []polyline
	for _, it := range v.items {
		if s, ok := it.layer.(*streamlines); ok {
			lines = append(lines, s.lines...)
		}
	}
	for i, it := range v.items {
		if it.role != roleField {
			continue
		}
		v.styles[i].streamlines = lines
		if v.heatmap != nil && it.style.Color == nil && it.style.Slot == 0 {
			v.styles[i].beneath = v.heatmap
			v.styles[i].rgba = theme.Text
		}
	}
}

// pen is for some of the layer's lines. On a heat map it is white if they lie mostly on dark cells.
func (s *fieldLines) pen(a *coord.Area, l appearance, lines [][]geom.Point) surface.Pen {
	const width, dark = 1.3, 0x88
	if l.beneath != nil && !a.InTerminal() && l.beneath.meanLightness(a, lines) < dark {
		l.rgba = theme.Background
	}
	l.Width = cmp.Or(l.Width, width)
	return l.pen(a)
}
