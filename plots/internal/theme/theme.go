// Package theme holds the colours and sizes that figures and scenes share.
package theme

import "image/color"

// RGB returns the opaque colour 0xRRGGBB.
func RGB(value uint32) color.NRGBA {
	return color.NRGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 0xff}
}

// Fade returns c with its opacity multiplied by alpha.
func Fade(c color.NRGBA, alpha float64) color.NRGBA {
	c.A = uint8(float64(c.A)*alpha + 0.5)
	return c
}

// Opaque returns c at full opacity.
func Opaque(c color.NRGBA) color.NRGBA {
	c.A = 0xff
	return c
}

// Lightness is the grey level of a colour, from 0 for black to 255 for white.
func Lightness(c color.Color) uint8 { return color.GrayModel.Convert(c).(color.Gray).Y }

// The colours of everything but the data.
var (
	Background = RGB(0xffffff)
	Text       = RGB(0x1f2328)
	Muted      = RGB(0x59616b)
	Frame      = RGB(0x7b838c)
	Border     = RGB(0xd0d5da)
	Grid       = RGB(0xe7eaed)
)

// TickSize is the height of an axis's numbers, in pixels.
const TickSize = 13.5
