package world

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// islandSolver holds bodies to their constraints, an island at a time: their accelerations at each stage, and their
// velocities and positions at the end of a step.
type islandSolver struct {
	world   *World
	problem constraint.Solver
	info    []rowInfo           // by row of the problem
	motions []constraint.Motion // scratch, by node
	saved   []savedBody
	edited  island // in fitAfterEdits
	pile    pileSolver

	needsFit bool // an edit may have left a rod at the wrong length
}

// rowInfo is what a row of the problem stands for.
type rowInfo struct {
	*constraintState
	index           int32 // among that constraint's rows
	kind            constraint.Kind
	gap, bias, rate float64
}

func (r *rowInfo) load() *load { return &r.loads[r.index] }

// build makes the problem of an island in its present state, with the rows of the wanted kinds. They have their bounds but no targets.
func (s *islandSolver) build(island *island, wanted constraint.Kind) []constraint.Row {
	w := s.world
	s.problem.Reset()
	for _, b := range island.bodies {
		var inverseInertia vec.Mat3
		if b.turns() {
			inverseInertia = new(w.poseOf(b)).Axes.Stretch(b.inverseInertia())
		}
		s.problem.AddBody(b.inverseMass(), inverseInertia)
	}
	s.info = s.info[:0]
	for _, c := range island.constraints {
		a, b := w.workers.main.posesOf(c.pairing)
		defs := w.workers.main.rowsOf(c, a, b, wanted)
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
			s.info = append(s.info, rowInfo{c, int32(i), def.Kind, def.Gap, def.Bias, def.Along(&a.Motion, &b.Motion)})
		}
	}
	return s.problem.Rows
}

// passes is what a solve with manifolds may have.
func (s *islandSolver) passes() int {
	return min(max(passBudget/(len(s.world.contacts.all)+1), fewestPasses), mostPasses)
}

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
	switch rows := len(s.info); {
	case kinds&constraint.Normal != 0 && rows <= onePairRows:
		return max(100*exactTolerance, loosest), s.passes() + 4*bilateral
	case kinds&constraint.Normal != 0:
		return max(pileTolerance, loosest), s.passes() + 4*bilateral
	case rows-bilateral > pileContacts:
		return pileTolerance, perStagePilePasses + 4*bilateral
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
func (s *islandSolver) solveAccelerations(system *system) {
	for index := range system.islands.ends {
		island := system.islands.at(index)
		rows, free := s.build(&island, constraint.PerStage), s.accelerations(system, &island)
		for i := range rows {
			row := &rows[i]
			row.Target = -row.Along(&free[row.A], &free[row.B]) - s.info[i].bias
			row.Lambda = s.info[i].load().trial
		}
		changes := s.solve(0)
		for i := range rows {
			force := rows[i].Lambda
			if math.IsNaN(force) || math.IsInf(force, 0) {
				force = 0 // an adaptive method's failed try must not spoil its next
			}
			s.info[i].load().trial = force
		}
		for _, b := range island.bodies {
			change := changes[b.node]
			system.force[b.index] = system.force[b.index].Add(change.Linear)
			if b.turns() {
				system.AddTorque(b, b.momentumFrom(&system.rotations[b.angular.index].axes, change.Angular))
			}
		}
	}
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

// project ends a step of length h. The integrator holds constraints only to its own order, so the positions and the
// velocities are put back on them by the least change, weighted by mass.
func (s *islandSolver) project(h float64) (err error) {
	w := s.world
	all := &w.main.islands
	all.find(w, w.layout.movable, anyConstraint)
	for index := range all.ends {
		island := all.at(index)
		switch {
		case s.pile.accept(w, &island, h):
			s.pile.solve(w)
		case island.hasPerStepRows():
			if sunk := s.solveVelocities(&island, h); sunk || !island.isPile() {
				s.solvePositions(&island, h, true)
			} else {
				confine(island.bodies)
			}
		default:
			if broken := s.solvePositions(&island, h, false); broken != nil && err == nil {
				err = w.explain(&engine.BlowUp{
					What:   fmt.Sprintf("the %s could not be held", broken.describe()),
					Advice: "use a smaller dt; a chain pulled straight between two fixed points needs some slack",
				}, w.step.frame.Start+w.step.start)
			}
			s.solveVelocities(&island, h)
		}
	}
	for i := 0; i < len(all.constraints) && len(w.layout.permanent) > 0; i++ {
		if c := all.constraints[i]; c.isPermanent() {
			err = cmp.Or(err, c.link.constraint.finishStep(c))
		}
	}
	return err
}
