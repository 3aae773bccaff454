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
func (h *Host) EvalAt(ctx context.Context, text string, line int) (values []glua.LValue, err error) {
	source := chunk.NewSource("stdin", text)
	source.Before = line - 1
	proto, failure := chunk.CompileEntry(source, h.Locals(), h.helpers)
	if failure != nil {
		e := syntaxError(failure)
		e.cause = ErrSyntax
		if failure.Incomplete {
			e.cause = ErrIncomplete
		}
		return nil, e
	}
	entry := h.newFunction(proto)
	for i, name := range proto.DbgUpvalues {
		entry.Upvalues[i] = h.locals[name]
	}
	err = h.Do(ctx, func(L *glua.LState) {
		L.Push(entry)
		L.Call(0, glua.MultRet)
		for n := range L.GetTop() {
			values = append(values, L.Get(n+1))
		}
	})
	return values, err
}

// Locals lists the names of the locals that entries have declared, sorted.
func (h *Host) Locals() []string { return slices.Sorted(maps.Keys(h.locals)) }

// Lookup is what a name means at the prompt: a local of an earlier entry, or
// else a global. It runs no script code.
func (h *Host) Lookup(name string) glua.LValue {
	if local, ok := h.locals[name]; ok {
		return local.Value()
	}
	return h.main.G.Global.RawGetString(name)
}

// keep takes a local's upvalue from a closure, so later entries share it with earlier closures.
func (h *Host) keep(L *glua.LState) int {
	h.locals[L.CheckString(1)] = L.CheckFunction(2).Upvalues[0]
	return 0
}
