package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// A getter reads from a table or a function that is not the translator's own, with no metamethod.
type getter interface {
	// get gives Go's nil if the result may differ between the calls of a batch.
	get(from glua.LValue) glua.LValue
	// locate points the slot at the value.
	locate(b *Builder, from int32) instruction
}

type (
	upvalue   int             // of a function
	field     string          // of a table
	element   struct{ Value } // of a table, under any key but a constant string
	metatable struct{}        // of a table
)

func (u upvalue) get(from glua.LValue) glua.LValue { return from.(*glua.LFunction).Upvalues[u].Value() }
func (f field) get(from glua.LValue) glua.LValue   { return from.(*glua.LTable).RawGetString(string(f)) }
func (metatable) get(from glua.LValue) glua.LValue { return from.(*glua.LTable).Metatable }

func (e element) get(from glua.LValue) glua.LValue {
	if e.kind != constantKind {
		return nil
	}
	return from.(*glua.LTable).RawGet(e.known)
}

func (u upvalue) locate(_ *Builder, from int32) instruction {
	return instruction{op: opUpvalue, b: from, c: int32(u)}
}

func (f field) locate(b *Builder, from int32) instruction {
	return instruction{op: opField, b: from, field: &vm.Field{Key: b.compiler.intern(string(f))}}
}

func (metatable) locate(_ *Builder, from int32) instruction {
	return instruction{op: opMetatable, b: from}
}

func (e element) locate(b *Builder, from int32) instruction {
	if e.isNumber() {
		return instruction{op: opElement, b: from, c: int32(b.Number(e.Value))}
	}
	return instruction{op: opStep, step: func(m *Machine) bool {
		m.point(m.table(from).RawGet(m.existing(&e.Value)))
		return true
	}}
}

// entryOf is the getter for a key.
func entryOf(key Value) getter {
	if name, isName := key.known.(glua.LString); isName {
		return field(name)
	}
	return element{key}
}

// environment is the table of a function's globals.
type environment struct{}

func (environment) get(from glua.LValue) glua.LValue { return from.(*glua.LFunction).Env }

func (environment) locate(b *Builder, from int32) instruction {
	return instruction{op: opEnvironment, a: b.allocate(tableKind), b: from}
}

// A fact is a value that has been read, and cannot have changed since.
type fact struct {
	from   int32
	getter getter
	value  Value
}

func (s *state) learn(from int32, g getter, v Value) { s.facts = append(s.facts, fact{from, g, v}) }

func (s *state) forget(matches func(fact) bool) {
	if slices.ContainsFunc(s.facts, matches) {
		s.facts = slices.DeleteFunc(slices.Clone(s.facts), matches)
	}
}

// read applies a getter. If only a running call can tell the type, the present instruction is translated again
// once that is known, and finds it among the facts. So an instruction must do its reading before it changes anything.
func (b *Builder) read(from Value, g getter) Value {
	if from.input != nil && g.get(from.input.value) != nil {
		return b.readInput(from.input, g)
	}
	for _, f := range slices.Backward(b.facts) {
		if f.from == from.at && f.getter == g {
			return f.value
		}
	}
	in := g.locate(b, from.at)
	b.emit(in)
	if in.op == opEnvironment {
		globals := Value{shape: shape{kind: tableKind}, at: in.a}
		b.learn(from.at, g, globals)
		return globals
	}
	b.rewind()
	b.dispatch(func(b *Builder, v Value) { b.learn(from.at, g, v) })
	return null()
}

// dispatch ends the path with a test of the slot's type. Each type that it meets starts a path, on which place gets the value.
func (b *Builder) dispatch(place func(*Builder, Value)) {
	b.deferUntilRun(func(b *Builder) instruction {
		v, guard := b.guardFor(*b.slot)
		place(b, v)
		return guard
	})
}

// Fetch is a value of any type as a native's result, where Go's nil hands the call to the interpreter.
func (b *Builder) Fetch(get func(*Machine) glua.LValue) Value {
	b.Do(func(m *Machine) bool {
		m.fetched[0] = get(m)
		return m.fetched[0] != nil
	})
	return pendingValue(0)
}

func pendingValue(slot int) Value { return Value{shape: shape{kind: pendingKind}, at: int32(slot)} }
