package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// VectorField gives a vector at each point.
type VectorField func(x, y float64) (dx, dy float64)

// Tracer chooses and follows the lines of a field, in the rectangle from the origin to (width, height).
// Each runs in the field's direction. Package scene has one.
type Tracer func(field VectorField, width, height float64) ([][][2]float64, error)

// StreamlineOptions place and colour streamlines.
type StreamlineOptions struct {
	// X and Y place the columns and rows of the components, as in a heat map.
	X, Y  []float64
	Trace Tracer
	// Colormap, if set, colours the lines by the field's strength, with a colour bar that the style's label names.
	// Limits are the strengths at its ends, and Log makes it a log scale.
	Colormap Colormap
	Limits   Limits
	Log      bool
}

// Streamlines draws the lines of a field whose components are given as rows of values, and interpolated linearly.
func (f *Figure) Streamlines(dx, dy [][]float64, options StreamlineOptions, style Style) error {
	if sizeOf(dx) != sizeOf(dy) {
		return fmt.Errorf("the two components must have one size, but are %s and %s", sizeOf(dx), sizeOf(dy))
	}
	grid, err := f.nodesOf(dx, options.X, options.Y)
	if err := cmp.Or(err, checkRows(dy)); err != nil {
		return err
	}
	field := func(x, y float64) (float64, float64) { return grid.interpolate(dx, x, y), grid.interpolate(dy, x, y) }
	return f.StreamlinesOf(field, ends(grid.x), ends(grid.y), options, style)
}

// StreamlinesOf draws the lines of a field over the ranges x and y. It calls the field at once, and only within those.
func (f *Figure) StreamlinesOf(field VectorField, x, y Limits, options StreamlineOptions, style Style) error {
	const strengthSamples = 60
	columns, rows, err := f.sampleGrid(x, y, strengthSamples)
	if err := cmp.Or(err, options.Limits.Validate("the colour bar's range", options.Log)); err != nil {
		return err
	}
	if options.Colormap == "" && (options.Log || options.Limits != Limits{}) {
		return errors.New(`range and log belong to a colour bar; add colormap = "viridis"`)
	}
	s := &streamlines{fieldLines: fieldLines{across: x, up: y}}
	s.lines, err = f.traceField(field, x, y, options.Trace)
	if err != nil {
		return err
	}
	if len(s.lines) == 0 {
		s.notes = []string{"no streamlines (the field is zero)"}
	} else if options.Colormap != "" {
		strength := func(x, y float64) float64 {
			if length := math.Hypot(field(x, y)); coord.CanDraw(length, options.Log) {
				return length
			}
			return math.NaN()
		}
		values := coord.NewRange(options.Log, options.Limits)
		values.Low, values.High = rangeWithoutPoles(tabulate(strength, columns, rows))
		if err := s.colorBy(values, options.Colormap, &style); err != nil {
			return err
		}
		s.shadeBy(strength)
	}
	return f.add(item{s, roleField, style}, "")
}

// traceField traces in coordinates that are even along the axes, so that the lines are evenly spread in the picture.
func (f *Figure) traceField(field VectorField, x, y Limits, trace Tracer) ([]polyline, error) {
	const sameUnits = 4 // Ranges within this ratio keep their shape, so that lines leave a charge at equal angles.
	axes := f.Axes()[0]
	along := func(l Limits, log bool) coord.Axis {
		a := coord.Axis{Log: log, To: 1}
		a.Low, a.High = a.Scaled(min(l.Min, l.Max)), a.Scaled(max(l.Min, l.Max))
		return a
	}
	across, up := along(x, axes.XLog), along(y, axes.YLog)
	if aspect := (across.High - across.Low) / (up.High - up.Low); axes.Equal || max(aspect, 1/aspect) <= sameUnits {
		across.To = aspect
	}
	place := func(u, v float64) (float64, float64) {
		return geom.Clamp(across.ValueAt(u), min(x.Min, x.Max), max(x.Min, x.Max)), geom.Clamp(up.ValueAt(v), min(y.Min, y.Max), max(y.Min, y.Max))
	}
	traced, err := trace(func(u, v float64) (float64, float64) {
		x, y := place(u, v)
		dx, dy := field(x, y)
		return dx * across.Slope(x), dy * up.Slope(y)
	}, across.To, up.To)
	lines := make([]polyline, len(traced))
	for i, line := range traced {
		for _, p := range line {
			x, y := place(p[0], p[1])
			lines[i].x = append(lines[i].x, x)
			lines[i].y = append(lines[i].y, y)
		}
	}
	return lines, err
}

