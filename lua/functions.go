package lua

import (
	"fmt"
	"maps"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Origin says where a function is written, as "fall.lua:4" or "function 'drag' at fall.lua:4". It is "" for a built-in one.
func Origin(fn *glua.LFunction) string {
	info := chunk.InfoOf(fn)
	if info == nil {
		return ""
	}
	place := fmt.Sprintf("%s:%d", fn.Proto.SourceName, fn.Proto.LineDefined)
	if info.Name == "" {
		return place
	}
	return functionTitle(fn) + " at " + place
}

// NameOf is the name under which a function was defined, or "".
func NameOf(fn *glua.LFunction) string {
	if info := chunk.InfoOf(fn); info != nil {
		return info.Name
	}
	return ""
}

// Parameters lists the names of a function's parameters.
func Parameters(fn *glua.LFunction) (names []string) {
	for i := 0; !fn.IsG && i < int(fn.Proto.NumParameters); i++ {
		names = append(names, fn.Proto.DbgLocals[i].Name)
	}
	return names
}

// UseSameNames reports whether two functions use the same variables and fields, as when one is the other with a sign or a number put right.
func UseSameNames(a, b *glua.LFunction) bool {
	namesOf := func(proto *glua.FunctionProto) map[string]bool {
		names := map[string]bool{}
		for _, name := range proto.DbgUpvalues {
			names[name] = true
		}
		for _, constant := range proto.Constants {
			if name, isText := constant.(glua.LString); isText {
				names[string(name)] = true
			}
		}
		return names
	}
	return !a.IsG && !b.IsG && maps.Equal(namesOf(a.Proto), namesOf(b.Proto))
}

// ComparedStrings lists the literal strings that a function's own code compares with == or ~=.
func ComparedStrings(fn *glua.LFunction) (texts []string) {
	if fn.IsG {
		return nil
	}
	for _, word := range fn.Proto.Code {
		in := chunk.Instruction(word)
		for _, operand := range []int{in.B(), in.C()} {
			if in.Op() != glua.OP_EQ || operand < chunk.FirstConstant {
				continue
			}
			if text, isText := fn.Proto.Constants[operand-chunk.FirstConstant].(glua.LString); isText {
				texts = append(texts, string(text))
			}
		}
	}
	return texts
}

// globalsOf lists the globals that a function reads or assigns, with those of the functions inside it.
func globalsOf(proto *glua.FunctionProto) map[string]bool {
	names := map[string]bool{}
	chunk.Walk(proto, func(owner *glua.FunctionProto, in chunk.Instruction) {
		if in.Op() == glua.OP_GETGLOBAL || in.Op() == glua.OP_SETGLOBAL {
			names[owner.Constants[in.Bx()].String()] = true
		}
	})
	return names
}

// UpvalueIsConstant reports whether a function's upvalue can never change: its block has ended, and no code loaded
// so far assigns to an upvalue of that name.
func (h *Host) UpvalueIsConstant(fn *glua.LFunction, index int) bool {
	return fn.Upvalues[index].IsClosed() && !h.assignedUpvalues[fn.Proto.DbgUpvalues[index]]
}

// newFunction makes the function of a chunk, and notes the upvalues that it assigns to.
func (h *Host) newFunction(proto *glua.FunctionProto) *glua.LFunction {
	chunk.Walk(proto, func(owner *glua.FunctionProto, in chunk.Instruction) {
		if in.Op() == glua.OP_SETUPVAL {
			h.assignedUpvalues[owner.DbgUpvalues[in.B()]] = true
		}
	})
	return h.main.NewFunctionFromProto(proto)
}
