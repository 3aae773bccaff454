package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// State describes the table that an Equation takes and returns.
type State struct {
	Slots    []Slot
	Size     int // of all the slots
	Writable bool
	// Partial lets the result leave out slots, which are then 0.
	Partial bool
	// Read takes a result in some other form than a table that the rule made, and reports whether it could.
	Read func(result glua.LValue, numbers []float64) bool
}

// Slot is one entry of a state's table, and the numbers that it holds.
type Slot struct {
	Key         glua.LValue
	Kind        SlotKind
	First, Size int
}

// SlotKind is the type of a Slot's value.
type SlotKind uint8

// The kinds of slot.
const (
	NumberSlot SlotKind = iota
	VecSlot
	ArraySlot
)

// Of is the slot's part of a state's numbers.
func (s Slot) Of(numbers []float64) []float64 { return numbers[s.First : s.First+s.Size] }

func (s State) isListOfNumbers() bool {
	return s.Slots[0].Key.Type() == glua.LTNumber && !slices.ContainsFunc(s.Slots, func(slot Slot) bool { return slot.Kind != NumberSlot })
}

func (b *Builder) stateTable(state State) Value {
	const maxInRegisters = 16
	t := table{access: strict | readOnly}
	first := int(b.newNumbers(state.Size))
	if state.Writable {
		t.access = strict
	}
	if state.Size > maxInRegisters && state.isListOfNumbers() {
		t.list = b.newList(first, state.Size)
		return b.newTable(t)
	}
	for _, slot := range state.Slots {
		value := Number(first + slot.First).Value()
		switch slot.Kind {
		case VecSlot:
			value = Vec(value.at).Value()
		case ArraySlot:
			value = b.stateArray(first+slot.First, slot.Size)
		}
		t.fields = append(t.fields, entry{slot.Key, value})
	}
	return b.newTable(t)
}

// stateArray is an array of the numbers in n adjacent registers. One serves every call, since an Equation can keep nothing.
func (b *Builder) stateArray(first, n int) Value {
	items, r := make([]float64, n), b.NewRef()
	array := b.compiler.registry.Value(items)
	class, _ := b.compiler.registry.KindOf(array)
	b.Do(func(m *Machine) bool {
		copy(items, m.numbers[first:])
		m.refs[r] = array
		return true
	})
	return r.Object(class)
}

func (e *Equation) store(b *Builder, result Value, state State) {
	if e.result == nil {
		e.result = make([]float64, state.Size)
	}
	if values, ok := b.slotValues(result, state); ok {
		if !slices.ContainsFunc(state.Slots, func(slot Slot) bool { return slot.Kind == ArraySlot }) {
			finish := instruction{op: opFinish, a: int32(len(b.outputs)), b: int32(state.Size)}
			for i, slot := range state.Slots {
				b.outputs = append(b.outputs, b.slotRegisters(slot, values[i])...)
			}
			b.end(finish)
		}
		for i, slot := range state.Slots {
			b.storeSlot(slot, values[i], slot.Of(e.result))
		}
		return
	}
	if read := b.items(result); read != nil && state.isListOfNumbers() && !state.Partial {
		b.storeItems(read, e.result)
		return
	}
	boxed := b.Box(result)
	b.Do(func(m *Machine) bool { return state.Read(boxed(m), e.result) })
}

// slotValues is the result's value for each slot, if it is a table that the rule made with just those, each of the slot's kind.
func (b *Builder) slotValues(result Value, state State) (values []Value, ok bool) {
	if result.kind != localTableKind || b.tables[result.at].hasList() {
		return nil, false
	}
	given := map[glua.LValue]Value{}
	for _, e := range b.tables[result.at].fields {
		if !e.value.isNil() {
			given[e.key] = e.value
		}
	}
	for _, slot := range state.Slots {
		v, has := given[slot.Key]
		delete(given, slot.Key)
		switch {
		case !has && state.Partial:
			v = null()
		case !has, slot.Kind == VecSlot && v.isNumber(), slot.Kind == ArraySlot && b.items(v) == nil:
			return nil, false
		}
		values = append(values, v)
	}
	return values, len(given) == 0
}

// slotRegisters are those of a number or a vec, which is zero if it is nil.
func (b *Builder) slotRegisters(slot Slot, v Value) []Number {
	switch {
	case v.isNil():
		return slices.Repeat([]Number{b.constant(0)}, slot.Size)
	case slot.Kind == VecSlot:
		r := b.Vec(v)
		return []Number{r.Component(0), r.Component(1), r.Component(2)}
	}
	return []Number{b.Number(v)}
}

func (b *Builder) storeSlot(slot Slot, v Value, to []float64) {
	if slot.Kind == ArraySlot && !v.isNil() {
		b.storeItems(b.items(v), to)
		return
	}
	registers := b.slotRegisters(slot, v)
	b.Do(func(m *Machine) bool {
		for i, r := range registers {
			to[i] = m.numbers[r]
		}
		return true
	})
}

func (b *Builder) storeItems(read func(*Machine) ([]float64, bool), to []float64) {
	b.Do(func(m *Machine) bool {
		items, ok := read(m)
		copy(to, items)
		return ok && len(items) == len(to)
	})
}
