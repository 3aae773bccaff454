package bindings

import (
	"cmp"
	"errors"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/lua/declare"
)

func declareEnsemble(w *Workbench) {
	measure := declare.Option("measure", declare.Callback("fun(m: any): number").Described("a function, such as function() return ball.y end"),
		"Reads from the model the number to be averaged.").Required()
	duration := declare.Option("duration", declare.Positive, "The length of each repeat.").Unit("s").Required()
	repeats := declare.Option("repeats", declare.IntegerBetween(2, study.MaxRepeats), "The number of runs.").Default(100)
	every := declare.Option("every", declare.Positive, "The interval between rows. The first is at 0, and the last at `duration`.").Unit("s").
		DefaultText("each frame")
	declare.Method1(w.modelClass(), "ensemble", "Runs the model under many seeds, derived from its own, and averages a measure. "+
		"It leaves the model reset, with its seed and settings as they were.",
		declare.Options(measure, duration, repeats, every).Arg("options"), func(m model, given *declare.Given) (any, error) {
			const want = "a number (for a vec, a component or its length; for a chance, `condition and 1 or 0`)"
			ensemble, err := study.Repeat(w.host.Context(), m.Core(), study.EnsembleSpec{
				Measure: w.probe(m, want, "the result of measure", measure.Of(given)), Progress: w.options.Progress,
				Repeats: repeats.Of(given), Duration: duration.Of(given), Every: every.Of(given),
			})
			// A script's error is shown without its wrapper, which names the repeat, so that goes in the hint.
			repeat, failed := errors.AsType[*study.RepeatError](err)
			if failure := scriptError(err); failed && failure != nil {
				failure.Hint = cmp.Or(failure.Hint, "this was "+repeat.Hint())
			}
			return ensemble, err
		}).Returns("Ensemble").Example(`
		local walk = sim.map{ state = { x = 0 }, next = function(_, s) return { x = s.x + 2 * math.random(0, 1) - 1 } end }
		print(walk:ensemble{ repeats = 1000, duration = 100, every = 25, measure = function() return walk.state.x end })`)

	type result = *study.Ensemble
	class := studyResultClass(w, "Ensemble", "The result of `ensemble`.", "A row for each time: `t`, `mean`, `std` and `sem`.",
		func(e result) study.Report { return e.Report })
	declare.Getter(class, "t", arrayObject, "The time of each row.", func(e result) []float64 { return e.Times }).Unit("s")
	declare.Getter(class, "mean", arrayObject, "The mean over the repeats.", func(e result) []float64 { return e.Mean })
	declare.Getter(class, "std", arrayObject, "The standard deviation over the repeats, which divides by n − 1.", func(e result) []float64 { return e.Std })
	declare.Getter(class, "sem", arrayObject, "The standard error of the mean: `std`/√repeats.", func(e result) []float64 { return e.SEM })
	declare.Getter(class, "finals", arrayObject, "The last value of each repeat.", func(e result) []float64 { return e.Finals })
	declare.Getter(class, "seeds", arrayObject, "The seed of each repeat. Set the model's `seed` to one of them to run that repeat again.",
		func(e result) []float64 { return e.Seeds })
	declare.Method1(class, "plot", "The mean against time, in bands of one standard deviation and two standard errors.",
		studyFigureOptions(w).Arg("options"),
		func(e result, given *declare.Given) (any, error) { return picture.Ensemble(e, readStudyOptions(given)) }).Returns("Figure")
}
