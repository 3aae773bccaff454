package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
)

func declareBreakpoint(w *Workbench) {
	declare.Func1(w.namespace("sim"), "breakpoint", "At a terminal, opens a prompt with the caller's locals and upvalues; `continue` goes on. "+
		"Elsewhere it does nothing.", declare.Caller,
		func(L *glua.LState) (any, error) {
			return nil, w.models.Inspect(func() error { return w.host.Breakpoint(L) })
		}).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:body{}
		world:force(function(b)
		  local drag = -0.5 * b.vel
		  if b.speed > 5 then sim.breakpoint() end
		  return drag
		end)
		world:run(1)`)
}

// Line is a value on one line of a terminal. It runs no script code.
func (w *Workbench) Line(value glua.LValue) string { return w.registry.Line(value) }
