package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// islandSolver holds bodies to their constraints, an island at a time: their accelerations at each stage, and their
// velocities and positions at the end of a step.
type islandSolver struct {
	world    *World
	worker   *worker // of the thread that uses it
	problem  constraint.Solver
	info     []rowInfo           // by row of the problem
	motions  []constraint.Motion // scratch, by node
	islands  islands             // that were last solved
	edited   island              // in fitAfterEdits
	pile     pileSolver
	before   savedIsland
	contacts int // in the problem

	// The solve in progress:
	h, dt          float64 // the length of the step, and of one that nothing has cut
	ahead          bool    // of the step; see solve_ahead.go
	work           rowWork
	correction     float64 // the largest error in position, as a share of its constraint's size
	leftOver       float64 // the same before the last round of correction
	slideShare     float64 // of the step, at which a slide ends; or 1
	undidOverlap   bool    // that the script made
	translatesOnly bool
	deferred       []collision // that it has resolved

	suspects []*Body // that a correction may have pushed into others; see solve_separate.go

	needsFit        bool // an edit may have left a rod at the wrong length
	anyPile         bool // after the last step
	warnedOfOverlap bool
}

// rowInfo is what a row of the problem stands for.
type rowInfo struct {
	*constraintState
	index           int32 // among that constraint's rows
	kind            constraint.Kind
	gap, bias, rate float64
	// The parts of its rate that come from a conveyor and from driven bodies, and the rate of change of the latter:
	conveyed, driven, drivenRate float64
}

func (r *rowInfo) load() *load { return &r.loads[r.index] }

// build makes the problem of an island in its present state, with the rows of the wanted kinds. They have their bounds but no targets.
func (s *islandSolver) build(island *island, wanted constraint.Kind) []constraint.Row {
	w := s.world
	s.problem.Reset()
	for _, b := range island.bodies {
		var inverseInertia vec.Mat3
		if b.turns() && !s.translatesOnly {
			inverseInertia = b.inverseInertiaTensor(&new(w.poseOf(b)).Axes)
		}
		s.problem.AddBody(b.inverseMass(), inverseInertia)
	}
	s.info = s.info[:0]
	s.contacts = island.contactCount()
	for _, c := range island.constraints {
		a, b := s.worker.posesOf(c.pairing)
		defs := s.worker.rowsOf(c, a, b, wanted)
		for i := range defs {
			def := &defs[i]
			if def.Kind&wanted == 0 {
				continue
			}
			row := s.problem.AddRow(c.a.nodeOrGround(), c.b.nodeOrGround(), &def.Jacobian)
			if def.Kind&(constraint.Unilateral|constraint.Normal|constraint.Limit) != 0 {
				row.Least = 0
			}
			if def.Kind == constraint.Normal && wanted&constraint.Friction != 0 {
				row.Friction = c.friction()
			}
			s.info = append(s.info, rowInfo{constraintState: c, index: int32(i), kind: def.Kind, gap: def.Gap, bias: def.Bias, rate: def.Rate(a, b)})
			info := &s.info[len(s.info)-1]
			if def.Kind == constraint.Friction {
				info.conveyed = def.Drift
				if def.Linear == (vec.Vec3{}) { // it resists rolling, and only solveWithGrip knows by how much
					row.Least, row.Most = 0, 0
				}
			}
			c.copyTerms(row)
			if len(w.layout.driven) > 0 {
				s.noteDriven(info, def, a, b)
			}
		}
	}
	if island.hasLoop() {
		s.noteViolation()
	}
	return s.problem.Rows
}

// noteViolation tells the solver how far from agreeing redundant rows may be.
func (s *islandSolver) noteViolation() {
	s.problem.Violation = tiny
	for i := range s.info {
		if info := &s.info[i]; info.kind == constraint.Bilateral {
			s.problem.Violation = max(s.problem.Violation, math.Abs(info.gap)/info.size())
		}
	}
}

