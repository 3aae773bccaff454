package world

import (
	"slices"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/prefetch"
)

// freeze puts a body's present state into the body, so that it can be changed. b may be nil.
func (t *trajectories) freeze(b *Body) {
	if !t.onPath(b) {
		return
	}
	w := t.world
	w.model.PartChanged(b.Core())
	b.pos, b.vel = t.unwrappedAt(b, w.step.now)
	b.wrap()
	if b.turns() {
		b.setAttitude(t.attitudeAt(b, w.step.now))
	}
	t.plans[b.slot].frozen = true
	t.plans[b.slot].version++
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
	w.account.forces.Add(t.workSoFar(b))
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
	for len(t.frozen) > 0 && s.now < s.end { // Finding impacts can make contacts, which freezes more.
		if err := w.checkPlaces(); err != nil {
			return err
		}
		t.findReintegrationSet()
		if err := t.reintegrate(t.set); err != nil {
			return err
		}
		for _, b := range t.frozen {
			if t.plans[b.slot].frozen && b.Alive() {
				t.redirect(b)
				t.set = append(t.set, b)
			}
		}
		t.frozen = t.frozen[:0]
		if err := w.detector.findFor(t.set...); err != nil {
			return err
		}
	}
	return nil
}

// redirect lets a frozen body go on from its new state with the accelerations that it had.
func (t *trajectories) redirect(b *Body) {
	s := &t.world.step
	t.ownPath(b).redirect(s.now, s.end, b.pos, b.vel)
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
	}
	w.model.PartChanged(b.Core())
	plan.frozen = false
	plan.version++
	own := &t.own[plan.own-1]
	w.account.forces.Add(own.workAt(w.step.now))
	return own
}

func (t *trajectories) ownRotation(b *Body) *rotationPath {
	plan := &t.plans[b.slot]
	if plan.ownRotation == 0 {
		t.ownRotations = append(t.ownRotations, rotationPath{})
		plan.ownRotation = int32(len(t.ownRotations))
	}
	return &t.ownRotations[plan.ownRotation-1]
}

// reintegrate takes some bodies from now to the end of the step.
func (t *trajectories) reintegrate(bodies []*Body) error {
	s, side := &t.world.step, &t.side
	if len(bodies) == 0 {
		return nil
	}
	if method := t.world.main.stepper.Method(); side.stepper == nil || side.stepper.Method() != method {
		side.stepper = integrate.NewStepper(method)
	}
	for _, b := range bodies {
		t.freeze(b)
	}
	side.load(bodies, s.now)
	rest := s.end - s.now
	side.stepper.Hint = rest
	taken, err := side.advance(s.frame.Start+s.now, rest, false)
	if err != nil {
		return err
	}
	curve, err := side.curve()
	if err != nil {
		return err
	}
	if taken < rest { // an adaptive method wants less, so the step ends there for everyone
		s.end = s.now + taken
	}
	var terms curveTerms
	terms.view(side, curve)
	for i, b := range bodies {
		t.ownPath(b).extract(&terms, int32(i), s.now, taken)
		if b.turns() {
			t.ownRotation(b).extract(side, curve, b.angular.index, s.now, taken)
		}
		t.plans[b.slot].reintegrations++
	}
	return nil
}
