package lower

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/internal/chunk"
)

type kind uint8

const (
	constantKind kind = iota // nil, a boolean, a Go function, or a number or string written in the code
	numberKind
	vectorKind
	textKind
	tableKind
	functionKind // in Lua
	objectKind   // of a declared class
	specialKind
	localTableKind // a table that compiled code has made and not let out, which the state describes
	pendingKind    // in Machine.fetched, or if its place is negative on the call stack
	opaqueKind     // a coroutine, a file, or a Go function made at run time
	unloadedKind   // in the interpreter's frame
)

// shape is all that is known of a value when code is made for it.
type shape struct {
	kind    kind
	known   glua.LValue
	proto   *glua.FunctionProto
	class   declare.Kind
	special *Special
	opaque  glua.LValueType
}

// Value stands for a Lua value during translation.
type Value struct {
	shape
	at             int32  // its register, or its place among the state's tables
	wrapper        int32  // in a script, the ref of a vec's userdata, or 0 if it has none yet
	input          *input // if it is the same for the whole batch
	argument       bool   // its register is written only at the start of a call, so a join need not move it
	nilIfTestFails bool   // it is nil if the pending test fails
}

// Special is a value that exists only in compiled code. Its natives find it as their first argument.
type Special struct {
	Call   Native
	Fields map[string]Native
}

// Constant is nil, a boolean, a number or a string as a Value.
func Constant(known glua.LValue) Value { return Value{shape: shape{known: known}} }

func null() Value { return Constant(glua.LNil) }

func boolean(truth bool) Value { return Constant(glua.LBool(truth)) }

// Value is the number in the register.
func (r Number) Value() Value { return Value{shape: shape{kind: numberKind}, at: int32(r)} }

// Value is the vec in the register.
func (r Vec) Value() Value { return Value{shape: shape{kind: vectorKind}, at: int32(r)} }

// Component is the register of x, y or z, counted from 0.
func (r Vec) Component(axis int) Number { return Number(r) + Number(axis) }

// Object is the object in the register, which is as [declare.Kind.Unwrap] gives it.
func (r Ref) Object(class declare.Kind) Value {
	return Value{shape: shape{kind: objectKind, class: class}, at: int32(r)}
}

// Special is a special value whose data is in the register.
func (r Ref) Special(special *Special) Value {
	return Value{shape: shape{kind: specialKind, special: special}, at: int32(r)}
}

// Value is the special value, if it needs no register.
func (s *Special) Value() Value { return Ref(noRegister).Special(s) }

const noRegister = -1

// Truthy is false for nil and false.
func (v Value) Truthy() bool { return v.kind != constantKind || glua.LVAsBool(v.known) }

// Is reports whether the value is an object of the named class.
func (v Value) Is(class string) bool { return v.kind == objectKind && v.class.Name() == class }

// IsVec reports whether the value is a vec, and not a list that stands for one.
func (v Value) IsVec() bool { return v.kind == vectorKind }

// IsExactly reports whether the value is a number that is written in the code.
func (v Value) IsExactly(x float64) bool { return v.known == glua.LNumber(x) }

// IsArgument reports whether the value is surely an object that the signature passed.
func (v Value) IsArgument() bool { return v.argument }

// Ref is the register of an object or a special value.
func (v Value) Ref() Ref { return Ref(v.at) }

func (v Value) isNil() bool { return v.known == glua.LNil }

// lacksIdentity reports whether it is a table or a vec that the interpreter has no object for.
func (v *Value) lacksIdentity() bool {
	return v.kind == localTableKind || v.kind == vectorKind && v.wrapper == 0
}

func (v Value) isSameObject(other Value) bool {
	return v.lacksIdentity() && other.lacksIdentity() && v.kind == other.kind && v.at == other.at
}

