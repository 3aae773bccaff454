package bindings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

func declareTablePlot(w *Workbench, figure *declare.Class[*plots.Figure]) {
	columns := declare.OneOf(declare.ListOf(columnKeyType),
		declare.Map(columnKeyType, func(key any) ([]any, error) { return []any{key}, nil })).
		Described("a column's name or number, or a list of them")
	x := declare.Option("x", columnKeyType, "The column along the x axis.").
		DefaultText("the first; but if that holds repeated text, such as a logger's dates, the first column of numbers if they never fall, and otherwise the row's number")
	y := declare.Option("y", columns, "The columns to draw.").DefaultText("all the others that hold numbers")
	kind := declare.Option("kind", declare.Choice("line", "scatter", "bars"), "How they are drawn.").
		DefaultText("bars over a column of text, else lines")
	entries := []declare.Entry{x, y, kind, styleLabel, styleColor, styleAlpha, styleWidth, styleDash, styleMarker, styleSize}
	declare.Method1(declare.ClassOf[*table.Table](w.registry), "plot", "A figure of the other columns against the first, or of those chosen.",
		startingOptions(figure, entries).Arg("options"),
		func(t *table.Table, given *declare.Given) (any, error) {
			across, up, err := plottedColumns(t, x.Of(given), y.Of(given))
			if err != nil {
				return nil, err
			}
			f, err := startFigure(given)
			if err != nil {
				return nil, err
			}
			how := kind.Of(given)
			if len(up) == 1 && up[0].IsStepSize {
				how = cmp.Or(how, "scatter")
				f.YLog = true
				if err := given.Apply(f); err != nil { // the script's own ylog wins
					return nil, err
				}
			}
			if err := plotColumns(f, across, up, how, styleOf(given)); err != nil {
				return nil, prefixed(err)
			}
			return f, nil
		}).Returns("Figure").Example(`
		local t = data.linspace(0, 10, 200)
		local swing = data.table{ t = t, x = t:map(math.cos), v = -t:map(math.sin) }
		swing:plot():save("swing.png")
		swing:plot{ x = "x", y = "v", equal = true }:save("phase.png")`)
}

// plottedColumns finds the columns that keys name. A table of one column is drawn against its row numbers.
func plottedColumns(t *table.Table, xKey any, yKeys []any) (x table.Column, ys []table.Column, err error) {
	x, err = findColumn(t, cmp.Or[any](xKey, 1))
	if err != nil {
		return x, nil, err
	}
	switch {
	case xKey != nil:
	case len(t.Columns) == 1:
		x = rowNumbers(t)
		if len(yKeys) == 0 {
			yKeys = []any{1}
		}
	case len(slices.Compact(slices.Sorted(slices.Values(x.Text)))) < len(x.Text): // The text repeats, so it cannot name bars.
		x = loggerTime(t)
	}
	for _, key := range yKeys {
		y, err := findColumn(t, key)
		if err == nil && len(y.Text) > 0 {
			err = declare.Errorf("the column %q holds text, which cannot go on the y axis", y.Name)
		}
		if err != nil {
			return x, nil, err
		}
		ys = append(ys, y)
	}
	if len(yKeys) == 0 {
		ys = slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Column) bool { return c.Name == x.Name || len(c.Text) > 0 })
	}
	if len(ys) == 0 {
		return x, nil, declare.Errorf("there is no column of numbers to draw against %q", x.Name)
	}
	return x, ys, nil
}

func rowNumbers(t *table.Table) table.Column {
	return table.Column{Name: "row", Numbers: oneTo(t.Rows())}
}

// loggerTime is the first column of numbers, if it never falls and there is another to draw against it. Otherwise it is the row numbers.
func loggerTime(t *table.Table) table.Column {
	numeric := slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Column) bool { return len(c.Text) > 0 })
	if len(numeric) > 1 && slices.IsSorted(slices.DeleteFunc(slices.Clone(numeric[0].Numbers), math.IsNaN)) {
		return numeric[0]
	}
	return rowNumbers(t)
}

func plotColumns(f *plots.Figure, x table.Column, ys []table.Column, kind string, style plots.Style) (err error) {
	f.XLabel = cmp.Or(f.XLabel, x.Name)
	if len(ys) == 1 {
		f.YLabel = cmp.Or(f.YLabel, ys[0].Name)
	}
	for i := 0; i < len(ys) && err == nil; i++ {
		if len(ys) > 1 {
			style.Label = ys[i].Name
		}
		switch y := ys[i].Numbers; {
		case len(x.Text) > 0 && (kind == "line" || kind == "scatter"):
			err = fmt.Errorf("the column %q holds text, so only bars can stand on it; choose another with x =", x.Name)
		case len(x.Text) > 0:
			err = f.NamedBars(x.Text, y, style)
		case kind == "bars":
			err = f.Bars(x.Numbers, y, style)
		case kind == "scatter":
			err = f.Scatter(x.Numbers, y, style)
		default:
			err = f.Line(x.Numbers, y, style)
		}
	}
	return err
}
