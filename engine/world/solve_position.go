package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// savedBody is a body before its position is corrected.
type savedBody struct {
	state
	attitude
}

// solvePositions corrects an island's positions. If it has no per-step rows and a rod or joint cannot be satisfied,
// it changes nothing and returns that one.
func (s *islandSolver) solvePositions(island *island, h float64, perStep bool) (broken *constraintState) {
	w := s.world
	s.saved = s.saved[:0]
	for _, b := range island.bodies {
		s.saved = append(s.saved, savedBody{b.state, w.attitudeOf(b)})
	}
	hasLinks := false
	for _, c := range island.constraints {
		for i := range c.loads {
			c.loads[i].moved = 0
		}
		hasLinks = hasLinks || c.link != nil && c.overlap == 0
		if c.overlap > 0 {
			w.workers.main.reduceOverlap(c)
		}
	}
	if hasLinks && !perStep && h > 0 && w.main.stepper.Method().Split {
		s.shake(island, h)
	}
	s.closeGaps(island, h, false)

	for _, c := range island.constraints {
		if !c.isPermanent() || broken != nil {
			continue
		}
		if gap, _ := s.violation(c); math.IsNaN(gap) || gap > brokenGap && !perStep {
			broken = c
		}
	}
	isImpact := perStep || island.isPile() // rising out of a surface is the last part of one
	for i, b := range island.bodies {
		if saved := s.saved[i]; broken != nil {
			b.state = saved.state
			if b.turns() {
				b.setAttitude(saved.attitude)
			}
		} else if isImpact {
			w.account.impacts.Add(-b.traits.Mass * w.gravity.Dot(b.pos.Sub(saved.pos)))
		}
	}
	confine(island.bodies)
	return broken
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

// shake corrects along the directions of the start of the step, and counts the correction as a kick.
// That makes a split method symplectic on rods and joints too (SHAKE and RATTLE; Andersen 1983).
func (s *islandSolver) shake(island *island, h float64) {
	w := s.world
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
	moved := s.closeGaps(island, h, true)
	// A step that was cut short must not magnify what was already wrong at its start.
	scale := h / (w.step.nominalLength() * w.step.nominalLength())
	for _, b := range island.bodies {
		b.accelerate(constraint.Motion{Linear: moved[b.node].Linear.Scale(scale), Angular: moved[b.node].Angular.Scale(scale)})
	}
}

// closeGaps moves an island's bodies until its gaps are shut or it stops gaining, and returns how far, by node.
// With shake it shuts only those of links, along their old directions.
func (s *islandSolver) closeGaps(island *island, h float64, shake bool) []constraint.Motion {
	rounds, isPile := mostRounds, island.isPile()
	if isPile {
		rounds = pileRounds
	}
	s.motions = scratch.Resize(s.motions, len(island.bodies)+1)
	clear(s.motions)
	for last, round := math.Inf(1), 0; round < rounds; round++ {
		rows, worst := s.build(island, constraint.PerStage|constraint.Normal|constraint.Limit), 0.0
		for i := range rows {
			worst = max(worst, s.info[i].setPositionTarget(&rows[i], h, isPile, shake))
			if isPile && s.info[i].kind == constraint.Normal {
				rounds = 1
			}
		}
		if worst <= closedGap || worst > last/2 && (shake || worst < touchTolerance || h > 0 && round > 3) {
			break
		}
		last = worst
		changes := s.solve(roundTolerance)
		for i := range rows {
			s.info[i].load().moved += rows[i].Lambda
		}
		for _, b := range island.bodies {
			change, moved := changes[b.node], &s.motions[b.node]
			b.displace(change)
			moved.Linear, moved.Angular = moved.Linear.Add(change.Linear), moved.Angular.Add(change.Angular)
		}
	}
	return s.motions
}

// setPositionTarget returns the row's relative error.
func (r *rowInfo) setPositionTarget(row *constraint.Row, h float64, inPile, shake bool) float64 {
	size := r.size()
	row.Target = -r.gap - r.overlap
	switch {
	case r.kind == constraint.Unilateral:
		row.Least = -r.pushAlong(row.Linear)*h*h/2 - r.load().moved
	case r.kind == constraint.Normal && inPile:
		row.Target -= pileOverlap * size
	case r.kind == constraint.Normal && row.Target < touchTolerance*size:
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
		return math.Abs(row.Target) / (size + norm1(r.a.pos))
	}
	return 0
}

// pushAlong is the force with which a per-stage contact pushed along its present normal: none, if it has gone round a corner.
func (c *constraintState) pushAlong(normal vec.Vec3) float64 {
	if normal.Dot(c.jacobians[0].Linear) < sameNormalCosine {
		return 0
	}
	return c.loads[0].force
}

// confine undoes any part of a correction that took a body into a plane or out of the bounds.
func confine(bodies []*Body) {
	for _, b := range bodies {
		w, reach := b.world, b.reach()
		box := broadphase.Cube(b.pos, reach)
		for _, p := range w.layout.planesNear(&box) {
			height := p.height(b.pos)
			if height >= reach || !p.stops(b) {
				continue
			}
			least := b.Support(p.def.Normal)
			if c := (pairing{a: b, plane: p}).constraint(); c != nil && c.hasManifold {
				least -= c.overlap + 2*pileOverlap*c.size()
			} else if c != nil {
				least -= c.overlap
			}
			b.pos = b.pos.AddScaled(max(least-height, 0), p.def.Normal)
		}
		b.pos = w.bounds.Wrap(b.pos)
	}
}
