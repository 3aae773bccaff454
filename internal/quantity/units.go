package quantity

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/unit"
)

// The constants by which units are defined, in SI units. All but the atomic mass, from CODATA 2022, are exact.
const (
	LightSpeed       = 299_792_458.0
	ElementaryCharge = 1.602176634e-19
	StandardGravity  = 9.80665
	AtomicMass       = 1.66053906892e-27

	inch             = 0.0254
	foot             = 12 * inch
	mile             = 5280 * foot
	pound            = 0.45359237
	poundForce       = pound * StandardGravity
	hour             = 3600.0
	julianYear       = 365.25 * 24 * hour
	astronomicalUnit = 149_597_870_700.0
)

// measure is a unit, whose size in SI units is factor·10^exponent. The power of ten is kept apart
// so that it is applied without rounding: "9 ms" is the same number as 0.009.
type measure struct {
	factor     float64
	exponent   int
	dimensions unit.Dimensions
	text       string
}

func (m measure) toSI(x float64) float64 { return shifted(x*m.factor, m.exponent) }

// fromSI prefers a short number that stands for the same size, so that 30 mph is 30 in mph.
func (m measure) fromSI(x float64) float64 {
	converted := shifted(x, -m.exponent) / m.factor
	if short, _ := strconv.ParseFloat(strconv.FormatFloat(converted, 'e', 14, 64), 64); m.toSI(short) == x {
		return short
	}
	return converted
}

// shifted moves the decimal point of a number.
func shifted(x float64, places int) float64 {
	digits, power, finite := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	if places == 0 || !finite {
		return x
	}
	exponent, _ := strconv.Atoi(power)
	x, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent+places), 64) // Out of range gives an infinity.
	return x
}

func (m measure) times(n measure) measure {
	return measure{factor: m.factor * n.factor, exponent: m.exponent + n.exponent, dimensions: times(m.dimensions, n.dimensions)}
}

func (m measure) over(n measure) measure {
	return measure{factor: m.factor / n.factor, exponent: m.exponent - n.exponent, dimensions: over(m.dimensions, n.dimensions)}
}

// definition is a unit's spellings, parted by spaces. Its symbols take a prefix such as k, and its words one such as kilo.
type definition struct {
	symbols, words, others string
	factor                 float64
	exponent               int
	of                     unit.Uniter
}

