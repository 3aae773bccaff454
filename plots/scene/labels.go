package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// smallTextSize is that of names and of the numbers in a 3D view.
const smallTextSize = 12

// drawNames writes each name above its body, or else below. The heaviest choose first.
func (p *renderer) drawNames() {
	var named []*Body
	for i := range p.Bodies {
		if body := &p.Bodies[i]; body.Name != "" && p.clip.contains(body.Center) && p.area.Shows(p.toScreen(body.Center)) {
			at := p.toScreen(body.Center)
			named, p.labelBoxes = append(named, body), append(p.labelBoxes, geom.RectBetween(at, at))
		}
	}
	slices.SortStableFunc(named, func(a, b *Body) int { return cmp.Compare(b.Mass, a.Mass) })
	for _, body := range named {
		at, up := p.toScreen(body.Center), p.projection.up
		height := body.halfExtents().maxAbs()
		if body.Shape == Box {
			height = body.halfExtents().dot(Vector{math.Abs(up.X), math.Abs(up.Y), math.Abs(up.Z)})
		}
		text := surface.Label{Text: body.Name, Size: smallTextSize, Color: theme.Text}
		lift := max(p.vectorToScreen(body.Center, up.scale(height)).Len(), p.layout.dotRadius(body)*p.area.Unit) + p.area.Unit + p.area.Measure(text).Y/2
		if !p.writeIfClear(text, at.Sub(geom.Pt(0, lift))) {
			p.writeIfClear(text, at.Add(geom.Pt(0, lift)))
		}
	}
}

// writeIfClear centres text on a point, moved sideways into the frame, unless it would still leave it or cover other text.
func (p *renderer) writeIfClear(text surface.Label, at geom.Point) (written bool) {
	frame, extent := p.area.Frame, p.area.Measure(text)
	text.At, text.Anchor = geom.Pt(geom.Clamp(at.X, frame.Left+extent.X/2+1, frame.Right-extent.X/2-1), at.Y), geom.Pt(0.5, 0.5)
	b := text.Bounds(extent)
	if !frame.Contains(at) && math.Abs(text.At.X-at.X) > extent.X || b.Top < frame.Top || b.Bottom > frame.Bottom || slices.ContainsFunc(p.labelBoxes, b.Overlaps) {
		return false
	}
	p.area.Write(text)
	p.labelBoxes = append(p.labelBoxes, geom.LTRB(b.Left-8*p.area.Unit, b.Top, b.Right+8*p.area.Unit, b.Bottom))
	return true
}
