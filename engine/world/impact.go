package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/internal/impact"
	"github.com/simsh/simsh/engine/vec"
)

// impactResolver handles the detector's events as they come due.
type impactResolver struct {
	world      *World
	trial      constraintState    // the contact of the last pairing measured
	alongside  []*constraintState // struck with it
	island     island             // of the last impact
	solver     impact.Solver
	changes    [3]constraint.Motion // of an impact between two free bodies, by node
	deferred   []collision          // resolved at the end of the step, and yet to be reported
	candidates []*constraintState   // in resolveAhead
	urgent     []bool               // by those

	events    int     // in this step
	instant   float64 // the offset of the last one
	atInstant int     // events in a row with no time between
}

// collision is an impact as the user is told of it.
type collision struct {
	pairing
	normal, point    vec.Vec3 // the point is given only for a manifold
	closing, impulse float64
}

// approach is a pairing that touches, at the present moment.
type approach struct {
	gap          geometry.Gap
	closing      float64 // speed
	restSpeed    float64 // the speed that counts as none
	pressing     float64 // the acceleration of closing
	acceleration float64 // the largest of that, the bodies' own and gravity
	// plunging is set if the centres would close by much of their size in a step. A contact in a pile follows only
	// the corners that are near, so the pair must not be left to one.
	plunging bool
	level    bool // it moves horizontally, and its normal is horizontal too
}

func (r *impactResolver) resetCounts() { r.events, r.atInstant = 0, 0 }

// hasMovedOn reports whether a pairing has had time since the last event to move by more than a gap that counts as none.
func (r *impactResolver) hasMovedOn(p pairing) bool {
	w := r.world
	elapsed := w.step.now - r.instant
	if elapsed == 0 || elapsed > listedGap*w.step.length {
		return elapsed > 0
	}
	return math.Abs(elapsed)*p.speedBound(w.workers.main.posesOf(p)) > touchTolerance*p.size()
}

// handle does what has come due.
func (r *impactResolver) handle(e eventSubject) error {
	w := r.world
	if r.hasMovedOn(e.pairing) {
		r.atInstant = 0
	}
	r.instant = w.step.now
	r.events++
	r.atInstant++
	switch {
	case e.kind == horizonEvent && w.step.now >= w.paths.stepEnd(e.a):
		return w.paths.finishSubstep(e.a)
	case e.kind == sinkEvent:
		return w.paths.cutPileStep(e.pairing)
	case e.kind == horizonEvent:
		return w.detector.findFor(e.a)
	case r.atInstant > mostAtInstant+100*len(w.layout.bodies):
		return fmt.Errorf("%v keep colliding at t = %.10g with no time between: a body is wedged with no room to bounce; "+
			"leave a gap, or give it a restitution below 1", e.pairing, w.Time())
	case e.kind == sensorEvent:
		event, err := w.detector.crossSensor(e.pairing)
		if err != nil {
			return err
		}
		m := r.measure(e.pairing)
		return r.notify(event, &collision{pairing: e.pairing, normal: m.gap.Normal, point: e.mover().Pos(), closing: m.closing})
	}
	for _, b := range e.bodies() {
		if !b.moves() {
			continue
		}
		plan := &w.paths.plans[b.slot]
		plan.impacts++
		if plan.impacts > mostImpacts {
			what := fmt.Sprintf("%v, at %.3g m/s, had more than %d impacts", b, b.Vel().Len(), mostImpacts)
			return w.explain(&engine.BlowUp{What: what, Advice: "use a smaller dt", TooFast: true}, w.step.frame.Start+w.step.start)
		}
	}
	switch c := e.constraint(); {
	case c == nil:
		return r.resolve(e.pairing)
	case e.kind == strikeEvent:
		return r.strike(c)
	}
	return nil
}

