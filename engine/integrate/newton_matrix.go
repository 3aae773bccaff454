package integrate

import (
	"errors"
	"math"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/internal/sparse"
)

// newtonMatrix is I − h A ⊗ J, for the matrix A of a tableau. Its vectors list each variable's stages together.
type newtonMatrix struct {
	dense lu

	// For a problem with a Stencil:
	solver        *sparse.Solver
	stages, nodes int
	byNode        []float64 // a vector in the solver's order
}

// factor takes a Jacobian for each stage, or one for all.
func (m *newtonMatrix) factor(s *Stepper, a [][]float64, jacobians []jacobian) {
	m.solver = nil
	if stencil := s.problem.Stencil; stencil != nil {
		matrix := sparseNewtonMatrix(s.h, a, jacobians)
		m.solver = sparse.NewSolver(matrix, stencil.Interrupted)
		m.stages = len(a)
		m.nodes = matrix.Size()
		return
	}
	stages, band := len(a), 0
	for i := range jacobians {
		band = max(band, jacobians[i].band)
	}
	m.dense.identity(stages*s.controlled(), (band+1)*stages-1)
	for r := range m.dense.size {
		row, entry := m.dense.row(r), r/stages
		for j, weight := range a[r%stages] {
			slopes := jacobians[j%len(jacobians)].row(entry)
			for k := max(entry-band, 0); k < min(entry+band+1, len(slopes)); k++ {
				row[k*stages+j] -= s.h * weight * slopes[k]
			}
		}
	}
	m.dense.factor()
}

func sparseNewtonMatrix(h float64, a [][]float64, jacobians []jacobian) *sparse.Matrix {
	first, stages := jacobians[0].sparse, len(a)
	size := stages * first.Len()
	fixed := make([]bool, size)
	b := sparse.NewBuilder(size, size, stages*stages*first.Entries()+size)
	for r := range size {
		fixed[r] = first.Fixed[r/stages]
		b.Add(r, 1)
		for j, weight := range a[r%stages] {
			columns, slopes := jacobians[j%len(jacobians)].sparse.Row(r / stages)
			for k, column := range columns {
				b.Add(int(column)*stages+j, -h*weight*slopes[k])
			}
		}
		b.EndRow()
	}
	return &sparse.Matrix{Rows: b.Rows, Grid: first.Grid, Block: stages * first.Block, Fixed: fixed}
}

// solve overwrites the right-hand side with the solution, which is not finite if the matrix is singular.
// A sparse solve may leave a share of the right-hand side, which is the tolerance.
func (m *newtonMatrix) solve(x []float64, tolerance float64) error {
	if m.solver == nil {
		m.dense.solve(x)
		return nil
	}
	m.byNode = scratch.Resize(m.byNode, len(x))
	m.eachPlace(func(own, inSolver int) { m.byNode[inSolver] = x[own] })
	err := m.solver.Solve(m.byNode, tolerance)
	m.eachPlace(func(own, inSolver int) { x[own] = m.byNode[inSolver] })
	if errors.Is(err, sparse.ErrSingular) {
		x[0] = math.NaN()
		return nil
	}
	return err
}

// eachPlace pairs the places of each unknown in the method's order and in the solver's.
func (m *newtonMatrix) eachPlace(visit func(own, inSolver int)) {
	block, own := len(m.byNode)/m.nodes, 0
	for first := 0; first < block; first += m.stages {
		for node := range m.nodes {
			for stage := range m.stages {
				visit(own, node*block+first+stage)
				own++
			}
		}
	}
}
