package analysis

import "slices"

// Peak is a local maximum.
type Peak struct {
	// Index is the place, from 0, of the highest sample, or of the middle one of several as high.
	Index int
	// X and Y are the top of the parabola through that sample and its neighbours, or the middle of a flat top.
	X, Y float64
	// Prominence is how far one must go down from the sample to reach higher ground or an end.
	// Of two tops as high, the earlier counts as the higher.
	Prominence float64
}

// Peaks lists in order the local maxima of at least the given prominence. The ends are never peaks, and equal tops
// with a smaller dip between them are one. X must rise throughout or fall throughout, but may repeat.
func (s Series) Peaks(minProminence float64) ([]Peak, error) {
	s, indices, err := s.present(0)
	if err != nil {
		return nil, err
	}
	if !slices.IsSorted(reversed(s.X)) {
		if err := s.checkOrder("x", indices); err != nil {
			return nil, err
		}
	}
	y := s.Y
	left := valleys(y, func(earlier, top float64) bool { return earlier >= top })
	right := reversed(valleys(reversed(y), func(later, top float64) bool { return later > top }))

	var peaks []Peak
	for first := 1; first < len(y)-1; first++ {
		top := y[first]
		prominence := top - max(left[first], right[first])
		if top <= y[first-1] || prominence == 0 || prominence < minProminence {
			continue
		}
		// The prominence guarantees a deep enough dip before any higher sample, and before the end.
		var tied []int
		for i := first; y[i] == top || top-y[i] < minProminence; i++ {
			if y[i] == top {
				tied = append(tied, i)
			}
		}
		last := tied[len(tied)-1]
		peak := Peak{indices[tied[(len(tied)-1)/2]], (s.X[first] + s.X[last]) / 2, top, prominence}
		// A longer flat top has been clipped, and no parabola passes through two points at one x.
		if last-first < 2 && s.X[first-1] != s.X[first] && s.X[first] != s.X[first+1] {
			peak.X, peak.Y = vertex(s.X[first-1:], y[first-1:])
		}
		peaks = append(peaks, peak)
		first = last
	}
	return peaks, nil
}

func reversed(values []float64) []float64 {
	values = slices.Clone(values)
	slices.Reverse(values)
	return values
}

// valleys is, for each value, the lowest one between it and the nearest one before it that counts as higher.
func valleys(y []float64, isHigher func(other, top float64) bool) []float64 {
	lowest := slices.Clone(y)
	var higher []int
	for i := range y {
		for len(higher) > 0 && !isHigher(y[higher[len(higher)-1]], y[i]) {
			lowest[i] = min(lowest[i], lowest[higher[len(higher)-1]])
			higher = higher[:len(higher)-1]
		}
		higher = append(higher, i)
	}
	return lowest
}

// vertex is the top of the parabola through the first three points.
//
//	y = y₁ + b (x − x₁) + a (x − x₁)²
func vertex(x, y []float64) (float64, float64) {
	rise, fall := (y[1]-y[0])/(x[1]-x[0]), (y[2]-y[1])/(x[2]-x[1])
	a := (fall - rise) / (x[2] - x[0])
	b := rise + a*(x[1]-x[0])
	shift := -b / (2 * a)
	return x[1] + shift, y[1] + b*shift/2
}
