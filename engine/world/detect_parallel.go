package world

import (
	"math/bits"
	"sync/atomic"

	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// findAll begins a step's search. The threads run the broad phase, and time the simple impacts. Whatever could
// make a contact is then done in order of age, so the threads' own order does not matter.
func (d *detector) findAll() error {
	w, bodies := d.world, d.world.layout.bodies
	w.impacts.resetCounts()
	d.spacing = d.estimateSpacing()
	d.bounds = scratch.Resize(d.bounds, len(bodies))
	d.serial = scratch.Resize(d.serial, (len(bodies)+63)/64)
	clear(d.serial)
	w.workers.parallelFor(len(bodies), bodiesInBlock, sweepBodies)
	if w.layout.pairsPossible() && !d.ballisticOverflow() {
		d.grid.Reset(len(w.layout.indexed), 2*d.typicalBox())
		d.grid.Fill(d, w.layout.indexed)
		w.workers.parallelForWithPoses(len(w.contacts.all), d.grid.Len(), bodiesInBlock, findCandidatePairs)
	}
	for _, wk := range w.workers.all {
		for _, e := range wk.events {
			d.queue.Push(e)
		}
		wk.events = wk.events[:0]
	}
	for index, word := range d.serial {
		for ; word != 0 && !d.ballisticOverflow(); word &= word - 1 {
			if err := d.find(bodies[64*index+bits.TrailingZeros64(word)], true, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweepBodies makes some bodies' bounds, and looks at all but their pairs in the grid.
func sweepBodies(wk *worker, first, end int) {
	w, d, layout := wk.world, &wk.world.detector, &wk.world.layout
	for i := first; i < end; i++ {
		b := bodyAt(layout.bodies, i, end)
		bounds := d.sweep(b)
		if !(bounds.Radius < 1e100) {
			d.overflow.Store(true)
		}
		serial := bounds.Horizon < w.step.end || layout.fixedSolids > 0 && !layout.isIndexed(b) ||
			b.extra != nil && (len(b.extra.sensed) > 0 || len(b.extra.links) > 0 && layout.ropes > 0) ||
			w.paths.plans[b.slot].solved && b.hasConstraint((*constraintState).hasTimedRows)
		for index, plane := range layout.planesNear(&bounds.Box) {
			if !serial && plane.reaches(&bounds.Box) && b.moves() && plane.stops(b) {
				serial = !wk.tryImpact(pairing{a: b, plane: plane}, vec.Vec3{}, index)
			}
		}
		if serial {
			d.serial[b.slot/64] |= 1 << (b.slot % 64)
		}
	}
}

// findCandidatePairs looks at the pairs of the bodies at some places in the grid.
func findCandidatePairs(wk *worker, first, end int) {
	w, d := wk.world, &wk.world.detector
	pairs := wk.pairer.Pairs(&d.grid, first, end)
	for _, pair := range pairs {
		prefetch.Value(&d.bounds[pair.A].MovingSphere)
		prefetch.Value(&d.bounds[pair.B].MovingSphere)
	}
	near := pairs[:0]
	for _, pair := range pairs {
		if !d.misses(pair.A, pair.B, vec.Vec3{}) && d.bounds[pair.A].Box.Overlaps(&d.bounds[pair.B].Box) {
			near = append(near, pair)
			w.layout.bodies[pair.A].Prefetch()
			w.layout.bodies[pair.B].Prefetch()
		}
	}
	for _, pair := range near {
		wk.tryPair(pair.A, pair.B, vec.Vec3{})
	}
	for place := first; place < end && w.bounds.Wraps; place++ {
		slot, box := d.grid.At(place)
		wk.shifts = w.bounds.Images(*box, d.grid.Extent(), wk.shifts[:0])
		for _, image := range wk.shifts {
			if image == (vec.Vec3{}) {
				continue
			}
			shifted := box.Shifted(image)
			wk.slots = d.grid.NearAfter(place, &shifted, wk.slots[:0])
			for _, other := range wk.slots {
				if !d.misses(slot, other, image) {
					wk.tryPair(slot, other, image)
				}
			}
		}
	}
}

func (wk *worker) tryPair(slot, other int32, image vec.Vec3) {
	d := &wk.world.detector
	p, shift := d.pairAcross(slot, other, image)
	if p.a.traits.Sensor || p.b.traits.Sensor || !wk.tryImpact(p, shift, 0) {
		older := min(slot, other)
		atomic.OrUint64(&d.serial[older/64], 1<<(older%64))
	}
}

// tryImpact does what findImpact would, unless that may make a contact, or depend on which other pairs get one first.
func (wk *worker) tryImpact(p pairing, shift vec.Vec3, index int) (done bool) {
	d := &wk.world.detector
	switch {
	case p.constraint() != nil:
		return !p.maySink()
	case p.b != nil && !canMeet(p.a, p.b):
		return true
	case p.wall() != nil:
		return false
	case p.needsManifold():
		return wk.maySpeculate(p) && !wk.withinMargin(p)
	}
	var motion relativeMotion
	if !d.relativeMotion(p, shift, &motion) {
		return true
	}
	gap, at, found := d.timeOfImpact(p, &motion, false)
	done = gap > motion.slop
	if done && found {
		wk.events = append(wk.events, d.newEvent(impactEvent, p, at, index))
	}
	return done
}
