package equation

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// flow is an ODE as an engine.Flow. Its plan is one step of the integrator.
type flow struct {
	rateFunction
	stepper *integrate.Stepper
	problem integrate.Problem
	phase   phase
	noise   *noise // or nil

	velocityFree func() bool // or nil
	readsModel   bool        // the rate has read the state through its model, which velocityFree cannot know of

	from, to             float64      // the offsets of the step
	at                   float64      // and that last sought
	startState, endState []float64    // the stepper's own, unless the method is split
	unpacked             [2][]float64 // which then has these
	packed               []float64    // a state in the integrator's order
	curve                *integrate.Curve
	before, after        []float64 // the rates that Guard compares
	changed              bool
	peaks                []float64 // the largest size that each variable has had
}

type phase uint8

const (
	unplanned phase = iota // nothing is known of the next step
	inStep                 // within a step
	atStepEnd              // at the end of a step, from which the stepper can continue
)

func newFlow(state *State, rate Rate) *flow {
	n := len(state.values)
	vector := func(n int) []float64 { return make([]float64, n) }
	f := &flow{
		rateFunction: rateFunction{system: system{state}, rate: rate, y: vector(n), dydt: vector(n)},
		packed:       vector(n), before: vector(2 * n), after: vector(2 * n),
		peaks: vector(n),
	}
	f.problem.Scale = f.scale
	f.loops = &f.problem.Loops
	return f
}

func (f *flow) Rewind() {
	f.system.Rewind()
	f.stepper = nil
	f.readsModel = false
	clear(f.peaks)
}

func (f *flow) Accepts(method *integrate.Method) error {
	if method.IsNone {
		return errors.New(`integrator = "none" is for a world whose script moves the bodies; ` +
			"to step an equation yourself, use sim.map, or give sim.integrator a step function")
	}
	if f.noise != nil && !method.Stochastic {
		return errNotStochastic(method)
	}
	if method.Split && len(f.pairs) == 0 {
		return fmt.Errorf(`%s moves positions and velocities in turn, so it must know which are which; `+
			`give the equation velocities = { x = "v" }, or use an integrator that needs none, such as rk4 or implicit_midpoint`, method.Name)
	}
	if f.problem.Stencil != nil {
		return nil
	}
	return method.Fits(len(f.values))
}

func (f *flow) Plan(frame engine.Frame, now float64) (engine.Span, error) {
	if f.phase != inStep {
		if err := f.step(frame, now); err != nil {
			f.phase = unplanned
			return engine.Span{}, err
		}
	}
	return engine.Span{End: f.to, Step: f.to - f.from}, nil
}

func (f *flow) step(frame engine.Frame, now float64) (err error) {
	f.configure()
	f.firstBadRate = -1
	room := frame.Length - now
	var taken float64
	if f.phase == atStepEnd {
		taken, err = f.stepper.Continue(frame.Start+now, room)
	} else {
		if f.noise != nil {
			f.planNoise(now)
		}
		taken, err = f.resume(frame.Start+now, room)
	}
	f.model.CountRejected(f.stepper)
	if err != nil {
		return f.explain(err)
	}
	if f.problem.Stencil == nil { // an Embedded has a check of its own
		if err := f.model.CheckStability(f.stepper, taken); err != nil {
			return err
		}
	}
	f.startState, f.endState = f.inOwnOrder(0, f.stepper.Start()), f.inOwnOrder(1, f.stepper.End())
	if i := f.loops.FirstNotFinite(f.endState); i >= 0 {
		if f.defersRateCheck {
			f.findBadRate(frame.Start+now, taken)
		}
		return f.notFiniteError(i)
	}
	f.phase = inStep
	f.curve = nil
	f.from, f.at = now, now
	f.to = min(now+taken, frame.Length)
	if taken == room {
		f.to = frame.Length
	}
	return nil
}

// inOwnOrder is a state of the stepper's, in one of the unpacked vectors if it must be.
func (f *flow) inOwnOrder(vector int, packed []float64) []float64 {
	if !f.split {
		return packed
	}
	f.unpacked[vector] = scratch.Resize(f.unpacked[vector], len(packed))
	f.unpack(f.unpacked[vector], packed)
	return f.unpacked[vector]
}

// resume takes a step from the present state, with whatever the method remembers that is still true.
func (f *flow) resume(t, room float64) (taken float64, err error) {
	y := f.values
	if f.split {
		y = f.packed
		f.pack(y, f.values)
	}
	f.problem.VelocityFree = f.split && !f.readsModel && f.velocityFree != nil && f.velocityFree()
	if len(f.stepper.Memory.Rate) > 0 && f.model.LawMayHaveChanged() {
		f.model.CheckMemory(f.stepper, &f.problem, t, y)
		f.firstBadRate = -1
	}
	f.readInStage = false
	taken, err = f.stepper.Resume(&f.problem, t, y, room)
	if f.problem.VelocityFree && f.readInStage && err == nil {
		f.readsModel = true
		return f.resume(t, room)
	}
	return taken, err
}

