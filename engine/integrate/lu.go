package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// lu solves the linear systems of Newton's method, whose matrix is I − h·(something).
//
// A library's LU picks the largest pivot, which means nothing when rows are in units 10⁵⁰ apart. The diagonal of this
// matrix has no units, so this one keeps the diagonal unless it is small. That also keeps the band of a chain or a
// grid, outside which there is nothing to do.
type lu struct {
	size, band int       // cells further than band from the diagonal are 0
	cells      []float64 // by rows
	pivots     []int
}

// identity makes the matrix I, for the caller to add to within the band.
func (m *lu) identity(size, band int) {
	m.size = size
	m.band = band
	m.cells = scratch.Resize(m.cells, size*size)
	m.pivots = m.pivots[:0]
	clear(m.cells)
	for i := range size {
		m.row(i)[i] = 1
	}
}

func (m *lu) row(i int) []float64 { return m.cells[i*m.size : (i+1)*m.size] }

// beyond is where the band of row or column k ends.
func (m *lu) beyond(k int) int { return min(k+m.band+1, m.size) }

// factor overwrites the matrix with its factors. If it is singular, solutions will not be finite.
func (m *lu) factor() {
	const soundPivot = 0.1
	for k := range m.size {
		top, best := m.row(k), k
		for i := k + 1; i < m.beyond(k) && math.Abs(top[k]) < soundPivot; i++ {
			if math.Abs(m.row(i)[k]) > math.Abs(m.row(best)[k]) {
				best = i
			}
		}
		m.pivots = append(m.pivots, best)
		if best != k {
			m.band = m.size
			for j, cell := range m.row(best) {
				m.row(best)[j], top[j] = top[j], cell
			}
		}
		for i, end := k+1, m.beyond(k); i < end; i++ {
			if row := m.row(i); row[k] != 0 {
				row[k] /= top[k]
				addScaled(row[k+1:end], row[k+1:], -row[k], top[k+1:])
			}
		}
	}
}

// solve overwrites the right-hand side with the solution.
func (m *lu) solve(x []float64) {
	for k, pivot := range m.pivots {
		first := max(k-m.band, 0)
		x[k], x[pivot] = x[pivot], x[k]
		x[k] -= numeric.Dot(m.row(k)[first:k], x[first:])
	}
	for k := m.size - 1; k >= 0; k-- {
		row := m.row(k)
		x[k] = (x[k] - numeric.Dot(row[k+1:m.beyond(k)], x[k+1:])) / row[k]
	}
}
