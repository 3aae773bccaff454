package bindings

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareAttach(w *Workbench) {
	inheritHandle(w, declare.NewClass[*engine.Attachment](w.registry, "Attachment", "Keeps one model in step with another. Made by `attach`.")).
		Print(func(a *engine.Attachment) string { return "Attachment: a model at " + modelSummary(a.Model()) })
	const corner = "For a grid or a field in a world: the %s corner of the region that it covers."
	low := declare.Option("min", vecType, fmt.Sprintf(corner, "bottom left")).Unit("m").DefaultText("that of the bounds")
	high := declare.Option("max", vecType, fmt.Sprintf(corner, "top right")).Unit("m").DefaultText("that of the bounds")

	declare.Method2(w.modelClass(), "attach",
		"Makes another model a part of this one, which then advances, resets, studies and saves it. In each frame, before `postprocess_frame`, "+
			"an attached grid, field or map takes one frame, and any other model runs for the length of this one's frame. "+
			"In a world a grid or a field covers a region, with its first row at the top, and is drawn under the bodies.",
		declare.Instance[model]("Model").Described("a model, such as a grid").Arg("other"), declare.Options(low, high).Arg("options"),
		func(m, other model, given *declare.Given) (any, error) {
			var region *agent.Region
			if low.In(given) != high.In(given) {
				return nil, declare.Errorf("give both min and max, or neither to cover the world's bounds")
			} else if low.In(given) {
				region = &agent.Region{Min: low.Of(given), Max: high.Of(given)}
			}
			attachment, err := w.attach(m, other, region)
			return attachment, prefixed(err)
		}).Returns("Attachment").Example(`
		local world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(20, 10), mode = "wrap" } }
		local scent = sim.field{ width = 40, height = 20, diffusion = 0.2 }
		world:attach(scent)
		local ant = world:body{ pos = vec(2, 5), vel = vec(0.5, 0) }
		world:on("update", function() scent:add(ant, 1) end)
		world:step(20)
		print(scent:sum(), scent:gradient(vec(7, 6)))`)
}

func (w *Workbench) attach(m, other model, region *agent.Region) (_ *engine.Attachment, err error) {
	var patches *agent.Patches
	host, isWorld := m.(*world.World)
	cells, isLattice := other.(lattice)
	switch {
	case isWorld && isLattice:
		if patches, err = agent.NewPatches(host, cells.cells().Grid, region); err != nil {
			return nil, err
		}
	case region != nil:
		return nil, errors.New("min and max place a grid or a field in a world; for these models leave them out")
	}
	attachment, err := m.Core().Attach(other.Core())
	if err != nil {
		return nil, err
	}
	if isLattice {
		cells.cells().patches = patches
	}
	if w.live.Latest == other {
		w.live.Latest = m
	}
	if other.Core().Frames() > 0 && m.Core().Frames() == 0 {
		w.warnIn(w.where(), "the attached model has already run to t = %.10g, and reset or a study will take it back "+
			"to its own start, not to this state; to repeat the run, attach it before it runs", other.Core().Time())
	}
	return attachment, nil
}

// modelOf finds the model that holds a core, by way of its Lua value. That exists for any model that a script has made.
func modelOf(core *engine.Model) model { return core.Wrapper.(*glua.LUserData).Value.(model) }
