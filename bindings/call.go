package bindings

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// callFor calls a script's function and converts its result, which subject names in an error that points at the function.
func callFor[T any](w *Workbench, t declare.Type[T], subject string, fn *glua.LFunction, arguments ...glua.LValue) (none T, _ error) {
	value, err := w.host.Call(fn, arguments...)
	if err != nil {
		return none, err
	}
	converted, err := t.Convert(w.registry, subject, value)
	if err != nil {
		return none, w.host.Blame(fn, missingReturn(value, err))
	}
	return converted, nil
}

// missingReturn adds the likely cause to the error about a function's result, if the result is nil.
func missingReturn(result glua.LValue, err error) error {
	if result == glua.LNil {
		return fmt.Errorf("%w; is a return missing?", err)
	}
	return err
}

// runInModel runs Lua code on a model's behalf, with math.random drawing from the model's stream.
func (w *Workbench) runInModel(m model, run func(L *glua.LState)) error {
	defer w.host.UseRandom(w.host.UseRandom(m.Core().Random()))
	return w.host.Protect(run)
}

// callInModel is callFor with math.random drawing from the model's stream.
func callInModel[T any](w *Workbench, m model, t declare.Type[T], subject string, fn *glua.LFunction, arguments ...glua.LValue) (T, error) {
	defer w.host.UseRandom(w.host.UseRandom(m.Core().Random()))
	return callFor(w, t, subject, fn, arguments...)
}

// callback is fn(m), for the function that the variable then has.
func (w *Workbench) callback(m model, fn **glua.LFunction) func() error {
	self := w.registry.Value(m)
	call := func(L *glua.LState) {
		L.Push(*fn)
		L.Push(self)
		L.Call(1, 0)
	}
	return func() error { return w.runInModel(m, call) }
}

// callOnce gives a function's first result. It is for use inside Protect.
func callOnce(L *glua.LState, fn *glua.LFunction, first, second glua.LValue) glua.LValue {
	L.Push(fn)
	L.Push(first)
	L.Push(second)
	L.Call(2, 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

// scriptError is the error that a script's function raised, or nil if err has another source.
func scriptError(err error) (failure *lua.Error) {
	errors.As(err, &failure)
	return failure
}

// endsScript reports whether an error is os.exit or an interrupt, which must pass through unchanged.
func endsScript(err error) bool {
	_, exits := errors.AsType[*lua.Exit](err)
	return exits || errors.Is(err, lua.ErrInterrupted)
}

// prefixed puts the declared function's name before an error from Go. One from a script keeps its own position.
func prefixed(err error) error {
	if _, exits := errors.AsType[*lua.Exit](err); err == nil || exits || scriptError(err) != nil {
		return err
	}
	return declare.Errorf("%v", err)
}
