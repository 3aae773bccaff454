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

// distance is how far in front of the plane a point lies.
func (p Plane) distance(v Vector) float64 { return v.sub(p.Point).dot(p.Normal) }

func (p Plane) project(v Vector) Vector { return v.sub(p.Normal.scale(p.distance(v))) }

func (p Plane) crossing(v, w Vector) Vector {
	return v.lerp(w, p.distance(v)/(p.distance(v)-p.distance(w)))
}
