package lua

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/stack"
)

// The library can neither start a coroutine at a Go function, nor yield in a
// tail call, nor pad the values of a resume, and it turns no values into one
// nil. So both ends go through Lua, and what they pass out starts with true.
const coroutineGlue = `
local begin, suspend = ...
local function pass(...) return ... end
return function(body, ...) begin() return true, body(...) end,
	function(...) return pass(suspend(true, ...)) end`

// glueName marks the frames that errors and tracebacks leave out.
const glueName = "(coroutine library)"

// A coroutine is its thread's context, which is how it is found from the thread.
type coroutine struct {
	*command
	thread  *glua.LState
	body    glua.LValue // until it starts
	failure *Error
}

type coroutines struct {
	*Host
	start *glua.LFunction
}

func (h *Host) coroutineLibrary() (functions library.Functions, yield glua.LValue) {
	glue, _ := h.compile(chunk.NewSource(glueName, coroutineGlue), false)
	L := h.main
	library.Return(L, glue, L.NewFunction(h.beginCoroutine), L.NewFunction(suspend))
	L.Call(2, 2)
	c := coroutines{h, L.ToFunction(-2)}
	defer L.Pop(2)
	return library.Functions{
		"create":  func(L *glua.LState) int { return library.Return(L, c.create(L).thread) },
		"resume":  c.resume,
		"running": func(L *glua.LState) int { return library.Return(L, c.current()) },
		"status":  func(L *glua.LState) int { return library.Return(L, glua.LString(c.status(checkCoroutine(L)))) },
		"wrap":    c.wrap,
	}, L.Get(-1)
}

func checkCoroutine(L *glua.LState) *coroutine {
	co, ok := L.CheckThread(1).Context().(*coroutine)
	if !ok {
		L.ArgError(1, "coroutine expected")
	}
	return co
}

func (c coroutines) create(L *glua.LState) *coroutine {
	const maxCoroutineCallDepth = 4000 // A thread costs a byte for each, and there may be thousands.
	co := &coroutine{command: &c.command, body: L.CheckFunction(1), thread: c.newThread(threadOptions(maxCoroutineCallDepth))}
	c.interpreter.Adopt(co.thread, co)
	return co
}

// beginCoroutine keeps the whole error, of which Resume passes on only the value.
func (h *Host) beginCoroutine(L *glua.LState) int {
	co := L.Context().(*coroutine)
	L.Panic = func(L *glua.LState) {
		co.failure = h.intercept(L)
		co.failure.unwind()
	}
	return 0
}

// suspend refuses to yield past a Go call, which the library would do and then run on in the wrong frame.
func suspend(L *glua.LState) int {
	if L.Parent == nil {
		L.RaiseError("attempt to yield from outside a coroutine, or across pcall or a callback")
	}
	for frame := stack.Top(L).Parent; frame != nil; frame = frame.Parent {
		if frame.Fn.IsG || instruction(frame).Op() != glua.OP_CALL {
			L.RaiseError("attempt to yield across a metamethod, an iterator or a built-in function")
		}
	}
	return -1
}

func (c coroutines) current() glua.LValue {
	for _, thread := range slices.Backward(c.running) {
		if _, ok := thread.Context().(*coroutine); ok {
			return thread
		}
	}
	return glua.LNil
}

func (c coroutines) status(co *coroutine) string {
	switch {
	case co.thread.Dead:
		return "dead"
	case c.current() == co.thread:
		return "running"
	case slices.Contains(c.running, co.thread):
		return "normal"
	}
	return "suspended"
}

// transfer runs co with L's arguments from first on, and returns true and what it passed out.
func (c coroutines) transfer(L *glua.LState, co *coroutine, first int) ([]glua.LValue, *Error) {
	if status := c.status(co); status != "suspended" {
		return nil, c.errorWithValue(L, glua.LString("cannot resume "+status+" coroutine"))
	}
	if len(c.running) > maxThreadDepth {
		return nil, c.errorAt(L, "stack overflow")
	}
	var arguments []glua.LValue
	if co.body != nil {
		arguments = append(arguments, co.body)
		co.body = nil
	}
	for n := first; n <= L.GetTop(); n++ {
		arguments = append(arguments, L.Get(n))
	}
	depth := len(c.running)
	c.running = append(c.running, co.thread)
	defer func() { c.running = c.running[:depth] }()
	_, err, results := L.Resume(co.thread, c.start, arguments...)
	switch interrupt := c.command.Err(); {
	case err == nil || co.failure != nil:
	case interrupt != nil: // It came before beginCoroutine.
		co.failure = c.interruption(L, interrupt)
	default:
		co.failure = c.panicError(co.thread, err.Error())
	}
	return results, co.failure
}

func (c coroutines) resume(L *glua.LState) int {
	results, failure := c.transfer(L, checkCoroutine(L), 2)
	if failure != nil {
		return library.Return(L, glua.LFalse, c.catch(L, failure))
	}
	return library.Return(L, results...)
}

func (c coroutines) wrap(L *glua.LState) int {
	co := c.create(L)
	return library.Return(L, L.NewFunction(func(L *glua.LState) int {
		results, failure := c.transfer(L, co, 1)
		if failure != nil {
			c.throw(L, failure)
		}
		return library.Return(L, results[1:]...)
	}))
}
