// Package stack reads gopher-lua's call frames. Its debug interface hides the
// failing instruction, loses its place after a tail call, and takes quadratic
// time to list a deep stack.
package stack

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Frame has the layout of the library's callFrame, which a test checks. It is
// for reading only, and is valid until its call returns.
type Frame struct {
	Idx    int
	Fn     *glua.LFunction
	Parent *Frame
	Pc     int // of the next instruction

	Base, LocalBase, ReturnBase, NArgs, NRet, TailCall int
}

// Top is the frame that L is running, or nil.
func Top(L *glua.LState) *Frame {
	debug, _ := L.GetStack(0)
	return *(**Frame)(unsafe.Pointer(debug))
}

// ResultsUsed reports whether the running function was called other than as a statement.
func ResultsUsed(L *glua.LState) bool { return Top(L).NRet != 0 }

// Current is the index of the instruction that a Lua frame is running.
func (f *Frame) Current() int { return max(f.Pc-1, 0) }

// Operand reads a register or constant of a Lua frame of L, numbered as in an instruction.
func (f *Frame) Operand(L *glua.LState, index int) glua.LValue {
	if index >= chunk.FirstConstant {
		return f.Fn.Proto.Constants[index-chunk.FirstConstant]
	}
	var debug glua.Debug
	*(**Frame)(unsafe.Pointer(&debug)) = f
	if _, value := L.GetLocal(&debug, index+1); value != nil {
		return value
	}
	return glua.LNil
}
