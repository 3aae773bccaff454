package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// Line joins points. It has a gap wherever a point cannot be drawn.
func (f *Figure) Line(x, y []float64, style Style) error {
	return f.add(item{&line{slices.Clone(x), slices.Clone(y)}, roleLine, style}, "x and y", x, y)
}

// Scatter marks points. The more there are, the smaller and more translucent they become.
func (f *Figure) Scatter(x, y []float64, style Style) error {
	return f.add(item{&scatter{slices.Clone(x), slices.Clone(y)}, rolePoints, style}, "x and y", x, y)
}

// ErrorBars marks points, each with a bar from y − err to y + err.
func (f *Figure) ErrorBars(x, y, err []float64, style Style) error {
	return f.ErrorBarsXY(x, y, nil, err, style)
}

// ErrorBarsXY is ErrorBars with errors in x too. Either kind may be nil.
func (f *Figure) ErrorBarsXY(x, y, xErr, yErr []float64, style Style) error {
	series := [][]float64{x, y}
	for _, errs := range [][]float64{xErr, yErr} {
		if i := slices.IndexFunc(errs, func(e float64) bool { return e < 0 }); i >= 0 {
			return fmt.Errorf("an error bar's size cannot be negative; number %d is %g", i+1, errs[i])
		}
		if errs != nil {
			series = append(series, errs)
		}
	}
	bars := &errorBars{scatter{slices.Clone(x), slices.Clone(y)}, slices.Clone(xErr), slices.Clone(yErr)}
	return f.add(item{bars, rolePoints, style}, "x, y and the errors", series...)
}

const markerSize = 8

// sizeFor shrinks markers as they grow in number, down to a speck at 100,000.
func (l appearance) sizeFor(count int) float64 {
	return cmp.Or(l.Size, geom.Clamp(markerSize*math.Pow(40/float64(count), 0.22), 1.4, markerSize))
}

func (l appearance) mark(a *coord.Area, points []geom.Point, size, alpha float64) {
	if l.shape != NoMarker {
		a.Mark(points, l.shape, size*a.Unit, l.withAlpha(alpha))
	}
}

// markSwatch keeps a legend's marker large enough to see and small enough to fit.
func (l appearance) markSwatch(a *coord.Area) {
	l.Alpha = 1
	l.mark(a, []geom.Point{a.Frame.Center()}, geom.Clamp(cmp.Or(l.Size, markerSize), 6, 14), 1)
}

type line struct{ x, y []float64 }

func (s *line) extend(e *coord.Extent) { e.IncludeSeries(s.x, s.y) }

func (s *line) trace(a *coord.Area) (lines [][]geom.Point, alone []geom.Point) {
	return a.Trace(s.x, s.y)
}

func (s *line) draw(a *coord.Area, l appearance) {
	lines, alone := s.trace(a)
	p := l.pen(a)
	if l.Width == 0 && !l.Reference {
		// A line that winds through the frame many times is finer, or it would be a blot.
		windings := geom.TotalLength(lines) / (a.Frame.Width() + a.Frame.Height())
		p.Width *= geom.Clamp(math.Sqrt(5/windings), 0.55, 1)
	}
	a.Stroke(lines, p)
	if l.Marker != "" && l.Marker != NoMarker {
		// Markers that others cover are larger, to show around them.
		l.mark(a, a.Visible(s.x, s.y), l.sizeFor(len(s.x))*(1+0.45*float64(min(l.covers, 3))), 1)
		return
	}
	if l.covers > 0 {
		l.mark(a, overlapMarkers(lines, l.covers, a.Unit), markerSize+1, 1)
	}
	for _, piece := range lines {
		if len(piece) == 2 && piece[0] == piece[1] {
			alone = append(alone, piece[0])
		}
	}
	a.Mark(alone, Circle, 2.6*p.Width, p.Color)
}

// overlapMarkers returns where to mark a line that others cover. Lines at different depths take turns.
func overlapMarkers(lines [][]geom.Point, depth int, unit float64) (points []geom.Point) {
	const spacing, goldenRatio = 90, 0.618
	_, phase := math.Modf(goldenRatio * float64(depth))
	for _, line := range lines {
		count := 0
		geom.EachDash(line, []float64{0, phase * spacing * unit, 0, (1 - phase) * spacing * unit}, func(p, _ geom.Point) {
			count++
			if count%2 == 0 {
				points = append(points, p)
			}
		})
	}
	return points
}

