package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Phase is a point in a model's life at which hooks run.
type Phase int

// The phases, in order. The three in the middle come round once a frame, with the physics after Update.
// Init and Finish come once, and the others once for each run between resets.
const (
	Init Phase = iota
	InitializeSimulation
	PreprocessSimulation
	PreprocessFrame
	Update
	PostprocessFrame
	PostprocessSimulation
	CleanupSimulation
	Finish
	PhaseCount
)

// String is the phase's name in scripts.
func (p Phase) String() string {
	return [...]string{
		"init", "initialize_simulation", "preprocess_simulation", "preprocess_frame", "update",
		"postprocess_frame", "postprocess_simulation", "cleanup_simulation", "finish",
	}[p]
}

// Hooks has a function, or nil, for each phase.
type Hooks [PhaseCount]func() error

// Module is hooks that belong together. In each phase a module runs after those that it requires and
// otherwise in the order of adding; CleanupSimulation and Finish go the other way.
type Module struct {
	Handle
	// Stored is the settings of the module's owner, for a checkpoint, or nil.
	Stored Stored

	name        string
	requires    []string
	hooks       Hooks
	due         Phase           // the first opening phase that it has yet to run
	nextAttempt [PhaseCount]int // the lifecycle's frameAttempt at which each phase may next run
}

// past reports whether the module has had all its opening hooks up to a phase.
func (m *Module) past(phase Phase) bool {
	return m.due > phase || !slices.ContainsFunc(m.hooks[m.due:phase+1], func(hook func() error) bool { return hook != nil })
}

// String gives the module's name and the phases in which it runs.
func (m *Module) String() string {
	var phases []string
	for phase, hook := range m.hooks {
		if hook != nil {
			phases = append(phases, Phase(phase).String())
		}
	}
	return cmp.Or(m.name, "a hook") + ", in " + cmp.Or(strings.Join(phases, ", "), "no phase")
}

// Name is the module's name, which is empty for a lone hook.
func (m *Module) Name() string { return m.name }

// Requires lists the modules that run before this one.
func (m *Module) Requires() []string { return slices.Clone(m.requires) }

// On adds a hook for one phase.
func (m *Model) On(phase Phase, hook func() error) *Module {
	module := &Module{}
	module.hooks[phase] = hook
	m.lifecycle.modules.Add(m, module)
	return module
}

// Use adds a module. Those that it requires may be added later, before the next frame.
func (m *Model) Use(name string, requires []string, hooks Hooks) (*Module, error) {
	if name != "" && findModule(m.lifecycle.modules.Live(), name) != nil {
		return nil, fmt.Errorf("the model already has a module named %q; give this one another name, or remove the first", name)
	}
	module := &Module{name: name, requires: slices.Clone(requires), hooks: hooks}
	m.lifecycle.modules.Add(m, module)
	return module, nil
}

func findModule(modules []*Module, name string) *Module {
	for _, module := range modules {
		if module.name == name && name != "" {
			return module
		}
	}
	return nil
}

// sortModules puts each module after those that it requires. Despite an error it returns them all,
// so that the closing phases can still run.
func sortModules(modules []*Module) (sorted []*Module, err error) {
	placed := make(map[*Module]bool, len(modules))
	var place func(module *Module, waiting []string)
	place = func(module *Module, waiting []string) {
		if placed[module] {
			return
		}
		if start := slices.Index(waiting, module.name); start >= 0 {
			circle := strings.Join(append(waiting[start:], module.name), " requires ")
			err = fmt.Errorf("modules require each other in a cycle: %s; drop one of these requirements", circle)
			return
		}
		for _, name := range module.requires {
			if required := findModule(modules, name); required != nil {
				place(required, append(slices.Clip(waiting), module.name))
			} else {
				err = fmt.Errorf("module %q requires %q, which the model does not have; its modules are: %s",
					module.name, name, moduleNames(modules))
			}
		}
		placed[module] = true
		sorted = append(sorted, module)
	}
	for _, module := range modules {
		place(module, nil)
	}
	return sorted, err
}

func moduleNames(modules []*Module) string {
	var names []string
	for _, module := range modules {
		if module.name != "" {
			names = append(names, module.name)
		}
	}
	return strings.Join(names, ", ")
}
