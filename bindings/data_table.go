package bindings

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

var columnKeyType = declare.OneOf(declare.Loose(declare.String), declare.Loose(declare.Integer)).Described("a column's name or number")

// declareTable declares the class of *table.Table. Other files add methods through declare.ClassOf.
func declareTable(w *Workbench) {
	column := declare.OneOf(
		declare.Map(arrayType, func(numbers []float64) (table.Column, error) { return table.Column{Numbers: numbers}, nil }),
		declare.Map(declare.ListOf(declare.String), func(text []string) (table.Column, error) { return table.Column{Text: text}, nil }),
	).Described("an array, a list of numbers or a list of strings")
	declare.Func1(w.namespace("data"), "table", "A table of these columns, in the order written. They must have one length.",
		declare.NamedOf(column).Arg("columns"), newTable,
	).Returns("Table").Example(`
		local t = data.linspace(0, 2, 5)
		print(data.table{ t = t, y = 20 - 4.9 * t ^ 2 })`)

	class := declare.NewClass[*table.Table](w.registry, "Table", "Named columns of one length. `t.name` is a column as it now stands: "+
		"an array, or a list of strings. A column can also be named without the unit in its label, if that is unique. "+
		"`#t` is the number of rows, and `pairs(t)` gives the columns in order.").
		Print((*table.Table).String).
		Length((*table.Table).Rows).
		Keys((*table.Table).Names, tableColumn, nil).
		NotAList("take a column first, as in t.x[1] or t:column(1)[1]").
		ReadOnly("make a new table with data.table{ … }")
	declare.Query0(class, "names", "The names of the columns, in order.", (*table.Table).Names).Returns("string[]")
	declare.Method1(class, "column", "A column by its name or its number. This also reaches one that is named like a method.",
		columnKeyType.Arg("name"),
		func(t *table.Table, key any) (any, error) {
			column, err := findColumn(t, key)
			return columnValue(column), err
		}).Returns("Array").Example(`print(data.table{ ["height (m)"] = { 1.5, 1.8 } }:column("height (m)"))`)
	declare.Method2(class, "save", "Writes the table as CSV, which `data.load` reads back exactly, with a blank for a missing number. "+
		"Text that would be taken for a formula or a number gets an apostrophe in front. "+
		"A name that ends in `.md` or `.tex` gives a Markdown or LaTeX table for a report, rounded as `print` rounds it. Returns the file's path.",
		declare.String.Where(`a file name that ends in ".csv", ".md" or ".tex"`, func(name string) bool { return tableWriter(name) != nil }).
			Arg("path"), saveOptions,
		func(t *table.Table, name string, given *declare.Given) (any, error) {
			return w.save(newDestination(name, given), func(file io.Writer) error { return tableWriter(name)(t, file) })
		},
	).Returns("string").Example(`data.table{ x = { 1, 2, 3 }, y = { 1, 4, 9 } }:save("squares.csv")`)
	declareTableSelection(w, class)
}

// tableWriter is the format that a file's name asks for, or nil.
func tableWriter(name string) func(*table.Table, io.Writer) error {
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".md":
		return (*table.Table).WriteMarkdown
	case extension == ".tex":
		return (*table.Table).WriteTeX
	case extension == ".csv" || lua.IsStream(name):
		return (*table.Table).WriteCSV
	}
	return nil
}

func newTable(columns []declare.Named[table.Column]) (any, error) {
	t := &table.Table{}
	for _, named := range columns {
		column := named.Value
		column.Name = named.Name
		t.Columns = append(t.Columns, column)
		if column.Len() != t.Rows() {
			return nil, declare.Errorf("the columns differ in length: %s has %d values and %s has %d",
				t.Columns[0].Name, t.Rows(), column.Name, column.Len())
		}
	}
	return t, nil
}

// findColumn takes a column's number, or a name that only it answers to.
func findColumn(t *table.Table, key any) (none table.Column, _ error) {
	name, named := key.(string)
	if !named {
		index := key.(int)
		if index < 1 || index > len(t.Columns) {
			return none, declare.Errorf("there is no column %d; the table has %d", index, len(t.Columns))
		}
		return t.Columns[index-1], nil
	}
	found := t.Find(name)
	switch len(found) {
	case 0:
		return none, declare.Errorf("there is no column %q%s", name, declare.Hint(name, t.Names()))
	case 1:
		return t.Columns[found[0]], nil
	}
	labels := xslices.Map(found, func(i int) string { return strconv.Quote(t.Columns[i].Name) })
	return none, declare.Errorf("%q could be %s; give the full label", name, strings.Join(labels, " or "))
}

func tableColumn(t *table.Table, name string) (any, bool) {
	if found := t.Find(name); len(found) == 1 {
		return columnValue(t.Columns[found[0]]), true
	}
	return nil, false
}

func columnValue(column table.Column) any {
	if len(column.Text) > 0 {
		return column.Text
	}
	return slices.Clip(column.Numbers)
}
