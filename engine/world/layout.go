package world

import (
	"runtime/debug"
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// layout is the world's parts sorted for stepping. It is worked out again before the first step after a change.
type layout struct {
	world         *World
	current       bool
	forcesCurrent bool // fields and each body's links are complete, though they may hold forces since removed

	// The first two may be the roster's own list, so they are never changed in place.
	bodies    []*Body // by slot; within a step it keeps those removed and gains those added
	movable   []*Body
	trailed   []*Body
	driven    []*Body
	indexed   []int32            // the slots of those in the broad phase's grid
	fields    []*Force           // every force that is not a link
	permanent []*constraintState // of rods and joints
	planes    []*Plane           // the bounds' walls first

	links, ropes, turning, movingSolids, fixedSolids, movingSensors, testParticles int

	fieldChannels   []channel // of the work that may be done on any body
	anyLinkChannels bool
	anyGrip         bool

	spheresTurn bool  // something could spin a sphere
	flags       Flags // of all the forces together
}

func (l *layout) invalidate() {
	l.current = false
	l.world.noteEdit()
}

func (l *layout) update() {
	w := l.world
	if w.step.active() {
		return
	}
	w.seams.update(w)
	w.step.noteScales()
	if l.current {
		return
	}
	bodies := slices.Clip(w.bodies.Live())
	if len(bodies)-len(l.bodies) > hugeScene {
		debug.FreeOSMemory() // The garbage of building it is in small pieces, which the step's long arrays cannot reuse.
	}
	*l = layout{
		world: w, current: true,
		bodies: bodies, movable: bodies, trailed: l.trailed[:0],
		indexed: l.indexed[:0], fields: l.fields[:0], permanent: l.permanent[:0],
		planes: append(append(l.planes[:0], w.bounds.walls...), w.planes.Live()...),
	}
	l.anyGrip = slices.ContainsFunc(l.planes, func(p *Plane) bool { return p.def.Grip != Grip{} })
	l.spheresTurn = slices.ContainsFunc(l.planes, func(p *Plane) bool { return hasFriction(p.def.sliding(p.def.Friction)) }) ||
		slices.ContainsFunc(bodies, func(b *Body) bool { return hasFriction(b.traits.Friction) }) ||
		slices.ContainsFunc(w.forces.Live(), func(f *Force) bool { return f.flags&AppliesTorque != 0 })
	if slices.ContainsFunc(bodies, (*Body).Fixed) {
		l.movable = slices.DeleteFunc(slices.Clone(bodies), (*Body).Fixed)
	}
	for slot, b := range bodies {
		l.count(b, slot)
		if b.extra != nil {
			b.extra.constraints = slices.DeleteFunc(b.extra.constraints, (*constraintState).isPermanent)
			b.extra.channels = b.extra.channels[:0]
		}
	}
	if len(l.driven) > 0 {
		l.flags |= DoesWork
		l.fieldChannels = append(l.fieldChannels, motionChannel, pushChannel)
	}
	for _, b := range bodies {
		if l.isIndexed(b) {
			l.indexed = append(l.indexed, b.slot)
		}
	}
	l.indexForces()
	for _, f := range l.fields { // first, so that a link of the same name shares the channel
		l.countChannel(f)
	}
	for _, f := range w.forces.Live() {
		if f.Alive() {
			l.countForce(f)
		} else if w.model.Running() {
			f.Handle.Remove() // a link goes with its body, and a reset brings both back
		}
	}
	for _, c := range l.permanent {
		w.workers.main.startStep(c)
	}
	w.contacts.releaseAll(func(c *constraintState) bool { return !c.isPossible() || c.hasManifold != c.needsManifold() })
}

func hasFriction(friction float64) bool { return friction > 0 && friction != Unset }

// add is for a body that is added within a step.
func (l *layout) add(b *Body) {
	l.count(b, len(l.bodies))
	l.bodies = append(l.bodies, b)
	if b.moves() {
		l.movable = append(l.movable, b)
	}
}

func (l *layout) count(b *Body, slot int) {
	t := b.traits
	b.slot, b.mainIndex = int32(slot), -1
	turns := t.canTurn() && (l.spheresTurn || !t.shape.IsRound() || b.angular != nil && b.angular.momentum != vec.Vec3{})
	if turns {
		l.turning++
	}
	if turns && b.angular == nil {
		b.setAttitude(upright())
	}
	if b.angular != nil {
		b.angular.turns = turns
		b.angular.mainIndex = -1
	}
	if t.Trail != 0 {
		l.trailed = append(l.trailed, b)
	}
	l.anyGrip = l.anyGrip || t.Grip != Grip{}
	if b.isDriven() {
		l.driven = append(l.driven, b)
	} else if t.isTestParticle() {
		l.testParticles++
	}
	switch {
	case t.isPoint() || t.Ghost:
	case t.Fixed:
		l.fixedSolids++
	case t.Sensor:
		l.movingSensors++
		l.movingSolids++
	default:
		l.movingSolids++
	}
}

// indexForces lists the fields, and each body's links.
func (l *layout) indexForces() {
	l.fields = l.fields[:0]
	l.forcesCurrent = true
	for _, b := range l.world.bodies.Live() {
		if b.extra != nil {
			b.extra.links = b.extra.links[:0]
		}
	}
	for _, f := range l.world.forces.Live() {
		if f.Alive() {
			l.indexForce(f)
		}
	}
}

func (l *layout) indexForce(f *Force) {
	if !f.isLink() {
		l.fields = append(l.fields, f)
	}
	f.pairing().each(func(b *Body) {
		extra := b.ensureExtra()
		extra.links = append(extra.links, f)
	})
}

func (l *layout) countForce(f *Force) {
	l.flags |= f.flags
	if f.isLink() {
		l.links++
		l.countChannel(f)
	}
	if f.unilateral {
		l.ropes++
	} else if f.constraint != nil {
		f.state.pairing = f.pairing()
		f.state.activate()
		l.permanent = append(l.permanent, &f.state)
	}
}

// impactsPossible reports whether the detector has anything to look for.
func (l *layout) impactsPossible() bool { return len(l.planes) > 0 || l.ropes > 0 || l.pairsPossible() }

func (l *layout) pairsPossible() bool {
	return l.fixedSolids > 0 || l.movingSolids > 1 || l.movingSensors > 0
}

// isIndexed reports whether a body is in the broad phase's grid. Points are not, unless a sensor or a driven body may come to them.
func (l *layout) isIndexed(b *Body) bool {
	return b.Alive() && !b.traits.Ghost && (!b.traits.isPoint() || l.movingSensors+len(l.driven) > 0)
}

// admits reports whether a body can join the step in progress without changing what that has to look for.
func (l *layout) admits(b *Body) bool {
	t := b.traits
	makesFirstPair := !l.pairsPossible() && !t.isPoint() && !t.Ghost && l.movingSolids > 0
	return !t.Fixed && !t.Sensor && !t.isTestParticle() && (l.spheresTurn || !hasFriction(t.Friction)) && !makesFirstPair
}

// planesNear is the planes, without the walls if a box is clear of them.
func (l *layout) planesNear(box *broadphase.Box) []*Plane {
	if bounds := l.world.bounds; bounds.inside.Holds(box) {
		return l.planes[len(bounds.walls):]
	}
	return l.planes
}
