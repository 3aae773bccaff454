package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// An island is solved as soon as it has been integrated, and its paths are bent to end at the solution. So its step can be audited,
// and taken again, before any event on it has run; and a correction is searched for impacts like any other motion.
// A pile is solved at the end of its step instead, since solving it again after each impact would cost too much.

// savedIsland is the start and the end of the step that is being audited.
type savedIsland struct {
	bodies []savedBody
	ends   []savedBody
	loads  []load
	rest   []savedConstraint
}

type savedConstraint struct {
	touched bool
	overlap float64
}

// solveAhead solves an island at the end of its own paths, which a system has just made, and audits the step.
// The bodies are left as they were. Either accept or reject must follow.
func (s *islandSolver) solveAhead(island *island, system *system, h float64) (result audit) {
	w, saved := s.world, &s.before
	saved.bodies, saved.ends, saved.loads, saved.rest = saved.bodies[:0], saved.ends[:0], saved.loads[:0], saved.rest[:0]
	for _, c := range island.constraints {
		saved.loads = append(saved.loads, c.loads...)
		saved.rest = append(saved.rest, savedConstraint{c.touched, c.overlap})
	}
	s.begin(island, h)
	s.ahead = true
	for _, c := range island.constraints {
		c.markTimedRows(s.dt)
	}
	for _, b := range island.bodies {
		saved.bodies = append(saved.bodies, b.save())
		w.paths.moveToEnd(b)
	}
	result = audit{excess: math.Inf(1), gross: notFinite}
	if island.isFinite() {
		s.worker.ahead = h
		result = s.audit(island, system, s.project(island))
		s.worker.ahead = 0
	}
	for i, b := range island.bodies {
		saved.ends = append(saved.ends, b.save())
		b.restore(&saved.bodies[i])
		w.paths.plans[b.slot].frozen = false
	}
	return result
}

// aheadReport is what the world must be told of a step that was accepted. Threads leave that to the one that runs the model.
type aheadReport struct {
	deferred []collision
	gaveWay  bool
}

func (r *aheadReport) deliver(w *World) {
	w.impacts.deferred = append(w.impacts.deferred, r.deferred...)
	if r.gaveWay {
		w.model.CountApproximation(linksGaveWay)
	}
}

// accept makes the island's paths end at the solution.
func (s *islandSolver) accept(island *island, result *audit) aheadReport {
	w := s.world
	report := aheadReport{deferred: slices.Clone(s.deferred), gaveWay: island.givesWay(s.h)}
	mass := island.mass()
	for i, b := range island.bodies {
		w.paths.endAt(b, &s.before.ends[i], &s.work, b.traits.Mass/mass)
		state := &b.extra.substeps
		w.paths.plans[b.slot].unexplained = result.unexplained * b.traits.Mass / mass
		state.drift += w.paths.plans[b.slot].unexplained
		state.peak = max(state.peak, result.kinetic*b.traits.Mass/mass)
		state.note(result.excess)
	}
	for _, c := range island.constraints {
		c.since = w.step.now - w.step.start + s.h
	}
	return report
}

// reject puts the island's constraints back as they were.
func (s *islandSolver) reject(island *island) {
	loads := s.before.loads
	for i, c := range island.constraints {
		loads = loads[copy(c.loads, loads):]
		c.touched = s.before.rest[i].touched
		c.overlap = s.before.rest[i].overlap
		c.parted = false
	}
}

// savedBody is a body's motion.
type savedBody struct {
	pos, vel, spin vec.Vec3
	attitude
}

func (b *Body) save() savedBody {
	saved := savedBody{pos: b.pos, vel: b.vel, attitude: upright()}
	if b.angular != nil {
		saved.attitude, saved.spin = b.angular.attitude, b.angular.spin
	}
	return saved
}

func (b *Body) restore(saved *savedBody) {
	b.pos, b.vel = saved.pos, saved.vel
	if b.turns() {
		b.setAttitude(saved.attitude)
		b.angular.spin = saved.spin
	}
}

func (s *savedBody) kineticEnergy(b *Body) float64 {
	return (b.traits.Mass*s.vel.Len2() + s.spin.Dot(s.momentum)) / 2
}

// moveToEnd puts the end of a body's own path into the body, and has the world read it from there.
func (t *trajectories) moveToEnd(b *Body) {
	plan := &t.plans[b.slot]
	own := &t.own[plan.own-1]
	b.pos, b.vel = own.endPos, own.endVel
	if b.turns() {
		b.setAttitude(t.ownRotations[plan.ownRotation-1].end())
	}
	plan.frozen = true
}

// endAt bends a body's own path to a new end, and gives it a share of its island's work.
func (t *trajectories) endAt(b *Body, end *savedBody, work *rowWork, share float64) {
	plan := &t.plans[b.slot]
	plan.solved = true
	own := &t.own[plan.own-1]
	own.endAt(end.pos, end.vel)
	for k := range 2 {
		own.impacts[k], own.friction[k] = share*work.impacts[k], share*work.friction[k]
	}
	for _, given := range work.given {
		t.workOf(b).add(given.channel, share*given.terms[1], share*given.terms[2])
	}
	if b.turns() {
		t.ownRotations[plan.ownRotation-1].endAt(end.attitude)
	}
}
