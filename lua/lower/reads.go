package lower

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Variable is a place that a script can change, with its value at one moment: an upvalue, or an entry of a table.
type Variable struct {
	upvalue *glua.Upvalue
	table   *glua.LTable
	index   int // the key, if that is a place in a list
	key     glua.LValue
	value   glua.LValue
}

// Changed reports whether it has another value now.
func (v Variable) Changed() bool {
	switch {
	case v.upvalue != nil:
		return v.upvalue.Value() != v.value
	case v.index > 0:
		return v.table.RawGetInt(v.index) != v.value
	}
	return v.table.RawGet(v.key) != v.value
}

// Reader is told what a function reads.
type Reader interface {
	Variable(Variable)
	// Field is told of a field of a Go object, and reports whether it can follow that. It gives the field's value
	// if that is a table, and otherwise Go's nil.
	Field(object any, name string) (value glua.LValue, followed bool)
}

// Reads tells a reader all that a call of a function could depend on while its variables keep their values. It reports
// whether that is known, which it is for arithmetic, branches, indexing and calls, but not for loops or side effects.
func (c *Compiler) Reads(reader Reader, fn *glua.LFunction, arguments ...glua.LValue) bool {
	const maxInstructions = 500
	t := tracer{c, reader, maxInstructions}
	return t.enter(fn, arguments)
}

// tracer follows every path through a function. A register holds a Lua value, or Go's nil for one that is computed
// from objects' fields, and that holds no state of its own: a number, a vec, or a method of that.
type tracer struct {
	*Compiler
	reader Reader
	budget int
}

func (t *tracer) enter(fn *glua.LFunction, arguments []glua.LValue) bool {
	if fn.IsG || fn.Proto.IsVarArg != 0 {
		return false
	}
	registers := slices.Repeat([]glua.LValue{glua.LNil}, int(fn.Proto.NumUsedRegisters)+2)
	copy(registers[:fn.Proto.NumParameters], arguments)
	return t.follow(fn, registers, 0)
}

func (t *tracer) follow(fn *glua.LFunction, r []glua.LValue, pc int) bool {
	operand := func(operand int) glua.LValue {
		if operand >= chunk.FirstConstant {
			return fn.Proto.Constants[operand-chunk.FirstConstant]
		}
		return r[operand]
	}
	top := 0 // after a call that gives all its results
	for known := true; known && t.budget > 0; pc++ {
		t.budget--
		in := chunk.Instruction(fn.Proto.Code[pc])
		switch a := in.A(); in.Op() {
		case glua.OP_MOVE, glua.OP_MOVEN:
			r[a] = r[in.B()]
		case glua.OP_LOADK:
			r[a] = fn.Proto.Constants[in.Bx()]
		case glua.OP_LOADBOOL:
			r[a] = glua.LBool(in.B() != 0)
			pc += min(in.C(), 1)
		case glua.OP_GETUPVAL:
			r[a] = fn.Upvalues[in.B()].Value()
			if !t.host.UpvalueIsConstant(fn, in.B()) {
				t.reader.Variable(Variable{upvalue: fn.Upvalues[in.B()], value: r[a]})
			}
		case glua.OP_GETGLOBAL:
			r[a], known = t.index(fn.Env, fn.Proto.Constants[in.Bx()])
		case glua.OP_GETTABLE, glua.OP_GETTABLEKS:
			r[a], known = t.index(r[in.B()], operand(in.C()))
		case glua.OP_SELF:
			object := r[in.B()]
			r[a], known = t.index(object, operand(in.C()))
			r[a+1] = object
		case glua.OP_ADD, glua.OP_SUB, glua.OP_MUL, glua.OP_DIV, glua.OP_MOD, glua.OP_POW:
			known = t.stateless(operand(in.B()), operand(in.C()))
			r[a] = sumIfKnown(in.Op(), operand(in.B()), operand(in.C()))
		case glua.OP_UNM:
			known = t.stateless(operand(in.B()))
			r[a] = nil
		case glua.OP_EQ, glua.OP_LT, glua.OP_LE:
			known = t.stateless(operand(in.B()), operand(in.C())) && t.follow(fn, slices.Clone(r), pc+2)
		case glua.OP_TEST:
			known = t.follow(fn, slices.Clone(r), pc+2)
		case glua.OP_TESTSET:
			known = t.follow(fn, slices.Clone(r), pc+2)
			r[a] = r[in.B()]
		case glua.OP_JMP:
			known = in.Jump() >= 0
			pc += in.Jump()
		case glua.OP_CALL, glua.OP_TAILCALL:
			if in.B() > 0 {
				top = a + in.B()
			}
			known = t.call(fn, r[a], r[a+1:top])
			clear(r[a:])
			top = a + 1
		case glua.OP_RETURN:
			return in.B() < 2 || t.stateless(r[a:a+in.B()-1]...)
		case glua.OP_CLOSE, glua.OP_NOP:
		default:
			known = false
		}
	}
	return false
}

// sumIfKnown lets an index such as i + 1 be followed.
func sumIfKnown(op int, left, right glua.LValue) glua.LValue {
	x, isNumber := left.(glua.LNumber)
	y, alsoNumber := right.(glua.LNumber)
	switch {
	case isNumber && alsoNumber && op == glua.OP_ADD:
		return x + y
	case isNumber && alsoNumber && op == glua.OP_SUB:
		return x - y
	}
	return nil
}

func (t *tracer) stateless(values ...glua.LValue) bool {
	for _, value := range values {
		switch value := value.(type) {
		case nil, glua.LNumber, glua.LBool, *glua.LNilType:
		case *glua.LUserData:
			if _, isVec := t.options.Unbox(value.Value); !isVec {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (t *tracer) index(object, key glua.LValue) (value glua.LValue, known bool) {
	switch object := object.(type) {
	case *glua.LTable:
		if key == nil {
			return nil, false
		}
		value = object.RawGet(key)
		entry := Variable{table: object, key: key, value: value}
		if x, isNumber := key.(glua.LNumber); isNumber && x == glua.LNumber(int(x)) && int(x) < glua.MaxArrayIndex {
			entry.index = int(x)
		}
		t.reader.Variable(entry)
		return value, value != glua.LNil || object.Metatable == glua.LNil
	case *glua.LUserData:
		if name, named := key.(glua.LString); named && !t.stateless(object) {
			return t.reader.Field(object.Value, string(name))
		}
	}
	return nil, t.stateless(object)
}

func (t *tracer) call(caller *glua.LFunction, callee glua.LValue, arguments []glua.LValue) bool {
	if table, isTable := callee.(*glua.LTable); isTable { // as vec is
		callee = metafield(table, "__call")
		if fn, isFunction := callee.(*glua.LFunction); !isFunction || !fn.IsG {
			return false
		}
	}
	fn, isFunction := callee.(*glua.LFunction)
	switch {
	case !isFunction:
		return callee == nil && t.stateless(arguments...)
	case !fn.IsG:
		return t.enter(fn, arguments)
	}
	title, _ := t.registry.Title(fn)
	title += t.titles[fn]
	isFormula := strings.HasPrefix(title, "math.") && !strings.HasPrefix(title, "math.random") || title == "vec" || title == "vec.polar"
	return (isFormula || chunk.HelperOf(caller.Proto, fn) == chunk.Power) && t.stateless(arguments...)
}
