package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
)

// Result is a value that a script gave to sim.result: a float64, a string or a bool.
type Result struct {
	Name  string
	Value any
}

func declareResults(w *Workbench) {
	declare.Func2(w.namespace("sim"), "result",
		"Gives results, which become this run's row in the table of `simsh sweep`. Outside a sweep it prints them. "+
			"A later call adds more. In the table, booleans become 1 and 0, and a result that a run does not give is blank.",
		resultsType.Arg("results"), declare.Caller,
		func(results []declare.Named[any], L *glua.LState) (any, error) {
			var shown []string
			for _, result := range results {
				if err := w.addResult(L, Result{result.Name, result.Value}); err != nil {
					return nil, err
				}
				shown = append(shown, result.Name+" = "+w.registry.Format(L, w.registry.Value(result.Value)))
			}
			if w.options.InSweep || len(shown) == 0 {
				return nil, nil
			}
			_, err := fmt.Fprintln(w.options.Stdout, "result  "+strings.Join(shown, ", "))
			return nil, err
		}).Example(`
		local length = sim.param("length", 1)
		sim.result{ period = 2 * math.pi * math.sqrt(length / 9.8) }`)
}

func (w *Workbench) addResult(L *glua.LState, result Result) error {
	if w.options.InSweep {
		isSwept := slices.ContainsFunc(w.options.Set, func(setting Setting) bool { return setting.Name == result.Name })
		if isSwept && w.Param(result.Name) == result.Value {
			return nil // Its column says the same.
		}
		if isSwept || result.Name == "seed" {
			return declare.Errorf("the sweep's table already has a column called %s; give the result another name", result.Name)
		}
	}
	at := slices.IndexFunc(w.results, func(earlier Result) bool { return earlier.Name == result.Name })
	if at < 0 {
		w.results = append(w.results, result)
		return nil
	}
	if w.options.InSweep && w.results[at] != result {
		w.warnAt(L, "sim.result: %s is given more than once, and only the last value is kept; a run makes one row", result.Name)
	}
	w.results[at] = result
	return nil
}

// Results are those that the script has given, in the order in which it first named them.
func (w *Workbench) Results() []Result { return slices.Clone(w.results) }
