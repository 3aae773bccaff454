package scene

import (
	"image/color"
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// drawImages lays them in order under all else. A flat view along x or y sees only their edges.
func (r *renderer) drawImages() {
	for i := range r.Primitives {
		if p := &r.Primitives[i]; p.Kind == Image && p.Image != nil && (r.perspective || r.back.Z != 0) {
			r.area.Paint(r.area.Frame, r.cellsOf(p))
		}
	}
}

func (r *renderer) cellsOf(p *Primitive) surface.CellImage {
	low, high, size := p.Points[0], p.Points[1], p.Image.Rect.Size()
	index := func(share float64, count int) int {
		if !(share >= 0 && share <= 1) {
			return -1
		}
		return min(int(share*float64(count)), count-1)
	}
	columnAt := func(x float64) int { return index((x-low.X)/(high.X-low.X), size.X) }
	rowAt := func(y float64) int { return index((high.Y-y)/(high.Y-low.Y), size.Y) }
	colorAt := p.Image.NRGBAAt
	if text, inTerminal := r.area.Surface.(*surface.Terminal); inTerminal {
		colorAt = func(column, row int) color.NRGBA { return forTerminal(p.Image.NRGBAAt(column, row), text.Colored) }
	}
	if !r.perspective {
		return surface.CellImage{
			Column: func(x float64) int { return columnAt(r.area.X.ValueAt(x)) },
			Row:    func(y float64) int { return rowAt(r.area.Y.ValueAt(y)) },
			Color:  colorAt,
		}
	}
	// In perspective a cell depends on both coordinates, so the "cells" are the surface's own dots.
	const dotsPerPixel = 4
	dot := func(position float64) int { return int(dotsPerPixel * position) }
	return surface.CellImage{Column: dot, Row: dot, Color: func(across, down int) color.NRGBA {
		at, seen := r.onLevel(geom.Pt(float64(across), float64(down)).Scale(1.0/dotsPerPixel), low.Z)
		if !seen || !r.clip.contains(at) {
			return color.NRGBA{}
		}
		return colorAt(columnAt(at.X), rowAt(at.Y)) // which is clear outside the image
	}}
}

// onLevel is the point with a given z that is seen at a place of the surface, in perspective.
func (l *projection) onLevel(q geom.Point, z float64) (_ Vector, seen bool) {
	offset := q.Sub(l.origin).Scale(l.diagonal / l.scale)
	toEye := l.back.scale(eyeDistance * l.diagonal)
	eye, ray := l.center.add(toEye), l.right.scale(offset.X).sub(l.up.scale(offset.Y)).sub(toEye)
	reach := (z - eye.Z) / ray.Z
	return eye.add(ray.scale(reach)), reach > 0 && !math.IsInf(reach, 0)
}

// forTerminal is a colour as it shows on white, since a terminal has no translucency. Without colour, the darker a cell
// the heavier its character.
func forTerminal(c color.NRGBA, colored bool) color.NRGBA {
	const faintest = 0x10
	blend := func(channel uint8) uint8 { return uint8(0xff - int(0xff-channel)*int(c.A)/0xff) }
	c = color.NRGBA{blend(c.R), blend(c.G), blend(c.B), 0xff}
	switch darkness := 0xff - theme.Lightness(c); {
	case darkness < faintest:
		return color.NRGBA{}
	case !colored:
		return color.NRGBA{darkness, darkness, darkness, 0xff}
	}
	return c
}
