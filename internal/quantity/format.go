package quantity

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/unit"
)

// String gives twelve digits, in a form that Parse reads.
func (q Quantity) String() string {
	parts := q.parts
	if q.written != "" {
		parts, _ = q.To(q.written)
	}
	numbers := make([]string, len(parts))
	for i, x := range parts {
		numbers[i] = strconv.FormatFloat(x+0, 'g', 12, 64)
	}
	text := strings.Join(numbers, ", ")
	if q.IsVector() {
		text = "(" + text + ")"
	}
	if q.Unit() == "°" {
		return text + "°"
	}
	return strings.TrimSpace(text + " " + q.Unit())
}

// Unit is the one in which it prints: as it was written, or for a product in SI units.
func (q Quantity) Unit() string {
	if q.written != "" {
		return q.written
	}
	return siText(q.dimensions)
}

// kind is a dimension that has a usual unit, and perhaps a name.
type kind struct {
	unit, name string
	dimensions unit.Dimensions
}

var kinds = sync.OnceValue(func() (kinds []kind) {
	for _, entry := range [][2]string{
		{"m", "a length"}, {"kg", "a mass"}, {"s", "a time"}, {"A", "a current"}, {"K", "a temperature"}, {"rad", "an angle"},
		{"m²", "an area"}, {"m³", "a volume"}, {"m/s", "a speed"}, {"m/s²", "an acceleration"}, {"kg/m³", "a density"},
		{"1/s", "a rate"}, {"Hz", "a frequency"}, {"rad/s", "an angular speed"}, {"kg·m/s", "a momentum"}, {"kg·m²", "a moment of inertia"},
		{"N", "a force"}, {"J", "an energy or a torque"}, {"W", "a power"}, {"Pa", "a pressure"}, {"N/m", "a stiffness"},
		{"C", "a charge"}, {"V", "a voltage"}, {"Ω", "a resistance"}, {"F", "a capacitance"}, {"H", "an inductance"},
		{"V/m", "an electric field"}, {"T", "a magnetic field"}, {"Wb", "a magnetic flux"},
		{"S"}, {"J·s"}, {"J/K"}, {"J/(kg·K)"}, {"J/mol"}, {"J/(mol·K)"}, {"Pa·s"}, {"W/m²"}, {"W/(m·K)"}, {"F/m"}, {"H/m"}, {"N·m²/C²"},
	} {
		u, err := parseUnit(entry[0])
		if err != nil {
			panic(err)
		}
		kinds = append(kinds, kind{entry[0], entry[1], u.dimensions})
	}
	return kinds
})

// kindOf leaves out a cycle, unless it makes a frequency: λ·f is a speed.
func kindOf(d unit.Dimensions) (kind, bool) {
	for _, candidate := range []unit.Dimensions{d, without(d, cycleDim)} {
		for _, k := range kinds() {
			if maps.Equal(k.dimensions, candidate) {
				return k, true
			}
		}
	}
	return kind{}, false
}

// simplified leaves out a radian, unless it is an angle or one of its rates: ω·r is a speed.
func simplified(d unit.Dimensions) unit.Dimensions {
	if len(without(d, unit.AngleDim, unit.TimeDim, cycleDim)) > 0 {
		return without(d, unit.AngleDim)
	}
	return d
}

func siText(d unit.Dimensions) string {
	d = simplified(d)
	if k, found := kindOf(d); found {
		return k.unit
	}
	var above, below []string
	for _, base := range bases {
		power := d[base]
		if power == 0 || base == cycleDim {
			continue
		}
		text := base.String()
		if size := math.Abs(float64(power)); size > 1 {
			text += strings.Map(func(digit rune) rune { return []rune(superscripts)[digit-'0'] }, fmt.Sprint(size))
		}
		if power > 0 {
			above = append(above, text)
		} else {
			below = append(below, text)
		}
	}
	numerator, denominator := strings.Join(above, "·"), strings.Join(below, "·")
	if len(below) == 0 {
		return numerator
	}
	if len(above) == 0 {
		numerator = "1"
	}
	if len(below) > 1 {
		denominator = "(" + denominator + ")"
	}
	return numerator + "/" + denominator
}

// describe names a dimension for a message, as in "a speed (m/s)".
func describe(d unit.Dimensions) string {
	if k, _ := kindOf(simplified(d)); k.name != "" {
		return k.name + " (" + k.unit + ")"
	}
	if text := siText(d); text != "" {
		return "a quantity in " + text
	}
	return "a pure number"
}
