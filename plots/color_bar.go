package plots

import (
	"image/color"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// colorBar gives values their colours, and explains those beside the frame.
type colorBar struct {
	label string
	// scale maps a value to its place among the shades.
	scale  coord.Axis
	shades []color.NRGBA
}

// shaded is a layer that may show values as colours. Its bar is nil if it does not.
type shaded interface{ bar() *colorBar }

func newColorBar(label string, values coord.Range, colormap Colormap) (*colorBar, error) {
	if err := checkChoice("colormap", colormap, Colormaps()); err != nil {
		return nil, err
	}
	if colormap == Coolwarm && values.Low < 0 && values.High > 0 {
		swing := max(-values.Low, values.High)
		values.Low, values.High = -swing, swing
	}
	scale := values.TightAxis()
	scale.From, scale.To = 0, shadeCount
	return &colorBar{label, scale, colormap.shades()}, nil
}

// place is where a value lies among the shades.
func (b *colorBar) place(value float64) int {
	return int(geom.Clamp(b.scale.Position(value), 0, shadeCount-1))
}

// fill is the colour of an area at a place among the shades.
func (b *colorBar) fill(s surface.Surface, place int) color.NRGBA {
	level := uint8(min(max(place, 0), shadeCount-1))
	if text, ok := s.(*surface.Terminal); ok && !text.Colored {
		// Only lightness shows, and that of Coolwarm is the same at both ends.
		return color.NRGBA{level, level, level, 0xff}
	}
	return b.shades[level]
}

// paint fills a box with the shades, the lowest at the bottom.
func (b *colorBar) paint(s surface.Surface, box geom.Rect) {
	s.Paint(box, surface.CellImage{
		Column: func(float64) int { return 0 },
		Row:    func(y float64) int { return int((box.Bottom - y) / box.Height() * shadeCount) },
		Color:  func(_, row int) color.NRGBA { return b.fill(s, row) },
	})
}

// axis is the scale of a bar as tall as the frame.
func (b *colorBar) axis(frame geom.Rect) *coord.Axis {
	a := b.scale
	a.From, a.To = frame.Bottom, frame.Top
	return &a
}
