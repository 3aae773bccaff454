// Package quantity has numbers and vectors with a dimension, and reads and writes units as people do.
//
// A radian is a pure number, so that ω·r is a speed, and so is a hertz's cycle. But both are counted,
// because taking one for the other would lose a factor of 2π.
package quantity

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/unit"

	"github.com/simsh/simsh/internal/portable"
)

// Quantity is a number, or a vector of three, with a dimension. It never changes.
type Quantity struct {
	// parts are finite, and in SI units.
	parts      []float64
	dimensions unit.Dimensions
	// written is the unit in which it prints, or "" for SI units.
	written string
}

// Pure returns a number, or a vector of three, with no dimension.
func Pure(parts ...float64) Quantity { return Quantity{parts: parts} }

// New returns a number, or a vector of three, in a unit.
func New(unitText string, parts ...float64) (Quantity, error) {
	u, err := parseUnit(unitText)
	if err != nil {
		return Quantity{}, err
	}
	return Quantity{mapParts(parts, u.toSI), u.dimensions, u.text}.checked()
}

// Vector joins three components. One that is a pure number is taken to be in SI units.
func Vector(components [3]Quantity) (vector Quantity, err error) {
	for _, c := range components {
		switch {
		case c.IsVector():
			return Quantity{}, fmt.Errorf("a component cannot be the vec %v", c)
		case len(vector.dimensions) == 0:
			vector.dimensions, vector.written = c.dimensions, c.written
		case len(c.dimensions) > 0:
			if err := match(vector.dimensions, c.dimensions); err != nil {
				return Quantity{}, fmt.Errorf("the components must have one dimension: %w", err)
			}
		}
		vector.parts = append(vector.parts, c.parts[0])
	}
	return vector.checked()
}

func mapParts(parts []float64, f func(float64) float64) []float64 {
	mapped := make([]float64, len(parts))
	for i, x := range parts {
		mapped[i] = f(x)
	}
	return mapped
}

func (q Quantity) checked() (Quantity, error) {
	if slices.ContainsFunc(q.parts, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return Quantity{}, errors.New("a quantity must be finite, and this one would be NaN or infinite")
	}
	return q, checkPowers(q.dimensions)
}

// IsVector reports whether it has three components.
func (q Quantity) IsVector() bool { return len(q.parts) > 1 }

// IsPure reports whether it has no dimension, and is no angle.
func (q Quantity) IsPure() bool { return len(without(q.dimensions, cycleDim)) == 0 }

// SI returns the number or the components in SI units.
func (q Quantity) SI() []float64 { return slices.Clone(q.parts) }

// To returns the number or the components in a unit.
func (q Quantity) To(unitText string) ([]float64, error) {
	u, err := parseUnit(unitText)
	if err != nil {
		return nil, err
	}
	return mapParts(q.parts, u.fromSI), match(q.dimensions, u.dimensions)
}

func (q Quantity) matches(p Quantity) error {
	if q.IsVector() != p.IsVector() {
		return errors.New("one is a vec and the other is not")
	}
	return match(q.dimensions, p.dimensions)
}

// Add returns q + p, which prints in the unit of q.
func (q Quantity) Add(p Quantity) (Quantity, error) {
	if err := q.matches(p); err != nil {
		return Quantity{}, err
	}
	if angularBases(p.dimensions) > angularBases(q.dimensions) { // 1/s + rad/s is in rad/s
		q, p = p, q
	}
	q.parts = q.SI()
	for i, x := range p.parts {
		q.parts[i] += x
	}
	return q.checked()
}

// Neg returns −q.
func (q Quantity) Neg() Quantity {
	q.parts = mapParts(q.parts, func(x float64) float64 { return 0 - x })
	return q
}

// Sub returns q − p.
func (q Quantity) Sub(p Quantity) (Quantity, error) { return q.Add(p.Neg()) }

// Mul returns q·p. A multiple of a quantity keeps its unit.
func (q Quantity) Mul(p Quantity) (Quantity, error) {
	if p.IsVector() {
		q, p = p, q
	}
	if p.IsVector() {
		return Quantity{}, errors.New("two vecs have no product here; take their numbers with :to, and use :dot or :cross")
	}
	result := Quantity{mapParts(q.parts, func(x float64) float64 { return x * p.parts[0] }), times(q.dimensions, p.dimensions), ""}
	if len(p.dimensions) == 0 && len(q.dimensions) > 0 {
		result.written = q.written
	} else if len(q.dimensions) == 0 {
		result.written = p.written
	}
	return result.checked()
}

// Div returns q/p.
func (q Quantity) Div(p Quantity) (Quantity, error) {
	if p.IsVector() {
		return Quantity{}, errors.New("nothing can be divided by a vec; its length is q:abs()")
	}
	result := Quantity{mapParts(q.parts, func(x float64) float64 { return x / p.parts[0] }), over(q.dimensions, p.dimensions), ""}
	if len(p.dimensions) == 0 {
		result.written = q.written
	}
	return result.checked()
}

// Pow returns q to a power, which must leave whole powers of the base units.
func (q Quantity) Pow(exponent float64) (Quantity, error) {
	if q.IsVector() {
		return Quantity{}, errors.New("a vec has no powers; its length is q:abs()")
	}
	dimensions, err := raised(q.dimensions, exponent)
	if err != nil {
		return Quantity{}, err
	}
	return Quantity{[]float64{portable.Pow(q.parts[0], exponent)}, dimensions, ""}.checked()
}

// Abs returns the size of a number, or the length of a vector.
func (q Quantity) Abs() (Quantity, error) {
	length := 0.0
	for _, x := range q.parts {
		length = math.Hypot(length, x)
	}
	q.parts = []float64{length}
	return q.checked()
}

// Equal reports whether two quantities have one dimension, and differ by no more than a change of unit can round.
func (q Quantity) Equal(p Quantity) bool {
	const roundOff = 0x1p-51
	return q.matches(p) == nil &&
		slices.EqualFunc(q.parts, p.parts, func(x, y float64) bool { return math.Abs(x-y) <= roundOff*math.Abs(x) })
}

// Less reports whether q is below p, and not Equal to it.
func (q Quantity) Less(p Quantity) (bool, error) {
	if q.IsVector() || p.IsVector() {
		return false, errors.New("vecs have no order; compare their lengths, q:abs()")
	}
	return q.parts[0] < p.parts[0] && !q.Equal(p), q.matches(p)
}

// Stored is a quantity as plain data, to the last bit.
type Stored struct {
	Parts []float64
	// Powers are those of the base units, in a fixed order.
	Powers []float64
	Unit   string
}

// Store returns what Restore takes.
func (q Quantity) Store() Stored {
	s := Stored{Parts: q.parts, Unit: q.written}
	for _, base := range bases {
		s.Powers = append(s.Powers, float64(q.dimensions[base]))
	}
	return s
}

// Restore returns the quantity, or false if the data is damaged.
func (s Stored) Restore() (Quantity, bool) {
	if len(s.Powers) != len(bases) || len(s.Parts) != 1 && len(s.Parts) != 3 {
		return Quantity{}, false
	}
	q := Quantity{s.Parts, unit.Dimensions{}, s.Unit}
	for i, power := range s.Powers {
		if !(math.Abs(power) <= maxPower) || power != math.Trunc(power) {
			return Quantity{}, false
		}
		q.dimensions = times(q.dimensions, unit.Dimensions{bases[i]: int(power)})
	}
	_, err := q.checked()
	if q.written != "" && err == nil {
		_, err = q.To(q.written)
	}
	return q, err == nil
}
