// Package coord maps data to a surface: ranges, axes, ticks, and the area inside a pair of axes.
package coord

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

const (
	// MaxValue bounds what can be drawn, so that a padded range does not overflow.
	MaxValue = 1e300
	// Resolution is the narrowest range, relative to its values, in which float64 can place distinct ticks.
	Resolution = 1e-14
	// Padding is the room left at each end of the data, as a fraction of their range.
	Padding = 0.045
	// FarAway bounds a position, in lengths of the axis, so that clipping does not overflow.
	FarAway = 1e100
)

// ValueClass says whether a value can be drawn, and if not, why.
type ValueClass int

// The classes, from the mildest to the worst. ValueClasses counts them.
const (
	Drawable ValueClass = iota
	notPositive
	tooLarge
	NotFinite
	ValueClasses
)

func (c ValueClass) String() string {
	return [...]string{"", "zero or negative on a log axis", "beyond ±1e300", "NaN or infinite"}[c]
}

// CanDraw reports whether a value has a place on a linear or a log axis.
func CanDraw(value float64, log bool) bool { return Classify(value, log) == Drawable }

// Classify says whether a value can be drawn on a linear or a log axis.
func Classify(value float64, log bool) ValueClass {
	switch size := math.Abs(value); {
	case !(size <= math.MaxFloat64):
		return NotFinite
	case size > MaxValue:
		return tooLarge
	case log && value <= 0:
		return notPositive
	}
	return Drawable
}

// Axis maps values to a coordinate of a surface.
type Axis struct {
	Log bool
	// Low and High are its ends; on a log axis, their exponents.
	Low, High float64
	// From and To are where the ends lie on the surface.
	From, To float64
	// A fixed end may not be moved to make the aspect equal.
	FixedLow, FixedHigh bool
	Integer             bool
	// Names label the places 1, 2, 3, … instead of numbers.
	Names []string
}

// Scaled is the value itself, or on a log axis its logarithm.
func (a *Axis) Scaled(value float64) float64 {
	if !a.Log {
		return value
	}
	// Frexp first, as math.Log10 is wrong for denormal numbers on some machines.
	fraction, exponent := math.Frexp(max(value, 0))
	return math.Log10(fraction) + float64(exponent)*(math.Ln2/math.Ln10)
}

// Unscaled is the inverse of Scaled.
func (a *Axis) Unscaled(value float64) float64 {
	if a.Log {
		return math.Pow(10, value)
	}
	return value
}

// Position puts infinities, and what a log axis cannot show, far beyond the ends.
func (a *Axis) Position(value float64) float64 { return a.PositionOfScaled(a.Scaled(value)) }

// PositionOfScaled is Position for a value that is already Scaled.
func (a *Axis) PositionOfScaled(value float64) float64 {
	return a.From + geom.Clamp((value-a.Low)/(a.High-a.Low), -FarAway, FarAway)*(a.To-a.From)
}

// ValueAt is the inverse of Position.
func (a *Axis) ValueAt(position float64) float64 {
	return a.Unscaled(a.Low + (position-a.From)/(a.To-a.From)*(a.High-a.Low))
}

// Length is in pixels.
func (a *Axis) Length() float64 { return math.Abs(a.To - a.From) }

// PerPixel is the range that one pixel covers.
func (a *Axis) PerPixel() float64 { return math.Abs(a.High-a.Low) / a.Length() }

// Slope is the change in position for each unit of value, near a value.
func (a *Axis) Slope(value float64) float64 {
	slope := (a.To - a.From) / (a.High - a.Low)
	if a.Log {
		return slope / (value * math.Ln10)
	}
	return slope
}
