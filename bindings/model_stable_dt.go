package bindings

import "github.com/simsh/simsh/lua/declare"

func declareStableDT(w *Workbench) {
	declare.Method0(w.modelClass(), "stable_dt", "The longest step at which the present integrator is stable near the present state. "+
		"It is `math.huge` if there is no limit or no integrator, and 0 if some motion grows at any step, as an oscillation does under `euler`. "+
		"A stable step may still be too long to be accurate.",
		func(m model) (any, error) {
			longest, err := m.Core().StableDT(w.host.Context())
			return longest, prefixed(err)
		}).Returns("number").Example(`
		local decay = sim.ode{ state = { n = 1 }, rate = function(_, s) return { n = -50 * s.n } end, integrator = "euler" }
		print(decay:stable_dt())`)
}
