package integrate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// tableauSlack lets coefficients be copied from a book that gives eight decimals.
	tableauSlack = 1e-7
	// highestOrder is where the search for a tableau's order ends; the conditions multiply with each order.
	highestOrder = 10
	// mostStages is above the 35 of the longest method in use.
	mostStages = 64
)

// Tableau is the coefficients of a Runge-Kutta method:
//
//	kᵢ = f(t + cᵢ h, y₀ + h Σⱼ aᵢⱼ kⱼ),  y₁ = y₀ + h Σᵢ bᵢ kᵢ
//
// A row of A may leave out the zeros at its end. A nil C stands for the sums of the rows.
type Tableau struct {
	A    [][]float64
	B, C []float64
}

// FromTableau is the method with these coefficients, explicit or implicit. Its Order is worked out from them.
func FromTableau(name string, given Tableau) (*Method, error) {
	tableau, err := given.completed()
	if err != nil {
		return nil, err
	}
	method := &Method{Name: name, Title: name, Order: tableau.order(), Implicit: tableau.implicit()}
	method.newScheme = func() scheme { return newExplicit(tableau) }
	if method.Implicit {
		method.newScheme = func() scheme { return newImplicit(tableau) }
	}
	return method, nil
}

// completed is a checked copy, with A square and C filled in.
func (t Tableau) completed() (Tableau, error) {
	stages := len(t.B)
	switch {
	case stages == 0 || stages > mostStages:
		return t, fmt.Errorf("b must have a weight for each of 1 to %d stages, and has %d", mostStages, stages)
	case len(t.A) != stages:
		return t, fmt.Errorf("a must have a row for each of the %d weights in b, and has %d; "+
			"the first row of an explicit method is {}", stages, len(t.A))
	case t.C != nil && len(t.C) != stages:
		return t, fmt.Errorf("c must have a time for each of the %d weights in b, and has %d; "+
			"leave c out to use the sums of the rows of a", stages, len(t.C))
	case numeric.FirstNotFinite(slices.Concat(slices.Concat(t.A...), t.B, t.C)) >= 0:
		return t, errors.New("every coefficient of a tableau must be finite")
	case math.Abs(total(t.B)-1) > tableauSlack:
		return t, fmt.Errorf("the weights in b must sum to 1, not %.10g, or the method solves another equation; "+
			"write fractions in full, such as 1/6", total(t.B))
	}
	whole := Tableau{B: slices.Clone(t.B)}
	for i, row := range t.A {
		if len(row) > stages {
			return t, fmt.Errorf("row %d of a has %d entries, but b has only %d stages", i+1, len(row), stages)
		}
		if t.C != nil && math.Abs(t.C[i]-total(row)) > tableauSlack {
			return t, fmt.Errorf("c[%d] is %.10g but row %d of a sums to %.10g, so that stage's time and state disagree; "+
				"make them equal, or leave c out",
				i+1, t.C[i], i+1, total(row))
		}
		whole.A = append(whole.A, slices.Concat(row, make([]float64, stages-len(row))))
		whole.C = append(whole.C, total(row))
	}
	return whole, nil
}

func (t Tableau) implicit() bool {
	for i, row := range t.A {
		if slices.ContainsFunc(row[i:], func(a float64) bool { return a != 0 }) {
			return true
		}
	}
	return false
}

// order is the highest p such that Σ bᵢ Φᵢ(τ) = 1/γ(τ) for each rooted tree τ of up to p nodes. Every tree is a
// smaller one, u, with another, v, grafted on its root:
//
//	Φ(τ) = Φ(u) ⊙ A Φ(v),  γ(τ) = γ(u) γ(v) |τ|/|u|
func (t Tableau) order() int {
	type tree struct {
		weights []float64
		density float64
	}
	bySize := [highestOrder + 1][]tree{1: {{slices.Repeat([]float64{1}, len(t.B)), 1}}}
	for size := 2; size <= highestOrder; size++ {
		for stock := 1; stock < size; stock++ {
			for _, u := range bySize[stock] {
				for _, v := range bySize[size-stock] {
					grafted := tree{slices.Clone(u.weights), u.density * v.density * float64(size) / float64(stock)}
					for i, row := range t.A {
						grafted.weights[i] *= numeric.Dot(row, v.weights)
					}
					if math.Abs(numeric.Dot(t.B, grafted.weights)*grafted.density-1) > 100*tableauSlack {
						return size - 1
					}
					bySize[size] = append(bySize[size], grafted)
				}
			}
		}
	}
	return highestOrder
}

func total(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}
