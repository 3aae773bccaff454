package scene

import (
	"image/color"
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// ellipse is the symmetric matrix that takes the unit circle to an ellipse.
type ellipse struct{ xx, xy, yy float64 }

// ellipseOf is the outline of the ellipsoid that has these radii, as they look on a surface.
//
//	E = √S = (S + √|S|·I) / √(tr S + 2√|S|),  S = Σ r rᵀ
func ellipseOf(radii ...geom.Point) ellipse {
	var s ellipse
	for _, r := range radii {
		s = ellipse{s.xx + r.X*r.X, s.xy + r.X*r.Y, s.yy + r.Y*r.Y}
	}
	root := math.Sqrt(max(s.determinant(), 0))
	norm := math.Sqrt(s.xx + s.yy + 2*root)
	return ellipse{(s.xx + root) / norm, s.xy / norm, (s.yy + root) / norm}
}

func (e ellipse) determinant() float64          { return e.xx*e.yy - e.xy*e.xy }
func (e ellipse) radius() float64               { return (e.xx + e.yy) / 2 }
func (e ellipse) apply(p geom.Point) geom.Point { return geom.Pt(e.xx*p.X+e.xy*p.Y, e.xy*p.X+e.yy*p.Y) }

func (e ellipse) inverse() ellipse {
	d := e.determinant()
	return ellipse{e.yy / d, -e.xy / d, e.xx / d}
}

// ellipsoid is a lit ellipse, swept from one point to another if it is a capsule.
type ellipsoid struct {
	from, to geom.Point
	shape    ellipse
	rgba     color.NRGBA
	// unlit gives it one colour all over.
	unlit bool
}

// lightDirection is the direction of the light, to the viewer's right, up and back.
func lightDirection() Vector { return Vector{-0.38, 0.56, 0.736} }

// brightness is how far a surface with this normal, as the viewer sees it, is from its own colour: −1 is black and 1 white.
func brightness(normal Vector) float64 { return 0.7*max(normal.dot(lightDirection()), 0) - 0.45 }

func lighten(c color.NRGBA, light float64) color.NRGBA {
	goal := 0.0
	if light > 0 {
		goal = 0xff
	}
	mix := func(v uint8) uint8 { return uint8(float64(v) + (goal-float64(v))*math.Abs(light) + 0.5) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), c.A}
}

// shade is the ellipsoid's colour where its normal has this cosine with the light: matt, with a soft highlight.
func (b *ellipsoid) shade(cosine float64) color.NRGBA {
	cosine = geom.Clamp(cosine, 0, 1)
	gloss := cosine * cosine
	gloss *= gloss
	gloss *= gloss
	return lighten(b.rgba, 0.5*cosine-0.38+0.35*gloss*gloss)
}

// outline is the ellipsoid's edge, shrunk to a share of its size and moved by so many of its radii.
func (b *ellipsoid) outline(share float64, shift geom.Point) []geom.Point {
	half := int(geom.Clamp(2.5*math.Sqrt(share*b.shape.radius())+1, 4, 180))
	along := b.shape.inverse().apply(b.to.Sub(b.from))
	start := math.Atan2(along.Y, along.X) - math.Pi/2
	points := make([]geom.Point, 0, 2*half+2)
	for n, end := range [2]geom.Point{b.to, b.from} {
		for i := range half + 1 {
			sin, cos := math.Sincos(start + math.Pi*(float64(n)+float64(i)/float64(half)))
			if i < half || b.from != b.to {
				points = append(points, end.Add(b.shape.apply(geom.Pt(cos, sin).Scale(share).Add(shift))))
			}
		}
	}
	return points
}

// drawEllipsoid shades each pixel of a picture. Other surfaces get rings, each nearer the light.
func drawEllipsoid(a *coord.Area, b ellipsoid) {
	if r, ok := a.Surface.(*surface.Raster); ok {
		shadeEllipsoid(r, b, a.Frame)
		return
	}
	rings := int(geom.Clamp(b.shape.radius()*0.7, 1, 16))
	if rings == 1 || a.InTerminal() || b.unlit {
		a.FillClipped(b.outline(1, geom.Point{}), b.rgba)
		return
	}
	for i := range rings {
		inward := float64(i) / float64(rings)
		shift := geom.Pt(lightDirection().X, -lightDirection().Y).Scale(inward * 0.9)
		a.FillClipped(b.outline(1-inward, shift), b.shade(1-(1-inward)*(1-inward)*0.85))
	}
}

func shadeEllipsoid(r *surface.Raster, b ellipsoid, frame geom.Rect) {
	reach := b.shape.radius()*2 + 1
	if b.shape.xy == 0 {
		reach = max(b.shape.xx, b.shape.yy) + 1
	}
	outer := geom.RectBetween(b.from, b.to).Expand(reach)
	pixel := func(p geom.Point) (x, y int) {
		p = frame.Nearest(p).Scale(r.Scale)
		return min(max(int(p.X+0.5), 0), r.Picture.Rect.Dx()), min(max(int(p.Y+0.5), 0), r.Picture.Rect.Dy())
	}
	left, top := pixel(geom.Pt(outer.Left, outer.Top))
	right, bottom := pixel(geom.Pt(outer.Right, outer.Bottom))
	toUnit, radius := b.shape.inverse(), b.shape.radius()*r.Scale
	along := toUnit.apply(b.to.Sub(b.from))
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			u := toUnit.apply(geom.Pt(float64(x)+0.5, float64(y)+0.5).Scale(1 / r.Scale).Sub(b.from))
			if along != (geom.Point{}) {
				u = u.Sub(along.Scale(geom.Clamp(u.Dot(along)/along.Dot(along), 0, 1)))
			}
			square := u.Dot(u)
			cover := min((1-math.Sqrt(square))*radius+0.5, 1)
			if !(cover > 0) {
				continue
			}
			rgba := b.rgba
			if radius > 2 && !b.unlit {
				rgba = b.shade(Vector{u.X, -u.Y, math.Sqrt(max(1-square, 0))}.dot(lightDirection()))
			}
			old := r.Picture.Pix[r.Picture.PixOffset(x, y):][:3]
			for channel, value := range [3]uint8{rgba.R, rgba.G, rgba.B} {
				old[channel] = uint8(float64(old[channel]) + (float64(value)-float64(old[channel]))*cover + 0.5)
			}
		}
	}
}
