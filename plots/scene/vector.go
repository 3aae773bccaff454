package scene

import (
	"math"

	"github.com/simsh/simsh/plots/internal/coord"
)

// Vector is a place or a direction in a scene.
type Vector struct{ X, Y, Z float64 }

func (v Vector) add(w Vector) Vector    { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }
func (v Vector) sub(w Vector) Vector    { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func (v Vector) scale(k float64) Vector { return Vector{k * v.X, k * v.Y, k * v.Z} }
func (v Vector) dot(w Vector) float64   { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }
func (v Vector) length() float64        { return math.Hypot(math.Hypot(v.X, v.Y), v.Z) }
func (v Vector) abs() Vector            { return Vector{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }
func (v Vector) maxAbs() float64        { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }
func (v Vector) drawable() bool         { return v.maxAbs() <= coord.MaxValue }

func (v Vector) cross(w Vector) Vector {
	return Vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Distance is the length of v − w.
func (v Vector) Distance(w Vector) float64 { return v.sub(w).length() }

// Unit has length 1, but leaves the zero vector as it is.
func (v Vector) Unit() Vector {
	if length := v.length(); length > 0 {
		return Vector{v.X / length, v.Y / length, v.Z / length}
	}
	return v
}

func (v Vector) lerp(w Vector, share float64) Vector { return v.add(w.sub(v).scale(share)) }

// perpendiculars are two unit vectors that are perpendicular to a unit vector and to each other.
func (v Vector) perpendiculars() (u, w Vector) {
	u = v.cross(unitAlong(0))
	if u.length() < 0.5 {
		u = v.cross(unitAlong(1))
	}
	u = u.Unit()
	return u, v.cross(u)
}

// at is the component along axis 0, 1 or 2.
func (v Vector) at(axis int) float64 { return [3]float64{v.X, v.Y, v.Z}[axis] }

func (v Vector) with(axis int, value float64) Vector {
	parts := [3]float64{v.X, v.Y, v.Z}
	parts[axis] = value
	return Vector{parts[0], parts[1], parts[2]}
}

func unitAlong(axis int) Vector { return Vector{}.with(axis, 1) }

// aabb is a box in a scene, with its sides along the axes.
type aabb struct{ low, high Vector }

func emptyAABB() aabb {
	far := math.Inf(1)
	return aabb{Vector{far, far, far}, Vector{-far, -far, -far}}
}

func (r aabb) empty() bool    { return r.low.X > r.high.X }
func (r aabb) size() Vector   { return r.high.sub(r.low) }
func (r aabb) center() Vector { return r.low.lerp(r.high, 0.5) }

func (r *aabb) include(v Vector) {
	if v.drawable() {
		r.low = Vector{min(r.low.X, v.X), min(r.low.Y, v.Y), min(r.low.Z, v.Z)}
		r.high = Vector{max(r.high.X, v.X), max(r.high.Y, v.Y), max(r.high.Z, v.Z)}
	}
}

func (r *aabb) set(axis int, low, high float64) {
	r.low, r.high = r.low.with(axis, low), r.high.with(axis, high)
}

func (r aabb) contains(v Vector) bool {
	return v.X >= r.low.X && v.X <= r.high.X && v.Y >= r.low.Y && v.Y <= r.high.Y && v.Z >= r.low.Z && v.Z <= r.high.Z
}

// corner is the one that lies farthest in a direction.
func (r aabb) corner(direction Vector) Vector {
	corner := r.low
	for axis := range 3 {
		if direction.at(axis) > 0 {
			corner = corner.with(axis, r.high.at(axis))
		}
	}
	return corner
}

// sides are the six planes that hold the region, each facing inwards: low then high, for x, y and z.
func (r aabb) sides() (sides [6]Plane) {
	for axis := range 3 {
		sides[2*axis], sides[2*axis+1] = Plane{r.low, unitAlong(axis)}, Plane{r.high, unitAlong(axis).scale(-1)}
	}
	return sides
}

// distance is how far in front of the plane a point lies.
func (p Plane) distance(v Vector) float64 { return v.sub(p.Point).dot(p.Normal) }

func (p Plane) project(v Vector) Vector { return v.sub(p.Normal.scale(p.distance(v))) }

func (p Plane) crossing(v, w Vector) Vector {
	return v.lerp(w, p.distance(v)/(p.distance(v)-p.distance(w)))
}

// clipPolygon keeps the part of a convex polygon that is in the region.
func (r aabb) clipPolygon(polygon []Vector) []Vector {
	for _, side := range r.sides() {
		var kept []Vector
		for i, w := range polygon {
			if v := polygon[(i+len(polygon)-1)%len(polygon)]; (side.distance(v) < 0) != (side.distance(w) < 0) {
				kept = append(kept, side.crossing(v, w))
			}
			if side.distance(w) >= 0 {
				kept = append(kept, w)
			}
		}
		polygon = kept
	}
	return polygon
}

func (r aabb) clipSegment(v, w Vector) (from, to Vector, visible bool) {
	if r.contains(v) && r.contains(w) {
		return v, w, true
	}
	for _, side := range r.sides() {
		switch vOut, wOut := side.distance(v) < 0, side.distance(w) < 0; {
		case vOut && wOut:
			return v, w, false
		case vOut:
			v = side.crossing(w, v)
		case wOut:
			w = side.crossing(v, w)
		}
	}
	return v, w, v.drawable() && w.drawable()
}
