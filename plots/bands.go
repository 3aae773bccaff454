package plots

import (
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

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

// bandSwatch is the swatch of a translucent area.
type bandSwatch struct{}

const bandAlpha = 0.18

func (bandSwatch) swatch(a *coord.Area, l appearance) {
	a.Fill(a.Frame.Outline(), l.withAlpha(bandAlpha))
}

type stripe struct {
	bandSwatch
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
	a.FillSeries(geom.RectBetween(a.Span(false, s.low, s.high)).Outline(), l.withAlpha(bandAlpha))
}

type band struct {
	bandSwatch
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
		a.FillSeries(append(upper, lower...), l.withAlpha(bandAlpha))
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
