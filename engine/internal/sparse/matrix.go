// Package sparse solves the linear systems that a stencil makes on a grid.
//
// A [Solver] first tries multigrid, whose cost is in proportion to the number of nodes. Where that does not converge, as for
// strong advection or an indefinite matrix, it factors the matrix by nested dissection. Everything runs in a fixed order.
package sparse

import "slices"

// EdgeReach is how many nodes inwards a row at the edge of a grid may reach. Any other row reaches only its eight neighbours.
const EdgeReach = 3

// Grid is a rectangle of nodes, numbered along x first. A line has one node along y.
type Grid struct {
	Nodes    [2]int
	Periodic [2]bool
}

// Size is the number of nodes.
func (g Grid) Size() int { return g.Nodes[0] * g.Nodes[1] }

// Rows is a matrix in compressed sparse row form. The columns of a row are in no order.
type Rows struct {
	starts  []int
	columns []int32
	values  []float64
}

// Len is the number of rows.
func (m *Rows) Len() int { return len(m.starts) - 1 }

// Entries is the number of entries that are not zero.
func (m *Rows) Entries() int { return len(m.values) }

// Row gives the entries of a row that are not zero.
func (m *Rows) Row(i int) (columns []int32, values []float64) {
	from, to := m.starts[i], m.starts[i+1]
	return m.columns[from:to], m.values[from:to]
}

// Diagonal is the entry of a row that is on the diagonal.
func (m *Rows) Diagonal(i int) float64 {
	columns, values := m.Row(i)
	if k := slices.Index(columns, int32(i)); k >= 0 {
		return values[k]
	}
	return 0
}

// Dot is the product of a row and x.
func (m *Rows) Dot(i int, x []float64) (sum float64) {
	columns, values := m.Row(i)
	for k, column := range columns {
		sum += values[k] * x[column]
	}
	return sum
}

func (m *Rows) multiply(product, x []float64) {
	for i := range product {
		product[i] = m.Dot(i, x)
	}
}

// transpose needs the number of columns.
func (m *Rows) transpose(width int) Rows {
	t := Rows{make([]int, width+1), make([]int32, m.Entries()), make([]float64, m.Entries())}
	for _, column := range m.columns {
		t.starts[column+1]++
	}
	for i := range width {
		t.starts[i+1] += t.starts[i]
	}
	next := slices.Clone(t.starts)
	for i := range m.Len() {
		columns, values := m.Row(i)
		for k, column := range columns {
			t.columns[next[column]] = int32(i)
			t.values[next[column]] = values[k]
			next[column]++
		}
	}
	return t
}

// Matrix is a square matrix with Block unknowns at each node of a grid. Unknown c of a node is number node·Block + c.
type Matrix struct {
	Rows
	Grid
	Block int
	// Fixed marks the unknowns that are given. Their rows and columns have nothing off the diagonal.
	Fixed []bool
}

// Builder makes Rows, one after another.
type Builder struct {
	Rows
	places []int32 // by column: where its entry is in the open row, counted from 1
}

// NewBuilder has room for about so many entries.
func NewBuilder(rows, columns, entries int) *Builder {
	return &Builder{
		Rows:   Rows{make([]int, 1, rows+1), make([]int32, 0, entries), make([]float64, 0, entries)},
		places: make([]int32, columns),
	}
}

// Add adds to an entry of the open row.
func (b *Builder) Add(column int, value float64) {
	if value == 0 {
		return
	}
	start := b.starts[len(b.starts)-1]
	if place := b.places[column]; place > 0 {
		b.values[start+int(place)-1] += value
		return
	}
	b.columns = append(b.columns, int32(column))
	b.values = append(b.values, value)
	b.places[column] = int32(len(b.values) - start)
}

// EndRow closes the open row, and opens the next.
func (b *Builder) EndRow() {
	for _, column := range b.columns[b.starts[len(b.starts)-1]:] {
		b.places[column] = 0
	}
	b.starts = append(b.starts, len(b.values))
}
