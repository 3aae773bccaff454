package table

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/portable"
)

// Linspace is n ≥ 2 evenly spaced numbers whose ends are exactly a and b.
func Linspace(a, b float64, n int) []float64 {
	values := make([]float64, n)
	steps := float64(n - 1)
	for i := range values {
		// Dividing last gives the nearest float64 to 0.3 where adding steps of 0.1 would not.
		values[i] = a + (b-a)*float64(i)/steps
		if !numeric.Finite(values[i]) { // the span overflowed
			values[i] = a*(1-float64(i)/steps) + b*(float64(i)/steps)
		}
	}
	values[n-1] = b
	return values
}

// Logspace is n ≥ 2 numbers in geometric progression whose ends are exactly a and b, both positive.
// Between powers of ten it meets the powers of ten exactly.
func Logspace(a, b float64, n int) []float64 {
	values := Linspace(log10(a), log10(b), n)
	for i, exponent := range values {
		values[i] = portable.Pow(10, exponent)
	}
	values[0], values[n-1] = a, b
	return values
}

func log10(x float64) float64 {
	exponent := portable.LogBase(x, 10)
	if whole := math.Round(exponent); portable.Pow(10, whole) == x {
		return whole
	}
	return exponent
}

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
