package plots

import (
	"image/color"
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/theme"
)

// rightAxis is a second scale of y, for the series whose style asks for it.
type rightAxis struct {
	values coord.Range
	axis   coord.Axis
}

// extendItem takes in a layer's ranges, on its own axis of y.
func (v *subplot) extendItem(it item) {
	if !it.style.Right {
		it.layer.extend(&v.Extent)
		return
	}
	if v.right == nil {
		v.right = &rightAxis{values: coord.NewRange(v.Y2Log, v.Y2Lim)}
	}
	left := v.Y
	v.Y = v.right.values
	it.layer.extend(&v.Extent)
	v.right.values = v.Y
	v.Y = left
}

// areaOf is the subplot's area, with the axis of y that an item is drawn against.
func (v *subplot) areaOf(index int) *coord.Area {
	a := v.area
	if v.items[index].style.Right {
		a.Y = v.right.axis
	}
	return &a
}

// hidesLeft reports whether the left axis would measure nothing, while the right one does.
func (v *subplot) hidesLeft() bool {
	return v.right != nil && v.Y.Low > v.Y.High && math.IsNaN(v.Y.Limits.Min) && math.IsNaN(v.Y.Limits.Max)
}

// axisColor is that of an axis's texts. Where there are two axes, one whose series all have one colour takes it.
func (v *subplot) axisColor(right bool) color.NRGBA {
	colors := map[color.NRGBA]bool{}
	shared := theme.Text
	for i, l := range v.styles {
		if role := v.items[i].role; l.Right == right && role > roleField && role < roleGuide && !l.Reference && !l.isPale() {
			shared = theme.Opaque(l.rgba)
			colors[shared] = true
		}
	}
	if v.right == nil || len(colors) > 1 {
		return theme.Text
	}
	return shared
}

// keyText is an item's name in the legend.
func (v *subplot) keyText(key int) string {
	if v.styles[key].Right && !v.hidesLeft() {
		return v.styles[key].Label + " (right)"
	}
	return v.styles[key].Label
}
