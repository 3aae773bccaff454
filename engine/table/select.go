package table

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Snapshot is the table as it now stands, which later recording leaves alone. It shares the values.
func (t *Table) Snapshot() *Table { return &Table{Columns: slices.Clone(t.Columns)} }

// Select is a table of some rows, counted from 0.
func (t *Table) Select(rows []int) *Table {
	selected := &Table{}
	for _, column := range t.Columns {
		selected.Columns = append(selected.Columns, Column{Name: column.Name, Numbers: pick(column.Numbers, rows), Text: pick(column.Text, rows)})
	}
	return selected
}

func pick[T any](values []T, rows []int) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Between lists the indices of the values from low to high. It allows for round-off, so that 3 × 0.1 is not above 0.3.
func Between(values []float64, low, high float64) (indices []int) {
	const maxSlack = 0.25 // whole numbers, such as time stamps, are exact
	slack := func(end float64) float64 { return min(2*numeric.Epsilon*math.Abs(end), maxSlack) }
	low -= slack(low)
	high += slack(high)
	for i, x := range values {
		if low <= x && x <= high {
			indices = append(indices, i)
		}
	}
	return indices
}
