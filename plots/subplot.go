package plots

import (
	"cmp"
	"slices"
	"strings"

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
	// heatmap is the topmost. It, the colour bar and the right axis may each be nil.
	heatmap  *heatmap
	colorBar *colorBar
	right    *rightAxis
	// sharesX means that other panels have the same x axis, and hidesX that one below labels it.
	sharesX, hidesX bool
	// atTop puts a frame that is lower than its box at the top, and not in the middle.
	atTop bool
	area  coord.Area
}

func newSubplot(f *Figure) *subplot {
	v := &subplot{Options: f.Options, items: f.items, styles: resolveStyles(f.items)}
	v.Extent = coord.Extent{X: coord.NewRange(f.XLog, f.XLim), Y: coord.NewRange(f.YLog, f.YLim), Names: f.categories}
	for i, it := range f.items {
		v.extendItem(it)
		v.FinishLayer(strings.ReplaceAll(PlainLabel(it.style.Label), "\n", " "))
		if h, ok := it.layer.(*heatmap); ok {
			v.heatmap = h
		}
		v.takeColorBar(it.layer)
		named := func(key int) bool { return v.styles[key].Label == it.style.Label }
		if it.style.Label != "" && f.Legend != LegendNone && !slices.ContainsFunc(v.keys, named) {
			v.keys = append(v.keys, i)
		}
	}
	v.Finish()
	v.relateFields()
	if v.right == nil && (v.Y2Label != "" || v.Y2Log || v.Y2Lim != Limits{}) {
		v.Notes = append(v.Notes, `right axis left out (no series has axis = "right")`)
	}
	if v.right != nil && v.Perspective != nil {
		v.Notes = append(v.Notes, "right axis left out (a 3D view has none)")
	}
	if v.Equal && v.XLog != v.YLog {
		v.Equal = false
		v.Notes = append(v.Notes, "equal aspect left out (one axis is a log axis)")
	}
	return v
}

// takeColorBar shows a layer's colour bar, in place of any earlier one.
func (v *subplot) takeColorBar(l layer) {
	s, ok := l.(shaded)
	if !ok || s.bar() == nil {
		return
	}
	if _, isHeatmap := l.(*heatmap); v.colorBar != nil && !isHeatmap {
		v.Notes = append(v.Notes, "a colour bar left out (there is room only for the last)")
	}
	v.colorBar = s.bar()
}

// fit lays the axes in a box. An equal aspect may leave some of it unused.
func (v *subplot) fit(frame geom.Rect) {
	a := &v.area
	a.X, a.Y = v.X.Axis(), v.Y.Axis()
	a.X.Names = v.Names
	a.X.FixedLow = a.X.FixedLow || v.sharesX
	a.X.FixedHigh = a.X.FixedHigh || v.sharesX
	place := func(frame geom.Rect) {
		a.Frame = frame
		a.X.From, a.X.To, a.Y.From, a.Y.To = frame.Left, frame.Right, frame.Bottom, frame.Top
		if v.right != nil {
			v.right.axis = v.right.values.Axis()
			v.right.axis.From, v.right.axis.To = a.Y.From, a.Y.To
		}
	}
	place(frame)
	if v.Perspective != nil {
		a.Projection = v.Perspective.Fit(a, &v.Extent, v.XLabel, v.YLabel, !v.NoGrid)
		return
	}
	if !v.Equal {
		return
	}
	where := geom.Pt(0.5, 0.5)
	if v.atTop {
		where.Y = 0
	}
	place(frame.Align(v.equalize(&a.X, &a.Y, geom.Pt(frame.Width(), frame.Height())), where))
}

// drawLayers draws the data on a surface, the backdrops first and the references last.
func (v *subplot) drawLayers(s surface.Surface) {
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
		a := v.areaOf(i)
		a.Surface = s
		v.items[i].layer.draw(a, v.styles[i])
	}
}

func (v *subplot) drawSwatch(s surface.Surface, key int, b geom.Rect) {
	a := v.area
	a.Surface = s
	a.Frame = b
	v.items[key].layer.swatch(&a, v.styles[key])
}
