package world

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/vec"
)

// search finds the impacts on the step's paths. Only pairs whose courses meet are solved for a time.
type search struct {
	queue   queue
	grid    broadphase.Grid
	courses []course // by slot
	spacing float64  // between bodies: a box longer than this would hold too many of them
	// suspects has a bit for each slot, set if the body was not cleared by screening.
	suspects []uint64
	runaway  atomic.Bool // a course has numbers near to overflow

	happened  int     // events in this step
	instant   float64 // the offset of the last one
	atInstant int     // events at that offset
}

// passes reports whether two bodies, the first moved by image, neither meet nor come near enough to be tied in advance.
func (w *World) passes(slot, other int32, image vec.Vec3) bool {
	courses := w.step.search.courses
	return courses[slot].clears(&courses[other].ball, image, w.step.now)
}

// predictFor looks again for bodies that have new paths.
func (w *World) predictFor(bodies []*Body) error {
	s := &w.step
	if !s.searching {
		return nil
	}
	for _, b := range bodies {
		if c := w.chart(b); w.indexed(b) && w.layout.pairsPossible() {
			s.search.grid.Put(b.slot, c.box)
		}
	}
	var done *Body
	for _, b := range bodies {
		if err := w.predict(b, false, done); err != nil {
			return err
		}
		done = b
	}
	return nil
}

// predict queues what a body will meet before its horizon. When all bodies are being done, each pair is done once.
// Its pair with the body done, which may be nil, has been seen to.
func (w *World) predict(b *Body, all bool, done *Body) error {
	s := &w.step
	c := &s.search.courses[b.slot]
	if c.horizon < s.end {
		w.expect(horizon, pairing{a: b}, c.horizon, 0)
	}
	if b.moves() {
		for order, plane := range w.planesFor(&c.box) {
			if plane.stops(b) && w.near(plane, c) {
				w.predictImpact(pairing{a: b, plane: plane}, vec.Vec3{}, order)
			}
		}
	}
	if b.links != nil {
		for order, f := range b.links.bonds {
			if _, rope := f.law().(Rope); rope && w.possible(f.pairing()) {
				w.predictImpact(f.pairing(), vec.Vec3{}, order)
			}
		}
		for _, other := range b.links.inside {
			if other.Alive() {
				w.predictCrossing(between(b, other), vec.Vec3{})
			}
		}
	}
	if b.traits.Ghost || !w.layout.pairsPossible() || !w.indexed(b) && w.layout.fixedSolids == 0 {
		return nil
	}
	return w.predictPairs(b, all && w.indexed(b), done)
}

// near reports whether a body's box reaches a plane.
func (w *World) near(plane *Plane, c *course) bool {
	centre, half := c.box.Low.Add(c.box.High).Scale(0.5), c.box.High.Sub(c.box.Low).Scale(0.5)
	return plane.height(centre) <= half.Dot(plane.def.Normal.Abs())*(1+touchShare)+roundOff*(sumAbs(centre)+sumAbs(plane.def.Point))
}

// pairAcross pairs two bodies, the first moved by image, with the shift of a's path that brings it to b's.
func (w *World) pairAcross(slot, other int32, image vec.Vec3) (p pairing, shift vec.Vec3) {
	b, courses := w.layout.bodies[slot], w.step.search.courses
	if p = between(b, w.layout.bodies[other]); !w.bounds.wraps {
		return p, shift
	}
	if shift = courses[slot].shift.Add(image).Sub(courses[other].shift); p.a != b {
		shift = shift.Neg()
	}
	return p, shift
}