// strike resolves the impact of an open row of a constraint.
func (r *impactResolver) strike(c *constraintState) error {
	w, wk := r.world, &r.world.workers.main
	for _, b := range c.bodies() {
		w.paths.freeze(b)
		if b.moves() {
			w.paths.plans[b.slot].strikes++
		}
	}
	wk.restart(c)
	result := collision{pairing: c.pairing}
	a, b := wk.posesOf(c.pairing)
	for i, row := range wk.rowsOf(c, a, b, constraint.Normal) {
		if l := &c.loads[i]; l.oneSided && l.gap <= impactGap*c.size()+c.slop(a.Pos, a.Linear) && -l.rate > result.closing {
			result.closing, result.normal = -l.rate, row.Linear
		}
	}
	if result.closing == 0 {
		return nil
	}
	m := approach{closing: result.closing, acceleration: w.step.gravity}
	stickSpeed := max(c.restingSpeed(c.timeStep()), r.stickSpeed(c.pairing, &m, false))
	involved, restitution := (*constraintState).absorbsImpacts, c.restitution()
	if c.link != nil || restitution*m.closing <= stickSpeed {
		involved, restitution = anyConstraint, 0
	}
	r.gatherAlongside(c.pairing)
	r.releaseDisturbed(c.pairing, r.applyImpulses(c, involved, restitution, 0, &result), stickSpeed)
	if c.link != nil || m.closing <= stickSpeed {
		return nil
	}
	if !c.isResting() {
		w.contacts.release(c)
	}
	return r.report(&result)
}

// measure looks at a pairing that touches. For one that needs a manifold it fills r.trial with the points that do,
// and describes the one that is closing fastest.
func (r *impactResolver) measure(p pairing) (m approach) {
	w, wk := r.world, &r.world.workers.main
	var acceleration [2]vec.Vec3
	for i, b := range p.bodies() {
		acceleration[i] = w.paths.accelerationOf(b)
	}
	a, b := wk.posesOf(p)
	relative, isAnalytic := a.Linear.Sub(b.Linear), p.isAnalytic()
	r.trial.clear(p)
	var bias float64
	if isAnalytic {
		m.gap = p.gap(a.Pos, b.Pos)
		m.closing, bias = -m.gap.Normal.Dot(relative), m.gap.Bend(relative)
	} else if p.link != nil {
		taut := &wk.rowsOf(&r.trial, a, b, constraint.Unilateral)[0]
		m.gap = geometry.Gap{Width: taut.Gap, Normal: taut.Linear}
		m.closing, bias = -taut.Rate(a, b), taut.Bias
		bias += r.trial.sumTerms(func(b *Body) *constraint.Motion { return &constraint.Motion{Linear: w.paths.accelerationOf(b)} })
	}
	if r.trial.hasManifold {
		wk.findManifold(&r.trial, a, b, simultaneousGap*p.size()+p.slop(a.Pos, relative)+max(m.gap.Width, 0))
		if len(r.trial.points) == 0 && p.hasSeams() {
			m.closing = 0
		}
		usesRows := !isAnalytic || p.b != nil && p.hasCrack()
		for i, row := range wk.rowsOf(&r.trial, a, b, constraint.Normal) {
			if closing := -row.Along(&a.Motion, &b.Motion); usesRows && row.Kind == constraint.Normal && (i == 0 || closing > m.closing) {
				m.closing = closing
				m.gap = geometry.Gap{Width: row.Gap, Normal: row.Linear}
			}
		}
	}
	pressing := -m.gap.Normal.Dot(acceleration[0].Sub(acceleration[1])) - bias
	m.pressing = max(pressing, 0)
	m.acceleration = max(pressing, acceleration[0].Len(), acceleration[1].Len(), w.gravity.Len())
	h := min(p.substep(), w.step.length)
	m.restSpeed = roundOff*(norm1(a.Linear)+norm1(b.Linear)+p.speedBound(a, b)) + (p.restShare(a, b)*m.pressing+touchTolerance*m.acceleration)*h
	if p.hasSeams() {
		m.restSpeed += seamAngle * relative.Len()
	}
	m.level = r.trial.hasManifold && p.movesLevel(a, b) && math.Abs(m.gap.Normal.Dot(w.gravity)) < levelSlope*w.step.gravity
	m.plunging = p.inPile() && !isAnalytic && -m.gap.Normal.Dot(relative)*p.timeStep() > p.size()/2
	return m
}

