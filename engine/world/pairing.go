package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/english"
)

// Unset is the friction of a surface that leaves the choice to the other.
const Unset = math.MaxFloat64

// pairing is a body and what may hold it: another body, a plane, or a constraint to a body or a point.
// Each has a gap that must not close, so impacts and contacts treat them alike.
type pairing struct {
	a, b  *Body // b may be nil
	plane *Plane
	link  *Force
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

// mover is a body of the pair that moves, if either does.
func (p pairing) mover() *Body {
	if p.a.moves() {
		return p.a
	}
	return p.b
}

func (p pairing) String() string {
	switch {
	case p.plane != nil:
		return fmt.Sprintf("%v and the %v", p.a, p.plane)
	case p.linked() != nil:
		var names []string
		p.each(func(b *Body) { names = append(names, b.String()) })
		return english.List(names)
	case p.b == nil:
		return fmt.Sprintf("%v and the point %v", p.a, p.link.ends.Point)
	}
	return fmt.Sprintf("%v and %v", p.a, p.b)
}

// size is the length against which the gap is small or not.
func (p pairing) size() float64 {
	if p.link != nil {
		return p.link.constraint.span()
	}
	a, b := p.a.thickness(), p.b.thickness()
	if a == 0 || b == 0 {
		return a + b
	}
	return 2 * min(a, b)
}

// leastMass is that of the lighter body that moves.
func (p pairing) leastMass() float64 {
	if least := p.mover().traits.Mass; !p.b.moves() || least < p.b.traits.Mass {
		return least
	}
	return p.b.traits.Mass
}

// restitution is the least of those of the things paired.
func (p pairing) restitution() float64 {
	least := p.a.traits.Restitution
	if p.b != nil {
		least = min(least, p.b.traits.Restitution)
	}
	if p.plane != nil {
		least = min(least, p.plane.def.Restitution)
	} else if p.link != nil {
		least = min(least, p.link.restitution)
		for _, b := range p.linked() {
			least = min(least, b.traits.Restitution)
		}
	}
	return least
}

// isAnalytic reports whether the gap depends on the places of the centres alone, and has one normal.
// But for a wall, an impact is then a polynomial's root.
func (p pairing) isAnalytic() bool {
	if p.link != nil {
		return !p.link.ends.offCentre() && p.link.linked == nil
	}
	if p.wall() != nil {
		return p.touchesOnce()
	}
	return p.a.isAxisAligned() && p.b.isAxisAligned()
}

// needsManifold reports whether a contact would not be smooth: it has friction, corners that may turn or seams, or is in a pile.
// It then has several points, and per-step rows. That is what lets friction stick exactly, and a pile of thousands come to rest.
func (p pairing) needsManifold() bool {
	return p.link == nil && (!p.isAnalytic() || p.friction() > 0 || p.inPile() || p.hasSeams())
}

func (p pairing) inPile() bool { return p.a.inPile() || p.b.inPile() }

func (p pairing) pileSize() int { return max(p.a.pileSize(), p.b.pileSize()) }

// isElastic reports whether its impacts lose nothing.
func (p pairing) isElastic() bool { return p.restitution() == 1 && p.friction() == 0 }

// surface is where the offset from b to a lies when an analytic gap is closed. It is not for planes.
func (p pairing) surface() geometry.RoundedBox {
	if p.link != nil {
		return geometry.RoundedBox{Radius: p.size()}
	}
	return p.a.traits.shape.Bounds().Sum(p.b.traits.shape.Bounds())
}

// gap is an analytic gap with the bodies at the given places. Its normal is the way that a must go to open it.
func (p pairing) gap(posA, posB vec.Vec3) geometry.Gap {
	w := p.a.world
	switch {
	case p.wall() != nil:
		return p.wallGap(posA)
	case p.plane != nil:
		return geometry.Gap{Width: p.plane.height(posA) - p.a.Support(p.plane.def.Normal.Neg()), Normal: p.plane.def.Normal}
	case p.link == nil:
		return p.surface().Gap(w.Offset(posB, posA))
	case p.b == nil:
		posB = p.link.ends.Point
	}
	outside := p.surface().Gap(w.Offset(posB, posA))
	return geometry.Gap{Width: -outside.Width, Normal: outside.Normal.Neg(), Curl: outside.Curl.Neg()}
}

// slop is the gap that counts as none, for a pairing near pos that moves at about vel.
func (p pairing) slop(pos, vel vec.Vec3) float64 { return p.slopAtSize(p.size(), pos, vel) }

func (p pairing) slopAtSize(size float64, pos, vel vec.Vec3) float64 {
	scale := norm1(pos) + norm1(vel)*p.a.world.model.DT()
	if wall := p.wall(); wall != nil {
		scale += wall.Scale()
	} else if p.plane != nil {
		scale += norm1(p.plane.def.Point)
	}
	return touchTolerance*size + roundOff*scale
}

func norm1(v vec.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

// speedBound is the fastest that the gap can be closing.
func (p pairing) speedBound(a, b *constraint.Pose) float64 {
	return a.Linear.Sub(b.Linear).Len() + p.a.outlineSpeed(a) + p.b.outlineSpeed(b)
}

// isPossible reports whether the things paired still exist and can hold each other.
func (p pairing) isPossible() bool {
	switch {
	case p.plane != nil:
		return p.a.Alive() && p.a.moves() && p.plane.stops(p.a) && slices.Contains(p.a.world.layout.planes, p.plane)
	case p.link != nil:
		return p.link.Alive() && (p.a.moves() || p.b.moves()) && p == p.link.pairing()
	}
	return canMeet(p.a, p.b)
}

// canMeet reports whether two bodies collide, or one senses the other.
func canMeet(a, b *Body) bool {
	s, t, ignored := a.traits, b.traits, *a.world.ignored
	switch {
	case a == b || s.Ghost || t.Ghost || s.Fixed && t.Fixed || s.Sensor && t.Sensor || !a.Alive() || !b.Alive():
		return false
	case s.isPoint() && (t.isPoint() || !t.Fixed && !t.Sensor), t.isPoint() && !s.Fixed && !s.Sensor:
		return false
	case len(ignored) > 0 && slices.Contains(ignored, [2]string{s.Group, t.Group}):
		return false
	}
	return !between(a, b).mover().hasConstraint(func(c *constraintState) bool {
		return c.isPermanent() && c.link.disablesContact && c.involves(a) && c.involves(b)
	})
}

// constraint is the pairing's active constraint, or nil. Only bodies that move list theirs.
func (p pairing) constraint() *constraintState {
	if b := p.mover(); b.moves() {
		for _, c := range b.constraints() {
			if c.b == p.b && c.pairing == p {
				return c
			}
		}
	}
	return nil
}

// constraintCount is how many the two bodies have between them.
func (p pairing) constraintCount() int { return len(p.a.constraints()) + len(p.b.constraints()) }
