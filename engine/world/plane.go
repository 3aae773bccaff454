package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// PlaneDef describes an endless flat surface. Bodies stay on the side that Normal points to.
type PlaneDef struct {
	Point, Normal vec.Vec3
	Restitution   float64
	Friction      float64
	Name          string
	Grip
	// Curve, if it is not nil, makes it a wall in a flat world: that curve, met from both sides. Point and Normal are then ignored.
	Curve *curve.Curve
}

// DefaultPlane is an elastic floor at y = 0.
func DefaultPlane() PlaneDef { return PlaneDef{Normal: vec.XY(0, 1), Restitution: 1, Friction: Unset} }

// Plane is a plane in a world, or a wall of its bounds.
type Plane struct {
	engine.Handle
	world   *World
	def     PlaneDef
	isBound bool // a side of the bounds
}

// AddPlane adds a plane.
func (w *World) AddPlane(def PlaneDef) (*Plane, error) {
	p := &Plane{world: w}
	err := p.change(def, func(def PlaneDef) {
		p.def = def
		w.planes.Add(w.model, p)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Planes lists the flat ones, without the sides of the bounds.
func (w *World) Planes() []*Plane {
	return slices.DeleteFunc(slices.Clone(w.planes.Live()), func(p *Plane) bool { return p.def.Curve != nil })
}

// Def describes the plane. Its normal has length 1.
func (p *Plane) Def() PlaneDef { return p.def }

// SetDef changes the plane.
func (p *Plane) SetDef(def PlaneDef) error {
	return p.change(def, func(def PlaneDef) { engine.Set(p.world.model, &p.def, def) })
}

func (p *Plane) change(def PlaneDef, set func(PlaneDef)) error {
	w := p.world
	if def.Curve != nil {
		def.Point, def.Normal = vec.Vec3{}, vec.XY(0, 1)
	}
	normal := w.inPlane(def.Normal)
	if !def.Point.Finite() || !normal.Finite() || normal == (vec.Vec3{}) {
		return fmt.Errorf("a plane needs a finite point and a normal that is not zero, not %v and %v", def.Point, normal)
	}
	if err := cmp.Or(checkRestitution(def.Restitution), def.check(def.Friction), w.checkWall(def.Curve)); err != nil {
		return err
	}
	if normal != p.def.Normal {
		def.Normal = normal.Unit()
	}
	return w.editAll(nil, func() {
		set(def)
		w.contacts.releaseAll(func(c *constraintState) bool { return c.plane == p })
		w.placed = append(w.placed[:0], w.bodies.Live()...)
	})
}

// Remove takes the plane out of its world.
func (p *Plane) Remove() { _ = p.world.editAll(nil, p.Handle.Remove) }

// String is the plane's name. One without is the "floor" if it faces straight up, and else its kind.
func (p *Plane) String() string {
	switch {
	case p.def.Name != "":
		return p.def.Name
	case p.def.Normal == vec.XY(0, 1) && p.def.Curve == nil:
		return "floor"
	}
	return p.kind()
}

func (p *Plane) kind() string {
	if p.def.Curve != nil {
		return "wall"
	}
	return "plane"
}

// height is how far a point is in front of the plane.
func (p *Plane) height(point vec.Vec3) float64 { return p.def.Normal.Dot(point.Sub(p.def.Point)) }

// stops reports whether the plane is in a body's way. The bounds hold even ghosts and sensors.
func (p *Plane) stops(b *Body) bool { return p.isBound || !b.traits.Ghost && !b.traits.Sensor }

// reaches reports whether any of a box is on the plane or behind it.
func (p *Plane) reaches(box *broadphase.Box) bool {
	centre, half := box.Low.Add(box.High).Scale(0.5), box.High.Sub(box.Low).Scale(0.5)
	if c := p.def.Curve; c != nil {
		return c.Nearest(centre).Pos.Sub(centre).Len() <= half.Len()+touchTolerance*c.Scale()
	}
	return p.height(centre) <= half.Dot(p.def.Normal.Abs())*(1+touchTolerance)+roundOff*(norm1(centre)+norm1(p.def.Point))
}

// checkPlaces refuses to go on with a body that the user has put behind a plane or outside the bounds,
// except that clamping bounds take it in.
func (w *World) checkPlaces() error {
	for _, b := range w.placed {
		for _, p := range w.layout.planesNear(new(broadphase.Cube(b.pos, b.reach()))) {
			if !b.Alive() || !b.moves() || !p.stops(b) || p.def.Curve != nil {
				continue
			}
			if err := p.checkPlace(b); err != nil {
				return err
			}
		}
	}
	w.placed = w.placed[:0]
	if w.Frames() == 0 {
		w.placed = nil // it has held every body
	}
	return nil
}

func (p *Plane) checkPlace(b *Body) error {
	w := p.world
	height, reach := p.height(b.pos), b.Support(p.def.Normal.Neg())
	slop := pairing{a: b, plane: p}.slop(b.pos, b.vel)
	width := w.bounds.Max.Sub(w.bounds.Min).Dot(p.def.Normal.Abs())
	switch {
	case p.isBound && reach+b.Support(p.def.Normal) > width+slop:
		return fmt.Errorf("%v is %g wide and does not fit in the bounds, which are %g wide at the %v; make it smaller or them larger",
			b, reach+b.Support(p.def.Normal), width, p)
	case p.isBound && w.bounds.def.Mode == Clamp && height < reach:
		w.bookEdit(b.energy, func() { b.pos = b.pos.AddScaled(reach-height, p.def.Normal) })
	case height >= -slop:
	case p.isBound:
		return fmt.Errorf("%v is outside the bounds: it is at %v, %g beyond the %v; move it inside, or widen the bounds", b, b.pos, -height, p)
	default:
		return fmt.Errorf("%v is behind the %v: it is at %v, %g on the wrong side; "+
			"move it, turn the plane's normal round, or give the body collide = false", b, p, b.pos, -height)
	}
	return nil
}
