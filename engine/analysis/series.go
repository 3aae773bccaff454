// Package analysis draws conclusions from numbers and from functions of numbers: roots, minima, lines,
// spectra and peaks. In a series NaN is a missing value.
package analysis

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Series is points, some of which may be missing. Every method skips those.
type Series struct{ X, Y []float64 }

// present is the points that are not missing, and the index of each in s. It is an error if there are under minCount.
func (s Series) present(minCount int) (kept Series, indices []int, err error) {
	if len(s.X) != len(s.Y) {
		return kept, nil, fmt.Errorf("the two series differ in length: %d and %d", len(s.X), len(s.Y))
	}
	for i, x := range s.X {
		switch y := s.Y[i]; {
		case math.IsNaN(x) || math.IsNaN(y):
		case math.IsInf(x, 0) || math.IsInf(y, 0):
			return kept, nil, fmt.Errorf("point %d is infinite; slice it off, or make it NaN to have it skipped", i+1)
		default:
			kept.X = append(kept.X, x)
			kept.Y = append(kept.Y, y)
			indices = append(indices, i)
		}
	}
	if len(indices) < minCount {
		return kept, nil, fmt.Errorf("needs %d or more points, and has %d (missing ones, NaN, do not count)", minCount, len(indices))
	}
	return kept, indices, nil
}

// checkOrder refuses a series whose X, which the message calls name, is not in rising order. Values may repeat.
func (s Series) checkOrder(name string, indices []int) error {
	for i := 1; i < len(s.X); i++ {
		if s.X[i] < s.X[i-1] {
			return fmt.Errorf("%[1]s must increase, but %[1]s[%[2]d] is %[3]g and %[1]s[%[4]d] is %[5]g; is it the first argument?",
				name, indices[i-1]+1, s.X[i-1], indices[i]+1, s.X[i])
		}
	}
	return nil
}

// Unwrap adds whole periods to the angles so that no two neighbours differ by more than half of one.
// Values that are not finite stay as they are.
func Unwrap(angles []float64, period float64) []float64 {
	unwrapped := make([]float64, len(angles))
	previous, turns := math.NaN(), 0.0
	for i, angle := range angles {
		if numeric.Finite(angle) {
			if jump := (angle - previous) / period; math.Abs(jump) > 0.5 {
				turns -= math.Round(jump)
			}
			previous = angle
		}
		unwrapped[i] = angle + turns*period
	}
	return unwrapped
}
