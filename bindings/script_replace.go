package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

func declareReplace(w *Workbench) {
	w.host.OnRedefine(w.warnOfRedefinitions)
	name := declare.String.Described(`a variable's name in quotes, such as "drag"`).Suggesting(w.host.Variables)
	declare.Func1(w.namespace("sim"), "replace", "For the prompt and notebooks: after a function has been typed again, or a `local` declared again, "+
		"gives the new one to the models that still have the old. It returns the number of places in which they had it.", name.Arg("name"),
		func(name string) (any, error) {
			if w.host.Lookup(name) == glua.LNil && w.host.MayPrompt() {
				return nil, declare.Errorf("there is no variable %q%s", name, declare.Hint(name, w.host.Variables()))
			}
			w.host.NoteRedefinitions()
			uses := w.staleUses(w.namedModels(), name)
			for _, use := range uses {
				if err := use.update(); err != nil {
					return nil, err
				}
			}
			return len(uses), nil
		}).Returns("integer").Example(`
		function drag(b) return -0.5 * b.vel end
		print(sim.replace("drag"))`)
}

// staleUse is a place where a model has what a name used to mean.
type staleUse struct {
	model, role string
	isDirect    bool // it has the old function itself, and not one that uses the old meaning
	hasBoth     bool // it has the new function too, for the same purpose
	update      func() error
}

func (w *Workbench) staleUses(models []declare.Named[model], name string) (uses []staleUse) {
	earlier := w.host.Earlier(name)
	present, _ := w.host.Lookup(name).(*glua.LFunction)
	for _, m := range models {
		all := w.heldBy(m.Value)
		isServed := map[string]bool{} // by the present function
		for _, held := range all {
			if *held.fn == present && held.purpose != "" {
				isServed[held.purpose] = true
			}
		}
		for _, held := range all {
			use := staleUse{model: m.Name, role: held.role, isDirect: earlier.Is(*held.fn)}
			use.hasBoth = use.isDirect && isServed[held.purpose]
			switch updates := earlier.Uses(*held.fn); {
			case use.hasBoth:
				use.update = func() error {
					held.part.Remove()
					return nil
				}
			case use.isDirect:
				use.update = func() error { return held.replace(present) }
			case len(updates) > 0:
				use.update = func() error {
					for _, update := range updates {
						update()
					}
					return held.replace(*held.fn) // The model may have made tables from its results.
				}
			default:
				continue
			}
			uses = append(uses, use)
		}
	}
	return uses
}

func (w *Workbench) warnOfRedefinitions(names []string) {
	var models []declare.Named[model]
	if w.live.Latest != nil {
		models = w.namedModels()
	}
	for _, name := range names {
		uses := w.staleUses(models, name)
		if len(uses) == 0 {
			w.warnOfStaleFunction(name)
			continue
		}
		use := uses[max(slices.IndexFunc(uses, func(use staleUse) bool { return use.hasBoth }), 0)]
		others := ""
		if len(uses) > 1 {
			others = fmt.Sprintf(" (one of %d places)", len(uses))
		}
		switch {
		case use.hasBoth:
			w.warn("%s now has both the earlier %s and the new, each as %s%s; to drop the earlier, type sim.replace(%[2]q)", use.model, name, use.role, others)
		case use.isDirect:
			w.warn("%s still has the earlier %s as %s%s; to give it the new one, type sim.replace(%[2]q)", use.model, name, use.role, others)
		default:
			w.warn("%s still uses the earlier %s, in %s%s; to give it the new one, type sim.replace(%[2]q)", use.model, name, use.role, others)
		}
	}
}

// warnOfStaleFunction is for a function that no model has, as when a notebook's cell of constants is edited and run again.
func (w *Workbench) warnOfStaleFunction(name string) {
	earlier := w.host.Earlier(name)
	for _, variable := range w.host.Variables() {
		if fn, isFunction := w.host.Lookup(variable).(*glua.LFunction); isFunction && len(earlier.Uses(fn)) > 0 {
			w.warn("%s still uses the earlier %s; to give it the new one, define %[3]s again", lua.Origin(fn), name, variable)
			return
		}
	}
}
