package equation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/bulk"
)

// rateFunction is the equation as an integrator sees it.
type rateFunction struct {
	system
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
	// defersRateCheck spares a large state a pass at each evaluation. firstBadRate is then found only after a step has failed.
	defersRateCheck bool
}

func (r *rateFunction) setPairs(pairs []Pair) error {
	if r.pairs != nil {
		return errors.New("the velocities are paired already")
	}
	var order []int
	for _, pair := range pairs {
		order = append(order, pair.Position)
	}
	for _, pair := range pairs {
		order = append(order, pair.Velocity)
	}
	paired := make([]bool, len(r.values))
	for _, i := range order {
		if i < 0 || i >= len(paired) {
			return fmt.Errorf("the state has %d variables, so none is at place %d", len(paired), i)
		}
		if paired[i] {
			return fmt.Errorf("%s comes twice in velocities; a variable is one position, or the velocity of one, or neither", r.Name(i))
		}
		paired[i] = true
	}
	for i, paired := range paired {
		if !paired {
			order = append(order, i)
		}
	}
	r.pairs = append([]Pair(nil), pairs...)
	r.order = slices.Clip(order)
	return nil
}

// call is the rate function, with the model reading as the stage.
func (r *rateFunction) call(t float64, y, dydt []float64) error {
	r.model.CountEvaluation()
	if !r.isBorrowed(y) && r.loops.FirstNotFinite(y) >= 0 {
		fillNaN(dydt) // the step is lost already, and the function might fail in a way that hides why
		return nil
	}
	now := r.model.BeginStage(t)
	r.stageValues = y
	err := r.rate(t, y, dydt)
	r.stageValues = nil
	r.model.EndStage(now)
	if r.defersRateCheck || r.firstBadRate >= 0 {
		return err
	}
	if i := r.loops.FirstNotFinite(dydt); i >= 0 {
		r.firstBadRate, r.badRateValue = i, dydt[i]
		r.badRateOf = "the rate of "
	}
	return err
}

// callSplit is call in the order of a split method.
func (r *rateFunction) callSplit(t float64, y, dydt []float64) error {
	r.unpack(r.y, y)
	if err := r.call(t, r.y, r.dydt); err != nil {
		return err
	}
	r.pack(dydt, r.dydt)
	for _, pair := range r.pairs {
		const roundOff = 1e-14 // lets the rate be written as m·v/m
		if rate, v := r.dydt[pair.Position], r.y[pair.Velocity]; math.Abs(rate-v) > roundOff*math.Abs(v) {
			position, velocity := r.Name(pair.Position), r.Name(pair.Velocity)
			return fmt.Errorf("velocities promises that the rate of %[1]s is %[2]s, and %[3]s relies on it, "+
				"but at t = %.10[4]g the rate is %[5]g and %[2]s is %[6]g; "+
				"make %[2]s the velocity itself (not a momentum, say), or use an integrator that needs no velocities, such as rk4 or implicit_midpoint",
				position, velocity, r.model.Integrator().Name, t, rate, v)
		}
	}
	return nil
}

// place is where in the state an entry of the integrator's belongs.
func (r *rateFunction) place(entry int) int {
	if r.split {
		return r.order[entry]
	}
	return entry
}

func (r *rateFunction) pack(packed, values []float64) {
	for entry := range packed {
		packed[entry] = values[r.place(entry)]
	}
}

func (r *rateFunction) unpack(values, packed []float64) {
	for entry, value := range packed {
		values[r.place(entry)] = value
	}
}

func fillNaN(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}
