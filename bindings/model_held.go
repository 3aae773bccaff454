package bindings

import (
	"fmt"
	"reflect"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// heldFunction is a script's function that a model keeps, such as a force or a callback. They are listed so that the prompt
// can warn when one is redefined, and sim.replace can put the new one in its place.
type heldFunction struct {
	fn   **glua.LFunction // the variable from which the model's code reads it
	role string           // such as "a force"
	part handle           // nil for one that lasts as long as its model
	// install, if not nil, is called after that variable has changed, for example to compile the new function.
	install func() error
	// remedy, if not "", says that the function cannot be replaced, and what the user must do instead.
	remedy string
	// purpose, if not "", marks duplicates: of two parts with the same purpose, the later was probably meant to replace the earlier.
	purpose string
	entry   int // the number of the prompt's entry that added it
}

// hold notes the functions of a part of a model, if a later entry could redefine them. The part is nil for the model's own.
func (w *Workbench) hold(m model, part handle, functions ...heldFunction) {
	if !w.host.MayPrompt() {
		return
	}
	list, _ := m.Core().Functions.([]heldFunction)
	if len(list)+len(functions) > cap(list) { // Drop removed parts before the list grows, since callbacks may set timers without end.
		list = slices.DeleteFunc(list, heldFunction.isGone)
		list = slices.Grow(list, len(list))
	}
	for _, held := range functions {
		held.part = part
		held.entry = w.host.Entries()
		list = append(list, held)
	}
	m.Core().Functions = list
}

// holdCallback is hold for the only function of a part, which needs no compiling.
func (w *Workbench) holdCallback(m model, part handle, fn **glua.LFunction, role string) {
	w.hold(m, part, heldFunction{fn: fn, role: role, purpose: role})
}

// purposeOf is the purpose of a part that acts on some bodies.
func (w *Workbench) purposeOf(role string, on world.Selection) string {
	if !w.host.MayPrompt() {
		return ""
	}
	bodies, _ := on.Bodies()
	return fmt.Sprint(role, on.Group(), bodies)
}

// isGone reports whether the function's part has been removed for good, so that no reset brings it back.
func (h heldFunction) isGone() bool {
	if f, isForce := h.part.(*world.Force); isForce && f.Handle.Alive() {
		return !f.Alive()
	}
	return h.part != nil && (!h.part.Core().Restorable() || h.part.Core().Transient() && !h.part.Alive())
}

func (h heldFunction) replace(next *glua.LFunction) error {
	before := *h.fn
	*h.fn = next
	if h.install == nil {
		return nil
	}
	err := h.install()
	if err != nil {
		*h.fn = before
	}
	return err
}

// heldBy lists the functions that a model was given for its parts, and those in its own fields and in theirs.
func (w *Workbench) heldBy(m model) []heldFunction {
	list, _ := m.Core().Functions.([]heldFunction)
	list = slices.DeleteFunc(slices.Clone(list), heldFunction.isGone)
	addFields := func(object any, role func(field string) string) {
		for _, field := range w.registry.FunctionFields(object) {
			list = append(list, heldFunction{fn: &field.Function, role: role(field.Name), install: func() error { return field.Set(field.Function) }})
		}
	}
	addFields(m, func(field string) string { return "its " + field })
	if method := m.Core().Integrator(); w.stepFunctions[method] != nil && !slices.Contains(w.integrators, method) {
		// Another integrator has taken its name, so only models still have it.
		list = append(list, heldFunction{fn: w.stepFunctions[method], role: "its integrator's step"})
	}
	if m, isWorld := m.(*world.World); isWorld {
		for _, f := range m.Forces() {
			if wrap := w.forceHandles[reflect.TypeOf(f.Def())]; wrap != nil && f.Def().Flags()&world.Scripted != 0 {
				addFields(wrap(f), func(field string) string { return "a force's " + field })
			}
		}
		for _, b := range m.Bodies() {
			if b.Traits().Motion != nil {
				addFields(b, func(field string) string {
					return fmt.Sprintf("the %s of %v (reset first, or a reset will bring it back)", field, b)
				})
			}
		}
	}
	return list
}

// holders lists all that keeps a script's functions, each under the name that messages use: models, integrators and buttons.
func (w *Workbench) holders() (holders []declare.Named[[]heldFunction]) {
	add := func(name string, held ...heldFunction) {
		holders = append(holders, declare.Named[[]heldFunction]{Name: name, Value: held})
	}
	if w.live.Latest != nil { // Otherwise no model has been made, and the search can be saved.
		for _, m := range w.reachableModels() {
			add(m.Name, w.heldBy(m.Value)...)
		}
	}
	for _, method := range w.integrators {
		if step := w.stepFunctions[method]; step != nil {
			add(fmt.Sprintf("the integrator %q", method.Name), heldFunction{fn: step, role: "its step"})
		}
	}
	for _, b := range w.buttons {
		add(fmt.Sprintf("the button %q", b.name), heldFunction{fn: &b.fn, role: "its function"})
	}
	return holders
}

// reachableModels adds to modelsInVariables those that are attached to them. Any other has been thrown away.
func (w *Workbench) reachableModels() []declare.Named[model] {
	models := w.modelsInVariables()
	for i := 0; i < len(models); i++ { // The list grows, since attachments may be nested.
		for _, attachment := range models[i].Value.Core().Attachments() {
			attached := modelOf(attachment.Model())
			if !slices.ContainsFunc(models, func(m declare.Named[model]) bool { return m.Value == attached }) {
				models = append(models, declare.Named[model]{Name: "a model attached to " + models[i].Name, Value: attached})
			}
		}
	}
	return models
}

// modelsInVariables lists the models that are in a variable, or in a table that is in one, each with the Lua expression for it.
func (w *Workbench) modelsInVariables() (models []declare.Named[model]) {
	const longestSearched = 10000 // A longer list is data, and searching it would slow the prompt.
	seen := map[model]bool{}
	add := func(name func() string, value glua.LValue) {
		wrapper, _ := value.(*glua.LUserData)
		if wrapper == nil {
			return
		}
		if m, isModel := wrapper.Value.(model); isModel && m.Core().Wrapper == any(wrapper) && !seen[m] {
			seen[m] = true
			models = append(models, declare.Named[model]{Name: name(), Value: m})
		}
	}
	variables := w.host.Variables()
	for _, name := range variables {
		add(func() string { return name }, w.host.Lookup(name))
	}
	for _, name := range variables {
		if table, isTable := w.host.Lookup(name).(*glua.LTable); isTable && name != "_G" && table.Len() <= longestSearched {
			for key, value := range declare.Pairs(table) {
				add(func() string { return fmt.Sprintf("%s[%s]", name, w.registry.Describe(key)) }, value)
			}
		}
	}
	return models
}
