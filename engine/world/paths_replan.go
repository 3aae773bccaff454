package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/vec"
)

// freeze puts a body's present state into the body, so that it can be changed. b may be nil.
func (t *trajectories) freeze(b *Body) {
	if !t.onPath(b) {
		return
	}
	w := t.world
	w.model.PartChanged(b.Core())
	plan := &t.plans[b.slot]
	if plan.solved { // the rest of its path will not happen
		b.extra.substeps.drift -= plan.unexplained * max(1-t.own[plan.own-1].theta(w.step.now), 0)
	}
	switch own := plan.own - 1; {
	case own < 0 && w.step.now == w.step.start, own >= 0 && w.step.now == t.own[own].start: // its path may not be finite
	case plan.solved && w.step.now >= t.stepEnd(b):
		t.moveToEnd(b)
	default:
		b.pos, b.vel = t.unwrappedAt(b, w.step.now)
		if b.turns() {
			b.setAttitude(t.attitudeAt(b, w.step.now))
		}
		plan.solved = false
	}
	b.wrap()
	plan.frozen = true
	plan.version++
	t.frozen = append(t.frozen, b)
	w.step.interrupt()
}

// add gives a new body its place in the step in progress.
func (t *trajectories) add(b *Body) {
	t.plans = append(t.plans, bodyPlan{frozen: true})
	t.frozen = append(t.frozen, b)
}

// remove books the work done on a body that is about to be removed, and notes the pair laws that lose it.
func (t *trajectories) remove(b *Body) {
	w := t.world
	if w.step.phase != traced {
		return
	}
	t.book(b, &w.account)
	for _, f := range w.layout.fields {
		if f.pairLaw != nil && f.pairLaw.Includes(b) && !slices.Contains(t.depleted, f) {
			t.depleted = append(t.depleted, f)
		}
	}
}

// replan makes new paths to the end of the step for the frozen bodies and those that depend on them, and finds their impacts.
func (t *trajectories) replan() error {
	w, s := t.world, &t.world.step
	for _, f := range t.depleted { // One body of the law brings in the rest.
		if partner := slices.IndexFunc(w.layout.movable, f.pairLaw.Includes); partner >= 0 {
			t.freeze(w.layout.movable[partner])
		}
	}
	t.depleted = t.depleted[:0]
	if s.still { // each stays as the script left it
		for _, b := range t.frozen {
			t.plans[b.slot].frozen = false
		}
		t.frozen = t.frozen[:0]
	}
	for len(t.frozen) > 0 && s.now < s.end { // Finding impacts can make contacts, which freezes more.
		for _, b := range w.placed {
			t.plans[b.slot].placed = true
		}
		if err := w.checkPlaces(); err != nil {
			return err
		}
		if err := cmp.Or(w.model.Interrupted(), t.replanFrozen()); err != nil {
			return err
		}
		if err := w.detector.findFor(t.set...); err != nil {
			return err
		}
	}
	return nil
}

// replanFrozen makes the new paths, and leaves their bodies in t.set.
func (t *trajectories) replanFrozen() error {
	t.findReintegrationSets()
	// A body that a force reads is in the same set as the reader, or in a later one.
	for i := len(t.setEnds) - 1; i > 0; i-- {
		if err := t.reintegrate(t.set[t.setEnds[i-1]:t.setEnds[i]]); err != nil {
			return err
		}
	}
	added := slices.DeleteFunc(t.addedForces, func(a addedForce) bool { return !t.plans[a.body.slot].frozen || !a.body.Alive() })
	for _, b := range t.frozen {
		if t.plans[b.slot].frozen && b.Alive() {
			t.redirect(b)
			t.set = append(t.set, b)
		}
	}
	for _, a := range added {
		t.own[t.plans[a.body.slot].own-1].accelerate(a.force.Div(a.body.traits.Mass))
	}
	t.frozen, t.addedForces = t.frozen[:0], added[:0]
	return nil
}

type addedForce struct {
	body  *Body
	force vec.Vec3
}

// addForce changes the force on a frozen body, in case it is only redirected. b may be nil.
func (t *trajectories) addForce(b *Body, force vec.Vec3) {
	if b.moves() && force != (vec.Vec3{}) {
		t.addedForces = append(t.addedForces, addedForce{b, force})
	}
}

// redirect lets a frozen body go on from its new state with the accelerations that it had.
func (t *trajectories) redirect(b *Body) {
	s := &t.world.step
	t.ownPath(b).redirect(s.now, s.end, b.pos, b.vel, *t.workOf(b))
	if b.turns() {
		t.ownRotation(b).redirect(b, s.now, s.end)
	}
}

// ownPath gives a body a path of its own, at first a copy of the one that it had, and books the work done so far.
func (t *trajectories) ownPath(b *Body) *path {
	w, plan := t.world, &t.plans[b.slot]
	if plan.own == 0 {
		t.own = slices.Grow(t.own, 2)[:len(t.own)+1]
		prefetch.Slice(t.own[len(t.own):][:1])
		t.pathOf(b, &t.own[len(t.own)-1])
		plan.own = int32(len(t.own))
		if len(t.ownWork) < len(t.own) {
			t.ownWork = append(t.ownWork, nil)
		}
		*t.workOf(b) = t.appendMainWork((*t.workOf(b))[:0], b)
	}
	w.model.PartChanged(b.Core())
	plan.frozen, plan.solved, plan.mustIntegrate = false, false, false
	plan.version++
	t.book(b, &w.account)
	return &t.own[plan.own-1]
}

// workOf is that on a body's own path.
func (t *trajectories) workOf(b *Body) *workList { return &t.ownWork[t.plans[b.slot].own-1] }

func (t *trajectories) ownRotation(b *Body) *rotationPath {
	plan := &t.plans[b.slot]
	if plan.ownRotation == 0 {
		t.ownRotations = append(t.ownRotations, rotationPath{})
		plan.ownRotation = int32(len(t.ownRotations))
	}
	return &t.ownRotations[plan.ownRotation-1]
}

// integrateSide gives some frozen bodies their own paths for a step of at most h, and returns its length.
func (t *trajectories) integrateSide(bodies []*Body, h float64) (taken float64, err error) {
	s, side := &t.world.step, &t.side
	if method := t.world.main.stepper.Method(); side.stepper == nil || side.stepper.Method() != method {
		side.stepper = integrate.NewStepper(method)
	}
	side.load(bodies, s.now, h)
	side.stepper.Hint = h
	taken, err = side.advance(s.frame.Start+s.now, h, false)
	if err != nil {
		return 0, err
	}
	curve, err := side.curve()
	if err != nil {
		return 0, err
	}
	until := 0.0
	if taken < (s.end-s.now)*(1-touchTolerance) {
		until = max(s.now+taken, math.Nextafter(s.now, math.Inf(1)))
	}
	var terms curveTerms
	curve = terms.view(side, curve)
	for i, b := range bodies {
		t.ownPath(b).extract(&terms, int32(i), s.now, taken)
		*t.workOf(b) = side.appendWork((*t.workOf(b))[:0], b, int32(i), &terms)
		if b.turns() {
			t.ownRotation(b).extract(side, curve, b.angular.index, s.now, taken)
		}
		t.plans[b.slot].reintegrations++
		t.plans[b.slot].until = until
	}
	return taken, nil
}

// discardPath freezes a body again whose own path starts now.
func (t *trajectories) discardPath(b *Body) {
	t.plans[b.slot].frozen = true
	t.plans[b.slot].reintegrations--
}
