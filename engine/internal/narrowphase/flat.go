package narrowphase

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// flat is a flat side of a solid: a polygon, a disc or, in a flat world, a segment.
type flat struct {
	origin, normal vec.Vec3
	corners, sides []vec.Vec3 // as in shape.Face
	radius         float64    // of a disc about the origin
	across         vec.Vec3   // a direction that is fixed in the disc
}

func (f *flat) height(point vec.Vec3) float64 { return f.normal.Dot(point.Sub(f.origin)) }

func (f *flat) inPlane(v vec.Vec3) vec.Vec3 { return v.AddScaled(-v.Dot(f.normal), f.normal) }

// clip is the part of a segment that lies over it, as shares from 0 to 1. An end within slack of it is not cut off.
func (f *flat) clip(from, to vec.Vec3, slack float64) (low, high float64, found bool) {
	if f.radius > 0 {
		return f.clipToDisc(from, to, slack)
	}
	low, high = 0, 1
	for k, side := range f.sides {
		before, after := side.Dot(from.Sub(f.corners[k])), side.Dot(to.Sub(f.corners[k]))
		switch {
		case before > slack && after > slack:
			return 0, 0, false
		case before > slack:
			low = max(low, min(before/(before-after), 1))
		case after > slack:
			high = min(high, max(before/(before-after), 0))
		}
	}
	return low, high, low <= high
}

func (f *flat) clipToDisc(from, to vec.Vec3, slack float64) (low, high float64, found bool) {
	start, along := f.inPlane(from.Sub(f.origin)), f.inPlane(to.Sub(from))
	if along == (vec.Vec3{}) {
		return 0, 1, start.Len() <= f.radius+slack
	}
	middle := -start.Dot(along) / along.Len2()
	half := math.Sqrt((f.radius*f.radius - start.AddScaled(middle, along).Len2()) / along.Len2())
	low, high = max(middle-half, 0), min(middle+half, 1)
	return low, high, low <= high
}

func (f *flat) holds(point vec.Vec3, slack float64) bool {
	_, _, found := f.clip(point, point, slack)
	return found
}

// visitOutline visits the points of its outline that bound the part of it that lies over another.
func (f *flat) visitOutline(other *flat, slack float64, visit func(point vec.Vec3)) {
	if f.radius > 0 {
		f.visitRim(other, slack, visit)
		return
	}
	sides := len(f.corners)
	if sides == 2 {
		sides = 1
	}
	for k, from := range f.corners[:sides] {
		other.visitPart(from, f.corners[(k+1)%len(f.corners)], slack, visit)
	}
}

// visitPart visits the ends of the part of a segment that lies over it.
func (f *flat) visitPart(from, to vec.Vec3, slack float64, visit func(point vec.Vec3)) {
	if low, high, found := f.clip(from, to, slack); found {
		visit(from.AddScaled(low, to.Sub(from)))
		visit(from.AddScaled(high, to.Sub(from)))
	}
}

// visitRim takes the point that is nearest to the other's plane, which catches a tilt in any direction, and six that keep a rest steady.
func (f *flat) visitRim(other *flat, slack float64, visit func(point vec.Vec3)) {
	const level = 1e-9 // radians of tilt that give no sure direction
	try := func(direction vec.Vec3) {
		if point := f.origin.AddScaled(f.radius, direction); other.holds(point, slack) {
			visit(point)
		}
	}
	if down := f.inPlane(other.normal.Neg()); down.Len() > level {
		try(down.Unit())
	}
	sideways := f.normal.Cross(f.across).Scale(math.Sqrt(3) / 2)
	for _, direction := range [...]vec.Vec3{f.across, sideways.AddScaled(0.5, f.across), sideways.AddScaled(-0.5, f.across)} {
		try(direction)
		try(direction.Neg())
	}
	if offset := f.inPlane(other.origin.Sub(f.origin)); other.radius > 0 && offset.Len() > slack {
		towards, distance := offset.Unit(), offset.Len()
		try(towards)
		// Where the two rims cross:
		if cosine := (distance*distance + f.radius*f.radius - other.radius*other.radius) / (2 * distance * f.radius); math.Abs(cosine) < 1 {
			aside := f.normal.Cross(towards).Scale(math.Sqrt(1 - cosine*cosine))
			try(towards.Scale(cosine).Add(aside))
			try(towards.Scale(cosine).Sub(aside))
		}
	}
}
