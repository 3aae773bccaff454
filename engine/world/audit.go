package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/internal/english"
)

// audit is the verdict on one step of an island.
type audit struct {
	excess   float64 // the largest ratio of an error to its bound
	gross    string  // what makes the step too wrong to go on from, or ""
	isSlight bool    // it would pass but for the error of earlier steps
	// The energy that no cause explains, and the kinetic energy:
	unexplained, kinetic float64
}

// The causes, each of which ends a sentence about some bodies.
const (
	notFinite    = "came to move without limit"
	gainedEnergy = "gained energy with no cause"
	lostEnergy   = "lost energy with no cause"
	notHeld      = "could not be held by their rods or joints"
	notFollowed  = "could not be followed"
)

// The approximations, for engine.Model.CountApproximation.
const (
	auditWaived  = "a step failed its own check, and a shorter one did no better"
	linksGaveWay = "rods or joints at a singular pose, as in a straight chain, gave way to keep their forces finite"
	pileSank     = "bodies in a pile sank into each other, and were moved apart"
)

func (a *audit) check(ratio float64) {
	if math.IsNaN(ratio) {
		ratio = math.Inf(1)
		a.gross = notFinite
	}
	a.excess = max(a.excess, ratio)
}

// audit judges the step that an island has just been solved for, given the largest error that the solve left in a rod or joint.
func (s *islandSolver) audit(island *island, system *system, violation float64) (result audit) {
	result.check(violation / brokenGap)
	if violation > grossGap {
		result.gross = notHeld
	}
	result.check(s.correction / mostDrift)
	isControlled := system.stepper.Method().Adaptive && !island.isExempt(s.h)
	for _, c := range island.constraints {
		if c.hasManifold {
			result.check(s.overlap(c) / mostDrift)
		} else if c.link != nil && !isControlled {
			result.check(c.stiffness() * s.h * s.h / mostSwing)
		}
	}
	for _, b := range island.bodies {
		if b.turns() && (!b.traits.shape.IsRound() || b.hasConstraint((*constraintState).isLink)) {
			turn := b.angular.spin.Len() * s.h / mostTurn
			if turn > topTurn/mostTurn && b.isTop() {
				turn *= mostTurn / topTurn
			}
			result.check(turn * turn)
		}
	}
	if !isControlled || island.hasPerStepRows() {
		s.auditEnergy(island, system, &result)
	}
	return result
}

func (c *constraintState) isLink() bool { return c.link != nil }

// stiffness is T/ml at the last evaluation. A link to something fixed is stable for longer, and may turn a whole radian a step.
func (c *constraintState) stiffness() (greatest float64) {
	scale := max(c.a.inverseMass(), c.b.inverseMass()) / c.size()
	if !c.a.moves() || !c.b.moves() {
		scale *= mostSwing
	}
	if rope, isRope := c.link.constraint.(Rope); isRope && len(rope.Over) > 0 {
		rope.visitLegs(c.a.world, c.poseOf, func(leg *ropeLeg) {
			scale = max(scale, max(leg.from.body.inverseMass(), leg.to.body.inverseMass())/leg.length)
		})
	}
	for i := range c.loads {
		greatest = max(greatest, math.Abs(c.loads[i].trial)*scale)
	}
	return greatest
}

// overlap is how far a contact's bodies have gone into each other where its manifold had no point, as a share of their size.
func (s *islandSolver) overlap(c *constraintState) (deepest float64) {
	wk, size := s.worker, c.size()
	if size == 0 && c.wall() != nil {
		size = impactGap * c.wall().Size()
	}
	a, b := wk.posesOf(c.pairing)
	if size == 0 || c.speedBound(a, b)*s.h < mostDrift*size {
		return 0
	}
	allowed := c.overlap
	for i, row := range wk.rowsOf(c, a, b, constraint.Normal) {
		allowed = max(allowed, s.inheritedDepth(c, i))
		if c.loads[i].timed { // its impact will come first
			allowed = max(allowed, -2*row.Gap)
		}
	}
	for _, point := range wk.collide(c.pairing, a, b, 0) {
		deepest = max(deepest, -point.Gap-allowed)
	}
	return deepest / size
}

