package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/stack"
)

// Raise raises err in Lua as "file:line: message" at the calling script line,
// and does not return. An error from Protect, Call or Blame keeps its value,
// position and traceback, however it was wrapped. An interrupt, a cancelled
// context or an Exit cannot be caught by pcall.
func (h *Host) Raise(L *glua.LState, err error) {
	var exit *Exit
	var original *Error
	fromScript := errors.As(err, &original)
	switch {
	case errors.As(err, &exit):
		h.exit = exit
		original = h.errorAt(L, exit.Error())
		original.cause = exit
		original.fatal = true
	case fromScript && original.fatal:
	case errors.Is(err, ErrInterrupted), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		original = h.interruption(L, err)
	case !fromScript || original.value == nil:
		original = h.errorAt(L, err.Error()+h.undefinedArgument(L))
		original.cause = err
	}
	h.throw(L, original)
}

// Blame positions err at the line where fn is defined, unless it has a position already.
func (h *Host) Blame(fn *glua.LFunction, err error) error {
	var original *Error
	var exit *Exit
	if err == nil || fn == nil || fn.IsG || errors.As(err, &exit) || errors.As(err, &original) && original.File != "" {
		return err
	}
	blamed := &Error{cause: err, trace: h.trace(h.main)}
	blamed.trace.calls = append([]tracedCall{{fn, fn.Proto.LineDefined}}, blamed.trace.calls...)
	blamed.place(fn, fn.Proto.LineDefined)
	return blamed.setMessage(err.Error())
}

// errorAt makes an error at the nearest script line.
func (h *Host) errorAt(L *glua.LState, message string) *Error {
	e := &Error{trace: h.trace(L)}
	if calls := e.trace.calls; len(calls) > 0 {
		e.place(calls[0].fn, calls[0].line)
	}
	e.Hint = h.shadowedBuiltinHint(h.scriptFrame(L))
	if message == "stack overflow" {
		e.Hint = "does a function call itself with no way to stop?"
	}
	return e.setMessage(message + backslashAdvice(message, e.source))
}

// errorWithValue makes an error whose value pcall receives as it is.
func (h *Host) errorWithValue(L *glua.LState, value glua.LValue) *Error {
	message, _ := library.AsText(value)
	e := h.errorAt(L, message)
	e.value = value
	return e
}

func (h *Host) interruption(L *glua.LState, cause error) *Error {
	message := ErrInterrupted.Error()
	if reason := context.Cause(h.command.Context); reason != nil && !errors.Is(reason, context.Canceled) {
		message += ": " + reason.Error()
		cause = errors.Join(cause, reason)
	}
	e := h.errorAt(L, message)
	e.cause = errors.Join(ErrInterrupted, cause)
	e.fatal = true
	return e
}

func (h *Host) panicError(L *glua.LState, value any) *Error {
	if value == "lua callstack overflow" { // A growing call stack panics when it is full.
		return h.errorAt(L, "stack overflow")
	}
	e := h.errorAt(L, "internal error: "+strings.TrimPrefix(fmt.Sprint(value), "runtime error: "))
	e.Hint = "this is a fault in simsh, not in your script; please report it"
	return e
}

// throw raises e through the library, which closes the thread's upvalues and calls the panic hook.
func (h *Host) throw(L *glua.LState, e *Error) {
	h.thrown = e
	L.Error(glua.LNil, 0)
	h.thrown = nil
}

// onError is each thread's panic hook. It sees every error while the stack is still whole.
func (h *Host) onError(L *glua.LState) { h.intercept(L).unwind() }

func (h *Host) intercept(L *glua.LState) *Error {
	e := h.raised(L)
	if h.keepLocals && e.Scope == nil && !e.fatal {
		e.Scope = h.scopeAt(L)
		e.Scope.detach()
	}
	return e
}

// raised is the error that is on its way out of a thread.
func (h *Host) raised(L *glua.LState) *Error {
	if e := h.thrown; e != nil {
		h.thrown = nil
		return e
	}
	if err := h.command.Err(); err != nil {
		return h.interruption(L, err)
	}
	value := L.Get(-1)
	if text, ok := value.(glua.LString); ok {
		if message, ok := strings.CutPrefix(string(text), libraryPosition(L)); ok {
			return h.explain(L, message)
		}
	}
	return h.errorWithValue(L, value)
}

// libraryPosition is what RaiseError puts before a message. It knows only the one thread.
func libraryPosition(L *glua.LState) string {
	for f := stack.Top(L); f != nil; f = f.Parent {
		if !f.Fn.IsG {
			return fmt.Sprintf("%s:%d: ", f.Fn.Proto.SourceName, frame{Frame: f}.line())
		}
	}
	return " "
}

// toGoError converts a failure for Go code, with a message even if the value raised was no string.
func (h *Host) toGoError(e *Error) error {
	if e == nil {
		return nil
	}
	if exit := (*Exit)(nil); errors.As(e.cause, &exit) {
		return exit
	}
	if _, isText := library.AsText(e.value); !isText && e.Message == "" {
		e.Message = "error raised with " + withArticle(e.value) + " and no message"
		words := glua.LNil
		if method := h.main.GetMetaField(e.value, "__tostring"); method != glua.LNil {
			words, _ = h.call(method, e.value)
		} else if table, ok := e.value.(*glua.LTable); ok {
			words = table.RawGetString("message")
		}
		if text, ok := library.AsText(words); ok {
			e.Message = text
		}
	}
	return e
}

// errorFunction is Lua's error. Levels count through protected calls and coroutines.
func (h *Host) errorFunction(L *glua.LState) int {
	value := L.Get(1)
	level := library.OptionalInteger(L, 2, 1)
	if h.caught != nil && value == h.caught.value && (level == 0 || value.Type() == glua.LTTable) {
		h.throw(L, h.caught) // Passed on unchanged, so it still points to where it began.
	}
	e := h.errorWithValue(L, value)
	if _, isText := library.AsText(value); isText && level > 0 {
		for f := range h.frames(L) { // The first is this function's own.
			if level == 0 && !f.Fn.IsG {
				e.place(f.Fn, f.line())
				e = e.setMessage(e.Message)
			}
			level--
			if level < 0 {
				break
			}
		}
	}
	h.throw(L, e)
	return 0
}

func (h *Host) assert(L *glua.LState) int {
	if glua.LVAsBool(L.CheckAny(1)) {
		return L.GetTop()
	}
	if L.Get(2) == glua.LNil {
		h.throw(L, h.errorAt(L, "assertion failed!"))
	}
	if message, isText := library.AsText(L.Get(2)); isText {
		h.throw(L, h.errorAt(L, message))
	}
	h.throw(L, h.errorWithValue(L, L.Get(2)))
	return 0
}

func (h *Host) exitFunction(L *glua.LState) int {
	var exit Exit
	if status := L.Get(1); status == glua.LFalse {
		exit.Code = 1
	} else if status != glua.LTrue {
		exit.Code = library.OptionalInteger(L, 1, 0)
	}
	h.Raise(L, &exit)
	return 0
}
