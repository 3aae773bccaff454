package equation

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
)

// maxCount keeps every count, and its sum with any change, exact in a float64.
const maxCount = 1e15

// Reaction is one way in which whole counts can change.
type Reaction struct {
	// Propensity is the chance in unit time that it happens. It must not keep or change the counts. It also reports whether
	// it has looked at the time; if not, it is asked again only when something else may have changed.
	Propensity func(t float64, counts []float64) (rate float64, usedTime bool, err error)
	Changes    []Change
	// Locate, if not nil, adds to an error the place where the reaction was written.
	Locate func(error) error
}

// Change is what a reaction adds to the count at a place in the state.
type Change struct {
	Place int
	By    float64
}

// Reactions is a model of whole counts, whose paths follow the master equation exactly. At first its frame is 0.01 long.
type Reactions struct {
	*engine.Model
	State *State
}

// NewReactions is the model with these reactions and starting counts.
func NewReactions(reactions []Reaction, variables ...Variable) (*Reactions, error) {
	state, err := newState(variables)
	if err != nil {
		return nil, err
	}
	state.isCounts = true
	if err := state.check(0, state.values); err != nil {
		return nil, err
	}
	if len(reactions) == 0 {
		return nil, errors.New("there are no reactions; give at least one, with its propensity and its change")
	}
	for i, reaction := range reactions {
		for _, change := range reaction.Changes {
			if change.Place < 0 || change.Place >= len(variables) {
				return nil, fmt.Errorf("reactions[%d] changes place %d, and the state has %d variables", i+1, change.Place, len(variables))
			}
			if !isCount(math.Abs(change.By)) {
				return nil, reaction.locate(fmt.Errorf("reactions[%d] changes %s by %.14g, and a change must be a whole number, up to %g; "+
					"for a yield that is a fraction, give each outcome a reaction with its share of the propensity",
					i+1, state.Name(change.Place), change.By, maxCount))
			}
		}
	}
	state.model = engine.NewJumpProcess(&gillespie{system: system{state}, reactions: reactions, rates: make([]float64, len(reactions))}, 0.01)
	return &Reactions{state.model, state}, nil
}

func (r Reaction) locate(err error) error {
	if r.Locate == nil {
		return err
	}
	return r.Locate(err)
}

func isCount(x float64) bool { return x >= 0 && x <= maxCount && x == math.Trunc(x) }

func (s *State) checkCounts(from int, values []float64) error {
	for i, value := range values {
		if isCount(value) {
			continue
		}
		advice := "round it, as in math.floor(x + 0.5), or use sim.ode for amounts that vary smoothly"
		if value < 0 {
			advice = "take away no more than there are, as in math.max(0, x)"
		} else if value > maxCount {
			advice = "so many follow the rate equation, so use sim.ode"
		}
		return fmt.Errorf("%s is a count, so it must be a whole number from 0 to %g, not %.14g; %s", s.Name(from+i), maxCount, value, advice)
	}
	return nil
}
