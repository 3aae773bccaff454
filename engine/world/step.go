package world

import (
	"cmp"
	"errors"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

// A step is a state machine, which the engine drives through Plan, Seek, FinishSpan and Halt:
//
//	idle ──begin──▶ integrated ──trace──▶ traced ──┐ FinishSpan: the next impact, sensor or emission
//	 ▲                   │                  │  ▲───┘ Plan: new paths for the bodies that it changed
//	 └─────── commit ◀───┴──────────────────┘
//
// Tracing includes the solve and the audit of each island; see solve_ahead.go and substep.go. A commit at the step's end is followed
// by the solve of each pile. One before it, as after an edit, just starts a new step there.

// phase is how much of a step has been worked out.
type phase uint8

const (
	idle       phase = iota // the state is in the bodies
	integrated              // the state at the end is known too
	traced                  // so is each body's path, which is needed only for impacts and events
)

// step is the integrator's step in progress. Times are offsets in the frame.
type step struct {
	world         *World
	phase         phase
	frame         engine.Frame
	start, length float64
	end, now      float64
	latestEnd     float64 // the frame's, or that of a bath's step
	gravity       float64 // its size
	fallTime2     float64 // the square of Body.contactStep, for a unit of thickness
	freeTurn      float64 // mostFreeTurn, for the method
	lead          float64 // how far the method moves a body in a step of 1 under an acceleration of 1

	still       bool // the integrator moves nothing; see standStill
	continuable bool // nothing but the integrator has changed the state since its last step, so it may reuse what it knows
	edited      bool // by the last guarded callback
	guard       forceGuard
}

func (s *step) active() bool { return s.phase != idle }

// interrupt notes that something besides the integrator has changed the state or the forces.
func (s *step) interrupt() { s.continuable = false }

func (s *step) noteScales() {
	s.gravity = s.world.gravity.Len()
	s.fallTime2 = 4 * mostFall / s.gravity
	s.freeTurn = mostFreeTurn
	if method := s.world.Integrator(); method.Split && method.Order > 2 { // one of its stages is 1.7 steps long
		s.freeTurn = mostTurn
	}
}

// preserve returns a function that undoes any interrupt since, for changes that are taken back.
func (s *step) preserve() (restore func()) {
	continuable := s.continuable
	return func() { s.continuable = continuable }
}

// Accepts implements engine.Flow.
func (f flow) Accepts(method *integrate.Method) error {
	variables := 0
	for _, b := range f.bodies.Live() {
		if method.Implicit && b.moves() {
			variables += 6
		}
	}
	return method.Fits(variables)
}

// Plan implements engine.Flow.
func (f flow) Plan(frame engine.Frame, now float64) (engine.Span, error) {
	s := &f.step
	if s.phase == idle {
		if err := s.begin(frame, now); err != nil {
			s.phase = idle
			s.interrupt()
			return engine.Span{}, err
		}
	}
	if err := f.paths.replan(); err != nil {
		return engine.Span{}, err
	}
	end, _ := s.nextStop()
	return engine.Span{End: end, Step: s.length, StepEnd: s.end}, nil
}

// Seek implements engine.Flow.
func (f flow) Seek(offset float64) error {
	if f.step.phase == idle {
		return nil
	}
	if err := f.step.trace(); err != nil {
		return err
	}
	f.step.now = offset
	f.noteMoved()
	return nil
}

// FinishSpan implements engine.Flow.
func (f flow) FinishSpan() error {
	s := &f.step
	f.noteMoved()
	at, isEmission := s.nextStop()
	switch {
	case isEmission:
		if err := f.Seek(at); err != nil {
			return err
		}
		return f.emitters.emitUntil(at)
	case f.detector.peek() != nil:
		s.now = at
		return f.impacts.handle(f.detector.pop())
	default:
		s.now = s.end
		return f.finishStep()
	}
}

// Halt implements engine.Flow.
func (f flow) Halt() error {
	defer f.bath.endFrame()
	return f.finishStep()
}

func (f flow) finishStep() error {
	s := &f.step
	if s.phase == idle {
		return nil
	}
	if s.now < s.end {
		s.abandon()
		return nil
	}
	s.commit()
	defer f.bath.endStep(s.now)
	if s.still {
		return nil
	}
	err := f.solver.finish(f.layout.movable)
	f.account.settle()
	f.contacts.compact(f.solver.islands.constraints)
	return cmp.Or(err, f.impacts.reportDeferred())
}

// nextStop is the offset of the next thing to happen.
func (s *step) nextStop() (at float64, isEmission bool) {
	at = s.end
	if next := s.world.detector.peek(); next != nil {
		at = next.Time
	}
	if emitter, when := s.world.emitters.next(); emitter != nil && when <= at {
		return when, true
	}
	return at, false
}

// begin goes from idle to integrated or, if impacts are possible, to traced.
func (s *step) begin(frame engine.Frame, now float64) error {
	w := s.world
	w.model.ForgetForecasts()
	s.frame = frame
	s.start, s.now = now, now
	if err := w.prepare(frame.Start, now, frame.Length); err != nil {
		return err
	}
	method := w.model.Integrator()
	if method.IsNone {
		w.placed = w.placed[:0]
	}
	// A speed that is set between frames may be one of a series, and is reached over the step. Then the motor's effort can be read.
	startsMotors := frame.Start+now == 0 || now > 0 && w.solver.needsFit
	if err := cmp.Or(w.checkPlaces(), w.solver.fitAfterEdits()); err != nil {
		return err
	}
	w.emitters.retire()
	for _, b := range w.layout.trailed {
		b.extendTrail(false)
	}
	if w.main.stepper == nil || w.main.stepper.Method() != method {
		s.useStepper(integrate.NewStepper(method))
	}
	// Between frames the user's code may have changed what a scripted force reads, and an adaptive method
	// must depend on nothing that a checkpoint would not hold.
	if now <= 0 && (w.layout.flags&Scripted != 0 || method.Adaptive) {
		s.interrupt()
	}

	w.detector.overflow.Store(false)
	var err error
	s.latestEnd, err = w.bath.beginStep(now, frame.Length)
	if err != nil {
		return err
	}
	s.still = method.IsNone || w.bath.free
	if s.still {
		return s.standStill()
	}
	if frame.Start+now == 0 {
		if err := s.findFirstContacts(); err != nil {
			return err
		}
	}
	if startsMotors {
		w.solver.startMotors()
	}
	return s.plan(true)
}

// prepare readies an idle world for the motion between two offsets from a time.
func (w *World) prepare(time, from, to float64) error {
	w.layout.update()
	err := w.planDrives(time, from, to)
	if !w.layout.current {
		w.layout.update()
	}
	return cmp.Or(err, w.layout.checkTestParticles())
}

// standStill is the step of integrate.None, and of a bath that moves the bodies itself. No body is in the main system, so each keeps its state.
func (s *step) standStill() (err error) {
	w := s.world
	w.contacts.releaseAll(anyConstraint)
	w.contacts.compact(nil)
	s.phase = integrated
	w.detector.reset()
	w.detector.enabled = false
	w.paths.reset(false)
	for _, b := range w.layout.movable {
		b.mainIndex = -1
		if b.angular != nil {
			b.angular.mainIndex = -1
		}
	}
	s.end = s.latestEnd
	w.main.load(nil, s.start, s.end-s.start)
	s.length, err = w.main.advance(s.frame.Start+s.start, s.end-s.start, false)
	return cmp.Or(err, s.trace())
}

// findFirstContacts takes a run's first step on trial, to find what rests on what. Then it estimates the per-step rows' forces,
// which later steps have from the one before.
func (s *step) findFirstContacts() error {
	w := s.world
	if !w.layout.impactsPossible() && !w.solver.anyPerStepRows() {
		return nil
	}
	hint := w.main.stepper.Hint
	defer func() { w.main.stepper.Hint = hint }()
	err := w.model.WithoutSideEffects(func() error { return s.plan(false) })
	s.phase = idle
	s.interrupt()
	if err != nil {
		return err
	}
	w.solver.classifyIslands()
	if !w.solver.anyPerStepRows() {
		return nil
	}
	return w.solver.warmStart()
}

func (s *step) useStepper(stepper *integrate.Stepper) {
	s.world.main.stepper = stepper
	s.lead = leadOf(stepper.Method())
	s.interrupt()
}

// leadOf is ½ for all but the first-order methods.
func leadOf(method *integrate.Method) float64 {
	stepper := integrate.NewStepper(method)
	falling := integrate.Problem{Pairs: 1, RTol: 1, ATol: 1, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[1], 1
		return nil
	}}
	if taken, err := stepper.Step(&falling, 0, []float64{0, 0}, 1); err == nil && taken == 1 && math.Abs(stepper.End()[0]-0.5) <= 0.5 {
		return stepper.End()[0]
	}
	return 0.5
}

