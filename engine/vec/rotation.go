package vec

import (
	"math"

	"github.com/simsh/simsh/internal/portable"
)

// Rotation is a unit quaternion. The zero value is not one: use NoRotation.
type Rotation struct {
	W float64
	V Vec3
}

// NoRotation leaves every vector as it is.
func NoRotation() Rotation { return Rotation{W: 1} }

// Turn is the rotation about a vector by its length in radians, by the right-hand rule.
func Turn(by Vec3) Rotation {
	angle := by.Len()
	if angle == 0 {
		return NoRotation()
	}
	sin, cos := portable.Sincos(angle / 2)
	return Rotation{cos, by.Scale(sin / angle)}
}

// Then is r followed by next.
func (r Rotation) Then(next Rotation) Rotation {
	w := float64(next.W*r.W) - next.V.Dot(r.V)
	v := next.V.Cross(r.V).AddScaled(next.W, r.V).AddScaled(r.W, next.V)
	norm := math.Sqrt(float64(w*w) + v.Len2()) // so that round-off does not add up
	return Rotation{w / norm, v.Div(norm)}
}

// Inverse undoes r.
func (r Rotation) Inverse() Rotation { return Rotation{r.W, r.V.Neg()} }

// AxisAngle is the unit axis and the angle about it, from −π to π. The axis is the one whose components add up
// to more than zero, so that a turn about z is always given about z. With no rotation the axis is z.
func (r Rotation) AxisAngle() (axis Vec3, angle float64) {
	if r.V == (Vec3{}) {
		return Vec3{Z: 1}, 0
	}
	side := math.Copysign(1, r.V.X+r.V.Y+r.V.Z)
	return r.V.Unit().Scale(side), 2 * side * math.Copysign(portable.Atan2(r.V.Len(), math.Abs(r.W)), r.W)
}

// Matrix has as its columns where the rotation takes the three axes.
func (r Rotation) Matrix() Mat3 {
	w, x, y, z := r.V.Scale(r.W), r.V.Scale(r.V.X), r.V.Scale(r.V.Y), r.V.Scale(r.V.Z)
	return Mat3{
		Vec3{1 - 2*(y.Y+z.Z), 2 * (x.Y + w.Z), 2 * (x.Z - w.Y)},
		Vec3{2 * (x.Y - w.Z), 1 - 2*(x.X+z.Z), 2 * (y.Z + w.X)},
		Vec3{2 * (x.Z + w.Y), 2 * (y.Z - w.X), 1 - 2*(x.X+y.Y)},
	}
}

// Mat3 is a matrix, by columns.
type Mat3 struct{ X, Y, Z Vec3 }

// Identity is the matrix that changes nothing.
func Identity() Mat3 { return Mat3{Vec3{X: 1}, Vec3{Y: 1}, Vec3{Z: 1}} }

// Column is column 0, 1 or 2.
func (m *Mat3) Column(axis int) Vec3 {
	switch axis {
	case 0:
		return m.X
	case 1:
		return m.Y
	}
	return m.Z
}

// Apply is m·v.
func (m *Mat3) Apply(v Vec3) Vec3 {
	return Vec3{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Unapply is mᵀ·v, which undoes Apply if m is a rotation.
func (m *Mat3) Unapply(v Vec3) Vec3 { return Vec3{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// Times is m·other.
func (m *Mat3) Times(other *Mat3) Mat3 {
	return Mat3{m.Apply(other.X), m.Apply(other.Y), m.Apply(other.Z)}
}

// Transposed is mᵀ.
func (m *Mat3) Transposed() Mat3 {
	return Mat3{Vec3{m.X.X, m.Y.X, m.Z.X}, Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Stretch is m·diag(by)·mᵀ: the map that scales along each column of a rotation.
func (m *Mat3) Stretch(by Vec3) Mat3 {
	scaled := Mat3{m.X.Scale(by.X), m.Y.Scale(by.Y), m.Z.Scale(by.Z)}
	return Mat3{scaled.Apply(Vec3{m.X.X, m.Y.X, m.Z.X}), scaled.Apply(Vec3{m.X.Y, m.Y.Y, m.Z.Y}), scaled.Apply(Vec3{m.X.Z, m.Y.Z, m.Z.Z})}
}

// Across is a unit vector at right angles to a, which must not be zero. It is in the x-y plane unless a is near z.
func (a Vec3) Across() Vec3 {
	if math.Abs(a.Z) > 3*(math.Abs(a.X)+math.Abs(a.Y)) {
		return Vec3{X: a.Z, Z: -a.X}.Unit()
	}
	return Vec3{X: -a.Y, Y: a.X}.Unit()
}
