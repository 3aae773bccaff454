package lua

import (
	"context"
	"maps"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Eval runs one entry of the prompt: statements, an expression, or statements
// and then an expression on a line of its own. It returns the values of the
// final expression or call. A top-level local lives on to later entries.
// Errors are as for Do, and ErrIncomplete.
func (h *Host) Eval(ctx context.Context, text string) ([]glua.LValue, error) {
	return h.EvalAt(ctx, text, 1)
}

// EvalAt is Eval for an entry that starts at a line of some longer input, from whose start errors count.
func (h *Host) EvalAt(ctx context.Context, text string, line int) ([]glua.LValue, error) {
	source := chunk.NewSource("stdin", text)
	source.Before = line - 1
	return h.eval(ctx, source)
}

// EvalNamed is Eval for an entry that errors call by a name of its own, such as a notebook's cell.
func (h *Host) EvalNamed(ctx context.Context, name, text string) ([]glua.LValue, error) {
	return h.eval(ctx, chunk.NewSource(name, text))
}

// CheckSyntax gives the ErrSyntax or ErrIncomplete that Eval would, and runs nothing.
func (h *Host) CheckSyntax(text string) error {
	_, err := h.compileEntry(chunk.NewSource("stdin", text))
	return err
}

func (h *Host) compileEntry(source *chunk.Source) (*glua.FunctionProto, error) {
	proto, failure := chunk.CompileEntry(source, h.Locals(), h.helpers)
	if failure == nil {
		return proto, nil
	}
	e := syntaxError(failure)
	e.cause = ErrSyntax
	if failure.Incomplete {
		e.cause = ErrIncomplete
	}
	return nil, e
}

func (h *Host) eval(ctx context.Context, source *chunk.Source) (values []glua.LValue, err error) {
	h.debugger.prepare(source)
	proto, err := h.compileEntry(source)
	if err != nil {
		return nil, err
	}
	entry := h.newFunction(proto)
	for i, name := range proto.DbgUpvalues {
		entry.Upvalues[i], _ = h.local(name)
		if entry.Upvalues[i] == nil {
			return nil, h.debugger.scope.unavailable(name)
		}
	}
	defer h.watchRedefinitions(source.Text)()
	err = h.Do(ctx, func(L *glua.LState) {
		L.Push(entry)
		L.Call(0, glua.MultRet)
		for n := range L.GetTop() {
			values = append(values, L.Get(n+1))
		}
	})
	return values, err
}

// Locals lists the names of the locals that an entry can use, sorted.
func (h *Host) Locals() []string {
	names := slices.Collect(maps.Keys(h.locals))
	if scope := h.debugger.scope; scope != nil {
		names = slices.DeleteFunc(names, func(name string) bool { return scope.globals[name] })
		names = slices.AppendSeq(names, maps.Keys(scope.variables))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// local finds a local in the scope that has been entered, or else among the prompt's own. It is nil if its value is unavailable.
func (h *Host) local(name string) (variable *glua.Upvalue, isLocal bool) {
	if scope := h.debugger.scope; scope != nil {
		if variable, isLocal = scope.variables[name]; isLocal || scope.globals[name] {
			return variable, isLocal
		}
	}
	variable, isLocal = h.locals[name]
	return variable, isLocal
}

// Lookup is what a name means at the prompt: a local of an earlier entry, or
// else a global. It runs no script code.
func (h *Host) Lookup(name string) glua.LValue {
	if local, _ := h.local(name); local != nil {
		return local.Value()
	}
	return h.main.G.Global.RawGetString(name)
}

// keep takes a local's upvalue from a closure, so later entries share it with earlier closures.
func (h *Host) keep(L *glua.LState) int {
	name := L.CheckString(1)
	variable := L.CheckFunction(2).Upvalues[0]
	if scope := h.debugger.scope; scope != nil {
		scope.variables[name] = variable
	}
	if !h.debugger.stopped { // A local that is declared at a breakpoint lasts only as long as that.
		h.locals[name] = variable
	}
	return 0
}
