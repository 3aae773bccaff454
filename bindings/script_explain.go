package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
)

func declareExplain(w *Workbench) {
	declare.Func1(w.namespace("sim"), "explain", "Returns whether a function has run wholly compiled, which is many times faster, and if not, the line and the reason. "+
		"A force, rate, noise, propensity, map, rule, or function that `record` or `when` reads counts only if it was compiled as a batch, "+
		"which is the fastest way and needs it to have no side effects. Compiling never changes a result.", declare.Callback("function").Arg("fn"),
		func(fn *glua.LFunction) (any, error) {
			if compiled, why := w.compiler.Explain(fn); !compiled {
				return declare.Results{false, why}, nil
			}
			return true, nil
		}).Returns("boolean", "string?").Example(`
		local world, calls = sim.world{}, 0
		world:body{ pos = vec(1, 0) }
		local function pull(b) return -b.pos end
		local function counted(b) calls = calls + 1; return -b.vel end
		world:force(pull)
		world:force(counted)
		world:step()
		print(sim.explain(pull))
		print(sim.explain(counted))`)
}
