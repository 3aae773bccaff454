package web

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// Verb is what a command asks for.
type Verb string

// The verbs, each with the fields of Command that it uses.
const (
	Play  Verb = "play"
	Pause Verb = "pause"
	Step  Verb = "step"
	Reset Verb = "reset"
	Skip  Verb = "skip"  // finishes the script without pacing
	Rerun Verb = "rerun" // runs the script again
	Set   Verb = "set"   // Name, Value: changes a control, or runs the script again with a parameter changed
	Press Verb = "press" // Name, of a button
	Speed Verb = "speed" // Value
	Keys  Verb = "keys"  // Keys: all that are now held
	Point Verb = "point" // At, Down
	Leave Verb = "leave" // the pointer has left the picture

	// These also name their Model.

	Show   Verb = "show"
	Hide   Verb = "hide"
	Click  Verb = "click"  // At, and the ID of the body there, or a negative one for none
	Drag   Verb = "drag"   // ID, At
	Throw  Verb = "throw"  // ID, and To, a velocity by the wall clock
	Paint  Verb = "paint"  // Value, on the cells within Radius of the line from At to To
	Detail Verb = "detail" // asks for all the cells between the corners At and To, or if those are the same for none
)

// Command is all that a page can ask. It is never code.
type Command struct {
	Verb   Verb       `json:"verb"`
	Model  int        `json:"model"`
	ID     int        `json:"id"`
	Name   string     `json:"name"`
	Value  float64    `json:"value"`
	At     [3]float64 `json:"at"`
	To     [3]float64 `json:"to"`
	Radius int        `json:"radius"`
	Down   bool       `json:"down"`
	Keys   KeySet     `json:"keys"`
}

// Guest is someone who has joined a shared run, with their present input.
type Guest struct {
	ID   int
	Name string
	Keys KeySet
	// Pointer is their last Point or Leave.
	Pointer Command
}

const (
	slowest, fastest = 1e-3, 1e3
	// A stroke's limits bound the work that one command can cause, and keep its cells within an int.
	longestStroke, widestBrush, farthestCell = 4096, 16, 1e15
	// The square of a distance from the pointer must not overflow, or a guest could end a run.
	farthestPointer = 1e50
)

// ReadCommand decodes a command and checks its ranges. JSON has no NaN or infinity, so its numbers are finite.
func ReadCommand(source io.Reader) (c Command, err error) {
	decoder := json.NewDecoder(source)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return c, fmt.Errorf("this is not a command: %w", err)
	}
	switch c.Verb {
	case Play, Pause, Step, Reset, Skip, Rerun, Set, Press, Keys, Leave, Show, Hide, Click, Drag, Throw, Detail:
	case Point:
		if max(math.Abs(c.At[0]), math.Abs(c.At[1]), math.Abs(c.At[2])) > farthestPointer {
			err = fmt.Errorf("the pointer must be within %g of the origin", farthestPointer)
		}
	case Speed:
		if c.Value < slowest || c.Value > fastest {
			err = fmt.Errorf("the speed must be from %g to %g, not %g", slowest, fastest, c.Value)
		}
	case Paint:
		length, distance := math.Hypot(c.To[0]-c.At[0], c.To[1]-c.At[1]), math.Hypot(c.At[0], c.At[1])
		if length > longestStroke || distance > farthestCell || c.Radius < 0 || c.Radius > widestBrush {
			err = fmt.Errorf("a stroke is at most %d cells long, with a radius from 0 to %d", longestStroke, widestBrush)
		}
	default:
		err = fmt.Errorf("there is no command %q", c.Verb)
	}
	return c, err
}
