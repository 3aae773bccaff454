package integrate

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/sparse"
)

// Stencil describes a problem whose state is variables on a grid, each with all its nodes together,
// and whose rate at a node depends only on the nodes around it.
type Stencil interface {
	// Jacobian is ∂f/∂y, with each node's variables together.
	Jacobian(t float64, y []float64) (*sparse.Matrix, error)
	// Interrupted is the reason why a long solve should end at once, or nil.
	Interrupted() error
}

// magnification allows for the round-off of a difference on a fine grid, whose smooth part survives the solve.
const magnification = 1000

// estimateSparse gives all the nodes of a variable one scale, since the solve spreads round-off among them.
func (j *jacobian) estimateSparse(s *Stepper, t float64, y, rate []float64) (err error) {
	j.sparse, err = s.problem.Stencil.Jacobian(t, y)
	if err != nil {
		return err
	}
	j.scale = j.scale[:0]
	nodes := j.sparse.Size()
	for first := 0; first < len(y); first += nodes {
		scale := 0.0
		for i := first; i < first+nodes; i++ {
			scale = max(scale, math.Abs(y[i]), s.h*j.terms(i, y, rate)/(1+s.h*math.Abs(j.diagonal(i))))
		}
		j.scale = slices.Grow(j.scale, nodes)
		for range nodes {
			j.scale = append(j.scale, magnification*scale)
		}
	}
	return nil
}

// sparseRow is the row of the sparse Jacobian that belongs to an entry of the state.
func (j *jacobian) sparseRow(entry int) int {
	nodes := j.sparse.Size()
	return entry%nodes*j.sparse.Block + entry/nodes
}

// terms is the size of an entry's rate, or a share of the terms that cancel in it if that is larger.
func (j *jacobian) terms(entry int, y, rate []float64) float64 {
	sum, block := 0.0, int32(j.sparse.Block)
	columns, slopes := j.sparse.Row(j.sparseRow(entry))
	for k, column := range columns {
		sum += math.Abs(slopes[k] * y[int(column%block)*j.sparse.Size()+int(column/block)])
	}
	return max(math.Abs(rate[entry]), sum/magnification)
}

// diagonal is how an entry's rate depends on the entry itself.
func (j *jacobian) diagonal(entry int) float64 {
	if j.sparse != nil {
		return j.sparse.Diagonal(j.sparseRow(entry))
	}
	return j.row(entry)[entry]
}
