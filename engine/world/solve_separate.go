package world

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/constraint"
)

// A pile's correction is not searched for impacts, so it can push a body into one with which it has no contact. Within a frame,
// the next substep finds that. At the frame's end it is looked for here, before the user sees it.

// noteCorrected follows the solve of a pile.
func (s *islandSolver) noteCorrected(pile *island) {
	if s.correction > mostDrift && len(pile.constraints) <= smallPile {
		s.corrected = append(s.corrected, pile.bodies...)
	}
}

// separatePiles corrects again each pile whose correction has left a deep overlap. The bodies are all that move.
func (s *islandSolver) separatePiles(bodies []*Body) {
	w, all := s.world, &s.islands
	for range mostSeparations {
		s.corrected = slices.DeleteFunc(s.corrected, func(b *Body) bool { return !w.detector.findOverlaps(b) })
		overlapping := slices.Clone(s.corrected)
		if len(overlapping) == 0 {
			return
		}
		s.corrected = s.corrected[:0]
		all.find(w, bodies, anyConstraint)
		for index := range all.ends {
			pile := all.at(index)
			if !slices.ContainsFunc(pile.bodies, func(b *Body) bool { return slices.Contains(overlapping, b) }) {
				continue
			}
			s.classify(&pile)
			s.begin(&pile, longestStep(pile.bodies))
			s.solvePositions(&pile, constraint.AllKinds)
			s.work.impacts[0] += confine(pile.bodies)
			s.work.book(&w.account)
			s.noteCorrected(&pile)
		}
	}
}

// findOverlaps gives a body of a pile a fresh contact with each body that it has sunk into, and reports whether there is any.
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
			wk.restart(c)
			found = true
		}
	}
	return found
}

// hasSunk reports whether a pair overlaps by more than a pile's steps should leave, and did not begin so.
func (wk *worker) hasSunk(p pairing) bool {
	if c := p.constraint(); c != nil && c.overlap > 0 {
		return false
	}
	a, b := wk.posesOf(p)
	return p.size() > 0 && len(wk.collide(p, a, b, -mostSinking*p.size())) > 0
}
