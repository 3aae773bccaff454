package equation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/bulk"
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
func (o *ODE) SetVelocities(pairs ...Pair) error {
	if o.flow.pairs != nil {
		return errors.New("the velocities are paired already")
	}
	var order []int
	for _, pair := range pairs {
		order = append(order, pair.Position)
	}
	for _, pair := range pairs {
		order = append(order, pair.Velocity)
	}
	paired := make([]bool, len(o.State.values))
	for _, i := range order {
		if i < 0 || i >= len(paired) {
			return fmt.Errorf("the state has %d variables, so none is at place %d", len(paired), i)
		}
		if paired[i] {
			return fmt.Errorf("%s comes twice in velocities; a variable is one position, or the velocity of one, or neither", o.State.Name(i))
		}
		paired[i] = true
	}
	for i, paired := range paired {
		if !paired {
			order = append(order, i)
		}
	}
	o.flow.pairs = append([]Pair(nil), pairs...)
	o.flow.order = slices.Clip(order)
	return nil
}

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

// rateFunction is the equation as an integrator sees it.
type rateFunction struct {
	*State
	rate  Rate
	loops *bulk.Shared
	pairs []Pair
	// order lists the places of the positions, then of their velocities, then of the rest, as split methods want them.
	order   []int
	split   bool
	y, dydt []float64 // a stage, in the state's own order
	// firstBadRate is the first variable in this step whose rate or noise was not finite, or −1, and badRateValue is that.
	// By the end of the step the NaN may have spread to every variable.
	firstBadRate int
	badRateValue float64
	badRateOf    string // "the rate of " or "the noise of "
}

// call is the rate function, with the model reading as the stage.
func (l *rateFunction) call(t float64, y, dydt []float64) error {
	l.model.CountEvaluation()
	if !l.isBorrowed(y) && l.loops.FirstNotFinite(y) >= 0 {
		fillNaN(dydt) // the step is lost already, and the function might fail in a way that hides why
		return nil
	}
	now := l.model.BeginStage(t)
	l.stageValues = y
	err := l.rate(t, y, dydt)
	l.stageValues = nil
	l.model.EndStage(now)
	if i := l.loops.FirstNotFinite(dydt); i >= 0 && l.firstBadRate < 0 {
		l.firstBadRate, l.badRateValue = i, dydt[i]
		l.badRateOf = "the rate of "
	}
	return err
}

// evaluateSplit is call in the order of a split method.
func (l *rateFunction) evaluateSplit(t float64, y, dydt []float64) error {
	l.unpack(l.y, y)
	if err := l.call(t, l.y, l.dydt); err != nil {
		return err
	}
	l.pack(dydt, l.dydt)
	for _, pair := range l.pairs {
		const roundOff = 1e-14 // lets the rate be written as m·v/m
		if rate, v := l.dydt[pair.Position], l.y[pair.Velocity]; math.Abs(rate-v) > roundOff*math.Abs(v) {
			position, velocity := l.Name(pair.Position), l.Name(pair.Velocity)
			return fmt.Errorf("velocities promises that the rate of %[1]s is %[2]s, and %[3]s relies on it, "+
				"but at t = %.10[4]g the rate is %[5]g and %[2]s is %[6]g; "+
				"make %[2]s the velocity itself (not a momentum, say), or use an integrator that needs no velocities, such as rk4 or implicit_midpoint",
				position, velocity, l.model.Integrator().Name, t, rate, v)
		}
	}
	return nil
}

// place is where in the state an entry of the integrator's belongs.
func (l *rateFunction) place(entry int) int {
	if l.split {
		return l.order[entry]
	}
	return entry
}

func (l *rateFunction) pack(packed, values []float64) {
	for entry := range packed {
		packed[entry] = values[l.place(entry)]
	}
}

func (l *rateFunction) unpack(values, packed []float64) {
	for entry, value := range packed {
		values[l.place(entry)] = value
	}
}

func fillNaN(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}
