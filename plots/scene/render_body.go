package scene

import (
	"image/color"
	"math"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

const (
	hollowAlpha = 0.16
	// discThickness, as a share of its width, keeps a disc in sight from the side.
	discThickness = 0.03
)

// screenRadius is about how large a body looks, in pixels.
func (r *renderer) screenRadius(body *Body, at Vector) float64 {
	return r.vectorToScreen(at, r.right.scale(body.halfExtents().maxAbs())).Len()
}

func (r *renderer) drawBody(body *Body, at Vector) {
	rgba, center := r.layout.colorOf(body), r.toScreen(at)
	radius, dot := r.screenRadius(body, at), r.layout.dotRadius(body)*r.area.Unit
	if body.Shape != Dot {
		dot = max(0.75*dot, r.area.Unit) // A true size is exaggerated as little as can be.
	}
	if math.IsNaN(radius) || !r.area.Frame.Expand(2*max(radius, dot)+20).Contains(center) {
		return
	}
	heading := r.vectorToScreen(at, body.Heading.Unit().scale(r.projection.bounds.size().maxAbs()))
	if length := heading.Len(); length > 0 && !r.area.InTerminal() {
		heading = heading.Scale(1 / length)
		if radius <= dot {
			r.drawArrowhead(center, heading.Scale(max(1.9*r.layout.dotRadius(body), 4)), rgba)
			return
		}
		r.drawArrowhead(center.Add(heading.Scale(0.95*radius)), heading.Scale(max(0.85*radius, 4)), rgba)
	}
	switch {
	case r.area.InTerminal() && radius < 2:
		if r.area.Shows(center) {
			r.area.Mark([]geom.Point{center}, plots.Circle, 0, rgba)
		}
	case radius <= dot:
		drawEllipsoid(r.area, ellipsoid{from: center, to: center, shape: ellipse{dot, 0, dot}, rgba: rgba, unlit: r.Flat})
	default:
		r.drawShape(body, at, rgba)
	}
}

// drawArrowhead draws a dart about a point, with its tip at center + nose.
func (r *renderer) drawArrowhead(center, nose geom.Point, rgba color.NRGBA) {
	tail, wing := center.Sub(nose.Scale(0.7)), geom.Pt(-nose.Y, nose.X).Scale(0.6)
	tip, notch := center.Add(nose), center.Sub(nose.Scale(0.3))
	r.area.FillClipped([]geom.Point{tip, tail.Add(wing), notch, tail.Sub(wing)}, rgba)
	if nose.Len() > 6 {
		r.area.FillClipped([]geom.Point{tip, tail.Add(wing), notch}, lighten(rgba, -0.25))
	}
}

// drawRound draws a sphere or a capsule.
func (r *renderer) drawRound(body *Body, at Vector, rgba color.NRGBA) {
	var half Vector
	if body.Shape == Capsule {
		half = body.alongAxis(1, body.Size.Y/2)
	}
	var radii [3]geom.Point
	for axis := range radii {
		radii[axis] = r.vectorToScreen(at, body.alongAxis(axis, body.Radius))
	}
	if r.Flat && r.perspective {
		radii[2] = radii[2].Scale(discThickness)
	}
	b := ellipsoid{from: r.toScreen(at.sub(half)), to: r.toScreen(at.add(half)), shape: ellipseOf(radii[:]...), rgba: rgba, unlit: r.Flat}
	if area := b.shape.determinant(); !(area > 0 && area <= coord.MaxValue) {
		return
	}
	if body.Hollow {
		outline := b.outline(1, geom.Point{})
		r.drawHollow(append(outline, outline[0]), rgba)
		return
	}
	drawEllipsoid(r.area, b)
	if b.shape.radius() < 3 {
		return
	}
	if r.Flat && !r.area.InTerminal() {
		rim := b.outline(1, geom.Point{})
		r.area.Stroke(r.clipped(append(rim, rim[0])), r.pen(lighten(rgba, -0.4), 1))
	}
	if body.Shape != Sphere || body.Axes == [3]Vector{} {
		return
	}
	mark := r.pen(lighten(rgba, -0.6), geom.Clamp(b.shape.radius()/12, 1, 2.5))
	if r.Flat {
		r.area.Stroke(r.clipped([]geom.Point{b.from, b.from.Add(radii[0].Scale(0.96))}), mark)
		return
	}
	// The mark is the equator and one meridian, which seen from the pole is a spoke.
	const steps = 48
	for _, arc := range []struct{ from, through, steps int }{{0, 1, steps}, {2, 0, steps / 2}} {
		var lines [][]geom.Point
		var previous geom.Point
		for i := 0; i <= arc.steps; i++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / steps)
			out := body.alongAxis(arc.from, cos).add(body.alongAxis(arc.through, sin))
			q := b.from.Add(r.vectorToScreen(at, out.scale(0.96*body.Radius)))
			if i > 0 && out.dot(r.back) > flatness {
				lines = r.area.Frame.AppendClipped(lines, previous, q)
			}
			previous = q
		}
		r.area.Stroke(lines, mark)
	}
}

func (r *renderer) drawHollow(outline []geom.Point, rgba color.NRGBA) {
	r.area.FillClipped(outline, theme.Fade(rgba, hollowAlpha))
	edge := r.pen(rgba, 1.2)
	edge.Dash = plots.Dashed
	r.strokeLine(outline, edge)
}

// drawShadows marks the floor straight under each body, without which height cannot be told from distance.
func (r *renderer) drawShadows(floor Plane) {
	const maxShadows, corners = 300, 20
	if r.layout.bodyCount > maxShadows {
		return
	}
	level := [2]int{(r.upAxis + 1) % 3, (r.upAxis + 2) % 3}
	var parts []Body
	for i := range r.Bodies {
		parts = append(parts, r.Bodies[i].parts()...)
	}
	for i := range parts {
		body := &parts[i]
		if body.Hollow || !r.clip.contains(body.Center) {
			continue
		}
		radius, rim := body.Radius, corners
		if least := 0.6 * r.layout.dotRadius(body) / r.magnification(floor.project(body.Center)); body.halfExtents().maxAbs() < least {
			radius = least
		} else if body.sharp() {
			rim = 1
		}
		var spots []geom.Point
		for _, corner := range body.corners() {
			for n := range rim {
				sin, cos := math.Sincos(2 * math.Pi * float64(n) / corners)
				spots = append(spots, geom.Pt(corner.at(level[0])+radius*cos, corner.at(level[1])+radius*sin))
			}
		}
		var outline []Vector
		for _, spot := range geom.ConvexHull(spots) {
			outline = append(outline, floor.project(Vector{}.with(level[0], spot.X).with(level[1], spot.Y)))
		}
		r.area.FillClipped(r.allToScreen(r.clip.clipPolygon(outline)), theme.Fade(theme.Text, 0.16))
	}
}
