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

// InFunction reports whether the error arose in a function's own code.
func (e *Error) InFunction(fn *glua.LFunction) bool {
	return len(e.trace.calls) > 0 && e.trace.calls[0].fn == fn
}

// globalsOf lists the globals that a function reads or assigns, with those of the functions inside it.
func globalsOf(proto *glua.FunctionProto) map[string]bool {
	names := map[string]bool{}
	for _, word := range proto.Code {
		in := chunk.Instruction(word)
		if op := in.Op(); (op == glua.OP_GETGLOBAL || op == glua.OP_SETGLOBAL) && in.Bx() < len(proto.Constants) {
			names[proto.Constants[in.Bx()].String()] = true
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		maps.Copy(names, globalsOf(inner))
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