// setSpeedScale tells the solver of the speeds in a problem for velocities.
func (s *islandSolver) setSpeedScale(island *island) {
	for i := 0; i < len(island.bodies) && s.problem.Violation > 0; i++ {
		s.problem.Scale = max(s.problem.Scale, norm1(island.bodies[i].vel))
	}
}

// passesFor is what a solve with manifolds may have, in an island of so many contacts.
func passesFor(contacts int) int { return min(max(passBudget/(contacts+1), fewestPasses), mostPasses) }

// effort is how far to solve the problem: to round-off, or if it is large for a bounded time.
// With manifolds it may stop at the tolerance loosest.
func (s *islandSolver) effort(loosest float64) (tolerance float64, passes int) {
	var kinds constraint.Kind
	bilateral := 0
	for i := range s.info {
		kinds |= s.info[i].kind
		if s.info[i].kind == constraint.Bilateral {
			bilateral++
		}
	}
	passes = passesFor(s.contacts) + 4*bilateral
	switch rows, hasManifolds := len(s.info), kinds&constraint.Normal != 0; {
	case hasManifolds && rows <= onePairRows:
		return max(100*exactTolerance, loosest), passes
	case hasManifolds && s.contacts <= pileContacts:
		return max(stackTolerance, loosest), passes
	case hasManifolds:
		return max(pileTolerance, loosest), passes
	case s.contacts > pileContacts:
		return pileTolerance, passes
	default:
		return exactTolerance, 200 + 10*rows
	}
}

// solve returns the change of each body, by node.
func (s *islandSolver) solve(loosest float64) []constraint.Motion {
	s.problem.Solve(s.effort(loosest))
	return s.problem.Change
}

// solveAccelerations adds the per-stage rows' share to a system's accelerations, so that no gap accelerates shut:
//
//	gap″ = J·a + bias ≥ 0
func (s *islandSolver) solveAccelerations(system *system) (err error) {
	for index := range system.islands.ends {
		island := system.islands.at(index)
		rows, free := s.build(&island, constraint.PerStage), s.accelerations(system, &island)
		for i := range rows {
			row := &rows[i]
			row.Target = -row.Rate(free) - s.info[i].bias - s.info[i].drivenRate
			row.Lambda = s.info[i].load().trial
		}
		changes := s.solve(0)
		if err == nil {
			err = s.checkMassRatio(&island, free)
		}
		first := island.constraints[0]
		first.singular = first.singular || s.problem.Singular
		for i := range rows {
			force := rows[i].Lambda
			if math.IsNaN(force) || math.IsInf(force, 0) {
				force = 0 // an adaptive method's failed try must not spoil its next
			}
			s.info[i].load().trial = force
			if driven := s.info[i].driven; driven != 0 {
				system.power[system.workOf(island.bodies[0], pushChannel)] -= force * driven
			}
		}
		for _, b := range island.bodies {
			change := changes[b.node]
			system.force[b.index] = system.force[b.index].Add(change.Linear)
			if b.turns() {
				system.AddTorque(b, b.momentumFrom(&system.rotations[b.angular.index].axes, change.Angular))
			}
		}
	}
	return err
}

// accelerations is those of an island's bodies at a system's last evaluation, by node.
func (s *islandSolver) accelerations(system *system, island *island) []constraint.Motion {
	s.motions = append(s.motions[:0], constraint.Motion{})
	for _, b := range island.bodies {
		acceleration := constraint.Motion{Linear: system.force[b.index]}
		if b.turns() {
			acceleration.Angular = system.rotations[b.angular.index].acceleration(system.torque[b.angular.index])
		}
		s.motions = append(s.motions, acceleration)
	}
	return s.motions
}

// begin starts the solve of an island's step of length h.
func (s *islandSolver) begin(island *island, h float64) {
	s.h = h
	s.dt = max(longestStep(island.bodies), h)
	s.ahead = false
	s.work = rowWork{given: s.work.given[:0]}
	s.correction, s.leftOver = 0, 0
	s.slideShare = 1
	s.undidOverlap = false
	s.deferred = s.deferred[:0]
}

