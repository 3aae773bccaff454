package equation

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

// flow is an ODE as an engine.Flow. Its plan is one step of the integrator.
type flow struct {
	law
	stepper *integrate.Stepper
	problem integrate.Problem
	phase   phase

	from, to      float64 // the offsets of the step
	origin, goal  []float64
	packed        []float64 // a state in the integrator's order
	curve         *integrate.Curve
	before, after []float64 // the rates that Guard compares
	disturbed     bool
	peaks         []float64 // the largest size that each variable has had
}

type phase uint8

const (
	adrift  phase = iota // nothing is known of the next step
	planned              // within a step
	crossed              // at the end of a step, from which the stepper can continue
)

func newFlow(state *State, rate Rate) *flow {
	n := len(state.values)
	vector := func(n int) []float64 { return make([]float64, n) }
	f := &flow{
		law:    law{State: state, rate: rate, y: vector(n), dydt: vector(n)},
		origin: vector(n), goal: vector(n), packed: vector(n), before: vector(2 * n), after: vector(2 * n),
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
	if f.phase != planned {
		if err := f.step(frame, now); err != nil {
			f.phase = adrift
			return engine.Span{}, err
		}
	}
	return engine.Span{End: f.to, Step: f.to - f.from}, nil
}

func (f *flow) step(frame engine.Frame, now float64) (err error) {
	f.configure()
	f.culprit = -1
	room, taken := frame.Length-now, 0.0
	if f.phase == crossed {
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
	f.unpack(f.goal, f.stepper.End())
	if i := firstNotFinite(f.goal); i >= 0 {
		return f.runaway(i)
	}
	copy(f.origin, f.values)
	f.phase = planned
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
	f.phase = adrift
	f.split = method.Split
	f.problem.Pairs = 0
	f.problem.Rate = f.call
	if f.split {
		f.problem.Pairs = len(f.pairs)
		f.problem.Rate = f.evaluateSplit
	}
}

// scale is integrate.Problem.Scale: the largest that each variable has been in this run. One that starts at zero has
// no size at first, so it is given a minute share of the others' or of 1, lest the steps follow its growth from nothing.
func (f *flow) scale(y, sizes []float64) {
	const minute = 1e-18
	largest := 0.0
	for entry, value := range y {
		i := f.place(entry)
		f.peaks[i] = math.Max(f.peaks[i], math.Abs(value))
		sizes[entry] = f.peaks[i]
		largest = math.Max(largest, f.peaks[i])
	}
	for entry := range sizes {
		if f.start[f.place(entry)] == 0 {
			sizes[entry] = math.Max(sizes[entry], minute*min(largest, 1))
		}
	}
}

// runaway is the error of a step after which variable i is not finite.
func (f *flow) runaway(i int) error {
	subject, value := f.Name(i), f.goal[i]
	if f.culprit >= 0 {
		subject, value = "the rate of "+f.Name(f.culprit), f.fault
	}
	blowUp := f.blowUp(subject, value, "either the solution really grows without limit or divides by zero, or the integrator is unstable; "+
		"try a smaller dt, or radau5 if the equation is stiff")
	if math.IsNaN(value) && f.culprit >= 0 {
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
	case f.culprit >= 0 && math.IsNaN(f.fault):
		blowUp.Advice = "the rate of " + f.Name(f.culprit) + " is NaN here or just ahead; " + undefinedAdvice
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
	case f.phase != planned:
	case offset <= f.from:
		copy(f.values, f.origin)
	case offset >= f.to:
		copy(f.values, f.goal)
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

func (f *flow) Cross() error {
	copy(f.values, f.goal)
	f.phase = crossed
	if f.to == f.model.Frame().Length {
		f.phase = adrift
	}
	return nil
}

func (f *flow) Guard(callback func() error) error {
	method := f.model.Integrator()
	f.written = false
	f.probe(f.before)
	err := callback()
	f.disturbed = err != nil || f.written || f.model.Integrator() != method
	if !f.disturbed {
		f.probe(f.after)
		f.disturbed = !sameBits(f.before, f.after)
	}
	if f.disturbed {
		f.phase = adrift
	}
	return err
}

// ChangedByCallback reports whether the last Guard found a change.
func (f *flow) ChangedByCallback() bool { return f.disturbed }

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

// probe samples the law where the plan relies on it: here, and at the end of the step, since a stiffness or a drag
// may count for nothing at this instant. An error is left for a real step to meet.
func (f *flow) probe(rates []float64) {
	clear(rates)
	if f.phase == adrift {
		return
	}
	err := f.model.WithoutSideEffects(func() error {
		n := len(f.values)
		if err := f.call(f.model.Time(), f.values, rates[:n]); err != nil || f.phase == crossed {
			return err
		}
		return f.call(f.model.Frame().Start+f.to, f.goal, rates[n:])
	})
	if err != nil {
		fillNaN(rates)
	}
}

func (f *flow) Halt() error {
	f.phase = adrift
	return nil
}
