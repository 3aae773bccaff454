package quantity

import (
	"errors"
	"fmt"
	"maps"
	"math"

	"gonum.org/v1/gonum/unit"
)

var (
	cycleDim = unit.NewDimension("cycle")
	pixelDim = unit.NewDimension("px")
	// bases are in the order in which they are written and stored.
	bases = []unit.Dimension{
		unit.MassDim, unit.LengthDim, unit.CurrentDim, unit.MoleDim, unit.TemperatureDim, unit.LuminousIntensityDim,
		pixelDim, unit.AngleDim, unit.TimeDim, cycleDim,
	}
)

// maxPower bounds the power of a base unit.
const maxPower = 99

var errPower = fmt.Errorf("the power of a unit must be from -%d to %[1]d", maxPower)

func checkPowers(d unit.Dimensions) error {
	for _, power := range d {
		if max(power, -power) > maxPower {
			return errPower
		}
	}
	return nil
}

// one is a unit of size 1. It has a map of its own, since gonum's products write to it.
func one(d unit.Dimensions) *unit.Unit { return unit.New(1, unit.Dimensions{}).Mul(unit.New(1, d)) }

func times(a, b unit.Dimensions) unit.Dimensions { return one(a).Mul(one(b)).Dimensions() }
func over(a, b unit.Dimensions) unit.Dimensions  { return one(a).Div(one(b)).Dimensions() }

func raised(d unit.Dimensions, exponent float64) (unit.Dimensions, error) {
	const roundOff = 1e-12 // of an exponent such as 1/3
	result := unit.Dimensions{}
	for _, base := range bases {
		power := float64(d[base]) * exponent
		switch whole := math.Round(power); {
		case !(math.Abs(power) <= maxPower):
			return nil, errPower
		case math.Abs(power-whole) <= roundOff:
			result[base] = int(whole)
		case base != unit.AngleDim && base != cycleDim:
			return nil, fmt.Errorf("that would leave %s^%.4g, and a unit's power must be whole; take the root of the whole product", base, power)
		}
	}
	return one(result).Dimensions(), nil
}

func without(d unit.Dimensions, dropped ...unit.Dimension) unit.Dimensions {
	d = maps.Clone(d)
	for _, base := range dropped {
		delete(d, base)
	}
	return d
}

// angularBases counts how many of the two angular bases, the radian and the cycle, a dimension has.
func angularBases(d unit.Dimensions) int { return len(d) - len(without(d, unit.AngleDim, cycleDim)) }

// match says why a quantity of one dimension cannot stand for one of another.
func match(a, b unit.Dimensions) error {
	if !unit.DimensionsMatch(one(without(a, unit.AngleDim, cycleDim)), one(without(b, unit.AngleDim, cycleDim))) {
		return fmt.Errorf("%s is not %s", describe(a), describe(b))
	}
	if ratio := over(a, b); ratio[unit.AngleDim]*ratio[cycleDim] < 0 {
		return errors.New("Hz counts cycles and not radians, which differ by 2π; write rev/s for turns in a second, or 1/s for a plain rate")
	}
	return nil
}
