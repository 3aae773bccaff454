package quantity

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	maxText      = 200 // bytes
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"
)

// syntax has the patterns of the grammar. They are compiled when a script first uses a unit.
var syntax = sync.OnceValue(func() (s struct {
	number, vector, raised, scale, name, power, times, over *regexp.Regexp
}) {
	const decimal = `(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`
	s.number = regexp.MustCompile(`^([-+]?)(?:(?:(` + decimal + `) ?[x×*·] ?)?10\^\(?([-+]?\d+)\)?|(` + decimal + `)(?: ?/ ?(` + decimal + `))?) ?`)
	s.vector = regexp.MustCompile(`^(?:vec ?)?[({]([^(){}]*,[^(){}]*)[)}] ?`)
	s.raised = regexp.MustCompile(`[⁺⁻]?[` + superscripts + `]+`)
	s.scale = regexp.MustCompile(`(?:° ?|\bdeg(?:rees?)?[ _]?)([CFK]\b|[cfk]\b|(?i:celsius|centigrade|fahrenheit|kelvin))|\b((?i:celsius|fahrenheit))\b`)
	s.name = regexp.MustCompile(`^(?:[\pL_]+|[°%℃℉])`)
	s.power = regexp.MustCompile(`^(?: ?\^ ?(?:([-+]?[\d.]+)|[({] ?([-+]?[\d./]+) ?[)}])|(-?\d+))`)
	s.times = regexp.MustCompile(`^(?: ?[*·×.] ?|[- ])`)
	s.over = regexp.MustCompile(`^(?: ?/ ?| ?per )`)
	return s
})

// lookalikes gives one spelling to characters that are drawn alike. Greek mu becomes the micro sign, and the ohm sign Greek omega.
var lookalikes = strings.NewReplacer("\u03bc", "µ", "\u2126", "Ω", "\u212b", "Å", "\u212a", "K", "−", "-", "⋅", "·", "∙", "·", "º", "°", "**", "^")

// normalized has single spaces, carets for superscripts, and one character for each scale of temperature.
func normalized(text string) string {
	text = lookalikes.Replace(strings.Join(strings.Fields(text), " "))
	text = syntax().raised.ReplaceAllStringFunc(text, func(power string) string {
		return "^" + strings.Map(func(r rune) rune { return rune("0123456789+-"[slices.Index([]rune(superscripts+"⁺⁻"), r)]) }, power)
	})
	return syntax().scale.ReplaceAllStringFunc(text, func(words string) string {
		found := syntax().scale.FindStringSubmatch(words)
		return map[string]string{"c": celsius, "f": fahrenheit, "k": "K"}[strings.ToLower((found[1] + found[2])[:1])]
	})
}

// LooksLike reports whether text starts as a quantity does, with a number or a vector.
func LooksLike(text string) bool {
	text = normalized(text[:min(len(text), maxText)])
	return syntax().number.MatchString(text) || syntax().vector.MatchString(text)
}

// Parse reads a number or a vector and its unit, as in "30 mph", "3×10^8 m/s", "1/60 s" or "(3, 4) km/h". A unit alone is one of it.
func Parse(text string) (Quantity, error) {
	if len(text) > maxText {
		return Quantity{}, fmt.Errorf("a quantity's text has at most %d characters", maxText)
	}
	rest := normalized(text)
	if rest == "" {
		return Quantity{}, errors.New(`the text is empty; write a number and a unit, such as "30 km/h"`)
	}
	parts := []float64{1}
	if found := syntax().vector.FindStringSubmatch(rest); found != nil {
		parts = nil
		for component := range strings.SplitSeq(found[1], ",") {
			x, after, ok := cutNumber(strings.TrimSpace(component))
			if !ok || after != "" || len(parts) == 3 {
				return Quantity{}, errors.New(`a vec is two or three numbers and then their unit, such as "(3, 4) km/h"`)
			}
			parts = append(parts, x)
		}
		parts = append(parts, 0)[:3]
		rest = rest[len(found[0]):]
	} else if x, after, ok := cutNumber(rest); ok {
		parts[0], rest = x, after
	}
	if strings.HasPrefix(rest, ",") {
		return Quantity{}, errors.New(`write a number with a decimal point and no commas, such as "1500.5 m", and a vec as "(3, 4) m"`)
	}
	if kelvin, isScale := map[string]float64{celsius: parts[0] + 273.15, fahrenheit: (parts[0] + 459.67) * 5 / 9}[rest]; isScale {
		difference := units()[rest].toSI(parts[0])
		return Quantity{}, fmt.Errorf(`degrees Celsius and Fahrenheit do not start at zero; write "%.6g K" for that temperature, `+
			`or "%.6g K" for a difference`, kelvin, difference)
	}
	// The unit prints as it was typed, if that can be told from the number.
	typed := strings.Join(strings.Fields(text), " ")
	for i := range typed {
		if normalized(typed[i:]) == rest {
			rest = typed[i:]
			break
		}
	}
	return New(rest, parts...)
}

func cutNumber(text string) (x float64, rest string, ok bool) {
	found := syntax().number.FindStringSubmatch(text)
	if found == nil {
		return 0, text, false
	}
	read := func(digits string) float64 {
		if digits == "" {
			return 1
		}
		x, _ := strconv.ParseFloat(digits, 64) // Out of range gives an infinity.
		return x
	}
	const beyondFloat64 = 1000
	x = read(found[4]) / read(found[5])
	if found[3] != "" {
		x = shifted(read(found[2]), int(min(max(read(found[3]), -beyondFloat64), beyondFloat64)))
	}
	if found[1] == "-" {
		x = -x
	}
	return x, text[len(found[0]):], true
}

