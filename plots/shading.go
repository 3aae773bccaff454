package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Shading is a Palette made ready to colour cells. Its colours may be translucent.
// It has a colour for each value of its Swatches, or reads values as RGB, or spreads Shades evenly between its Limits.
type Shading struct {
	Palette
	Shades []color.NRGBA
	// unknown is a value that had no colour.
	unknown *float64
}

// NewShading needs a colour map to have both its limits.
func NewShading(p Palette) *Shading {
	s := &Shading{Palette: p}
	if !p.RGB && len(p.Swatches) == 0 {
		s.Shades = p.Colormap.shades()
	}
	return s
}

// Value is the one in the middle of a shade.
func (s *Shading) Value(shade int) float64 {
	return s.Limits.Min + (s.Limits.Max-s.Limits.Min)*(float64(shade)+0.5)/shadeCount
}

// Image has a pixel for each value, which is clear if the value has no colour.
func (s *Shading) Image(rows [][]float64) *image.NRGBA {
	swatches := map[float64]color.NRGBA{}
	for _, swatch := range s.Swatches {
		swatches[swatch.Value] = color.NRGBAModel.Convert(swatch.Color).(color.NRGBA)
	}
	picture := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, value := range row {
			rgba, known := swatches[value]
			switch {
			case s.Shades != nil:
				place := shadeCount * (value - s.Limits.Min) / (s.Limits.Max - s.Limits.Min)
				rgba = s.Shades[0]
				if place > 0 {
					rgba = s.Shades[int(min(place, shadeCount-1))]
				}
			case s.RGB && value >= 0 && value <= 0xffffff && value == math.Trunc(value):
				rgba = theme.RGB(uint32(value))
			case !known && s.unknown == nil:
				s.unknown = &row[x]
			}
			picture.SetNRGBA(x, y, rgba)
		}
	}
	return picture
}

// notes tell of the cells that Image has left clear.
func (s *Shading) notes() []string {
	if s.unknown == nil {
		return nil
	}
	return []string{fmt.Sprintf("cells left clear (the palette has no colour for some values, such as %.14g)", *s.unknown)}
}

// AddKey explains a shading: by its named swatches in the legend, or by a colour bar unless the figure has one.
func (f *Figure) AddKey(s *Shading) {
	for _, swatch := range s.Swatches {
		if swatch.Name != "" {
			f.items = append(f.items, item{legendKey(squareSwatch), roleBackdrop, Style{Label: swatch.Name, Color: onWhite(swatch.Color)}})
		}
	}
	key := shadingKey{notes: s.notes()}
	if s.Shades != nil && newSubplot(f).colorBar == nil {
		values := coord.NewRange(false, s.Limits)
		key.colors = &colorBar{scale: values.Axis(), shades: s.Shades}
	}
	f.items = append(f.items, item{key, roleBackdrop, Style{}})
}

func onWhite(c color.Color) color.Color {
	r, g, b, a := c.RGBA()
	return color.RGBA64{uint16(r + 0xffff - a), uint16(g + 0xffff - a), uint16(b + 0xffff - a), 0xffff}
}

// shadingKey is a layer that has only a colour bar and a note.
type shadingKey struct {
	legendKey
	colors *colorBar
	notes  []string
}

func (k shadingKey) bar() *colorBar { return k.colors }

func (k shadingKey) extend(e *coord.Extent) { e.LayerNotes = k.notes }