// configure brings the stepper up to date with the model's settings.
func (f *flow) configure() {
	method := f.model.Integrator()
	f.problem.RTol, f.problem.ATol, f.problem.ScaledATol = f.model.Tolerances()
	if f.stepper != nil && f.stepper.Method() == method {
		return
	}
	f.stepper = integrate.NewStepper(method)
	f.phase = unplanned
	f.split = method.Split
	// Under an explicit method with a fixed step, a rate that is not finite always shows in the end state.
	f.defersRateCheck = f.problem.Stencil != nil && !method.Adaptive && !method.Implicit
	f.problem.Pairs = 0
	f.problem.Rate = f.call
	if f.split {
		f.problem.Pairs = len(f.pairs)
		f.problem.Rate = f.callSplit
	}
}

// scale is integrate.Problem.Scale: the largest that each variable has been in this run. One that starts at zero has
// no size yet, and would force tiny steps, so it gets a small share of the largest variable's size, or of 1 if that is less.
func (f *flow) scale(y, sizes []float64) {
	const leastShare = 1e-18
	largest := 0.0
	for entry, value := range y {
		i := f.place(entry)
		f.peaks[i] = numeric.MaxAbs(f.peaks[i], value)
		sizes[entry] = f.peaks[i]
		largest = numeric.MaxAbs(largest, f.peaks[i])
	}
	for entry := range sizes {
		if f.start[f.place(entry)] == 0 {
			sizes[entry] = numeric.MaxAbs(sizes[entry], leastShare*min(largest, 1))
		}
	}
}

func (f *flow) Seek(offset float64) error {
	if f.phase != inStep {
		return nil
	}
	f.at = offset
	if f.noise != nil {
		f.noise.onPath = false
	}
	switch {
	case offset <= f.from:
		f.load(f.startState)
	case offset >= f.to:
		f.moveToEnd()
	default:
		if f.curve == nil {
			if err := f.model.WithoutSideEffects(f.interpolate); err != nil {
				return err
			}
		}
		f.curve.At((offset-f.from)/(f.to-f.from), f.packed)
		f.unborrow()
		f.unpack(f.values, f.packed)
	}
	return nil
}

// moveToEnd can borrow, because a stepper's next step leaves the End that it starts from as it is.
func (f *flow) moveToEnd() {
	if f.split {
		f.load(f.endState)
	} else {
		f.borrow(f.endState)
	}
}

func (f *flow) interpolate() (err error) {
	f.problem.VelocityFree = false // leapfrog then spends an evaluation on a curve that keeps the energy when it is cut
	f.curve, err = f.stepper.Curve()
	return err
}

func (f *flow) FinishSpan() error {
	f.moveToEnd()
	f.model.CountStep()
	f.phase = atStepEnd
	if f.to == f.model.Frame().Length {
		f.phase = unplanned
	}
	return nil
}

func (f *flow) Guard(callback func() error) error {
	method := f.model.Integrator()
	f.written = false
	f.sampleRates(f.before)
	err := callback()
	f.changed = err != nil || f.written || f.model.Integrator() != method
	if !f.changed {
		f.sampleRates(f.after)
		f.changed = !sameBits(f.before, f.after)
	}
	if f.changed {
		f.dropPlan()
	}
	return err
}

// ChangedByCallback reports whether the last Guard found a change.
func (f *flow) ChangedByCallback() bool { return f.changed }

// Extrapolate calls look with the state moved along its present rate for a time h.
func (f *flow) Extrapolate(h float64, look func() error) error {
	n := len(f.values)
	present, rate := f.before[:n], f.after[:n]
	if err := f.model.WithoutSideEffects(func() error { return f.call(f.model.Time(), f.values, rate) }); err != nil {
		return err
	}
	f.unborrow()
	copy(present, f.values)
	defer copy(f.values, present)
	for i := range f.values {
		f.values[i] += h * rate[i]
	}
	return look()
}

// sampleRates evaluates the rate and any noise now and at the end of the planned step, since a changed stiffness or drag may have no
// effect at this instant. It ignores errors, which the next step will report.
func (f *flow) sampleRates(rates []float64) {
	clear(rates)
	if f.phase == unplanned {
		return
	}
	err := f.model.WithoutSideEffects(func() error {
		n := len(f.values)
		if err := f.call(f.model.Time(), f.values, rates[:n]); err != nil || f.phase == atStepEnd {
			return err
		}
		end := f.model.Frame().Start + f.to
		if err := f.call(end, f.endState, rates[n:2*n]); err != nil || f.noise == nil {
			return err
		}
		return cmp.Or(f.callNoise(f.model.Time(), f.values, rates[2*n:3*n]), f.callNoise(end, f.endState, rates[3*n:]))
	})
	if err != nil {
		fillNaN(rates)
	}
}

func (f *flow) Halt() error {
	f.dropPlan()
	return nil
}

// dropPlan ends the step at the offset last sought.
func (f *flow) dropPlan() {
	if f.phase == inStep && f.at > f.from {
		f.model.CountStep()
	}
	f.phase = unplanned
}
