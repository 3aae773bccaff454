package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/internal/sparse"
)

const (
	// differenceShare is the share of a variable's size by which it is moved: √ε, which balances round-off against curvature.
	differenceShare = 0x1p-26
	// nearZero is the share of its scale below which a variable's own size is too small to set its finite difference.
	nearZero = 1e-4
)

// jacobian is ∂f/∂y by finite differences, over the entries that are not quadratures.
type jacobian struct {
	size, band int            // cells further than band from the diagonal are 0
	cells      []float64      // by rows
	sparse     *sparse.Matrix // in place of the cells, if the problem has a Stencil
	// scale is each variable's size or, if larger, that of the terms that move it in one step.
	// Round-off in the variable is ε times this, even as it passes through zero.
	scale           []float64
	floor           []float64 // the problem's
	least           []float64 // if not empty, the least difference for each variable, to get above noise in the rate
	moved, response []float64
	inwards         bool // variables are perturbed towards zero
}

func (j *jacobian) row(i int) []float64 { return j.cells[i*j.size : (i+1)*j.size] }

// estimate works at the point (t, y), whose rate is given. It assumes no unit: the first pass perturbs each variable by
// a share of itself, and the second returns to those that the first shows to be near zero.
//
//	scaleᵢ = max(floorᵢ, |yᵢ|, h (|fᵢ| + Σₖ |Jᵢₖ yₖ|)/(1 + h |Jᵢᵢ|))
func (j *jacobian) estimate(s *Stepper, t float64, y, rate []float64) error {
	if s.problem.Stencil != nil {
		return j.estimateSparse(s, t, y, rate)
	}
	n := s.controlled()
	j.size = n
	j.band = 0
	j.cells = scratch.Resize(j.cells, n*n)
	j.scale = scratch.Resize(j.scale, n)
	j.moved = append(j.moved[:0], y...)
	j.response = scratch.Resize(j.response, len(y))
	j.floor = scratch.Resize(j.floor, n)
	clear(j.floor)
	if s.problem.Floor != nil {
		s.problem.Floor(s.h, y, rate, j.floor)
	}
	for k := range n {
		if err := j.column(s, t, rate, k, max(math.Abs(y[k]), j.floor[k])); err != nil {
			return err
		}
	}
	for i := range n {
		terms := math.Abs(rate[i])
		for k, slope := range j.row(i) {
			terms += math.Abs(slope * y[k])
		}
		j.scale[i] = max(j.floor[i], math.Abs(y[i]), s.h*terms/(1+s.h*math.Abs(j.row(i)[i])))
	}
	for k, scale := range j.scale {
		if max(math.Abs(y[k]), j.floor[k]) < nearZero*scale {
			if err := j.column(s, t, rate, k, nearZero*scale); err != nil {
				return err
			}
		}
	}
	return nil
}

// column perturbs variable k one way, or the other if the rate is not defined there.
func (j *jacobian) column(s *Stepper, t float64, rate []float64, k int, size float64) error {
	y, length := j.moved[k], max(differenceShare*size, tiny)
	if len(j.least) > 0 {
		length = max(length, j.least[k])
	}
	directions := [...]float64{1, -1}
	if j.inwards {
		directions = [...]float64{-1, 1}
	}
	var change float64
	for _, direction := range directions {
		j.moved[k] = y + direction*math.Copysign(length, y)
		err := s.problem.Rate(t, j.moved, j.response)
		change = j.moved[k] - y
		j.moved[k] = y
		if err != nil {
			return err
		}
		if numeric.FirstNotFinite(j.response[:j.size]) < 0 {
			break
		}
	}
	for i := range j.size {
		j.row(i)[k] = (j.response[i] - rate[i]) / change
		if j.response[i] != rate[i] {
			j.band = max(j.band, i-k, k-i)
		}
	}
	return nil
}