// parseUnit reads this grammar, in which a product after a slash is refused as ambiguous:
//
//	quotient = [ factor { times factor } ] { over factor }
//	factor   = ( name | "1" | "(" quotient ")" ) [ power ]
func parseUnit(text string) (measure, error) {
	if len(text) > maxText {
		return measure{}, fmt.Errorf("a unit's text has at most %d characters", maxText)
	}
	p := &parser{rest: normalized(text)}
	m := p.quotient()
	if p.rest != "" {
		p.unexpected()
	}
	size := math.Abs(m.toSI(1))
	switch name := strings.Trim(normalized(text), "( )"); {
	case p.err != nil:
		return m, p.err
	case name == celsius || name == fahrenheit:
		return m, errors.New("degrees Celsius and Fahrenheit do not start at zero; use K, where 0 °C is 273.15 K")
	case size == 0 || !(size <= math.MaxFloat64):
		return m, errors.New("the unit is too large or too small for a number to hold")
	}
	m.text = strings.TrimSpace(text)
	if strings.HasPrefix(m.text, "/") {
		m.text = "1" + m.text
	}
	return m, checkPowers(m.dimensions)
}

// parser stops at its first error, after which nothing is left to read.
type parser struct {
	rest string
	err  error
}

func (p *parser) fail(format string, arguments ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, arguments...)
	}
	p.rest = ""
}

func (p *parser) unexpected() {
	where := "the unit ends too soon"
	if p.rest != "" {
		where = fmt.Sprintf("cannot read %q as part of a unit", p.rest)
	}
	p.fail("%s; write one number, and then a unit such as km/h, m/s^2 or J/(kg K)", where)
}

func (p *parser) take(pattern *regexp.Regexp) []string {
	found := pattern.FindStringSubmatch(p.rest)
	if found != nil {
		p.rest = p.rest[len(found[0]):]
	}
	return found
}

func (p *parser) takeText(text string) bool {
	if rest, found := strings.CutPrefix(strings.TrimSpace(p.rest), text); found {
		p.rest = rest
		return true
	}
	return false
}

// atEnd reports whether a quotient is over.
func (p *parser) atEnd() bool {
	return p.rest == "" || strings.HasPrefix(strings.TrimSpace(p.rest), ")")
}

func (p *parser) quotient() measure {
	m := measure{factor: 1}
	for first := true; !p.atEnd() && !syntax().over.MatchString(p.rest); first = false {
		if !first {
			p.take(syntax().times)
		}
		m = m.times(p.factor(first))
	}
	for p.take(syntax().over) != nil {
		m = m.over(p.factor(false))
	}
	if !p.atEnd() && syntax().times.MatchString(p.rest) {
		p.fail("a product after a slash is ambiguous; use brackets, as in J/(kg K), or put it before the slash")
	}
	return m
}

func (p *parser) factor(mayBeOne bool) measure {
	m := measure{factor: 1}
	if name := p.take(syntax().name); name != nil {
		named, known := units()[name[0]]
		if !known {
			p.fail("there is no unit %q%s", name[0], hint(name[0]))
		}
		return p.raise(named)
	}
	if p.takeText("(") {
		p.rest = strings.TrimSpace(p.rest)
		m = p.quotient()
		if !p.takeText(")") {
			p.unexpected()
		}
		return p.raise(m)
	}
	if rest, isOne := strings.CutPrefix(p.rest, "1"); mayBeOne && isOne && (rest == "" || syntax().over.MatchString(rest)) {
		p.rest = rest
	} else {
		p.unexpected()
	}
	return m
}

// raise applies any power that follows, as in m^2, s^(-1) or m s-2.
func (p *parser) raise(m measure) measure {
	found := p.take(syntax().power)
	if found == nil {
		return m
	}
	text := strings.TrimSuffix(found[1]+found[2]+found[3], ".")
	power, err := strconv.Atoi(text)
	// A bare number that runs into a name is more likely a second quantity, as in 1h30min.
	if found[3] != "" && (len(strings.TrimPrefix(text, "-")) > 1 || syntax().name.MatchString(p.rest)) {
		p.rest = text + p.rest
		p.unexpected()
	}
	if err != nil || max(power, -power) > maxPower {
		p.fail("the power of a unit must be a whole number from -%d to %[1]d, not %s", maxPower, text)
		return m
	}
	result := measure{factor: 1}
	for range power {
		result = result.times(m)
	}
	for range -power {
		result = result.over(m)
	}
	return result
}

// hint ends the message about an unknown unit.
func hint(name string) string {
	var meant []string
	for _, other := range slices.Sorted(maps.Keys(units())) {
		if strings.EqualFold(name, other) && (len(other) > 2 || !strings.ContainsAny(other[:1], "QRYZEPqryzaf") || other == "Pa") {
			meant = append(meant, strconv.Quote(other))
		}
	}
	for i := range name {
		_, first := units()[name[:i]]
		if _, second := units()[name[i:]]; first && second {
			meant = append(meant, strconv.Quote(name[:i]+" "+name[i:]))
		}
	}
	if len(meant) == 0 {
		return "; units are SI symbols with prefixes, min, h and the names in sim.units"
	}
	return "; did you mean " + strings.Join(meant, " or ") + "?"
}
