package scene

import "math"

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
