package world

import (
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// A pile's contacts bear only their old forces until the end of its step, so an impact can drive one body into the next.
// While the pile's budget lasts, its step ends early when that has gone far enough.

// maySink reports whether a pairing is in a pile whose step may yet be cut.
func (p pairing) maySink() bool {
	size := p.pileSize()
	return size > 0 && size <= smallPile && p.link == nil && int(p.a.world.paths.plans[p.mover().slot].cuts)*size < pileCutBudget
}

// findSinking queues the time at which a contact reaches mostSinking, or has gone mostDrift deeper if that is later.
func (d *detector) findSinking(c *constraintState, shift vec.Vec3, index int) {
	var motion relativeMotion
	if !c.maySink() || !c.hasManifold || c.size() == 0 || !d.relativeMotion(c.pairing, shift, &motion) {
		return
	}
	size := c.size()
	pair, speed := d.turningPair(c.pairing, &motion, false)
	if speed <= mostDrift*size {
		return
	}
	gap := pair.gapAt(0)
	approach := narrowphase.Approach{Start: gap, Level: min(gap-mostDrift*size, -mostSinking*size), Speed: speed, Grazing: mostDrift * size}
	if theta, found := approach.TimeOfImpact(pair.gapAt); found {
		now := d.world.step.now
		d.push(sinkEvent, c.pairing, min(now+theta*(motion.until-now), motion.until), index)
	}
}

// cutPileStep ends the substep of a contact's pile at the present moment.
func (t *trajectories) cutPileStep(p pairing) error {
	if p.constraint() == nil {
		return nil
	}
	err := t.finishSubstep(p.mover())
	for _, b := range t.set {
		t.plans[b.slot].cuts++
	}
	return err
}
