package plots

import (
	"github.com/simsh/simsh/plots/internal/coord"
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
