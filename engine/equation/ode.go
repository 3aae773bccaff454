package equation

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

// Rate writes f(t, y) to dydt. It must not keep or change y. It is called at the integrator's stages, in no order
// of time, and also to fill in the motion between steps, so it should do nothing but compute.
type Rate func(t float64, y, dydt []float64) error

// ODE is the model y′ = f(t, y). At first its frame is 0.01 long and its integrator is RK4.
type ODE struct {
	*engine.Model
	State *State
	flow  *flow
}

// Pair promises that the rate of the variable at one place is the variable at another.
type Pair struct{ Position, Velocity int }

// NewODE is the equation with this rate and starting state.
func NewODE(rate Rate, variables ...Variable) (*ODE, error) {
	state, err := newState(variables)
	if err != nil {
		return nil, err
	}
	flow := newFlow(state, rate)
	state.model = engine.New(flow, 0.01, integrate.RK4())
	return &ODE{state.model, state, flow}, nil
}

// SetVelocities pairs positions with their velocities, which split integrators need and check.
// It can be called once.
func (o *ODE) SetVelocities(pairs ...Pair) error { return o.flow.setPairs(pairs) }

// SetVelocityFree gives a test of whether the rates of the variables that are not positions depend on the time and the positions alone,
// as far as the rate's arguments go. Split integrators then need fewer evaluations.
func (o *ODE) SetVelocityFree(test func() bool) { o.flow.velocityFree = test }

// SetStages gives a quicker way to evaluate the rate at all the stages of a step. The model does not read as at those stages,
// so it must decline unless the rate depends on nothing of the model but its arguments, and draws no random number.
func (o *ODE) SetStages(stages integrate.StagesFunc) {
	o.flow.problem.Stages = func(list []integrate.Stage, t, h float64, y []float64, slopes [][]float64, end []float64) bool {
		if !stages(list, t, h, y, slopes, end) {
			return false
		}
		o.CountEvaluations(len(list))
		return true
	}
}
