package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// UpvalueIsConstant reports whether a function's upvalue can never change: its block has ended, and no code loaded
// so far assigns to an upvalue of that name.
func (h *Host) UpvalueIsConstant(fn *glua.LFunction, index int) bool {
	return fn.Upvalues[index].IsClosed() && !h.assignedUpvalues[fn.Proto.DbgUpvalues[index]]
}

// newFunction makes the function of a chunk.
func (h *Host) newFunction(proto *glua.FunctionProto) *glua.LFunction {
	if h.assignedUpvalues == nil {
		h.assignedUpvalues = map[string]bool{}
	}
	h.noteAssignedUpvalues(proto)
	return h.main.NewFunctionFromProto(proto)
}

func (h *Host) noteAssignedUpvalues(proto *glua.FunctionProto) {
	for _, word := range proto.Code {
		if in := chunk.Instruction(word); in.Op() == glua.OP_SETUPVAL && in.B() < len(proto.DbgUpvalues) {
			h.assignedUpvalues[proto.DbgUpvalues[in.B()]] = true
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		h.noteAssignedUpvalues(inner)
	}
}
