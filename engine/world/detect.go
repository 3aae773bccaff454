package world

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/impact"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/vec"
)

// detector finds the impacts and sensor crossings on the step's paths, and queues them.
// Only pairs whose swept bounds meet are solved for a time.
type detector struct {
	world   *World
	enabled bool // in this step
	queue   impact.Queue[eventSubject]
	grid    broadphase.Grid
	bounds  []broadphase.Swept // by slot
	spacing float64            // between bodies: a box longer than this would hold too many of them
	// serial has a bit for each slot, set if the threads have left some of the body's work to be done in order.
	serial   []uint64
	overflow atomic.Bool // some bounds have numbers near to overflowing
	turning  turningPair // scratch space
}

type eventKind uint8

const (
	impactEvent  eventKind = iota
	sensorEvent            // a body crosses a sensor's surface
	strikeEvent            // an open row of a constraint closes
	sinkEvent              // a contact in a pile has gone as deep as it may
	horizonEvent           // a body reaches the end of its substep, or a fast one that of its swept bounds
)

type eventSubject struct {
	pairing
	kind eventKind
}

type event = impact.Event[eventSubject]

func (d *detector) reset() {
	d.enabled = d.world.layout.impactsPossible()
	d.queue, d.bounds = d.queue[:0], d.bounds[:0]
}

// ballisticOverflow reports whether a body on a parabola is so far gone that the integrator, which checks its results, must take over.
func (d *detector) ballisticOverflow() bool { return d.world.paths.ballistic && d.overflow.Load() }

func (d *detector) version(slot int32) uint32 {
	if slot < 0 {
		return 0
	}
	return d.world.paths.plans[slot].version
}

// newEvent takes the index of the plane or rope among its body's, which orders those that come at one instant.
func (d *detector) newEvent(kind eventKind, p pairing, at float64, index int) event {
	slots := [...]int32{p.a.slot, -1}
	if p.b != nil {
		slots[1] = p.b.slot
	}
	return event{
		Time: at, Bodies: slots, Versions: [...]uint32{d.version(slots[0]), d.version(slots[1])},
		Rank: int64(kind)<<32 | int64(index), What: eventSubject{p, kind},
	}
}

func (d *detector) push(kind eventKind, p pairing, at float64, index int) {
	d.queue.Push(d.newEvent(kind, p, at, index))
}

// peek is the first event still expected in this step, or nil.
func (d *detector) peek() *event {
	for len(d.queue) > 0 && d.queue[0].Time <= d.world.step.end {
		if e := &d.queue[0]; e.Versions[0] == d.version(e.Bodies[0]) && e.Versions[1] == d.version(e.Bodies[1]) {
			return e
		}
		d.queue.Pop()
	}
	return nil
}

// pop takes the event that peek gave, and prefetches what the next will need.
func (d *detector) pop() eventSubject {
	first := d.queue.Pop()
	for i := 0; i < 2 && len(d.queue) > 0; i++ {
		if next := &d.queue[0]; next.Bodies[i] >= 0 {
			next.What.bodies()[i].Prefetch()
			prefetch.Value(&d.world.paths.plans[next.Bodies[i]])
			prefetch.Value(&d.bounds[next.Bodies[i]])
			d.grid.Prefetch(next.Bodies[i])
		}
	}
	return first.What
}

// findFor looks again for bodies that have new paths.
func (d *detector) findFor(bodies ...*Body) error {
	layout := &d.world.layout
	if !d.enabled {
		return nil
	}
	for _, b := range bodies {
		bounds := d.sweep(b)
		if layout.isIndexed(b) && layout.pairsPossible() {
			d.grid.Put(b.slot, bounds.Box)
		}
	}
	var previous *Body
	for _, b := range bodies {
		if err := d.find(b, false, previous); err != nil {
			return err
		}
		previous = b
	}
	return nil
}

