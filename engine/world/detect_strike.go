package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
)

// A constraint may have rows that are open: a corner in the air beside one that touches, or a joint's limit that is not reached.
// Such a row is timed. It is left out of its island's solve, and its closing is an event like any other impact.

// restingSpeed is the rate below which a constraint's rows are at rest, in steps of h.
func (c *constraintState) restingSpeed(h float64) float64 {
	load := 0.0
	for i := range c.loads {
		load += max(c.loads[i].force, 0)
	}
	heavier := c.mover().traits.Mass
	if c.b.moves() {
		heavier = max(heavier, c.b.traits.Mass)
	}
	return h*(c.tumblingRestShare()*max(c.a.world.step.gravity, load/heavier)+c.sliding) + listedGap*c.size()/h
}

// slidingAcceleration bounds that of a gap whose point slides along turning edges. A manifold's points do not slide within a step.
func (p pairing) slidingAcceleration(a, b *constraint.Pose) float64 {
	if p.b == nil || p.isAnalytic() {
		return 0
	}
	return a.Angular.Sub(b.Angular).Len() * p.speedBound(a, b)
}

// isOpen reports whether a row is too far from closed, or too fast, to be held by a force.
func (l *load) isOpen(restingSpeed, h float64) bool {
	return l.oneSided && (math.Abs(l.rate) > restingSpeed || l.gap > restingSpeed*h)
}

func (c *constraintState) markTimedRows(h float64) {
	if !c.hasPerStepRows() {
		return
	}
	speed := c.restingSpeed(h)
	canTime := c.a.world.paths.plans[c.mover().slot].strikes < mostStrikes
	for i := range c.loads {
		l := &c.loads[i]
		isRising := l.gap < -pileOverlap*c.size() && l.rate > 0 // It has no impact to come, and its overlap must be corrected.
		l.timed = canTime && l.isOpen(speed, h) && !isRising
	}
}

func (c *constraintState) hasTimedRows() bool {
	return slices.ContainsFunc(c.loads, func(l load) bool { return l.timed })
}

// isResting reports whether some point of a manifold is closed.
func (c *constraintState) isResting() bool {
	h := c.timeStep()
	speed := c.restingSpeed(h)
	return slices.ContainsFunc(c.loads, func(l load) bool { return l.oneSided && !l.isOpen(speed, h) })
}

// findStrike queues the first closing of a constraint's timed rows.
func (d *detector) findStrike(c *constraintState, index int) {
	w, wk := d.world, &d.world.workers.main
	now, until := w.step.now, d.bounds[c.mover().slot].Horizon
	defer func() { w.step.now = now }()
	// Each gap is measured from where it starts if that is inside, so that only going deeper counts.
	gapAt := func(theta float64) float64 {
		w.step.now = now + theta*(until-now)
		a, b := wk.posesOf(c.pairing)
		narrowest := math.Inf(1)
		for i, row := range wk.rowsOf(c, a, b, constraint.Normal|constraint.Limit) {
			if c.loads[i].timed {
				narrowest = min(narrowest, row.Gap-min(c.loads[i].gap, 0))
			}
		}
		return narrowest + roundOff*(c.size()+norm1(a.Pos))
	}
	if theta, found := narrowphase.FirstZero(gapAt, roundOff*c.size()); found {
		d.push(strikeEvent, c.pairing, min(now+theta*(until-now), until), index)
	}
}
