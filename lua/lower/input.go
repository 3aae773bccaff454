package lower

import (
	glua "github.com/yuin/gopher-lua"
)

// A getter reads from a value that was made outside the rule. It gives Go's nil where only the interpreter can.
type getter interface {
	get(from any) glua.LValue
}

type (
	upvalue int    // of a function
	global  string // of a function
	field   string // of a table
	element struct{ key glua.LValue }
	handler string // in a table's metatable
)

func (u upvalue) get(from any) glua.LValue { return from.(*glua.LFunction).Upvalues[u].Value() }

func (g global) get(from any) glua.LValue { return field(g).get(from.(*glua.LFunction).Env) }

func (f field) get(from any) glua.LValue {
	return followIndexChain(from.(*glua.LTable), func(t *glua.LTable) glua.LValue { return t.RawGetString(string(f)) })
}

func (e element) get(from any) glua.LValue {
	return followIndexChain(from.(*glua.LTable), func(t *glua.LTable) glua.LValue { return t.RawGet(e.key) })
}

func (h handler) get(from any) glua.LValue { return metafield(from.(*glua.LTable), string(h)) }

// followIndexChain reads a table, and those that stand behind it as its __index.
func followIndexChain(t *glua.LTable, raw func(*glua.LTable) glua.LValue) glua.LValue {
	const maxChainLength = 16
	for range maxChainLength {
		if value := raw(t); value != glua.LNil {
			return value
		}
		switch behind := metafield(t, "__index").(type) {
		case *glua.LNilType:
			return glua.LNil
		case *glua.LTable:
			t = behind
		default:
			return nil
		}
	}
	return nil
}

func metafield(t *glua.LTable, event string) glua.LValue {
	if meta, ok := t.Metatable.(*glua.LTable); ok {
		return meta.RawGetString(event)
	}
	return glua.LNil
}

// input is a value that cannot change during a batch: the rule's function, or what a getter reads from another input.
type input struct {
	from   *input
	getter getter
	value  glua.LValue
	load   loader
	as     Value
}

func (b *Builder) addInput(in *input) Value {
	in.as, in.load = b.loaderFor(in.value)
	in.load(&b.Machine, in.value)
	if in.as.kind != constantKind {
		in.as.input = in
	}
	b.inputs = append(b.inputs, in)
	return in.as
}

// loadInputs reports whether the inputs still have the shapes that the code was made for.
func (p *program) loadInputs() bool {
	for _, in := range p.inputs {
		if in.from == nil {
			continue
		}
		in.value = in.getter.get(in.from.value)
		if !in.load(&p.Machine, in.value) {
			return false
		}
	}
	return true
}

// read applies a getter: once a batch if it can, and otherwise at each call.
func (b *Builder) read(from Value, g getter) Value {
	if from.input == nil {
		return b.Fetch(func(m *Machine) glua.LValue { return g.get(m.refs[from.at]) })
	}
	for _, in := range b.inputs {
		if in.from == from.input && in.getter == g {
			return in.as
		}
	}
	return b.addInput(&input{from: from.input, getter: g, value: g.get(from.input.value)})
}

// Fetch is a value of any type as a native's result, where Go's nil hands the call to the interpreter.
func (b *Builder) Fetch(get func(*Machine) glua.LValue) Value {
	b.Do(func(m *Machine) bool {
		m.fetched[0] = get(m)
		return true
	})
	return pendingValue(0)
}

func pendingValue(slot int) Value { return Value{shape: shape{kind: pendingKind}, at: int32(slot)} }
