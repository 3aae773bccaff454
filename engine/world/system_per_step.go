package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/shape"
)

// Per-step rows are solved only at the end of a step. Until then the integrator applies the forces that they bore in the last one,
// which keeps paths true inside the step, and the method second order.

// perStepForce is the force and the torques of a constraint's per-step rows, with the indices of the bodies and
// the rotations that take them, or −1.
type perStepForce struct {
	constraint.Jacobian
	bodies, rotations [2]int32
	held              bool // through the step, since its bodies hardly move
}

// applyPerStepForces applies them along their directions at the present stage.
func (s *system) applyPerStepForces() {
	w := s.world
	s.pushes = scratch.Resize(s.pushes, len(s.perStep))
	w.workers.parallelForWithPoses(len(s.perStep)-s.heldPushes, len(s.perStep), constraintsInBlock, sumPerStepForces)
	s.hasPushes, s.heldPushes = true, 0
	for k := range s.pushes {
		p := &s.pushes[k]
		if p.held {
			s.heldPushes++
		}
		if i := p.bodies[0]; i >= 0 {
			s.force[i] = s.force[i].Add(p.Linear)
		}
		if i := p.bodies[1]; i >= 0 {
			s.force[i] = s.force[i].Sub(p.Linear)
		}
		if i := p.rotations[0]; i >= 0 {
			s.torque[i] = s.torque[i].Add(w.aboutZ(p.TurnA))
		}
		if i := p.rotations[1]; i >= 0 {
			s.torque[i] = s.torque[i].Sub(w.aboutZ(p.TurnB))
		}
	}
}

func sumPerStepForces(wk *worker, first, end int) {
	s := wk.world.evaluating
	for k := first; k < end; k++ {
		p := &s.pushes[k]
		if s.hasPushes && p.held {
			continue
		}
		c := constraintAt(s.perStep, k, end)
		*p = perStepForce{bodies: [...]int32{-1, -1}, rotations: [...]int32{-1, -1}, held: c.travel > 0}
		if c.forceShare == 0 && !s.isQuery || !c.isLoaded() {
			continue
		}
		for side, b := range c.bodies() {
			if b == nil || !s.has(b) {
				continue
			}
			p.bodies[side] = b.index
			if b.turns() {
				p.rotations[side] = b.angular.index
			}
		}
		a, b := wk.posesOf(c.pairing)
		if c.hasManifold && !s.isQuery && len(c.loads) < rollingRows*len(c.points) {
			c.sumManifoldForces(a, b, &p.Jacobian)
			continue
		}
		rows := wk.rowsOf(c, a, b, constraint.PerStep)
		for i := range rows {
			row, force := &rows[i], c.forceShare*c.loads[i].force
			if s.isQuery { // nothing will move, and the rods and joints should show all that they bear
				force = c.loads[i].mean
			}
			if row.Kind&constraint.PerStep != 0 {
				p.Linear = p.Linear.AddScaled(force, row.Linear)
				p.TurnA, p.TurnB = p.TurnA.AddScaled(force, row.TurnA), p.TurnB.AddScaled(force, row.TurnB)
			}
		}
	}
}

// setForceShare decides how much of an island's per-step forces the integrator applies in the next step. Large opposed forces
// on a light body, held while it turns, would buckle it; then they are scaled down together, and the end of the step supplies the rest.
func (i *island) setForceShare(dt float64) {
	share := 1.0
	for _, c := range i.constraints {
		if c.hasPerStepRows() && !c.isBallOnFlat() {
			share = c.limitForceShare(share, c.size(), dt)
		}
	}
	for _, c := range i.constraints {
		c.forceShare = worthwhile(share)
	}
}

// isBallOnFlat reports whether it holds a ball on a plane or a fixed box. That push never turns, so it cannot buckle.
func (c *constraintState) isBallOnFlat() bool {
	ball := c.mover()
	ground := c.other(ball)
	return c.hasManifold && ball.traits.shape.IsRound() && (ground == nil || !ground.moves() && ground.traits.shape.Kind() == shape.Box)
}

// limitForceShare lowers a share to what a constraint of the given size can have.
func (c *constraintState) limitForceShare(share, size, dt float64) float64 {
	most := mostPush * size * c.leastMass() / (dt * dt)
	for i := 0; i < len(c.loads) && size > 0; i++ {
		if force := math.Abs(c.loads[i].force); force*share > most && (c.hasManifold || c.loads[i].mean != 0) {
			share = most / force
		}
	}
	return share
}

func worthwhile(share float64) float64 {
	if share < leastForceShare {
		return 0
	}
	return share
}
