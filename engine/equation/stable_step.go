package equation

import (
	"github.com/simsh/simsh/engine/integrate"
)

// StableStep implements engine.StepLimited.
func (f *flow) StableStep(method *integrate.Method) (float64, error) {
	return f.stableStepAt(method, f.model.Time(), f.values)
}

// stableStepAt works on a copy of the rate function, since a step may be in progress.
func (f *flow) stableStepAt(method *integrate.Method, t float64, values []float64) (float64, error) {
	function := f.rateFunction
	function.split = method.Split
	problem := integrate.Problem{Rate: function.call}
	if method.Split {
		problem = integrate.Problem{Rate: function.callSplit, Pairs: len(f.pairs)}
	}
	y := make([]float64, len(values))
	function.pack(y, values)
	return method.StableStep(&problem, t, y)
}
