package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/table"
)

// Report is what the results of all studies have.
type Report struct {
	Duration float64
	// IsVec says whether the measure is a vector.
	IsVec bool
	// Notes are sentences that qualify the result. The grave ones also go to the model's log.
	Notes []string
}

// print puts a table between a heading and the notes, after any sentences that come first.
func (r Report) print(heading string, t *table.Table, first ...string) string {
	lines := []string{heading, t.String()}
	for _, note := range append(first, r.Notes...) {
		lines = append(lines, wrap(note))
	}
	return strings.Join(lines, "\n")
}

func wrap(text string) string {
	const columns = 80
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len([]rune(lines[last]+word)) < columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// significant is x to some digits, written as 140 and not as 1.4e+02.
func significant(x float64, digits int) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it reads all that it writes
	return strconv.FormatFloat(x+0, 'g', -1, 64)
}

// rounded is x to the digits that a table of errors needs.
func rounded(x float64) string {
	if !numeric.Finite(x) {
		return "-"
	}
	return fmt.Sprintf("%.4g", x)
}

// column is one value for each row.
func column[T any](name string, rows []T, value func(T) float64) table.Column {
	c := table.Column{Name: name}
	for _, row := range rows {
		c.Numbers = append(c.Numbers, value(row))
	}
	return c
}

func textColumn[T any](name string, rows []T, value func(T) string) table.Column {
	c := table.Column{Name: name}
	for _, row := range rows {
		c.Text = append(c.Text, value(row))
	}
	return c
}

// tabulate makes a table of the columns, less those whose text is all empty.
func tabulate(columns ...table.Column) *table.Table {
	return &table.Table{Columns: slices.DeleteFunc(columns, func(c table.Column) bool {
		return c.Numbers == nil && strings.Join(c.Text, "") == ""
	})}
}
