package plots

import (
	"image/color"

	"github.com/simsh/simsh/plots/internal/theme"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
)

// Colormap is a scale of colours. Each is even to the eye and safe for colour blindness.
type Colormap string

// The colour maps. Coolwarm is centred on zero if the values have both signs.
const (
	Viridis  Colormap = "viridis"
	Heat     Colormap = "heat"
	Gray     Colormap = "gray"
	Coolwarm Colormap = "coolwarm"
)

// Colormaps lists the colour maps.
func Colormaps() []Colormap { return []Colormap{Viridis, Heat, Gray, Coolwarm} }

const shadeCount = 256

// DefaultColormap is Coolwarm for values that swing to both sides of zero, and otherwise Viridis.
func DefaultColormap(low, high float64) Colormap {
	const lopsided = 5 // Beyond this ratio the lesser sign is a detail.
	if min(-low, high) > max(-low, high, 0)/lopsided {
		return Coolwarm
	}
	return Viridis
}

// shades are evenly spaced along the map.
func (c Colormap) shades() []color.NRGBA {
	var scale palette.ColorMap
	var err error
	switch c {
	case Coolwarm:
		scale = moreland.SmoothBlueRed()
	case Heat:
		scale = moreland.BlackBody()
	case Gray:
		scale, err = moreland.NewLuminance([]color.Color{color.Black, color.White})
	default:
		scale, err = moreland.NewLuminance([]color.Color{
			theme.RGB(0x440154), theme.RGB(0x472d7b), theme.RGB(0x3b528b), theme.RGB(0x2c728e), theme.RGB(0x21918c),
			theme.RGB(0x28ae80), theme.RGB(0x5ec962), theme.RGB(0xaddc30), theme.RGB(0xfde725),
		})
	}
	if err != nil {
		panic(err) // The colours above are valid.
	}
	scale.SetMin(0)
	scale.SetMax(shadeCount)
	shades := make([]color.NRGBA, shadeCount)
	for i := range shades {
		shade, _ := scale.At(float64(i) + 0.5) // It fails only outside the range.
		shades[i] = color.NRGBAModel.Convert(shade).(color.NRGBA)
	}
	return shades
}
