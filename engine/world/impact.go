package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

const (
	// restShare: a rebound slower than this share of the speed that the pair gains in a frame ends the bouncing.
	// A ball then comes to rest within a few thousandths of a frame of the true time.
	restShare = 1e-3
	// clatterShare is the same for a body with corners that is turning, whose last impacts are too many to follow.
	clatterShare = 0.25
	// crowdContacts is the number of contacts beyond which a pile is a crowd. A crowd takes slow inelastic
	// impacts together at the end of the step, since one at a time they would never end.
	crowdContacts = 32
	// mostImpacts is the most that one body may have in a step, and mostAtInstant the most with no time between.
	mostImpacts, mostAtInstant = 20_000_000, 200_000
)

// meeting is a pairing at the present moment.
type meeting struct {
	gap      geometry.Gap
	closing  float64 // speed
	still    float64 // the speed that counts as none
	pressing float64 // the acceleration of closing
	pull     float64 // the larger of the two accelerations and gravity
	// plunging is set if the centres would close by much of their size in a step. A lasting contact follows only
	// the corners that are near, so the pair must not be left to one.
	plunging bool
}

// restShare is the one that applies to a pairing in the given poses.
func (p pairing) restShare(a, b *pose) float64 {
	const slight = 1e-9 // of the speed
	if p.a.swirl(a)+p.b.swirl(b) > slight*(sumAbs(a.Linear)+sumAbs(b.Linear)) {
		return clatterShare
	}
	return restShare
}

// meet looks at a pairing that touches. For a rough one it fills w.trialTie with the points that do, and describes
// the one that is closing fastest.
func (w *World) meet(p pairing) (m meeting) {
	var acceleration [2]vec.Vec3
	for i, b := range p.bodies() {
		if b.moves() {
			acceleration[i] = w.accelerationOf(b)
		}
	}
	a, b := w.posesOf(p)
	relative, trial := a.Linear.Sub(b.Linear), &w.trialTie
	*trial = tie{pairing: p, rough: p.isRough(), points: trial.points[:0], loads: trial.loads[:0], aims: trial.aims}
	var bend float64
	if p.isPlain() {
		m.gap = w.gap(p, a.pos, b.pos)
		m.closing, bend = -m.gap.Normal.Dot(relative), m.gap.Bend(relative)
	}
	if p.bond != nil && !p.isPlain() {
		taut := &w.axesOf(trial, a, b, smooth)[0]
		m.gap, m.closing, bend = geometry.Gap{Width: taut.gap, Normal: taut.Linear}, -taut.Along(&a.Motion, &b.Motion), taut.bend
	}
	if trial.rough {
		const together = 1e-7 // of the size: corners this near to touching land together
		w.findPoints(trial, a, b, together*p.size()+w.slop(p, a.pos, relative)+max(m.gap.Width, 0))
		for i, axis := range w.axesOf(trial, a, b, pressing) {
			if closing := -axis.Along(&a.Motion, &b.Motion); !p.isPlain() && axis.role == pressing && (i == 0 || closing > m.closing) {
				m.closing, m.gap = closing, geometry.Gap{Width: axis.gap, Normal: axis.Linear}
			}
		}
	}
	pressing := -m.gap.Normal.Dot(acceleration[0].Sub(acceleration[1])) - bend
	m.still = roundOff*(sumAbs(a.Linear)+sumAbs(b.Linear)+p.speedBound(a, b)) + p.restShare(a, b)*max(pressing, 0)*w.step.length
	m.plunging = trial.rough && !p.isPlain() && -m.gap.Normal.Dot(relative)*w.DT() > p.size()/2
	m.pressing, m.pull = max(pressing, 0), max(pressing, acceleration[0].Len(), acceleration[1].Len(), w.gravity.Len())
	return m
}

// happen does an event that has come due.
func (w *World) happen(e event) error {
	s := &w.step
	if s.search.happened++; s.now != s.search.instant {
		s.search.instant, s.search.atInstant = s.now, 0
	}
	if s.search.atInstant++; s.search.atInstant > mostAtInstant+100*len(w.layout.bodies) && e.what != horizon {
		return fmt.Errorf("%v keep colliding at t = %.10g with no time between: a body is wedged with no room to bounce; "+
			"leave a gap, or give it a restitution below 1", e.pairing, w.Time())
	}
	switch e.what {
	case horizon:
		s.island = append(s.island[:0], e.a)
		return w.predictFor(s.island)
	case crossing:
		return w.cross(e.pairing)
	}
	for _, b := range e.bodies() {
		if !b.moves() {
			continue
		}
		if s.flights[b.slot].impacts++; s.flights[b.slot].impacts > mostImpacts {
			what := fmt.Sprintf("%v, at %.3g m/s, had more than %d impacts", b, b.Vel().Len(), mostImpacts)
			return w.explain(&engine.BlowUp{What: what, Advice: "use a smaller dt"}, s.frame.Start+s.start)
		}
	}
	return w.collide(e.pairing)
}

