package equation

import (
	"github.com/simsh/simsh/engine/integrate"
)

// StableStep implements engine.StepLimited. It works on a copy of the rate function, since a step may be in progress.
func (f *flow) StableStep(method *integrate.Method) (float64, error) {
	function := f.rateFunction
	function.split = method.Split
	problem := integrate.Problem{Rate: function.call}
	if method.Split {
		problem = integrate.Problem{Rate: function.callSplit, Pairs: len(f.pairs)}
	}
	y := make([]float64, len(f.values))
	function.pack(y, f.values)
	return method.StableStep(&problem, f.model.Time(), y)
}
