package bindings

import (
	"bytes"
	"io"
	"strconv"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

var figureType = declare.Instance[*plots.Figure]("Figure")

// declareFigure declares the class of *plots.Figure and the namespace plot.
func declareFigure(w *Workbench) {
	plot := w.namespace("plot")
	plot.Doc("Figures. `plot.line(…)` and the like start a new one, and also take its options among their own.")
	class := declare.NewClass[*plots.Figure](w.registry, "Figure", "A plot, or a grid of panels. The prompt draws it in the terminal. "+
		"What cannot be drawn, such as NaN or zero on a log axis, is left out with a note. "+
		"Any label may hold TeX between dollar signs. "+
		"In a figure of several panels, drawing and the y options apply to the first panel, and the x options to all.").
		Print(describeFigure).
		Display(w.showFigure).
		OnWrap(func() { w.mistakes.figureMade = true }).
		Operator("==", func(a, b glua.LValue) (any, error) { return unwrap[any](a) == unwrap[any](b), nil })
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
			const maxPanels = 400 // 20 by 20, at which each has 400 pixels of the largest picture
			count := 0
			for _, figure := range figures.Of(given) {
				count += len(figure.Axes())
				if count > maxPanels {
					return nil, declare.Errorf("a figure can have at most %d panels; save several figures, or draw several curves in one panel", maxPanels)
				}
			}
			f, err := plots.Panels(figures.Of(given),
				plots.PanelOptions{Columns: columns.Of(given), ShareX: shareX.Of(given), Heights: heights.Of(given)})
			if err != nil {
				return nil, prefixed(err)
			}
			return f, given.Apply(f)
		}).Returns("Figure").Example(`
		local position, velocity = plot.curve(math.sin, 0, 10), plot.curve(math.cos, 0, 10)
		plot.panels{ position, velocity, share_x = true, title = "An oscillator" }:save("panels.png")`)

	declare.Method2(class, "save", `Writes the figure as ".png", ".svg" or ".pdf", and warns of anything left out.`,
		declare.String.Arg("path"), saveOptions, w.saveFigure,
	).Returns("Figure").Example(`plot.line({ 1, 2, 3 }, { 1, 4, 9 }):save("squares.png"):save("squares.pdf")`)
	declare.Method0(class, "show", "Draws the figure in the terminal: as an image where the terminal can, and otherwise in braille. "+
		"In a notebook it appears under the cell.",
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
	return "Figure " + strconv.Quote(plots.PlainLabel(f.Title))
}

func (w *Workbench) showFigure(f *plots.Figure) error {
	if w.checks.marking != nil {
		return w.saveShownFigure(f)
	}
	if w.options.Notebook != nil {
		return w.showInline(f, w.options.Notebook)
	}
	w.mistakes.figureOutput = true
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
	return f.Show(w.options.Screen, terminal)
}

func (w *Workbench) saveFigure(f *plots.Figure, name string, given *declare.Given) (any, error) {
	format, err := plots.FormatOf(name)
	if err != nil {
		return nil, prefixed(err)
	}
	var notes []string
	err = w.writePicture(newDestination(name, given), func(file io.Writer) (err error) {
		notes, err = f.Encode(file, format)
		return err
	})
	for _, note := range notes {
		w.warn("%s: %s", name, note)
	}
	return w.registry.Value(f), err
}
