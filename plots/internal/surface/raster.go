package surface

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Raster is a surface of pixels. gonum's canvas fills shapes and text. Lines and
// markers go through a mask, since gonum's time grows with the square of a noisy line's length.
type Raster struct {
	Vector
	Picture *image.RGBA
	mask    *mask
}

// NewRaster returns a white picture of size·zoom pixels.
func NewRaster(size geom.Point, zoom float64) *Raster {
	pixels := size.Scale(zoom)
	target := vgimg.NewWith(vgimg.UseWH(vg.Length(pixels.X), vg.Length(pixels.Y)), vgimg.UseDPI(int(vg.Inch)))
	return &Raster{
		Vector:  Vector{Target: target, Size: size, Scale: zoom},
		Picture: target.Image().(*image.RGBA),
		mask:    newMask(size, zoom),
	}
}

// Stroke implements Surface.
func (r *Raster) Stroke(lines [][]geom.Point, p Pen) {
	r.mask.stroke(lines, p)
	r.mask.blend(r.Picture, p.Color)
}

// Mark implements Surface.
func (r *Raster) Mark(points []geom.Point, m Marker, size float64, rgba color.NRGBA) {
	r.mask.mark(points, m, size, rgba.A)
	r.mask.blend(r.Picture, theme.Opaque(rgba))
}

// Paint implements Surface.
func (r *Raster) Paint(b geom.Rect, m CellImage) {
	pixel := func(v float64) int { return int(math.Round(v * r.Scale)) }
	area := image.Rect(pixel(b.Left), pixel(b.Top), pixel(b.Right), pixel(b.Bottom))
	draw.Draw(r.Picture, area, m.sample(b, area.Dx(), area.Dy()), image.Point{}, draw.Over)
}
