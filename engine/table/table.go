// Package table holds named columns of results, prints them, and writes them as CSV, Markdown or LaTeX.
// It also has the statistics of a column.
package table

// Column is one named series. It holds Numbers, where NaN is a missing value, or Text, never both.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
	// IsStepSize asks a plot of the column for a log axis, and a marker at each row.
	IsStepSize bool
}

// Len is the number of values.
func (c Column) Len() int { return len(c.Numbers) + len(c.Text) }

// Table is columns of one length. A recording appends to its columns or replaces them, and never overwrites
// a value, so a slice taken from a column stays as it was.
type Table struct {
	Columns []Column
	// Detach removes a recording from its model. It is nil for any other table.
	Detach func()
}

// Rows is the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Numbers is the column of numbers with the given name, or nil.
func (t *Table) Numbers(name string) []float64 {
	for _, column := range t.Columns {
		if column.Name == name {
			return column.Numbers
		}
	}
	return nil
}

// Names lists the columns' names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}
