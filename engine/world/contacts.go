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
	renewing        []*constraintState
	keep            []bool // by those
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
	*c = constraintState{pairing: p, hasManifold: p.needsManifold(), points: c.points[:0], loads: c.loads[:0], jacobians: c.jacobians[:0], terms: c.terms[:0]}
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
	if p.inPile() && c.hasManifold { // It bears nothing until the end of the step, so it changes no path.
		for _, b := range p.bodies() {
			if b.moves() {
				b.ensureExtra().pileSize = p.pileSize()
			}
		}
	} else {
		p.each(w.paths.freeze)
	}
	if c.hasManifold {
		a, b := wk.posesOf(p)
		wk.findManifold(c, a, b, p.margin(a, b))
	}
	c.overlap = max(-wk.startStep(c), 0)
	c.since = w.step.now - w.step.start
	c.activate()
	s.all = append(s.all, c)
	w.step.interrupt()
	return c
}

// release ends a contact. It leaves the list at the end of the step.
func (s *contactSet) release(c *constraintState) {
	c.keepOffWall()
	s.unlink(c)
}

func (s *contactSet) unlink(c *constraintState) {
	if c.active {
		c.active = false
		s.released = append(s.released, c)
	}
	c.each(func(b *Body) {
		if b.extra != nil {
			b.extra.constraints = slices.DeleteFunc(b.extra.constraints, func(other *constraintState) bool { return other == c })
			if len(b.extra.constraints) == 0 {
				b.extra.pileSize = 0
			}
		}
		s.world.paths.freeze(b)
	})
	s.world.step.interrupt()
}

func (s *contactSet) releaseAll(matches func(*constraintState) bool) {
	for _, c := range s.all {
		if c.active && matches(c) {
			s.release(c)
		}
	}
}

// renew readies some constraints for their next step, and releases the contacts that have ended.
func (s *contactSet) renew(constraints []*constraintState) {
	s.keep = scratch.Resize(s.keep, len(constraints))
	s.renewing = constraints
	s.world.workers.parallelForWithPoses(len(constraints), len(constraints), constraintsInBlock, renewContacts)
	for i, c := range constraints {
		if !s.keep[i] {
			s.release(c)
		}
	}
}

// compact lists the contacts that are active among all the world's constraints, in the order of those.
func (s *contactSet) compact(constraints []*constraintState) {
	s.all = s.all[:0]
	for _, c := range constraints {
		if c.active && !c.isPermanent() {
			s.all = append(s.all, c)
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
	set := &wk.world.contacts
	for i := first; i < end; i++ {
		c := constraintAt(set.renewing, i, end)
		set.keep[i] = c.active && !c.parted && wk.renew(c)
	}
}

func (wk *worker) renew(c *constraintState) (keep bool) {
	inPile := c.inPile()
	if inPile && c.link == nil && !c.hasManifold {
		overlap := c.overlap
		c.clear(c.pairing)
		c.active, c.touched, c.overlap = true, true, overlap
	} else if inPile && c.hasManifold {
		a, b := wk.posesOf(c.pairing)
		speed := c.speedBound(a, b)
		if !c.isLoaded() && speed > c.noBounceSpeed(a, b) {
			return false
		}
		c.travel += speed*wk.world.model.DT() + tiny
		if c.travel < reusedManifold*c.size() && len(c.points) > 0 && !c.hasTimedRows() && !wk.world.step.active() { // the solve has left its rates
			c.since, c.booked = 0, 0
			return true
		}
	}
	wk.restartAtEnd(c)
	return !c.hasManifold || len(c.points) > 0 && (inPile || c.isResting())
}

// maySpeculate reports whether a pair is to get a speculative contact, before it touches, which leaves its impact to the end of
// the step. That is so in a pile, which has too many impacts to time each. An elastic pair gets one only if it is settling.
func (wk *worker) maySpeculate(p pairing) bool {
	if !p.inPile() || p.link != nil {
		return false
	}
	a, b := wk.posesOf(p)
	return p.speedBound(a, b) <= p.noBounceSpeed(a, b)
}

// noBounceSpeed is the closing speed below which a pair in a pile does not bounce, since its hop would be over within
// two steps. It is never so high that the pair would close by its own size in one.
func (p pairing) noBounceSpeed(a, b *constraint.Pose) float64 {
	h, restitution := p.timeStep(), p.restitution()
	if restitution == 0 {
		return p.size() / h
	}
	fall := p.a.world.step.gravity * h
	if p.movesLevel(a, b) {
		fall *= restShare
	}
	if restitution == 1 {
		return tumblingRestShare * fall
	}
	return min(fall/restitution, p.size()/h)
}

// movesLevel reports whether a pair moves only horizontally, as carts on a track do. Gravity then ends no bounce, however slow.
func (p pairing) movesLevel(a, b *constraint.Pose) bool {
	w, relative := p.a.world, a.Linear.Sub(b.Linear)
	aside := math.Abs(w.gravity.Dot(relative)) + w.step.gravity*(p.a.outlineSpeed(a)+p.b.outlineSpeed(b))
	return aside < levelSlope*w.step.gravity*relative.Len()
}

// withinMargin reports whether a pair is near enough to touch soon.
func (wk *worker) withinMargin(p pairing) bool {
	a, b := wk.posesOf(p)
	return len(wk.collide(p, a, b, p.margin(a, b))) > 0
}
