package broadphase

import (
	"math"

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
