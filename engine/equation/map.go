package equation

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// Rule writes to next the state that follows y, which is the state after n frames. It must not keep or change y.
type Rule func(n int, y, next []float64) error

// Map is the model yₙ₊₁ = f(n, yₙ). Its frame is 1 long at first.
type Map struct {
	*engine.Model
	State *State
}

// NewMap is the map with this rule and starting state.
func NewMap(rule Rule, variables ...Variable) (*Map, error) {
	state, err := newState(variables)
	if err != nil {
		return nil, err
	}
	state.model = engine.NewDiscrete(&iteration{system{state}, rule, make([]float64, len(variables))})
	return &Map{state.model, state}, nil
}

// iteration is a Map as an engine.Discrete.
type iteration struct {
	system
	rule Rule
	next []float64
}

func (it *iteration) Advance() error {
	it.stageValues = it.values
	err := it.rule(it.model.Frames(), it.values, it.next)
	it.stageValues = nil
	if err != nil {
		return err
	}
	if i := numeric.FirstNotFinite(it.next); i >= 0 {
		return it.blowUp(it.Name(i), it.next[i], "the map grows without limit from this start, or divides by zero")
	}
	copy(it.values, it.next)
	return nil
}
