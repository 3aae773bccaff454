package broadphase

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// Domain is space, which may be periodic along some axes. The zero value is periodic along none.
type Domain struct {
	Min, Max vec.Vec3 // of the primary cell
	Period   vec.Vec3 // 0 along an axis that does not wrap
	Wraps    bool     // along any
}

// Wrap brings a position into the primary cell.
func (d *Domain) Wrap(pos vec.Vec3) vec.Vec3 {
	if !d.Wraps || pos.X >= d.Min.X && pos.X < d.Max.X && pos.Y >= d.Min.Y && pos.Y < d.Max.Y &&
		(d.Period.Z == 0 || pos.Z >= d.Min.Z && pos.Z < d.Max.Z) {
		return pos
	}
	for axis := range 3 {
		x, low, period := pos.At(axis), d.Min.At(axis), d.Period.At(axis)
		if period == 0 || x >= low && x < d.Max.At(axis) {
			continue
		}
		x -= period * math.Floor((x-low)/period)
		if x < low || x >= d.Max.At(axis) {
			x = low // it was on the edge but for round-off
		}
		pos = pos.With(axis, x)
	}
	return pos
}

// Shortest is the shortest offset that wrapping makes equal to the given one: the minimum image.
func (d *Domain) Shortest(offset vec.Vec3) vec.Vec3 {
	if !d.Wraps {
		return offset
	}
	return vec.XYZ(nearestImage(offset.X, d.Period.X), nearestImage(offset.Y, d.Period.Y), nearestImage(offset.Z, d.Period.Z))
}

func nearestImage(x, period float64) float64 {
	if period == 0 || math.Abs(x) <= period/2 {
		return x
	}
	return x - period*math.RoundToEven(x/period)
}

// LeastPeriod is +Inf if nothing wraps.
func (d *Domain) LeastPeriod() float64 {
	least := math.Inf(1)
	for _, period := range [...]float64{d.Period.X, d.Period.Y, d.Period.Z} {
		if period > 0 && period < least {
			least = period
		}
	}
	return least
}

// Images appends each shift by whole periods that makes box overlap extent. Without wrapping that is no shift.
func (d *Domain) Images(box, extent Box, shifts []vec.Vec3) []vec.Vec3 {
	if !d.Wraps {
		return append(shifts, vec.Vec3{})
	}
	const farthest = 4 // periods; only a body larger than the cell reaches farther
	var first, last [3]float64
	for axis := range 3 {
		if period := d.Period.At(axis); period > 0 {
			first[axis] = max(math.Ceil((extent.Low.At(axis)-box.High.At(axis))/period), -farthest)
			last[axis] = min(math.Floor((extent.High.At(axis)-box.Low.At(axis))/period), farthest)
		}
	}
	for x := first[0]; x <= last[0]; x++ {
		for y := first[1]; y <= last[1]; y++ {
			for z := first[2]; z <= last[2]; z++ {
				shifts = append(shifts, vec.XYZ(x*d.Period.X, y*d.Period.Y, z*d.Period.Z))
			}
		}
	}
	return shifts
}

// surrounds reports whether a box crosses no edge of the primary cell.
func (d *Domain) surrounds(box *Box) bool {
	return (d.Period.X == 0 || box.Low.X > d.Min.X && box.High.X < d.Max.X) &&
		(d.Period.Y == 0 || box.Low.Y > d.Min.Y && box.High.Y < d.Max.Y) &&
		(d.Period.Z == 0 || box.Low.Z > d.Min.Z && box.High.Z < d.Max.Z)
}

// Around is a box that holds the nearest image of every point within radius of centre. It has
// a margin for the round-off in an offset, and in a shift by a period.
func (d *Domain) Around(centre vec.Vec3, radius float64) (box Box, margin float64) {
	reach := vec.XYZ(radius, radius, radius)
	if d.Wraps {
		half := func(period float64) float64 {
			if period > 0 && period < 2*radius {
				return period / 2
			}
			return radius
		}
		reach = vec.XYZ(half(d.Period.X), half(d.Period.Y), half(d.Period.Z))
	}
	margin = 0x1p-48 * (radius + norm1(centre) + norm1(d.Period))
	reach = reach.Add(vec.XYZ(margin, margin, margin))
	return Box{Low: centre.Sub(reach), High: centre.Add(reach)}, margin
}

func norm1(v vec.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }
