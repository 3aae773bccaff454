// Package impact orders the impacts of a step, and finds their impulses.
package impact

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// energyRoundOff is the relative gain in energy that is put down to round-off.
const energyRoundOff = 1e-14

// Impulse is that of an impact between two bodies that nothing holds, with no friction, along the line of their centres of mass.
//
//	j = (1 + e) · closing / (1/m_a + 1/m_b)
func Impulse(closing, restitution, inverseMassSum float64) float64 {
	return (1 + restitution) * closing / inverseMassSum
}

// Row says what a row of the constraint solver is in an impact.
type Row struct {
	Kind constraint.Kind
	Rate float64 // of its gap, before
	// Touching says that it takes part. A Bilateral row always does, and keeps its rate.
	Touching bool
	// Struck says that it belongs to the contact that is struck, and so rebounds.
	Struck bool
}

// Solver resolves an impact over many rows at once, and reuses its memory for the next.
type Solver struct {
	// Rows is to be filled in, one for each row of the constraint solver.
	Rows []Row
	// Changes is the result for each body, and Impulses for each row.
	Changes  []constraint.Motion
	Impulses []float64
}

// Solve follows Poisson's rule: one impulse ends the closing, and a second of e times its size follows, each with its own
// friction. Without friction that keeps the energy at e = 1. With it, the second is cut if it would add any.
// The tolerance and the passes are those of constraint.Solver.Solve.
func (s *Solver) Solve(problem *constraint.Solver, restitution, tolerance float64, passes int) {
	for i, row := range s.Rows {
		switch {
		case row.Kind == constraint.Bilateral:
		case row.Touching:
			problem.Rows[i].Target = -row.Rate
		default:
			problem.Rows[i].Target = math.Inf(-1)
		}
	}
	problem.Solve(tolerance, passes)
	s.Changes = append(s.Changes[:0], problem.Change...)
	s.Impulses = s.Impulses[:0]
	for i := range problem.Rows {
		s.Impulses = append(s.Impulses, problem.Rows[i].Lambda)
	}
	if restitution > 0 {
		lost := s.prepareRebound(problem, restitution)
		problem.Solve(tolerance, passes)
		s.addRebound(problem, s.reboundShare(problem, lost))
	}
}

// Work is the work that a row's impulse did.
func (s *Solver) Work(problem *constraint.Solver, i int) float64 {
	return s.Impulses[i] * (s.Rows[i].Rate + s.rateChange(&problem.Rows[i])/2)
}

func (s *Solver) rateChange(row *constraint.Row) float64 {
	return row.Rate(s.Changes)
}

// prepareRebound sets the problem of the second impulse, and returns the energy that the first took.
func (s *Solver) prepareRebound(problem *constraint.Solver, restitution float64) (lost float64) {
	for i := range problem.Rows {
		row := &problem.Rows[i]
		row.Lambda = 0
		if s.Rows[i].Kind != constraint.Bilateral {
			lost -= s.Work(problem, i)
			row.Target -= s.rateChange(row)
		}
		if row.Least == 0 && s.Rows[i].Struck {
			row.Least = restitution * s.Impulses[i]
		}
	}
	return lost
}

// reboundShare is the most of the second impulse that gives back no more energy than was lost. With a share x of it,
// the energy gained is x·linear + x²·quadratic.
func (s *Solver) reboundShare(problem *constraint.Solver, lost float64) float64 {
	var linear, quadratic float64
	for i := range problem.Rows {
		if row := &problem.Rows[i]; s.Rows[i].Kind != constraint.Bilateral {
			linear += row.Lambda * (s.Rows[i].Rate + s.rateChange(row))
			quadratic += row.Lambda * row.Rate(problem.Change) / 2
		}
	}
	if linear+quadratic > lost*(1+energyRoundOff) && quadratic > 0 {
		return max((math.Sqrt(linear*linear+4*quadratic*max(lost, 0))-linear)/(2*quadratic), 0)
	}
	return 1
}

func (s *Solver) addRebound(problem *constraint.Solver, share float64) {
	for body := range s.Changes {
		total, second := &s.Changes[body], &problem.Change[body]
		total.Linear, total.Angular = total.Linear.AddScaled(share, second.Linear), total.Angular.AddScaled(share, second.Angular)
	}
	for i := range problem.Rows {
		s.Impulses[i] += share * problem.Rows[i].Lambda
	}
}
