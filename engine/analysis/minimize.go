package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// firstStep is the size of a fresh simplex, as a fraction of each variable's scale.
	firstStep = 0.1
	// valueTolerance is the relative fall in value that is no more than round-off.
	valueTolerance = 4 * numeric.Epsilon
	// evaluationBudget, times the square of the number of variables, is several times what hard textbook cases need.
	evaluationBudget = 3000
	// divergenceFactor is how many times its guess a variable may become before it is taken to be leaving for infinity.
	divergenceFactor = 1e30
)

// Minimum is the lowest point that a search found.
type Minimum struct {
	X     []float64
	Value float64
	// Flat lists the variables along which the function does not rise on both sides of X, which it therefore does not fix.
	Flat []int
}

// Minimize finds a local minimum of f near the guess with no derivatives: by Nelder and Mead's method, or for one variable by parabolas.
// It keeps away from where f is NaN. f is called on the caller's goroutine, and its error is returned as it is.
func Minimize(f func(x []float64) (float64, error), guess []float64) (Minimum, error) {
	value, err := f(guess)
	if err != nil {
		return Minimum{}, err
	}
	if !numeric.Finite(value) {
		return Minimum{}, fmt.Errorf("the function is %g at the guess; start where it has a finite value", value)
	}
	s := search{f: f, best: Minimum{X: slices.Clone(guess), Value: value}, left: evaluationBudget * len(guess) * len(guess)}
	for _, x := range guess {
		if x == 0 {
			x = 1
		}
		s.scale = append(s.scale, math.Abs(x))
	}
	s.initialScale = slices.Clone(s.scale)
	for again := true; again; {
		if err := s.converge(); err != nil {
			return Minimum{}, err
		}
		again, err = s.rescale()
		if err != nil {
			return Minimum{}, err
		}
	}
	err = s.findFlat()
	return s.best, err
}

// converge finds the minimum at the present scales.
func (s *search) converge() error {
	if len(s.scale) == 1 {
		return s.lineSearch()
	}
	// A simplex can collapse short of the minimum, so the search starts afresh until that gains nothing.
	for {
		before := s.best.Value
		err := s.nelderMead()
		if err != nil || before-s.best.Value <= valueTolerance*math.Abs(before) {
			return err
		}
	}
}

type search struct {
	f            func([]float64) (float64, error)
	scale        []float64 // of each variable
	initialScale []float64 // the scales at the start
	best         Minimum
	left         int // evaluations
}

// unit is the length by which a variable is measured: its scale, or its own size if that is larger.
func (s *search) unit(x []float64, i int) float64 { return max(s.scale[i], math.Abs(x[i])) }

func (s *search) evaluate(x []float64) (float64, error) {
	value, err := s.f(x)
	diverged := math.IsInf(value, -1)
	for i := range x {
		diverged = diverged || math.Abs(x[i]) > divergenceFactor*max(s.scale[i], 1)
	}
	s.left--
	switch {
	case err != nil:
		return 0, err
	case diverged || s.left < 0:
		return 0, fmt.Errorf("did not converge: the function was still falling at %.6g, where it is %.6g. "+
			"It may have no minimum; try another guess, or to find a maximum return the negative", s.best.X, s.best.Value)
	case math.IsNaN(value):
		return math.Inf(1), nil
	case value < s.best.Value:
		s.best = Minimum{X: x, Value: value}
	}
	return value, nil
}

// nelderMead runs one simplex from the best point. gonum evaluates on goroutines of its own, which pass each point back here.
func (s *search) nelderMead() (failure error) {
	origin := s.best.X
	points, values := make(chan []float64), make(chan float64)
	defer close(values)
	var optimizerError error
	go func() {
		defer close(points)
		problem := optimize.Problem{Func: func(u []float64) float64 { points <- u; return <-values }}
		settings := optimize.Settings{
			InitValues: &optimize.Location{F: s.best.Value},
			Converger:  &optimize.FunctionConverge{Relative: valueTolerance, Iterations: 20 + 20*len(origin)},
		}
		_, optimizerError = optimize.Minimize(problem, make([]float64, len(origin)), &settings, &optimize.NelderMead{SimplexSize: firstStep})
	}()
	for u := range points {
		x, value := make([]float64, len(u)), 0.0
		for i := range x {
			x[i] = origin[i] + u[i]*s.unit(origin, i)
		}
		if failure == nil {
			value, failure = s.evaluate(x)
		}
		if failure != nil {
			value = math.Inf(-1) // ends gonum's search
		}
		values <- value
	}
	if failure != nil {
		return failure
	}
	return optimizerError
}
