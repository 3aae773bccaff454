package bindings

import (
	"context"
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// callFor calls a script's function and converts its result. If that fails, the error calls the result subject, and has the function's line.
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

// realFunction is a script's function from a number to a number, which was given to the declared function with this name.
func (w *Workbench) realFunction(name string, fn *glua.LFunction) func(x float64) (float64, error) {
	subject := "the result of the function given to " + name
	return func(x float64) (float64, error) { return callFor(w, declare.AnyNumber, subject, fn, glua.LNumber(x)) }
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

// callback calls fn(m). It reads the variable at each call, so that sim.replace can change the function.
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

// endsScript reports whether an error is os.exit or an interrupt, which must pass through unchanged so that pcall cannot catch it.
func endsScript(err error) bool {
	_, exits := errors.AsType[*lua.Exit](err)
	return exits || errors.Is(err, lua.ErrInterrupted) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// scriptError is the error that a script's function raised, for adding advice to. It is nil if err has another source, or ends the script.
func scriptError(err error) *lua.Error {
	failure, fromScript := errors.AsType[*lua.Error](err)
	if !fromScript || endsScript(err) {
		return nil
	}
	return failure
}

// prefixed puts the declared function's name before an error from Go. One from a script keeps its own position.
func prefixed(err error) error {
	if err == nil || endsScript(err) || scriptError(err) != nil {
		return err
	}
	return declare.Errorf("%v", err)
}
