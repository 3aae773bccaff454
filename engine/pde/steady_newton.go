package pde

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/sparse"
)

// Each iteration is a backward Euler step of 1/σ, linearized once (pseudo-transient continuation):
//
//	(σ I − J) Δy = f(y)
//
// As σ goes to 0 this is Newton's method. Where only slopes are given J is singular and there are many steady states.
// Steps that lengthen gradually then keep what the equation conserves, and reach the one that a run would.

// σ is a share of the size of the Jacobian's rows.
const (
	leastShift, firstShift = 1e-13, 1e-3
	shiftFactor            = 100
)

// newtonStep is one solution of that equation, in the Jacobian's order.
type newtonStep struct {
	change []float64
	left   []float64 // the rates after it, if the equation were linear
}

func (s *steadySolver) newton() error {
	const (
		mostIterations, mostFailures = 200, 8
		roundings                    = 4
		// The residual hardly shows a smooth error, so a few more iterations follow while they change the answer.
		mostRefinements = 3
	)
	shift := firstShift
	if s.isAnchored() {
		shift = leastShift
	}
	failures, refinements, lastChange := 0, 0, math.Inf(1)
	for s.result.Iterations() < mostIterations && failures < mostFailures {
		if err := s.linearize(); err != nil {
			return err
		}
		solved := s.isSolved(roundings)
		if solved && (refinements == mostRefinements || s.residual() == 0) {
			return nil
		}
		step, err := s.solveShifted(shift)
		if err != nil && !errors.Is(err, sparse.ErrSingular) {
			return err
		}
		change := s.relativeSize(step.change)
		if solved && (err != nil || !(change < lastChange)) {
			return nil
		}
		share := 0.0
		before := s.rates
		if err == nil {
			share, err = s.lineSearch(step)
			if err != nil {
				return err
			}
		}
		switch {
		case solved && (share == 0 || change <= s.result.Tolerance) && s.isSolved(roundings):
			return nil
		case solved:
			refinements++
		case share == 0:
			failures++
			shift = max(shift*shiftFactor, firstShift/shiftFactor)
		case share == 1 && shift == leastShift && floats.Distance(before, s.rates, math.Inf(1)) < 0.1*s.residual():
			return fmt.Errorf("there is no steady state: %s, however far the solution moves. Where no value is fixed, the sources "+
				"and the flow through the boundary must cancel on the grid; balance them, or fix a value at a boundary or with hold", s.worst())
		}
		if share == 1 {
			shift = max(shift/shiftFactor, leastShift)
		}
		lastChange = change
	}
	return fmt.Errorf("no steady state was found in %d iterations of Newton's method: %s. There may be none, or the rate may jump; "+
		"otherwise start nearer to it, with set or by running the model first", s.result.Iterations(), s.worst())
}

// isAnchored reports whether every variable is fixed somewhere.
func (s *steadySolver) isAnchored() bool {
	for v := range s.Variables {
		if len(s.fixed().within(v*s.Grid.Size(), (v+1)*s.Grid.Size())) == 0 {
			return false
		}
	}
	return true
}

// relativeSize is the largest change of any variable, as a share of its size.
func (s *steadySolver) relativeSize(change []float64) (largest float64) {
	for v := range s.Variables {
		moved := 0.0
		for row := v; row < len(change); row += len(s.Variables) {
			moved = max(moved, math.Abs(change[row]))
		}
		if moved > 0 {
			largest = max(largest, moved/largestSize(s.part(s.y, v)))
		}
	}
	return largest
}

// shifts gives σ for each variable. Its sign is against the diagonal's, since −u_xx has the steady states of u_xx.
func (s *steadySolver) shifts(share float64) []float64 {
	count := len(s.Variables)
	sizes, traces := make([]float64, count), make([]float64, count)
	for row := range s.y {
		_, slopes := s.jacobian.Row(row)
		sizes[row%count] += largestSize(slopes) / float64(s.Grid.Size())
		traces[row%count] += s.jacobian.Diagonal(row)
	}
	size := 1.0
	sizes = slices.DeleteFunc(sizes, func(size float64) bool { return size == 0 })
	if len(sizes) > 0 {
		size = slices.Min(sizes)
	}
	shifts := slices.Repeat([]float64{share * size}, count)
	for v, trace := range traces {
		if trace > 0 {
			shifts[v] = -shifts[v]
		}
	}
	return shifts
}

func (s *steadySolver) solveShifted(share float64) (newtonStep, error) {
	const tolerance = 1e-9 // about the error of the Jacobian
	shifts, j := s.shifts(share), s.jacobian
	b := sparse.NewBuilder(j.Len(), j.Len(), j.Entries()+j.Len())
	for row := range j.Len() {
		if j.Fixed[row] {
			b.Add(row, 1)
		} else {
			b.Add(row, shifts[row%j.Block])
		}
		columns, slopes := j.Row(row)
		for k, column := range columns {
			b.Add(int(column), -slopes[k])
		}
		b.EndRow()
	}
	step := newtonStep{s.byNode(s.rates), make([]float64, j.Len())}
	solver := sparse.NewSolver(&sparse.Matrix{Rows: b.Rows, Grid: j.Grid, Block: j.Block, Fixed: j.Fixed}, s.Interrupted)
	err := solver.Solve(step.change, tolerance)
	if err == nil && numeric.FirstNotFinite(step.change) >= 0 {
		err = sparse.ErrSingular
	}
	for row, change := range step.change {
		step.left[row] = shifts[row%j.Block] * change
	}
	return step, err
}

// lineSearch takes the largest share of a step, of 1, ½, ¼ and so on, over which the equation is nearly enough linear. It may be 0.
func (s *steadySolver) lineSearch(step newtonStep) (float64, error) {
	const halvings, mostDeparture, roundings = 50, 0.9, 8
	before := s.byNode(s.rates)
	size := floats.Norm(before, 2)
	noise := roundings * numeric.Epsilon * slices.Max(s.terms) * math.Sqrt(float64(len(before)))
	for halving := range halvings {
		if err := s.Interrupted(); err != nil {
			return 0, err
		}
		share := math.Ldexp(1, -halving)
		y := s.moved(share, step.change)
		rates, err := s.freeRates(y)
		if err != nil {
			return 0, err
		}
		departure := s.byNode(rates)
		for row := range departure {
			departure[row] -= (1-share)*before[row] + share*step.left[row]
		}
		if floats.Norm(departure, 2) <= share*(mostDeparture*size+noise) {
			s.y, s.rates = y, rates
			s.noteResidual()
			return share, nil
		}
	}
	return 0, nil
}