// restShare is the one that applies to a pairing in the given poses.
func (p pairing) restShare(a, b *constraint.Pose) float64 {
	if p.a.outlineSpeed(a)+p.b.outlineSpeed(b) > leastTumbling*(norm1(a.Linear)+norm1(b.Linear)) {
		return p.tumblingRestShare()
	}
	return restShare
}

func (p pairing) tumblingRestShare() float64 {
	if p.isElastic() && !p.inPile() {
		return elasticRestShare
	}
	return tumblingRestShare
}

// resolve makes two things bounce, or come to rest on each other.
func (r *impactResolver) resolve(p pairing) error {
	w, m := r.world, r.measure(p)
	if p.linked() != nil && m.gap.Width > listedGap*p.size() { // see findTautening
		return nil
	}
	p.each(w.paths.freeze)
	if p.plane != nil && p.isAnalytic() && math.Abs(m.gap.Width) <= p.slop(p.a.pos, p.a.vel) {
		p.a.pos = p.a.pos.AddScaled(-m.gap.Width, m.gap.Normal)
	}
	if m.closing <= m.restSpeed && (!m.plunging || m.closing <= 0) {
		// A path that is only near the truth can run into a surface from which its velocity has already turned away.
		// The next path starts along that velocity, so it seldom does so again.
		plan := &w.paths.plans[p.mover().slot]
		plan.idleImpacts++
		if !m.plunging && (m.closing >= -m.restSpeed || !p.isAnalytic() && p.link == nil) || plan.idleImpacts > mostIdleImpacts {
			w.contacts.rest(p)
		}
		return nil
	}

	inPile := p.inPile() || !r.island.find(p, anyConstraint, pileContacts)
	stickSpeed := max(m.restSpeed, r.stickSpeed(p, &m, inPile))
	isSettling := inPile && m.closing <= stickSpeed ||
		p.needsManifold() && !m.level && p.constraintCount() > 0 && m.closing <= p.tumblingRestShare()*m.acceleration*p.timeStep()

	// The impact is at the contact, and the constraints chosen by involved take part in it.
	contact, involved, restitution := &r.trial, (*constraintState).absorbsImpacts, p.restitution()
	if inPile {
		involved = (*constraintState).isPermanent
	}
	if (restitution*m.closing <= stickSpeed || r.hopsStoppedShrinking(p, &m)) && (!m.plunging || math.IsInf(stickSpeed, 1)) {
		contact = w.contacts.rest(p)
		restitution = 0
		if !inPile {
			involved = anyConstraint // the pair's other contacts close with it, as in any wholly inelastic impact
		}
	}
	result := collision{pairing: p, normal: m.gap.Normal, closing: m.closing}
	var changes []constraint.Motion
	if contact.hasManifold || !p.isAnalytic() || p.a.hasConstraint(involved) || p.b.hasConstraint(involved) || contact.active && !inPile {
		if !contact.active && !contact.hasManifold {
			w.workers.main.startStep(contact)
		}
		r.gatherAlongside(p)
		changes = r.applyImpulses(contact, involved, restitution, 0, &result)
	} else {
		changes = r.applyOneImpulse(restitution, &result)
	}
	r.releaseDisturbed(p, changes, stickSpeed)
	if p.link != nil || isSettling {
		return nil
	}
	return r.report(&result)
}

// absorbsImpacts reports whether it takes up an impact on its body at once: it is permanent, or a contact that cannot bounce.
func (c *constraintState) absorbsImpacts() bool {
	return c.isPermanent() || c.hasManifold && c.restitution() == 0 || c.isExactFit()
}

