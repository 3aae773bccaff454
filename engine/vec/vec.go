// Package vec is the three-dimensional vector of positions, velocities and forces.
//
// Its results have the same bits on every processor. For that, each product that may meet a sum is written float64(x*y),
// which keeps the compiler from fusing the two. Fused, the cross product of a vector with itself is not zero.
package vec

import (
	"math"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/internal/portable"
)

// Vec3 is a vector. It is a struct because Go keeps structs, but not arrays, in registers.
type Vec3 struct{ X, Y, Z float64 }

// XY is a vector in the x-y plane.
func XY(x, y float64) Vec3 { return Vec3{X: x, Y: y} }

// XYZ is the vector with the given components.
func XYZ(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Polar is the vector in the x-y plane with the given length, at angle radians anticlockwise from the x axis.
func Polar(length, angle float64) Vec3 {
	sin, cos := portable.Sincos(angle)
	return Vec3{X: float64(length * cos), Y: float64(length * sin)}
}

// Add is a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub is a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale is s·a.
func (a Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)}
}

// Div is a/s.
func (a Vec3) Div(s float64) Vec3 { return Vec3{a.X / s, a.Y / s, a.Z / s} }

// Neg is −a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// AddScaled is a + s·b.
func (a Vec3) AddScaled(s float64, b Vec3) Vec3 {
	return Vec3{a.X + float64(s*b.X), a.Y + float64(s*b.Y), a.Z + float64(s*b.Z)}
}

// Dot is the scalar product.
func (a Vec3) Dot(b Vec3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross is the vector product a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{float64(a.Y*b.Z) - float64(a.Z*b.Y), float64(a.Z*b.X) - float64(a.X*b.Z), float64(a.X*b.Y) - float64(a.Y*b.X)}
}

// Len2 is the square of the length.
func (a Vec3) Len2() float64 { return a.Dot(a) }

// Len is the length, right even where its square overflows or underflows.
func (a Vec3) Len() float64 {
	square := a.Len2()
	if square > 1e-290 && square < 1e290 {
		return math.Sqrt(square)
	}
	scale := 0x1p600 // A power of two changes no digits.
	if square > 1 {
		scale = 0x1p-600
	}
	return math.Sqrt(a.Scale(scale).Len2()) / scale
}

// Unit is a scaled to length 1. The zero vector stays zero, so that a drag law needs no special case at rest.
func (a Vec3) Unit() Vec3 {
	length := a.Len()
	switch {
	case length == 0:
		return Vec3{}
	case length < 0x1p-1022: // A subnormal length has too few digits.
		return a.Scale(0x1p600).Unit()
	case length > math.MaxFloat64 && a.Finite():
		return a.Scale(0.5).Unit()
	}
	return a.Div(length)
}

// Limit is a, shortened to the given length if it is longer.
func (a Vec3) Limit(length float64) Vec3 {
	if own := a.Len(); own > length {
		return a.Scale(length / own)
	}
	return a
}

// Angle is the direction in the x-y plane, anticlockwise from the x axis, in [−π, π].
func (a Vec3) Angle() float64 {
	// Negation leaves zeros with a sign, which prints as none but would turn π into −π. Adding 0 drops it.
	return portable.Atan2(a.Y+0, a.X+0)
}

// AngleTo is the angle between a and b, in [0, π]. It is 0 if either is zero.
func (a Vec3) AngleTo(b Vec3) float64 {
	a, b = a.nearUnit(), b.nearUnit()
	cross := Vec3{productDifference(a.Y, b.Z, a.Z, b.Y), productDifference(a.Z, b.X, a.X, b.Z), productDifference(a.X, b.Y, a.Y, b.X)}
	return portable.Atan2(cross.Len(), a.Dot(b)+0)
}

// nearUnit scales a by a power of two, which changes no digits, so that products neither overflow nor underflow.
func (a Vec3) nearUnit() Vec3 {
	_, power := math.Frexp(max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)))
	return Vec3{math.Ldexp(a.X, -power), math.Ldexp(a.Y, -power), math.Ldexp(a.Z, -power)}
}

// productDifference is a·b − c·d to full precision, even where the products nearly cancel (Kahan).
func productDifference(a, b, c, d float64) float64 {
	rounded := float64(c * d)
	return math.FMA(a, b, -rounded) - math.FMA(c, d, -rounded)
}

// Rotate turns a about axis, which must not be zero, by the right-hand rule.
//
//	a' = a cos θ + (k × a) sin θ + k (k·a)(1 − cos θ),  k the unit axis (Rodrigues)
func (a Vec3) Rotate(angle float64, axis Vec3) Vec3 {
	k := axis.Unit()
	sin, cos := portable.Sincos(angle)
	return a.Scale(cos).AddScaled(sin, k.Cross(a)).AddScaled(k.Dot(a)*(1-cos), k)
}

// Abs has the magnitude of each component.
func (a Vec3) Abs() Vec3 { return Vec3{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min has the lesser of each pair of components.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max has the greater of each pair of components.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// At is the component along axis 0 (x), 1 (y) or 2 (z).
func (a Vec3) At(axis int) float64 {
	switch axis {
	case 0:
		return a.X
	case 1:
		return a.Y
	}
	return a.Z
}

// With is a with the component along axis 0 (x), 1 (y) or 2 (z) replaced.
func (a Vec3) With(axis int, value float64) Vec3 {
	switch axis {
	case 0:
		a.X = value
	case 1:
		a.Y = value
	default:
		a.Z = value
	}
	return a
}

// Finite reports whether no component is NaN or infinite.
func (a Vec3) Finite() bool { return a.X*0+a.Y*0+a.Z*0 == 0 }

// String is the vector as a script would write it.
func (a Vec3) String() string {
	return "vec(" + format(a.X) + ", " + format(a.Y) + ", " + format(a.Z) + ")"
}

// format writes a number as Lua does, but −0 as 0.
func format(x float64) string {
	if x == 0 {
		return "0"
	}
	return english.Float(x, 'g', 14)
}
