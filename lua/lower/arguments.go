package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// This file has the ways in which a native reads its arguments.

// Expect checks the number of a native's arguments.
func (b *Builder) Expect(arguments []Value, fewest, most int) {
	if len(arguments) < fewest || len(arguments) > most {
		b.Fail("it calls a function with too few arguments, or too many")
	}
}

// Options reads a native's table of options, or nil, on any thread. The result fills in a value for each name, and reports
// whether the table has no other entries.
func (b *Builder) Options(v Value, names ...string) func(m *Machine, values []glua.LValue) bool {
	keys := Keys(names...)
	if v.kind == tableKind {
		return func(m *Machine, values []glua.LValue) bool { return readOptions(m.table(v.at), keys, values) }
	}
	var fields []entry
	switch {
	case v.isNil():
	case v.kind != localTableKind || b.tables[v.at].hasList():
		b.Fail("it has %v where a table of options is needed", v)
	case b.tables[v.at].access&givenNil != 0:
		b.Refuse("it gives nil as an option") // which the interpreter refuses if it is a misspelt global
	default:
		fields = b.tables[v.at].fields
	}
	readers := make([]func(*Machine) glua.LValue, len(keys))
	for i := range readers {
		readers[i] = b.Primitive(null())
	}
	for _, e := range fields {
		i := slices.Index(keys, e.key)
		if i < 0 {
			b.Fail("it gives an option that the function does not have")
		}
		readers[i] = b.Primitive(e.value)
	}
	return func(m *Machine, values []glua.LValue) bool {
		for i, read := range readers {
			values[i] = read(m)
		}
		return true
	}
}

func readOptions(t *glua.LTable, keys, values []glua.LValue) bool {
	for i := range values {
		values[i] = glua.LNil
	}
	for key, value := t.Next(glua.LNil); key != glua.LNil; key, value = t.Next(key) {
		i := slices.Index(keys, key)
		if i < 0 {
			return false
		}
		values[i] = value
	}
	return true
}

// Primitive is Box for nil, a boolean, a number or a string. It works on any thread.
func (b *Builder) Primitive(v Value) func(*Machine) glua.LValue {
	if v.kind != constantKind && v.kind != numberKind && v.kind != textKind {
		b.Fail("it has %v where a number or a string is needed", v)
	}
	return func(m *Machine) glua.LValue { return m.primitive(&v) }
}

// A NamedValue is an entry of a table of options.
type NamedValue struct {
	Name  string
	Value Value
}

// Named is the entries of a table that compiled code has made, if each has a name and none was given as nil.
func (b *Builder) Named(v Value) (entries []NamedValue, ok bool) {
	if v.kind != localTableKind {
		return nil, false
	}
	b.requireSetGlobals()
	t := &b.tables[v.at]
	for _, e := range t.fields {
		name, isName := e.key.(glua.LString)
		if !isName {
			return nil, false
		}
		entries = append(entries, NamedValue{string(name), e.value})
	}
	return entries, !t.hasList() && t.meta.isNil() && t.access&givenNil == 0
}

// Items is how to read the values of a list that the rule has written out, without making a table. The slice lasts until the
// next reading. It is nil for any other value, which [Builder.Box] serves.
func (b *Builder) Items(v Value) func(*Machine) []glua.LValue {
	if v.kind != localTableKind {
		return nil
	}
	b.requireSetGlobals()
	fields := b.tables[v.at].fields
	for _, e := range fields {
		if e.value.kind == localTableKind { // Its boxed form would be a copy.
			b.Refuse("it draws from a list of tables that it made; make the list outside the rule")
		}
	}
	values, isList := b.Entries(v, indices(len(fields)))
	if !isList {
		return nil
	}
	items, boxes := make([]glua.LValue, len(values)), make([]func(*Machine) glua.LValue, len(values))
	for i, value := range values {
		boxes[i] = b.Box(value)
	}
	return func(m *Machine) []glua.LValue {
		for i, box := range boxes {
			items[i] = box(m)
		}
		return items
	}
}

// requireSetGlobals leaves a call to the interpreter if an unset global is written in its braces, which a declared function refuses.
func (b *Builder) requireSetGlobals() {
	for _, operand := range chunk.OperandsAt(b.here.proto, b.here.pc) {
		for _, field := range operand.Globals {
			if b.read(b.globals(), entryOf(Constant(glua.LString(field.Global)))).isNil() {
				b.Fail("it lists global '%s', which is nil", field.Global)
			}
		}
	}
}
