package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

func (m *Machine) array(r int32) []float64 { return m.refs[r].(*glua.LUserData).Value.([]float64) }

// items is how to read an array, or a list of numbers that the rule made. The reading must not be kept.
// It is nil for any other value.
func (b *Builder) items(v Value) func(*Machine) (items []float64, ok bool) {
	if v.Is("Array") {
		return func(m *Machine) ([]float64, bool) { return m.array(v.at), true }
	}
	if v.kind != localTableKind {
		return nil
	}
	t := b.tables[v.at]
	if t.hasList() && len(t.fields) == 0 {
		return func(m *Machine) ([]float64, bool) {
			l := m.list(t.list.at)
			return l.items, len(l.below) == 0 && !slices.ContainsFunc(l.items, isHole)
		}
	}
	values, isList := b.Entries(v, indices(len(t.fields)))
	if !isList {
		return nil
	}
	registers := make([]Number, len(values))
	for i, value := range values {
		registers[i] = b.Number(value)
	}
	return func(m *Machine) ([]float64, bool) {
		l := Scratch[list](m)
		l.items = l.items[:0]
		for _, r := range registers {
			l.items = append(l.items, m.numbers[r])
		}
		return l.items, true
	}
}

// Array is the native of data.array.
func (b *Builder) Array(arguments []Value) []Value {
	b.Expect(arguments, 1, 1)
	read := b.items(arguments[0])
	if read == nil {
		b.Refuse("it makes an array of %v that it did not make as a list of numbers", arguments[0])
	}
	b.RequireSerial()
	registry := b.compiler.registry
	return []Value{b.Fetch(func(m *Machine) glua.LValue {
		if items, ok := read(m); ok {
			return registry.Value(slices.Clone(items))
		}
		return nil
	})}
}

// arrayElement leaves any but a plain index to the interpreter.
func (b *Builder) arrayElement(array Value, index Number) Value {
	r := b.NewNumber()
	b.Do(func(m *Machine) bool {
		items, i := m.array(array.at), int(m.numbers[index])
		isPlain := i >= 1 && i <= len(items) && float64(i) == m.numbers[index]
		if isPlain {
			m.numbers[r] = items[i-1]
		}
		return isPlain
	})
	return r.Value()
}

// arrayItem is nil past the end.
func (b *Builder) arrayItem(array Value, index Number) Value {
	r := b.NewNumber()
	return b.Maybe(func(m *Machine) bool {
		items, i := m.array(array.at), m.numbers[index]
		if i > float64(len(items)) {
			return false
		}
		m.numbers[r] = items[int(i)-1]
		return true
	}, r.Value())[0]
}
