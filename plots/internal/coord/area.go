package coord

import (
	"image/color"
	"slices"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// Area is the inside of a pair of axes on a surface.
type Area struct {
	surface.Surface
	Frame geom.Rect
	X, Y  Axis
	// Unit is the surface's length for one pixel of a style: less than 1 in a terminal.
	Unit float64
	// Tolerance is the finest detail worth keeping.
	Tolerance float64
	// Projection, if not nil, places the data instead of X and Y.
	Projection Projection
}

// InTerminal reports whether the surface is a terminal, which has no room for shading or fine detail.
func (a *Area) InTerminal() bool {
	_, ok := a.Surface.(*surface.Terminal)
	return ok
}

// At returns where a point of the data lies, which may be outside the frame.
func (a *Area) At(x, y float64) (p geom.Point, drawable bool) {
	if !CanDraw(x, a.X.Log) || !CanDraw(y, a.Y.Log) {
		return geom.Point{}, false
	}
	if a.Projection != nil {
		return a.Projection.Project(x, y), true
	}
	return geom.Pt(a.X.Position(x), a.Y.Position(y)), true
}

// Shows allows for round-off in the position of a point on the frame.
func (a *Area) Shows(p geom.Point) bool { return a.Frame.Expand(0.01).Contains(p) }

// Visible returns the points that lie in the frame.
func (a *Area) Visible(x, y []float64) []geom.Point {
	points := make([]geom.Point, 0, len(x))
	for i := range x {
		if p, ok := a.At(x[i], y[i]); ok && a.Shows(p) {
			points = append(points, p)
		}
	}
	return points
}

// Trace returns the visible pieces of a line, and the points that have a gap on both sides.
func (a *Area) Trace(x, y []float64) (lines [][]geom.Point, alone []geom.Point) {
	points := make([]geom.Point, 0, len(x))
	finish := func() {
		if len(points) > 0 {
			lines = append(lines, geom.Decimate(points, a.Tolerance))
			points = points[len(points):]
		}
	}
	var previous geom.Point
	run := 0
	for i := 0; i <= len(x); i++ {
		var p geom.Point
		ok := i < len(x)
		if ok {
			p, ok = a.At(x[i], y[i])
		}
		if !ok {
			if run == 1 && a.Shows(previous) {
				alone = append(alone, previous)
			}
			run = 0
			finish()
			continue
		}
		if run > 0 {
			if from, to, visible := a.Frame.Expand(0.01).ClipSegment(previous, p); visible {
				if len(points) == 0 {
					points = append(points, from)
				}
				points = append(points, to)
				if to != p {
					finish()
				}
			}
		}
		previous = p
		run++
	}
	return lines, alone
}

// AppendSegment appends the visible part of a segment to lines.
func (a *Area) AppendSegment(lines [][]geom.Point, p, q geom.Point) [][]geom.Point {
	if from, to, visible := a.Frame.Expand(0.01).ClipSegment(p, q); visible {
		return append(lines, []geom.Point{from, to})
	}
	return lines
}

// FillSeries fills the visible part of a polygon.
func (a *Area) FillSeries(polygon []geom.Point, c color.NRGBA) {
	a.Fill(geom.Decimate(a.Frame.ClipPolygon(polygon), a.Tolerance), c)
}

// MidLine is the level line through the middle of the frame, as a swatch has it.
func (a *Area) MidLine() [][]geom.Point {
	middle := a.Frame.Center().Y
	return [][]geom.Point{{geom.Pt(a.Frame.Left, middle), geom.Pt(a.Frame.Right, middle)}}
}

// FillClipped fills the part of a polygon that is in the frame.
func (a *Area) FillClipped(polygon []geom.Point, rgba color.NRGBA) {
	if slices.ContainsFunc(polygon, func(q geom.Point) bool { return !a.Frame.Contains(q) }) {
		polygon = a.Frame.ClipPolygon(polygon)
	}
	a.Fill(polygon, rgba)
}

// DrawArrows draws an arrow between each pair of points, from tail to tip.
func DrawArrows(a *Area, ends [][2]geom.Point, p surface.Pen) {
	var shafts [][]geom.Point
	for _, end := range ends {
		tail, tip := end[0], end[1]
		length := tip.Sub(tail).Len()
		if length == 0 {
			continue
		}
		head := tip.Sub(tail).Scale(min(3*a.Unit+3.6*p.Width, 0.6*length) / length)
		neck, barb := tip.Sub(head.Scale(0.8)), geom.Pt(-head.Y, head.X).Scale(0.38)
		shafts = a.AppendSegment(shafts, tail, neck)
		a.Fill(a.Frame.ClipPolygon([]geom.Point{tip, tip.Sub(head).Add(barb), neck, tip.Sub(head).Sub(barb)}), p.Color)
	}
	a.Stroke(shafts, p)
}

// Span returns the corners of the box that crosses the frame between two values.
func (a *Area) Span(vertical bool, low, high float64) (geom.Point, geom.Point) {
	if vertical {
		return geom.Pt(a.X.Position(low), a.Frame.Bottom), geom.Pt(a.X.Position(high), a.Frame.Top)
	}
	return geom.Pt(a.Frame.Left, a.Y.Position(low)), geom.Pt(a.Frame.Right, a.Y.Position(high))
}
