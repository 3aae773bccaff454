package web

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/simsh/simsh/plots"
)

// packImage sends a pixel as its place among the image's colours, in 8 bits. With more colours than that it sends the pixels themselves.
func packImage(p *packer, picture *image.NRGBA) object {
	const maxColors = 256
	packed := object{"width": picture.Rect.Dx(), "height": picture.Rect.Dy()}
	pixels := make([]uint32, len(picture.Pix)/4)
	for i := range pixels {
		pixels[i] = binary.LittleEndian.Uint32(picture.Pix[4*i:])
	}
	var colors []uint32
	places, indices := map[uint32]uint8{}, make([]uint8, len(pixels))
	for i, pixel := range pixels {
		if i > 0 && pixel == pixels[i-1] {
			indices[i] = indices[i-1]
			continue
		}
		place, known := places[pixel]
		if !known && len(colors) == maxColors {
			packed["colors"] = block(p, pixels)
			return packed
		}
		if !known {
			place = uint8(len(colors))
			places[pixel] = place
			colors = append(colors, pixel)
		}
		indices[i] = place
	}
	packed["colors"] = block(p, colors)
	packed["indices"] = block(p, indices)
	return packed
}

// packShadings gives each as values and their colours.
func packShadings(p *packer, shadings []*plots.Shading) []object {
	packed := []object{}
	for _, shading := range shadings {
		var values []float64
		var colors []uint32
		add := func(value float64, c color.Color) {
			rgba := channels(c)
			values = append(values, value)
			colors = append(colors, binary.LittleEndian.Uint32(rgba[:]))
		}
		for _, swatch := range shading.Swatches {
			add(swatch.Value, swatch.Color)
		}
		for i, shade := range shading.Shades {
			add(shading.Value(i), shade)
		}
		packed = append(packed, object{"values": block(p, values), "colors": block(p, colors)})
	}
	return packed
}
