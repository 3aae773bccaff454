package equation

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

const undefinedAdvice = "look for 0/0, or the root or logarithm of a negative number"

// describeNotFinite is the word for a number that is not finite.
func describeNotFinite(x float64) string {
	if math.IsNaN(x) {
		return "NaN"
	}
	return "infinite"
}

// blowUp is the error for a subject that has stopped being finite. The advice is for an infinity.
func (s *State) blowUp(subject string, value float64, advice string) *engine.BlowUp {
	if math.IsNaN(value) {
		advice = undefinedAdvice
	}
	return &engine.BlowUp{What: subject + " became " + describeNotFinite(value), Time: s.model.Time(), Advice: advice}
}

// findBadRate takes the failed step of h from time t again, and this time checks each rate.
func (f *flow) findBadRate(t, h float64) {
	f.defersRateCheck = false
	_ = f.model.WithoutSideEffects(func() error {
		_, err := integrate.NewStepper(f.stepper.Method()).Step(&f.problem, t, f.stepper.Start(), h)
		return err
	})
	f.defersRateCheck = true
}

// notFiniteError is the error of a step after which variable i is not finite.
func (f *flow) notFiniteError(i int) error {
	subject, value := f.Name(i), f.endState[i]
	if f.firstBadRate >= 0 {
		subject, value = f.badRateOf+f.Name(f.firstBadRate), f.badRateValue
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
	if coupled, is := errors.AsType[*integrate.CoupledNoise](err); is {
		return f.errCoupled(coupled)
	}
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
