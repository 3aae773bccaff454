package plots

import (
	"image/color"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// AddBackdrop adds a layer that another package of plots draws, such as a scene.
func (f *Figure) AddBackdrop(b coord.Backdrop) {
	f.items = append(f.items, item{backdrop{b}, roleBackdrop, Style{}})
}

type backdrop struct{ coord.Backdrop }

func (b backdrop) extend(e *coord.Extent)           { b.Extend(e) }
func (b backdrop) draw(a *coord.Area, _ appearance) { b.Draw(a) }
func (backdrop) swatch(*coord.Area, appearance)     {}

// AddLegendKey explains a colour of the backdrop with a dot in the legend.
func (f *Figure) AddLegendKey(name string, c color.Color) {
	f.items = append(f.items, item{legendKey(dotSwatch), roleBackdrop, Style{Label: name, Color: c}})
}

// legendKey is a layer that shows only in the legend. The function draws its swatch.
type legendKey func(*coord.Area, appearance)

func (legendKey) extend(*coord.Extent)                 {}
func (legendKey) draw(*coord.Area, appearance)         {}
func (k legendKey) swatch(a *coord.Area, l appearance) { k(a, l) }

func dotSwatch(a *coord.Area, l appearance) {
	center := []geom.Point{a.Frame.Center()}
	if l.isPale() {
		a.Mark(center, Circle, markerSize+4, theme.Frame)
	}
	a.Mark(center, Circle, markerSize+2, l.rgba)
}
