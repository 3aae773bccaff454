package web

import (
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
)

// A cell is sent as the number of its shade. The last is clear, for a value that has no colour.
const topShade, clearShade = 254, 255

// Cells is a grid or a field.
type Cells struct {
	// Values holds the rows, from the top, each of Width values.
	Values []float32
	Width  int
	// Box is the outer edges of the values, and View those of what is to be shown: left, top, right, bottom.
	Box, View [4]float64
	Palette   plots.Palette
	// Themed lets the page suit the colours to a dark background, since the script has not chosen them.
	Themed bool
	// History says that y is the frame.
	History bool
	// Labels, if not nil, name the axes of a continuous field that the values are samples of. It cannot be painted on.
	Labels []string
	// Unbounded says that there are cells beyond the Box too.
	Unbounded bool
	// Sampled says that there are more cells than Values. Detail, if not nil, then has more of a part, in its Values, Width and Box.
	Sampled bool
	Detail  *Cells
}

// pack sends a cell as 1 bit if only the first two shades occur, as 24 if it has a colour of its own, and otherwise as 8.
func (c *Cells) pack(p *packer) object {
	packed := object{
		"width": c.Width, "height": len(c.Values) / c.Width, "box": c.Box, "view": c.View, "themed": c.Themed, "history": c.History,
		"labels": c.Labels, "unbounded": c.Unbounded, "sampled": c.Sampled,
	}
	if c.Detail != nil {
		detail := *c.Detail
		detail.Palette = c.Palette
		detail.Themed = c.Themed
		packed["detail"] = detail.pack(p)
	}
	var data []uint8
	switch palette := c.Palette; {
	case palette.RGB:
		data = make([]uint8, 0, 3*len(c.Values))
		for _, value := range c.Values {
			rgb := uint32(min(max(value, 0), 0xffffff))
			data = append(data, uint8(rgb>>16), uint8(rgb>>8), uint8(rgb))
		}
		packed["bits"] = 24
		packed["data"] = block(p, data)
		return packed
	case len(palette.Swatches) > 0:
		swatches := palette.Swatches[:min(len(palette.Swatches), clearShade)]
		var described []object
		for _, swatch := range swatches {
			described = append(described, object{"value": swatch.Value, "name": swatch.Name, "color": channels(swatch.Color)})
		}
		packed["swatches"] = described
		data = c.bySwatch(swatches)
	default:
		limits := c.Palette.Limits
		packed["colormap"] = palette.Colormap
		packed["shades"] = block(p, shadesOf(palette))
		packed["limits"] = [2]float64{limits.Min, limits.Max}
		data = c.byScale(limits)
	}
	packed["bits"] = 8
	if slices.Max(data) <= 1 {
		bits := make([]uint8, (len(data)+7)/8)
		for i, shade := range data {
			bits[i/8] |= shade << (i % 8)
		}
		packed["bits"] = 1
		data = bits
	}
	packed["data"] = block(p, data)
	return packed
}

func (c *Cells) bySwatch(swatches []plots.Swatch) []uint8 {
	shadeOf := func(value float32) uint8 {
		return uint8(slices.IndexFunc(swatches, func(s plots.Swatch) bool { return float32(s.Value) == value })) // −1 becomes clearShade.
	}
	var usual [256]uint8
	for value := range usual {
		usual[value] = shadeOf(float32(value))
	}
	shades := make([]uint8, len(c.Values))
	for i, value := range c.Values {
		if small := uint8(value); float32(small) == value {
			shades[i] = usual[small]
		} else {
			shades[i] = shadeOf(value)
		}
	}
	return shades
}

// shadesOf is the four channels of each of a colour map's shades.
func shadesOf(palette plots.Palette) (packed []uint8) {
	all := plots.NewShading(palette).Shades
	for shade := range topShade + 1 {
		rgba := channels(all[shade*(len(all)-1)/topShade])
		packed = append(packed, rgba[:]...)
	}
	return packed
}

func (c *Cells) byScale(limits plots.Limits) []uint8 {
	shades, scale := make([]uint8, len(c.Values)), topShade/(limits.Max-limits.Min)
	for i, value := range c.Values {
		switch shade := (float64(value)-limits.Min)*scale + 0.5; {
		case math.IsNaN(float64(value)):
			shades[i] = clearShade
		case shade >= topShade:
			shades[i] = topShade
		case shade > 0:
			shades[i] = uint8(shade)
		}
	}
	return shades
}
