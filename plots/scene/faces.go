package scene

import (
	"image/color"
	"slices"

	"github.com/simsh/simsh/plots/internal/geom"
)

// This file draws the bodies that have sharp edges.

// cylinderSides is enough to show no facets on a cylinder that fills a picture.
const cylinderSides = 72

// face is a side of a body in its place, with its corners and the first again.
type face struct {
	Plane
	corners []Vector
}

func newFace(normal Vector, corners ...Vector) face {
	return face{Plane{corners[0], normal.Unit()}, append(corners, corners[0])}
}

// faces are those of a body with sharp edges that is no compound. A cylinder's two ends come last.
func (b *Body) faces(at Vector) (faces []face) {
	switch b.Shape {
	case Plate:
		outline := b.vertices(at)
		return []face{newFace(b.alongAxis(2, 1), outline...), newFace(b.alongAxis(2, -1), outline...)}
	case Hull:
		vertices := b.vertices(at)
		for _, f := range b.Geometry.Faces {
			faces = append(faces, newFace(b.turned(f.Normal), f.pick(vertices)...))
		}
	case Cylinder:
		low, high := b.rims(at, cylinderSides)
		for i := range low {
			next := (i + 1) % len(low)
			faces = append(faces, newFace(low[i].lerp(high[next], 0.5).sub(at), low[i], high[i], high[next], low[next]))
		}
		faces = append(faces, newFace(b.alongAxis(1, -1), low...), newFace(b.alongAxis(1, 1), high...))
	default:
		half := func(axis int) Vector { return b.alongAxis(axis%3, b.Size.at(axis%3)/2) }
		for side := range 6 {
			axis, sign := side/2, float64(side%2*2-1)
			middle, u, v := at.add(half(axis).scale(sign)), half(axis+1), half(axis+2)
			faces = append(faces, newFace(b.alongAxis(axis, sign), middle.add(u).add(v), middle.sub(u).add(v), middle.sub(u).sub(v), middle.add(u).sub(v)))
		}
	}
	return faces
}

func (r *renderer) visibleFaces(body *Body, at Vector) []face {
	return slices.DeleteFunc(body.faces(at), func(f face) bool { return !r.faces(f.Plane) })
}

// lit is the colour of a face in the light.
func (r *renderer) lit(rgba color.NRGBA, normal Vector) color.NRGBA {
	return lighten(rgba, brightness(Vector{normal.dot(r.right), normal.dot(r.up), normal.dot(r.back)}))
}

func (r *renderer) drawFace(body *Body, f face, rgba color.NRGBA) {
	outline, fill := r.allToScreen(f.corners), lighten(rgba, 0.1)
	if r.perspective {
		fill = r.lit(rgba, f.Normal)
	}
	switch {
	case body.Hollow:
		r.drawHollow(outline, rgba)
	case r.area.InTerminal():
		r.strokeLine(outline, r.pen(rgba, 1))
	default:
		r.area.FillClipped(outline, fill)
		r.strokeLine(outline, r.pen(lighten(rgba, -0.4), 1))
	}
}

// drawCylinder marks one that can turn with a line along its side, and a spoke to that line on each end.
func (r *renderer) drawCylinder(body *Body, at Vector, rgba color.NRGBA) {
	low, high := body.rims(at, cylinderSides)
	outline := geom.ConvexHull(r.allToScreen(slices.Concat(low, high)))
	if len(outline) < 3 {
		return
	}
	outline = append(outline, outline[0])
	faces := body.faces(at)
	sides, ends := faces[:cylinderSides], faces[cylinderSides:]
	switch {
	case body.Hollow:
		r.drawHollow(outline, rgba)
		return
	case r.area.InTerminal():
		r.strokeLine(outline, r.pen(rgba, 1))
	default:
		r.area.FillClipped(outline, rgba)
		for _, side := range sides {
			if r.faces(side.Plane) {
				// The stroke closes the hairline that antialiasing leaves between two strips.
				strip, shade := r.allToScreen(side.corners), r.lit(rgba, side.Normal)
				r.area.FillClipped(strip, shade)
				r.area.Stroke(r.clipped(strip[:2]), r.pen(shade, 1))
			}
		}
		r.strokeLine(outline, r.pen(lighten(rgba, -0.4), 1))
	}
	radius := r.vectorToScreen(at, r.right.scale(body.Size.X/2)).Len()
	mark := r.pen(lighten(rgba, -0.6), geom.Clamp(radius/12, 1, 2.5))
	drawMark := func(on face, from, to Vector) {
		if r.faces(on.Plane) && radius >= 3 && body.Axes != [3]Vector{} {
			r.area.Stroke(r.clipped(r.allToScreen([]Vector{from, to})), mark)
		}
	}
	drawMark(sides[0], low[0], high[0])
	for _, end := range ends {
		if r.faces(end.Plane) {
			r.drawFace(body, end, rgba)
		}
		drawMark(end, end.corners[0].lerp(end.corners[cylinderSides/2], 0.5), end.corners[0])
	}
}
