package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareAsk(w *Workbench, worlds *declare.Class[*world.World]) {
	bodies := declare.ClassOf[*world.Body](w.registry)
	turn := declare.Callback("fun(b: Body)")
	first := declare.OneOf(declare.Loose(w.referencedGroup()), declare.Loose(turn)).Described("a group's name, or a function of a body")
	declare.Method2(worlds, "ask", "`ask(fn)` or `ask(group, fn)` calls `fn(b)` for each body, in a random order from the world's own stream. "+
		"Changes take effect at once, so each call sees those of the calls before it. "+
		"One that has been removed or has left the group is skipped, and one that is added waits for the next call.",
		first.Arg("group").Optional(), turn.Arg("fn").Optional(),
		func(m *world.World, first any, fn *glua.LFunction) (any, error) {
			group, _ := first.(string)
			if only, isFunction := first.(*glua.LFunction); isFunction == (fn != nil) {
				return nil, declare.Errorf(`give one function, last, as in ask(function(b) … end) or ask("sheep", function(b) … end)`)
			} else if isFunction {
				fn = only
			}
			var refusal error
			err := w.runInModel(m, func(L *glua.LState) {
				refusal = agent.Ask(m, group, func(b *world.Body) error {
					L.Push(fn)
					L.Push(bodies.Wrap(b))
					L.Call(1, 0)
					return nil
				})
			})
			if err != nil {
				return nil, err
			}
			return nil, prefixed(refusal)
		}).Example(`
		local world = sim.world{ dt = 1 }
		for _ = 1, 100 do world:body{ group = "yeast" } end
		world:on("update", function()
		  world:ask("yeast", function(cell)
		    if math.random() < 0.1 then cell:copy() end
		  end)
		end)
		world:step(10)
		print(world:count("yeast"), 100 * 1.1 ^ 10)`)

	declare.Query1(worlds, "count", "The number of bodies, or of those in a group.", w.referencedGroup().Arg("group").Optional(),
		(*world.World).Count).Returns("integer")
}
