package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// fitAfterEdits brings rods and joints together, and takes from the velocities what would part them.
func (s *islandSolver) fitAfterEdits() error {
	if !s.needsFit {
		return nil
	}
	if broken := s.fitAll(s.world.Energy); broken != nil {
		return fmt.Errorf("the %s %s", broken.describe(), broken.link.constraint.misfit())
	}
	s.needsFit = false
	return nil
}

// fitAll books what it does to the energy, unless that is nil. It stops at a constraint that cannot be satisfied.
func (s *islandSolver) fitAll(energy func() (float64, error)) (broken *constraintState) {
	w := s.world
	if w.Integrator().IsNone {
		return nil
	}
	for _, c := range w.layout.permanent {
		if gap, rate := s.violation(c); gap <= fittedGap && rate <= fittedGap {
			continue
		}
		s.edited.find(c.pairing, (*constraintState).isPermanent, math.MaxInt)
		w.bookEdit(energy, func() { broken = s.fit(&s.edited, c) })
		if broken != nil {
			return broken
		}
	}
	return nil
}

// startMotors brings each motor of unlimited effort to its speed at once.
func (s *islandSolver) startMotors() {
	w, wk := s.world, &s.world.workers.main
	for _, c := range w.layout.permanent {
		if !c.link.perStep {
			continue
		}
		a, b := wk.posesOf(c.pairing)
		rows := wk.rowsOf(c, a, b, constraint.Motor)
		motor := rows[len(rows)-1]
		rate := motor.Rate(a, b)
		if motor.Kind != constraint.Motor || !math.IsInf(motor.Bias, 1) || math.Abs(motor.Gap-rate) <= brokenGap*math.Abs(rate) {
			continue
		}
		wk.restart(c)
		w.impacts.applyImpulses(c, anyConstraint, 0, 0, &collision{pairing: c.pairing})
		for _, held := range w.impacts.island.constraints {
			wk.restart(held)
		}
		w.step.interrupt()
	}
}

// endStep comes before a constraint is measured from where its ends are. Inside a step bodies are a little off their rods
// and joints, and one that closed a loop there would contradict them for ever.
func (w *World) endStep() error { return w.editAll(nil, func() {}) }

// FitLength is the length of a rod that would hold the ends as they are.
func (e Ends) FitLength() (float64, error) {
	err := e.A.world.endStep()
	return e.Distance(), err
}

// fit brings together the island of one constraint. If any cannot be satisfied, it changes nothing and returns that one.
func (s *islandSolver) fit(island *island, c *constraintState) (broken *constraintState) {
	saved := make([]savedBody, len(island.bodies))
	for i, b := range island.bodies {
		saved[i] = b.save()
	}
	s.begin(island, 0)
	s.solvePositions(island, constraint.PerStage)
	for _, other := range append(slices.Clip(island.constraints), c) {
		if gap, _ := s.violation(other); !(gap <= brokenGap) {
			for i, b := range island.bodies {
				b.restore(&saved[i])
			}
			return other
		}
	}
	s.solveVelocities(island, constraint.PerStage)
	confine(island.bodies)
	for _, b := range island.bodies {
		for _, held := range b.constraints() {
			s.world.workers.main.restart(held)
		}
	}
	return nil
}

// violation is the worst error of a rod or joint, as a share of its size, and the worst rate of one as a share of the speeds.
func (s *islandSolver) violation(c *constraintState) (gap, rate float64) {
	wk := s.worker
	a, b := wk.posesOf(c.pairing)
	speed := norm1(a.Linear) + norm1(b.Linear) + (norm1(a.Angular)+norm1(b.Angular))*c.size() + tiny
	for _, row := range wk.rowsOf(c, a, b, constraint.Bilateral) {
		if row.Kind == constraint.Bilateral {
			gap = max(gap, (math.Abs(row.Gap)-roundOff*norm1(a.Pos))/c.size())
			rate = max(rate, math.Abs(row.Rate(a, b))/speed)
		}
	}
	return gap, rate
}

func (s *islandSolver) anyPerStepRows() bool {
	perStep := (*constraintState).hasPerStepRows
	return slices.ContainsFunc(s.world.contacts.all, perStep) || slices.ContainsFunc(s.world.layout.permanent, perStep)
}

// HasConstraintNoise implements engine.ConstraintNoiser.
func (f flow) HasConstraintNoise() bool { return len(f.contacts.all) > 0 || f.solver.anyPerStepRows() }
