package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// solveWithGrip solves for the impulses where friction's bounds depend on the answer. A point that starts at rest
// is tried with static friction, and slides if that fails. Rolling resistance is in proportion to the normal impulse.
func (s *islandSolver) solveWithGrip() {
	const mostRounds = 8
	if !s.world.layout.anyGrip {
		s.solve(0)
		return
	}
	s.reviseGrip(false)
	s.solve(0)
	for round := 1; round < mostRounds && s.reviseGrip(true); round++ {
		s.solve(0)
	}
}

// reviseGrip reports whether it has changed a bound.
func (s *islandSolver) reviseGrip(isSolved bool) (changed bool) {
	rows := s.problem.Rows
	for i := range rows {
		info, normal := &s.info[i], &rows[i]
		if normal.Friction == 0 || !info.hasGrip() {
			continue
		}
		// ratesOf is those of two rows at the start, and at the end as far as is known.
		ratesOf := func(first int) (before, after vec.Vec3) {
			loads := info.loads[int(info.index)+first:]
			before, after = vec.XY(loads[0].rate, loads[1].rate), vec.XY(-rows[i+first].Target, -rows[i+first+1].Target)
			if isSolved {
				after = after.Add(vec.XY(rows[i+first].Rate(s.problem.Change), rows[i+first+1].Rate(s.problem.Change)))
			}
			return before, after
		}
		switch before, after := ratesOf(smoothRows); {
		case !isSolved && (before.Len() <= info.leastSlip(stickingSlip, normal.Lambda) || before.Dot(after) < 0):
			normal.Friction = info.staticFriction()
		case isSolved && after.Len() > info.leastSlip(stuckSlip, normal.Lambda) && normal.Friction > info.friction():
			normal.Friction = info.friction()
			changed = true
		}
		if info.rowsPerPoint() == rollingRows {
			_, after := ratesOf(roughRows)
			changed = boundRolling(rows[i+roughRows:i+rollingRows], after.Scale(info.leastMass()), info.rollingResistance()*normal.Lambda) || changed
		}
	}
	return changed
}

// leastSlip is a share of the speed that a point's load gives in a whole step. It does not shrink with a step that is cut short,
// which starts with the errors of the one that was cut.
func (r *rowInfo) leastSlip(share, impulse float64) float64 {
	dt := r.timeStep()
	return share*(dt*r.a.world.step.gravity+max(impulse, dt*r.load().force)/r.leastMass()) + roundOff*norm1(r.a.vel)
}

// boundRolling shares the greatest impulse between two rows, in the direction of the one that would stop the rolling.
func boundRolling(rows []constraint.Row, momentum vec.Vec3, most float64) (changed bool) {
	const alike = 1e-6
	direction := vec.XY(1, 1)
	if needed := vec.XY(rows[0].Lambda, rows[1].Lambda).Sub(momentum); needed.Len() > most {
		direction = needed.Unit()
	}
	for k := range rows {
		row, bound := &rows[k], most*math.Abs(direction.At(k))
		matters := math.Abs(row.Lambda) >= min(bound, row.Most)
		changed = changed || matters && math.Abs(bound-row.Most) > alike*most
		row.Least, row.Most = -bound, bound
	}
	return changed
}
