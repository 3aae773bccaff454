package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

const (
	// touchShare is the share of their size within which two things touch.
	touchShare = 1e-9
	// roundOff is the relative error that a few dozen operations leave.
	roundOff = 1e-14
)

// pairing is a body and what may hold it: another body, a plane, or a rod or rope to a body or a point.
// Each has a gap that must not close, so impacts and contacts treat them alike.
type pairing struct {
	a, b  *Body // b may be nil
	plane *Plane
	bond  *Force
}

// between pairs two bodies, the older first.
func between(a, b *Body) pairing {
	if b.id < a.id {
		a, b = b, a
	}
	return pairing{a: a, b: b}
}

func (p pairing) bodies() [2]*Body { return [2]*Body{p.a, p.b} }

func (p pairing) other(b *Body) *Body {
	if b == p.a {
		return p.b
	}
	return p.a
}

func (p pairing) String() string {
	switch {
	case p.plane != nil:
		return fmt.Sprintf("%v and the %v", p.a, p.plane)
	case p.b == nil:
		return fmt.Sprintf("%v and the point %v", p.a, p.ends().Point)
	}
	return fmt.Sprintf("%v and %v", p.a, p.b)
}

func (p pairing) ends() Ends { return p.bond.law().(bond).ends() }

// shape is the surface on which the offset from b to a lies when the gap is closed. It is not for planes.
func (p pairing) shape() geometry.RoundedBox {
	if p.bond != nil {
		return geometry.RoundedBox{Radius: p.bond.law().(bond).span()}
	}
	return p.a.shape().Sum(p.b.shape())
}

// size is the length against which the gap is small or not.
func (p pairing) size() float64 {
	if p.bond != nil {
		return p.bond.law().(bond).span()
	}
	a, b := p.a.thickness(), p.b.thickness()
	if a == 0 || b == 0 {
		return a + b
	}
	return 2 * min(a, b)
}

// mover is a body of the pair that moves, if either does.
func (p pairing) mover() *Body {
	if p.a.moves() {
		return p.a
	}
	return p.b
}

func (p pairing) restitution() float64 {
	least := p.a.traits.Restitution
	if p.b != nil {
		least = min(least, p.b.traits.Restitution)
	}
	if p.plane != nil {
		least = min(least, p.plane.def.Restitution)
	} else if p.bond != nil {
		least = min(least, p.bond.law().(Rope).Restitution)
	}
	return least
}

// gap is the gap with the bodies at the given places. Its normal is the way that a must go to open it.
func (w *World) gap(p pairing, posA, posB vec.Vec3) geometry.Gap {
	switch {
	case p.plane != nil:
		return geometry.Gap{Width: p.plane.height(posA) - p.a.Support(p.plane.def.Normal), Normal: p.plane.def.Normal}
	case p.bond == nil:
		return p.shape().Gap(w.Offset(posB, posA))
	case p.b == nil:
		posB = p.ends().Point
	}
	outside := p.shape().Gap(w.Offset(posB, posA))
	return geometry.Gap{Width: -outside.Width, Normal: outside.Normal.Neg(), Curl: outside.Curl.Neg()}
}

// slop is the gap that counts as none, for a pairing near pos that moves at about vel.
func (w *World) slop(p pairing, pos, vel vec.Vec3) float64 { return w.slopOf(p, p.size(), pos, vel) }

func (w *World) slopOf(p pairing, size float64, pos, vel vec.Vec3) float64 {
	scale := sumAbs(pos) + sumAbs(vel)*w.DT()
	if p.plane != nil {
		scale += sumAbs(p.plane.def.Point)
	}
	return touchShare*size + roundOff*scale
}

func sumAbs(v vec.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

// meets reports whether two bodies collide, or one senses the other.
func (w *World) meets(a, b *Body) bool {
	s, t := a.traits, b.traits
	switch {
	case a == b || s.Ghost || t.Ghost || s.Fixed && t.Fixed || s.Sensor && t.Sensor || !a.Alive() || !b.Alive():
		return false
	case s.point() && (t.point() || !t.Fixed && !t.Sensor), t.point() && !s.Fixed && !s.Sensor:
		return false
	case len(*w.ignored) > 0 && slices.Contains(*w.ignored, [2]string{s.Group, t.Group}):
		return false
	}
	// A joint, or a rod between the centres, would fight its bodies' contact for ever.
	mover := between(a, b).mover()
	return mover.links == nil || !slices.ContainsFunc(mover.links.ties, func(t *tie) bool {
		if !t.isRigid() || t.a != a && t.b != a || t.a != b && t.b != b {
			return false
		}
		rod, isRod := t.bond.law().(Rod)
		return !isRod || !rod.offCentre()
	})
}

// possible reports whether the things paired still exist and can hold each other.
func (w *World) possible(p pairing) bool {
	switch {
	case p.plane != nil:
		return p.a.Alive() && p.a.moves() && p.plane.stops(p.a) && slices.Contains(w.layout.planes, p.plane)
	case p.bond != nil:
		return p.bond.Alive() && (p.a.moves() || p.b.moves())
	}
	return w.meets(p.a, p.b)
}

// leastMass is that of the lighter body that moves.
func (p pairing) leastMass() float64 {
	if least := p.mover().traits.Mass; !p.b.moves() || least < p.b.traits.Mass {
		return least
	}
	return p.b.traits.Mass
}
