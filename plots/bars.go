package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

// Bars draws a bar from zero to each height. Several sets of bars stand side by side.
func (f *Figure) Bars(x, heights []float64, style Style) error {
	b := &bars{x: slices.Clone(x), heights: slices.Clone(heights)}
	return f.add(item{b, roleBars, style}, "x and the heights", x, heights)
}

// NamedBars is Bars over categories. Each new name takes the next of the places 1, 2, 3, … on the x axis.
func (f *Figure) NamedBars(names []string, heights []float64, style Style) error {
	if len(names) != len(heights) {
		return fmt.Errorf("the names and the heights must have the same length, but have %d and %d values",
			len(names), len(heights))
	}
	axes := f.Axes()[0]
	categories := slices.Clone(axes.categories)
	places, seen := map[string]int{}, map[string]bool{}
	for i, name := range categories {
		places[name] = i + 1
	}
	x := make([]float64, len(names))
	for i, name := range names {
		if seen[name] {
			return fmt.Errorf("each bar needs its own name, but %q comes twice", name)
		}
		if places[name] == 0 {
			categories = append(categories, name)
			places[name] = len(categories)
		}
		x[i] = float64(places[name])
		seen[name] = true
	}
	if err := f.Bars(x, heights, style); err != nil {
		return err
	}
	axes.categories = categories
	return nil
}

type bars struct{ x, heights []float64 }

// pitch is the least distance between two bars, along the scaled axis.
func (b *bars) pitch(x *coord.Axis) float64 {
	var places []float64
	for _, value := range b.x {
		if coord.CanDraw(value, x.Log) {
			places = append(places, x.Scaled(value))
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	if len(places) < 2 || x.Names != nil {
		return 1
	}
	least := math.Inf(1)
	for i := 1; i < len(places); i++ {
		least = min(least, places[i]-places[i-1])
	}
	return least
}

func (b *bars) extend(e *coord.Extent) {
	x := &coord.Axis{Log: e.X.Log, Names: e.Names}
	half := b.pitch(x) / 2
	for i, value := range b.x {
		e.IncludePoint(value, b.heights[i])
		e.X.Include(x.Unscaled(x.Scaled(value) - half))
		e.X.Include(x.Unscaled(x.Scaled(value) + half))
	}
	e.Y.IncludeSticky(0)
}

func (b *bars) draw(a *coord.Area, l appearance) {
	const filled = 0.76 // of the pitch, by the bars of all sets
	width := filled * b.pitch(&a.X) / float64(l.peers)
	offset := width * (float64(l.rank) - float64(l.peers)/2)
	for i, value := range b.x {
		if top, ok := a.At(value, b.heights[i]); ok {
			left := a.X.Scaled(value) + offset
			bar := geom.RectBetween(geom.Pt(a.X.PositionOfScaled(left), top.Y), geom.Pt(a.X.PositionOfScaled(left+width), a.Y.Position(0)))
			a.FillSeries(bar.Outline(), l.withAlpha(1))
		}
	}
}

func (b *bars) swatch(a *coord.Area, l appearance) { a.Fill(a.Frame.Outline(), l.withAlpha(1)) }
