package equation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// After a blow-up the last good state is mostly error, so it cannot show whether the equation or the step is to blame.
// A reference run from the start, by an adaptive method, can.

const (
	// mostTrialWork bounds each extra run, in evaluations times variables.
	mostTrialWork = 2_000_000
	// hugeValue is beyond any physical size, and near where a square overflows.
	hugeValue = 1e150
)

// Diagnose implements engine.Diagnoser.
func (f *flow) Diagnose(blowUp *engine.BlowUp) {
	_ = f.model.WithoutSideEffects(func() error {
		if advice := f.adviceOnStart(); advice != "" {
			blowUp.Advice = advice
		} else if f.isReproducible() {
			f.compareWithReference(blowUp)
		}
		return nil
	})
}

// adviceOnStart is empty unless the rate is not finite in the starting state, to which no step has led.
func (f *flow) adviceOnStart() string {
	if f.model.Time() > 0 {
		return ""
	}
	rate := make([]float64, len(f.values))
	if f.call(0, f.values, rate) != nil {
		return ""
	}
	i := numeric.FirstNotFinite(rate)
	if i < 0 {
		return ""
	}
	cause := "look for a division by zero, or the logarithm of 0"
	if math.IsNaN(rate[i]) {
		cause = undefinedAdvice
	}
	return fmt.Sprintf("the rate of %s is %s in the starting state itself, so no smaller dt will help; %s", f.Name(i), describeNotFinite(rate[i]), cause)
}

// isReproducible reports whether fixed steps from the start lead to the present state. They do not if a callback or the script
// has changed the state or the law, and a reference run would then solve another problem.
func (f *flow) isReproducible() bool {
	m := f.model
	// A PDE explains its own instability, and a study compares its runs itself.
	if m.Integrator().Adaptive || f.noise != nil || f.problem.Stencil != nil || m.OnTrialSettings() ||
		m.Stats().Evaluations > mostTrialWork/len(f.values) {
		return false
	}
	stepper, y := integrate.NewStepper(m.Integrator()), make([]float64, len(f.values))
	f.pack(y, f.start)
	for frame := range m.Frames() {
		if _, err := stepper.Resume(&f.problem, float64(frame)*m.DT(), y, m.DT()); err != nil || m.Interrupted() != nil {
			return false
		}
		y = stepper.End()
	}
	present := make([]float64, len(y))
	f.pack(present, f.values)
	return slices.Equal(y, present)
}

// compareWithReference rewords the error if a reference run shows its cause.
func (f *flow) compareWithReference(blowUp *engine.BlowUp) {
	// The reference goes on a little, since a step may fail just before the solution does.
	const margin = 1.25
	r := newReferenceRun(f)
	reached, cause := r.run(margin * (blowUp.Time + f.model.DT()))
	switch {
	case cause != "":
		if blowUp.TooFast {
			blowUp.What = "the solution became too fast to follow"
		}
		blowUp.Advice = cause
	case reached && !blowUp.TooFast: // That error gives a dt already.
		blowUp.Advice = fmt.Sprintf("the step is to blame, since %s follows the same equation past this time; %s",
			r.method.Name, f.adviceOnStep(r.method))
	}
}

// adviceOnStep gives the stable step at the start, if dt is beyond that.
func (f *flow) adviceOnStep(other *integrate.Method) string {
	method := f.model.Integrator()
	limit, err := f.stableStepAt(method, 0, f.start)
	switch {
	case err != nil || limit >= f.model.DT():
		return "try a smaller dt, or " + other.Name
	case limit == 0:
		return fmt.Sprintf("%s makes its oscillation grow at any dt, so use rk4 or %s", method.Name, other.Name)
	}
	return fmt.Sprintf("dt = %g is too long, as stable_dt() is %.4g at the start, so use a smaller dt, or %s", f.model.DT(), limit, other.Name)
}

// referenceRun solves an equation from its start with an adaptive method, and leaves the model as it is.
type referenceRun struct {
	*flow
	method *integrate.Method
	work   int
}

func newReferenceRun(own *flow) *referenceRun {
	const mostImplicit = 12 // variables, beyond which radau5's matrices would cost more than mostTrialWork allows for
	r := &referenceRun{flow: newFlow(own.State, own.rate), method: integrate.Radau5()}
	if len(own.values) > mostImplicit {
		r.method = integrate.Dopri5()
	}
	r.problem.RTol, r.problem.ATol, r.problem.ScaledATol = 1e-7, 1e-10, true
	r.problem.Rate = func(t float64, y, dydt []float64) error {
		r.work += len(y)
		return r.call(t, y, dydt)
	}
	return r
}

// run reports whether the solution reaches a time. If not, cause says why, or is empty if that is not clear.
func (r *referenceRun) run(end float64) (reached bool, cause string) {
	stepper, t := integrate.NewStepper(r.method), 0.0
	taken, err := stepper.Step(&r.problem, t, r.start, end)
	for err == nil && r.work < mostTrialWork && r.model.Interrupted() == nil {
		if i := slices.IndexFunc(stepper.End(), func(y float64) bool { return math.Abs(y) > hugeValue }); i >= 0 {
			return false, fmt.Sprintf("the true solution grows without limit, as %s passes %g at t = %.4g with %s too, "+
				"so no smaller dt will help; check the signs in the rate", r.Name(i), hugeValue, t+taken, r.method.Name)
		}
		if taken == end-t {
			return true, ""
		}
		t += taken
		taken, err = stepper.Continue(t, end-t)
	}
	if _, failed := errors.AsType[*integrate.Failure](err); failed {
		return false, r.describeSingularity(t, stepper.Start())
	}
	return false, ""
}

// describeSingularity is empty unless a rate is going to infinity in the state where the run ended. A run may also end at a jump
// in the rate, or at the edge of its domain.
func (r *referenceRun) describeSingularity(t float64, y []float64) string {
	rate := make([]float64, len(y))
	if r.call(t, y, rate) != nil {
		return ""
	}
	// A variable's steepness is its rate, as a multiple of its mean rate so far.
	worst, steepest := -1, 1e6
	for i := range rate {
		if steepness := math.Abs(rate[i]) * t / r.peaks[i]; steepness > steepest {
			worst, steepest = i, steepness
		}
	}
	if worst < 0 {
		return ""
	}
	return fmt.Sprintf("the true solution ends near t = %.6g, where the rate of %s goes to infinity with %s too, so no smaller dt will help; "+
		"check the signs in the rate, and look for a division by zero, as where two point masses meet", t, r.Name(worst), r.method.Name)
}
