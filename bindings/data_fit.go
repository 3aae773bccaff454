package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/fit"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// fitResult is a fit's result, and what the script called its parts.
type fitResult struct {
	*fit.Result
	start guess
	xName string
}

func declareFits(w *Workbench) {
	y := declare.Option("y", arrayType, "The measurements. A point with a missing value is skipped.").Required()
	start := declare.Option("guess", guessType, "The parameters to find, with the values to start from, such as `{ k = 1, c = 0.1 }`.").
		Required()
	sigma := declare.Option("sigma",
		declare.OneOf(declare.Loose(declare.Positive), declare.Loose(arrayType)).Described("a positive number, or an array or a list of them"),
		"The standard uncertainty of `y`, for all points or for each. It weights the points and sets the size of the errors.").
		DefaultText("the scatter about the model")
	xSigma := declare.Option("xsigma",
		declare.OneOf(declare.Loose(declare.NonNegative), declare.Loose(arrayType)).Described("a number that is 0 or more, or an array or a list of them"),
		"The standard uncertainty of `x`. A point's variance is then sigma² + (slope·xsigma)², where `sigma` is 0 unless given.")
	bounds := declare.Option("bounds", declare.Table, "The lowest and highest value of some parameters, in the form of the guess, "+
		"such as `{ k = { 0, math.huge } }`. The model is never tried outside them.")
	// solve poses the problem that the options describe, and reports on its solution.
	solve := func(L *glua.LState, name, xName string, x, y []float64, given *declare.Given,
		method func(fit.Problem) (*fit.Result, error),
	) (any, error) {
		problem := fitProblem(x, y, start.Of(given))
		problem.Sigma, problem.XSigma = perPoint(sigma.Of(given), len(y)), perPoint(xSigma.Of(given), len(y))
		ranges, err := w.fitBounds(bounds.Of(given), start.Of(given))
		if err != nil {
			return nil, prefixed(err)
		}
		problem.Bounds = ranges
		w.warnOfMissing(L, name, problem.X, problem.Y, problem.Sigma, problem.XSigma)
		result, err := method(problem)
		if own, ok := err.(*fit.Failure); ok { //nolint:errorlint // one inside a script's error belongs to a fit that the script called
			return nil, declare.Errorf("%v", own)
		} else if err != nil {
			return nil, err
		}
		for _, warning := range result.Warnings {
			w.warnIn(w.host.Where(L), "%s: %s", name, warning)
		}
		return &fitResult{result, start.Of(given), xName}, nil
	}
	const outcomeDoc = " It is an error if the search does not converge. " +
		"A parameter that the data cannot determine gives a warning, and its standard error is `math.huge`."

	x := declare.Option("x", arrayType, "The x of each measurement.").Required()
	formula := declare.Option("model", declare.Callback("fun(x: number, p: any): number"),
		"What `y` should be at one `x`, for parameters `p` in the form of the guess.").Required()
	declare.Func2(w.namespace("data"), "fit", "Fits a formula to measurements by least squares."+outcomeDoc,
		declare.Options(x, y, formula, start, sigma, xSigma, bounds).Arg("options"), declare.Caller,
		func(given *declare.Given, L *glua.LState) (any, error) {
			return solve(L, "data.fit", "x", x.Of(given), y.Of(given), given, func(problem fit.Problem) (*fit.Result, error) {
				return fit.Curve(w.host.Context(), problem, w.formula(formula.Of(given), start.Of(given)))
			})
		}).Returns("Fit").Example(`
		print(data.fit{
		  x = { 0, 1, 2, 3, 4 }, y = { 10.1, 6.0, 3.7, 2.2, 1.4 }, guess = { n = 10, tau = 1 },
		  model = function(t, p) return p.n * math.exp(-t / p.tau) end,
		})`)

	times := declare.Option("t", arrayType, "The time of each measurement, counted from the model's start.").Unit("s").Required()
	setup := declare.Option("setup", declare.Callback("fun(p: any)"),
		"Gives the model the parameters `p`. It runs after each reset, so it can set starting values too.").Required()
	readings := declare.Option("y", measuredType,
		"The measurements: numbers, or vecs such as a tracked path. A point with a missing value is skipped.").Required()
	measure := declare.Option("measure", declare.Callback("fun(m: any): number|Vec"), "Reads from the model what `y` measures.").Required()
	declare.Method2(w.modelClass(), "fit", "Fits the simulation itself to measurements, reading it at their times without changing its steps."+
		outcomeDoc+" Trial parameters are skipped if the model refuses them or the run blows up. It leaves the model reset, and set up with the best values.",
		declare.Options(times, readings, start, setup, measure, sigma, bounds).Arg("options"), declare.Caller,
		func(m model, given *declare.Given, L *glua.LState) (any, error) {
			self := w.registry.Value(m)
			read, y := measure.Of(given), readings.Of(given)
			experiment := fit.Experiment{
				Model: m.Core(), Progress: w.options.Progress,
				Setup: func(params []float64) error {
					_, err := callInModel(w, m, declare.OrNil(declare.Any), "setup", setup.Of(given), w.registry.Value(start.Of(given).form(params)))
					return err
				},
				Measure: func(part int) (float64, error) {
					return callInModel(w, m, y.partType(part), "the result of measure", read, self)
				},
			}
			return solve(L, "fit", "t", times.Of(given), y.numbers, given, func(problem fit.Problem) (*fit.Result, error) {
				return fit.Simulation(w.host.Context(), y.perComponent(problem), experiment)
			})
		}).Returns("Fit").Example(`
		local world = sim.world{ integrator = "rk4" }
		local puck, drag = world:body{ vel = vec(3, 0) }, world:drag{ linear = 1 }
		print(world:fit{
		  t = { 0.5, 1, 1.5, 2 }, y = { 1.27, 2.15, 2.79, 3.23 }, guess = { c = 0.2 },
		  setup = function(p) drag.linear = p.c end,
		  measure = function() return puck.x end,
		})`)

	declareFitResult(w)
}