func (s *line) swatch(a *coord.Area, l appearance) {
	p := l.pen(a)
	p.Width = min(p.Width, a.Frame.Height())
	a.Stroke(a.MidLine(), p)
	if l.Marker != "" || l.covers > 0 {
		l.markSwatch(a)
	}
}

type scatter struct{ x, y []float64 }

func (s *scatter) extend(e *coord.Extent) { e.IncludeSeries(s.x, s.y) }

func (s *scatter) draw(a *coord.Area, l appearance) {
	points := a.Visible(s.x, s.y)
	alpha := geom.Clamp(math.Pow(200/float64(len(points)), 0.12), 0.4, 1)
	l.mark(a, points, l.sizeFor(len(points)), alpha)
}

func (s *scatter) swatch(a *coord.Area, l appearance) { l.markSwatch(a) }

type errorBars struct {
	scatter
	xErr, yErr []float64
}

func (s *errorBars) extend(e *coord.Extent) {
	s.scatter.extend(e)
	missing := 0
	include := func(r *coord.Range, values, errs []float64) {
		for i, err := range errs {
			switch {
			case !coord.CanDraw(s.x[i], e.X.Log) || e.X.Excludes(s.x[i], s.x[i]) || !coord.CanDraw(s.y[i], e.Y.Log):
			case !coord.CanDraw(err, false):
				missing++
			default:
				r.Include(values[i] - err)
				r.Include(values[i] + err)
			}
		}
	}
	include(&e.X, s.x, s.xErr)
	include(&e.Y, s.y, s.yErr)
	if missing > 0 {
		e.LayerNotes = append(e.LayerNotes, fmt.Sprintf("%s left out (%s)", english.Count(missing, "error bar"), coord.NotFinite))
	}
}

func (s *errorBars) draw(a *coord.Area, l appearance) {
	var lines [][]geom.Point
	for i := range s.x {
		p, ok := a.At(s.x[i], s.y[i])
		if ok && s.yErr != nil && coord.CanDraw(s.yErr[i], false) {
			lines = s.bar(a, lines, geom.Pt(p.X, a.Y.Position(s.y[i]-s.yErr[i])), geom.Pt(p.X, a.Y.Position(s.y[i]+s.yErr[i])), geom.Pt(1, 0))
		}
		if ok && s.xErr != nil && coord.CanDraw(s.xErr[i], false) {
			lines = s.bar(a, lines, geom.Pt(a.X.Position(s.x[i]-s.xErr[i]), p.Y), geom.Pt(a.X.Position(s.x[i]+s.xErr[i]), p.Y), geom.Pt(0, 1))
		}
	}
	s.finish(a, l, lines, a.Visible(s.x, s.y))
}

func (s *errorBars) swatch(a *coord.Area, l appearance) {
	middle := a.Frame.Center()
	l.Size = min(l.Size, markerSize)
	var lines [][]geom.Point
	if s.yErr != nil {
		lines = s.bar(a, lines, geom.Pt(middle.X, a.Frame.Top), geom.Pt(middle.X, a.Frame.Bottom), geom.Pt(1, 0))
	}
	if half := geom.Pt(a.Frame.Width()/3, 0); s.xErr != nil {
		lines = s.bar(a, lines, middle.Sub(half), middle.Add(half), geom.Pt(0, 1))
	}
	s.finish(a, l, lines, []geom.Point{middle})
}

// bar appends a bar, with caps that lie along a unit vector.
func (s *errorBars) bar(a *coord.Area, lines [][]geom.Point, low, high, caps geom.Point) [][]geom.Point {
	half := caps.Scale(3.5 * a.Unit)
	lines = a.AppendSegment(lines, low, high)
	lines = a.AppendSegment(lines, low.Sub(half), low.Add(half))
	return a.AppendSegment(lines, high.Sub(half), high.Add(half))
}

func (s *errorBars) finish(a *coord.Area, l appearance, bars [][]geom.Point, points []geom.Point) {
	a.Stroke(bars, surface.Pen{Color: l.withAlpha(1), Width: cmp.Or(l.Width, 1.4) * a.Unit})
	l.mark(a, points, cmp.Or(l.Size, 0.85*l.sizeFor(len(s.x))), 1)
}