// Type is the value's type in Lua.
func (v Value) Type() glua.LValueType {
	switch v.kind {
	case constantKind:
		return v.known.Type()
	case numberKind:
		return glua.LTNumber
	case textKind:
		return glua.LTString
	case tableKind, localTableKind:
		return glua.LTTable
	case functionKind:
		return glua.LTFunction
	case specialKind:
		if v.special.Call != nil {
			return glua.LTFunction
		}
		return glua.LTTable
	case opaqueKind:
		return v.opaque
	}
	return glua.LTUserData
}

func (v Value) isNumber() bool { return v.Type() == glua.LTNumber }

// String names the value's type, for a reason.
func (v Value) String() string {
	switch {
	case v.isNil():
		return "nil"
	case v.kind == vectorKind:
		return "a vec"
	case v.kind == objectKind:
		return english.Article(v.class.Name())
	}
	return english.Article(v.Type().String())
}

// typeExamples has a value of each type that is kept in a ref.
var typeExamples = map[glua.LValueType]glua.LValue{
	glua.LTString: glua.LString(""), glua.LTTable: new(glua.LTable), glua.LTFunction: new(glua.LFunction),
	glua.LTUserData: new(glua.LUserData), glua.LTThread: new(glua.LState),
}

// guardFor allocates a register for values of the same shape as an example, and gives the test of the slot that loads them.
func (b *Builder) guardFor(example glua.LValue) (Value, instruction) {
	load := func(op opcode, s shape, constant glua.LValue) (Value, instruction) {
		v := Value{shape: s, at: b.allocate(s.kind)}
		return v, instruction{op: op, a: v.at, c: noRegister, constant: constant}
	}
	switch example := example.(type) {
	case nil: // a register that the interpreter has cleared
		return null(), instruction{op: opIs}
	case *glua.LNilType, glua.LBool:
		return Constant(example), instruction{op: opIs, constant: example}
	case glua.LNumber:
		return load(opLoadNumber, shape{kind: numberKind}, zero)
	case glua.LString:
		return load(opLoadRef, shape{kind: textKind}, typeExamples[glua.LTString])
	case *glua.LTable:
		return load(opLoadRef, shape{kind: tableKind}, typeExamples[glua.LTTable])
	case *glua.LFunction:
		switch {
		case !example.IsG:
			return load(opLoadFunction, shape{kind: functionKind, proto: example.Proto}, &glua.LFunction{Proto: example.Proto})
		case b.compiler.isNamed(example) || chunk.HelperOf(b.here.proto, example) != "":
			return Constant(example), instruction{op: opIs, constant: example}
		}
		return load(opLoadFunction, shape{kind: opaqueKind, opaque: glua.LTFunction}, typeExamples[glua.LTFunction])
	case *glua.LUserData:
		return b.guardForObject(example)
	}
	return load(opLoadRef, shape{kind: opaqueKind, opaque: example.Type()}, typeExamples[example.Type()])
}

func (b *Builder) guardForObject(example *glua.LUserData) (Value, instruction) {
	registry := b.compiler.registry
	class, isDeclared := registry.KindOf(example)
	if isDeclared && class == b.compiler.vecs {
		v, guard := b.NewVec().Value(), instruction{op: opLoadVec, c: noRegister, constant: b.compiler.options.Box(Vector{})}
		guard.a = v.at
		if b.isScript() {
			v.wrapper = int32(b.NewRef())
			guard.c = v.wrapper
		}
		return v, guard
	}
	r := b.NewRef()
	if isDeclared {
		return r.Object(class), loadObject(r, class)
	}
	return Value{shape: shape{kind: opaqueKind, opaque: glua.LTUserData}, at: int32(r)}, test(func(m *Machine) bool {
		wrapper, isUserdata := (*m.slot).(*glua.LUserData)
		m.refs[r] = wrapper
		if !isUserdata {
			return false
		}
		_, isDeclared := registry.KindOf(wrapper)
		return !isDeclared
	})
}

// loadObject is the guard that loads the slot if it holds an object of the class.
func loadObject(r Ref, class declare.Kind) instruction {
	return test(func(m *Machine) (ok bool) {
		m.refs[r], ok = class.Unwrap(*m.slot)
		return ok
	})
}
