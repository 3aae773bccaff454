package world

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/constraint"
)

// A correction follows manifolds that were found before it, and a pile's is not searched for impacts. So it can leave one body in another.
// Within a frame the next substep finds that. At the frame's end it is looked for here, before the user sees it.

// noteCorrected follows a correction that has not been searched for impacts.
func (s *islandSolver) noteCorrected(island *island) {
	if s.correction > pileOverlap && len(island.constraints) <= smallPile {
		s.suspects = append(s.suspects, island.bodies...)
	}
}

// noteDrifted follows the move that a change of velocity gives a body of a pile. That is not searched for impacts either.
func (s *islandSolver) noteDrifted(pile *island, b *Body, change *constraint.Motion, drift float64) {
	if len(pile.constraints) <= smallPile && drift*b.outlineTravel(change) > pileOverlap*b.traits.thickness {
		s.suspects = append(s.suspects, b)
	}
}

// noteSunk follows the renewal of an island's manifolds.
func (s *islandSolver) noteSunk(island *island) {
	if len(island.constraints) > smallPile {
		return
	}
	for _, c := range island.constraints {
		if !c.isContact() {
			continue
		}
		deepest := 0.0
		for i := range c.loads {
			deepest = max(deepest, c.startingDepth(i))
		}
		if deepest > 0 && deepest > mostSinking*c.size() {
			s.suspects = append(s.suspects, c.mover())
		}
	}
}

// separate corrects again each island that has a deep overlap. The bodies are all that move.
func (s *islandSolver) separate(bodies []*Body) {
	w, all := s.world, &s.islands
	for index := range all.ends {
		s.noteSunk(new(all.at(index)))
	}
	for range mostSeparations {
		overlapping := slices.Clone(slices.DeleteFunc(s.suspects, func(b *Body) bool { return !w.detector.findOverlaps(b) }))
		if len(overlapping) == 0 {
			return
		}
		s.suspects = s.suspects[:0]
		all.find(w, bodies, anyConstraint)
		for index := range all.ends {
			island := all.at(index)
			if slices.ContainsFunc(island.bodies, func(b *Body) bool { return slices.Contains(overlapping, b) }) {
				s.correctAgain(&island)
			}
		}
	}
}

func (s *islandSolver) correctAgain(island *island) {
	w := s.world
	w.model.CountApproximation(pileSank)
	s.classify(island)
	s.begin(island, longestStep(island.bodies))
	// Turning a body out of one overlap can turn it into another that its manifold does not show.
	s.translatesOnly = !slices.ContainsFunc(island.constraints, (*constraintState).isLink)
	s.solvePositions(island, constraint.AllKinds)
	s.translatesOnly = false
	s.work.impacts[0] += confine(island.bodies)
	s.work.book(&w.account)
	s.noteCorrected(island)
	for _, c := range island.constraints { // None is released, or the next round could push the pair together again.
		s.worker.restartAtEnd(c)
	}
}

// findOverlaps gives a body a fresh contact with each body that it has sunk into, and reports whether there is any.
func (d *detector) findOverlaps(b *Body) (found bool) {
	w, wk := d.world, &d.world.workers.main
	if !d.enabled || !w.layout.pairsPossible() {
		return false
	}
	const slack = 1.5 // for how far the others have been moved from their swept bounds
	box := broadphase.Cube(b.pos, slack*b.reach())
	wk.shifts = w.bounds.Images(box, d.grid.Extent(), wk.shifts[:0])
	wk.slots = wk.slots[:0]
	for _, image := range wk.shifts {
		wk.slots = d.grid.Near(new(box.Shifted(image)), wk.slots)
	}
	slices.Sort(wk.slots)
	for _, slot := range wk.slots {
		other := w.layout.bodies[slot]
		if canMeet(b, other) && !other.traits.Sensor && wk.hasSunk(between(b, other)) {
			c := w.contacts.rest(between(b, other))
			c.overlap = 0
			wk.restartAtEnd(c)
			found = true
		}
	}
	return found
}

// hasSunk reports whether a pair overlaps by more than a step should leave, and did not begin so.
func (wk *worker) hasSunk(p pairing) bool {
	if c := p.constraint(); c != nil && c.overlap > 0 {
		return false
	}
	a, b := wk.posesOf(p)
	return p.size() > 0 && len(wk.collide(p, a, b, -mostSinking*p.size())) > 0
}
