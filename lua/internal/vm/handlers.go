package vm

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/stack"
)

var original [len(handlers)]handler

func init() {
	original = handlers
	handlers[glua.OP_SETTABLE] = setTable
	handlers[glua.OP_SETTABLEKS] = setTable
	handlers[glua.OP_SETGLOBAL] = setGlobal
	handlers[glua.OP_LEN] = length
	handlers[glua.OP_POW] = power
}

// operand reads a register or a constant, numbered as in an instruction.
func (s *state) operand(index int) glua.LValue {
	if index >= chunk.FirstConstant {
		return s.currentFrame.Fn.Proto.Constants[index-chunk.FirstConstant]
	}
	return s.reg.array[s.currentFrame.LocalBase+index]
}

func setTable(L *glua.LState, word uint32, base *stack.Frame) int {
	s, in := stateOf(L), chunk.Instruction(word)
	if !assign(L, s.operand(in.A()), s.operand(in.B()), s.operand(in.C())) {
		return original[in.Op()](L, word, base) // raises the error
	}
	return 0
}

func setGlobal(L *glua.LState, word uint32, base *stack.Frame) int {
	s, in := stateOf(L), chunk.Instruction(word)
	fn := s.currentFrame.Fn
	if !assign(L, fn.Env, fn.Proto.Constants[in.Bx()], s.operand(in.A())) {
		return original[in.Op()](L, word, base) // raises the error
	}
	return 0
}

// assign is object[key] = value. It reports false if the object cannot be indexed.
func assign(L *glua.LState, object, key, value glua.LValue) bool {
	for range glua.MaxTableGetLoop {
		t, isTable := object.(*glua.LTable)
		if isTable && (t.Metatable == glua.LNil || t.RawGet(key) != glua.LNil) {
			RawSet(L, t, key, value)
			return true
		}
		method := L.GetMetaField(object, "__newindex")
		switch {
		case method.Type() == glua.LTFunction:
			L.Push(method)
			L.Push(object)
			L.Push(key)
			L.Push(value)
			L.Call(3, 0)
			return true
		case method != glua.LNil:
			object = method
		case isTable:
			RawSet(L, t, key, value)
			return true
		default:
			return false
		}
	}
	return false
}

func length(L *glua.LState, word uint32, base *stack.Frame) int {
	if t, ok := stateOf(L).operand(chunk.Instruction(word).B()).(*glua.LTable); ok {
		Len(t)
	}
	return original[glua.OP_LEN](L, word, base)
}

// power multiplies for an exponent of 2, 3 or 4, as compiled code does. math.Pow would round a subnormal result twice.
func power(L *glua.LState, word uint32, base *stack.Frame) int {
	s, in := stateOf(L), chunk.Instruction(word)
	x, isNumber := s.operand(in.B()).(glua.LNumber)
	y, _ := s.operand(in.C()).(glua.LNumber)
	if !isNumber || y != 2 && y != 3 && y != 4 {
		return original[glua.OP_POW](L, word, base)
	}
	result := x * x
	switch y {
	case 3:
		result *= x
	case 4:
		result *= result
	}
	registers := Registers(L, max(s.reg.top-s.currentFrame.LocalBase, in.A()+1))
	registers[in.A()] = glua.LNumber(float64(result) + 0) // The other operators make −0 into 0 too.
	return 0
}
