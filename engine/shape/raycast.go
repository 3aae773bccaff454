package shape

import (
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// RayCast is where a ray along a unit direction enters the shape within length, and the normal there.
// One that starts inside hits only if it is going deeper.
func (s *Shape) RayCast(origin, direction vec.Vec3, length float64) (distance float64, normal vec.Vec3, hit bool) {
	if s.IsRoundedBox() {
		path := geometry.Path{Degree: 1}
		path.Terms[0], path.Terms[1] = origin, direction.Scale(length)
		theta, hit := s.box.Enters(&path)
		return theta * length, s.box.Gap(path.At(theta)).Normal, hit
	}
	if s.Pieces() == nil {
		return s.castAtConvex(origin, direction, length)
	}
	for i := range s.pieces {
		p := &s.pieces[i]
		if at, facing, met := p.RayCast(p.Axes.Unapply(origin.Sub(p.Pos)), p.Axes.Unapply(direction), length); met {
			distance, length = at, at
			normal = p.Axes.Apply(facing)
			hit = true
		}
	}
	return distance, normal, hit
}

// castAtConvex is Newton's method on the distance, which is convex along the ray, and so never steps past the surface.
func (s *Shape) castAtConvex(origin, direction vec.Vec3, length float64) (distance float64, normal vec.Vec3, hit bool) {
	const mostSteps, roundOff = 200, 1e-15
	touching := roundOff * (origin.Len() + s.BoundingRadius())
	for step := 0; step < mostSteps && distance <= length; step++ {
		gap := s.Gap(origin.AddScaled(distance, direction))
		closing := -gap.Normal.Dot(direction)
		switch {
		case gap.Width <= touching && step > 0 && closing <= 0: // on an edge, whose other face has been chosen
			return distance, normal, true
		case closing <= 0:
			return 0, normal, false
		case gap.Width <= touching:
			return distance, gap.Normal, true
		}
		distance += gap.Width / closing
		normal = gap.Normal
	}
	return 0, normal, false
}
