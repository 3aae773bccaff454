package scene

import (
	"cmp"
	"math"
)

// Shape is a kind of body.
type Shape int

// The shapes. A Dot has no size in the scene, and a Capsule lies along its y axis.
const (
	Dot Shape = iota
	Sphere
	Box
	Capsule
)

// alongAxis is a length along one of the body's own axes, as a vector of the scene, turned and dented.
func (s *Body) alongAxis(axis int, length float64) Vector {
	v := s.Axes[axis]
	if v == (Vector{}) {
		v = unitAlong(axis)
	}
	return Vector{v.X * (1 - s.Dent.X), v.Y * (1 - s.Dent.Y), v.Z * (1 - s.Dent.Z)}.scale(length)
}

// halfExtents is how far the body extends from its centre along each of the scene's axes.
func (s *Body) halfExtents() Vector {
	return Vector{s.support(Vector{X: 1}), s.support(Vector{Y: 1}), s.support(Vector{Z: 1})}
}

func (s *Body) support(direction Vector) (reach float64) {
	if s.Shape == Sphere || s.Shape == Capsule {
		reach = s.Radius
	}
	for axis := range 3 {
		if s.straight(axis) {
			reach += math.Abs(s.alongAxis(axis, s.Size.at(axis)/2).dot(direction))
		}
	}
	return reach
}

// straight reports whether the body has edges along one of its own axes.
func (s *Body) straight(axis int) bool { return s.Shape == Box || s.Shape == Capsule && axis == 1 }

// corners are a box's eight, the two ends of a capsule's straight part, or else the centre.
func (s *Body) corners() []Vector {
	corners := []Vector{s.Center}
	for axis := range 3 {
		if s.straight(axis) {
			half := s.alongAxis(axis, s.Size.at(axis)/2)
			for i, corner := range corners {
				corners = append(corners, corner.add(half))
				corners[i] = corner.sub(half)
			}
		}
	}
	return corners
}

// thickness is the body's least width. A flat box has none along z.
func (s *Body) thickness() float64 {
	if s.Shape == Box {
		return min(s.Size.X, s.Size.Y, cmp.Or(s.Size.Z, s.Size.X))
	}
	return 2 * s.Radius
}

// tilted reports whether the body has an edge that is neither along an axis of the scene nor square to it.
func (s *Body) tilted(axis int) bool {
	const slight = 1e-3 // less than a pixel
	for own, direction := range s.Axes {
		if along := math.Abs(direction.at(axis)); s.straight(own) && along > slight && along < 1-slight {
			return true
		}
	}
	return false
}