// project ends an island's step. The integrator holds constraints only to its own order, so the positions and the velocities are
// put back on them by the least change, weighted by mass. It returns the largest error that is left in a rod or a joint.
func (s *islandSolver) project(island *island) (violation float64) {
	isPile, hasPerStepRows := island.isPile(), island.hasPerStepRows()
	if !hasPerStepRows || !isPile && slices.ContainsFunc(island.constraints, (*constraintState).isLink) {
		s.solvePositions(island, constraint.PerStage)
		s.solveVelocities(island, constraint.PerStage)
	}
	if hasPerStepRows {
		if sunk := s.solveVelocities(island, constraint.AllKinds); sunk || !isPile || island.contactCount() < len(island.constraints) {
			s.solvePositions(island, constraint.AllKinds)
		}
	}
	s.work.net()
	for _, c := range island.constraints {
		if c.isPermanent() {
			gap, _ := s.violation(c)
			violation = max(violation, gap)
		}
	}
	return violation
}

// finish ends the step of the islands among some bodies, whose states are in themselves. It solves those that were not solved ahead.
func (s *islandSolver) finish(bodies []*Body) (err error) {
	w, all := s.world, &s.islands
	all.find(w, bodies, anyConstraint)
	if s.anyPile && w.impacts.resolveAhead(all.constraints) {
		all.find(w, bodies, anyConstraint)
	}
	s.anyPile = s.anyPile && w.step.active()
	for index := range all.ends {
		island := all.at(index)
		if slices.ContainsFunc(island.bodies, func(b *Body) bool { return !w.paths.plans[b.slot].solved }) {
			s.solveLate(&island)
		}
		s.classify(&island)
	}
	w.contacts.renew(all.constraints)
	if !w.step.active() {
		s.separate(bodies)
	}
	s.suspects = s.suspects[:0]
	for i := 0; i < len(all.constraints) && w.layout.links > 0; i++ {
		if c := all.constraints[i]; c.link != nil && c.active {
			err = cmp.Or(err, c.link.constraint.finishStep(c))
		}
	}
	return err
}

// solveLate solves an island at the end of its step.
func (s *islandSolver) solveLate(island *island) {
	w := s.world
	since := math.Inf(1)
	for _, c := range island.constraints {
		since = min(since, c.since)
	}
	s.begin(island, max(w.step.now-w.step.start-since, 0))
	isPile := island.isPile()
	if isPile && s.h == 0 {
		return
	}
	if s.pile.accept(w, island) {
		s.pile.solve(w)
	} else {
		s.project(island)
		w.impacts.deferred = append(w.impacts.deferred, s.deferred...)
		s.work.impacts[0] += confine(island.bodies)
		s.work.book(&w.account)
	}
	if isPile {
		s.auditPile(island)
		s.choosePileSteps(island)
	}
	s.noteCorrected(island)
}

// classify notes whether an island is a pile.
func (s *islandSolver) classify(island *island) {
	size := 0
	if island.isPile() {
		size = len(island.constraints)
		s.anyPile = true
	}
	for _, b := range island.bodies {
		b.extra.pileSize = size
	}
}

// classifyIslands is for contacts that no step has solved yet.
func (s *islandSolver) classifyIslands() {
	w, all := s.world, &s.islands
	all.find(w, w.layout.movable, anyConstraint)
	for index := range all.ends {
		s.classify(new(all.at(index)))
	}
	for _, c := range all.constraints {
		if c.hasManifold != c.needsManifold() {
			w.workers.main.renew(c)
		}
	}
}

// restartAll follows a step that was cut short.
func (s *islandSolver) restartAll() {
	w := s.world
	for _, constraints := range [...][]*constraintState{w.contacts.all, w.layout.permanent} {
		for _, c := range constraints {
			if c.active && c.a.Alive() && (c.b == nil || c.b.Alive()) {
				w.workers.main.restart(c)
				c.since = 0
			}
		}
	}
}
