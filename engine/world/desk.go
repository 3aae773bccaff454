package world

import (
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/vec"
)

// desk is one thread's scratch space for looking at pairs. The world's own is the first thread's.
type desk struct {
	world               *World
	poses               [2]pose
	axes                []axis
	solids              [2]narrowphase.Solid
	found               []narrowphase.Point
	trialTie, oldPoints tie
	events              []event // found, and yet to be queued
	pairer              broadphase.Pairer
	slots               []int32
	shifts              []vec.Vec3
}

// Blocks of these sizes take some tens of microseconds. That of bodies is a multiple of the bits in a word of suspects.
const bodiesInBlock, tiesInBlock = 128, 128

// chore is a loop that the world's threads share. A turn of it must write only what is that turn's own.
type chore struct {
	world       *World
	count, size int
	do          func(d *desk, first, end int)
}

// Do implements engine.Task.
func (c *chore) Do(worker, block int) {
	first, end := parallel.Span(block, c.count, c.size)
	c.do(c.world.desks[worker], first, end)
}

// bodyAt is as tieAt, for bodies.
func bodyAt(bodies []*Body, i, end int) *Body {
	if i+10 < end {
		prefetch.Value(bodies[i+10])
	}
	if i+3 < end && bodies[i+3].rotor != nil {
		soon := bodies[i+3]
		if prefetch.Value(soon.rotor); soon.links != nil {
			prefetch.Value(&soon.links.ties)
		}
	}
	return bodies[i]
}

// share does count turns of a loop, in blocks of the given size.
func (w *World) share(count, size int, do func(d *desk, first, end int)) {
	if count <= size {
		do(&w.desk, 0, count)
		return
	}
	c := &w.chore
	for len(w.desks) < w.Threads() {
		w.desks = append(w.desks, &desk{world: w})
	}
	*c = chore{w, count, size, do}
	w.ParallelFor(parallel.Blocks(count, size), c)
}
