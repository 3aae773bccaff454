package bindings

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
)

// tableRow is what the function of Table:where is given.
type tableRow struct {
	table *table.Table
	index int
	found map[string][]int // shared by the rows, since finding a column by a short name is slow
}

func (r tableRow) cell(name string) (any, bool) {
	if r.found[name] == nil {
		r.found[name] = r.table.Find(name)
	}
	if len(r.found[name]) != 1 {
		return nil, false
	}
	column := r.table.Columns[r.found[name][0]]
	if len(column.Text) > 0 {
		return column.Text[r.index], true
	}
	return column.Numbers[r.index], true
}

func declareTableSelection(w *Workbench, class *declare.Class[*table.Table]) {
	declare.Method1(class, "where", "The rows for which `fn` gives true.", declare.Callback("fun(row: Row): boolean?").Arg("fn"), w.rowsWhere).
		BehindKeys().Returns("Table").Example(`
		local t = data.table{ x = { 1, 2, 3 }, y = { 1, 4, 9 } }
		print(t:where(function(row) return row.y > 2 end))`)
	limit := declare.AnyNumber.Where("a number", func(x float64) bool { return !math.IsNaN(x) })
	declare.Method3(class, "between", "The rows in which a column is from `low` to `high`. The ends are included, even if round-off "+
		"has moved a value just past one.", columnKeyType.Arg("name"), limit.Arg("low"), limit.Arg("high"), rowsBetween,
	).BehindKeys().Returns("Table").Example(`print(data.table{ x = { 1, 2, 3 }, y = { 1, 4, 9 } }:between("x", 2, 3))`)

	declare.NewClass[tableRow](w.registry, "Row", "One row of a table, in `t:where`. `row.name` is its value in that column.").
		Print(func(r tableRow) string { return r.table.Select([]int{r.index}).String() }).
		Keys(func(r tableRow) []string { return r.table.Names() }, tableRow.cell, nil).
		NotAList("give a column's name, as in row.x").
		ReadOnly("make a new table with data.table{ … }")
}

func (w *Workbench) rowsWhere(live *table.Table, fn *glua.LFunction) (any, error) {
	t := live.Snapshot() // fn may run or reset the model that records into it
	found := map[string][]int{}
	var rows []int
	for i := range t.Rows() {
		keep, err := callFor(w, predicateResult, "the result of the function given to Table:where", fn, w.registry.Value(tableRow{t, i, found}))
		if err != nil {
			return nil, err
		}
		if keep {
			rows = append(rows, i)
		}
	}
	return t.Select(rows), nil
}

func rowsBetween(t *table.Table, key any, low, high float64) (any, error) {
	column, err := findColumn(t, key)
	switch {
	case err != nil:
		return nil, err
	case len(column.Text) > 0:
		return nil, declare.Errorf("the column %q holds text; choose rows by it with t:where(fn)", column.Name)
	case low > high:
		return nil, declare.Errorf("low is %g, which is above high, %g; give the lower end first", low, high)
	}
	return t.Select(table.Between(column.Numbers, low, high)), nil
}
