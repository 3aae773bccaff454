package surface

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

const fullCover = math.MaxUint16

// mask gathers how much of each pixel one layer covers, to be blended in one colour.
// Its time is in proportion to the area covered, and a translucent line is no darker where it overlaps itself.
type mask struct {
	width, height int
	scale         float64
	cover         []uint16
	// spans are the columns of each row that may be covered.
	spans []span
}

type span struct{ from, to int }

func newMask(size geom.Point, scale float64) *mask {
	width, height := int(math.Round(size.X*scale)), int(math.Round(size.Y*scale))
	return &mask{width, height, scale, make([]uint16, width*height), make([]span, height)}
}

// row returns the part of row y between two columns that is on the mask, and its first column.
func (s *mask) row(y, from, to int) (cover []uint16, first int) {
	from, to = max(from, 0), min(to, s.width)
	if y < 0 || y >= s.height || from >= to {
		return nil, 0
	}
	if old := s.spans[y]; old.to > 0 {
		s.spans[y] = span{min(from, old.from), max(to, old.to)}
	} else {
		s.spans[y] = span{from, to}
	}
	return s.cover[y*s.width+from : y*s.width+to], from
}

func (s *mask) stroke(lines [][]geom.Point, p Pen) {
	width := p.Width * s.scale
	place := func(q geom.Point) geom.Point { return q.Scale(s.scale) }
	if p.Snap {
		width = max(1, math.Round(width))
		snap := func(v float64) float64 { return math.Round(v*s.scale-width/2) + width/2 }
		place = func(q geom.Point) geom.Point { return geom.Pt(snap(q.X), snap(q.Y)) }
	}
	// Round caps lengthen each dash by the line's width.
	pattern := p.DashPattern()
	for i := 0; i < len(pattern); i += 2 {
		caps := min(p.Width, pattern[i])
		pattern[i], pattern[i+1] = pattern[i]-caps, pattern[i+1]+caps
	}
	for _, line := range lines {
		geom.EachDash(line, pattern, func(a, b geom.Point) { s.capsule(place(a), place(b), width) })
	}
}

// capsule covers the pixels within half a width of a segment.
func (s *mask) capsule(a, b geom.Point, width float64) {
	reach, most := width/2+0.5, min(width, 1)
	if a.Y > b.Y {
		a, b = b, a
	}
	along := b.Sub(a)
	slope := along.X / along.Y
	for y := int(a.Y - reach + 0.5); float64(y)+0.5 < b.Y+reach; y++ {
		center := float64(y) + 0.5
		left, right := a.X, b.X
		if center-reach > a.Y {
			left = a.X + slope*(center-reach-a.Y)
		}
		if center+reach < b.Y {
			right = a.X + slope*(center+reach-a.Y)
		}
		if left > right {
			left, right = right, left
		}
		row, first := s.row(y, int(left-reach+0.5), int(right+reach+0.5))
		for i, old := range row {
			if old == fullCover {
				continue
			}
			cover := geom.Clamp(reach-geom.DistanceToSegment(geom.Pt(float64(first+i)+0.5, center), a, b), 0, most)
			row[i] = max(old, uint16(cover*fullCover))
		}
	}
}

// mark stamps a shape at each point. Translucent stamps add up, which shows density.
func (s *mask) mark(points []geom.Point, m Marker, size float64, alpha uint8) {
	const phases = 4 // Places within a pixel, each way, for which a stamp is rasterized.
	var stamps [phases][phases]*image.Alpha
	shape := m.Outline(size * s.scale)
	reach := int(0.75*size*s.scale) + 1
	side := 2*reach + 1
	for _, p := range points {
		x, y := int(p.X*s.scale*phases), int(p.Y*s.scale*phases)
		if x < 0 || y < 0 {
			continue
		}
		stamp := &stamps[x%phases][y%phases]
		if *stamp == nil {
			offset := func(v int) float64 { return float64(reach) + (float64(v%phases)+0.5)/phases }
			*stamp = rasterizeStamp(shape, geom.Pt(offset(x), offset(y)), side, alpha)
		}
		left, top := x/phases-reach, y/phases-reach
		for j := range side {
			row, first := s.row(top+j, left, left+side)
			for i, old := range row {
				row[i] += uint16(uint32(fullCover-old) * uint32((*stamp).Pix[j*side+first-left+i]) / 0xff)
			}
		}
	}
}

func rasterizeStamp(shape []geom.Point, center geom.Point, side int, alpha uint8) *image.Alpha {
	rasterizer := vector.NewRasterizer(side, side)
	last := shape[len(shape)-1].Add(center)
	rasterizer.MoveTo(float32(last.X), float32(last.Y))
	for _, p := range shape {
		rasterizer.LineTo(float32(p.X+center.X), float32(p.Y+center.Y))
	}
	stamp := image.NewAlpha(image.Rect(0, 0, side, side))
	rasterizer.Draw(stamp, stamp.Rect, image.NewUniform(color.Alpha{A: alpha}), image.Point{})
	return stamp
}

// blend paints a colour through the mask onto an opaque picture of the mask's size, and clears the mask.
func (s *mask) blend(picture *image.RGBA, rgba color.NRGBA) {
	for y, used := range s.spans {
		row := s.cover[y*s.width+used.from : y*s.width+used.to]
		for i, cover := range row {
			if cover == 0 {
				continue
			}
			alpha := uint32(cover) * uint32(rgba.A) / 0xff
			pixel := picture.Pix[picture.PixOffset(used.from+i, y):]
			for channel, value := range [3]uint8{rgba.R, rgba.G, rgba.B} {
				pixel[channel] = uint8((uint32(value)*alpha + uint32(pixel[channel])*(fullCover-alpha) + fullCover/2) / fullCover)
			}
		}
		clear(row)
	}
	clear(s.spans)
}

// image returns the covered part, on a clear background, or nil if there is none.
// It has few levels of opacity, which look the same and compress far better.
func (s *mask) image(rgba color.NRGBA) *image.Paletted {
	const levels = 16
	var bounds image.Rectangle
	for y, used := range s.spans {
		bounds = bounds.Union(image.Rect(used.from, y, used.to, y+1))
	}
	if bounds.Empty() {
		return nil
	}
	shades := make(color.Palette, levels)
	for i := range shades {
		shades[i] = theme.Fade(rgba, float64(i)/(levels-1))
	}
	picture := image.NewPaletted(bounds, shades)
	for y, used := range s.spans {
		for x := used.from; x < used.to; x++ {
			picture.Pix[picture.PixOffset(x, y)] = uint8((int(s.cover[y*s.width+x])*(levels-1) + fullCover/2) / fullCover)
		}
	}
	return picture
}
