package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// debugger is a host's state for breakpoints, and for the prompt after an error.
type debugger struct {
	onBreakpoint func(*Scope) error
	inspects     bool   // code that is loaded from now on keeps its locals
	stopped      bool   // at a breakpoint
	hidden       int    // how many running threads are paused at the breakpoint, which an entry's traceback leaves out
	scope        *Scope // that has been entered, or nil
}

// prepare marks a source as inspectable or not, before it is compiled.
// Keeping locals slows compiled code, so that starts only with the first source that mentions a breakpoint.
func (d *debugger) prepare(source *chunk.Source) {
	d.inspects = d.inspects || d.onBreakpoint != nil && strings.Contains(source.Text, "breakpoint")
	source.Inspectable = d.inspects
}

// CanBreak reports whether a breakpoint ever stops.
func (h *Host) CanBreak() bool { return h.debugger.onBreakpoint != nil }

// Breakpoint calls Options.OnBreakpoint with the scope of the script's function that is running.
// It does nothing during another breakpoint, so that the prompt can call the function that has stopped.
func (h *Host) Breakpoint(L *glua.LState) error {
	if !h.CanBreak() || h.debugger.stopped {
		return nil
	}
	h.debugger.stopped = true
	defer func() { h.debugger.stopped = false }()
	scope := h.scopeAt(L)
	defer scope.detach()
	if f := h.scriptFrame(L); f.Frame != nil {
		scope.globals = globalsOf(f.Fn.Proto)
	}
	h.debugger.hidden = len(h.running)
	defer func() { h.debugger.hidden = 0 }()
	defer h.Enter(scope)()
	defer h.UseRandom(h.UseRandom(nil)) // A draw at the prompt must not change a model's run.
	return h.debugger.onBreakpoint(scope)
}
