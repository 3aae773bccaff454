package bindings

import (
	"cmp"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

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
	subtitle = figureField(class, "subtitle", textType, "A line under the heading.", wholeFigure,
		func(o *options) *string { return &o.Subtitle })
	figureField(class, "xlabel", textType, "The name of the x axis.", everyPanel, func(o *options) *string { return &o.XLabel })
	figureField(class, "ylabel", textType, "The name of the y axis.", firstPanel, func(o *options) *string { return &o.YLabel })
	figureField(class, "xlog", declare.Boolean, "Makes x a log axis.", everyPanel, func(o *options) *bool { return &o.XLog })
	figureField(class, "ylog", declare.Boolean, "Makes y a log axis.", firstPanel, func(o *options) *bool { return &o.YLog })
	figureField(class, "xlim", limitsType, "The ends of the x axis. An end that is nil fits the data.",
		everyPanel, func(o *options) *plots.Limits { return &o.XLim })
	figureField(class, "ylim", limitsType, "The ends of the y axis.", firstPanel, func(o *options) *plots.Limits { return &o.YLim })
	figureField(class, "y2label", textType, `The name of the right axis, which a series with axis = "right" adds.`,
		firstPanel, func(o *options) *string { return &o.Y2Label })
	figureField(class, "y2log", declare.Boolean, "Makes the right axis a log axis.", firstPanel, func(o *options) *bool { return &o.Y2Log })
	figureField(class, "y2lim", limitsType, "The ends of the right axis.", firstPanel, func(o *options) *plots.Limits { return &o.Y2Lim })
	figureField(class, "equal", declare.Boolean, "Gives both axes one scale, so that circles are round, and shrinks the frame to the data.",
		firstPanel, func(o *options) *bool { return &o.Equal })
	figureField(class, "legend", legendType, "Where the legend goes, or false for none.",
		everyPanel, func(o *options) *plots.Legend { return &o.Legend }).DefaultText("clear of the data")
	figureField(class, "grid", inverted, "Whether the grid is drawn.", everyPanel, func(o *options) *bool { return &o.NoGrid }).
		DefaultText("true")
	size = declare.Field(class, "size", pixelsType, "The width and height. Text and lines grow with them.",
		func(f *plots.Figure) [2]int { width, height := f.Size(); return [2]int{width, height} }, resizeFigure,
	).Unit("pixels").DefaultText("{ 800, 600 }, more for panels, and less for equal axes")
	return title, subtitle, size
}

func resizeFigure(f *plots.Figure, size [2]int) error {
	f.Width, f.Height = size[0], size[1]
	return nil
}

var (
	// textType takes a number too, as a parameter's value is often a label.
	textType = declare.OneOf(declare.String,
		declare.Map(declare.AnyNumber, func(x float64) (string, error) { return lua.FormatNumber(x), nil }),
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

// readLimits gives NaN, which means that the data decide, for an end that is nil or infinite.
func readLimits(r *declare.Registry, value glua.LValue) (plots.Limits, error) {
	if value == glua.LNil {
		return plots.Limits{}, nil
	}
	if ends, err := arrayType.Convert(r, "", value); err == nil && len(ends) == 2 && ends[0] != ends[1] {
		return plots.Limits{Min: finiteOrNaN(ends[0]), Max: finiteOrNaN(ends[1])}, nil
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

func finiteOrNaN(x float64) float64 {
	if finite(x) {
		return x
	}
	return math.NaN()
}
