package equation

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// flow is an ODE as an engine.Flow. Its plan is one step of the integrator.
type flow struct {
	rateFunction
	stepper *integrate.Stepper
	problem integrate.Problem
	phase   phase

	from, to             float64 // the offsets of the step
	startState, endState []float64
	packed               []float64 // a state in the integrator's order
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
		rateFunction: rateFunction{State: state, rate: rate, y: vector(n), dydt: vector(n)},
		startState:   vector(n), endState: vector(n), packed: vector(n), before: vector(2 * n), after: vector(2 * n),
		peaks: vector(n),
	}
	f.problem.Scale = f.scale
	return f
}

func (f *flow) Mark() { f.mark() }

func (f *flow) Rewind() {
	f.rewind()
	f.stepper = nil
	clear(f.peaks)
}

func (f *flow) Accepts(method *integrate.Method) error {
	if method.Split && len(f.pairs) == 0 {
		return fmt.Errorf(`%s moves positions and velocities in turn, so it must know which are which; `+
			`give the equation velocities = { x = "v" }, or use an integrator that needs none, such as rk4 or implicit_midpoint`, method.Name)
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
		f.pack(f.packed, f.values)
		taken, err = f.stepper.Step(&f.problem, frame.Start+now, f.packed, room)
	}
	if err != nil {
		return f.explain(err)
	}
	if err := f.model.CheckStability(f.stepper, taken); err != nil {
		return err
	}
	f.unpack(f.endState, f.stepper.End())
	if i := numeric.FirstNotFinite(f.endState); i >= 0 {
		return f.notFiniteError(i)
	}
	copy(f.startState, f.values)
	f.phase = inStep
	f.curve = nil
	f.from = now
	f.to = min(now+taken, frame.Length)
	if taken == room {
		f.to = frame.Length
	}
	return nil
}

// configure brings the stepper up to date with the model's settings.
func (f *flow) configure() {
	settings := f.model.Settings()
	method := settings.Method
	f.problem.RTol, f.problem.ATol, f.problem.ScaledATol = settings.RTol, settings.ATol, settings.ScaledATol
	if f.stepper != nil && f.stepper.Method() == method {
		return
	}
	f.stepper = integrate.NewStepper(method)
	f.phase = unplanned
	f.split = method.Split
	f.problem.Pairs = 0
	f.problem.Rate = f.call
	if f.split {
		f.problem.Pairs = len(f.pairs)
		f.problem.Rate = f.evaluateSplit
	}
}

// scale is integrate.Problem.Scale: the largest that each variable has been in this run. One that starts at zero has
// no size yet, and would force tiny steps, so it gets a small share of the largest variable's size, or of 1 if that is less.
func (f *flow) scale(y, sizes []float64) {
	const leastShare = 1e-18
	largest := 0.0
	for entry, value := range y {
		i := f.place(entry)
		f.peaks[i] = math.Max(f.peaks[i], math.Abs(value))
		sizes[entry] = f.peaks[i]
		largest = math.Max(largest, f.peaks[i])
	}
	for entry := range sizes {
		if f.start[f.place(entry)] == 0 {
			sizes[entry] = math.Max(sizes[entry], leastShare*min(largest, 1))
		}
	}
}

// notFiniteError is the error of a step after which variable i is not finite.
func (f *flow) notFiniteError(i int) error {
	subject, value := f.Name(i), f.endState[i]
	if f.firstBadRate >= 0 {
		subject, value = "the rate of "+f.Name(f.firstBadRate), f.badRateValue
	}
	blowUp := f.blowUp(subject, value, "either the solution really grows without limit or divides by zero, or the integrator is unstable; "+
		"try a smaller dt, or radau5 if the equation is stiff")
	if math.IsNaN(value) && f.firstBadRate >= 0 {
		blowUp.Advice += "; if the true solution never gets there, try a smaller dt"
	}
	blowUp.Integrator = f.model.Integrator().Name
	return blowUp
}

// explain makes a BlowUp of an integrator's failure.
func (f *flow) explain(err error) error {
	var failure *integrate.Failure
	if !errors.As(err, &failure) {
		return err
	}
	method, i := f.model.Integrator(), f.place(failure.Entry)
	blowUp := &engine.BlowUp{
		What: fmt.Sprintf("%s for %s = %.6g", failure.Reason, f.Name(i), f.values[i]), Time: f.model.Time(), Integrator: method.Name,
	}
	switch {
	case f.firstBadRate >= 0 && math.IsNaN(f.badRateValue):
		blowUp.Advice = "the rate of " + f.Name(f.firstBadRate) + " is NaN here or just ahead; " + undefinedAdvice
	case !method.Adaptive:
		blowUp.Advice = "there may be none this far ahead, or the rate may jump; try a smaller dt, or radau5, which chooses its own steps"
	default:
		blowUp.Advice = "the solution may go to infinity here, or the rate may keep jumping, as dry friction does at rest, which calls for when()"
		if !method.Implicit {
			blowUp.Advice += "; if the equation is stiff, use radau5"
		}
	}
	return blowUp
}

func (f *flow) Seek(offset float64) error {
	switch {
	case f.phase != inStep:
	case offset <= f.from:
		copy(f.values, f.startState)
	case offset >= f.to:
		copy(f.values, f.endState)
	default:
		if f.curve == nil {
			if err := f.model.WithoutSideEffects(f.interpolate); err != nil {
				return err
			}
		}
		f.curve.At((offset-f.from)/(f.to-f.from), f.packed)
		f.unpack(f.values, f.packed)
	}
	return nil
}

func (f *flow) interpolate() (err error) {
	f.curve, err = f.stepper.Curve()
	return err
}

func (f *flow) FinishSpan() error {
	copy(f.values, f.endState)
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
		f.phase = unplanned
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
	copy(present, f.values)
	defer copy(f.values, present)
	for i := range f.values {
		f.values[i] += h * rate[i]
	}
	return look()
}

// sampleRates evaluates the rate now and at the end of the planned step, since a changed stiffness or drag may have no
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
		return f.call(f.model.Frame().Start+f.to, f.endState, rates[n:])
	})
	if err != nil {
		fillNaN(rates)
	}
}

func (f *flow) Halt() error {
	f.phase = unplanned
	return nil
}
