package plots

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// HLine draws a guide across the axes at a height.
func (f *Figure) HLine(y float64, style Style) error {
	return f.add(item{&guide{value: y}, roleGuide, style}, "")
}

// VLine draws a guide up the axes at a value of x.
func (f *Figure) VLine(x float64, style Style) error {
	return f.add(item{&guide{value: x, vertical: true}, roleGuide, style}, "")
}

// Band shades the area between two curves.
func (f *Figure) Band(x, low, high []float64, style Style) error {
	b := &band{x: slices.Clone(x), low: slices.Clone(low), high: slices.Clone(high)}
	return f.add(item{b, roleBand, style}, "x and the band's two edges", x, low, high)
}

// HBand shades the whole width between two heights. An end that is infinite, or
// zero on a log axis, reaches the edge of the axes.
func (f *Figure) HBand(low, high float64, style Style) error {
	if math.IsNaN(low) || math.IsNaN(high) {
		return errors.New("a band's ends must be numbers; got NaN")
	}
	return f.add(item{&stripe{low: low, high: high}, roleBackdrop, style}, "")
}

// Text writes beside a point, as Style.Align says, and keeps inside the axes.
func (f *Figure) Text(x, y float64, text string, style Style) error {
	return f.add(item{&annotation{x, y, text}, roleText, style}, "")
}

type guide struct {
	value    float64
	vertical bool
}

func (g *guide) extend(e *coord.Extent) {
	if problem := e.Range(g.vertical).Include(g.value); problem != coord.Drawable {
		e.LayerNotes = append(e.LayerNotes, "a guide line left out ("+problem.String()+")")
	}
}

func (g *guide) draw(a *coord.Area, l appearance) {
	if coord.CanDraw(g.value, false) {
		from, to := a.Span(g.vertical, g.value, g.value)
		a.Stroke(a.AppendSegment(nil, from, to), g.pen(a, l))
	}
}

func (g *guide) swatch(a *coord.Area, l appearance) { a.Stroke(a.MidLine(), g.pen(a, l)) }

func (g *guide) pen(a *coord.Area, l appearance) surface.Pen {
	p := l.pen(a)
	p.Snap = true
	return p
}

// shading is the swatch of a translucent area.
type shading struct{}

const shadingAlpha = 0.18

func (shading) swatch(a *coord.Area, l appearance) {
	a.Fill(a.Frame.Outline(), l.withAlpha(shadingAlpha))
}

type stripe struct {
	shading
	low, high float64
}

func (s *stripe) extend(e *coord.Extent) {
	e.Y.Include(s.low)
	e.Y.Include(s.high)
}

func (s *stripe) draw(a *coord.Area, l appearance) {
	if _, placingLegend := a.Surface.(*occupancy); placingLegend {
		return // A legend over a stripe hides nothing.
	}
	a.FillSeries(geom.RectBetween(a.Span(false, s.low, s.high)).Outline(), l.withAlpha(shadingAlpha))
}

type band struct {
	shading
	x, low, high []float64
}

func (b *band) extend(e *coord.Extent) {
	for i, x := range b.x {
		e.IncludePoint(x, max(b.low[i], b.high[i]))
		e.Y.Include(min(b.low[i], b.high[i]))
	}
}

func (b *band) draw(a *coord.Area, l appearance) {
	var upper, lower []geom.Point
	finish := func() {
		slices.Reverse(lower)
		a.FillSeries(append(upper, lower...), l.withAlpha(shadingAlpha))
		upper, lower = nil, nil
	}
	for i, x := range b.x {
		p, ok := a.At(x, max(b.low[i], b.high[i]))
		if !ok {
			finish()
			continue
		}
		upper = append(upper, p)
		lower = append(lower, geom.Pt(p.X, a.Y.Position(min(b.low[i], b.high[i]))))
	}
	finish()
}

type annotation struct {
	x, y float64
	text string
}

func (n *annotation) extend(e *coord.Extent) { e.IncludePoint(n.x, n.y) }

func (n *annotation) swatch(*coord.Area, appearance) {}

func (n *annotation) draw(a *coord.Area, l appearance) {
	p, ok := a.At(n.x, n.y)
	if !ok || !a.Shows(p) {
		return
	}
	text := surface.Label{Text: n.text, Size: cmp.Or(l.Size, legendSize), Color: l.withAlpha(1), Backdrop: true}
	extent, gap := a.Measure(text), 6*a.Unit
	inside := a.Frame.Expand(-gap / 2)
	switch {
	case l.Align == AlignCenter:
		text.At, text.Anchor = p, geom.Pt(0.5, 0.5)
	case l.Align == AlignRight || l.Align == "" && p.X+gap+extent.X > inside.Right:
		text.At, text.Anchor = p.Add(geom.Pt(-gap, -gap/2)), geom.Pt(1, 1)
	default:
		text.At, text.Anchor = p.Add(geom.Pt(gap, -gap/2)), geom.Pt(0, 1)
	}
	b := text.Bounds(extent)
	text.At.X += max(inside.Left-b.Left, min(0, inside.Right-b.Right))
	text.At.Y += max(inside.Top-b.Top, min(0, inside.Bottom-b.Bottom))
	a.Write(text)
}
