package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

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
