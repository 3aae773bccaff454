package world

import (
	"math"
	"slices"
)

// An island may need shorter steps than the frame: for its size, for its spin, or because a step failed its audit. It takes them by
// itself, with the bodies that depend on it. Each ends at an event, so the rest of the world is not disturbed.

// planIslands follows the main system's step. Each island is solved ahead, or frozen to take shorter steps.
func (t *trajectories) planIslands() error {
	w, s := t.world, &t.world.step
	t.set = t.set[:0]
	for _, b := range w.layout.movable {
		switch {
		case b.extra == nil && b.angular == nil:
		case evenStep(s.length, b.longestStep()) < s.length || b.skipsMainStep():
			t.freezeForSubstep(b)
		case len(b.constraints()) > 0 && !b.inPile():
			t.set = append(t.set, b)
		}
	}
	all := &w.solver.islands
	all.find(w, t.set, anyConstraint)
	t.ahead = t.ahead[:0]
	for index := range all.ends {
		island := all.at(index)
		isFrozen := slices.ContainsFunc(island.bodies, func(b *Body) bool { return t.plans[b.slot].frozen })
		if isFrozen || island.isPile() {
			continue
		}
		t.ahead = append(t.ahead, islandAhead{island: island})
		for _, b := range island.bodies {
			if b.turns() {
				t.rotationOf(b, &t.rotation)
				*t.ownRotation(b) = t.rotation
			}
			t.ownPath(b)
		}
	}
	w.workers.parallelFor(len(t.ahead), islandsInBlock, solveIslandsAhead)
	for i := range t.ahead {
		island := &t.ahead[i]
		island.report.deliver(w)
		for k := 0; k < len(island.bodies) && !island.accepted; k++ {
			t.freezeForSubstep(island.bodies[k])
		}
	}
	return t.replanFrozen()
}

// islandAhead is an island that is solved ahead for the main system's step.
type islandAhead struct {
	island
	accepted bool
	report   aheadReport
}

func solveIslandsAhead(wk *worker, first, end int) {
	w, solver := wk.world, wk.solver
	for i := first; i < end; i++ {
		ahead := &w.paths.ahead[i]
		result := solver.solveAhead(&ahead.island, &w.main, w.step.length)
		ahead.accepted = result.excess <= 1 && !solver.slideEnds()
		if ahead.accepted {
			ahead.report = solver.accept(&ahead.island, &result)
			continue
		}
		solver.reject(&ahead.island)
		if result.excess > 1 {
			ahead.limitSteps(w.step.length / 2)
		}
	}
}

// slideEnds reports whether the step that has been solved ahead should be cut at the end of a slide.
func (s *islandSolver) slideEnds() bool { return s.slideShare < 1-listedGap }

// skipsMainStep reports whether the main system leaves out the body's constraints.
func (b *Body) skipsMainStep() bool { return len(b.constraints()) > 0 && b.extra.substeps.halvings > 0 }

// freezeForSubstep freezes a body that must be integrated again, however many others depend on it.
func (t *trajectories) freezeForSubstep(b *Body) {
	t.freeze(b)
	t.plans[b.slot].mustIntegrate = true
}

// finishSubstep ends the step of a body, and of all that shared it.
func (t *trajectories) finishSubstep(seed *Body) error {
	w := t.world
	w.visit++
	t.set = t.set[:0]
	t.plans[seed.slot].mustIntegrate = true
	t.addDependents(seed)
	t.set = slices.DeleteFunc(t.set, func(b *Body) bool { return !b.Alive() })
	for _, b := range t.set {
		t.freezeForSubstep(b)
		t.plans[b.slot].reintegrations = min(t.plans[b.slot].reintegrations, 1)
	}
	return w.solver.finish(t.set)
}

// reintegrate takes some bodies, which depend on no others, through their next step. It shortens that until their islands pass the audit.
func (t *trajectories) reintegrate(bodies []*Body) error {
	w, s := t.world, &t.world.step
	for _, b := range bodies {
		t.freeze(b)
	}
	all := &w.solver.islands
	all.find(w, bodies, anyConstraint)
	for _, c := range all.constraints {
		w.workers.main.restart(c)
		if c.hasOpened() {
			w.contacts.release(c)
		}
	}
	h := evenStep(s.end-s.now, min(longestStep(bodies), t.stepBetweenImpacts(bodies)))
	for retries := (retries{excess: math.Inf(1)}); ; {
		taken, err := t.integrateSide(bodies, h)
		if err != nil {
			return err
		}
		share, err := t.solveSide(bodies, taken, &retries)
		if err != nil || share == 1 {
			return err
		}
		h = share * taken
		for _, b := range bodies {
			t.discardPath(b)
		}
	}
}

// retries is what has been tried for one step.
type retries struct {
	halvings int
	excess   float64 // at the last of those
	cut      bool    // at the end of a slide
}

// solveSide solves the side system's islands ahead. It returns the share of the step to try instead, or 1 if all accept it.
func (t *trajectories) solveSide(bodies []*Body, h float64, tried *retries) (share float64, err error) {
	w := t.world
	all := &w.solver.islands
	all.find(w, bodies, anyConstraint)
	for index := range all.ends {
		island := all.at(index)
		if island.isPile() {
			if island.isFinite() {
				w.solver.classify(&island) // If it has only now become one, its sinking must be timed from now.
				continue
			}
			return 0, w.explain(island.failure(notFinite), w.step.frame.Start+w.step.now)
		}
		result := w.solver.solveAhead(&island, &t.side, h)
		isShortest := h < math.Ldexp(w.model.DT(), -shortestHalvings)
		if island.bodies[0].extra.substeps.brief > mostBriefSteps {
			result, isShortest = audit{excess: math.Inf(1), gross: notFollowed}, true
		}
		switch {
		case w.solver.slideEnds() && !tried.cut && t.plans[island.bodies[0].slot].slides < mostSlides:
			w.solver.reject(&island)
			tried.cut = true
			for _, b := range island.bodies {
				t.plans[b.slot].slides++
			}
			return w.solver.slideShare, nil
		case result.excess <= 1 && tried.halvings > 0:
			island.limitSteps(h)
		case result.excess <= 1:
		case isShortest && result.gross != "":
			w.solver.reject(&island)
			return 0, w.explain(island.failure(result.gross), w.step.frame.Start+w.step.now)
		case isShortest || result.isSlight && result.excess > uselessHalving*tried.excess && tried.halvings > 1:
			w.model.CountApproximation(auditWaived)
		default:
			w.solver.reject(&island)
			tried.halvings++
			tried.excess = result.excess
			return 0.5, nil
		}
		report := w.solver.accept(&island, &result)
		report.deliver(w)
	}
	return 1, nil
}
