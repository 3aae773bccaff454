package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
)

func declareHold(w *Workbench, models *declare.Class[*pdeModel]) {
	class := inheritHandle(w, declare.NewClass[*pde.Hold](w.registry, "Hold", "A variable that `hold` has fixed in a region.")).
		Print(func(h *pde.Hold) string {
			return fmt.Sprintf("Hold of %s at %s", h.Name(), english.Count(h.Nodes(), "node"))
		})
	declare.Field(class, "value", declare.OrNil(declare.Number), "What the variable is held at, or nil if that is a function.",
		func(h *pde.Hold) *float64 {
			if h.Value().Func != nil {
				return nil
			}
			return new(h.Value().Constant)
		},
		func(h *pde.Hold, value *float64) error {
			if value == nil {
				return declare.Errorf("a hold needs a value; to let the region go, call remove()")
			}
			return h.SetValue(*value)
		})
	declare.Method0(class, "remove", "Frees the region, which then evolves from the values at which it was held; if a callback does so, only until the next `reset`.",
		func(h *pde.Hold) (any, error) { return nil, h.Release() }).EvenRemoved()

	declare.Method3(models, "hold", "Fixes a variable at the nodes for which `inside(x, y)` is true: an electrode, an obstacle. "+
		"The value is a number or a function of `(t, x, y)`. It overrides the boundary and any earlier hold.",
		declare.String.Arg("name"), timedSourceType.Arg("value"), declare.Callback("fun(x: number, y: number): boolean").Arg("inside"),
		func(m *pdeModel, name string, value any, inside *glua.LFunction) (any, error) {
			variable, err := m.variable(name)
			if err != nil {
				return nil, err
			}
			source, held := m.source("the held "+name, value, true)
			hold, err := m.Hold(variable, source, m.region(inside))
			if err != nil {
				return nil, prefixed(err)
			}
			// The engine has already turned the region into a list of nodes.
			region := heldFunction{fn: &inside, role: "the region of a hold", remedy: "remove that hold, and call hold again"}
			w.hold(m, hold, append(held, region)...)
			return hold, nil
		}).Returns("Hold").Example(`
		local rod = sim.pde{
		  x = { 0, 1 }, cells = 10, state = { u = 0 }, boundary = { u = 0 }, rate = function(_, p) return { u = p.u_xx } end,
		}
		rod:hold("u", 100, function(x) return math.abs(x - 0.5) < 0.01 end)
		rod:steady()
		print(rod:value("u", 0.25))`)
}

// region refuses a number, since Lua would take even 0 for true.
func (m *pdeModel) region(fn *glua.LFunction) func(x, y float64) (bool, error) {
	return func(x, y float64) (bool, error) {
		result, err := m.callAt(fn, []glua.LValue{glua.LNumber(x), glua.LNumber(y)}[:m.Grid.Dims()])
		if err == nil && result != glua.LNil && result.Type() != glua.LTBool {
			err = m.w.host.Blame(fn, fmt.Errorf("a region's function must return true or false, not %s; compare it, as in x < 0.5",
				m.w.registry.Describe(result)))
		}
		return err == nil && glua.LVAsBool(result), err
	}
}
