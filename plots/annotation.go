package plots

import (
	"cmp"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// Text writes beside a point, as Style.Align says, and keeps inside the axes.
func (f *Figure) Text(x, y float64, text string, style Style) error {
	return f.add(item{&annotation{x, y, text}, roleText, style}, "")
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