// auditEnergy compares the change of kinetic energy with the work of gravity, the laws and the per-step rows. An island may
// be off by a little in each step. Once that has added up, steps that would add more have a far lower bound.
func (s *islandSolver) auditEnergy(island *island, system *system, result *audit) {
	w, method := s.world, system.stepper.Method()
	isSmooth := !island.hasPerStepRows()
	isRising := slices.ContainsFunc(island.constraints, func(c *constraintState) bool { return c.overlap > 0 })
	if method.Order < 2 || isRising || s.undidOverlap {
		return // the method's error is the lesson, or the bodies were put inside each other
	}
	unexplained := -s.work.total()
	var before, after, worked, resting, drift, peak float64
	for i, b := range island.bodies {
		start, end := &s.before.bodies[i], b.save()
		before += start.kineticEnergy(b)
		after += end.kineticEnergy(b)
		force, torque := system.meanLawForce(b, s.h)
		work := force.AddScaled(b.traits.Mass, w.gravity).Dot(end.pos.Sub(start.pos))
		if b.turns() {
			work += torque.Dot(w.paths.ownRotation(b).turnTo(end.rotation))
		}
		unexplained -= work
		worked += math.Abs(work)
		// Where nothing moves yet, the scale is the energy that the forces would give in a few steps.
		resting += (force.Len2()/b.traits.Mass + b.traits.Mass*w.gravity.Len2()) * b.contactStep() * b.contactStep()
		drift += b.extra.substeps.drift
		peak += b.extra.substeps.peak
	}
	if island.isDriven() {
		_, _, work := system.linearParts(system.stepper.End())
		for _, b := range island.bodies {
			given := work[system.workOf(b, pushChannel)]
			unexplained -= given
			worked += math.Abs(given)
		}
	}
	unexplained += after - before
	result.unexplained, result.kinetic = unexplained, after

	tolerance := energyError
	if isSmooth && len(island.constraints) <= 2 {
		tolerance = pendulumEnergyError
	}
	scale := max(before, after) + worked + restingSteps*resting + tiny
	givesWay := island.givesWay(s.h)
	if givesWay { // Its links then take up energy, however short the step.
		tolerance = grossEnergyError
	}
	result.check(math.Abs(unexplained) / (tolerance * max(scale, peak/2)))
	result.isSlight = result.excess <= 1
	total, frames := math.Abs(drift+unexplained), s.h/w.model.DT()
	if total > tolerance*max(peak, scale) && total > math.Abs(drift) && !givesWay {
		bound := furtherEnergyError * max(scale, leastPeakShare*peak) * max(frames, leastStepShare)
		atRest := tolerance * restingSteps * resting * min(max(s.h/island.bodies[0].contactStep(), leastStepShare), 1)
		result.check(math.Abs(unexplained) / max(bound, atRest))
	}
	most, mostInAll := grossEnergyError*(before+worked+restingSteps*resting), grossEnergyError*max(peak, scale)
	switch {
	case unexplained > most || drift+unexplained > mostInAll:
		result.gross = gainedEnergy
	case unexplained < -most || drift+unexplained < -mostInAll:
		result.gross = lostEnergy
	}
}

// auditPile follows the solve of a pile, whose step cannot be taken again.
func (s *islandSolver) auditPile(pile *island) {
	w := s.world
	if s.correction > pileOverlap {
		w.model.CountApproximation(pileSank)
	}
	if s.leftOver > grossOverlap && !s.warnedOfOverlap {
		s.warnedOfOverlap = true
		w.model.Log.Warn(fmt.Sprintf("at t = %.10g two of the %d bodies in the pile with %v overlapped by %.0f%% of a width, "+
			"so its motion is not to be trusted; use a smaller dt, or masses that differ less",
			w.Time(), len(pile.bodies), pile.bodies[0], 100*s.leftOver))
	}
}

func (i *island) isFinite() bool {
	return !slices.ContainsFunc(i.bodies, func(b *Body) bool {
		pos, vel := b.Motion()
		return !pos.Finite() || !vel.Finite() || b.turns() && !b.angular.spin.Finite()
	})
}

// failure is the error of an island that no step is short enough for.
func (i *island) failure(cause string) error {
	const mostNamed = 4
	var names []string
	for _, b := range i.bodies[:min(len(i.bodies), mostNamed)] {
		names = append(names, b.String())
	}
	if len(i.bodies) > mostNamed {
		names = append(names, fmt.Sprint(len(i.bodies)-mostNamed, " more"))
	}
	advice := "look for rods, joints or motors that fight each other or a wall, or a force that grows without limit"
	if i.isDriven() {
		advice = "a driven body follows its motion whatever the force, so look for a body that it crushes, or that friction jams against it"
	}
	return &engine.BlowUp{
		What:    fmt.Sprintf("%s %s, even in steps over %d times shorter,", english.List(names), cause, 1<<lastingHalvings),
		Advice:  advice + "; otherwise use a smaller dt",
		TooFast: cause != notFinite,
	}
}