// perPoint repeats a single number for each point. An array is returned as it is.
func perPoint(given any, points int) []float64 {
	if same, ok := given.(float64); ok {
		return slices.Repeat([]float64{same}, points)
	}
	each, _ := given.([]float64)
	return each
}

func fitProblem(x, y []float64, start guess) fit.Problem {
	problem := fit.Problem{X: x, Y: y, Names: start.names, Guess: start.values, Fatal: endsScript}
	if start.single {
		problem.Names = []string{"p"}
	}
	for len(problem.Names) < len(start.values) {
		problem.Names = append(problem.Names, fmt.Sprintf("p[%d]", len(problem.Names)+1))
	}
	return problem
}

func (w *Workbench) formula(fn *glua.LFunction, start guess) fit.Model {
	return func(params, x, y []float64) (err error) {
		p := w.registry.Value(start.form(params))
		for i := 0; i < len(x) && err == nil; i++ {
			y[i], err = callFor(w, declare.AnyNumber, "the result of model", fn, glua.LNumber(x[i]), p)
		}
		if names, failure := lua.Parameters(fn), scriptError(err); failure != nil && len(names) > 2 {
			failure.Append(fmt.Sprintf("; the parameters all come in the second argument: write model = function(%s, p), "+
				"and p.%s for %[2]s, with guess = { %[2]s = 1, %s = 1 }", names[0], names[1], strings.Join(names[2:], " = 1, ")))
		}
		return err
	}
}

func declareFitResult(w *Workbench) {
	class := declare.NewClass[*fitResult](w.registry, "Fit",
		"The result of `data.fit` or of a model's `fit`. It prints each parameter with its error.").
		Print((*fitResult).String).ReadOnly("fit again")
	inForm := func(name, doc string, values func(*fitResult) []float64) {
		declare.Getter(class, name, declare.Any, doc, func(f *fitResult) glua.LValue { return w.registry.Value(f.start.form(values(f))) })
	}
	inForm("params", "The best values, in the form of the guess.", func(f *fitResult) []float64 { return f.Params })
	inForm("errors", "The standard errors of `params`; `math.huge` for one that the data cannot determine.", func(f *fitResult) []float64 { return f.Errors })
	declare.Getter(class, "residuals", arrayObject, "Each measurement minus the model; missing where the point was skipped. "+
		"A vec gives one for each component that was fitted.", func(f *fitResult) []float64 { return f.Residuals })
	declare.Getter(class, "fitted", arrayObject, "The model at each point.", func(f *fitResult) []float64 { return f.Fitted })
	declare.Getter(class, "rms", declare.AnyNumber, "The root mean square of the residuals.", func(f *fitResult) float64 { return f.RMS })
	declare.Getter(class, "chi2", declare.AnyNumber, "The sum of (residual / sigma)², or without `sigma` of the squared residuals.",
		func(f *fitResult) float64 { return f.ChiSquared })
	declare.Getter(class, "dof", declare.Integer, "The degrees of freedom: the number of points minus the number of parameters.",
		func(f *fitResult) int { return f.Freedom })
	declare.Getter(class, "notes", declare.ListOf(declare.String), "Warnings and remarks about the result.",
		func(f *fitResult) []string { return slices.Concat(f.Warnings, f.Notes) })
	declare.Query0(class, "table", "A row for each `parameter`, with its `value` and `error`.", (*fitResult).Table).Returns("Table")
	declare.Query0(class, "correlation", "The correlation of each pair of parameters, as a table with a column for each.",
		func(f *fitResult) *table.Table {
			t := &table.Table{}
			for j, name := range f.Names {
				t.Columns = append(t.Columns, table.Column{Name: name, Numbers: f.Correlation[j]})
			}
			return t
		}).Returns("Table")
	declare.Method1(class, "plot", "The data and the model above, and the residuals below.",
		studyFigureOptions(w, errorLabel).Arg("options"),
		func(f *fitResult, given *declare.Given) (any, error) {
			return picture.Fit(f.Result, f.xName, readStudyOptions(given))
		}).Returns("Figure")
}
