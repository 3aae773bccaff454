package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// solvePositions corrects an island's positions, for the rows of the wanted kinds.
func (s *islandSolver) solvePositions(island *island, wanted constraint.Kind) {
	w := s.world
	isLast := wanted == constraint.AllKinds || !island.hasPerStepRows()
	hasLinks, beganSunk := false, island.isPile()
	for _, c := range island.constraints {
		for i := range c.loads {
			c.loads[i].moved = 0
			beganSunk = beganSunk || !c.loads[i].timed && c.startingDepth(i) > listedGap*c.size()
		}
		hasLinks = hasLinks || c.link != nil && c.overlap == 0
		if c.overlap > 0 && isLast {
			s.undidOverlap = s.undidOverlap || c.overlap > mostDrift*c.size() || c.link != nil && c.overlap > listedGap*c.size()
			s.worker.reduceOverlap(c)
		}
	}
	if hasLinks && wanted == constraint.PerStage && s.h > 0 && w.main.stepper.Method().Split && island.canShake() {
		s.shake(island)
	}
	moved := s.closeGaps(island, wanted&^(constraint.Friction|constraint.Motor), false)
	for i := 0; i < len(island.bodies) && beganSunk && isLast; i++ { // rising out of a surface is the last part of an impact
		b := island.bodies[i]
		s.work.impacts[0] -= b.traits.Mass * w.gravity.Dot(moved[b.node].Linear)
	}
}

// reduceOverlap lowers the overlap that a contact is allowed.
func (wk *worker) reduceOverlap(c *constraintState) {
	a, b := wk.posesOf(c.pairing)
	deepest := 0.0
	for _, row := range wk.rowsOf(c, a, b, constraint.Unilateral|constraint.Normal) {
		deepest = max(deepest, -row.Gap)
	}
	c.overlap = min(c.overlap, deepest) - mostCorrection*c.size()
	if c.overlap < 0 || c.size() == 0 {
		c.overlap = 0
	}
}

// canShake reports whether the start of the step left all its directions, and only the step has opened its gaps.
func (i *island) canShake() bool {
	return !i.isDriven() && !slices.ContainsFunc(i.constraints, func(c *constraintState) bool { return c.linked() != nil })
}

// shake corrects along the directions of the start of the step, and counts the correction as a kick.
// That makes a split method symplectic on rods and joints too (SHAKE and RATTLE; Andersen 1983).
func (s *islandSolver) shake(island *island) {
	w, h := s.world, s.h
	if w.main.stepper.Method().Name == "verlet" {
		// Its second kick was worked out before this correction, so it is taken back. The solve for velocities gives it again.
		rows := s.build(island, constraint.PerStage)
		for i := range rows {
			if info := &s.info[i]; info.link != nil {
				rows[i].Applied = info.load().force * h / 2
			}
		}
		s.problem.Solve(0, 0)
		for _, b := range island.bodies {
			b.accelerate(s.problem.Change[b.node])
		}
	}
	moved := s.closeGaps(island, constraint.PerStage, true)
	// A step that was cut short must not magnify what was already wrong at its start.
	scale := h / (s.dt * s.dt)
	if h > math.Ldexp(s.dt, -lastingHalvings) && !slices.ContainsFunc(island.constraints, (*constraintState).beganOpen) {
		scale = 1 / h
	}
	for _, b := range island.bodies {
		b.accelerate(moved[b.node].Scale(scale))
	}
}

// beganOpen reports whether a link was off its length at the start of the step.
func (c *constraintState) beganOpen() bool {
	for i := 0; i < len(c.loads) && c.link != nil; i++ {
		isMotor := c.link.perStep && i == len(c.loads)-1
		if l := &c.loads[i]; !l.oneSided && !isMotor && math.Abs(l.gap) > fittedGap*(c.size()+norm1(c.a.pos)) {
			return true
		}
	}
	return false
}

// closeGaps moves an island's bodies until its gaps are shut or it stops gaining, and returns how far, by node.
// With shake it shuts only those of links, along their old directions.
func (s *islandSolver) closeGaps(island *island, wanted constraint.Kind, shake bool) []constraint.Motion {
	h := s.h
	rounds, isPile := mostRounds, island.isPile()
	if isPile {
		rounds = pileRounds
	}
	s.motions = scratch.Resize(s.motions, len(island.bodies)+1)
	clear(s.motions)
	for last, round := math.Inf(1), 0; round < rounds; round++ {
		rows, worst := s.build(island, wanted), 0.0
		widest, hasManifolds := 0.0, false
		s.leftOver = 0
		for i := range rows {
			info := &s.info[i]
			gap, size := info.setPositionTarget(&rows[i], h, isPile, shake), info.size()
			worst = max(worst, gap/(size+norm1(info.a.pos)))
			widest = max(widest, gap)
			if size > 0 && info.overlap == 0 {
				s.leftOver = max(s.leftOver, (gap-s.inheritedDepth(info.constraintState, int(info.index)))/size)
			}
			hasManifolds = hasManifolds || info.kind == constraint.Normal
		}
		if isPile || !s.undidOverlap { // no shorter step would lessen an overlap that the script made
			s.correction = max(s.correction, s.leftOver)
		}
		if isPile && hasManifolds && s.leftOver <= 2*mostDrift {
			rounds = min(rounds, 1)
		}
		if round >= rounds || worst <= closedGap || worst > last/2 && (shake || worst < touchTolerance || h > 0 && round > 3) {
			break
		}
		last = worst
		s.problem.Enough = widest * max(roundTolerance*roundTolerance, closedGap/worst/4)
		// A light body among heavy ones would be squeezed out, and thrown from side to side.
		isDeep := isPile && s.leftOver > 2*mostDrift
		if !isDeep {
			s.solve(roundTolerance)
		}
		if isDeep || hasManifolds && h > 0 && island.squeezesOut(s.problem.Change, widest) {
			s.problem.EqualizeMasses()
			s.solve(roundTolerance)
		}
		changes := s.problem.Change
		share := s.safeShare(island, changes, s.farthestMove(island, widest))
		for i := range rows {
			s.info[i].load().moved += share * rows[i].Lambda
		}
		for _, b := range island.bodies {
			change, moved := changes[b.node].Scale(share), &s.motions[b.node]
			b.displace(change)
			moved.Linear, moved.Angular = moved.Linear.Add(change.Linear), moved.Angular.Add(change.Angular)
		}
	}
	return s.motions
}

