package lower

import (
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Draw emits a step that draws from the random stream. The code that follows runs serially.
func (b *Builder) Draw(step func(*Machine, *rand.PCG) bool) {
	b.RequireSerial()
	b.Do(func(m *Machine) bool {
		before := *m.stream
		if step(m, m.stream) {
			return true
		}
		*m.stream = before
		return false
	})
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
