package broadphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// Box is an axis-aligned box.
type Box struct{ Low, High vec.Vec3 }

// Overlaps reports whether two boxes share a point.
func (b *Box) Overlaps(other *Box) bool {
	return b.Low.X <= other.High.X && other.Low.X <= b.High.X &&
		b.Low.Y <= other.High.Y && other.Low.Y <= b.High.Y &&
		b.Low.Z <= other.High.Z && other.Low.Z <= b.High.Z
}

// Holds reports whether another box is wholly inside.
func (b *Box) Holds(other *Box) bool {
	return b.Low.X <= other.Low.X && other.High.X <= b.High.X &&
		b.Low.Y <= other.Low.Y && other.High.Y <= b.High.Y &&
		b.Low.Z <= other.Low.Z && other.High.Z <= b.High.Z
}

// Side is the longest side.
func (b *Box) Side() float64 { return max(b.High.X-b.Low.X, b.High.Y-b.Low.Y, b.High.Z-b.Low.Z) }

// fits reports whether the box is surely less than a cell wide, even in ticks.
func (b *Box) fits(width float64) bool {
	width *= 0.99
	sides := b.High.Sub(b.Low)
	return !(width < sides.X || width < sides.Y || width < sides.Z)
}

func nowhere() Box {
	far := vec.XYZ(1, 1, 1).Scale(math.Inf(1))
	return Box{far, far.Neg()}
}

// cover grows the box to hold another.
func (b *Box) cover(other *Box) {
	if !b.Holds(other) {
		*b = Box{b.Low.Min(other.Low), b.High.Max(other.High)}
	}
}

// Cube is the box that extends a distance from a centre along each axis.
func Cube(centre vec.Vec3, distance float64) Box {
	reach := vec.XYZ(distance, distance, distance)
	return Box{centre.Sub(reach), centre.Add(reach)}
}

// Shifted is the box moved by an offset.
func (b *Box) Shifted(by vec.Vec3) Box { return Box{b.Low.Add(by), b.High.Add(by)} }

// Spacing is the side of the cube, square or segment that each of count things has to itself in a box of these sides.
func Spacing(sides vec.Vec3, count int) float64 {
	sorted, n := []float64{sides.X, sides.Y, sides.Z}, float64(count)
	slices.Sort(sorted)
	return max(sorted[2]/n, math.Sqrt(sorted[2]*sorted[1]/n), math.Cbrt(sorted[2]*sorted[1]*sorted[0]/n))
}
