package narrowphase

import (
	"cmp"
	"slices"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// Cover is what hides parts of a solid's surface: the other pieces of its body, or the fixed things that it touches.
type Cover interface {
	// Hides takes a point of the surface, and the outward normal there.
	Hides(point, normal vec.Vec3) bool
}

// Surface is the signed distance from a point to something, and the outward normal nearest to the point.
type Surface func(point vec.Vec3) (distance float64, normal vec.Vec3)

// Surface is the solid as one.
func (s *Solid) Surface(point vec.Vec3) (distance float64, normal vec.Vec3) {
	gap := s.gap(s.Axes.Unapply(point.Sub(s.Pos)))
	return gap.Width, s.Axes.Apply(gap.Normal)
}

// Hides reports whether a neighbour covers the part of a surface that has the given normal at a point. That is so at a seam: the
// point is on or in the neighbour, and seen from above the neighbour, the surface faces more nearly the way that the neighbour does.
// A wall that rises from a floor faces the same way from there, so it is not hidden. It looks as far as reach, which must be
// more than bodies sink in, and less than a wall's height.
func Hides(neighbor, surface Surface, point, normal vec.Vec3, reach float64) bool {
	const flush, sameDirection = 1e-6, 1e-10
	if distance, _ := neighbor(point); distance > flush*reach {
		return false
	}
	outside := point.AddScaled(reach, normal)
	distance, up := neighbor(outside)
	_, exposed := surface(outside.AddScaled(reach-distance, up))
	return normal.Dot(up) < exposed.Dot(up)-sameDirection
}

// dropHidden drops the points, from first on, that the Cover of either solid hides. b may be nil.
func dropHidden(a, b *Solid, points []Point, first int) []Point {
	kept := slices.DeleteFunc(points[first:], func(p Point) bool {
		return a.Cover != nil && a.Cover.Hides(p.surfaceOfA().AddScaled(-a.Radius, p.Normal), p.Normal.Neg()) ||
			b != nil && b.Cover != nil && b.Cover.Hides(p.surfaceOfB().AddScaled(b.Radius, p.Normal), p.Normal)
	})
	return points[:first+len(kept)]
}

// exposedManifold takes a pair's manifold, from first on, and leaves out what is hidden. When a corner lands right on a seam, that includes
// the deepest point, since the direction of least overlap is then not that of the surface. The best exposed face takes its place.
func exposedManifold(a, b *Solid, margin float64, points []Point, first int) []Point {
	deepest := slices.MinFunc(points[first:], func(p, q Point) int { return cmp.Compare(p.Gap, q.Gap) }).Gap
	points = dropHidden(a, b, points, first)
	if slices.ContainsFunc(points[first:], func(p Point) bool { return p.Gap == deepest }) {
		return points
	}
	kept := len(points)
	points = onExposedFace(a, b, margin, points)
	if len(points) == kept {
		points = onExposedFace(b, a, margin, points)
		swap(points[kept:])
	}
	if len(points) == kept {
		return points
	}
	return slices.Delete(points, first, kept)
}

// onExposedFace appends the points of a on the face of b that it overlaps least, among those that are not hidden there.
func onExposedFace(a, b *Solid, margin float64, points []Point) []Point {
	const deepest = 0.1 // of the size; beyond that a face is on the far side
	if b.Cover == nil || !b.hasFaces() || a.Radius > 0 {
		return points
	}
	c := convexPair{a: a.from(b.Pos), b: b.from(b.Pos)}
	size, first := 2*b.Shape.Thickness(), len(points)
	if a.hasFaces() {
		size = min(size, 2*a.Shape.Thickness())
	}
	normals := c.b.normals
	if b.isCylinder() {
		normals = []vec.Vec3{b.Axes.Y, b.Axes.Y.Neg()}
	}
	best := -deepest * size
	for _, normal := range normals {
		c.face = axis{normal: normal, gap: c.gapAlong(normal)}
		if c.face.gap <= best || c.face.gap > margin {
			continue
		}
		m := manifold{a: a, b: b, margin: margin, points: points, first: len(points), size: size}
		if a.Shape.Kind() != shape.Point {
			c.addFace(&m)
		} else if c.b.flatFacing(normal).holds(c.a.centre, flush*size) {
			m.add(c.a.centre, normal, c.face.gap, SolidB)
		}
		if found := dropHidden(a, b, m.points, m.first)[m.first:]; len(found) > 0 {
			points = append(points[:first], found...)
			best = c.face.gap
		}
	}
	return points
}

// hasSeamAt reports whether the surface goes on beyond the edge or corner of B at a point, which then acts as a face.
func (s *Solid) hasSeamAt(p *Point) bool {
	const tilt = 0.1
	return s.Cover != nil && s.Cover.Hides(p.OnB, p.Normal.AddScaled(tilt, p.OnB.Sub(s.Pos).Unit()).Unit())
}
