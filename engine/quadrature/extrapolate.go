package quadrature

import (
	"math"
	"slices"
)

// estimate is a value and how far off it may be.
type estimate struct{ value, error float64 }

var unknown = estimate{0, math.Inf(1)}

// updated is the later estimate if that has no more error, or if it shows that e missed something. Otherwise it is e.
func (e estimate) updated(later estimate) estimate {
	const clearly = 10
	if later.error <= e.error || math.Abs(later.value-e.value) > clearly*(later.error+e.error) {
		return later
	}
	return e
}

// sequence is partial integrals that go ever closer to a limit of integration, and the best guess at where they lead.
// Beside a power law, with or without a logarithm, they are geometric series, which Wynn's method sums.
type sequence struct {
	terms     []float64 // since the steps last failed to shrink
	lastError float64   // of the step before
	best      estimate
}

// restart forgets everything. Wynn's method would give a divergent series a finite sum too.
func (s *sequence) restart() { *s = sequence{best: unknown} }

// add takes the next partial integral, and the part of its error that is new.
func (s *sequence) add(partial estimate, newError float64) {
	const slowest, window = 0.9995, 16
	if n := len(s.terms); n >= 2 {
		step, before := math.Abs(partial.value-s.terms[n-1]), math.Abs(s.terms[n-1]-s.terms[n-2])
		if step > slowest*before+2*(newError+s.lastError) {
			s.restart()
		}
	}
	s.lastError = newError
	s.terms = append(s.terms[max(0, len(s.terms)-window):], partial.value)
	limit := wynn(s.terms)
	limit.error += partial.error
	s.best = s.best.updated(limit)
}

// wynn is the limit of a sequence by the epsilon algorithm, from the even column whose last entries vary least.
//
//	ε(k+1, n) = ε(k−1, n+1) + 1 / (ε(k, n+1) − ε(k, n))
func wynn(terms []float64) estimate {
	const compared = 4
	best := unknown
	before, column := make([]float64, len(terms)), terms
	for k := 0; len(column) >= compared; k++ {
		last := column[len(column)-compared:]
		if variation := slices.Max(last) - slices.Min(last); k%2 == 0 && compared*variation < best.error {
			best = estimate{last[compared-1], compared * variation}
		}
		next := make([]float64, len(column)-1)
		for n := range next {
			next[n] = before[n+1] + 1/(column[n+1]-column[n])
		}
		before, column = column, next
	}
	return best
}
