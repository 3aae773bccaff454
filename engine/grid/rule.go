package grid

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/simsh/simsh/engine/grid/internal/packed"
)

// Rule gives cells their next values. Its dynamic type must be comparable, as a pointer is.
type Rule interface {
	// Apply is called once a frame, to call cursor.Put for each cell that cursor.Next moves to.
	// If it fails, the grid stays as it was.
	Apply(cursor *Cursor) error
}

// Totalistic is a rule that counts the neighbours in state 1. With two states it is Life-like. With more it is a
// Generations rule: a cell that fails to survive passes through the states 2, 3, … on its way back to 0.
type Totalistic struct {
	// Birth and Survival have bit n set if n such neighbours make a cell of 0, or of 1, a 1.
	Birth, Survival uint16
	States          int
}

// Life is Conway's rule, B3/S23.
func Life() Totalistic { return Totalistic{Birth: 1 << 3, Survival: 1<<2 | 1<<3, States: 2} }

// Apply implements Rule.
func (r Totalistic) Apply(cursor *Cursor) (err error) {
	for err == nil && cursor.Next() {
		state := int(cursor.Value)
		switch {
		case !isState(cursor.Value, r.States):
			return errNoSuchState(cursor.X, cursor.Y, cursor.Value, r.States)
		case state == 0:
			state = int(r.Birth >> cursor.Count(1) & 1)
		case state > 1 || r.Survival>>cursor.Count(1)&1 == 0:
			state = (state + 1) % r.States
		}
		err = cursor.Put(float64(state))
	}
	return err
}

// Wolfram is an elementary automaton, for a grid of one row. Bit 4·left + 2·cell + right of it is the next value.
type Wolfram uint8

// Apply implements Rule.
func (r Wolfram) Apply(cursor *Cursor) (err error) {
	for err == nil && cursor.Next() {
		bit := 0
		for x := cursor.X - 1; x <= cursor.X+1; x++ {
			value := valueAt(cursor.from, x, cursor.Y)
			if !isState(value, 2) {
				x, y, _ := cursor.from.shape().locate(x, cursor.Y)
				return errNoSuchState(x, y, value, 2)
			}
			bit = 2*bit + int(value)
		}
		err = cursor.Put(float64(r >> bit & 1))
	}
	return err
}

func isState(value float64, states int) bool {
	return value >= 0 && value < float64(states) && value == float64(int(value))
}

func errNoSuchState(x, y int, value float64, states int) error {
	return fmt.Errorf("cell (%d, %d) holds %.14g, but the grid's rule has only the states 0 to %d; "+
		"for other numbers, give a function as the rule", x, y, value, states-1)
}

// Update is the order in which cells take their next values.
type Update uint8

// The orders.
const (
	// Synchronous gives every cell its next value from the same old state.
	Synchronous Update = iota
	// Random updates as many cells as there are, drawn one at a time with replacement. Each sees those before it.
	Random
)

// Law is how a grid changes.
type Law struct {
	Rule         Rule
	Neighborhood Neighborhood
	Update       Update
}

// States is the number of states of a Totalistic or Wolfram rule, and otherwise 0.
func (l Law) States() int {
	switch rule := l.Rule.(type) {
	case Totalistic:
		return rule.States
	case Wolfram:
		return 2
	}
	return 0
}

// Notation writes a Totalistic or Wolfram rule with its neighbourhood, as ParseRule reads it. It is otherwise empty.
func (l Law) Notation() string {
	digits := func(set uint16) (text string) {
		for ; set != 0; set &= set - 1 {
			text += strconv.Itoa(bits.TrailingZeros16(set))
		}
		return text
	}
	switch rule := l.Rule.(type) {
	case Wolfram:
		return "W" + strconv.Itoa(int(rule))
	case Totalistic:
		suffix := [...]string{VonNeumann: "V", Hexagonal: "H", Row: ""}[l.Neighborhood]
		if rule.States > 2 {
			return fmt.Sprintf("%s/%s/%d%s", digits(rule.Survival), digits(rule.Birth), rule.States, suffix)
		}
		return "B" + digits(rule.Birth) + "/S" + digits(rule.Survival) + suffix
	}
	return ""
}

// checkShape says why the law cannot run on a grid of this shape, or nil.
func (l Law) checkShape(shape Shape) error {
	switch rule := l.Rule.(type) {
	case nil:
		return errors.New("a grid needs a rule")
	case Wolfram:
		if shape.Height != 1 {
			return fmt.Errorf("Wolfram's rule %d is for a grid of one row, but this one is %v; give only a width, "+
				"and the picture will show the row's history", rule, shape)
		}
	case Totalistic:
		switch count := bits.Len16(rule.Birth|rule.Survival) - 1; {
		case l.Neighborhood == Row || !shape.Bounded() && shape.Height == 1:
			return fmt.Errorf("the rule %s is for two dimensions, so give both a width and a height; "+
				"one row takes a Wolfram number or a function", l.Notation())
		case count > l.Neighborhood.size():
			return fmt.Errorf("the rule %s speaks of %d neighbours, but a cell has only %d", l.Notation(), count, l.Neighborhood.size())
		case rule.States < 2 || rule.States > maxStates:
			return fmt.Errorf("a rule has 2 to %d states, not %d", maxStates, rule.States)
		}
	}
	switch {
	case !shape.Bounded() && l.fillsEmptySpace():
		return fmt.Errorf("the rule %s brings to life a cell with no live neighbours, so it would fill an unbounded grid; "+
			"give the grid a size", l.Notation())
	case !shape.Bounded() && l.Update == Random:
		return errors.New("a random update draws its cells from a bounded grid; give a width and a height")
	case !l.bitParallel():
		return shape.checkNumberLimit()
	}
	return nil
}

// fillsEmptySpace reports whether a Totalistic or Wolfram rule brings to life a cell with no live neighbours.
func (l Law) fillsEmptySpace() bool {
	switch rule := l.Rule.(type) {
	case Totalistic:
		return rule.Birth&1 == 1
	case Wolfram:
		return rule&1 == 1
	}
	return false
}

func (l Law) bitParallel() bool { return l.States() == 2 && l.Update == Synchronous }

// kernel is the form of a bitParallel law that steps a bitStore.
func (l Law) kernel() packed.Rule {
	if rule, ok := l.Rule.(Totalistic); ok {
		return packed.Totalistic(rule.Birth, rule.Survival, l.Neighborhood.counted())
	}
	return packed.Wolfram(l.Rule.(Wolfram))
}
