package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Grip is what a surface may have besides sliding friction. A contact uses the lower of the coefficients that its surfaces set.
type Grip struct {
	StaticFriction    Coefficient // if it is not set, the sliding friction serves
	RollingResistance Coefficient // the resisting torque over the normal force and the radius
	SurfaceVelocity   vec.Vec3    // along the world's axes; only the part along the surface counts
}

// Coefficient is a number that may be left to the other surface.
type Coefficient struct {
	Value float64
	IsSet bool
}

func (c Coefficient) or(otherwise float64) float64 {
	if c.IsSet {
		return c.Value
	}
	return otherwise
}

// check takes the same surface's sliding friction.
func (g *Grip) check(friction float64) error {
	switch {
	case !g.SurfaceVelocity.Finite():
		return fmt.Errorf("surface_velocity must be finite, not %v", g.SurfaceVelocity)
	case friction != Unset && g.StaticFriction.or(friction) < friction:
		return fmt.Errorf("static_friction must be at least friction, which is for sliding, but they are %g and %g", g.StaticFriction.Value, friction)
	}
	return cmp.Or(checkNonNegative("friction", friction), checkNonNegative("static_friction", g.StaticFriction.Value),
		checkNonNegative("rolling_resistance", g.RollingResistance.Value))
}

// sliding is the friction with which a surface slides. It is above 0 if the surface can stick, since that decides which rows a contact has.
func (g *Grip) sliding(friction float64) float64 {
	if !g.StaticFriction.IsSet {
		return friction
	}
	return max(min(friction, g.StaticFriction.Value), roundOff*g.StaticFriction.Value)
}

func (g *Grip) exchange(r *checkpoint.Record) {
	for name, c := range map[string]*Coefficient{"static_friction": &g.StaticFriction, "rolling_resistance": &g.RollingResistance} {
		r.Bool("has_"+name, &c.IsSet)
		r.Number(name, &c.Value)
	}
	r.Vec("surface_velocity", &g.SurfaceVelocity)
}

// otherSurface is that of a contact's second body, or of its plane.
func (p pairing) otherSurface() (friction float64, grip *Grip) {
	if p.plane != nil {
		return p.plane.def.sliding(p.plane.def.Friction), &p.plane.def.Grip
	}
	return p.b.traits.Friction, &p.b.traits.Grip
}

// lowerSet is the lower of two coefficients, or 0 if both are Unset.
func lowerSet(a, b float64) float64 {
	if b < a {
		return b
	} else if a == Unset {
		return 0
	}
	return a
}

// friction is that of sliding.
func (p pairing) friction() float64 {
	if p.link != nil {
		return 0
	}
	other, _ := p.otherSurface()
	return lowerSet(p.a.traits.Friction, other)
}

// hasGrip reports whether it has friction, and either surface has more than that.
func (p pairing) hasGrip() bool {
	if !p.a.world.layout.anyGrip || p.friction() == 0 {
		return false
	}
	_, other := p.otherSurface()
	return p.a.traits.Grip != Grip{} || *other != Grip{}
}

// The next three are for a pairing that hasGrip.

func (p pairing) staticFriction() float64 {
	friction, other := p.otherSurface()
	return lowerSet(p.a.traits.StaticFriction.or(p.a.traits.Friction), other.StaticFriction.or(friction))
}

func (p pairing) rollingResistance() float64 {
	_, other := p.otherSurface()
	return lowerSet(p.a.traits.RollingResistance.or(Unset), other.RollingResistance.or(Unset))
}

func (p pairing) surfaceSlip() vec.Vec3 {
	_, other := p.otherSurface()
	return p.a.world.inPlane(p.a.traits.SurfaceVelocity.Sub(other.SurfaceVelocity))
}

// The rows of a point of contact: the normal, two for sliding, and two for rolling.
const smoothRows, roughRows, rollingRows = 1, 3, 5

func (p pairing) rowsPerPoint() int {
	switch {
	case p.friction() == 0:
		return smoothRows
	case p.hasGrip() && p.rollingResistance() > 0:
		return rollingRows
	}
	return roughRows
}
