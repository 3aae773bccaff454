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
func (r *renderer) drawNames() {
	var named []*Body
	for i := range r.Bodies {
		if body := &r.Bodies[i]; body.Name != "" && r.clip.contains(body.Center) && r.area.Shows(r.toScreen(body.Center)) {
			at := r.toScreen(body.Center)
			named = append(named, body)
			r.labelBoxes = append(r.labelBoxes, geom.RectBetween(at, at))
		}
	}
	slices.SortStableFunc(named, func(a, b *Body) int { return cmp.Compare(b.Mass, a.Mass) })
	for _, body := range named {
		at, up := r.toScreen(body.Center), r.up
		height := body.halfExtents().maxAbs()
		if body.sharp() {
			height = body.halfExtents().dot(Vector{math.Abs(up.X), math.Abs(up.Y), math.Abs(up.Z)})
		}
		text := surface.Label{Text: body.Name, Size: smallTextSize, Color: theme.Text}
		radius := max(r.vectorToScreen(body.Center, up.scale(height)).Len(), r.layout.dotRadius(body)*r.area.Unit)
		lift := radius + r.area.Unit + r.area.Measure(text).Y/2
		if !r.writeIfClear(text, at.Sub(geom.Pt(0, lift))) {
			r.writeIfClear(text, at.Add(geom.Pt(0, lift)))
		}
	}
}

// writeIfClear centres text on a point, moved sideways into the frame, unless it would still leave it or cover other text.
func (r *renderer) writeIfClear(text surface.Label, at geom.Point) (written bool) {
	frame, extent := r.area.Frame, r.area.Measure(text)
	text.At = geom.Pt(geom.Clamp(at.X, frame.Left+extent.X/2+1, frame.Right-extent.X/2-1), at.Y)
	text.Anchor = geom.Pt(0.5, 0.5)
	b := text.Bounds(extent)
	outside := !frame.Contains(at) && math.Abs(text.At.X-at.X) > extent.X || b.Top < frame.Top || b.Bottom > frame.Bottom
	if outside || slices.ContainsFunc(r.labelBoxes, b.Overlaps) {
		return false
	}
	r.area.Write(text)
	r.labelBoxes = append(r.labelBoxes, geom.LTRB(b.Left-8*r.area.Unit, b.Top, b.Right+8*r.area.Unit, b.Bottom))
	return true
}