// plan takes the step and finds its impacts. Bodies found resting on something get a contact, and are left frozen.
func (s *step) plan(solve bool) error {
	w := s.world
	if err := s.integrate(); err != nil {
		return err
	}
	hasIslands := len(w.contacts.all)+len(w.layout.permanent) > 0 || w.main.anyFastRotation()
	if !w.detector.enabled && !hasIslands {
		return nil
	}
	if err := s.trace(); err != nil {
		return err
	}
	if hasIslands && solve {
		if err := w.paths.planIslands(); err != nil {
			return err
		}
	}
	w.detector.enabled = true // for the ends of substeps, if nothing else
	if err := w.detector.findAll(); err != nil || !w.detector.ballisticOverflow() {
		return err
	}
	return s.plan(solve)
}

// integrate takes the step for all bodies, as if none would hit anything.
func (s *step) integrate() (err error) {
	w := s.world
	s.phase = integrated
	w.detector.reset()
	ballistic := s.isBallistic()
	if ballistic != w.paths.ballistic {
		s.interrupt()
	}
	w.paths.reset(ballistic)
	bodies := w.layout.movable
	if ballistic {
		bodies = nil
	}
	rest := s.latestEnd - s.start
	w.main.load(bodies, s.start, rest)
	for i, b := range bodies {
		b.mainIndex = int32(i)
		if b.turns() {
			b.angular.mainIndex = b.angular.index
		}
	}
	s.length, err = w.main.advance(s.frame.Start+s.start, rest, s.continuable)
	w.model.CountRejected(w.main.stepper)
	if _, blewUp := errors.AsType[*engine.BlowUp](err); (err == nil || blewUp) && w.main.mayBeUnstable() {
		err = cmp.Or(w.model.CheckStability(w.main.stepper, rest), err)
	}
	s.end = s.start + s.length
	if err != nil {
		return err
	}
	if s.length == rest {
		s.end = s.latestEnd
	}
	s.continuable = w.main.unconstrained()
	return nil
}

