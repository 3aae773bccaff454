package world

import (
	"runtime/debug"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// hugeScene is a number of new bodies that is worth a collection, at a twentieth of the time that a script took to add them.
const hugeScene = 600_000

// layout is the world's parts sorted for stepping. It is worked out again before the first step after a change.
type layout struct {
	current       bool
	forcesCurrent bool // fields and each body's bonds are complete, though they may hold forces since removed

	// The first two may be the roster's own list, so they are never changed in place.
	bodies  []*Body // by slot; within a step it keeps those removed and gains those added
	movable []*Body
	trailed []*Body
	indexed []int32  // the slots of those in the search's grid
	fields  []*Force // every force that is not a bond
	rigid   []*tie   // rods and joints
	planes  []*Plane // the bounds' walls first

	bonds, ropes, turners, movingSolids, fixedSolids, movingSensors int

	spheresTurn bool   // something could spin a sphere
	nature      nature // of all the forces together
}

func (w *World) rearrange() {
	w.revision++
	w.layout.current, w.step.smooth, w.step.refit, w.step.disturbed = false, false, true, true
}

func (w *World) arrange() {
	l := &w.layout
	if l.current || w.step.active {
		return
	}
	bodies := slices.Clip(w.bodies.Live())
	if len(bodies)-len(l.bodies) > hugeScene {
		debug.FreeOSMemory() // The garbage of building it is in small pieces, which the step's long arrays cannot reuse.
	}
	*l = layout{
		current: true,
		bodies:  bodies, movable: bodies, trailed: l.trailed[:0],
		indexed: l.indexed[:0], fields: l.fields[:0], rigid: l.rigid[:0],
		planes: append(append(l.planes[:0], w.bounds.walls...), w.planes.Live()...),
	}
	l.spheresTurn = slices.ContainsFunc(l.planes, func(p *Plane) bool { return rubs(p.def.Friction) }) ||
		slices.ContainsFunc(w.bodies.Live(), func(b *Body) bool { return rubs(b.traits.Friction) }) ||
		slices.ContainsFunc(w.forces.Live(), func(f *Force) bool { return f.law().nature()&twists != 0 })
	if still := func(b *Body) bool { return !b.moves() }; slices.ContainsFunc(bodies, still) {
		l.movable = slices.DeleteFunc(slices.Clone(bodies), still)
	}
	for slot, b := range bodies {
		l.seat(b, slot)
		if b.links != nil {
			b.links.ties = slices.DeleteFunc(b.links.ties, (*tie).isRigid)
		}
	}
	for _, b := range l.bodies {
		if w.indexed(b) {
			l.indexed = append(l.indexed, b.slot)
		}
	}
	w.indexForces()
	for _, f := range w.forces.Live() {
		if f.Alive() {
			l.addForce(f)
		} else if w.Running() {
			f.Handle.Remove() // a bond goes with its body, and a reset brings both back
		}
	}
	for _, t := range l.rigid {
		w.aim(t)
	}
	w.releaseAll(func(t *tie) bool { return !w.possible(t.pairing) || t.rough != t.isRough() })
}

func rubs(friction float64) bool { return friction > 0 && friction != Unset }

func (l *layout) add(b *Body) {
	l.seat(b, len(l.bodies))
	l.bodies = append(l.bodies, b)
	if b.moves() {
		l.movable = append(l.movable, b)
	}
}

func (l *layout) seat(b *Body, slot int) {
	b.slot, b.row = int32(slot), -1
	turns := b.traits.canTurn() && (l.spheresTurn || !b.traits.round() || b.rotor != nil && b.rotor.momentum != vec.Vec3{})
	if turns {
		if l.turners++; b.rotor == nil {
			b.setAttitude(upright())
		}
	}
	if b.rotor != nil {
		b.rotor.turns, b.rotor.row = turns, -1
	}
	if b.traits.Trail != 0 {
		l.trailed = append(l.trailed, b)
	}
	switch t := b.traits; {
	case t.point() || t.Ghost:
	case t.Fixed:
		l.fixedSolids++
	case t.Sensor:
		l.movingSensors++
		fallthrough
	default:
		l.movingSolids++
	}
}

// indexForces lists the fields, and each body's bonds.
func (w *World) indexForces() {
	w.layout.fields, w.layout.forcesCurrent = w.layout.fields[:0], true
	for _, b := range w.bodies.Live() {
		if b.links != nil {
			b.links.bonds = b.links.bonds[:0]
		}
	}
	for _, f := range w.forces.Live() {
		if f.Alive() {
			w.layout.indexForce(f)
		}
	}
}

func (l *layout) indexForce(f *Force) {
	ends := f.pairing()
	if ends.bond == nil {
		l.fields = append(l.fields, f)
	}
	for _, b := range ends.bodies() {
		if b != nil {
			b.link().bonds = append(b.link().bonds, f)
		}
	}
}

func (l *layout) addForce(f *Force) {
	l.nature |= f.law().nature()
	bond, isBond := f.law().(bond)
	if !isBond {
		return
	}
	l.bonds++
	switch bond.(type) {
	case Rope:
		l.ropes++
	case Rod, Joint:
		f.rigid.pairing = f.pairing()
		f.rigid.hold()
		l.rigid = append(l.rigid, &f.rigid)
	}
}

// searchable reports whether any impact is possible.
func (l *layout) searchable() bool {
	return len(l.planes) > 0 || l.ropes > 0 || l.pairsPossible()
}

func (l *layout) pairsPossible() bool {
	return l.fixedSolids > 0 || l.movingSolids > 1 || l.movingSensors > 0
}

// couldCollide reports whether adding b would make impacts possible in a world that had none.
func (w *World) couldCollide(b *Body) bool {
	return !b.traits.point() && !b.traits.Ghost && w.layout.movingSolids > 0
}