func (w *World) predictPairs(b *Body, laterOnly bool, done *Body) error {
	search := &w.step.search
	c := &search.courses[b.slot]
	w.shifts = w.bounds.images(c.box, search.grid.Extent(), w.shifts[:0])
	for _, image := range w.shifts {
		box := broadphase.Box{Low: c.box.Low.Add(image), High: c.box.High.Add(image)}
		w.slots = search.grid.Near(&box, w.slots[:0])
		for _, slot := range w.slots {
			prefetch.Value(&search.courses[slot].ball)
		}
		slices.Sort(w.slots)
		for _, slot := range w.slots {
			if laterOnly && slot < b.slot || slot == b.slot || done != nil && slot == done.slot ||
				w.passes(b.slot, slot, image) || !box.Overlaps(&search.courses[slot].box) {
				continue
			}
			other := w.layout.bodies[slot]
			if !w.meets(b, other) {
				continue
			}
			p, shift := w.pairAcross(b.slot, slot, image)
			switch {
			case !b.traits.Sensor && !other.traits.Sensor:
				w.predictImpact(p, shift, 0)
			case !p.sensed():
				w.predictCrossing(p, shift)
			}
			if err := checkHeap(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkHeap refuses bodies piled on one spot, whose contacts would grow as the square of their number.
func checkHeap(p pairing) error {
	const mostTouching = 60 // of two bodies, the smaller can touch only a dozen or so
	if p.a.links != nil && p.b.links != nil && min(len(p.a.links.ties), len(p.b.links.ties)) > mostTouching {
		return fmt.Errorf("%v overlap each other and more than %d others at %v; give each body its own pos, or collide = false", p, mostTouching, p.a.pos)
	}
	return nil
}

// approach is how a pairing moves from now until its horizon.
type approach struct {
	route  geometry.Path // of a relative to b
	until  float64
	slop   float64
	travel float64 // of a, roughly
}

// approach fills in an approach that is zero, with a's path moved by shift. It is false if no time is left.
func (w *World) approach(p pairing, shift vec.Vec3, into *approach) bool {
	s := &w.step
	into.until = min(s.search.courses[p.a.slot].horizon, s.end)
	if p.b != nil {
		into.until = min(into.until, s.search.courses[p.b.slot].horizon)
	}
	if into.until <= s.now {
		return false
	}
	w.routeOf(p.a, into.until, &into.route)
	into.travel = sumAbs(into.route.Terms[1])
	into.slop = w.slop(p, into.route.Terms[0], into.route.Terms[1].Div(into.until-s.now))
	into.route.Terms[0] = into.route.Terms[0].Add(shift)
	switch {
	case p.b != nil:
		var other geometry.Path
		w.routeOf(p.b, into.until, &other)
		into.route.Subtract(&other)
	case p.plane != nil:
		into.route.Terms[0] = into.route.Terms[0].Sub(p.plane.def.Point)
	default:
		into.route.Terms[0] = into.route.Terms[0].Sub(p.ends().Point)
	}
	if p.bond != nil || p.sensed() {
		into.route.Terms[0] = w.bounds.shortest(into.route.Terms[0])
	}
	return true
}

// partsFreely reports whether two smooth spheres with no acceleration are clearly moving apart, as after an impact.
func (a *approach) partsFreely(p pairing) bool {
	if a.route.Degree != 1 || p.b == nil || p.bond != nil || !p.a.traits.round() || !p.b.traits.round() || p.isRough() {
		return false
	}
	const clearly = 1e-6 // of their speeds
	return a.route.Terms[0].Dot(a.route.Terms[1]) > clearly*sumAbs(a.route.Terms[0])*(a.travel+sumAbs(a.route.Terms[1]))
}

func (w *World) when(approach *approach, theta float64) float64 {
	return min(w.step.now+theta*(approach.until-w.step.now), approach.until)
}

// firstTouch is a pairing's gap at the start of an approach, and the first θ at which that closes.
// With inside, the gap is how deep one body is in the other.
func (w *World) firstTouch(p pairing, approach *approach, inside bool) (width, theta float64, found bool) {
	start := approach.route.Terms[0]
	switch {
	case !p.isPlain() && inside:
		return w.searchTouch(p, approach, -1)
	case !p.isPlain():
		return w.searchTouch(p, approach, 1)
	case p.plane != nil:
		normal := p.plane.def.Normal
		theta, found = geometry.Sinks(&approach.route, normal, p.a.Support(normal))
		return normal.Dot(start) - p.a.Support(normal), theta, found
	}
	shape := p.shape()
	if inside {
		theta, found = shape.Leaves(&approach.route)
		return -shape.Gap(start).Width, theta, found
	}
	theta, found = shape.Enters(&approach.route)
	return shape.Gap(start).Width, theta, found
}

func (w *World) predictImpact(p pairing, shift vec.Vec3, order int) {
	if p.tie() != nil {
		return
	}
	if len(w.contacts) > 0 && p.isRough() && w.mayAnticipate(p) {
		w.anticipate(p)
		return
	}
	var approach approach
	if !w.approach(p, shift, &approach) {
		return
	}
	width, theta, found := w.firstTouch(p, &approach, p.bond != nil)
	if width < -heapShare*p.size() && p.isRough() && p.a.tieCount()+p.b.tieCount() > 0 {
		w.rest(p) // correcting another contact has pushed them into each other, and would go on doing so
		return
	}
	if width <= approach.slop && !approach.partsFreely(p) {
		if meeting := w.meet(p); math.Abs(meeting.closing) <= meeting.still && !meeting.plunging {
			w.rest(p)
			return
		}
	}
	if found {
		w.expect(impact, p, w.when(&approach, theta), order)
	}
}
