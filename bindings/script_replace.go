package bindings

import (
	"cmp"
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
		"gives the new one to the models, integrators and buttons that still have the old. It returns the number of places that it changed.", name.Arg("name"),
		func(name string) (any, error) {
			if w.host.Lookup(name) == glua.LNil && w.host.MayPrompt() {
				return nil, declare.Errorf("there is no variable %q%s", name, declare.Hint(name, w.host.Variables()))
			}
			w.host.NoteRedefinitions()
			replaced := 0
			for _, use := range w.staleUses(w.holders(), name) {
				if use.remedy != "" {
					w.warnOfStaleUse(name, use, 1)
					continue
				}
				if err := use.update(); err != nil {
					return nil, err
				}
				replaced++
			}
			return replaced, nil
		}).Returns("integer").Example(`
		function drag(b) return -0.5 * b.vel end
		print(sim.replace("drag"))`)
}

// staleUse is a held function that is, or that uses, an earlier definition of a name.
type staleUse struct {
	holder string
	heldFunction
	isDirect bool // it has the old function itself, and not one that uses the old meaning
	hasBoth  bool // it has the new function too, for the same purpose
	update   func() error
}

func (w *Workbench) staleUses(holders []declare.Named[[]heldFunction], name string) (uses []staleUse) {
	earlier := w.host.Earlier(name)
	present, _ := w.host.Lookup(name).(*glua.LFunction)
	for _, holder := range holders {
		hasPresent := map[string]bool{} // by purpose
		for _, held := range holder.Value {
			if *held.fn == present && held.purpose != "" {
				hasPresent[held.purpose] = true
			}
		}
		for _, held := range holder.Value {
			use := staleUse{holder: holder.Name, heldFunction: held, isDirect: earlier.Is(*held.fn)}
			use.hasBoth = use.isDirect && hasPresent[held.purpose]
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
					return held.replace(*held.fn) // The model may have cached its results.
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
	holders := w.holders()
	for _, name := range names {
		uses := w.staleUses(holders, name)
		if len(uses) == 0 {
			w.warnOfStaleFunction(name)
			continue
		}
		// A function that acts twice is the worst case, so the warning is about that if there is one.
		worst := max(slices.IndexFunc(uses, func(use staleUse) bool { return use.hasBoth }), 0)
		w.warnOfStaleUse(name, uses[worst], len(uses))
	}
}

// warnOfStaleUse describes one of so many places that have the earlier definition.
func (w *Workbench) warnOfStaleUse(name string, use staleUse, places int) {
	role := use.role
	if places > 1 {
		role += fmt.Sprintf(" (one of %d places)", places)
	}
	remedy := cmp.Or(use.remedy, fmt.Sprintf("type sim.replace(%q)", name))
	switch {
	case use.hasBoth:
		w.warn("%s now has both the earlier %s and the new, each as %s; to drop the earlier, %s", use.holder, name, role, remedy)
	case use.isDirect:
		w.warn("%s still has the earlier %s as %s; to give it the new one, %s", use.holder, name, role, remedy)
	default:
		w.warn("%s still uses the earlier %s, in %s; to give it the new one, %s", use.holder, name, role, remedy)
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
