package world

import (
	"cmp"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// flow is the world as the engine drives it, kept apart so that its methods are not the user's.
type flow struct{ *World }

// step is the integrator's step in progress. Times are offsets in the frame.
type step struct {
	active        bool
	frame         engine.Frame
	start, length float64
	end, now      float64
	fall          float64  // the speed that gravity gives in a frame
	gravity, pull vec.Vec3 // in the plane, and the size of each component
	pace          pace
	lead          float64 // the method's; see leadOf

	smooth    bool // nothing but the integrator has changed the state since its last step
	refit     bool // an edit may have left a rod at the wrong length
	coasting  bool // see coasts
	searching bool // for impacts
	disturbed bool // by the last guarded callback

	// These exist only once something needs to know where bodies are inside the step.
	curve            *integrate.Curve
	terms, sideTerms terms    // of that curve, and of the last bodies to be integrated again
	flights          []flight // by slot
	pieces           []path   // of the bodies whose step was cut
	turnPieces       []turnPath

	touched  []*Body
	read     []*Body  // those with readers
	depleted []*Force // pair laws that have lost a body since the last plan
	island   []*Body
	saved    []savedBody
	landings []landing
	search   search
	probes   probes
}

// flight is what a step knows of one body.
type flight struct {
	piece     int32  // its index in pieces, plus 1
	turnPiece int32  // and in turnPieces
	version   uint32 // predictions made for an earlier one are void
	touched   bool   // its state is in the body, and its path has yet to be made again
	redone    int32  // times that it was integrated again

	impacts  int32
	crowding int32   // impacts of the kinds that can multiply without end
	fastest  float64 // of those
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
	if !s.active {
		if err := f.begin(frame, now); err != nil {
			s.active, s.curve, s.smooth = false, nil, false
			return engine.Span{}, err
		}
	}
	if err := f.replan(); err != nil {
		return engine.Span{}, err
	}
	end, _ := f.nextStop()
	return engine.Span{End: end, Step: s.length, StepEnd: s.end}, nil
}

// nextStop is the offset of the next thing to happen, with the emitter if it is an emitter's doing.
func (w *World) nextStop() (at float64, emitter *Emitter) {
	at = w.step.end
	if next := w.nextEvent(); next != nil {
		at = next.at
	}
	if emitter, when := w.nextEmission(); when <= at {
		return when, emitter
	}
	return at, nil
}

func (w *World) begin(frame engine.Frame, now float64) error {
	s := &w.step
	w.ForgetForecasts()
	w.arrange()
	s.frame, s.start, s.now, s.fall = frame, now, now, w.gravity.Len()*w.DT()
	s.gravity, s.pull = w.inPlane(w.gravity), w.inPlane(w.gravity).Abs()
	if err := cmp.Or(w.checkPlaces(), w.fitRigidTies()); err != nil {
		return err
	}
	w.retireEmitters()
	for _, b := range w.layout.trailed {
		b.extendTrail(false)
	}
	method := w.Integrator()
	if w.main.stepper == nil || w.main.stepper.Method() != method {
		w.main.stepper, s.smooth, s.lead = integrate.NewStepper(method), false, leadOf(method)
	}
	// Between frames the user's code may have changed what a scripted force reads, and an adaptive method
	// must depend on nothing that a checkpoint would not hold.
	s.smooth = s.smooth && (now > 0 || w.layout.nature&scripted == 0 && !method.Adaptive)

	s.search.runaway.Store(false)
	hint := w.main.stepper.Hint
	if err := w.settle(); err != nil || frame.Start+now > 0 || !w.anyTieLags() {
		return err
	}
	if err := w.prime(); err != nil {
		return err
	}
	w.main.stepper.Hint = hint
	return w.settle()
}

// settle takes the step. Bodies found resting on something are tied to it, and then the step is taken again.
func (w *World) settle() error {
	s := &w.step
	for hint := w.main.stepper.Hint; ; w.main.stepper.Hint = hint {
		if err := w.integrate(); err != nil || !s.searching {
			return err
		}
		if err := w.trace(); err != nil {
			return err
		}
		if err := w.predictAll(); err != nil || len(s.touched) == 0 && !s.overflows() {
			return err
		}
	}
}

// integrate takes the step for all bodies, as if none would hit anything.
func (w *World) integrate() (err error) {
	s := &w.step
	s.active, s.curve, s.touched = true, nil, s.touched[:0]
	s.searching, s.search.queue, s.search.courses = w.layout.searchable(), s.search.queue[:0], s.search.courses[:0]
	for _, b := range s.read {
		if b.links != nil {
			b.links.readers = b.links.readers[:0]
		}
	}
	s.read = s.read[:0]
	s.depleted = s.depleted[:0]
	bodies, coasted := w.layout.movable, s.coasting
	if s.coasting = w.coasts(); s.coasting {
		bodies = nil
	}
	s.smooth = s.smooth && s.coasting == coasted
	w.main.load(bodies, s.start)
	for row, b := range w.main.bodies {
		if b.row = int32(row); b.turns() {
			b.rotor.row = b.rotor.lane
		}
	}
	rest := s.frame.Length - s.start
	s.length, err = w.advanceStably(rest)
	if s.end = s.start + s.length; err != nil {
		return err
	} else if s.length == rest {
		s.end = s.frame.Length
	}
	s.smooth = w.main.free()
	return nil
}

// coasts reports whether the integrator can be spared the bodies of a search. That is so if only gravity acts on them,
// and the method would give the parabola of coast but for round-off.
func (w *World) coasts() bool {
	l, method := &w.layout, w.main.stepper.Method()
	return w.step.searching && !w.step.search.runaway.Load() && len(l.fields)+l.bonds+l.turners+len(w.contacts) == 0 && method.Split && method.Order > 1
}

// overflows reports whether a coasting body is so far gone that the integrator, which checks its results, must take over.
func (s *step) overflows() bool { return s.coasting && s.search.runaway.Load() }

// trace works out the paths through the step, if that has not been done.
func (w *World) trace() (err error) {
	s := &w.step
	if s.curve == nil {
		s.flights, s.pieces, s.turnPieces = scratch.Resize(s.flights, len(w.layout.bodies)), s.pieces[:0], s.turnPieces[:0]
		clear(s.flights)
		if s.curve, err = w.main.curve(); err == nil {
			s.terms.view(&w.main, s.curve)
		}
	}
	return err
}

// moved drops what was kept of the last state.
func (w *World) moved() {
	w.revision++
	w.nearby.forget()
}

// Seek implements engine.Flow.
func (f flow) Seek(offset float64) error {
	if !f.step.active {
		return nil
	}
	err := f.trace()
	if err == nil {
		f.step.now = offset
		f.moved()
	}
	return err
}

// Cross implements engine.Flow.
func (f flow) Cross() error {
	s := &f.step
	f.moved()
	if at, emitter := f.nextStop(); emitter != nil {
		if err := f.Seek(at); err != nil {
			return err
		}
		return f.emit(at)
	}
	if f.nextEvent() == nil {
		s.now = s.end
		return f.Halt()
	}
	next := f.takeEvent()
	s.now = next.at
	return f.happen(next)
}

// Halt implements engine.Flow.
func (f flow) Halt() error {
	s := &f.step
	if !s.active {
		return nil
	}
	whole := s.now >= s.end
	f.commit()
	if !whole {
		return nil
	}
	return f.project(s.end - s.start)
}
