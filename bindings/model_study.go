package bindings

import (
	"math"
	"strconv"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// readingType lets NaN through, for the study to explain.
var readingType = declare.OneOf(
	declare.Map(declare.AnyNumber, func(x float64) (study.Reading, error) { return study.Number(x), nil }),
	declare.Map(anyVec, func(v vec.Vec3) (study.Reading, error) { return study.Vector(v), nil }),
).Described("a number or a vec")

func declareStudies(w *Workbench) {
	measure := declare.Option("measure",
		declare.Callback("fun(m: any): number|Vec").Described("a function, such as function() return ball.y end"),
		"Returns the number or vec whose error is measured, such as a body's position.").Required()
	duration := declare.Option("duration", declare.Positive, "The length of each run.").Unit("s").Required()
	exact := declare.Option("exact",
		declare.Callback("fun(t: number): number|Vec").Described("a function of the time, such as function(t) return -4.9 * t ^ 2 end"),
		"What `measure` should give at a time.").DefaultText("the result of a much more accurate run")
	integrators := declare.Option("integrators", declare.ListOf(w.integratorType()).
		Where(`a list of one or more integrators, such as { "euler", "rk4" }`, func(list []*integrate.Method) bool { return len(list) > 0 }),
		"The methods to try.").
		DefaultText("euler, semi_implicit_euler, verlet, rk4 and the model's own; midpoint in place of semi_implicit_euler and verlet if those cannot be used; " +
			"with noise, euler and milstein")
	dts := declare.Option("dts",
		arrayType.Where("a list of two or more steps, such as { 0.1, 0.05, 0.025 }", func(dts []float64) bool { return len(dts) > 1 }),
		"The values of `dt` to try. They need not divide the duration.").Unit("s").DefaultText("six halvings, from about 8 times the model's dt")
	repeats := declare.Option("repeats", declare.IntegerBetween(2, study.MaxRepeats), "The number of Brownian paths, for an equation with `noise`.").
		DefaultText(strconv.Itoa(study.DefaultRepeats))

	spec := func(m model, given *declare.Given) study.Spec {
		s := study.Spec{Duration: duration.Of(given), Progress: w.options.Progress}
		read := measure.Of(given)
		arguments := []glua.LValue{w.registry.Value(m)}
		s.Measure = func() (study.Reading, error) {
			return callInModel(w, m, readingType, "the result of measure", read, arguments...)
		}
		if fn, ok := exact.Lookup(given); ok {
			s.Exact = func(t float64) (study.Reading, error) {
				return callFor(w, readingType, "the result of exact", fn, glua.LNumber(t))
			}
		}
		return s
	}
	const reruns = " It reruns the model from the start, and leaves it reset with its settings as they were."
	class := w.modelClass()

	declare.Method1(class, "compare", "Finds the error of several integrators at the model's `dt`."+reruns,
		declare.Options(measure, duration, exact, integrators).Arg("options"), func(m model, given *declare.Given) (any, error) {
			return study.Compare(w.host.Context(), m.Core(), spec(m, given), integrators.Of(given)...)
		}).Returns("Comparison").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), dt = 0.1 }
		local ball = world:body{}
		print(world:compare{ measure = function() return ball.y end, exact = function(t) return -4.9 * t ^ 2 end, duration = 2 })`)
	declare.Method1(class, "convergence", "Finds how fast each integrator's largest error falls with the step. "+
		"An adaptive one is run at a range of tolerances instead. With `noise` it finds the strong order, "+
		"from the mean of that error over Brownian paths."+reruns,
		declare.Options(measure, duration, exact, integrators, dts, studyCells, repeats).Arg("options"), func(m model, given *declare.Given) (any, error) {
			s := spec(m, given)
			s.Repeats = repeats.Of(given)
			if grids, ok := studyCells.Lookup(given); ok {
				return w.convergeInSpace(m, s, grids, dts.Of(given), integrators.Of(given))
			}
			return study.Converge(w.host.Context(), m.Core(), s, dts.Of(given), integrators.Of(given)...)
		}).Returns("Convergence|GridConvergence").Example(`
		local decay = sim.ode{ state = { n = 1 }, rate = function(_, s) return { n = -s.n } end }
		print(decay:convergence{ measure = function() return decay.state.n end, duration = 2 })`)
	declare.Method1(class, "trust", "Estimates the numerical error of a run with the model's present settings, and so how many digits can be trusted."+reruns,
		declare.Options(measure, duration).Arg("options"), func(m model, given *declare.Given) (any, error) {
			if pdes := pdesOf(m); len(pdes) > 0 {
				return study.CheckGrid(w.host.Context(), m.Core(), pdes, spec(m, given))
			}
			return study.Check(w.host.Context(), m.Core(), spec(m, given))
		}).Returns("Trust|GridTrust").Example(`
		local decay = sim.ode{ state = { n = 1 }, rate = function(_, s) return { n = -s.n } end, integrator = "euler" }
		print(decay:trust{ measure = function() return decay.state.n end, duration = 2 })`)

	declareComparison(w)
	declareConvergence(w)
	declareTrust(w)
}

type studyResult interface {
	String() string
	Table() *table.Table
}

// studyResultClass declares what the results of all studies have.
func studyResultClass[T studyResult](w *Workbench, name, doc, tableDoc string, report func(T) study.Report) *declare.Class[T] {
	class := declare.NewClass[T](w.registry, name, doc+" It prints as a table.").Print(T.String).ReadOnly("run the study again")
	declare.Query0(class, "table", tableDoc, T.Table).Returns("Table")
	declare.Getter(class, "notes", declare.ListOf(declare.String), "Warnings and remarks about the result.",
		func(r T) []string { return report(r).Notes })
	return class
}

// byIntegrator is a Lua table of a value for each row, which also answers to the aliases of the rows' methods.
func byIntegrator[T any](w *Workbench, rows []T, entry func(T) (*integrate.Method, any)) *glua.LTable {
	L := w.host.State()
	values, aliases, meta := L.NewTable(), L.NewTable(), L.NewTable()
	for _, row := range rows {
		method, value := entry(row)
		values.RawSetString(method.Name, w.registry.Value(value))
		for _, alias := range method.Aliases {
			aliases.RawSetString(alias, w.registry.Value(value))
		}
	}
	meta.RawSetString("__index", aliases)
	values.Metatable = meta
	return values
}

// numberOrNil is nil for NaN, as a value for a table. unlessNaN is the same for a field.
func numberOrNil(x float64) any {
	if math.IsNaN(x) {
		return nil
	}
	return x
}

func unlessNaN(x float64) *float64 {
	if math.IsNaN(x) {
		return nil
	}
	return &x
}

func declareComparison(w *Workbench) {
	class := studyResultClass(w, "Comparison", "The result of `compare`.",
		"A row for each `integrator`: its largest `error`, `final_error`, `evaluations` and a `remark`.",
		func(c *study.Comparison) study.Report { return c.Report })
	declare.Getter(class, "errors", declare.Table, "The largest error of each integrator, by name; `math.huge` if it blew up.",
		func(c *study.Comparison) *glua.LTable {
			return byIntegrator(w, c.Trials, func(t study.Trial) (*integrate.Method, any) { return t.Method, t.Error })
		})
	log := declare.Option("error_log", declare.Boolean, "Makes the error's axis a log axis.").DefaultText("if the errors span decades")
	declare.Method1(class, "plot", "Above, the measure against time, or for a vec its path. Below, the errors.",
		studyFigureOptions(w, errorLabel, timeLabel, log).Arg("options"), func(c *study.Comparison, given *declare.Given) (any, error) {
			return picture.Comparison(c, givenOr(log, given, picture.SpansDecades(c.Trials)), readStudyOptions(given))
		}).Returns("Figure")
}

func declareConvergence(w *Workbench) {
	class := studyResultClass(w, "Convergence", "The result of `convergence`.",
		"A row for each run: `integrator`, `dt`, `rtol` if one is adaptive, the largest `error`, its `sem` if there is noise, "+
			"`evaluations` and a `remark`.",
		func(c *study.Convergence) study.Report { return c.Report })
	declare.Getter(class, "orders", declare.Table,
		"The fitted order of each integrator, by name; nil if it is exact or no order can be fitted.",
		func(c *study.Convergence) *glua.LTable {
			return byIntegrator(w, c.Series, func(s study.Series) (*integrate.Method, any) { return s.Method, numberOrNil(s.Order) })
		})
	declare.Getter(class, "verdicts", declare.Table, "What each integrator's order means, or why it has none, by name.",
		func(c *study.Convergence) *glua.LTable {
			return byIntegrator(w, c.Series, func(s study.Series) (*integrate.Method, any) { return s.Method, s.Verdict })
		})
	options := studyFigureOptions(w)
	declare.Method2(class, "plot",
		"The error against the step, or with `\"cost\"` against the number of evaluations, on log axes. The options may also come first.",
		declare.OneOf(declare.Loose(declare.Choice("step", "cost")), declare.Loose(options)).Arg("against").Optional(), options.Arg("options"),
		func(c *study.Convergence, against any, given *declare.Given) (any, error) {
			if first, ok := against.(*declare.Given); ok {
				given = first
			}
			return picture.Convergence(c, against == "cost", readStudyOptions(given))
		}).Returns("Figure")
}

