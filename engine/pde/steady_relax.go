package pde

import (
	"fmt"
	"math"
	"slices"
)

// relax is the textbook's sweep, in the order of the nodes. With D and L the diagonal and lower parts of the Jacobian,
// and no L for Jacobi's method:
//
//	(D/ω + L) Δy = −f(y)
func (s *steadySolver) relax() error {
	const (
		// A Jacobian serves this many sweeps, once a nonlinear equation has had its first few.
		sweepsPerJacobian = 32
		// A residual that has grown by this factor will not come back.
		diverged = 1e8
		// Over-relaxation magnifies round-off, so a stalled residual may be this many roundings.
		roundings, stalledRoundings = 2, 1000
	)
	cells := slices.Max(s.Grid.Cells())
	if s.result.Method == SOR && s.result.Omega == 0 {
		s.result.Omega = 2 / (1 + math.Sin(math.Pi/float64(cells)))
	}
	// On Laplace's equation Jacobi's method gains a digit or more in this many sweeps.
	patience := 1000 + 2*cells*cells
	var diagonal []float64
	best, bestAt := s.residual(), 0
	for sweep := 0; sweep == 0 || !s.isSolved(roundings); sweep++ {
		err := s.Interrupted()
		if err == nil && (sweep < 4 || sweep%sweepsPerJacobian == 0) {
			diagonal, err = s.diagonal()
		}
		if err != nil {
			return err
		}
		s.y = s.moved(1, s.sweep(diagonal))
		s.rates, err = s.freeRates(s.y)
		if err != nil {
			return err
		}
		s.noteResidual()
		switch residual := s.residual(); {
		case !(residual < diverged*s.result.Residuals[0]):
			return fmt.Errorf("%s diverges on this equation, after %d sweeps: it needs each node's rate to depend mostly on that node, "+
				"as in diffusion. Leave out method, for one that needs no such thing", s.result.Label(), sweep+1)
		case residual < 0.9*best:
			best, bestAt = residual, sweep
		case sweep-bestAt > patience && s.isSolved(stalledRoundings):
			return nil
		case sweep-bestAt > patience:
			return fmt.Errorf("%s has stopped gaining after %d sweeps, and %s; there may be no steady state. "+
				"Leave out method, for one that finds it or says why not", s.result.Label(), sweep+1, s.worst())
		}
	}
	return nil
}

// diagonal is that of a new Jacobian.
func (s *steadySolver) diagonal() ([]float64, error) {
	if err := s.linearize(); err != nil {
		return nil, err
	}
	diagonal := make([]float64, len(s.y))
	for entry, owner := range s.fixed().owners {
		row := s.row(entry)
		diagonal[row] = s.jacobian.Diagonal(row)
		if diagonal[row] == 0 && owner == free && s.rates[entry] != 0 {
			return nil, fmt.Errorf("%s solves each node's equation for that node's value, but the rate of %s does not depend on it; leave out method",
				s.result.Method, s.describe(entry))
		}
	}
	return diagonal, nil
}

// sweep gives Δy, in the Jacobian's order.
func (s *steadySolver) sweep(diagonal []float64) []float64 {
	omega := 1.0
	if s.result.Method == SOR {
		omega = s.result.Omega
	}
	change := make([]float64, len(s.y))
	for row, rate := range s.byNode(s.rates) {
		if diagonal[row] == 0 {
			continue
		}
		if s.result.Method != Jacobi {
			rate += s.jacobian.Dot(row, change)
		}
		change[row] = -omega * rate / diagonal[row]
	}
	return change
}
