package sparse

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

var (
	// ErrSingular says that a system has no one solution.
	ErrSingular = errors.New("the linear system is singular")
	// ErrTooLarge says that the factors of a matrix would not fit in memory.
	ErrTooLarge = errors.New("multigrid does not converge on these equations, and a direct solve on so many cells would need over 2 GB; " +
		"use fewer cells")

	errStalled = errors.New("the iteration has stalled")
)

// Solver solves systems with one matrix.
type Solver struct {
	matrix      *Matrix
	interrupted func() error
	multigrid   *level
	direct      *direct
	work        [8][]float64
	iterations  int // of multigrid so far
}

// NewSolver returns a solver that polls interrupted, and ends with its error.
func NewSolver(matrix *Matrix, interrupted func() error) *Solver {
	return &Solver{matrix: matrix, interrupted: interrupted}
}

// Solve overwrites the right-hand side with the solution. The residual is about tolerance times the right-hand side, or
// as small as round-off allows. It is meant for Newton's method, which corrects what remains.
func (s *Solver) Solve(x []float64, tolerance float64) (err error) {
	if s.direct == nil && !s.matrix.isNarrow() {
		err = s.iterate(x, tolerance)
		if !errors.Is(err, errStalled) && !errors.Is(err, ErrSingular) {
			return err
		}
		s.multigrid = nil
	}
	if s.direct == nil {
		s.direct, err = factor(s.matrix, s.interrupted)
		if err != nil {
			return err
		}
	}
	s.direct.solve(x)
	return nil
}

// iterate is van der Vorst's BiCGSTAB, with a multigrid cycle as its right preconditioner. If it fails, b is unchanged.
func (s *Solver) iterate(b []float64, tolerance float64) (err error) {
	const (
		// The residual must fall tenfold in each so many iterations, or factoring is the better way.
		iterationsPerDecade = 8
		// The recurrence's residual can part from the true one, which must be within this share of b.
		mostTrueResidual = 1e-2
	)
	size := floats.Norm(b, math.Inf(1))
	if size == 0 {
		return nil
	}
	if s.multigrid == nil {
		s.multigrid, err = newLevel(s.matrix, s.interrupted)
		if err != nil {
			return err
		}
	}
	for i := range s.work {
		s.work[i] = scratch.Resize(s.work[i], len(b))
		clear(s.work[i])
	}
	x, r, scaled, shadow, p, v, z, t := s.work[0], s.work[1], s.work[2], s.work[3], s.work[4], s.work[5], s.work[6], s.work[7]
	for i := range b {
		scaled[i] = b[i] / size // so that no square overflows
		// The usual shadow, b itself, breaks down when b lies at a few nodes.
		_, fraction := math.Modf(float64(i+1) * math.Phi)
		shadow[i] = scaled[i] + (fraction-0.5)/8
	}
	copy(r, scaled)
	first := norm(r)
	rho, alpha, omega := 1.0, 1.0, 1.0
	for iteration := 0; !(norm(r) <= tolerance*first); iteration++ {
		if err := s.interrupted(); err != nil {
			return err
		}
		if !(norm(r) <= first*math.Pow10(2-iteration/iterationsPerDecade)) {
			return errStalled
		}
		s.iterations++
		previous := rho
		rho = numeric.Dot(shadow, r)
		beta := rho / previous * alpha / omega
		for i := range p {
			p[i] = r[i] + beta*(p[i]-omega*v[i])
		}
		s.multigrid.cycle(z, p)
		s.matrix.multiply(v, z)
		alpha = rho / numeric.Dot(shadow, v)
		floats.AddScaled(x, alpha, z)
		floats.AddScaled(r, -alpha, v)
		if norm(r) <= tolerance*first {
			break
		}
		s.multigrid.cycle(z, r)
		s.matrix.multiply(t, z)
		omega = numeric.Dot(t, r) / numeric.Dot(t, t)
		floats.AddScaled(x, omega, z)
		floats.AddScaled(r, -omega, t)
	}
	s.matrix.multiply(r, x)
	floats.Sub(r, scaled)
	if !(norm(r) <= (tolerance+mostTrueResidual)*first) {
		return errStalled
	}
	floats.ScaleTo(b, size, x)
	return nil
}

func norm(x []float64) float64 { return math.Sqrt(numeric.Dot(x, x)) }