func declareTrust(w *Workbench) {
	class := studyResultClass(w, "Trust", "The result of `trust`.",
		"A row for each run: its settings, its last `value` (or `x`, `y` and `z`), and its `difference` from the first.",
		func(t *study.Trust) study.Report { return t.Report })
	declare.Getter(class, "digits", declare.Integer, "How many significant digits of the measure can be trusted at the end.",
		func(t *study.Trust) int { return t.Digits })
	declare.Getter(class, "error", declare.AnyNumber, "About how far off the measure is at the end; `math.huge` if nothing bounds it.",
		func(t *study.Trust) float64 { return t.Error })
	declare.Getter(class, "horizon", declare.OrNil(declare.Number),
		"The time at which the runs first differ by 1% of the measure's range, or nil if they never do.",
		func(t *study.Trust) *float64 { return unlessNaN(t.Horizon) }).Unit("s")
	declare.Getter(class, "verdict", declare.String, "The result in words.", func(t *study.Trust) string { return t.Verdict })
	declare.Method1(class, "plot", "Above, the run and the most accurate rerun. Below, how far each run is from that one.",
		studyFigureOptions(w, errorLabel, timeLabel).Arg("options"),
		func(t *study.Trust, given *declare.Given) (any, error) {
			return picture.Trust(t, readStudyOptions(given))
		}).Returns("Figure")
}

var (
	errorLabel = declare.Option("error_label", textType, "The name of the lower panel's y axis.")
	timeLabel  = declare.Option("time_label", textType, "The name of the time axis when the upper panel shows a path, since `xlabel` then names the path's axis.")
)

// studyFigureOptions are a figure's own and some more.
func studyFigureOptions(w *Workbench, more ...declare.Entry) declare.Type[*declare.Given] {
	return declare.Options(append(more, declare.ClassOf[*plots.Figure](w.registry))...)
}

func readStudyOptions(given *declare.Given) picture.StudyOptions {
	return picture.StudyOptions{
		Style:      func(f *plots.Figure) error { return given.Apply(f) },
		ErrorLabel: errorLabel.Of(given), TimeLabel: timeLabel.Of(given),
	}
}
