package lower

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// HasNoEffect reports whether a function plainly neither returns a value nor does anything else, as when its return is forgotten.
func HasNoEffect(fn *glua.LFunction) bool {
	if fn.IsG {
		return false
	}
	var isOwnTable [chunk.FirstConstant]bool
	for _, word := range fn.Proto.Code {
		switch in := chunk.Instruction(word); in.Op() {
		case glua.OP_SETGLOBAL, glua.OP_SETUPVAL, glua.OP_TAILCALL:
			return false
		case glua.OP_RETURN:
			if in.B() != 1 {
				return false
			}
		case glua.OP_CALL:
			if isStatement := in.C() == 1; isStatement {
				return false
			}
			isOwnTable[in.A()] = false
		case glua.OP_SETTABLE, glua.OP_SETTABLEKS:
			if !isOwnTable[in.A()] {
				return false
			}
		case glua.OP_NEWTABLE, glua.OP_MOVE, glua.OP_MOVEN, glua.OP_GETTABLE, glua.OP_GETTABLEKS, glua.OP_GETUPVAL, glua.OP_GETGLOBAL:
			isOwnTable[in.A()] = in.Op() == glua.OP_NEWTABLE
		}
	}
	return true
}

// MayUseFirstArgument is false only if a function's code shows that it never does.
func MayUseFirstArgument(fn *glua.LFunction) bool {
	if fn.IsG || fn.Proto.IsVarArg != 0 {
		return true
	}
	if fn.Proto.NumParameters == 0 {
		return false
	}
	return analyse(fn.Proto, false).live[0].has(0)
}
