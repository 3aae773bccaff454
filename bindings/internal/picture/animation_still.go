package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"io"

	"github.com/simsh/simsh/plots"
)

// still is one picture of an animation: a figure, or a row.
type still interface {
	Image() (picture image.Image, notes []string, err error)
	Encode(w io.Writer, format plots.Format) (notes []string, err error)
}

// capture notes the room that the charts need, so that all the pictures have one size.
func (a *Animation) capture() (capture, error) {
	now, err := a.Renderer.captureWithCharts(a.Interval)
	width := 0
	for _, chart := range now.Images {
		width += chart.Size.X
		a.imagesSize = image.Pt(max(a.imagesSize.X, width), max(a.imagesSize.Y, chart.Size.Y))
	}
	return now, err
}

func (a *Animation) still(now capture) (still, error) {
	if now.State == nil {
		return row{charts: now.Images, chartsSize: a.imagesSize}, nil
	}
	f, err := a.Renderer.draw(now)
	if err != nil {
		return nil, err
	}
	if f.Width == 0 && f.Height == 0 {
		f.Width, f.Height = AnimationWidth, AnimationHeight
	}
	if a.imagesSize == (image.Point{}) {
		return f, nil
	}
	return row{f, now.Images, a.imagesSize}, nil
}

// row is a model's figure, which may be nil, with charts to its right.
type row struct {
	figure     *plots.Figure
	charts     []chartImage
	chartsSize image.Point
}

func (r row) Image() (picture image.Image, notes []string, err error) {
	var parts []image.Image
	size := r.chartsSize
	if r.figure != nil {
		picture, notes, err = r.figure.Image()
		if err != nil {
			return nil, nil, err
		}
		parts = append(parts, picture)
		size = image.Pt(size.X+picture.Bounds().Dx(), max(size.Y, picture.Bounds().Dy()))
	}
	for _, chart := range r.charts {
		part, err := png.Decode(bytes.NewReader(chart.PNG))
		if err != nil {
			return nil, nil, spoolError(err)
		}
		parts = append(parts, part)
		notes = append(notes, chart.Notes...)
	}
	whole := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(whole, whole.Rect, image.White, image.Point{}, draw.Src)
	left := 0
	for _, part := range parts {
		place := part.Bounds().Add(image.Pt(left, (size.Y-part.Bounds().Dy())/2))
		draw.Draw(whole, place, part, image.Point{}, draw.Src)
		left = place.Max.X
	}
	return whole, notes, nil
}

// Encode writes a PNG, the only format of an animation's files.
func (r row) Encode(w io.Writer, _ plots.Format) ([]string, error) {
	picture, notes, err := r.Image()
	if err != nil {
		return nil, err
	}
	return notes, png.Encode(w, picture)
}
