// Package cell says what the text of one cell of a data file means. The writer and the reader share it, so that
// what one protects the other restores.
package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/simsh/simsh/internal/lazy"
)

// Kind is the sort of thing in a cell.
type Kind uint8

// The kinds of cell.
const (
	Text    Kind = iota
	Gap          // nothing, or a word for nothing such as NaN
	Fault        // a spreadsheet's error, such as #DIV/0!
	Numeric      // a number
)

// Value is a cell's meaning.
type Value struct {
	Number float64
	Kind   Kind
	// Decimal is the decimal sign that Number assumes: '.', ',' or 0 for either.
	Decimal byte
	// Ambiguous says that the sign may instead set off thousands, as in 1,234.
	Ambiguous bool
	// Grouped says that the other sign does set off thousands, as in 1,234.5.
	Grouped bool
	// Bracketed says that Number is negative because it stands in brackets, as in accounts.
	Bracketed bool
}

const (
	maxNumberBytes = 400 // 1e308 written in full is shorter

	unitSymbol = `(?:[pnµμumcdhkMG]?(?:m|s|g|N|J|W|V|A|Hz|Pa|K|T|C|F|Ω|Ohm|L|l|rad|mol|eV|bar)|min|ft|in|lb|mph|rpm|dB|lx|ppm|Bq|` +
		`deg|°[CF]?|%|(?i:(?:milli|centi|kilo)?(?:sec|second|metre|meter|gram|newton|volt|degree|radian|minute|hour)s?))(?:[²³]|` +
		`⁻[¹²³]|\^-?\d)?`
	unitPattern = `(?:1/)?` + unitSymbol + `(?:[/·*](?:` + unitSymbol + `|h|s2))*`
)