// collide resolves an impact between two things.
func (w *World) collide(p pairing) error {
	if p.tie() != nil {
		return nil
	}
	m := w.meet(p)
	w.touch(p.a)
	w.touch(p.b)
	if p.plane != nil && p.isPlain() && math.Abs(m.gap.Width) <= w.slop(p, p.a.pos, p.a.vel) {
		p.a.pos = p.a.pos.AddScaled(-m.gap.Width, m.gap.Normal)
	}
	if m.closing <= m.still && !(m.plunging && m.closing > 0) {
		// A coarse method's path can run into a surface from which its velocity has already turned away.
		if !m.plunging && (m.closing >= -m.still || !p.isPlain() && p.bond == nil) || w.step.search.atInstant > mostAtInstant/2 {
			w.rest(p)
		}
		return nil
	}

	restitution, crowded := p.restitution(), !w.cluster.gather(w, p, anyTie, crowdContacts)
	slow := max(m.still, w.slowInCrowd(p, m, crowded))
	quiet := crowded && m.closing <= slow || p.isRough() && p.a.tieCount()+p.b.tieCount() > 0 && m.closing <= clatterShare*m.pull*w.DT()
	contact, with := &w.trialTie, (*tie).isRigid
	if !crowded {
		with = (*tie).isFirm
	}
	if (restitution*m.closing <= slow || w.stoppedShrinking(p, m)) && (!m.plunging || math.IsInf(slow, 1)) {
		contact, restitution = w.rest(p), 0
		if contact.struck = crowded; !crowded {
			with = anyTie // the pair's other contacts close with it, as in any wholly inelastic impact
		}
	}
	var result blow
	if contact.rough || !p.isPlain() || p.a.hasTie(with) || p.b.hasTie(with) || contact.held && !crowded {
		if !contact.held && !contact.rough {
			w.aim(contact)
		}
		result = w.strike(contact, with, restitution, 0)
	} else {
		result = w.bounce(p, &m, restitution)
	}
	w.jolt(p, slow)
	if p.bond != nil || quiet { // a settling heap is not worth telling of
		return nil
	}
	return w.announce(p, &m, result)
}

// announce tells of an impact.
func (w *World) announce(p pairing, m *meeting, result blow) error {
	if p.plane != nil && p.plane.wall && w.bounds.Mode == Clamp {
		return nil
	}
	w.CountCollision()
	p.a.bruise(m.gap.Normal, m.closing)
	p.b.bruise(m.gap.Normal, m.closing)
	return w.report(Collision, p, m, result)
}

// slowInCrowd is the rebound below which an inelastic pair stays together. It grows as the bodies' impacts
// multiply, because a cluster of inelastic bodies has infinitely many in a finite time.
func (w *World) slowInCrowd(p pairing, m meeting, crowded bool) float64 {
	const (
		busy, frantic = 4, 14 // impacts of a body in one step, between which the threshold doubles with each
		collapsed     = 10_000
		packed        = 50
		spent         = 1e-3 // share of the fastest impact that is not worth following
	)
	if p.restitution() == 1 && !p.isRough() {
		return 0
	}
	count, fastest := 0, 0.0
	for _, b := range p.bodies() {
		if b.moves() {
			flight := &w.step.flights[b.slot]
			if p.a.moves() && p.b.moves() || !p.isPlain() {
				flight.crowding, flight.fastest = flight.crowding+1, max(flight.fastest, m.closing)
			}
			count, fastest = max(count, int(flight.crowding)), max(fastest, flight.fastest)
		}
	}
	scale := max(m.pull*w.step.length, spent*fastest)
	switch {
	case count > collapsed || (crowded || p.isRough()) && count > packed:
		return math.Inf(1)
	case crowded:
		return scale
	case count >= busy:
		return math.Ldexp(scale, min(count-frantic, 0))
	}
	return 0
}

// stoppedShrinking reports whether a first-order method's error has begun to feed an inelastic body's hops
// as fast as they lose energy, so that they would never end.
func (w *World) stoppedShrinking(p pairing, m meeting) bool {
	const hopFrames = 8 // the longest rise that is put down to the method
	b := p.mover()
	if w.main.stepper.Method().Order > 1 || p.restitution() == 1 {
		return false
	}
	last := b.link().lastSpeed
	b.links.lastSpeed = m.closing
	return last > 0 && m.closing >= last && p.restitution()*m.closing < hopFrames*m.pressing*w.step.length
}
