package lower

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// outcome is the result of an operation, or else a metamethod and its arguments, which will give that.
type outcome struct {
	value Value
	call  []Value
}

func metamethodCall(method Value, arguments ...Value) outcome {
	return outcome{call: append([]Value{method}, arguments...)}
}

// assign puts an outcome in a register.
func (b *Builder) assign(register int, o outcome) {
	const mostRegisters = 250 // so that the interpreter could make the call above them
	switch {
	case o.call == nil:
		b.frame().set(register, o.value)
	case o.call[0].kind != functionKind || b.frame().flow.size > mostRegisters:
		b.Refuse("it needs a metamethod that is not written in Lua")
	default:
		b.callLua(o.call[0], o.call[1:], register, 1)
	}
}

// metamethod is nil for all but a table that has it.
func (b *Builder) metamethod(v Value, event string) Value {
	meta := null()
	switch v.kind {
	case tableKind:
		meta = b.read(v, metatable{})
	case localTableKind:
		meta = b.tables[v.at].meta
	}
	if meta.kind != tableKind {
		return null()
	}
	return b.read(meta, field(event))
}

func (b *Builder) globals() Value { return b.read(b.frame().fn, environment{}) }

// index is object[key].
func (b *Builder) index(object, key Value) outcome {
	const maxChainLength = 16
	for range maxChainLength {
		var v Value
		switch {
		case object.kind == tableKind:
			v = b.indexTable(object, key)
		case object.kind == localTableKind:
			v = b.indexLocal(object, key, false)
		case object.Type() == glua.LTString:
			object = b.stringMethods()
			continue
		default:
			return outcome{value: b.indexObject(object, key)}
		}
		if !v.isNil() {
			return outcome{value: v}
		}
		switch handler := b.metamethod(object, "__index"); {
		case handler.isNil():
			return outcome{value: v}
		case handler.Type() == glua.LTFunction:
			return metamethodCall(handler, object, key)
		default:
			object = handler
		}
	}
	b.Refuse("it follows __index through more than %d tables", maxChainLength)
	return outcome{}
}

// indexTable is rawget.
func (b *Builder) indexTable(object, key Value) Value {
	if isNaN(key.known) { // It would never be found among the facts.
		return null()
	}
	b.asKey(key)
	return b.read(object, entryOf(key))
}

// asKey makes sure that a value has a form in the interpreter by which a table can know it.
func (b *Builder) asKey(key Value) {
	b.escape(key)
	switch {
	case key.lacksIdentity() || key.kind == specialKind:
		b.Refuse("it uses %v as a key", key)
	case key.kind == objectKind:
		b.RequireSerial() // Its Lua value may have to be made.
	}
}

// stringIndex gets the __index of strings, whatever it is given.
type stringIndex struct{}

func (stringIndex) get(glua.LValue) glua.LValue { return nil }

func (stringIndex) locate(b *Builder, _ int32) instruction {
	L := b.compiler.host.State()
	return instruction{op: opStep, step: func(m *Machine) bool {
		m.point(L.GetMetaField(glua.LString(""), "__index"))
		return true
	}}
}

func (b *Builder) stringMethods() Value {
	methods := b.read(Value{at: noRegister}, stringIndex{})
	if methods.kind != tableKind {
		b.Refuse("it indexes a string, and strings' __index is %v", methods)
	}
	return methods
}

func (b *Builder) indexObject(object, key Value) Value {
	if object.kind == vectorKind || object.kind == objectKind || object.kind == specialKind {
		if key.kind == textKind {
			b.specialize(key, nil)
		}
		if name, named := key.known.(glua.LString); named {
			return b.member(object, string(name))
		}
		if object.Is("Array") && key.isNumber() {
			return b.arrayElement(object, b.Number(key))
		}
		if object.kind == objectKind && key.isNumber() {
			return b.readBoxed(object, key)
		}
	}
	b.Fail("it indexes %v with %v", object, key)
	return null()
}

// member is a field or a method of a vec, an object or a special value.
func (b *Builder) member(object Value, name string) Value {
	class := object.class
	switch object.kind {
	case specialKind:
		native := object.special.Fields[name]
		if native == nil {
			b.Fail("it reads a field '%s' that is not there", name)
		}
		return native(b, []Value{object})[0]
	case vectorKind:
		if axis := strings.Index("xyz", name); axis >= 0 && len(name) == 1 {
			return Vec(object.at).Component(axis).Value()
		}
		class = b.compiler.vecs
	}
	method, computed := class.Member(name)
	native := b.native(class.Name() + "." + name)
	switch {
	case method != nil:
		return Constant(method)
	case native != nil:
		return native(b, []Value{object})[0]
	case computed:
		b.Refuse("it reads %s.%s, which may call other functions of the script", class.Name(), name)
	case object.kind == vectorKind:
		b.Fail("it reads a field '%s' that is not there", name)
	}
	return b.readBoxed(object, Constant(glua.LString(name)))
}

func (b *Builder) readBoxed(object, key Value) Value {
	b.RequireSerial()
	return b.Fetch(func(m *Machine) glua.LValue {
		m.countdown -= goCallCost
		return object.class.Read(m.refs[object.at], m.primitive(&key))
	})
}
