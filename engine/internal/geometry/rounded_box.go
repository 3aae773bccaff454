package geometry

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// RoundedBox is the points within Radius of a box about the origin. It covers points, spheres and boxes, and two
// such shapes touch when the offset between their centres is on the surface of their Sum.
type RoundedBox struct {
	Half   vec.Vec3 // half the box's sides
	Radius float64
}

// Sum is the Minkowski sum.
func (s RoundedBox) Sum(other RoundedBox) RoundedBox {
	return RoundedBox{s.Half.Add(other.Half), s.Radius + other.Radius}
}

// Reach is how far the shape extends along a unit vector.
func (s RoundedBox) Reach(direction vec.Vec3) float64 { return s.Radius + s.Half.Dot(direction.Abs()) }

// Extent is the shape's reach along each axis.
func (s RoundedBox) Extent() vec.Vec3 { return s.Half.Add(vec.XYZ(s.Radius, s.Radius, s.Radius)) }

// Gap is how a point lies relative to a surface.
type Gap struct {
	Width  float64  // negative inside
	Normal vec.Vec3 // outwards
	Curl   vec.Vec3 // on each axis, 1/(radius of the surface through the point) if it curves that way, else 0
}

// Bend is the rate at which sliding at the given velocity opens the gap, with no acceleration:
//
//	gap″ = normal·a + (|v|² − (normal·v)²)/r,  v taken along the axes about which the surface curves
func (g Gap) Bend(velocity vec.Vec3) float64 {
	v := velocity.AddScaled(-g.Normal.Dot(velocity), g.Normal)
	return g.Curl.X*v.X*v.X + g.Curl.Y*v.Y*v.Y + g.Curl.Z*v.Z*v.Z
}

// Gap is the gap between the shape and a point. At the very centre of a sphere, up is out.
func (s RoundedBox) Gap(point vec.Vec3) Gap {
	if s.Half == (vec.Vec3{}) {
		distance := point.Len()
		if distance == 0 {
			return Gap{Width: -s.Radius, Normal: vec.XY(0, 1)}
		}
		return Gap{distance - s.Radius, point.Div(distance), vec.XYZ(1, 1, 1).Div(distance)}
	}
	outside, corner, count := s.region(point)
	if count == 0 {
		normal := s.nearestFace(point)
		return Gap{Width: normal.Dot(point) - s.Reach(normal), Normal: normal}
	}
	offset := mask(point.Sub(corner), outside)
	distance := offset.Len()
	gap := Gap{Width: distance - s.Radius, Normal: offset.Div(distance)}
	if count > 1 {
		gap.Curl = outside.Div(distance)
	}
	return gap
}

// region has 1 for each axis along which the point is beyond the box, with the corner on the point's side.
func (s RoundedBox) region(point vec.Vec3) (outside, corner vec.Vec3, count int) {
	beyond := func(x, half float64) (outside, corner float64) {
		if x > half {
			return 1, half
		} else if x < -half {
			return 1, -half
		}
		return 0, 0
	}
	outside.X, corner.X = beyond(point.X, s.Half.X)
	outside.Y, corner.Y = beyond(point.Y, s.Half.Y)
	outside.Z, corner.Z = beyond(point.Z, s.Half.Z)
	return outside, corner, int(outside.X + outside.Y + outside.Z)
}

// nearestFace is the normal of the face nearest to a point in the box. A flat box has no faces across its plane.
func (s RoundedBox) nearestFace(point vec.Vec3) (normal vec.Vec3) {
	least := math.Inf(1)
	for axis := range 3 {
		if depth := s.Half.At(axis) - math.Abs(point.At(axis)); depth < least && s.Half.At(axis) > 0 {
			least, normal = depth, vec.Vec3{}.With(axis, math.Copysign(1, point.At(axis)))
		}
	}
	return normal
}

func mask(v, by vec.Vec3) vec.Vec3 { return vec.XYZ(v.X*by.X, v.Y*by.Y, v.Z*by.Z) }

// Sinks is the first θ at which normal·path goes below level, or below its start if that is lower.
func Sinks(path *Path, normal vec.Vec3, level float64) (float64, bool) {
	height := path.along(normal, level)
	return height.firstDip()
}

// Enters is the first θ at which the path goes into the shape, or deeper if it starts inside.
func (s RoundedBox) Enters(path *Path) (float64, bool) { return s.crosses(path, false) }

// Leaves is the first θ at which the path goes out of the shape, or farther if it starts outside.
func (s RoundedBox) Leaves(path *Path) (float64, bool) { return s.crosses(path, true) }

// crosses splits the path where it passes the planes of the box's faces. Over each part one face, edge or
// corner is the nearest, and the distance to that is a polynomial.
func (s RoundedBox) crosses(path *Path, outwards bool) (float64, bool) {
	if s.Half == (vec.Vec3{}) {
		return crossesSphere(*path, s.Radius, outwards)
	}
	var room [6*MaxDegree + 2]float64
	cuts := room[:0]
	for axis := range 3 {
		for _, side := range [...]float64{-1, 1} {
			height := path.along(vec.Vec3{}.With(axis, side), s.Half.At(axis))
			height.trim()
			roots := height.roots()
			cuts = append(cuts, roots.at[:roots.count]...)
		}
	}
	slices.Sort(cuts)
	from := 0.0
	for _, to := range append(cuts, 1) {
		if to == from {
			continue
		}
		part := *path
		part.Clip(from, to-from)
		if theta, found := s.crossesFeature(&part, outwards); found {
			return from + theta*(to-from), true
		}
		from = to
	}
	return 0, false
}

func (s RoundedBox) crossesFeature(part *Path, outwards bool) (float64, bool) {
	outside, corner, count := s.region(part.At(0.5))
	switch {
	case count == 0 && outwards:
		return 0, false
	case count == 0:
		normal := s.nearestFace(part.Terms[0])
		return Sinks(part, normal, s.Reach(normal))
	case count == 1:
		normal := mask(part.At(0.5), outside).Unit()
		if outwards {
			return Sinks(part, normal.Neg(), -s.Reach(normal))
		}
		return Sinks(part, normal, s.Reach(normal))
	}
	part.Terms[0] = part.Terms[0].Sub(corner)
	for k := range part.Degree + 1 {
		part.Terms[k] = mask(part.Terms[k], outside)
	}
	return crossesSphere(*part, s.Radius, outwards)
}

func crossesSphere(path Path, radius float64, outwards bool) (float64, bool) {
	// From afar a small radius is lost in the round-off of distance², so the path is first followed
	// to a sphere that is small against the distance but not that small.
	const far = 1e4
	from := 0.0
	for distance := path.Terms[0].Len(); !outwards && distance > far*radius; distance /= far / 10 {
		excess := path.excess(distance / (far / 10))
		theta, found := excess.firstDip()
		if !found || radius == 0 {
			return 0, false
		}
		path.Clip(theta, 1-theta)
		from += theta * (1 - from)
	}
	excess := path.excess(radius)
	if outwards {
		excess.negate()
	}
	theta, found := excess.firstDip()
	return from + theta*(1-from), found
}