func definitions() []definition {
	per := func(a, b unit.Uniter) unit.Uniter { return a.Unit().Div(b) }
	var (
		length, mass, time, angle = unit.Length(1), unit.Mass(1), unit.Time(1), unit.Angle(1)
		energy, pressure          = unit.Energy(1), unit.Pressure(1)
		speed, pure               = unit.Velocity(1), unit.New(1, unit.Dimensions{})
	)
	return []definition{
		{"m", "metre meter", "", 1, 0, length},
		{"g", "gram gramme", "", 1, -3, mass},
		{"s", "second sec", "", 1, 0, time},
		{"A", "ampere amp", "", 1, 0, unit.Current(1)},
		{"K", "kelvin", "", 1, 0, unit.Temperature(1)},
		{"mol", "mole", "", 1, 0, unit.Mole(1)},
		{"cd", "candela", "", 1, 0, unit.LuminousIntensity(1)},
		{"rad", "radian", "", 1, 0, angle},
		{"sr", "steradian", "", 1, 0, angle.Unit().Mul(angle)},
		{"Hz", "hertz", "", 1, 0, per(unit.New(1, unit.Dimensions{cycleDim: 1}), time)},
		{"N", "newton", "", 1, 0, unit.Force(1)},
		{"Pa", "pascal", "", 1, 0, pressure},
		{"J", "joule", "", 1, 0, energy},
		{"W", "watt", "", 1, 0, unit.Power(1)},
		{"C", "coulomb", "", 1, 0, unit.Charge(1)},
		{"V", "volt", "", 1, 0, unit.Voltage(1)},
		{"F", "farad", "", 1, 0, unit.Capacitance(1)},
		{"Ω ohm Ohm", "ohm", "", 1, 0, unit.Resistance(1)},
		{"S", "siemens", "", 1, 0, unit.Conductance(1)},
		{"Wb", "weber", "", 1, 0, unit.MagneticFlux(1)},
		{"T", "tesla", "", 1, 0, unit.MagneticFluxDensity(1)},
		{"H", "henry", "", 1, 0, unit.Inductance(1)},
		{"lm", "lumen", "", 1, 0, unit.LuminousIntensity(1).Unit().Mul(angle).Mul(angle)},
		{"lx", "lux", "", 1, 0, unit.LuminousIntensity(1).Unit().Mul(angle).Mul(angle).Div(unit.Area(1))},
		{"Bq", "becquerel", "", 1, 0, unit.Radioactivity(1)},
		{"Gy Sv", "gray sievert", "", 1, 0, per(energy, mass)},
		{"kat", "katal", "", 1, 0, per(unit.Mole(1), time)},

		{"", "", "micron", 1, -6, length},
		{"", "", "angstrom Å", 1, -10, length},
		{"", "", "inch inches in", inch, 0, length},
		{"", "", "ft foot feet", foot, 0, length},
		{"", "", "yard yd", 3 * foot, 0, length},
		{"", "", "mile mi", mile, 0, length},
		{"", "", "au AU", astronomicalUnit, 0, length},
		{"", "", "light_year ly", LightSpeed * julianYear, 0, length},
		{"pc", "parsec", "", astronomicalUnit * 648_000 / math.Pi, 0, length},
		{"", "", "min minute", 60, 0, time},
		{"", "", "h hr hrs hour", hour, 0, time},
		{"", "", "d day", 24 * hour, 0, time},
		{"yr", "", "year", julianYear, 0, time},
		{"", "tonne", "t", 1, 3, mass},
		{"", "", "lb lbs pound", pound, 0, mass},
		{"", "", "oz ounce", pound / 16, 0, mass},
		{"Da", "", "amu u", AtomicMass, 0, mass},
		{"", "", "kmh kph", 1e3 / hour, 0, speed},
		{"", "", "mph", mile / hour, 0, speed},
		{"", "", "knot", 1852 / hour, 0, speed},
		{"", "", "c", LightSpeed, 0, speed},
		{"", "", "deg degree °", math.Pi / 180, 0, angle},
		{"", "", "arcmin", math.Pi / (180 * 60), 0, angle},
		{"", "", "arcsec", math.Pi / (180 * 3600), 0, angle},
		{"", "", "rev revolution turn", 2 * math.Pi, 0, angle},
		{"", "", "rpm", 2 * math.Pi / 60, 0, per(angle, time)},
		{"L l", "litre liter", "", 1, -3, unit.Volume(1)},
		{"", "", "lbf", poundForce, 0, unit.Force(1)},
		{"eV", "electronvolt", "", ElementaryCharge, 0, energy},
		{"cal", "calorie", "", 4.184, 0, energy},
		{"", "", "Cal", 4.184, 3, energy},
		{"Wh", "", "", hour, 0, energy},
		{"Ah", "", "", hour, 0, unit.Charge(1)},
		{"", "", "hp", 550 * foot * poundForce, 0, unit.Power(1)},
		{"", "", "atm", 101_325, 0, pressure},
		{"bar", "bar", "", 1, 5, pressure},
		{"", "", "psi", poundForce / (inch * inch), 0, pressure},
		{"", "", "mmHg", 133.322387415, 0, pressure},
		{"", "", "gauss", 1, -4, unit.MagneticFluxDensity(1)},
		{"", "", "% percent", 1, -2, pure},
		{"", "", "px pixel", 1, 0, unit.New(1, unit.Dimensions{pixelDim: 1})},
		// These stand for differences of temperature, in units such as J/(kg °C).
		{"", "", celsius, 1, 0, unit.Temperature(1)},
		{"", "", fahrenheit, 5. / 9, 0, unit.Temperature(1)},
	}
}

const celsius, fahrenheit = "℃", "℉"

var prefixes = []struct {
	symbol, word string
	exponent     int
}{
	{"Q", "quetta", 30}, {"R", "ronna", 27}, {"Y", "yotta", 24}, {"Z", "zetta", 21}, {"E", "exa", 18}, {"P", "peta", 15},
	{"T", "tera", 12}, {"G", "giga", 9}, {"M", "mega", 6}, {"k", "kilo", 3}, {"h", "hecto", 2}, {"da", "deca", 1},
	{"d", "deci", -1}, {"c", "centi", -2}, {"m", "milli", -3}, {"µ", "micro", -6}, {"u", "micro", -6}, {"n", "nano", -9},
	{"p", "pico", -12}, {"f", "femto", -15}, {"a", "atto", -18}, {"z", "zepto", -21}, {"y", "yocto", -24}, {"r", "ronto", -27},
	{"q", "quecto", -30},
}

// Size is that of a unit in SI units, by a name that the program knows to be right.
func Size(name string) float64 {
	return units()[name].toSI(1)
}

// units has every spelling. One with no prefix wins over one with a prefix.
var units = sync.OnceValue(func() map[string]measure {
	plain, prefixed := map[string]measure{}, map[string]measure{}
	for _, d := range definitions() {
		m := measure{factor: d.factor, exponent: d.exponent, dimensions: d.of.Unit().Dimensions()}
		symbols, words := strings.Fields(d.symbols), withPlurals(d.words)
		for _, name := range slices.Concat(symbols, words, withPlurals(d.others)) {
			plain[name] = m
		}
		for _, prefix := range prefixes {
			m.exponent = d.exponent + prefix.exponent
			for _, symbol := range symbols {
				prefixed[prefix.symbol+symbol] = m
			}
			for _, word := range words {
				prefixed[prefix.word+word] = m
			}
		}
	}
	maps.Copy(prefixed, plain)
	return prefixed
})

// withPlurals leaves short names alone, where an s might be a second.
func withPlurals(spellings string) []string {
	names := strings.Fields(spellings)
	for _, name := range names {
		if len(name) >= len("day") && name[0] >= 'a' && name[0] <= 'z' {
			names = append(names, name+"s")
		}
	}
	return names
}
