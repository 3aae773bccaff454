package constraint

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// skyline is a symmetric matrix that stores each row from its first nonzero entry to the diagonal. Cholesky's factor fits in the
// same place, so a chain or a stack is solved in linear time. gonum has only a band, which one body with many links would fill.
type skyline struct {
	first, start []int // by row: its first column, and the index that column 0 would have in values
	values       []float64
}

// allocate makes room for the rows, once first is filled in.
func (m *skyline) allocate() {
	m.start = scratch.Resize(m.start, len(m.first))
	size := 0
	for i, first := range m.first {
		m.start[i] = size - first
		size += i - first + 1
	}
	m.values = scratch.Resize(m.values, size)
}

// row is the entries of a row from one column up to another.
func (m *skyline) row(i, from, end int) []float64 { return m.values[m.start[i]+from : m.start[i]+end] }

func (m *skyline) setIdentity() {
	clear(m.values)
	for i := range m.first {
		m.values[m.start[i]+i] = 1
	}
}

// factorize replaces a matrix that is the identity plus a positive one by L, with 1/Lᵢᵢ on the diagonal.
func (m *skyline) factorize() {
	for i, first := range m.first {
		row := m.row(i, first, i+1)
		for j := first; j < i; j++ {
			from := max(first, m.first[j])
			above := m.row(j, from, j+1)
			row[j-first] = (row[j-first] - numeric.Dot(above[:j-from], row[from-first:])) * above[j-from]
		}
		left := row[:i-first]
		row[i-first] = 1 / math.Sqrt(max(row[i-first]-numeric.Dot(left, left), 1)) // only round-off could make a pivot less
	}
}

// solve replaces x by A⁻¹x, after factorize.
func (m *skyline) solve(x []float64) {
	for i, first := range m.first {
		row := m.row(i, first, i+1)
		x[i] = (x[i] - numeric.Dot(row[:i-first], x[first:])) * row[i-first]
	}
	for i := len(x) - 1; i >= 0; i-- {
		first := m.first[i]
		row := m.row(i, first, i+1)
		x[i] *= row[i-first]
		addScaled(x[first:], -x[i], row[:i-first])
	}
}

// addScaled adds scale·x to as much of sum as x is long.
func addScaled(sum []float64, scale float64, x []float64) {
	sum = sum[:len(x)]
	for i := range x {
		sum[i] += scale * x[i]
	}
}
