package bindings

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"strconv"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

var figureType = declare.Instance[*plots.Figure]("Figure")

// figureValue is a figure as a Lua value. A declared function may also just return the *plots.Figure.
func (w *Workbench) figureValue(f *plots.Figure) glua.LValue { return w.registry.Value(f) }

// declareFigure declares the class of *plots.Figure and the namespace plot.
func declareFigure(w *Workbench) {
	plot := w.namespace("plot")
	plot.Doc("Figures. `plot.line(…)` and the like start a new one, and also take its options among their own.")
	class := declare.NewClass[*plots.Figure](w.registry, "Figure", "A plot, or a grid of them. The prompt draws it in the terminal. "+
		"What cannot be drawn, such as NaN or zero on a log axis, is left out with a note. "+
		"In a grid, drawing and the y options go to the first panel, and the x options to all.").
		Print(describeFigure).
		Display(w.showFigure).
		Noting(func() { w.slips.figureMade = true }).
		Operator("==", func(a, b glua.LValue) (any, error) {
			return a.(*glua.LUserData).Value == b.(*glua.LUserData).Value, nil
		})
	title, subtitle, size := declareFigureFields(class)

	declare.Func1(plot, "figure", "An empty figure.", declare.Options(class).Arg("options"),
		func(given *declare.Given) (any, error) { return newFigure(given) },
	).Returns("Figure").Example(`
		local fig = plot.figure{ title = "Free fall", xlabel = "t (s)", ylabel = "y (m)" }
		fig:curve(function(t) return 20 - 4.9 * t ^ 2 end, 0, 2):save("fall.png")`)
	declareLayers(w, class)
	declareTablePlot(w, class)

	figures := declare.Option("figures", declare.ListOf(figureType), "The panels, row by row.").Gathers().Required()
	columns := declare.Option("columns", declare.Count, "How many panels stand side by side.").
		DefaultText("1 for up to three panels, else a near square")
	shareX := declare.Option("share_x", declare.Boolean, "Gives the panels of a column one x axis.")
	heights := declare.Option("heights", declare.ListOf(declare.Positive), "The rows' relative heights.")
	declare.Func1(plot, "panels", "A figure made of others.",
		declare.Options(figures, columns, shareX, heights, title, subtitle, size).Arg("options"),
		func(given *declare.Given) (any, error) {
			const mostPanels = 400 // 20 by 20, at which each has 400 pixels of the largest picture
			count := 0
			for _, figure := range figures.Of(given) {
				if count += len(figure.Axes()); count > mostPanels {
					return nil, declare.Errorf("a figure can have at most %d panels; save several figures, or draw several curves in one panel", mostPanels)
				}
			}
			f, err := plots.Panels(figures.Of(given),
				plots.PanelOptions{Columns: columns.Of(given), ShareX: shareX.Of(given), Heights: heights.Of(given)})
			if err != nil {
				return nil, declare.Errorf("%v", err)
			}
			return f, given.Apply(f)
		}).Returns("Figure").Example(`
		local position, velocity = plot.curve(math.sin, 0, 10), plot.curve(math.cos, 0, 10)
		plot.panels{ position, velocity, share_x = true, title = "An oscillator" }:save("panels.png")`)

	declare.Method2(class, "save", `Writes the figure as ".png", ".svg" or ".pdf", and warns of anything left out.`,
		declare.String.Arg("path"), saveOptions, w.saveFigure,
	).Returns("Figure").Example(`plot.line({ 1, 2, 3 }, { 1, 4, 9 }):save("squares.png"):save("squares.pdf")`)
	declare.Method0(class, "show", "Draws the figure in the terminal: as an image where the terminal can, and otherwise in braille.",
		func(f *plots.Figure) (any, error) { return nil, w.showFigure(f) },
	).Example(`plot.curve(math.sin, 0, 10):show()`)
}

func newFigure(given *declare.Given) (*plots.Figure, error) {
	f := plots.New(plots.Options{})
	return f, given.Apply(f)
}

func describeFigure(f *plots.Figure) string {
	if f.Title == "" {
		return "Figure"
	}
	return "Figure " + strconv.Quote(f.Title)
}

func (w *Workbench) showFigure(f *plots.Figure) error {
	w.slips.figureOutput = true
	var terminal plots.Terminal
	if w.options.Terminal != nil {
		terminal = w.options.Terminal()
	}
	if w.live.IsOpen() {
		var picture bytes.Buffer
		if _, err := f.Encode(&picture, plots.PNG); err != nil {
			return err
		}
		w.live.Page.ShowFile("", picture.Bytes())
	}
	return f.Show(cmp.Or(w.options.Screen, w.options.Stdout), terminal)
}

func (w *Workbench) saveFigure(f *plots.Figure, name string, given *declare.Given) (any, error) {
	format, err := plots.FormatOf(name)
	if err != nil {
		return nil, declare.Errorf("%v", err)
	}
	var notes []string
	err = w.writePicture(newDestination(name, given), func(file io.Writer) (err error) {
		notes, err = f.Encode(file, format)
		return err
	})
	for _, note := range notes {
		w.warn("%s: %s", name, note)
	}
	return w.figureValue(f), err
}

// Which figures of a grid an option belongs to.
func wholeFigure(f *plots.Figure) []*plots.Figure { return []*plots.Figure{f} }
func firstPanel(f *plots.Figure) []*plots.Figure  { return f.Axes()[:1] }
func everyPanel(f *plots.Figure) []*plots.Figure  { return f.Axes() }

