package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// subplot is one pair of axes made ready to draw, on any surface.
type subplot struct {
	Options
	items  []item
	styles []appearance
	coord.Extent
	// keys index the items that the legend names.
	keys []int
	// heatmap is the one that the colour bar explains.
	heatmap *heatmap
	// sharesX means that other panels have the same x axis, and hidesX that one below labels it.
	sharesX, hidesX bool
	area            coord.Area
}

func newSubplot(f *Figure) *subplot {
	v := &subplot{Options: f.Options, items: f.items, styles: resolveStyles(f.items)}
	v.Extent = coord.Extent{X: coord.NewRange(f.XLog, f.XLim), Y: coord.NewRange(f.YLog, f.YLim), Names: f.categories}
	for i, it := range f.items {
		it.layer.extend(&v.Extent)
		v.FinishLayer(it.style.Label)
		if h, ok := it.layer.(*heatmap); ok {
			v.heatmap = h
		}
		named := func(key int) bool { return v.styles[key].Label == it.style.Label }
		if it.style.Label != "" && f.Legend != LegendNone && !slices.ContainsFunc(v.keys, named) {
			v.keys = append(v.keys, i)
		}
	}
	v.Finish()
	if v.Equal && v.XLog != v.YLog {
		v.Equal = false
		v.Notes = append(v.Notes, "equal aspect left out (one axis is a log axis)")
	}
	return v
}

// fit lays the axes in a box. For an equal aspect it widens an axis, or if that one is fixed, narrows the frame.
func (v *subplot) fit(frame geom.Rect) {
	a := &v.area
	a.X, a.Y = v.X.Axis(), v.Y.Axis()
	a.X.Names = v.Names
	a.X.FixedLow = a.X.FixedLow || v.sharesX
	a.X.FixedHigh = a.X.FixedHigh || v.sharesX
	place := func(frame geom.Rect) {
		a.Frame = frame
		a.X.From, a.X.To, a.Y.From, a.Y.To = frame.Left, frame.Right, frame.Bottom, frame.Top
	}
	place(frame)
	if v.Perspective != nil {
		a.Projection = v.Perspective.Fit(a, &v.Extent, v.XLabel, v.YLabel, !v.NoGrid)
		return
	}
	if !v.Equal {
		return
	}
	ratio, finer := a.Y.PerPixel()/a.X.PerPixel(), &a.X
	size := geom.Pt(max(frame.Width()/ratio, 1), frame.Height())
	if ratio < 1 {
		size = geom.Pt(frame.Width(), max(frame.Height()*ratio, 1))
		ratio = 1 / ratio
		finer = &a.Y
	}
	switch extra := (finer.High - finer.Low) * (ratio - 1); {
	case finer.FixedLow && finer.FixedHigh || !(math.Abs(extra) <= coord.MaxValue):
		place(frame.Align(size, geom.Pt(0.5, 0.5)))
	case finer.FixedLow:
		finer.High += extra
	case finer.FixedHigh:
		finer.Low -= extra
	default:
		finer.Low, finer.High = finer.Low-extra/2, finer.High+extra/2
	}
}

// drawLayers draws the data on a surface, the backdrops first and the references last.
func (v *subplot) drawLayers(s surface.Surface) {
	a := v.area
	a.Surface = s
	depth := func(i int) role {
		if role := v.items[i].role; role >= roleLine && role < roleGuide {
			if v.styles[i].Reference {
				return roleGuide
			}
			return roleLine
		}
		return v.items[i].role
	}
	order := make([]int, len(v.items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(depth(i), depth(j)) })
	for _, i := range order {
		v.items[i].layer.draw(&a, v.styles[i])
	}
}

func (v *subplot) drawSwatch(s surface.Surface, key int, b geom.Rect) {
	a := v.area
	a.Surface = s
	a.Frame = b
	v.items[key].layer.swatch(&a, v.styles[key])
}
