package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
)

// maxCases keeps a typo from taking all the memory.
const maxCases = 10_000_000

// cellType is a float64, a string or a bool.
var cellType = declare.OneOf(declare.Loose(declare.AnyNumber), declare.Loose(declare.String), declare.Loose(declare.Boolean)).
	Described("a number, a string or a boolean")

var resultsType = declare.NamedOf(cellType).Described("a table of named results, such as { period = 2.1 }")

// sweep is a sim.sweep in progress.
type sweep struct {
	axes    []declare.Named[[]any]
	repeats int
	seeded  bool // the table has a column of seeds
	results table.Builder
	rows    int
}

func declareSweep(w *Workbench) {
	axis := declare.OneOf(
		declare.Map(arrayObject, func(values []float64) ([]any, error) { return declare.List(values), nil }),
		declare.ListOf(cellType),
	).Where("an array, or a list of one or more numbers, strings or booleans", func(values []any) bool { return len(values) > 0 })
	over := declare.Option("over", declare.NamedOf(axis), "The values of each parameter. The one written last changes fastest.")
	repeats := declare.Option("repeats", declare.Count, "How many times each combination runs. Giving it adds the column `seed`.").Default(1)
	run := declare.Option("run", declare.Callback("fun(p: table): table"),
		"Is called with a table `p` of one value of each parameter, and `p.seed`. It returns the results, such as `{ period = 2.1 }`; one that is left out is missing.").Required()
	reseed := w.host.State().GetField(w.host.State().GetGlobal("math"), "randomseed")

	declare.Func2(w.namespace("sim"), "sweep",
		"Calls `run` for every combination of some parameters, and gives a table of them and of the results, in the order written. "+
			"Each call has its own seed, and starts as after `math.randomseed(p.seed)`. The models that it makes take their seeds from that. "+
			"Booleans become 1 and 0.",
		declare.Options(over, repeats, run).Arg("options"), declare.Caller,
		func(given *declare.Given, L *glua.LState) (any, error) {
			if len(over.Of(given)) == 0 && !repeats.In(given) {
				return nil, declare.Errorf("there is nothing to vary; give over = { k = { 1, 2, 3 } }, or repeats")
			}
			s := &sweep{axes: over.Of(given), repeats: repeats.Of(given), seeded: repeats.In(given)}
			if err := w.runSweep(s, run.Of(given), reseed); err != nil {
				return nil, err
			}
			if s.repeatsAgree() {
				w.warnAt(L, "sim.sweep: every repeat gave the same results. If run resets a model made outside it, set model.seed = p.seed")
			}
			for _, name := range s.results.Mixed() {
				w.warnAt(L, "sim.sweep: %s is text in one case and a number in another, so its whole column is text; "+
					"leave out a result that is missing", name)
			}
			return &s.results.Table, nil
		}).Returns("Table").Example(`
		print(sim.sweep{
		  over = { speed = { 10, 20 }, angle = { 30, 45, 60 } },
		  run = function(p) return { range = p.speed ^ 2 * math.sin(math.rad(2 * p.angle)) / 9.8 } end,
		})`)
}

func (w *Workbench) runSweep(s *sweep, run *glua.LFunction, reseed glua.LValue) error {
	cases := float64(s.repeats)
	for _, axis := range s.axes {
		cases *= float64(len(axis.Value))
		if axis.Name == "seed" && s.seeded {
			return declare.Errorf("repeats gives each run a seed, so over cannot have one too; leave out one of them")
		}
	}
	if cases > maxCases {
		return declare.Errorf("that is %.3g runs, and the most is %d; use fewer values", cases, maxCases)
	}
	// Drawn first, so that what one case draws does not change the seed of the next.
	seeds := make([]uint64, int(cases))
	for i := range seeds {
		seeds[i] = w.host.NextSeed()
	}
	defer w.host.UseRandom(w.host.UseRandom(nil))

	// The progress of a run within a case is scaled to that case's share of the whole.
	if progress := w.options.Progress; progress != nil {
		w.options.Progress = func(fraction float64) { progress(min(float64(s.rows)+fraction, cases-0.01) / cases) }
		defer func() { w.options.Progress = progress; progress(1) }()
	}
	for _, seed := range seeds {
		parameters, shown := s.parameters(float64(seed))
		if err := w.runCase(s, parameters, shown, run, reseed); err != nil {
			return w.addCaseToError(err, parameters[:shown])
		}
		w.endProgress()
		s.rows++
	}
	return nil
}

// parameters are those of the next case. The first shown of them go into the table.
func (s *sweep) parameters(seed float64) (parameters declare.Record, shown int) {
	rest := s.rows / s.repeats
	for _, axis := range slices.Backward(s.axes) {
		parameters = append(parameters, declare.Named[any]{Name: axis.Name, Value: axis.Value[rest%len(axis.Value)]})
		rest /= len(axis.Value)
	}
	slices.Reverse(parameters)
	if !slices.ContainsFunc(parameters, isSeed) {
		parameters = append(parameters, declare.Named[any]{Name: "seed", Value: seed})
	}
	if s.seeded {
		return parameters, len(parameters)
	}
	return parameters, len(s.axes)
}

func isSeed(parameter declare.Named[any]) bool { return parameter.Name == "seed" }

func (w *Workbench) runCase(s *sweep, parameters declare.Record, shown int, run *glua.LFunction, reseed glua.LValue) error {
	if _, err := w.host.Call(reseed, w.registry.Value(parameters[slices.IndexFunc(parameters, isSeed)].Value)); err != nil {
		return err
	}
	results, err := callFor(w, resultsType, "the result of run", run, w.registry.Value(parameters))
	if err != nil {
		return err
	}
	cells := slices.Clone(parameters[:shown])
	for _, result := range results {
		switch at := slices.IndexFunc(cells, func(cell declare.Named[any]) bool { return cell.Name == result.Name }); {
		case at < 0:
			cells = append(cells, result)
		case cells[at].Value != result.Value:
			return w.host.Blame(run, fmt.Errorf("the result %s has the name of a parameter; give it another", result.Name))
		}
	}
	for _, cell := range cells {
		s.results.Set(cell.Name, cell.Value)
	}
	s.results.EndRow()
	return nil
}

// addCaseToError adds to a script's error the case in which it arose.
func (w *Workbench) addCaseToError(err error, parameters declare.Record) error {
	if endsScript(err) {
		return err
	}
	names := xslices.Map(parameters, func(p declare.Named[any]) string { return p.Name + " = " + w.describe(p.Value) })
	return declare.Errorf("in the case %s: %v", strings.Join(names, ", "), err)
}

// repeatsAgree reports whether there are repeats, and no result differs among those of any combination.
func (s *sweep) repeatsAgree() bool {
	if s.repeats == 1 {
		return false
	}
	results := s.results.Columns[len(s.axes)+1:]
	for _, column := range results {
		for row := range s.rows {
			first := row - row%s.repeats
			if column.Text != nil && column.Text[row] != column.Text[first] || column.Text == nil && column.Numbers[row] != column.Numbers[first] {
				return false
			}
		}
	}
	return len(results) > 0
}
