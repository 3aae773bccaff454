package pde

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/sparse"
	"github.com/simsh/simsh/engine/table"
)

// SteadyMethod is a way to solve rate = 0.
type SteadyMethod uint8

// The methods. Newton's uses multigrid or a direct solve. The rest relax one node at a time.
const (
	Newton SteadyMethod = iota
	Jacobi
	GaussSeidel
	SOR
)

// SteadyMethodNames are in the order of the methods.
var SteadyMethodNames = []string{"newton", "jacobi", "gauss_seidel", "sor"}

func (m SteadyMethod) String() string { return SteadyMethodNames[m] }

// SteadyOptions say how Steady works.
type SteadyOptions struct {
	Method SteadyMethod
	// Tolerance is the share of the first residual that is small enough.
	Tolerance float64
	// Omega is the factor of over-relaxation, or 0 for the best one for Laplace's equation in a box.
	Omega float64
}

// Steady is the result of solving rate = 0.
type Steady struct {
	SteadyOptions
	// Residuals has the largest size of a rate at the start, and after each iteration.
	Residuals []float64
}

// Iterations counts Newton's steps, or the sweeps over the nodes.
func (s *Steady) Iterations() int { return len(s.Residuals) - 1 }

// Label names the method.
func (s *Steady) Label() string {
	if s.Method == SOR {
		return fmt.Sprintf("sor with omega = %.4g", s.Omega)
	}
	return s.Method.String()
}

// Table has a row for each residual.
func (s *Steady) Table() *table.Table {
	iterations := make([]float64, len(s.Residuals))
	for i := range iterations {
		iterations[i] = float64(i)
	}
	return &table.Table{Columns: []table.Column{{Name: "iteration", Numbers: iterations}, {Name: "residual", Numbers: slices.Clone(s.Residuals)}}}
}

func (s *Steady) String() string {
	return fmt.Sprintf("Steady state by %s: the largest residual went from %.3g to %.3g; iterations: %d",
		s.Label(), s.Residuals[0], s.Residuals[s.Iterations()], s.Iterations())
}

// Steady makes every rate zero at the present time, or as near as round-off allows. On an error it changes nothing.
func (p *PDE) Steady(ctx context.Context, options SteadyOptions) (result *Steady, _ error) {
	err := p.edit(func() error {
		if err := p.checkSolvable(p.Grid, "steady", ""); err != nil {
			return err
		}
		s := &steadySolver{PDE: p, result: &Steady{SteadyOptions: options}, y: slices.Clone(p.flow.Values())}
		if err := p.Interruptible(ctx, s.solve); err != nil {
			return err
		}
		result = s.result
		return p.flow.Set(0, s.y...)
	})
	return result, err
}

// steadySolver is a call of Steady in progress.
type steadySolver struct {
	*PDE
	result   *Steady
	y, rates []float64
	jacobian *sparse.Matrix
	// terms has, for each variable, the largest sum of the sizes of the terms of a rate, which sets its round-off.
	terms []float64
}

func (s *steadySolver) solve() (err error) {
	s.rates, err = s.finiteRates(s.y)
	if err != nil {
		return err
	}
	s.noteResidual()
	switch {
	case s.residual() == 0:
		return nil
	case s.result.Method == Newton:
		return s.newton()
	}
	return s.relax()
}

func (s *steadySolver) noteResidual() {
	s.result.Residuals = append(s.result.Residuals, largestSize(s.rates))
}

func (s *steadySolver) residual() float64 { return s.result.Residuals[s.result.Iterations()] }

func (s *steadySolver) linearize() (err error) {
	s.jacobian, err = s.jacobianAt(s.Time(), s.y, !s.isAnchored()) // a long step magnifies any error in what is conserved
	if err != nil {
		return err
	}
	s.terms = make([]float64, len(s.Variables))
	y := s.byNode(s.y)
	for row := range y {
		sum := 0.0
		columns, slopes := s.jacobian.Row(row)
		for k, column := range columns {
			sum += math.Abs(slopes[k] * y[column])
		}
		v := row % len(s.terms)
		s.terms[v] = max(s.terms[v], sum)
	}
	return nil
}

// isSolved reports whether each variable's rates are within the tolerance, or within so many roundings of their terms.
func (s *steadySolver) isSolved(roundings float64) bool {
	for v, terms := range s.terms {
		if !(largestSize(s.part(s.rates, v)) <= max(s.result.Tolerance*s.result.Residuals[0], roundings*numeric.Epsilon*terms)) {
			return false
		}
	}
	return true
}

// byNode puts a state in the Jacobian's order.
func (s *steadySolver) byNode(y []float64) []float64 {
	ordered := make([]float64, len(y))
	for v := range s.Variables {
		for node, value := range s.part(y, v) {
			ordered[node*len(s.Variables)+v] = value
		}
	}
	return ordered
}

// moved is the state plus a multiple of a change that is in the Jacobian's order.
func (s *steadySolver) moved(multiple float64, change []float64) []float64 {
	y := slices.Clone(s.y)
	for v := range s.Variables {
		u := s.part(y, v)
		for node := range u {
			u[node] += multiple * change[node*len(s.Variables)+v]
		}
	}
	return y
}

// worst describes the largest rate.
func (s *steadySolver) worst() string {
	largest := largestSize(s.rates)
	entry := max(slices.IndexFunc(s.rates, func(rate float64) bool { return math.Abs(rate) == largest }), 0)
	return fmt.Sprintf("the rate of %s is still %.3g", s.describe(entry), s.rates[entry])
}
