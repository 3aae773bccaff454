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
	Grip
}

// boundary is Bounds made ready for use.
type boundary struct {
	broadphase.Domain
	def    Bounds
	walls  []*Plane
	inside broadphase.Box // what the walls leave free
}

// Bounds is the world's bounds.
func (w *World) Bounds() Bounds { return w.bounds.def }

// SetBounds sets Bounds.
func (w *World) SetBounds(bounds Bounds) error {
	if sides := bounds.Max.Sub(bounds.Min); !sides.Finite() || min(sides.X, sides.Y, sides.Z) < 0 {
		return fmt.Errorf("bounds must be finite, with no component of min above that of max, but min is %v and max is %v",
			bounds.Min, bounds.Max)
	}
	if err := cmp.Or(checkRestitution(bounds.Restitution), bounds.check(bounds.Friction)); err != nil {
		return err
	}
	return w.editAll(w.Energy, func() {
		engine.Set(w.model, &w.bounds, newBoundary(w, bounds))
		for _, b := range w.bodies.Live() {
			b.pos = w.bounds.Wrap(b.pos)
		}
		w.seams.current = false
		w.placed = append(w.placed[:0], w.bodies.Live()...)
	})
}

func newBoundary(w *World, def Bounds) *boundary {
	names := [3][2]string{{"left wall", "right wall"}, {"floor", "ceiling"}, {"back wall", "front wall"}}
	b := &boundary{def: def, inside: broadphase.Cube(vec.Vec3{}, math.Inf(1))}
	b.Min, b.Max = def.Min, def.Max
	restitution := def.Restitution
	if def.Mode == Clamp {
		restitution = 0
	}
	addWall := func(axis int, place, facing float64, name string) {
		point, normal := vec.Vec3{}.With(axis, place), vec.Vec3{}.With(axis, facing)
		side := PlaneDef{Point: point, Normal: normal, Restitution: restitution, Friction: def.Friction, Grip: def.Grip, Name: name}
		b.walls = append(b.walls, &Plane{world: w, isBound: true, def: side})
	}
	for axis := range w.Dims() {
		low, high := def.Min.At(axis), def.Max.At(axis)
		switch {
		case low == high:
		case def.Mode == Wrap:
			b.Period = b.Period.With(axis, high-low)
			b.Wraps = true
		default:
			b.inside = broadphase.Box{Low: b.inside.Low.With(axis, low), High: b.inside.High.With(axis, high)}
			addWall(axis, low, 1, names[axis][0])
			addWall(axis, high, -1, names[axis][1])
		}
	}
	return b
}

// Offset is the vector from one point to another, the short way round if the bounds wrap.
func (w *World) Offset(from, to vec.Vec3) vec.Vec3 { return w.bounds.Shortest(to.Sub(from)) }

// Wrap brings a point within the bounds along each axis that wraps.
func (w *World) Wrap(point vec.Vec3) vec.Vec3 { return w.bounds.Wrap(point) }