type streamlines struct {
	fieldLines
	lines []polyline
	// places say where each point of each line lies among the colour bar's shades.
	places [][]int
}

func (s *streamlines) shadeBy(strength func(x, y float64) float64) {
	const band = 4 // Neighbours of one shade are stroked together.
	s.places = make([][]int, len(s.lines))
	for i, line := range s.lines {
		place := shadeCount - 1 // A line with no strength at its start comes from a pole.
		for j := range line.x {
			if value := strength(line.x[j], line.y[j]); !math.IsNaN(value) {
				place = s.colors.place(value)/band*band + band/2
			}
			s.places[i] = append(s.places[i], place)
		}
	}
}

func (s *streamlines) draw(a *coord.Area, l appearance) {
	traces := make([][][]geom.Point, len(s.lines))
	var all [][]geom.Point
	for i, line := range s.lines {
		if a.InTerminal() && i%2 == 1 {
			continue // There is no room for all.
		}
		traces[i], _ = a.Trace(line.x, line.y)
		all = append(all, traces[i]...)
	}
	pen := s.pen(a, l, all)
	if s.colors == nil {
		a.Stroke(all, pen)
	}
	for i, pieces := range traces {
		if s.colors != nil && len(pieces) > 0 {
			s.strokeShaded(a, i, pen, cmp.Or(l.Alpha, 1))
		}
		for _, piece := range pieces {
			s.markDirection(a, i, geom.NewPath(piece), pen)
		}
	}
}

func (s *streamlines) strokeShaded(a *coord.Area, index int, pen surface.Pen, alpha float64) {
	line, places, start := s.lines[index], s.places[index], 0
	for end := 1; end < len(places); end++ {
		if places[end] != places[start] || end == len(places)-1 {
			pen.Color = theme.Fade(s.colors.shades[(places[start]+places[end])/2], alpha)
			pieces, _ := a.Trace(line.x[start:end+1], line.y[start:end+1])
			a.Stroke(pieces, pen)
			start = end
		}
	}
}

// markDirection puts arrowheads on a visible piece of a line, unless it is very short.
func (s *streamlines) markDirection(a *coord.Area, index int, piece geom.Path, pen surface.Pen) {
	const shortest, spacing, most = 40, 450, 2
	if piece.Length() < shortest*a.Unit {
		return
	}
	count := min(math.Ceil(piece.Length()/(spacing*a.Unit)), most)
	for n := range int(count) {
		middle := (float64(n) + 0.5) / count * min(piece.Length(), most*spacing*a.Unit)
		if s.colors != nil {
			pen.Color = s.colors.shades[s.placeNear(a, index, piece.At(middle))]
		}
		drawArrowhead(a, piece.At(middle-7*a.Unit), piece.At(middle+7*a.Unit), pen)
	}
}

// placeNear is the shade of the point of a line that is nearest to p.
func (s *streamlines) placeNear(a *coord.Area, index int, p geom.Point) (place int) {
	line, least := s.lines[index], math.Inf(1)
	for j := range line.x {
		if q, ok := a.At(line.x[j], line.y[j]); ok && q.Sub(p).Len() < least {
			least = q.Sub(p).Len()
			place = s.places[index][j]
		}
	}
	return place
}

func drawArrowhead(a *coord.Area, tail, tip geom.Point, pen surface.Pen) {
	if !a.InTerminal() {
		pen.Width *= 1.2
		coord.DrawArrows(a, [][2]geom.Point{{tail, tip}}, pen)
		return
	}
	octant := int(math.Round(math.Atan2(tail.Y-tip.Y, tip.X-tail.X)/(math.Pi/4))+8) % 8
	a.Write(surface.Label{Text: string([]rune("→↗↑↖←↙↓↘")[octant]), At: tail.Add(tip).Scale(0.5), Anchor: geom.Pt(0.5, 0.5), Color: pen.Color})
}

func (s *streamlines) swatch(a *coord.Area, l appearance) {
	s.fieldLines.swatch(a, l)
	half := geom.Pt(7*a.Unit, 0)
	drawArrowhead(a, a.Frame.Center().Sub(half), a.Frame.Center().Add(half), s.pen(a, l, nil))
}
