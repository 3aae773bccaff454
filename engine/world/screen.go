package world

import (
	"math/bits"
	"sync/atomic"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// predictAll begins the search. The threads screen every body and pair, and time the simple impacts. Whatever
// could make a tie is left to the suspects, which are then taken in order, so the threads' own order does not matter.
func (w *World) predictAll() error {
	bodies, search := w.layout.bodies, &w.step.search
	search.happened, search.atInstant, search.spacing = 0, 0, w.spacing()
	search.courses, search.suspects = scratch.Resize(search.courses, len(bodies)), scratch.Resize(search.suspects, (len(bodies)+63)/64)
	clear(search.suspects)
	w.share(len(bodies), bodiesInBlock, (*desk).screenBodies)
	if w.layout.pairsPossible() && !w.step.overflows() {
		search.grid.Reset(len(w.layout.indexed), 2*w.typicalBox())
		search.grid.Fill(charted{w}, w.layout.indexed)
		w.shareWithPoses(len(w.contacts), search.grid.Len(), bodiesInBlock, (*desk).screenPairs)
	}
	for _, d := range w.desks {
		for _, e := range d.events {
			search.queue.push(e)
		}
		d.events = d.events[:0]
	}
	for index, word := range search.suspects {
		for ; word != 0 && !w.step.overflows(); word &= word - 1 {
			if err := w.predict(bodies[64*index+bits.TrailingZeros64(word)], true, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// screenBodies charts some bodies, and screens them for all but their pairs in the grid.
func (d *desk) screenBodies(first, end int) {
	w := d.world
	for i := first; i < end; i++ {
		b := bodyAt(w.layout.bodies, i, end)
		c := w.chart(b)
		if !(c.radius < 1e100) {
			w.step.search.runaway.Store(true)
		}
		suspect := c.horizon < w.step.end || w.layout.fixedSolids > 0 && !w.indexed(b) ||
			b.links != nil && (len(b.links.inside) > 0 || len(b.links.bonds) > 0 && w.layout.ropes > 0)
		for order, plane := range w.planesFor(&c.box) {
			suspect = suspect || w.near(plane, c) && b.moves() && plane.stops(b) && !d.screen(pairing{a: b, plane: plane}, vec.Vec3{}, order)
		}
		if suspect {
			w.step.search.suspects[b.slot/64] |= 1 << (b.slot % 64)
		}
	}
}

// screenPairs screens the pairs of the bodies at some places in the grid.
func (d *desk) screenPairs(first, end int) {
	w, grid := d.world, &d.world.step.search.grid
	pairs, courses := d.pairer.Pairs(grid, first, end), w.step.search.courses
	for _, pair := range pairs {
		prefetch.Value(&courses[pair.A].ball)
		prefetch.Value(&courses[pair.B].ball)
	}
	near := pairs[:0]
	for _, pair := range pairs {
		if !w.passes(pair.A, pair.B, vec.Vec3{}) && courses[pair.A].box.Overlaps(&courses[pair.B].box) {
			near = append(near, pair)
			prefetch.Value(w.layout.bodies[pair.A])
			prefetch.Value(w.layout.bodies[pair.B])
		}
	}
	for _, pair := range near {
		d.screenPair(pair.A, pair.B, vec.Vec3{})
	}
	for place := first; place < end && w.bounds.wraps; place++ {
		slot, box := grid.At(place)
		d.shifts = w.bounds.images(*box, grid.Extent(), d.shifts[:0])
		for _, image := range d.shifts {
			if image == (vec.Vec3{}) {
				continue
			}
			d.slots = grid.NearAfter(place, &broadphase.Box{Low: box.Low.Add(image), High: box.High.Add(image)}, d.slots[:0])
			for _, other := range d.slots {
				if !w.passes(slot, other, image) {
					d.screenPair(slot, other, image)
				}
			}
		}
	}
}

func (d *desk) screenPair(slot, other int32, image vec.Vec3) {
	w := d.world
	p, shift := w.pairAcross(slot, other, image)
	if p.a.traits.Sensor || p.b.traits.Sensor || !d.screen(p, shift, 0) {
		atomic.OrUint64(&w.step.search.suspects[min(slot, other)/64], 1<<(min(slot, other)%64))
	}
}

// screen does what predictImpact would, unless that may depend on which other pairs are tied first, or make a tie.
func (d *desk) screen(p pairing, shift vec.Vec3, order int) (done bool) {
	w := d.world
	switch {
	case p.tie() != nil || p.b != nil && !w.meets(p.a, p.b):
		return true
	case p.isRough():
		return len(w.contacts) > 0 && d.mayAnticipate(p) && !d.withinReach(p)
	}
	var approach approach
	if !w.approach(p, shift, &approach) {
		return true
	}
	width, theta, found := w.firstTouch(p, &approach, false)
	if done = width > approach.slop; done && found {
		d.events = append(d.events, w.event(impact, p, w.when(&approach, theta), order))
	}
	return done
}
