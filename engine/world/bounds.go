package world

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// Mode is what happens to a body at the bounds.
type Mode int

// The modes.
const (
	Bounce Mode = iota
	Wrap        // it comes back in at the far side, and distances go the short way round
	Clamp       // its motion into the wall stops, with no event
)

// Bounds is a box that holds the bodies. An axis whose Min equals its Max is unbounded, so the zero value is no bounds.
type Bounds struct {
	Min, Max    vec.Vec3
	Mode        Mode
	Restitution float64 // of the walls, in Bounce mode
	Friction    float64 // of the walls; Unset leaves it to the bodies
}

// enclosure is Bounds made ready for use.
type enclosure struct {
	Bounds
	walls  []*Plane
	inside broadphase.Box // what the walls leave free
	period vec.Vec3       // 0 along an axis that does not wrap
	wraps  bool
}

// Bounds is the world's bounds.
func (w *World) Bounds() Bounds { return w.bounds.Bounds }

// SetBounds sets Bounds.
func (w *World) SetBounds(bounds Bounds) error {
	if sides := bounds.Max.Sub(bounds.Min); !sides.Finite() || min(sides.X, sides.Y, sides.Z) < 0 {
		return fmt.Errorf("bounds must be finite, with no component of min above that of max, but min is %v and max is %v", bounds.Min, bounds.Max)
	}
	if err := cmp.Or(checkRestitution(bounds.Restitution), checkNonNegative("friction", bounds.Friction)); err != nil {
		return err
	}
	return w.changeLaw(w.Energy, func() {
		engine.Set(w.Model, &w.bounds, w.enclose(bounds))
		for _, b := range w.bodies.Live() {
			b.pos = w.bounds.wrap(b.pos)
		}
		w.placed = append(w.placed[:0], w.bodies.Live()...)
	})
}

func (w *World) enclose(bounds Bounds) *enclosure {
	names := [3][2]string{{"left wall", "right wall"}, {"floor", "ceiling"}, {"back wall", "front wall"}}
	far := vec.XYZ(1, 1, 1).Scale(math.Inf(1))
	e := &enclosure{Bounds: bounds, inside: broadphase.Box{Low: far.Neg(), High: far}}
	restitution := bounds.Restitution
	if bounds.Mode == Clamp {
		restitution = 0
	}
	for axis := range w.Dims() {
		low, high := bounds.Min.At(axis), bounds.Max.At(axis)
		switch {
		case low == high:
		case bounds.Mode == Wrap:
			e.period, e.wraps = e.period.With(axis, high-low), true
		default:
			e.inside = broadphase.Box{Low: e.inside.Low.With(axis, low), High: e.inside.High.With(axis, high)}
			var zero vec.Vec3
			e.walls = append(e.walls,
				&Plane{world: w, wall: true, def: PlaneDef{zero.With(axis, low), zero.With(axis, 1), restitution, bounds.Friction, names[axis][0]}},
				&Plane{world: w, wall: true, def: PlaneDef{zero.With(axis, high), zero.With(axis, -1), restitution, bounds.Friction, names[axis][1]}})
		}
	}
	return e
}

// wrap brings a position into wrapped bounds.
func (e *enclosure) wrap(pos vec.Vec3) vec.Vec3 {
	if !e.wraps || pos.X >= e.Min.X && pos.X < e.Max.X && pos.Y >= e.Min.Y && pos.Y < e.Max.Y &&
		(e.period.Z == 0 || pos.Z >= e.Min.Z && pos.Z < e.Max.Z) {
		return pos
	}
	for axis := range 3 {
		x, low, period := pos.At(axis), e.Min.At(axis), e.period.At(axis)
		if period == 0 || x >= low && x < e.Max.At(axis) {
			continue
		}
		if x -= period * math.Floor((x-low)/period); x < low || x >= e.Max.At(axis) {
			x = low // it was on the seam but for round-off
		}
		pos = pos.With(axis, x)
	}
	return pos
}

// shortest is the shortest offset that wrapping makes equal to the given one.
func (e *enclosure) shortest(offset vec.Vec3) vec.Vec3 {
	if !e.wraps {
		return offset
	}
	return vec.XYZ(nearestImage(offset.X, e.period.X), nearestImage(offset.Y, e.period.Y), nearestImage(offset.Z, e.period.Z))
}

func nearestImage(x, period float64) float64 {
	if period == 0 || math.Abs(x) <= period/2 {
		return x
	}
	return x - period*math.RoundToEven(x/period)
}

// narrowest is the least period, or +Inf.
func (e *enclosure) narrowest() float64 {
	least := math.Inf(1)
	for _, period := range [...]float64{e.period.X, e.period.Y, e.period.Z} {
		if period > 0 && period < least {
			least = period
		}
	}
	return least
}

// images appends each shift by whole periods that makes box overlap extent. Without wrapping that is no shift.
func (e *enclosure) images(box, extent broadphase.Box, shifts []vec.Vec3) []vec.Vec3 {
	if !e.wraps {
		return append(shifts, vec.Vec3{})
	}
	const farthest = 4 // periods; only a body larger than the bounds reaches farther
	var first, last [3]float64
	for axis := range 3 {
		if period := e.period.At(axis); period > 0 {
			first[axis] = max(math.Ceil((extent.Low.At(axis)-box.High.At(axis))/period), -farthest)
			last[axis] = min(math.Floor((extent.High.At(axis)-box.Low.At(axis))/period), farthest)
		}
	}
	for x := first[0]; x <= last[0]; x++ {
		for y := first[1]; y <= last[1]; y++ {
			for z := first[2]; z <= last[2]; z++ {
				shifts = append(shifts, vec.XYZ(x*e.period.X, y*e.period.Y, z*e.period.Z))
			}
		}
	}
	return shifts
}

// Offset is the vector from one point to another, the short way round if the bounds wrap.
func (w *World) Offset(from, to vec.Vec3) vec.Vec3 { return w.bounds.shortest(to.Sub(from)) }
