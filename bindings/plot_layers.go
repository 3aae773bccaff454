package bindings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// seriesType is an array, or one number that stands for all its values.
var seriesType = declare.OneOf(declare.Loose(arrayType), declare.Loose(declare.AnyNumber)).
	Described("an array, a list of numbers or one number")

// broadcast turns values of seriesType into arrays, repeating each number to the length of the first array.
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
		arrays[i] = s.([]float64)
	}
	return arrays
}

// oneTo returns 1, 2, … n.
func oneTo(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i + 1)
	}
	return values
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

	plotKind3(kind("errorbars", "Marks points, each with a bar from `y - err` to `y + err`.",
		`errorbars({ 1, 2, 3 }, { 2.1, 3.9, 6.2 }, 0.3)`, styleEntries(styleWidth, styleMarker, styleSize)...),
		seriesType.Arg("x"), seriesType.Arg("y"), seriesType.Arg("err"),
		func(f *plots.Figure, x, y, err any, given *declare.Given) error {
			series := broadcast(x, y, err)
			return f.ErrorBars(series[0], series[1], series[2], styleOf(given))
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
		DefaultText("round edges, or for values in equal steps, such as counts, the same number of steps in each bin")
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

// The sides of the grids on which functions are sampled, unless the script says.
const heatmapSamples, arrowSamples = 200, 20

func declareFieldPlots(w *Workbench, kind plotKinds) {
	x := declare.Option("x", arrayType, "The range of x, as { first, last }. With rows it may also be the x of each column.").
		DefaultText("xlim for a function")
	y := declare.Option("y", arrayType, "The same for y.")
	samples := declare.Option("samples", declare.IntegerBetween(2, plots.MaxSamples), "How many times a function is sampled each way.")
	sample := func(f *plots.Figure, fn any, given *declare.Given, draw func(p plottedFunction, x, y plots.Limits) error) error {
		across, xErr := sampledRange("x", x.Of(given), f.Axes()[0].XLim)
		up, yErr := sampledRange("y", y.Of(given), f.Axes()[0].YLim)
		if err := cmp.Or(xErr, yErr); err != nil {
			return err
		}
		return w.samplePlotted(fn.(*glua.LFunction), func(p plottedFunction) error { return draw(p, across, up) })
	}

	label := declare.Option("label", textType, "The name of the colour bar.")
	limits := declare.Option("range", limitsType, "The values at the ends of the colour bar.")
	log := declare.Option("log", declare.Boolean, "Makes the colour bar a log scale.")
	colormap := declare.Option("colormap", choiceType(plots.Colormaps(), nil), "The colours.").
		DefaultText("coolwarm for values on both sides of zero, else viridis")
	cells := declare.OneOf(declare.Loose(declare.ListOf(arrayType)), declare.Loose(declare.Callback("fun(x: number, y: number): number"))).
		Described("a list of rows of numbers, or a function of x and y")
	plotKind1(kind("heatmap", "Draws values as colours, with a colour bar. The first row is the lowest.",
		`heatmap(function(x, y) return x * y end, { x = { -1, 1 }, y = { -1, 1 } })`, x, y, samples, label, limits, log, colormap),
		cells.Arg("values"),
		func(f *plots.Figure, values any, given *declare.Given) error {
			options := plots.HeatmapOptions{
				X: x.Of(given), Y: y.Of(given),
				Label: label.Of(given), Limits: limits.Of(given), Log: log.Of(given), Colormap: colormap.Of(given),
			}
			if rows, ok := values.([][]float64); ok {
				return f.Heatmap(rows, options)
			}
			return sample(f, values, given, func(p plottedFunction, x, y plots.Limits) error {
				return f.HeatmapOf(func(x, y float64) float64 { return p.value(x, y) }, x, y, cmp.Or(samples.Of(given), heatmapSamples), options)
			})
		})

	scale := declare.Option("scale", declare.Positive, "Multiplies the arrows' lengths.").
		DefaultText("1 for up to 12 arrows; more are scaled to fit between one another")
	plotKind4(kind("arrows", "Draws an arrow along `dx`, `dy` from each point. `arrows(fn, options)` draws a direction field instead, "+
		"where `fn(x, y)` returns dx and dy, a vec, or a slope.",
		`arrows(function(x, v) return v, -math.sin(x) end, { x = { -4, 4 }, y = { -3, 3 } })`, styleEntries(styleWidth, scale, x, y, samples)...),
		declare.OneOf(seriesType, declare.Loose(declare.Function)).Arg("x"),
		declare.OneOf(seriesType, optionsInstead).Arg("y").Optional(), seriesType.Arg("dx").Optional(), seriesType.Arg("dy").Optional(),
		func(f *plots.Figure, first, second, dx, dy any, given *declare.Given) error {
			_, isField := first.(*glua.LFunction)
			_, isOptions := second.(*glua.LTable)
			switch {
			case isField && (isOptions || second == nil) && dx == nil && dy == nil:
				return sample(f, first, given, func(p plottedFunction, x, y plots.Limits) error {
					return f.DirectionField(p.direction, x, y, cmp.Or(samples.Of(given), arrowSamples), styleOf(given))
				})
			case isField || isOptions || second == nil || dx == nil || dy == nil:
				return errors.New("call it as arrows(x, y, dx, dy), or as arrows(fn, { x = { first, last }, y = { first, last } })")
			}
			series := broadcast(first, second, dx, dy)
			return f.Arrows(series[0], series[1], series[2], series[3], scale.Of(given), styleOf(given))
		})
}

// sampledRange is the range that the script gave, or else the axis's.
func sampledRange(name string, given []float64, axis plots.Limits) (plots.Limits, error) {
	if len(given) >= 2 {
		return plots.Limits{Min: given[0], Max: given[len(given)-1]}, nil
	}
	if given != nil || axis == (plots.Limits{}) {
		return axis, fmt.Errorf("a function needs a range of %s; add %[1]s = { first, last } to the options", name)
	}
	return axis, nil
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

	plotKind3(kind("text", "Writes beside a point.", `text(1, 2, "here")`, styleColor, styleAlpha, styleSlot, styleSize, styleAlign),
		declare.AnyNumber.Arg("x"), declare.AnyNumber.Arg("y"), textType.Arg("text"),
		func(f *plots.Figure, x, y float64, text string, given *declare.Given) error {
			return f.Text(x, y, text, styleOf(given))
		})
}
