package bindings

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
)

// phaseNames are the names of the phases, in order.
func phaseNames() (names []string) {
	for phase := range engine.PhaseCount {
		names = append(names, phase.String())
	}
	return names
}

// sharedEvents are what `on` takes for every kind of model.
func sharedEvents() []string { return slices.Concat(phaseNames(), []string{"draw"}, inputEvents) }

var phaseDocs = [engine.PhaseCount]string{
	engine.Init:                  "Runs once, before the first frame. What it sets up is part of the starting state.",
	engine.InitializeSimulation:  "Runs at the start of each run: before the first frame, and again after each reset.",
	engine.PreprocessSimulation:  "Runs next, when every module has been initialised.",
	engine.PreprocessFrame:       "Runs first in each frame, at the frame's starting time.",
	engine.Update:                "Runs just before each frame's physics.",
	engine.PostprocessFrame:      "Runs after each frame's physics, before the recordings.",
	engine.PostprocessSimulation: "Runs when a run is closed by `reset` or `finish`, unless the script has failed.",
	engine.CleanupSimulation:     "Runs next, in reverse order, and also after an error or an interrupt.",
	engine.Finish:                "Runs once at the very end, in reverse order, and also after an error or an interrupt.",
}

func declareLifecycle(w *Workbench) {
	handles := declare.NewClass[handle](w.registry, "Handle", "A part of a model that can be removed.").
		Identity(func(h handle) *any { return h.Core().Wrapper() })
	declare.Method0(handles, "remove", "Takes it out of its model; if a callback does so, only until the next `reset`. It may be called from inside a callback.",
		func(h handle) (any, error) {
			if err := h.Core().CheckNotDrawing(); err != nil {
				return nil, err
			}
			h.Remove()
			return nil, nil
		}).EvenRemoved()
	declare.Getter(handles, "alive", declare.Boolean, "Whether it is still in its model.", handle.Alive).EvenRemoved()

	modules := inheritHandle(w, declare.NewClass[*engine.Module](w.registry, "Module", "Hooks added by `use` or `on`.")).
		ReadOnly("remove this module and add another").
		Print(func(module *engine.Module) string { return "Module: " + module.String() })
	name := declare.Getter(modules, "name", declare.String, "What other modules call it.", (*engine.Module).Name)
	requires := declare.Getter(modules, "requires", declare.ListOf(declare.String), "The modules that run before it in each phase.",
		(*engine.Module).Requires)

	models := w.modelClass()
	hook := declare.Callback("fun(m: any)")
	declare.Method2(models, "on", "Calls `fn(m)` in a phase of the lifecycle; see `use` for the phases. "+
		"For `\"draw\"` it calls `fn(canvas)` whenever the model is pictured; see `Canvas`. "+inputEventsDoc,
		declare.Choice(sharedEvents()...).Arg("phase"), declare.Callback("fun(m: any, body?: Body)").Arg("fn"),
		func(m model, phase string, fn *glua.LFunction) (any, error) {
			return w.onSharedEvent(m, phase, fn), nil
		},
	).Returns("Module|ViewHook")

	var phases [engine.PhaseCount]*declare.Setting[*glua.LFunction]
	entries := []declare.Entry{name, requires}
	for phase := range engine.PhaseCount {
		phases[phase] = declare.Option(phase.String(), hook, phaseDocs[phase])
		entries = append(entries, phases[phase])
	}
	declare.Method1(models, "use", "Adds a module: hooks that belong together, each called as `fn(m)`. "+
		"In each phase a module runs after those that it requires, and otherwise in the order of adding.",
		declare.Options(entries...).Arg("module"),
		func(m model, given *declare.Given) (any, error) {
			var hooks engine.Hooks
			var held []heldFunction
			for phase, option := range phases {
				if fn, ok := option.Lookup(given); ok {
					hooks[phase] = w.hook(m, engine.Phase(phase), &fn)
					held = append(held, heldFunction{fn: &fn, role: "a module's " + engine.Phase(phase).String()})
				}
			}
			module, err := m.Core().Use(name.Of(given), requires.Of(given), hooks)
			if err != nil {
				return nil, err
			}
			w.hold(m, module, held...)
			return module, nil
		}).Returns("Module").Example(`
		local world = sim.world{}
		world:use{
		  name = "counter",
		  initialize_simulation = function(m) m.data.frames = 0 end,
		  postprocess_frame = function(m) m.data.frames = m.data.frames + 1 end,
		  postprocess_simulation = function(m) print(m.data.frames .. " frames") end,
		}
		world:run(1)`)
}

func (w *Workbench) onSharedEvent(m model, name string, fn *glua.LFunction) (part handle) {
	switch {
	case name == "draw":
		part = m.Core().AddViewHook(canvasFunc{&fn})
	case slices.Contains(inputEvents, name):
		part = m.Core().AddViewHook(w.newInputListener(m, name, &fn))
	default:
		phase := engine.Phase(slices.Index(phaseNames(), name))
		part = m.Core().On(phase, w.hook(m, phase, &fn))
	}
	w.holdCallback(m, part, &fn, eventRole(name))
	return part
}

func eventRole(name string) string { return `the callback of on("` + name + `")` }

// hook is a phase's callback. Only a model with a closing hook is kept until the script ends,
// so that a sweep's thousands can be collected.
func (w *Workbench) hook(m model, phase engine.Phase, fn **glua.LFunction) func() error {
	if phase >= engine.PostprocessSimulation {
		w.atFinish(func() error {
			switch {
			case !w.finished && (w.live.Playing() || m.Core().Frames() == 0): // See EndScript.
				return nil
			case w.failed:
				return m.Core().Abandon(w.host.Context())
			}
			return m.Core().Finish(w.host.Context())
		})
	}
	return w.callback(m, fn)
}