// isBallistic reports whether the paths can be written down without the integrator. That is so if only gravity acts,
// and the method would give a parabola but for round-off.
func (s *step) isBallistic() bool {
	w := s.world
	method := w.main.stepper.Method()
	onlyGravity := len(w.layout.fields)+w.layout.links+w.layout.turning+len(w.contacts.all) == 0
	return w.detector.enabled && !w.detector.overflow.Load() && onlyGravity && method.Split && method.Order > 1
}

// trace goes from integrated to traced.
func (s *step) trace() error {
	if s.phase == traced {
		return nil
	}
	err := s.world.paths.trace()
	if err == nil {
		s.phase = traced
	}
	return err
}

// commit goes to idle: it writes the state at the present offset into the bodies.
func (s *step) commit() {
	w := s.world
	w.model.ForgetForecasts()
	if !s.isWhole() || len(w.paths.own) > 0 {
		s.interrupt()
	}
	if s.now > s.start {
		w.model.CountStep()
	}
	w.paths.commit()
	s.phase = idle
	w.noteMoved()
}

// abandon ends the step at the present moment for every body, and puts them back on their rods and joints.
func (s *step) abandon() {
	if s.active() {
		s.commit()
		s.interrupt()
		s.world.solver.fitAll(nil)
		s.world.solver.restartAll()
	}
}

// isWhole reports whether the present moment is the end of the step as it was first planned.
func (s *step) isWhole() bool { return s.reachesEnd(s.start, s.length) }

func (s *step) reachesEnd(start, length float64) bool {
	return s.now >= s.end && s.end >= (start+length)*(1-0x1p-50)
}