// inheritedDepth is the overlap that a row began with, which no shorter step would lessen.
func (s *islandSolver) inheritedDepth(c *constraintState, row int) float64 {
	if !s.ahead {
		return 0
	}
	return c.startingDepth(row)
}

// startingDepth is how far a point of contact or a limit had sunk in at the start of the step. It is 0 for any other row.
func (c *constraintState) startingDepth(row int) float64 {
	if l := &c.loads[row]; l.oneSided || c.isContact() && !c.hasManifold {
		return max(-l.gap, 0)
	}
	return 0
}

// squeezesOut reports whether a correction would move some body by much of its size, and far more than the gap that it removes.
func (i *island) squeezesOut(changes []constraint.Motion, gap float64) bool {
	return slices.ContainsFunc(i.bodies, func(b *Body) bool {
		return b.traits.thickness > 0 && b.outlineTravel(&changes[b.node]) > max(squeezeLeverage*gap, 2*mostSinking*b.traits.thickness)
	})
}

// farthestMove is the most that a round may move a body, to remove a gap. At an angle δ from a singular pose the move is gap/δ,
// and the rows' directions hold only while that is small beside δ·size. A long chain buckles at less.
func (s *islandSolver) farthestMove(island *island, gap float64) float64 {
	if s.h == 0 || s.contacts > 0 || !island.hasLoop() || island.givesWay(s.dt) {
		return mostLeverage * gap
	}
	bodies := max(float64(len(island.bodies))/shortLoop, 1)
	return max(mostLeverage*gap, singularCorrection*math.Sqrt(gap*island.constraints[0].size())/(bodies*bodies))
}

// safeShare is how much of a round's correction to make.
func (s *islandSolver) safeShare(island *island, changes []constraint.Motion, farthest float64) float64 {
	share := 1.0
	for _, b := range island.bodies {
		change, most := &changes[b.node], farthest
		distance := change.Linear.Len()
		if s.h > 0 && b.traits.thickness > 0 && b.hasConstraint((*constraintState).isContact) {
			room := 4 * mostCorrection * b.traits.thickness
			if !s.undidOverlap { // Its manifolds hold only near where they were found, and nothing else is looked for.
				room = max(room-b.outlineTravel(&s.motions[b.node]), 0)
			}
			most, distance = min(most, room), b.outlineTravel(change)
		}
		if distance*share > most {
			share = most / distance
		}
		if angle := change.Angular.Len(); angle*share > mostTurn {
			share = mostTurn / angle
		}
	}
	return share
}

func (c *constraintState) isContact() bool { return c.link == nil }

// setPositionTarget returns the row's error.
func (r *rowInfo) setPositionTarget(row *constraint.Row, h float64, inPile, shake bool) float64 {
	size := r.size()
	row.Target = -r.gap - r.overlap
	switch {
	case r.load().timed:
		row.Target = math.Inf(-1)
	case r.kind == constraint.Unilateral:
		row.Least = -r.pushAlong(row.Linear)*h*h/2 - r.load().moved
	case r.kind == constraint.Normal && inPile:
		row.Target -= pileOverlap * size
	case r.kind == constraint.Normal && row.Target < simultaneousGap*size:
		row.Target = min(row.Target, 0)
	case r.kind == constraint.Limit:
		row.Target = min(row.Target, mostCorrection*size)
	}
	if shake && (r.link == nil || r.overlap > 0) {
		row.Target = 0
	} else if shake {
		row.Jacobian = r.jacobians[r.index]
	}
	if row.Target > 0 || row.Least < 0 {
		return math.Abs(row.Target)
	}
	return 0
}

// pushAlong is the force with which a per-stage contact pushed along its present normal: none, if it has gone round a corner.
func (c *constraintState) pushAlong(normal vec.Vec3) float64 {
	if c.linked() == nil && normal.Dot(c.jacobians[0].Linear) < sameNormalCosine {
		return 0
	}
	return c.loads[0].force
}

// confine undoes any part of a correction that took a body into a plane or out of the bounds. It returns the work done against gravity.
func confine(bodies []*Body) (work float64) {
	for _, b := range bodies {
		w, reach := b.world, b.reach()
		box := broadphase.Cube(b.pos, reach)
		for _, p := range w.layout.planesNear(&box) {
			height := p.height(b.pos)
			if height >= reach || !p.stops(b) || p.def.Curve != nil {
				continue
			}
			least := b.Support(p.def.Normal.Neg())
			if c := (pairing{a: b, plane: p}).constraint(); c != nil && c.hasManifold {
				least -= c.overlap + 2*pileOverlap*c.size()
			} else if c != nil {
				least -= c.overlap
			}
			shift := p.def.Normal.Scale(max(least-height, 0))
			b.pos = b.pos.Add(shift)
			work -= b.traits.Mass * w.gravity.Dot(shift)
		}
		b.pos = w.bounds.Wrap(b.pos)
	}
	return work
}
