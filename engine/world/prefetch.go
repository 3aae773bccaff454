package world

import "github.com/simsh/simsh/engine/internal/prefetch"

// Large scenes wait mostly for memory. These functions prefetch what a loop will need a few iterations ahead.
// They stop at end, beyond which the items may be another thread's.

// Prefetch fetches the two cache lines that a step reads, which the state spans.
func (b *Body) Prefetch() { prefetch.Value(&b.state) }

// PrefetchAsNeighbor fetches what Near keeps of a body. That is at its slot, unless bodies have come or gone since the last step.
func (b *Body) PrefetchAsNeighbor() {
	if n := &b.world.nearby; int(b.slot) < len(n.pos) {
		prefetch.Value(&n.pos[b.slot])
		prefetch.Value(&n.bodies[b.slot])
	}
}

// bodyAt is bodies[i].
func bodyAt(bodies []*Body, i, end int) *Body {
	if i+24 < len(bodies) { // The list does not change, so this may look beyond end.
		bodies[i+24].Prefetch()
	}
	if i+3 < end && bodies[i+3].angular != nil {
		soon := bodies[i+3]
		prefetch.Value(soon.angular)
		if soon.extra != nil {
			prefetch.Value(&soon.extra.constraints)
		}
	}
	return bodies[i]
}

// constraintAt is constraints[i].
func constraintAt(constraints []*constraintState, i, end int) *constraintState {
	if i+8 < end {
		prefetch.Value(constraints[i+8])
	}
	if i+4 < end {
		soon := constraints[i+4]
		prefetch.Slice(soon.points)
		prefetch.Slice(soon.loads)
	}
	return constraints[i]
}

// prefetchConstraints follows the pointers from the bodies after bodies[i] to their constraints, one at each iteration.
func prefetchConstraints(bodies []*Body, i int) {
	if i+6 >= len(bodies) || bodies[i+2].extra == nil || bodies[i+4].extra == nil {
		return
	}
	if extra := bodies[i+6].extra; extra != nil {
		prefetch.Value(&extra.constraints)
	}
	prefetch.Slice(bodies[i+4].extra.constraints)
	for _, c := range bodies[i+2].extra.constraints {
		prefetch.Value(&c.pairing)
	}
}