var (
	unit     = lazy.Regexp(`^` + unitPattern + `$`)
	quantity = lazy.Regexp(`^(.*?\d)[\s\x{a0}\x{202f}]*(` + unitPattern + `)$`)
	fault    = lazy.Regexp(`^(#(N/A|NV|[\p{Lu}¡¿/0]{3,}[!?])|Err:\d+|#{3,})$`)
	// The whole part may be in groups of three, set off by a space, an apostrophe, or the sign that is not the decimal one.
	spaced       = lazy.Regexp(`^[-+]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d+)?$`)
	commaGrouped = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$`)
	pointGrouped = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)

	typography = strings.NewReplacer("−", "-", "–", "-", "‑", "-",
		"\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u200b", "", "\ufeff", "")
	ungrouped = strings.NewReplacer(" ", "", "'", "", "’", "")
)

// Parse reads a cell. Space around it does not count.
func Parse(text string) Value {
	text = strings.TrimSpace(text)
	if text == "" {
		return Value{Kind: Gap}
	}
	if len(text) > maxNumberBytes {
		return Value{}
	}
	if value, ok := plain(text); ok {
		return value
	}
	if strings.ContainsFunc(text, func(char rune) bool { return char >= utf8.RuneSelf }) {
		text = typography.Replace(width.Fold.String(text))
		if value, ok := plain(text); ok {
			return value
		}
	}
	if !strings.ContainsFunc(text, func(char rune) bool { return !strings.ContainsRune("0123456789+-.,'’ ()", char) }) {
		if value, ok := grouped(text); ok {
			return value
		}
		if value, ok := accounting(text); ok {
			return value
		}
	}
	return word(text)
}

// accounting reads a negative number that is written (0.5) or 0.5-.
func accounting(text string) (value Value, ok bool) {
	size, trailing := strings.CutSuffix(text, "-")
	bracketed := len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')'
	if bracketed {
		size = text[1 : len(text)-1]
	}
	if !trailing && !bracketed || strings.ContainsAny(size, "+-()") {
		return value, false
	}
	value = Parse(size)
	value.Number = -value.Number
	value.Bracketed = bracketed
	return value, value.Kind == Numeric
}

// ParseQuoted reads a cell that stood in quotes. There "(1,2)" is a pair of coordinates, and not a negative number.
func ParseQuoted(text string) Value {
	value := Parse(text)
	if value.Bracketed && value.Decimal == ',' && !value.Grouped {
		return Value{}
	}
	return value
}

// plain reads digits with at most one decimal sign and an exponent, which Fortran marks with D.
func plain(text string) (value Value, ok bool) {
	at := 0
	sign := func() {
		if at < len(text) && (text[at] == '-' || text[at] == '+') {
			at++
		}
	}
	digits := func() int {
		start := at
		for at < len(text) && text[at]-'0' <= 9 {
			at++
		}
		return at - start
	}
	var buffer [32]byte
	standard := append(buffer[:0], text...)
	sign()
	first, whole, fraction := at, digits(), 0
	if at < len(text) && (text[at] == '.' || text[at] == ',') {
		value.Decimal = text[at]
		standard[at] = '.'
		at++
		fraction = digits()
		value.Ambiguous = at == len(text) && fraction == 3 && whole >= 1 && whole <= 3 && text[first] != '0'
	}
	if whole+fraction == 0 || value.Decimal == ',' && (whole == 0 || fraction == 0) {
		return value, false
	}
	if rest := text[at:]; strings.HasPrefix(rest, "D+") || strings.HasPrefix(rest, "D-") || rest != "" && rest[0]|' ' == 'e' {
		standard[at] = 'e'
		at++
		sign()
		digits()
	}
	if at < len(text) {
		return value, false
	}
	number, err := strconv.ParseFloat(string(standard), 64)
	value.Number = number
	value.Kind = Numeric
	return value, err == nil
}

func grouped(text string) (value Value, ok bool) {
	switch {
	case spaced().MatchString(text):
		value, ok = plain(ungrouped.Replace(text))
	case commaGrouped().MatchString(text):
		value, ok = plain(strings.ReplaceAll(text, ",", ""))
		value.Decimal = '.'
		value.Grouped = true
	case pointGrouped().MatchString(text):
		value, ok = plain(strings.ReplaceAll(text, ".", ""))
		value.Decimal = ','
		value.Grouped = true
	}
	value.Ambiguous = false
	return value, ok
}

func word(text string) Value {
	if len(text) <= len("-infinity") {
		switch strings.ToLower(text) {
		case "", "nan", "-nan", "na", "n/a", "null", "missing", "-", "--", "---", "—":
			return Value{Kind: Gap}
		case "inf", "+inf", "infinity", "+infinity", "∞":
			return Value{Kind: Numeric, Number: math.Inf(1)}
		case "-inf", "-infinity", "-∞":
			return Value{Kind: Numeric, Number: math.Inf(-1)}
		}
	}
	if (text[0] == '#' || text[0] == 'E') && fault().MatchString(text) {
		return Value{Kind: Fault}
	}
	return Value{}
}

// DatePattern is a regular expression for a date of numbers, or with its month in three letters.
const DatePattern = `\d{1,4}[-/.](?:\d\d?|\pL{3})[-/.]\d{1,4}`

var stamp = lazy.Regexp(`^\[?(?:` + DatePattern + `|\d\d?:\d\d)`)

// StartsWithStamp reports whether text starts with a date or a clock time.
func StartsWithStamp(text string) bool { return stamp().MatchString(text) }

// IsUnit reports whether text is a common unit, such as "m/s²".
func IsUnit(text string) bool { return unit().MatchString(text) }

// UnitOf is the unit of a cell such as "1.5 m", or "".
func UnitOf(text string) string {
	text = strings.TrimSpace(text)
	if text == "" || len(text) > maxNumberBytes || (text[0]|0x20)-'a' < 26 {
		return ""
	}
	if match := quantity().FindStringSubmatch(text); match != nil && Parse(match[1]).Kind == Numeric {
		return match[2]
	}
	return ""
}

// Protect puts an apostrophe before text that a spreadsheet would run as a formula, or a reader take for a number or a gap.
func Protect(text string) string {
	if needsProtection(text) {
		return "'" + text
	}
	return text
}

// Restore undoes Protect, and leaves any other apostrophe alone.
func Restore(text string) string {
	if rest, marked := strings.CutPrefix(text, "'"); marked && needsProtection(rest) {
		return rest
	}
	return text
}

func needsProtection(text string) bool {
	text = strings.TrimLeft(text, "'")
	return strings.IndexAny(strings.TrimLeft(text, " \t\r\n"), "=+-@") == 0 || ParseQuoted(text).Kind != Text || UnitOf(text) != ""
}
