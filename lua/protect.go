package lua

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
)

const (
	maxCallDepth   = 20000 // on one thread, as in standard Lua
	maxThreadDepth = 200   // protected calls and coroutines inside one another
)

func threadOptions(calls int) glua.Options {
	return glua.Options{
		CallStackSize: calls, MinimizeStackMemory: true, SkipOpenLibs: true,
		// The library grows the registers by a fixed step, so a small one makes deep recursion quadratic.
		RegistrySize: 256, RegistryGrowStep: 1 << 14, RegistryMaxSize: 1 << 20,
	}
}

func (h *Host) newThread(options glua.Options) *glua.LState {
	h.main.Options = options // A new thread copies them.
	L, _ := h.main.NewThread()
	return L
}

// A pcallThread runs protected calls. An error closes every upvalue of its thread,
// so it must not happen on the thread that catches it.
type pcallThread struct {
	*glua.LState
	entry *glua.LFunction
	body  func(L *glua.LState) // or nil, to call the first value on the stack with the rest
}

// acquire gives a thread on which to push a function and its arguments, or set a body.
func (h *Host) acquire() *pcallThread {
	if len(h.idle) == 0 {
		h.idle = append(h.idle, h.newPcallThread())
	}
	t := h.idle[len(h.idle)-1]
	h.idle = h.idle[:len(h.idle)-1]
	t.Push(t.entry)
	return t
}

func (h *Host) release(t *pcallThread) {
	t.SetTop(0)
	t.body = nil
	h.idle = append(h.idle, t)
}

func (h *Host) newPcallThread() *pcallThread {
	// A call stack of fixed size is faster but takes 1.6 MB. The first few do nearly all the work.
	const fixedStacks = 3
	options := threadOptions(maxCallDepth)
	options.MinimizeStackMemory = h.threads >= fixedStacks
	h.threads++
	t := &pcallThread{LState: h.newThread(options)}
	h.interpreter.Adopt(t.LState, &h.command)
	onError := h.onError
	t.entry = h.Function(func(L *glua.LState) int {
		L.Panic = onError // PCall has just replaced it.
		if len(h.running) > maxThreadDepth {
			L.RaiseError("stack overflow")
		}
		if t.body != nil {
			t.body(L)
			return 0
		}
		L.Call(L.GetTop()-1, glua.MultRet)
		return L.GetTop()
	})
	return t
}

// run leaves the results on the thread's stack.
func (h *Host) run(t *pcallThread) *Error {
	depth := len(h.running)
	h.running = append(h.running, t.LState)
	err := t.PCall(t.GetTop()-1, glua.MultRet, nil)
	h.running = h.running[:depth]
	if err == nil {
		return nil
	}
	var raised *glua.ApiError
	var failure *Error
	if errors.As(err, &raised) && !errors.As(raised.Cause, &failure) {
		failure = h.errorWithValue(t.LState, raised.Object) // Go code passed it on from a PCall of its own.
	}
	return failure
}

// Protect runs fn on a side thread with an empty stack, and returns the error
// that it raised: an *Error or an *Exit. It nests, and allocates nothing itself.
func (h *Host) Protect(fn func(L *glua.LState)) error {
	t := h.acquire()
	t.body = fn
	failure := h.run(t)
	h.release(t)
	return h.toGoError(failure)
}

// Call calls fn as Protect would, and returns its first result or LNil.
func (h *Host) Call(fn glua.LValue, args ...glua.LValue) (glua.LValue, error) {
	result, failure := h.call(fn, args...)
	return result, h.toGoError(failure)
}

func (h *Host) call(fn glua.LValue, args ...glua.LValue) (glua.LValue, *Error) {
	t := h.acquire()
	t.Push(fn)
	library.Return(t.LState, args...)
	failure := h.run(t)
	result := t.Get(1)
	h.release(t)
	return result, failure
}

// Function wraps fn so that a Go panic in it becomes a Lua error at the calling line.
func (h *Host) Function(fn glua.LGFunction) *glua.LFunction {
	return h.main.NewFunction(func(L *glua.LState) int {
		defer func() {
			switch value := recover().(type) {
			case nil:
			case *glua.ApiError:
				panic(value)
			default:
				h.throw(L, h.panicError(L, value))
			}
		}()
		return fn(L)
	})
}

// catch returns a failure's value for the script to handle, but rethrows an interrupt or an exit.
func (h *Host) catch(L *glua.LState, failure *Error) glua.LValue {
	if failure.fatal {
		h.throw(L, failure)
	}
	h.caught = failure
	return failure.value
}

// protectedCall calls the first of L's values with the others. If all goes
// well, it leaves true and the results in their place.
func (h *Host) protectedCall(L *glua.LState) *Error {
	t := h.acquire()
	L.XMoveTo(t.LState, L.GetTop())
	failure := h.run(t)
	if failure == nil {
		L.Push(glua.LTrue)
		t.XMoveTo(L, t.GetTop())
	}
	h.release(t)
	return failure
}

func (h *Host) pcall(L *glua.LState) int {
	L.CheckAny(1)
	if failure := h.protectedCall(L); failure != nil {
		return library.Return(L, glua.LFalse, h.catch(L, failure))
	}
	return L.GetTop()
}

func (h *Host) xpcall(L *glua.LState) int {
	handler := L.CheckAny(2)
	L.Remove(2)
	failure := h.protectedCall(L)
	if failure == nil {
		return L.GetTop()
	}
	value, outer := h.catch(L, failure), h.handling
	h.handling = failure
	value, failure = h.call(handler, value)
	h.handling = outer
	if failure != nil {
		value = h.catch(L, failure)
	}
	return library.Return(L, glua.LFalse, value)
}
