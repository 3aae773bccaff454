package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// segment is middle + t·half for −1 ≤ t ≤ 1.
type segment struct{ middle, half vec.Vec3 }

func (s segment) at(t float64) vec.Vec3 { return s.middle.AddScaled(t, s.half) }

// localSegment is a's core in b's coordinates.
func localSegment(a, b *Solid) segment {
	return segment{b.Axes.Unapply(a.Pos.Sub(b.Pos)), b.Axes.Unapply(a.Axes.Y.Scale(a.Half.Y))}
}

// nearest is the t at which the segment is nearest to a solid's core, or deepest in it. The signed distance
// to a convex shape is convex along a line, so its slope changes sign once.
func (s segment) nearest(b *Solid) float64 {
	if s.half == (vec.Vec3{}) {
		return 0
	}
	// Outside the core, the slope times the distance is linear in pieces, which makes its root quick to find.
	const roundOff = 1e-15
	length := s.half.Len()
	fall := func(t float64) float64 {
		gap := b.gap(s.at(t))
		return -gap.Normal.Dot(s.half) * max(math.Abs(gap.Width+b.Radius), roundOff*length)
	}
	low := sample{-1, fall(-1)}
	if low.value <= 0 {
		return -1
	}
	high := sample{1, fall(1)}
	if high.value >= 0 {
		return 1
	}
	return findRoot(fall, low, high, roundOff*min(low.value, -high.value))
}

// over is the range of t for which the segment lies over the face or edge of b that has the given normal.
func (s segment) over(b *Solid, normal vec.Vec3) (low, high float64) {
	low, high = -1, 1
	for axis := range 3 {
		half, pace := b.Half.At(axis), s.half.At(axis)
		if half == 0 || pace == 0 || math.Abs(normal.At(axis)) > math.Sqrt2/2 {
			continue
		}
		enter, leave := (-half-s.middle.At(axis))/pace, (half-s.middle.At(axis))/pace
		low, high = max(low, min(enter, leave)), min(high, max(enter, leave))
	}
	return low, high
}

// overSide is segment.over for any convex b, with the normal in the world's axes.
func overSide(a, b *Solid, normal vec.Vec3) (low, high float64) {
	solid, middle, half := b.from(b.Pos), a.Pos.Sub(b.Pos), a.Axes.Y.Scale(a.Half.Y)
	if side := solid.flatFacing(normal); side.normal.Dot(normal) > aligned {
		low, high, _ = side.clip(middle.Sub(half), middle.Add(half), 0)
		return 2*low - 1, 2*high - 1
	}
	from, to := solid.lineFacing(normal)
	start, end := from.Sub(middle).Dot(half)/half.Len2(), to.Sub(middle).Dot(half)/half.Len2()
	return max(min(start, end), -1), min(max(start, end), 1)
}

func segmentSeparation(a, b *Solid) float64 {
	s := localSegment(a, b)
	return b.gap(s.at(s.nearest(b))).Width - a.Radius
}

// segmentOnSolid finds the contacts of a point or segment a with any solid b: the nearest point,
// and, so that a capsule lies steadily, both ends of the part that is over b.
func segmentOnSolid(a, b *Solid, margin float64, points []Point) []Point {
	s := localSegment(a, b)
	add := func(t float64) (normal vec.Vec3, gap float64) {
		on := s.at(t)
		g := b.gap(on)
		gap = g.Width - a.Radius
		if gap <= margin {
			point := Point{OnA: b.toWorld(on), OnB: b.toWorld(on.AddScaled(-g.Width-b.Radius, g.Normal)), Normal: b.Axes.Apply(g.Normal), Gap: gap}
			isCorner := g.Curl.X != 0 && g.Curl.Y != 0 && (g.Curl.Z != 0 || b.hasFaces() && b.Half.Z == 0)
			switch {
			case b.hasFaces() && (g.Curl == vec.Vec3{} || b.hasSeamAt(&point)):
				point.Frame = SolidB
			case isCorner && s.half == vec.Vec3{}:
				point.Frame = Line
			}
			if b.isCylinder() {
				point.followCylinders(a, b)
			}
			points = append(points, point)
		}
		return g.Normal, gap
	}
	nearest := s.nearest(b)
	normal, gap := add(nearest)
	if s.half == (vec.Vec3{}) || gap > margin {
		return points
	}
	const distinct = 1e-3 // of half the segment
	low, high := s.over(b, normal)
	if !b.Shape.IsRoundedBox() {
		low, high = overSide(a, b, b.Axes.Apply(normal))
	}
	if low < high {
		for _, end := range [...]float64{low, high} {
			if math.Abs(end-nearest) > distinct {
				add(end)
			}
		}
	}
	return points
}
