// Package vm is all that depends on the private layout of gopher-lua: an interpreter loop that can hand over to compiled code,
// direct access to tables and frames for that code, and workarounds for the cost of tables.
//
// The library remembers every key that a table ever had, and next and # cross all the empty slots at each call, so memory grows
// without end and emptying a table is quadratic. The workarounds must see every store. So this package
// replaces the interpreter's handlers for the instructions that store and for #, and Go code that changes a
// script's table must do so through [RawSet], [Insert], [Remove] or [Clear]. It also replaces ^, to round as compiled code does.
package vm

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/stack"
)

// These types have the layouts of the library's LTable, LState, registry and Upvalue, which a test checks.
// Some leave out fields at the end.
type (
	table struct {
		Metatable glua.LValue
		array     []glua.LValue
		dict      map[glua.LValue]glua.LValue
		strdict   map[string]glua.LValue
		keys      []glua.LValue       // of dict and strdict, in the order of pairs, with those since set to nil
		k2i       map[glua.LValue]int // the index of each in keys
	}
	state struct {
		G            *glua.Global
		Parent       *state
		Env          *glua.LTable
		Panic        func(*glua.LState)
		Dead         bool
		Options      glua.Options
		stop         int32
		reg          *registry
		stack        any
		alloc        unsafe.Pointer
		currentFrame *stack.Frame
		wrapped      bool
		uvcache      *upvalue
		hasErrorFunc bool
		mainLoop     func(*glua.LState, *stack.Frame)
	}
	registry struct {
		array []glua.LValue
		top   int
	}
	upvalue struct {
		next   *upvalue
		reg    *registry
		index  int
		value  glua.LValue
		closed bool
	}
)

// The offsets that machine code needs.
const (
	TableArray    = int32(unsafe.Offsetof(table{}.array))
	TableKeys     = int32(unsafe.Offsetof(table{}.keys))
	TableFields   = int32(unsafe.Offsetof(table{}.strdict))
	UpvalueStack  = int32(unsafe.Offsetof(upvalue{}.reg)) // points to a slice of values
	UpvalueIndex  = int32(unsafe.Offsetof(upvalue{}.index))
	UpvalueValue  = int32(unsafe.Offsetof(upvalue{}.value))
	UpvalueClosed = int32(unsafe.Offsetof(upvalue{}.closed))
)

// Array is a table's values under 1, 2, 3 and so on. Only one that is not nil may be overwritten.
func Array(t *glua.LTable) []glua.LValue { return tableOf(t).array }

// UpvalueSlot is where an upvalue now lies.
func UpvalueSlot(of *glua.Upvalue) *glua.LValue {
	u := (*upvalue)(unsafe.Pointer(of))
	if u.closed || u.reg == nil {
		return &u.value
	}
	return &u.reg.array[u.index]
}

// Capture gives an upvalue for a register of a frame. If a closure has one it is that, and otherwise
// a new one, which the caller must close before the frame goes on.
func Capture(L *glua.LState, frame *stack.Frame, register int) (captured *glua.Upvalue, isNew bool) {
	s, index := stateOf(L), frame.LocalBase+register
	for u := s.uvcache; u != nil; u = u.next {
		if u.index == index {
			return (*glua.Upvalue)(unsafe.Pointer(u)), false
		}
	}
	return (*glua.Upvalue)(unsafe.Pointer(&upvalue{reg: s.reg, index: index})), true
}

func tableOf(t *glua.LTable) *table { return (*table)(unsafe.Pointer(t)) }

func stateOf(L *glua.LState) *state { return (*state)(unsafe.Pointer(L)) }

// A handler runs one instruction.
type handler func(L *glua.LState, instruction uint32, base *stack.Frame) int

// handlers is the interpreter's own table of them, by opcode.
//
//go:linkname handlers github.com/yuin/gopher-lua.jumpTable
var handlers [glua.OP_NOP + 1]handler
