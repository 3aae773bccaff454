package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// stateLayout is how a script's variables, which may be vecs and arrays, lie among the numbers that the engine steps.
type stateLayout struct {
	slots  []lower.Slot
	names  []string // nil for a list
	places map[string]int
	size   int
}

// stateStart is a layout with its numbers, whose names are such as x, r.y and u[3].
type stateStart struct {
	stateLayout
	numbers []equation.Variable
}

var (
	startingValue = declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.Instance[vec.Vec3]("Vec")),
		declare.Loose(arrayType.Where("an array that is not empty", func(a []float64) bool { return len(a) > 0 })),
	).Described("a finite number, a vec, or an array of one or more numbers")

	startingState = declare.NewType("table<string, number|Vec|Array|number[]>|(number|Vec|Array)[]|Array", stateExample,
		func(r *declare.Registry, value glua.LValue) (start stateStart, _ error) {
			if table, ok := value.(*glua.LTable); ok && table.Len() == 0 {
				named, err := declare.NamedOf(startingValue).Convert(r, "", value)
				for _, variable := range named {
					start.add(glua.LString(variable.Name), variable.Value)
				}
				return start, err
			}
			array := declare.Map(arrayObject, func(numbers []float64) ([]any, error) {
				return xslices.Map(numbers, func(x float64) any { return x }), nil
			})
			values, err := declare.OneOf(array, declare.ListOf(startingValue)).Described(stateExample).Convert(r, "", value)
			for i, value := range values {
				start.add(glua.LNumber(i+1), value)
			}
			return start, err
		})
)

const stateExample = "a table of starting values, such as { x = 1, v = 0 } or { 1, 0 }"

// add appends a variable, which is a float64, a vec.Vec3 or a []float64.
func (s *stateStart) add(key glua.LValue, value any) {
	slot := lower.Slot{Key: key, First: s.size}
	name, named := key.(glua.LString)
	if named {
		if s.places == nil {
			s.places = map[string]int{}
		}
		s.places[string(name)] = len(s.slots)
		s.names = append(s.names, string(name))
	}
	switch value := value.(type) {
	case float64:
		s.numbers = append(s.numbers, equation.Variable{Name: string(name), Value: value})
	case vec.Vec3:
		slot.Kind = lower.VecSlot
		for axis, component := range "xyz" {
			s.numbers = append(s.numbers, equation.Variable{Name: slotName(slot) + "." + string(component), Value: value.At(axis)})
		}
	case []float64:
		slot.Kind = lower.ArraySlot
		for i, x := range value {
			s.numbers = append(s.numbers, equation.Variable{Name: fmt.Sprintf("%s[%d]", slotName(slot), i+1), Value: x})
		}
	}
	if slot.Kind == lower.NumberSlot && !named && slot.First != len(s.slots) { // The engine would name it by its index among all the numbers.
		s.numbers[slot.First].Name = slotName(slot)
	}
	s.size = len(s.numbers)
	slot.Size = s.size - slot.First
	s.slots = append(s.slots, slot)
}

func slotName(slot lower.Slot) string {
	if name, named := slot.Key.(glua.LString); named {
		return string(name)
	}
	return fmt.Sprintf("state[%v]", slot.Key)
}

// slotLabel names an entry of a table that is shaped like the state.
func slotLabel(slot lower.Slot) string {
	if name, named := slot.Key.(glua.LString); named {
		return fmt.Sprintf("%q", string(name))
	}
	return fmt.Sprintf("entry [%v]", slot.Key)
}

func slotType(slot lower.Slot) string {
	switch slot.Kind {
	case lower.VecSlot:
		return "a vec"
	case lower.ArraySlot:
		return "an array of " + english.Count(slot.Size, "number")
	}
	return "a number"
}

// slotValue is a copy of a variable, given all the state's numbers.
func slotValue(r *declare.Registry, slot lower.Slot, numbers []float64) glua.LValue {
	switch own := slot.Of(numbers); slot.Kind {
	case lower.VecSlot:
		return r.Value(vec.XYZ(own[0], own[1], own[2]))
	case lower.ArraySlot:
		return r.Value(slices.Clone(own))
	default:
		return glua.LNumber(own[0])
	}
}

// readSlot reports whether a value suits a variable, and copies it to own.
func readSlot(r *declare.Registry, slot lower.Slot, value glua.LValue, own []float64) bool {
	switch slot.Kind {
	case lower.VecSlot:
		v, err := anyVec.Convert(r, "", value)
		own[0], own[1], own[2] = v.X, v.Y, v.Z
		return err == nil
	case lower.ArraySlot:
		numbers, err := arrayType.Convert(r, "", value)
		copy(own, numbers)
		return err == nil && len(numbers) == len(own)
	default:
		x, ok := value.(glua.LNumber)
		own[0] = float64(x)
		return ok
	}
}

// describeRefused describes a value that readSlot has refused.
func describeRefused(r *declare.Registry, slot lower.Slot, value glua.LValue) string {
	if numbers, err := arrayType.Convert(r, "", value); err == nil && slot.Kind == lower.ArraySlot {
		return fmt.Sprintf("one of %d; an array keeps the length that it starts with", len(numbers))
	}
	return r.DescribeNonNumber(value)
}

// find is the variable with this name, or with this index from 1.
func (l *stateLayout) find(key glua.LValue) (slot lower.Slot, found bool) {
	var i int
	switch key := key.(type) {
	case glua.LString:
		i, found = l.places[string(key)]
	case glua.LNumber:
		i = int(key) - 1
		found = key == glua.LNumber(i+1) && i >= 0 && i < len(l.slots)
	}
	if !found {
		return slot, false
	}
	return l.slots[i], true
}

// describeUnknownKey describes a key that names no variable, as the end of an error message.
func (l *stateLayout) describeUnknownKey(r *declare.Registry, key glua.LValue) string {
	name, named := key.(glua.LString)
	switch described := r.Describe(key); {
	case l.names == nil:
		return fmt.Sprintf("an entry [%s], but the state is a list of %d", described, len(l.slots))
	case named:
		return fmt.Sprintf("%q, which is not a variable of the state%s", name, declare.Hint(string(name), l.names))
	default:
		return fmt.Sprintf("an entry [%s], but the state is %s", described, l.syntax())
	}
}

// syntax is the shape of the state, for a message.
func (l *stateLayout) syntax() string {
	const maxShown = 6
	if l.names == nil && l.size == len(l.slots) {
		return fmt.Sprintf("{ … } with %d numbers", l.size)
	} else if l.names == nil {
		return fmt.Sprintf("{ … } with %s", english.Count(len(l.slots), "entry"))
	}
	text := "{"
	for i, name := range l.names {
		if i == maxShown {
			return text + " … }"
		}
		text += " " + name + " = …,"
	}
	return text[:len(text)-1] + " }"
}