// isExactFit reports whether it is one of two contacts that hold a body between parallel fixed surfaces, as a cylinder holds a piston.
func (c *constraintState) isExactFit() bool {
	b := c.mover()
	if len(b.constraints()) < 2 {
		return false
	}
	normal := c.fixedNormal()
	return normal != vec.Vec3{} && b.hasConstraint(func(other *constraintState) bool {
		return other != c && other.fixedNormal().Dot(normal) < touchTolerance-1
	})
}

// fixedNormal is the way that a fixed surface pushes the body that touches it. It is zero for any other constraint.
func (c *constraintState) fixedNormal() vec.Vec3 {
	if c.link != nil || c.a.moves() && c.b.moves() {
		return vec.Vec3{}
	}
	wk := &c.a.world.workers.main
	a, b := wk.posesOf(c.pairing)
	for _, row := range wk.rowsOf(c, a, b, constraint.Unilateral|constraint.Normal) {
		switch {
		case row.Kind == constraint.Friction || row.Gap > simultaneousGap*c.size():
		case c.a.moves():
			return row.Linear
		default:
			return row.Linear.Neg()
		}
	}
	return vec.Vec3{}
}

// report counts an impact, marks its bodies for drawing, and tells the listeners.
func (r *impactResolver) report(c *collision) error {
	if c.plane != nil && c.plane.isBound && r.world.bounds.def.Mode == Clamp {
		return nil
	}
	r.world.model.CountCollision()
	c.a.recordImpactForDrawing(c.normal, c.closing)
	c.b.recordImpactForDrawing(c.normal, c.closing)
	return r.notify(Collision, c)
}

// stickSpeed is the rebound below which an inelastic pair stays together. It counts the impact, and grows with the count.
func (r *impactResolver) stickSpeed(p pairing, m *approach, inPile bool) float64 {
	if p.isElastic() {
		return 0
	}
	most, fewest, fastest, decay := 0, math.MaxInt, 0.0, math.Inf(1)
	for _, b := range p.bodies() {
		if !b.moves() {
			continue
		}
		plan := &r.world.paths.plans[b.slot]
		if p.a.moves() && p.b.moves() || !p.isAnalytic() {
			plan.inelasticImpacts++
			plan.fastestImpact = max(plan.fastestImpact, m.closing)
		}
		most, fewest = max(most, int(plan.inelasticImpacts)), min(fewest, int(plan.inelasticImpacts))
		fastest = max(fastest, plan.fastestImpact)
		decay = min(decay, float64(plan.inelasticImpacts)*(1-p.restitution())+float64(plan.frictionDecay))
	}
	scale := max(m.acceleration*min(p.timeStep(), r.world.step.length), negligibleImpact*fastest)
	switch {
	case decay > collapseDecay:
		return math.Inf(1)
	case fewest > collapseImpacts || min(most, r.atInstant) > jamImpacts:
		r.world.model.CountApproximation("an endless series of impacts was ended by sticking the bodies together")
		return math.Inf(1)
	case inPile && !m.level:
		return scale
	case most >= rampStartImpacts:
		return math.Ldexp(scale, min(most-rampEndImpacts, 0))
	}
	return 0
}

// hopsStoppedShrinking reports whether a first-order method's error has begun to feed an inelastic body's hops
// as fast as they lose energy, so that they would never end.
func (r *impactResolver) hopsStoppedShrinking(p pairing, m *approach) bool {
	if r.world.main.stepper.Method().Order > 1 || p.restitution() == 1 {
		return false
	}
	extra := p.mover().ensureExtra()
	last := extra.lastImpactSpeed
	extra.lastImpactSpeed = m.closing
	return last > 0 && m.closing >= last && p.restitution()*m.closing < hopFrames*m.pressing*r.world.step.length
}
