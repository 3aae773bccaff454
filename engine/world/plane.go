package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// PlaneDef describes an endless flat surface. Bodies stay on the side that Normal points to.
type PlaneDef struct {
	Point, Normal vec.Vec3
	Restitution   float64
	Friction      float64
	Name          string
}

// DefaultPlane is an elastic floor at y = 0.
func DefaultPlane() PlaneDef { return PlaneDef{Normal: vec.XY(0, 1), Restitution: 1, Friction: Unset} }

// Plane is a plane in a world, or a wall of its bounds.
type Plane struct {
	engine.Handle
	world *World
	def   PlaneDef
	wall  bool
}

// AddPlane adds a plane.
func (w *World) AddPlane(def PlaneDef) (*Plane, error) {
	p := &Plane{world: w}
	if err := p.change(def, func(def PlaneDef) { p.def = def; w.planes.Add(w.Model, p) }); err != nil {
		return nil, err
	}
	return p, nil
}

// Planes lists the planes, without the walls of the bounds. The caller must not change the list.
func (w *World) Planes() []*Plane { return w.planes.Live() }

// Def describes the plane. Its normal has length 1.
func (p *Plane) Def() PlaneDef { return p.def }

// SetDef changes the plane.
func (p *Plane) SetDef(def PlaneDef) error {
	return p.change(def, func(def PlaneDef) { engine.Set(p.world.Model, &p.def, def) })
}

func (p *Plane) change(def PlaneDef, set func(PlaneDef)) error {
	w := p.world
	normal := w.inPlane(def.Normal)
	if !def.Point.Finite() || !normal.Finite() || normal == (vec.Vec3{}) {
		return fmt.Errorf("a plane needs a finite point and a normal that is not zero, not %v and %v", def.Point, normal)
	}
	if err := cmp.Or(checkRestitution(def.Restitution), checkNonNegative("friction", def.Friction)); err != nil {
		return err
	}
	if normal != p.def.Normal {
		def.Normal = normal.Unit()
	}
	return w.changeLaw(nil, func() {
		set(def)
		w.releaseAll(func(t *tie) bool { return t.plane == p })
		w.placed = append(w.placed[:0], w.bodies.Live()...)
	})
}

// Remove takes the plane out of its world.
func (p *Plane) Remove() { _ = p.world.changeLaw(nil, p.Handle.Remove) }

// String is the plane's name. One without is the "floor" if it faces straight up, and else a "plane".
func (p *Plane) String() string {
	switch {
	case p.def.Name != "":
		return p.def.Name
	case p.def.Normal == vec.XY(0, 1):
		return "floor"
	}
	return "plane"
}

// height is how far a point is in front of the plane.
func (p *Plane) height(point vec.Vec3) float64 { return p.def.Normal.Dot(point.Sub(p.def.Point)) }

// stops reports whether the plane is in a body's way. The bounds hold even ghosts and sensors.
func (p *Plane) stops(b *Body) bool { return p.wall || !b.traits.Ghost && !b.traits.Sensor }

// planesFor is the planes, without the walls if a box is clear of them.
func (w *World) planesFor(box *broadphase.Box) []*Plane {
	if w.bounds.inside.Holds(box) {
		return w.layout.planes[len(w.bounds.walls):]
	}
	return w.layout.planes
}

// planesAround is planesFor what is within a distance of a point.
func (w *World) planesAround(point vec.Vec3, distance float64) []*Plane {
	reach := vec.XYZ(distance, distance, distance)
	return w.planesFor(&broadphase.Box{Low: point.Sub(reach), High: point.Add(reach)})
}

// checkPlaces refuses to go on with a body that the user has put behind a plane or outside the bounds,
// except that clamping bounds take it in.
func (w *World) checkPlaces() error {
	for _, b := range w.placed {
		for _, p := range w.planesAround(b.pos, b.farthest()) {
			if !b.Alive() || !b.moves() || !p.stops(b) {
				continue
			}
			if err := w.checkPlace(b, p); err != nil {
				return err
			}
		}
	}
	if w.placed = w.placed[:0]; w.Frames() == 0 {
		w.placed = nil // it has held every body
	}
	return nil
}

func (w *World) checkPlace(b *Body, p *Plane) error {
	height, reach := p.height(b.pos), b.Support(p.def.Normal)
	slop := w.slop(pairing{a: b, plane: p}, b.pos, b.vel)
	width := w.bounds.Max.Sub(w.bounds.Min).Dot(p.def.Normal.Abs())
	switch {
	case p.wall && 2*reach > width+slop:
		return fmt.Errorf("%v is %g wide and does not fit in the bounds, which are %g wide at the %v; make it smaller or them larger", b, 2*reach, width, p)
	case p.wall && w.bounds.Mode == Clamp && height < reach:
		w.byScript(b.energy, func() { b.pos = b.pos.AddScaled(reach-height, p.def.Normal) })
	case height >= -slop:
	case p.wall:
		return fmt.Errorf("%v is outside the bounds: it is at %v, %g beyond the %v; move it inside, or widen the bounds", b, b.pos, -height, p)
	default:
		return fmt.Errorf("%v is behind the %v: it is at %v, %g on the wrong side; move it, turn the plane's normal round, or give the body collide = false",
			b, p, b.pos, -height)
	}
	return nil
}