// figureField declares an option that is kept at place. A value that the figure could not be drawn with changes nothing.
func figureField[V comparable](class *declare.Class[*plots.Figure], name string, t declare.Type[V], doc string,
	owners func(*plots.Figure) []*plots.Figure, place func(*plots.Options) *V,
) *declare.Setting[V] {
	get := func(f *plots.Figure) (value V) {
		for _, owner := range owners(f) {
			value = cmp.Or(value, *place(&owner.Options))
		}
		return value
	}
	return declare.Field(class, name, t, doc, get, func(f *plots.Figure, value V) error {
		for _, owner := range owners(f) {
			trial := owner.Options
			*place(&trial) = value
			if err := trial.Validate(); err != nil {
				return err
			}
		}
		for _, owner := range owners(f) {
			*place(&owner.Options) = value
		}
		return nil
	})
}

// declareFigureFields returns those that a grid of panels takes too.
func declareFigureFields(class *declare.Class[*plots.Figure]) (title, subtitle, size declare.Entry) {
	type options = plots.Options
	title = figureField(class, "title", textType, "The heading.", wholeFigure, func(o *options) *string { return &o.Title })
	subtitle = figureField(class, "subtitle", textType, "A line under the heading.", wholeFigure, func(o *options) *string { return &o.Subtitle })
	figureField(class, "xlabel", textType, "The name of the x axis.", everyPanel, func(o *options) *string { return &o.XLabel })
	figureField(class, "ylabel", textType, "The name of the y axis.", firstPanel, func(o *options) *string { return &o.YLabel })
	figureField(class, "xlog", declare.Boolean, "Makes x a log axis.", everyPanel, func(o *options) *bool { return &o.XLog })
	figureField(class, "ylog", declare.Boolean, "Makes y a log axis.", firstPanel, func(o *options) *bool { return &o.YLog })
	figureField(class, "xlim", limitsType, "The ends of the x axis. An end that is nil fits the data.",
		everyPanel, func(o *options) *plots.Limits { return &o.XLim })
	figureField(class, "ylim", limitsType, "The ends of the y axis.", firstPanel, func(o *options) *plots.Limits { return &o.YLim })
	figureField(class, "equal", declare.Boolean, "Gives both axes one scale, so that circles are round.",
		firstPanel, func(o *options) *bool { return &o.Equal })
	figureField(class, "legend", legendType, "Where the legend goes, or false for none.",
		everyPanel, func(o *options) *plots.Legend { return &o.Legend }).DefaultText("clear of the data")
	hidden := declare.Map(declare.Boolean, func(shown bool) (bool, error) { return !shown, nil }).Back(func(hidden bool) any { return !hidden })
	figureField(class, "grid", hidden, "Whether the grid is drawn.", everyPanel, func(o *options) *bool { return &o.NoGrid }).DefaultText("true")
	size = declare.Field(class, "size", pixelsType, "The width and height. Text and lines grow with them.",
		func(f *plots.Figure) [2]int { width, height := f.Size(); return [2]int{width, height} }, resizeFigure,
	).Unit("pixels").DefaultText("{ 800, 600 }, or more for panels")
	return title, subtitle, size
}

func resizeFigure(f *plots.Figure, size [2]int) error {
	f.Width, f.Height = size[0], size[1]
	return nil
}

var (
	// textType takes a number too, as a parameter's value is often a label.
	textType = declare.OneOf(declare.String,
		declare.Map(declare.AnyNumber, func(x float64) (string, error) { return strconv.FormatFloat(x, 'g', 14, 64), nil }),
	).Described("a string")

	pixelsType = declare.Map(
		declare.ListOf(declare.IntegerBetween(plots.MinSize, plots.MaxSize)).
			Where("a width and a height in pixels, such as { 800, 600 }", func(size []int) bool { return len(size) == 2 }),
		func(size []int) ([2]int, error) { return [2]int(size), nil },
	).Back(func(size [2]int) any { return []any{size[0], size[1]} })

	legendType = choiceType(plots.Legends(), map[glua.LValue]plots.Legend{glua.LTrue: "", glua.LFalse: plots.LegendNone}).
			Back(func(place plots.Legend) any {
			if place == "" || place == plots.LegendNone {
				return place == ""
			}
			return string(place)
		})

	limitsType = declare.NewType("number[]|nil", "two different numbers, such as { 0, 10 }", readLimits).
			Back(func(l plots.Limits) any {
			if l == (plots.Limits{}) {
				return nil
			}
			ends := []any{nil, nil}
			for i, end := range []float64{l.Min, l.Max} {
				if !math.IsNaN(end) {
					ends[i] = end
				}
			}
			return ends
		})
)

// readLimits leaves an end that is nil or infinite to the data.
func readLimits(r *declare.Registry, value glua.LValue) (plots.Limits, error) {
	if value == glua.LNil {
		return plots.Limits{}, nil
	}
	if ends, err := arrayType.Convert(r, "", value); err == nil && len(ends) == 2 && ends[0] != ends[1] {
		return plots.Limits{Min: ends[0] + 0*ends[0], Max: ends[1] + 0*ends[1]}, nil // 0·∞ is NaN
	}
	if list, ok := value.(*glua.LTable); ok {
		key, entry := list.Next(glua.LNil)
		end, isNumber := entry.(glua.LNumber)
		if next, _ := list.Next(key); isNumber && next == glua.LNil {
			switch key {
			case glua.LNumber(1):
				return plots.Limits{Min: float64(end), Max: math.NaN()}, nil
			case glua.LNumber(2):
				return plots.Limits{Min: math.NaN(), Max: float64(end)}, nil
			}
		}
	}
	return plots.Limits{}, declare.ErrMismatch
}
