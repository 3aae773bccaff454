package table

import (
	"math"
	"slices"
)

// A Builder makes a table from rows of named cells. Columns stand in the order in which they are first set.
// A column that is given any text holds its numbers as text too, with all their digits.
type Builder struct {
	Table
	rows  int
	mixed []string
}

// Set puts a float64, a string or a bool, as 1 or 0, into the current row. A row takes each name at most once.
func (b *Builder) Set(name string, value any) {
	column := b.column(name)
	text, isText := value.(string)
	if isText && column.Text == nil {
		numbers := column.Numbers
		*column = Column{Name: name, Text: []string{}}
		for _, x := range numbers {
			b.addNumber(column, x)
		}
	}
	switch value {
	case true:
		value = 1.0
	case false:
		value = 0.0
	}
	if isText {
		column.Text = append(column.Text, text)
	} else {
		b.addNumber(column, value.(float64))
	}
}

// EndRow completes the current row, in which any cell that was not set is missing.
func (b *Builder) EndRow() {
	b.rows++
	for i := range b.Columns {
		b.pad(&b.Columns[i])
	}
}

// Mixed names the columns whose numbers became text.
func (b *Builder) Mixed() []string { return b.mixed }

func (b *Builder) column(name string) *Column {
	at := slices.IndexFunc(b.Columns, func(c Column) bool { return c.Name == name })
	if at < 0 {
		at = len(b.Columns)
		b.Columns = append(b.Columns, Column{Name: name})
		b.pad(&b.Columns[at])
	}
	return &b.Columns[at]
}

func (b *Builder) pad(column *Column) {
	for column.Len() < b.rows {
		b.addNumber(column, math.NaN())
	}
}

func (b *Builder) addNumber(column *Column, x float64) {
	if column.Text == nil {
		column.Numbers = append(column.Numbers, x)
		return
	}
	column.Text = append(column.Text, string(appendNumber(nil, x)))
	if !math.IsNaN(x) && !slices.Contains(b.mixed, column.Name) {
		b.mixed = append(b.mixed, column.Name)
	}
}
