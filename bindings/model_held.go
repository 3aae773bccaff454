package bindings

import (
	"fmt"
	"reflect"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// heldFunction is a script's function that a model keeps, as a force or a callback.
type heldFunction struct {
	fn   **glua.LFunction // the variable from which the model's code reads it
	role string           // such as "a force"
	part handle           // nil for one that lasts as long as its model
	// install, if not nil, follows a change of that variable.
	install func() error
	// purpose, if not "", is the same for two parts of which the second may be meant to take the place of the first.
	purpose string
	entry   int // of the prompt, that added it
}

// hold notes a function that a model has been given, if a later entry could redefine it.
func (w *Workbench) hold(m model, held heldFunction) {
	if !w.host.MayPrompt() {
		return
	}
	held.entry = w.host.Entries()
	list, _ := m.Core().Functions.([]heldFunction)
	if len(list) == cap(list) { // Callbacks may set timers without end.
		list = slices.DeleteFunc(list, heldFunction.isGone)
		list = slices.Grow(list, len(list))
	}
	m.Core().Functions = append(list, held)
}

// holdCallback is hold for the only function of a part, which needs no compiling.
func (w *Workbench) holdCallback(m model, part handle, fn **glua.LFunction, role string) {
	w.hold(m, heldFunction{fn: fn, role: role, part: part, purpose: role})
}

// purposeOf is that of a part for some bodies.
func (w *Workbench) purposeOf(role string, on world.Selection) string {
	if !w.host.MayPrompt() {
		return ""
	}
	bodies, _ := on.Bodies()
	return fmt.Sprint(role, on.Group(), bodies)
}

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

// namedModels lists the models that an entry can reach, in a variable or in a table that is in one. Any other has been thrown away.
func (w *Workbench) namedModels() (models []declare.Named[model]) {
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

// nameOf is how an entry can write a model, or else a fallback.
func (w *Workbench) nameOf(m model, fallback string) string {
	for _, named := range w.namedModels() {
		if named.Value == m {
			return named.Name
		}
	}
	return fallback
}
