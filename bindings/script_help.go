package bindings

import (
	"io"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
)

const referenceHeading = "# Reference\n\n" +
	"Everything that a script can use beyond Lua 5.1. `help(name)` and `simsh doc NAME` give the same text.\n" +
	"Units are SI, angles are radians, y is up, and indices start at 1.\n\n" +
	"<!-- Generated from the declarations in bindings/ by: go test ./bindings -update -->\n\n"

func declareHelp(w *Workbench) {
	globals := w.namespace("").Doc("simsh runs Lua 5.1 with the additions below. Units are SI, angles are radians, and y is up. " +
		`Ask about any of them by name or by value: help("sim.world"), help(plot), help(ball).`)
	subject := declare.Any.Described("a name in quotes, a function, a namespace or an object").Suggesting(w.registry.HelpNames)
	declare.Func1(globals, "help", "Describes a function, a namespace, an object or a topic. With nothing, gives an overview.",
		declare.Rest(subject, "subject"), func(subjects []glua.LValue) (any, error) {
			if len(subjects) == 0 {
				subjects = append(subjects, glua.LString(""))
			}
			for _, subject := range subjects {
				if subject == glua.LNil {
					return nil, declare.Errorf(`that is nil; put a name in quotes, as in help("rk4"), or ask for help()`)
				}
				text, err := w.registry.HelpOn(subject)
				if err != nil {
					return nil, err
				}
				if _, err := io.WriteString(w.options.Stdout, text); err != nil {
					return nil, err
				}
			}
			return nil, nil
		}).Example(`help(vec.polar)`)
}

// Help is the text of help(name), with a final newline. The name "" gives an overview.
func (w *Workbench) Help(name string) (string, error) { return w.registry.Help(name) }

// Stubs is a definition file for lua-language-server.
func (w *Workbench) Stubs() string { return w.registry.Stubs() }

// Reference is the text of docs/reference.md.
func (w *Workbench) Reference() string { return referenceHeading + w.registry.Reference() }

// Listing is what scripts can rely on, one fact a line, for comparing releases.
func (w *Workbench) Listing() []string { return w.registry.Listing() }

// Complete lists the whole names that could replace prefix, the unfinished word before the cursor.
// It runs no script code.
func (w *Workbench) Complete(textBeforeCursor string) (prefix string, candidates []string) {
	return w.registry.Complete(textBeforeCursor)
}

// Pages is the help on every name.
func (w *Workbench) Pages() []declare.Page { return w.registry.Pages() }

// PageAt is the help on the name that ends a text. It runs no script code.
func (w *Workbench) PageAt(text string) (_ declare.Page, found bool) { return w.registry.PageAt(text) }

// HelpAt describes the name at a cursor between two texts, or else the call around it. It is "" if nothing is known, and runs no script code.
func (w *Workbench) HelpAt(before, after string) string { return w.registry.HelpAt(before, after) }
