package world

import "slices"

// The reintegration set is the frozen bodies and all whose motion depends on theirs: through a spring, a constraint,
// a pair law, or a force that has read one to work out another's.

// addReader notes that a force on one body has read another.
func (t *trajectories) addReader(b, reader *Body) {
	if t.world.model.Inspected() {
		return
	}
	extra := b.ensureExtra()
	if len(extra.readers) == 0 {
		t.read = append(t.read, b)
	}
	if len(extra.readers) <= mostReaders && !slices.Contains(extra.readers, reader) {
		extra.readers = append(extra.readers, reader)
	}
}

func (t *trajectories) findReintegrationSets() {
	t.world.visit++
	t.set, t.setEnds = t.set[:0], append(t.setEnds[:0], 0)
	for _, b := range t.frozen {
		staysBallistic := t.ballistic && len(b.constraints()) == 0 && !b.turns() && t.plans[b.slot].reintegrations == 0
		if staysBallistic || b.visit == t.world.visit {
			continue
		}
		first := len(t.set)
		t.addDependents(b)
		living := slices.DeleteFunc(t.set[first:], func(b *Body) bool { return !b.Alive() })
		t.set = t.set[:first+len(living)]
		if len(living) > 0 {
			t.setEnds = append(t.setEnds, len(t.set))
		}
	}
}

// addDependents adds a body and all that depend on it, or none if they are too many.
func (t *trajectories) addDependents(seed *Body) {
	w := t.world
	first, most, plan := len(t.set), smallSet, &t.plans[seed.slot]
	if plan.mustIntegrate || plan.reintegrations < mostReintegrations {
		most = len(w.layout.movable)
	}
	contacts, addedAll := 0, false
	var addedLaws uint64 // by index: the pair laws whose bodies are all in already
	t.include(seed)
	for next := first; next < len(t.set); next++ {
		b := t.set[next]
		for index, f := range w.layout.fields {
			if f.pairLaw != nil && addedLaws>>index&1 == 0 && f.pairLaw.Includes(b) {
				addedLaws |= 1 << index
				t.includeAll(f.pairLaw.Includes, first+most)
			}
		}
		if b.extra != nil {
			contacts += t.includeNeighbors(b)
			if len(b.extra.readers) > mostReaders && !addedAll {
				addedAll = true
				t.includeAll(func(*Body) bool { return true }, first+most)
			}
		}
		if len(t.set)-first > most || !plan.mustIntegrate && (contacts > 2*pileContacts || b.inPile()) {
			for _, met := range t.set[first:] {
				met.visit = 0
			}
			t.set = t.set[:first]
			return
		}
	}
}

// includeNeighbors also counts the body's contacts.
func (t *trajectories) includeNeighbors(b *Body) (contacts int) {
	for _, f := range b.extra.links {
		if !f.unilateral { // a rope counts only while it is taut, and is then among the constraints
			f.pairing().each(t.include)
		}
	}
	for _, c := range b.extra.constraints {
		c.each(t.include)
		if !c.isPermanent() {
			contacts++
		}
	}
	for _, reader := range b.extra.readers {
		t.include(reader)
	}
	return contacts
}

func (t *trajectories) includeAll(wanted func(*Body) bool, limit int) {
	for _, b := range t.world.layout.movable {
		if len(t.set) > limit {
			return
		}
		if wanted(b) {
			t.include(b)
		}
	}
}

func (t *trajectories) include(b *Body) {
	if b.moves() && b.visit != t.world.visit && (b.Alive() || t.plans[b.slot].frozen) {
		b.visit = t.world.visit
		t.set = append(t.set, b)
	}
}
