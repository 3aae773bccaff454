package lower

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
)

type kind uint8

const (
	constantKind kind = iota // nil, a boolean, a Go function, or a number or string written in the code
	numberKind
	vectorKind
	textKind
	tableKind    // made outside the rule, so only read
	functionKind // in Lua
	objectKind   // of a declared class
	specialKind
	localTableKind // a table made by the rule, which the state describes
	pendingKind    // in Machine.fetched
	opaqueKind     // a coroutine or a file
	unreadableKind // what only a metamethod or an error would give
)

// shape is all that is known of a value when code is made for it.
type shape struct {
	kind    kind
	known   glua.LValue
	proto   *glua.FunctionProto
	class   declare.Kind
	special *Special
}

// Value stands for a Lua value during translation.
type Value struct {
	shape
	at             int32  // its register, or its place among the state's tables
	input          *input // if it is the same for the whole batch
	argument       bool   // its register is written once a call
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

// IsArgument reports whether the value is surely an object that the signature passed.
func (v Value) IsArgument() bool { return v.argument }

// Ref is the register of an object or a special value.
func (v Value) Ref() Ref { return Ref(v.at) }

func (v Value) isNil() bool { return v.known == glua.LNil }

func (v Value) luaType() glua.LValueType {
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
	}
	return glua.LTUserData
}

func (v Value) isNumber() bool { return v.luaType() == glua.LTNumber }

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
	return english.Article(v.luaType().String())
}

// shapeOf is the shape of a value that may be different next time. Go's nil is a value that could not be read.
func (c *Compiler) shapeOf(value glua.LValue) shape {
	switch value := value.(type) {
	case nil:
		return shape{kind: unreadableKind}
	case *glua.LNilType, glua.LBool:
		return shape{known: value}
	case glua.LNumber:
		return shape{kind: numberKind}
	case glua.LString:
		return shape{kind: textKind}
	case *glua.LTable:
		return shape{kind: tableKind}
	case *glua.LFunction:
		if value.IsG {
			return shape{known: value}
		}
		return shape{kind: functionKind, proto: value.Proto}
	}
	switch class, declared := c.registry.KindOf(value); {
	case !declared:
		return shape{kind: opaqueKind}
	case class == c.vecs:
		return shape{kind: vectorKind}
	default:
		return shape{kind: objectKind, class: class}
	}
}

// A loader puts a value in its register, if it has the shape that the code was made for.
type loader func(*Machine, glua.LValue) bool

// loaderFor allocates a register for values of the same shape as example, and returns how to load them.
func (b *Builder) loaderFor(example glua.LValue) (Value, loader) {
	s := b.compiler.shapeOf(example)
	v := Value{shape: s, at: b.allocate(s.kind)}
	at, unbox := v.at, b.compiler.options.Unbox
	switch s.kind {
	case constantKind:
		return v, func(_ *Machine, value glua.LValue) bool { return value == example }
	case numberKind:
		return v, func(m *Machine, value glua.LValue) bool {
			x, ok := value.(glua.LNumber)
			m.numbers[at] = float64(x)
			return ok
		}
	case vectorKind:
		return v, func(m *Machine, value glua.LValue) bool {
			wrapper, ok := value.(*glua.LUserData)
			if ok {
				*m.Vec(Vec(at)), ok = unbox(wrapper.Value)
			}
			return ok
		}
	case objectKind:
		return v, func(m *Machine, value glua.LValue) (ok bool) {
			m.refs[at], ok = s.class.Unwrap(value)
			return ok
		}
	}
	compiler := b.compiler
	return v, func(m *Machine, value glua.LValue) bool {
		m.refs[at] = value
		if _, isTable := value.(*glua.LTable); isTable {
			return s.kind == tableKind
		}
		return compiler.shapeOf(value) == s
	}
}

// Box is how to make the interpreter's form of a value. The code that follows runs alone.
func (b *Builder) Box(v Value) func(*Machine) glua.LValue {
	b.Alone()
	return b.box(v, map[int32]bool{})
}

func (b *Builder) box(v Value, boxed map[int32]bool) func(*Machine) glua.LValue {
	switch v.kind {
	case constantKind:
		return func(*Machine) glua.LValue { return v.known }
	case numberKind:
		return func(m *Machine) glua.LValue { return glua.LNumber(m.numbers[v.at]) }
	case vectorKind:
		box := b.compiler.options.Box
		return func(m *Machine) glua.LValue { return box(*m.Vec(Vec(v.at))) }
	case objectKind:
		return func(m *Machine) glua.LValue { return v.class.Wrap(m.refs[v.at]) }
	case localTableKind:
		return b.boxTable(v, boxed)
	case specialKind:
		b.Refuse("it passes on %v that is good only inside the rule", v)
	}
	return func(m *Machine) glua.LValue { return m.refs[v.at].(glua.LValue) }
}
