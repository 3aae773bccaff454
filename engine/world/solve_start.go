package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// fitAfterEdits brings rods and joints together, and takes from the velocities what would part them.
func (s *islandSolver) fitAfterEdits() error {
	w := s.world
	if !s.needsFit {
		return nil
	}
	for _, c := range w.layout.permanent {
		if gap, rate := s.violation(c); gap <= fittedGap && rate <= fittedGap {
			continue
		}
		broken := c
		s.edited.find(c.pairing, (*constraintState).isPermanent, math.MaxInt)
		if len(s.edited.bodies) > 0 {
			w.bookEdit(w.Energy, func() {
				broken = s.solvePositions(&s.edited, 0, false)
				if broken == nil {
					s.solveVelocities(&s.edited, 0)
				}
			})
		}
		if broken == nil {
			continue
		}
		if gap, _ := s.violation(broken); gap > brokenGap {
			return fmt.Errorf("the %s %s", broken.describe(), broken.link.constraint.misfit())
		}
	}
	s.needsFit = false
	return nil
}

// violation is the worst error of a rod or joint, as a share of its size, and the worst rate of one as a share of the speeds.
func (s *islandSolver) violation(c *constraintState) (gap, rate float64) {
	wk := &s.world.workers.main
	a, b := wk.posesOf(c.pairing)
	speed := norm1(a.Linear) + norm1(b.Linear) + (norm1(a.Angular)+norm1(b.Angular))*c.size() + math.SmallestNonzeroFloat64
	for _, row := range wk.rowsOf(c, a, b, constraint.Bilateral) {
		if row.Kind == constraint.Bilateral {
			gap = max(gap, (math.Abs(row.Gap)-roundOff*norm1(a.Pos))/c.size())
			rate = max(rate, math.Abs(row.Along(&a.Motion, &b.Motion))/speed)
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

// warmStart gives the per-step rows the forces that they would bear if the present accelerations lasted for a step. Without
// that, a block that starts on the floor would be seen to fall by every event and recording inside its first two frames.
// Inside a step, a pile is left to settle by itself.
func (s *islandSolver) warmStart() error {
	w := s.world
	all := &w.main.islands
	all.find(w, w.layout.movable, anyConstraint)
	for _, c := range all.constraints {
		if c.hasPerStepRows() {
			clear(c.loads)
			w.workers.main.startStep(c)
		}
	}
	if err := w.query.evaluateAccelerations(); err != nil {
		return err
	}
	all.find(w, w.layout.movable, anyConstraint)
	for index := range all.ends {
		if island := all.at(index); (!island.isPile() || !w.step.active()) && island.hasPerStepRows() {
			s.warmStartIsland(&island, w.model.DT())
		}
	}
	return nil
}

func (s *islandSolver) warmStartIsland(island *island, h float64) {
	rows, free := s.build(island, constraint.AllKinds), s.accelerations(&s.world.query.system, island)
	for i := range rows {
		row, info := &rows[i], &s.info[i]
		gain := h * row.Along(&free[row.A], &free[row.B])
		// What an impact or a motor of unlimited effort does at once is no lasting force.
		switch info.kind {
		case constraint.Unilateral:
			row.Least = -info.load().force * h
		case constraint.Normal, constraint.Limit:
			rate := max(info.rate, 0) + gain
			row.Target = -rate - closingSpeed(info.gap, 0, 0, h)
		case constraint.Friction:
			row.Target = -info.rate - gain
		case constraint.Motor:
			row.Target = -gain
			row.Least, row.Most = -info.bias*h, info.bias*h
			if !math.IsInf(info.bias, 1) {
				row.Target += info.gap - info.rate
			}
		}
	}
	s.solve(0)
	for i := range rows {
		if info := &s.info[i]; info.kind&constraint.PerStep != 0 {
			info.load().force, info.load().mean = rows[i].Lambda/h, rows[i].Lambda/h
		}
	}
	island.setForceShare(h)
}