// find queues what a body will meet before its horizon. When all bodies are being done, each pair is done once.
// Its pair with the body done, which may be nil, is left out.
func (d *detector) find(b *Body, all bool, done *Body) error {
	w, layout, bounds := d.world, &d.world.layout, &d.bounds[b.slot]
	if bounds.Horizon < d.world.step.end {
		d.push(horizonEvent, pairing{a: b}, bounds.Horizon, 0)
	}
	for index, plane := range layout.planesNear(&bounds.Box) {
		if b.moves() && plane.stops(b) && plane.reaches(&bounds.Box) {
			d.findImpact(pairing{a: b, plane: plane}, vec.Vec3{}, index)
		}
	}
	if b.extra != nil {
		for index, f := range b.extra.links {
			if f.unilateral && f.pairing().isPossible() {
				d.findImpact(f.pairing(), vec.Vec3{}, index)
			}
		}
		for index, c := range b.extra.constraints {
			if b == c.mover() && w.paths.plans[b.slot].solved && c.hasTimedRows() {
				d.findStrike(c, index)
			}
		}
		for _, other := range b.extra.sensed {
			if other.Alive() {
				d.findCrossing(between(b, other), vec.Vec3{})
			}
		}
	}
	if b.traits.Ghost || !layout.pairsPossible() || !layout.isIndexed(b) && layout.fixedSolids == 0 {
		return nil
	}
	return d.findPairs(b, all && layout.isIndexed(b), done)
}

func (d *detector) findPairs(b *Body, youngerOnly bool, done *Body) error {
	w, own := d.world, &d.bounds[b.slot]
	wk := &w.workers.main
	wk.shifts = w.bounds.Images(own.Box, d.grid.Extent(), wk.shifts[:0])
	for _, image := range wk.shifts {
		box := own.Box.Shifted(image)
		wk.slots = d.grid.Near(&box, wk.slots[:0])
		for _, slot := range wk.slots {
			prefetch.Value(&d.bounds[slot].MovingSphere)
		}
		slices.Sort(wk.slots)
		for _, slot := range wk.slots {
			if youngerOnly && slot < b.slot || slot == b.slot || done != nil && slot == done.slot ||
				d.misses(b.slot, slot, image) || !box.Overlaps(&d.bounds[slot].Box) {
				continue
			}
			other := w.layout.bodies[slot]
			if !canMeet(b, other) {
				continue
			}
			p, shift := d.pairAcross(b.slot, slot, image)
			switch {
			case !b.traits.Sensor && !other.traits.Sensor:
				d.findImpact(p, shift, 0)
			case !p.isSensed():
				d.findCrossing(p, shift)
			}
			if min(len(p.a.constraints()), len(p.b.constraints())) > mostOverlaps {
				return fmt.Errorf("%v overlap each other and more than %d others at %v; give each body its own pos, or collide = false",
					p, mostOverlaps, p.a.pos)
			}
		}
	}
	return nil
}

// findImpact queues a pairing's next impact, or gives it a contact if it is at rest or about to be.
func (d *detector) findImpact(p pairing, shift vec.Vec3, index int) {
	w := d.world
	if c := p.constraint(); c != nil {
		d.findSinking(c, shift, index)
		return
	}
	if p.linked() != nil {
		d.findTautening(p, index)
		return
	}
	if wk := &w.workers.main; wk.maySpeculate(p) {
		if wk.withinMargin(p) {
			d.findSinking(w.contacts.add(p), shift, index)
		}
		return
	}
	var motion relativeMotion
	if !d.relativeMotion(p, shift, &motion) {
		return
	}
	gap, at, found := d.timeOfImpact(p, &motion, p.link != nil)
	if gap < -pileOverlap*p.size() && p.needsManifold() && p.constraintCount() > 0 {
		// Correcting another contact has pushed them into each other, and would go on doing so.
		c := w.contacts.rest(p)
		if w.step.now > w.step.start && !w.paths.wasPlaced(p.a) && !w.paths.wasPlaced(p.b) {
			c.overlap = 0 // Only an overlap that the script made is undone gently.
		}
		d.findSinking(c, shift, index)
		return
	}
	if gap <= motion.slop && !motion.partsFreely(p) {
		if m := w.impacts.measure(p); math.Abs(m.closing) <= m.restSpeed && !m.plunging {
			w.contacts.rest(p)
			return
		}
	}
	if found {
		d.push(impactEvent, p, at, index)
	}
}
