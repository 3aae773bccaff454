package plots

import (
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

// maxElongation is the most that an equal frame is longer one way than the other, unless limits say so.
// A thinner one would have no room for its ticks.
const maxElongation = 6

// isScene reports whether the axes look into a world, which goes on beyond its bodies and so fills the frame.
func isScene(items []item) bool {
	return slices.ContainsFunc(items, func(it item) bool {
		_, ok := it.layer.(backdrop)
		return ok
	})
}

// equalize returns the size of the largest frame, in a box, at which both axes have one scale.
// The frame shrinks to the data. An axis is widened only to avoid a sliver, or to fill the box with a scene.
func (v *subplot) equalize(x, y *coord.Axis, box geom.Point) geom.Point {
	least, most := 1.0/maxElongation, float64(maxElongation)
	if isScene(v.items) {
		least, most = box.X/box.Y, box.X/box.Y
	}
	aspect := func() float64 { return math.Abs((x.High - x.Low) / (y.High - y.Low)) }
	if aspect() > max(most, box.X/box.Y) {
		v.widen(y, aspect()/max(most, box.X/box.Y))
	} else if aspect() < min(least, box.X/box.Y) {
		v.widen(x, min(least, box.X/box.Y)/aspect())
	}
	return geom.Pt(geom.Clamp(box.Y*aspect(), 1, box.X), geom.Clamp(box.X/aspect(), 1, box.Y))
}

// widen multiplies the range of an axis, as far as its fixed ends allow.
func (v *subplot) widen(a *coord.Axis, factor float64) {
	extra := (a.High - a.Low) * (factor - 1)
	below := 0.5
	switch {
	case a.FixedLow && a.FixedHigh || !(math.Abs(extra) <= coord.MaxValue):
		return
	case a.FixedLow:
		below = 0
	case a.FixedHigh:
		below = 1
	case a.Low < 0 && a.High > 0 && !a.Log && !isScene(v.items):
		// Zero keeps its place, so that a flat throw gets more sky and no more ground.
		below = a.Low / (a.Low - a.High)
	}
	a.Low -= extra * below
	a.High += extra * (1 - below)
}

// fitsData reports whether the figure takes its size from the shape of its data.
func (f *Figure) fitsData() bool {
	return f.Equal && f.XLog == f.YLog && f.grid == nil && f.Width == 0 && f.Height == 0 && !isScene(f.items)
}

// equalSize is the usual size less the room that an equal frame would leave blank.
// It does not depend on the labels, so that the pictures of an animation have one size.
func (f *Figure) equalSize(usual geom.Point) geom.Point {
	const sideScale, minWidth = 90, 560
	margins := geom.Pt(100, 130)
	v := newSubplot(f)
	if v.colorBar != nil {
		margins.X += sideScale
	}
	if v.right != nil {
		margins.X += sideScale
	}
	x, y := v.X.Axis(), v.Y.Axis()
	box := usual.Sub(margins)
	frame := v.equalize(&x, &y, box)
	return geom.Pt(max(math.Round(frame.X+margins.X), minWidth), math.Round(max(frame.Y, box.X/maxElongation)+margins.Y))
}
