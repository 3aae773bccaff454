package bindings

import (
	"fmt"
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/analysis"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
)

func declareAnalysis(w *Workbench) {
	data := w.namespace("data")
	declare.Func3(data, "root",
		"The x between `a` and `b` at which `fn(x)` is zero, to full precision. `fn` must have opposite signs at `a` and `b`. "+
			"A change of sign at a pole, or at a jump larger than round-off, is an error.",
		declare.Callback("fun(x: number): number").Arg("fn"), declare.Number.Arg("a"), declare.Number.Arg("b"),
		func(fn *glua.LFunction, a, b float64) (any, error) {
			root, err := analysis.Root(w.realFunction("data.root", fn), a, b)
			return root, prefixed(err)
		}).Returns("number").Example(`print(data.root(function(x) return math.cos(x) - x end, 0, 1))`)

	declare.Func3(data, "minimize",
		"A local minimum of `fn` near the guess: its position, and the value of `fn` there. The guess is a number, a list or a table of names; "+
			"the argument of `fn` and the position have the same form. The position is accurate to about eight digits. "+
			"The search avoids points where `fn` is NaN, and it is an error if it does not converge.",
		declare.Callback("fun(x: any): number").Arg("fn"), guessType.Arg("guess"), declare.Caller, w.minimize,
	).Returns("any", "number").Example(`
		local best, least = data.minimize(function(p) return (p.x - 1) ^ 2 + (p.y + 2) ^ 2 + 3 end, { x = 0, y = 0 })
		print(best.x, best.y, least)`)

	declare.Func3(data, "linefit", "The slope and the intercept of the least-squares line. A pair with a missing value is skipped.",
		arrayType.Arg("x"), arrayType.Arg("y"), declare.Caller, func(x, y []float64, L *glua.LState) (any, error) {
			slope, intercept, err := w.series(L, "data.linefit", x, y).Line()
			return declare.Results{slope, intercept}, prefixed(err)
		}).Returns("number", "number").Example(`print(data.linefit({ 1, 2, 3 }, { 2.1, 3.9, 6.0 }))`)

	window := declare.Option("window", declare.Enum[analysis.Window]("none", "hann"),
		"The Hann window tapers the ends of the signal, so that a strong peak does not bury a weak one. Each peak is then a little wider.").
		Default(analysis.NoWindow)
	declare.Func4(data, "spectrum", "A table of `frequency` (Hz, from 0) and `power`: one-sided, with the mean removed. "+
		"The powers sum to the variance (the mean squared deviation), so those of a sine of amplitude A sum to A²/2. "+
		"Times may be uneven, repeated or out of order: a sine is then fitted at each frequency by least squares (Lomb–Scargle). "+
		"Gaps spread a peak over side peaks, and the frequencies are then spaced more finely.",
		arrayType.Arg("t"), arrayType.Arg("y"), declare.Options(window).Arg("options"), declare.Caller,
		func(t, y []float64, given *declare.Given, L *glua.LState) (any, error) {
			spectrum, err := w.series(L, "data.spectrum", t, y).Spectrum(window.Of(given))
			if spectrum.Unresolved {
				w.warnAt(L, "data.spectrum: y varies mostly among samples at the same time, which no frequency can show; "+
					"if the clock was too coarse, make even times with data.linspace(t[1], t:last(), #t)")
			}
			columns := []table.Column{{Name: "frequency", Numbers: spectrum.Frequency}, {Name: "power", Numbers: spectrum.Power}}
			return &table.Table{Columns: columns}, prefixed(err)
		}).Returns("Table").Example(`
		local t = data.linspace(0, 1, 9)
		print(data.spectrum(t, math.sin(4 * math.pi * t)))`)

	prominence := declare.Option("prominence", declare.NonNegative,
		"Leaves out the peaks that stand less than this above their surroundings, such as noise. "+
			"Equal tops with a smaller dip between them are one peak.").Default(0)
	peakOptions := declare.Options(prominence)
	declare.Func4(data, "peaks", "The local maxima of `y`, as a table of `x` and `y` (the top of a parabola through three samples), "+
		"`index` (of the highest sample) and `prominence`. The first and last samples are never peaks. `x` must be in order, rising or falling, and may repeat. "+
		"`data.peaks(y)` uses the index as x. For minima, pass `-y`.",
		arrayType.Arg("x"),
		declare.OneOf(declare.Loose(arrayType), optionsInstead).Described("an array or a list of numbers").Arg("y").Optional(),
		peakOptions.Arg("options"), declare.Caller,
		func(x []float64, second any, given *declare.Given, L *glua.LState) (any, error) {
			y, paired := second.([]float64)
			if !paired {
				x, y = oneTo(len(x)), x
			}
			given, err := w.optionsOf(peakOptions, second, given)
			if err != nil {
				return nil, err
			}
			peaks, err := w.series(L, "data.peaks", x, y).Peaks(prominence.Of(given))
			return peakTable(peaks), prefixed(err)
		}).Returns("Table").Example(`
		local t = data.linspace(0, 20, 201)
		print(data.peaks(t, t:map(math.cos)))`)

	declare.Func2(data, "unwrap", "The angles with whole turns added, so that no two neighbours differ by more than half a turn.",
		arrayType.Arg("angles"), declare.Positive.Arg("period").Default(2*math.Pi),
		func(angles []float64, period float64) (any, error) { return analysis.Unwrap(angles, period), nil },
	).Returns("Array").Example(`print(data.unwrap({ 340, 355, 10, 25 }, 360))`)
}

