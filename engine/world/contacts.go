package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// contactSet holds the lasting contacts and the taut ropes.
type contactSet struct {
	world *World
	// all also has those released in this step, which are no longer active.
	all             []*constraintState
	released, spare []*constraintState
	keep            []bool // by constraint, in renew
}

// contactWithRoom has room for a point right beside it, which is all that most contacts need.
type contactWithRoom struct {
	constraintState
	point [1]constraint.ContactPoint
	load  [3]load
}

// allocate is a blank contact. It has the memory of a released one, if there is one.
func (s *contactSet) allocate(p pairing) (c *constraintState) {
	if last := len(s.spare) - 1; last >= 0 {
		c = s.spare[last]
		s.spare = s.spare[:last]
	} else {
		room := new(contactWithRoom)
		room.points, room.loads = room.point[:], room.load[:]
		c = &room.constraintState
	}
	c.clear(p)
	return c
}

// clear makes it a blank contact, and keeps its memory.
func (c *constraintState) clear(p pairing) {
	*c = constraintState{pairing: p, hasManifold: p.needsManifold(), points: c.points[:0], loads: c.loads[:0], jacobians: c.jacobians[:0]}
}

// rest gives a pairing that touches a contact, unless it has one.
func (s *contactSet) rest(p pairing) *constraintState {
	c := p.constraint()
	if c == nil {
		c = s.add(p)
		c.touched = true
	}
	return c
}

// add gives a contact to a pairing that has none.
func (s *contactSet) add(p pairing) *constraintState {
	w, c := s.world, s.allocate(p)
	wk := &w.workers.main
	if c.hasManifold { // It bears nothing until the end of the step, so it changes no path.
		a, b := wk.posesOf(p)
		wk.findManifold(c, a, b, p.margin(a, b))
	} else {
		w.paths.freeze(p.a)
		w.paths.freeze(p.b)
	}
	c.overlap = max(-wk.startStep(c), 0)
	c.madeAt = w.step.now - w.step.start
	c.activate()
	s.all = append(s.all, c)
	w.step.interrupt()
	return c
}

// release ends a contact. It leaves the list at the end of the step.
func (s *contactSet) release(c *constraintState) {
	if c.active {
		c.active = false
		s.released = append(s.released, c)
	}
	for _, b := range c.bodies() {
		if b != nil && b.extra != nil {
			b.extra.constraints = slices.DeleteFunc(b.extra.constraints, func(other *constraintState) bool { return other == c })
		}
		s.world.paths.freeze(b)
	}
	s.world.step.interrupt()
}

func (s *contactSet) releaseAll(matches func(*constraintState) bool) {
	for _, c := range s.all {
		if c.active && matches(c) {
			s.release(c)
		}
	}
}

// renew ends the step for the contacts among the main system's constraints, and leaves them in the order of their islands.
func (s *contactSet) renew(constraints []*constraintState) {
	s.keep = scratch.Resize(s.keep, len(constraints))
	s.all = s.all[:0]
	s.world.workers.parallelForWithPoses(len(constraints), len(constraints), constraintsInBlock, renewContacts)
	for i, c := range constraints {
		if s.keep[i] {
			s.all = append(s.all, c)
		} else if !c.isPermanent() {
			s.release(c)
		}
	}
	for _, c := range s.released {
		c.pairing = pairing{}
	}
	s.spare = append(s.spare, s.released...)
	s.released = s.released[:0]
}

// renewContacts finds the manifolds for the next step. A contact ends if it has no point, or if its impacts had better be timed.
func renewContacts(wk *worker, first, end int) {
	keep := wk.world.contacts.keep
	for i := first; i < end; i++ {
		c := constraintAt(wk.world.main.islands.constraints, i, end)
		c.madeAt = 0
		keep[i] = c.active && !c.hasManifold && !c.isPermanent()
		if c.hasManifold && (c.isLoaded() || wk.maySpeculate(c.pairing)) {
			wk.refreshManifold(c)
			keep[i] = len(c.points) > 0
		}
	}
}

// maySpeculate reports whether a pair that needs a manifold is to get a speculative contact, before it touches, which leaves its
// impact to the end of the step. That is so in a pile, which has too many impacts to time each. It is so too for a body that is
// settling on another, whose own support acts only then: until then they would fall together and never be seen to meet.
func (wk *worker) maySpeculate(p pairing) bool {
	constraints := p.constraintCount()
	if constraints == 0 {
		return false
	}
	w := wk.world
	a, b := wk.posesOf(p)
	speed := p.speedBound(a, b)
	switch {
	case speed > p.noBounceSpeed():
		return false
	case constraints >= speculativeContacts && p.restitution() < 1:
		return true
	}
	return p.a.moves() && p.b.moves() && speed <= 2*w.step.fall && math.Abs(a.Pos.Sub(b.Pos).Unit().Dot(w.gravity.Unit())) > stackedCosine
}

// noBounceSpeed is the closing speed below which a pair in a pile does not bounce, since its hop would be over within
// two steps. It is never so high that the pair would close by its own size in one.
func (p pairing) noBounceSpeed() float64 {
	w := p.a.world
	switch restitution := p.restitution(); restitution {
	case 0:
		return p.size() / w.model.DT()
	case 1:
		return tumblingRestShare * w.step.fall
	default:
		return min(w.step.fall/restitution, p.size()/w.model.DT())
	}
}

// withinMargin reports whether a pair is near enough to touch soon.
func (wk *worker) withinMargin(p pairing) bool {
	a, b := wk.posesOf(p)
	return len(wk.collide(p, a, b, p.margin(a, b))) > 0
}
