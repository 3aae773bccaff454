package numeric

import "math"

// Sum is a running total that carries its own round-off along (Neumaier's form of Kahan's method).
type Sum struct{ Rounded, Lost float64 }

// Add adds a term.
func (s *Sum) Add(term float64) {
	next := s.Rounded + term
	if math.Abs(s.Rounded) >= math.Abs(term) {
		s.Lost += s.Rounded - next + term
	} else {
		s.Lost += term - next + s.Rounded
	}
	s.Rounded = next
}

// Value is the total.
func (s *Sum) Value() float64 {
	if math.IsInf(s.Rounded, 0) { // Lost is NaN
		return s.Rounded
	}
	return s.Rounded + s.Lost
}