// warnOfMissing warns if a function will skip some points, other than for blanks in a loaded file.
func (w *Workbench) warnOfMissing(L *glua.LState, name string, columns ...[]float64) {
	if missing := table.Unexplained(columns...); missing > 0 {
		w.warnAt(L, "%s skipped %d of %d points that have a missing value (NaN)", name, missing, len(columns[0]))
	}
}

func (w *Workbench) series(L *glua.LState, name string, x, y []float64) analysis.Series {
	w.warnOfMissing(L, name, x, y)
	return analysis.Series{X: x, Y: y}
}

func peakTable(peaks []analysis.Peak) *table.Table {
	return &table.Table{Columns: []table.Column{
		{Name: "x", Numbers: xslices.Map(peaks, func(p analysis.Peak) float64 { return p.X })},
		{Name: "y", Numbers: xslices.Map(peaks, func(p analysis.Peak) float64 { return p.Y })},
		{Name: "index", Numbers: xslices.Map(peaks, func(p analysis.Peak) float64 { return float64(p.Index + 1) })},
		{Name: "prominence", Numbers: xslices.Map(peaks, func(p analysis.Peak) float64 { return p.Prominence })},
	}}
}

// guess is the numbers that a search starts from, and the form in which the script wrote them.
type guess struct {
	values []float64
	names  []string // nil for a number or a list
	single bool
}

var guessType = declare.OneOf(
	declare.Map(declare.Number, func(x float64) (guess, error) { return guess{values: []float64{x}, single: true}, nil }),
	declare.Map(arrayType, func(values []float64) (guess, error) { return guess{values: values}, nil }),
	declare.Map(declare.NamedOf(declare.Number), func(entries []declare.Named[float64]) (g guess, _ error) {
		for _, entry := range entries {
			g.names = append(g.names, entry.Name)
			g.values = append(g.values, entry.Value)
		}
		return g, nil
	}),
).Where("a finite number, a list of them, or a table such as { k = 1, c = 0.1 }", func(g guess) bool {
	return len(g.values) > 0 && !slices.ContainsFunc(g.values, func(x float64) bool { return !finite(x) })
})

// form returns the values in the form of the guess: a number, a list or a table of names.
func (g guess) form(values []float64) any {
	switch {
	case g.single:
		return values[0]
	case g.names == nil:
		return declare.List(values)
	}
	record := make(declare.Record, len(values))
	for i, name := range g.names {
		record[i] = declare.Named[any]{Name: name, Value: values[i]}
	}
	return record
}

func (w *Workbench) minimize(fn *glua.LFunction, start guess, L *glua.LState) (any, error) {
	best, err := analysis.Minimize(func(x []float64) (float64, error) {
		return callFor(w, declare.AnyNumber, "the result of the function given to data.minimize", fn, w.registry.Value(start.form(x)))
	}, start.values)
	if err != nil {
		return nil, prefixed(err)
	}
	if len(best.Flat) > 0 {
		which := fmt.Sprint("variable ", best.Flat[0]+1)
		if start.names != nil {
			which = start.names[best.Flat[0]]
		}
		w.warnAt(L, "data.minimize: the function is flat in %s near %.6g, so other values are as good; it may have no minimum",
			which, best.X[best.Flat[0]])
	}
	return declare.Results{start.form(best.X), best.Value}, nil
}
