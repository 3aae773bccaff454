package bindings

import (
	"errors"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// seriesType is an array, or one number that stands for all its values.
var seriesType = declare.OneOf(declare.Loose(arrayType), declare.Loose(declare.AnyNumber)).Described(seriesWanted)

const seriesWanted = "an array, a list of numbers or one number"

// broadcast turns values of seriesType into arrays, repeating each number to the length of the first array. Nil stays nil.
func broadcast(series ...any) [][]float64 {
	length := 1
	for _, s := range slices.Backward(series) {
		if values, ok := s.([]float64); ok {
			length = len(values)
		}
	}
	arrays := make([][]float64, len(series))
	for i, s := range series {
		if number, ok := s.(float64); ok {
			s = slices.Repeat([]float64{number}, length)
		}
		arrays[i], _ = s.([]float64)
	}
	return arrays
}

type plotKinds func(name, doc, example string, entries ...declare.Entry) plotKind

func declareLayers(w *Workbench, class *declare.Class[*plots.Figure]) {
	kind := func(name, doc, example string, entries ...declare.Entry) plotKind {
		return plotKind{w, class, name, doc, example, declare.Options(entries...), startingOptions(class, entries)}
	}
	declareSeries(w, kind)
	declareBars(kind)
	declareFieldPlots(w, kind)
	declareGuides(kind)
}

func declareSeries(w *Workbench, kind plotKinds) {
	lineStyle := styleEntries(styleWidth, styleDash, styleMarker, styleSize, styleReference)
	second := declare.OneOf(declare.Loose(arrayType), declare.Loose(declare.AnyNumber), optionsInstead).
		Described("an array or a list of numbers")
	points := func(k plotKind, draw func(*plots.Figure, []float64, []float64, plots.Style) error) {
		plotKind2(k, seriesType.Arg("x"), second.Arg("y").Optional(), func(f *plots.Figure, x, y any, given *declare.Given) error {
			if _, isOptions := y.(*glua.LTable); isOptions || y == nil {
				values := broadcast(x)[0]
				return draw(f, oneTo(len(values)), values, styleOf(given))
			}
			series := broadcast(x, y)
			if len(series[0]) == 0 {
				w.warnAt(w.host.State(), "there are no points to plot; a recording is empty until its model has run")
			}
			return draw(f, series[0], series[1], styleOf(given))
		})
	}
	points(kind("line", "Joins points, with a gap at any that cannot be drawn. Given one array, it plots that against 1, 2, 3, ….",
		`line({ 0, 1, 2, 3 }, { 0, 1, 4, 9 }, { label = "squares", marker = true })`, lineStyle...), (*plots.Figure).Line)
	points(kind("scatter", "Marks points. The more there are, the smaller they are drawn.",
		`scatter({ 1, 2, 3 }, { 2.1, 3.9, 6.2 }, { color = "teal" })`, styleEntries(styleMarker, styleSize)...), (*plots.Figure).Scatter)

	xErr := declare.Option("xerr", seriesType, "Adds bars from `x - xerr` to `x + xerr`. With it, `err` may be left out.")
	plotKind3(kind("errorbars", "Marks points, each with a bar from `y - err` to `y + err`.",
		`errorbars({ 1, 2, 3 }, { 2.1, 3.9, 6.2 }, 0.3, { xerr = 0.1 })`, styleEntries(xErr, styleWidth, styleMarker, styleSize)...),
		seriesType.Arg("x"), seriesType.Arg("y"), declare.OneOf(seriesType, optionsInstead).Described(seriesWanted).Arg("err").Optional(),
		func(f *plots.Figure, x, y, yErr any, given *declare.Given) error {
			if _, isOptions := yErr.(*glua.LTable); isOptions {
				yErr = nil
			}
			if yErr == nil && !xErr.In(given) {
				return errors.New("give the errors in y after x and y, or those in x as { xerr = … }")
			}
			series := broadcast(x, y, xErr.Of(given), yErr)
			return f.ErrorBarsXY(series[0], series[1], series[2], series[3], styleOf(given))
		})
	plotKind3(kind("curve", "Draws `fn` from `a` to `b`, sampled more finely where it bends. Jumps and poles are left as gaps.",
		`curve(math.tan, -5, 5)`, styleEntries(styleWidth, styleDash, styleReference)...),
		declare.Callback("fun(x: number): number").Arg("fn"), declare.Number.Arg("a"), declare.Number.Arg("b"),
		func(f *plots.Figure, fn *glua.LFunction, a, b float64, given *declare.Given) error {
			return w.samplePlotted(fn, func(p plottedFunction) error {
				return f.Curve(func(x float64) float64 { return p.value(x) }, a, b, styleOf(given))
			})
		})
	plotKind3(kind("band", "Shades the area between two curves.", `band({ 0, 1, 2 }, { 0, 0.8, 1.5 }, { 0, 1.2, 2.5 })`, styleEntries()...),
		arrayType.Arg("x"), seriesType.Arg("low"), seriesType.Arg("high"),
		func(f *plots.Figure, x []float64, low, high any, given *declare.Given) error {
			series := broadcast(x, low, high)
			return f.Band(x, series[1], series[2], styleOf(given))
		})
}

func declareBars(kind plotKinds) {
	bins := declare.Option("bins", declare.OneOf(declare.Loose(declare.IntegerBetween(1, plots.MaxBins)), declare.Loose(arrayType)),
		"How many bins there are, or their edges.").
		DefaultText("edges at round numbers; for evenly spaced values, such as counts, each bin covers equally many of them")
	log := declare.Option("log", declare.Boolean, "Makes the bins equally wide on a log x axis.")
	density := declare.Option("density", declare.Boolean, "Divides each count by its bin's width and the number of values.")
	plotKind1(kind("hist", "Draws a histogram. A bin holds its lower edge, and the last one its upper edge too.",
		`hist({ 1, 2, 2, 3, 3, 3, 4, 4, 5 })`, styleEntries(bins, log, density)...), arrayType.Arg("values"),
		func(f *plots.Figure, values []float64, given *declare.Given) error {
			binning := plots.Binning{Density: density.Of(given), Log: log.Of(given) || !log.In(given) && f.Axes()[0].XLog}
			binning.Bins, _ = bins.Of(given).(int)
			binning.Edges, _ = bins.Of(given).([]float64)
			return f.Hist(values, binning, styleOf(given))
		})

	places := declare.OneOf(declare.Loose(arrayType), declare.Loose(declare.ListOf(textType))).
		Described("a list of names, or an array or a list of numbers")
	plotKind2(kind("bars", "Draws bars over names or numbers. Several sets stand side by side.",
		`bars({ "euler", "verlet", "rk4" }, { 1, 2, 4 })`, styleEntries()...), places.Arg("x"), arrayType.Arg("heights"),
		func(f *plots.Figure, x any, heights []float64, given *declare.Given) error {
			if names, ok := x.([]string); ok {
				return f.NamedBars(names, heights, styleOf(given))
			}
			return f.Bars(x.([]float64), heights, styleOf(given))
		})
}

func declareGuides(kind plotKinds) {
	guide := func(name, doc, value string, draw func(*plots.Figure, float64, plots.Style) error) {
		plotKind1(kind(name, doc, name+`(1, { label = "limit" })`, styleEntries(styleWidth, styleDash)...), declare.AnyNumber.Arg(value),
			func(f *plots.Figure, value float64, given *declare.Given) error {
				return draw(f, value, styleOf(given))
			})
	}
	guide("hline", "Draws a guide across the figure at a height.", "y", (*plots.Figure).HLine)
	guide("vline", "Draws a guide up the figure at a value of x.", "x", (*plots.Figure).VLine)

	plotKind3(kind("text", "Writes beside a point.", `text(1, 2, "here")`, styleColor, styleAlpha, styleSlot, styleSize, styleAlign, styleAxis),
		declare.AnyNumber.Arg("x"), declare.AnyNumber.Arg("y"), textType.Arg("text"),
		func(f *plots.Figure, x, y float64, text string, given *declare.Given) error {
			return f.Text(x, y, text, styleOf(given))
		})
}
