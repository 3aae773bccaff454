package bindings

import (
	"cmp"
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// The sides of the grids on which functions are sampled, unless the script says.
const valueSamples, arrowSamples = 200, 20

var (
	fieldX = declare.Option("x", arrayType, "The range of x, as { first, last }. With a matrix it may also be the x of each column.").
		DefaultText("xlim for a function")
	fieldY       = declare.Option("y", arrayType, "The range of y. With a matrix it may also be the y of each row.")
	fieldSamples = declare.Option("samples", declare.IntegerBetween(2, plots.MaxSamples), "The number of points along each axis at which a function is sampled.")
	fieldRange   = declare.Option("range", limitsType, "The values at the ends of the colour bar.")
	fieldLog     = declare.Option("log", declare.Boolean, "Makes the colour bar a log scale.")

	rowsType = declare.Loose(declare.OneOf(declare.Map(declare.Instance[*mat.Dense]("Matrix"), matrixRows), declare.ListOf(arrayType)))
	// scalarFieldType gives rows or a function.
	scalarFieldType = declare.OneOf(rowsType, declare.Loose(declare.Callback("fun(x: number, y: number): number"))).
			Described("a matrix, a list of rows of numbers, or a function of x and y")
)

func matrixRows(m *mat.Dense) ([][]float64, error) {
	rows := make([][]float64, m.RawMatrix().Rows)
	for i := range rows {
		rows[i] = m.RawRowView(i)
	}
	return rows, nil
}

func declareFieldPlots(w *Workbench, kind plotKinds) {
	declareHeatmap(w, kind)
	declareContour(w, kind)
	declareStreamlines(w, kind)
	declareArrows(w, kind)
}

// sampleField calls draw with a script's function and the ranges over which it is to be sampled.
func (w *Workbench) sampleField(f *plots.Figure, fn any, given *declare.Given, draw func(p plottedFunction, x, y plots.Limits) error) error {
	across, xErr := sampledRange("x", fieldX.Of(given), f.Axes()[0].XLim)
	up, yErr := sampledRange("y", fieldY.Of(given), f.Axes()[0].YLim)
	if err := cmp.Or(xErr, yErr); err != nil {
		return err
	}
	return w.samplePlotted(fn.(*glua.LFunction), func(p plottedFunction) error { return draw(p, across, up) })
}

func declareHeatmap(w *Workbench, kind plotKinds) {
	label := declare.Option("label", textType, "The name of the colour bar.")
	colormap := declare.Option("colormap", choiceType(plots.Colormaps(), nil), "The colours.").
		DefaultText("coolwarm for values on both sides of zero, else viridis")
	plotKind1(kind("heatmap", "Draws values as colours, with a colour bar. The first row is the lowest.",
		`heatmap(function(x, y) return x * y end, { x = { -1, 1 }, y = { -1, 1 } })`,
		fieldX, fieldY, fieldSamples, label, fieldRange, fieldLog, colormap),
		scalarFieldType.Arg("values"),
		func(f *plots.Figure, values any, given *declare.Given) error {
			options := plots.HeatmapOptions{
				X: fieldX.Of(given), Y: fieldY.Of(given),
				Label: label.Of(given), Limits: fieldRange.Of(given), Log: fieldLog.Of(given), Colormap: colormap.Of(given),
			}
			if rows, ok := values.([][]float64); ok {
				return f.Heatmap(rows, options)
			}
			return w.sampleField(f, values, given, func(p plottedFunction, x, y plots.Limits) error {
				return f.HeatmapOf(p.valueAt, x, y, cmp.Or(fieldSamples.Of(given), valueSamples), options)
			})
		})
}

// lineEntries are the options of contours and streamlines, and then those of one kind.
func lineEntries(more ...declare.Entry) []declare.Entry {
	return append([]declare.Entry{fieldX, fieldY, styleLabel, styleColor, styleAlpha, styleSlot, styleWidth, styleDash}, more...)
}

func declareContour(w *Workbench, kind plotKinds) {
	listed := arrayType.Where("", func(levels []float64) bool { return len(levels) > 0 })
	levels := declare.Option("levels", declare.OneOf(declare.Loose(declare.IntegerBetween(1, plots.MaxLevels)), declare.Loose(listed)).
		Described(fmt.Sprintf("a count from 1 to %d, or a list of values such as { 0.5 }", plots.MaxLevels)),
		"A list of the values to draw, or roughly how many to choose at round numbers.").DefaultText("about 10, ignoring the extreme values near a pole")
	limits := declare.Option("range", limitsType, "The lowest and highest value for levels that are chosen automatically.")
	log := declare.Option("log", declare.Boolean, "Spaces automatic levels evenly on a log scale.")
	labels := declare.Option("labels", inverted, "Whether the lines carry their values, where there is room.").DefaultText("true")
	colormap := declare.Option("colormap", choiceType(plots.Colormaps(), nil), "Colours the lines by value, with a colour bar that `label` names.")
	plotKind1(kind("contour", "Draws lines of equal value, placed as `heatmap` places the values. "+
		"If the levels have both signs, the negative ones are dashed.",
		`contour(function(x, v) return v ^ 2 / 2 - math.cos(x) end, { x = { -5, 5 }, y = { -3, 3 } })`,
		lineEntries(fieldSamples, levels, limits, log, labels, colormap)...),
		scalarFieldType.Arg("values"),
		func(f *plots.Figure, values any, given *declare.Given) error {
			options := plots.ContourOptions{
				X: fieldX.Of(given), Y: fieldY.Of(given),
				Limits: limits.Of(given), Log: log.Of(given), NoLabels: labels.Of(given), Colormap: colormap.Of(given),
			}
			options.Count, _ = levels.Of(given).(int)
			options.Levels, _ = levels.Of(given).([]float64)
			if rows, ok := values.([][]float64); ok {
				return f.Contour(w.host.Context(), rows, options, styleOf(given))
			}
			return w.sampleField(f, values, given, func(p plottedFunction, x, y plots.Limits) error {
				return f.ContourOf(w.host.Context(), p.valueAt, x, y, cmp.Or(fieldSamples.Of(given), valueSamples), options, styleOf(given))
			})
		})
}

func declareStreamlines(w *Workbench, kind plotKinds) {
	lines := declare.Option("lines", declare.IntegerBetween(1, scene.MaxFieldLines),
		"How many lines leave the strongest source, such as a charge; with no source, about how many cross the region.").Default(16)
	colormap := declare.Option("colormap", choiceType(plots.Colormaps(), nil),
		"Colours the lines by the field's strength, with a colour bar that `label` names.")
	plotKind2(kind("streamlines", "Draws the lines of a vector field, with arrowheads. `fn(x, y)` returns dx and dy, a vec, or a slope. "+
		"`streamlines(dx, dy, options)` takes the components as two matrices, placed as `heatmap` places values.",
		`streamlines(function(x, v) return v, -math.sin(x) end, { x = { -5, 5 }, y = { -3, 3 } })`,
		lineEntries(lines, colormap, fieldRange, fieldLog)...),
		declare.OneOf(rowsType, declare.Loose(declare.Function)).Described("a function of x and y, or a matrix").Arg("fn"),
		declare.OneOf(optionsInstead, rowsType).Described("a matrix, or the options").Arg("dy").Optional(),
		func(f *plots.Figure, first, second any, given *declare.Given) error {
			options := plots.StreamlineOptions{
				X: fieldX.Of(given), Y: fieldY.Of(given), Trace: scene.FieldTracer(lines.Of(given)),
				Colormap: colormap.Of(given), Limits: fieldRange.Of(given), Log: fieldLog.Of(given),
			}
			dx, hasX := first.([][]float64)
			dy, _ := second.([][]float64)
			switch {
			case hasX != (len(dy) > 0):
				return errors.New("call it as streamlines(fn, options), or with a matrix for each component as streamlines(dx, dy, options); " +
					"the lines of a stream function are its contours")
			case hasX:
				return f.Streamlines(dx, dy, options, styleOf(given))
			}
			return w.sampleField(f, first, given, func(p plottedFunction, x, y plots.Limits) error {
				return f.StreamlinesOf(p.direction, x, y, options, styleOf(given))
			})
		})
}

func declareArrows(w *Workbench, kind plotKinds) {
	scale := declare.Option("scale", declare.Positive, "Multiplies the arrows' lengths.").
		DefaultText("1 for up to 12 arrows; more are scaled to fit between one another")
	plotKind4(kind("arrows", "Draws an arrow along `dx`, `dy` from each point. `arrows(fn, options)` draws a direction field instead, "+
		"where `fn(x, y)` returns dx and dy, a vec, or a slope.",
		`arrows(function(x, v) return v, -math.sin(x) end, { x = { -4, 4 }, y = { -3, 3 } })`, styleEntries(styleWidth, scale, fieldX, fieldY, fieldSamples)...),
		declare.OneOf(seriesType, declare.Loose(declare.Function)).Arg("x"),
		declare.OneOf(seriesType, optionsInstead).Arg("y").Optional(), seriesType.Arg("dx").Optional(), seriesType.Arg("dy").Optional(),
		func(f *plots.Figure, first, second, dx, dy any, given *declare.Given) error {
			_, isField := first.(*glua.LFunction)
			_, isOptions := second.(*glua.LTable)
			switch {
			case isField && (isOptions || second == nil) && dx == nil && dy == nil:
				return w.sampleField(f, first, given, func(p plottedFunction, x, y plots.Limits) error {
					return f.DirectionField(p.direction, x, y, cmp.Or(fieldSamples.Of(given), arrowSamples), styleOf(given))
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
