package coord

import (
	"fmt"
	"math"
	"slices"
)

// Range gathers the range of the data along one axis.
type Range struct {
	Log       bool
	Limits    Limits
	Low, High float64
	// Sticky are values that need no room beyond them, such as the foot of a bar.
	Sticky []float64
	// Integer values are counted, so that a tick between two would mean nothing.
	Integer bool
}

// NewRange returns a range that holds no data yet.
func NewRange(log bool, limits Limits) Range {
	if limits == (Limits{}) {
		limits = Limits{math.NaN(), math.NaN()}
	}
	return Range{Log: log, Limits: limits, Low: math.Inf(1), High: math.Inf(-1)}
}

// Include takes in a value if it can be drawn.
func (r *Range) Include(value float64) ValueClass {
	problem := Classify(value, r.Log)
	if problem == Drawable {
		if value < r.Low {
			r.Low = value
		}
		if value > r.High {
			r.High = value
		}
	}
	return problem
}

// IncludeSticky includes values beyond which the axis needs no padding.
func (r *Range) IncludeSticky(values ...float64) {
	for _, value := range values {
		if r.Include(value) == Drawable {
			r.Sticky = append(r.Sticky, value)
		}
	}
}

// Excludes reports whether all from a to b is outside the limits.
func (r *Range) Excludes(a, b float64) bool {
	low, high := r.Limits.Min, r.Limits.Max
	if low > high {
		low, high = high, low
	}
	return a < low && b < low || a > high && b > high
}

// Axis returns the limits where they are given, and elsewhere the data's range with room to spare.
func (r *Range) Axis() Axis {
	a := Axis{Log: r.Log, Integer: r.Integer}
	low, high := 0.0, 1.0
	if r.Low <= r.High {
		low, high = a.Scaled(r.Low), a.Scaled(r.High)
	}
	fixedLow, fixedHigh := !math.IsNaN(r.Limits.Min), !math.IsNaN(r.Limits.Max)
	if fixedLow {
		low = a.Scaled(r.Limits.Min)
		high = max(low, high)
	}
	if fixedHigh {
		high = a.Scaled(r.Limits.Max)
		if !fixedLow {
			low = min(low, high)
		}
	}
	margin := Padding * (high - low)
	size := max(math.Abs(low), math.Abs(high))
	if r.Log {
		size = max(size, 1)
	}
	if math.Abs(high-low) <= max(Resolution*size, 1/MaxValue) {
		margin = 0.05 * size
		if r.Log || size < 1/MaxValue {
			margin = 1
		}
		if fixedLow && fixedHigh {
			fixedLow, fixedHigh = false, false
		}
	} else {
		fixedLow = fixedLow || slices.Contains(r.Sticky, r.Low)
		fixedHigh = fixedHigh || slices.Contains(r.Sticky, r.High)
	}
	if !fixedLow {
		low -= margin
	}
	if !fixedHigh {
		high += margin
	}
	a.Low, a.High = low, high
	a.FixedLow, a.FixedHigh = fixedLow, fixedHigh
	return a
}

// TightAxis is Axis with no room to spare, unless the range is a single value.
func (r *Range) TightAxis() Axis {
	tight := *r
	tight.Sticky = []float64{r.Low, r.High}
	return tight.Axis()
}

// Limits fixes the ends of an axis. The zero value fits the axis to the data,
// as NaN does for one end. Min above Max reverses the axis.
type Limits struct{ Min, Max float64 }

// Validate reports limits that no axis could have, under the name of their option.
func (l Limits) Validate(name string, log bool) error {
	switch {
	case l == Limits{}:
		return nil
	case math.Abs(l.Min) > MaxValue || math.Abs(l.Max) > MaxValue:
		return fmt.Errorf("%s must lie between %g and %g; got {%g, %g}", name, -MaxValue, MaxValue, l.Min, l.Max)
	case l.Min == l.Max:
		return fmt.Errorf("%s needs two different ends; got {%g, %g}", name, l.Min, l.Max)
	case log && (l.Min <= 0 || l.Max <= 0):
		return fmt.Errorf("%s must be above zero on a log axis; got {%g, %g}", name, l.Min, l.Max)
	}
	return nil
}
