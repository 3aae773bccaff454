package narrowphase

import "github.com/simsh/simsh/engine/vec"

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
