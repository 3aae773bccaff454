package table

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/blank"
)

// Unexplained counts the places at which one of the series is NaN and none is [blank.Value].
func Unexplained(series ...[]float64) (count int) {
	for i := range slices.MaxFunc(series, func(a, b []float64) int { return len(a) - len(b) }) {
		var missing, expected bool
		for _, values := range series {
			if i < len(values) && math.IsNaN(values[i]) {
				missing = true
				expected = expected || blank.Is(values[i])
			}
		}
		if missing && !expected {
			count++
		}
	}
	return count
}

// Present is the values that are not NaN. It is values itself when none is missing.
func Present(values []float64) []float64 {
	if !slices.ContainsFunc(values, math.IsNaN) {
		return values
	}
	return slices.DeleteFunc(slices.Clone(values), math.IsNaN)
}

// Sum adds the values, carrying the round-off of each addition along.
func Sum(values []float64) float64 {
	var total numeric.Sum
	for _, x := range values {
		total.Add(x)
	}
	return total.Value()
}

// CumulativeSum is the [Sum] up to each value. A missing one stays as it is, and adds nothing.
func CumulativeSum(values []float64) []float64 {
	sums := slices.Clone(values)
	var total numeric.Sum
	for i, x := range values {
		if !math.IsNaN(x) {
			total.Add(x)
			sums[i] = total.Value()
		}
	}
	return sums
}

// Dot is the [Sum] of the products of two series of one length.
func Dot(a, b []float64) float64 {
	var total numeric.Sum
	for i, x := range a {
		total.Add(float64(x * b[i]))
	}
	return total.Value()
}

// Sorted is the values in ascending order, with the missing ones last.
func Sorted(values []float64) []float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	missing := 0
	for missing < len(sorted) && math.IsNaN(sorted[missing]) {
		missing++
	}
	return append(sorted[missing:], sorted[:missing]...)
}

// Median is that of one or more values, none of which is missing.
func Median(values []float64) float64 {
	return Mean(Sorted(values)[(len(values)-1)/2 : len(values)/2+1])
}

// Mean is the mean of one or more values. It never lies outside them, so that equal values have no spread.
func Mean(values []float64) float64 {
	n := float64(len(values))
	mean := Sum(values) / n
	if math.IsInf(mean, 0) { // perhaps only the sum overflowed
		mean = 0
		for _, x := range values {
			mean += x / n
		}
	}
	return min(max(mean, slices.Min(values)), slices.Max(values))
}

// StandardDeviation is that of a sample of two or more values, scaled so that no square overflows or underflows.
//
//	s = √( Σ (x − mean)² / (n − 1) )
func StandardDeviation(values []float64) float64 {
	mean := Mean(values)
	scale := max(slices.Max(values)-mean, mean-slices.Min(values))
	if scale == 0 {
		return 0
	}
	squares := make([]float64, len(values))
	for i, x := range values {
		deviation := (x - mean) / scale
		squares[i] = deviation * deviation
	}
	return scale * math.Sqrt(Sum(squares)/float64(len(values)-1))
}
