// Package equation has the models that are written as mathematics: an ODE, which moves continuously, a Map, which moves once a frame,
// and Reactions, which happen at random times.
package equation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// Variable is one entry of a state, with its starting value. One with no name is known by its place.
type Variable struct {
	Name  string
	Value float64
}

// State is the variables of an equation, in the order in which they were given.
type State struct {
	model         *engine.Model
	names         []string
	describe      func(i int) string // if not nil, in place of the names
	places        map[string]int
	values, start []float64
	stageValues   []float64 // what the equation's own function has been given, while it runs
	readInStage   bool      // and it has read Values
	written       bool
	// own is not nil while values is borrowed from a stepper, which spares a large state a copy at each step.
	own      []float64
	isCounts bool // every value is a whole number, 0 or more
}

func newState(variables []Variable) (*State, error) {
	if len(variables) == 0 {
		return nil, errors.New("the state is empty; give at least one variable, with its starting value")
	}
	s := &State{places: map[string]int{}}
	for i, variable := range variables {
		if _, taken := s.places[variable.Name]; taken {
			return nil, fmt.Errorf("the state has two variables named %q", variable.Name)
		}
		if variable.Name != "" {
			s.places[variable.Name] = i
		}
		s.names = append(s.names, variable.Name)
		s.values = append(s.values, variable.Value)
	}
	return s, s.check(0, s.values)
}

// Values is the present state: in an event the event's, and in the rate function the stage's.
// The caller must not keep or change it.
func (s *State) Values() []float64 {
	if s.stageValues != nil {
		s.readInStage = true
		return s.stageValues
	}
	return s.values
}

// Name is a variable's name, or state[i] with i counted from 1 if it has none.
func (s *State) Name(i int) string {
	if s.describe != nil {
		return s.describe(i)
	}
	if s.names[i] == "" {
		return fmt.Sprintf("state[%d]", i+1)
	}
	return s.names[i]
}

// Find is the place of the variable with this name.
func (s *State) Find(name string) (int, bool) {
	i, found := s.places[name]
	return i, found
}

// Set changes the variables from place i on: all of them or, on an error, none.
func (s *State) Set(i int, values ...float64) error {
	switch {
	case i < 0 || i+len(values) > len(s.values):
		return fmt.Errorf("the state has %d variables, so it cannot take %d from place %d", len(s.values), len(values), i)
	case s.stageValues != nil:
		return errors.New("the equation's own function cannot change the state, only return its result; " +
			"change the state in an event, such as at() or when()")
	case s.model.Watching():
		return errors.New("a function that is recorded or watched cannot change the state; " +
			"change it in the callback of an event, such as at() or when()")
	}
	if err := cmp.Or(s.check(i, values), s.model.BeforeChange()); err != nil {
		return err
	}
	s.written = s.written || !sameBits(s.values[i:i+len(values)], values)
	s.unborrow()
	copy(s.values[i:], values)
	return nil
}

func (s *State) check(from int, values []float64) error {
	if i := numeric.FirstNotFinite(values); i >= 0 {
		return fmt.Errorf("%s must be a finite number, not %s", s.Name(from+i), describeNotFinite(values[i]))
	}
	if s.isCounts {
		return s.checkCounts(from, values)
	}
	return nil
}

// system is what the engine.System of each kind of equation embeds. Its methods are not State's, which users see.
type system struct{ *State }

func (s system) Mark()   { s.start = append(s.start[:0], s.values...) }
func (s system) Rewind() { s.load(s.start) }

// borrow makes the values some finite ones, which must not change until the next borrow or load.
func (s *State) borrow(values []float64) {
	if s.own == nil {
		s.own = s.values
	}
	s.values = values
}

// isBorrowed reports whether y is the very slice that borrow was given.
func (s *State) isBorrowed(y []float64) bool { return s.own != nil && &y[0] == &s.values[0] }

// load makes the values a copy of others.
func (s *State) load(values []float64) {
	if s.own != nil {
		s.values, s.own = s.own, nil
	}
	copy(s.values, values)
}

// unborrow copies borrowed values. It must come before any write to the values, apart from load.
func (s *State) unborrow() {
	if s.own != nil {
		s.load(s.values)
	}
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}
