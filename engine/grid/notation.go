package grid

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxStates is as many as a pattern file can hold.
const maxStates = 256

// Notation is what the text of a rule says.
type Notation struct {
	Rule Rule
	// Neighborhood is Moore if the text names none.
	Neighborhood Neighborhood
	// Shape is the zero Shape if the text names none.
	Shape Shape
}

const (
	countsSyntax = `([0-9]*)`
	statesSyntax = `(?:/?[cg]([0-9]+)|/([0-9]+))?([vh]?)$`
)

var (
	birthFirst    = regexp.MustCompile(`^b` + countsSyntax + `[/_]?s` + countsSyntax + statesSyntax)
	survivalFirst = regexp.MustCompile(`^s` + countsSyntax + `[/_]?b` + countsSyntax + statesSyntax)
	bareCounts    = regexp.MustCompile(`^` + countsSyntax + `/` + countsSyntax + statesSyntax)
	wolframNumber = regexp.MustCompile(`^(?:w|rule)?([0-9]+)$`)
	lettered      = regexp.MustCompile(`^([bs]([0-8](-?[aceijknqrtwyz]+)?)*[/_]?){2}$`)
	largerRange   = regexp.MustCompile(`^r[0-9]+,c[0-9]+,`)
	plainShape    = regexp.MustCompile(`^([tp])([0-9]+)(?:,([0-9]+))?$`)
)

// ParseRule reads a rule as pattern files have it: "B3/S23", "23/3" with survival first, a Generations rule
// such as "345/2/4" or "B2/S345/C4", or "W30" or "30". A V or an H after it names the neighbourhood, and then
// ":T30,20" a torus or ":P30,20" a rectangle with dead edges.
func ParseRule(text string) (Notation, error) {
	name, suffix, _ := strings.Cut(text, ":")
	notation, err := parseName(name)
	if err == nil {
		notation.Shape, err = parseShape(suffix, notation.Neighborhood == Row)
	}
	return notation, err
}

func normalized(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

func parseName(name string) (Notation, error) {
	refuse := func(format string, arguments ...any) (Notation, error) {
		return Notation{}, fmt.Errorf("the rule %.60q %s", strings.TrimSpace(name), fmt.Sprintf(format, arguments...))
	}
	text := normalized(name)
	if text == "life" {
		return Notation{Rule: Life()}, nil
	}
	if match := wolframNumber.FindStringSubmatch(text); match != nil {
		number, err := strconv.ParseUint(match[1], 10, 8)
		if err != nil {
			return refuse("does not exist: Wolfram's rules run from 0 to 255")
		}
		return Notation{Rule: Wolfram(number), Neighborhood: Row}, nil
	}
	match := birthFirst.FindStringSubmatch(text)
	for _, form := range []*regexp.Regexp{survivalFirst, bareCounts} {
		if other := form.FindStringSubmatch(text); other != nil {
			match = other
			match[1], match[2] = match[2], match[1]
		}
	}
	const forms = `write births and survivals as in "B3/S23", a Generations rule as in "B2/S345/C4", or a Wolfram number`
	switch {
	case match != nil:
	case lettered.MatchString(text) && strings.ContainsAny(text, "aceijknqrtwyz"):
		return refuse("is not supported: its letters make it non-totalistic, and only the number of live neighbours can count")
	case largerRange.MatchString(text):
		return refuse("is not supported: it is of the Larger than Life kind; write it as a function, with n:at(dx, dy)")
	default:
		return refuse("is malformed or not supported; " + forms)
	}
	if strings.Contains(match[1]+match[2], "9") {
		return refuse("speaks of 9 neighbours, but a cell has only 8")
	}
	rule := Totalistic{Birth: countSet(match[1]), Survival: countSet(match[2]), States: 2}
	if states := match[3] + match[4]; states != "" {
		rule.States, _ = strconv.Atoi(states)
		if rule.States < 2 || rule.States > maxStates {
			return refuse("must have 2 to %d states", maxStates)
		}
	}
	return Notation{Rule: rule, Neighborhood: map[string]Neighborhood{"v": VonNeumann, "h": Hexagonal}[match[5]]}, nil
}

func countSet(digits string) (set uint16) {
	for _, digit := range digits {
		set |= 1 << (digit - '0')
	}
	return set
}

// parseShape reads what follows the colon of a rule.
func parseShape(suffix string, oneRow bool) (Shape, error) {
	text := normalized(suffix)
	if text == "" {
		return Shape{}, nil
	}
	refuse := func(why string) (Shape, error) {
		return Shape{}, fmt.Errorf(`the grid %.40q %s; ":T30,20" is a torus, and ":P30,20" has dead edges`, ":"+strings.TrimSpace(suffix), why)
	}
	match := plainShape.FindStringSubmatch(text)
	if match == nil {
		kind := map[byte]string{'k': "a Klein bottle", 'c': "a cross-surface", 's': "a sphere"}[text[0]]
		if text[0] == 't' && strings.ContainsAny(text, "+-") {
			kind = "a shifted torus"
		}
		if kind == "" {
			return refuse("is malformed")
		}
		return refuse("is " + kind + ", which is not supported")
	}
	if match[3] == "" {
		match[3] = match[2]
	}
	// A number too large to read comes back as the largest int, which is refused as a size.
	width, _ := strconv.Atoi(match[2])
	height, _ := strconv.Atoi(match[3])
	if oneRow && width > 0 && height == 0 {
		height = 1
	}
	if (width == 0) != (height == 0) {
		return refuse("is infinite in just one direction, which is not supported")
	}
	shape := Shape{width, height, Wrap}
	if match[1] == "p" && width > 0 {
		shape.Edges = Dead
	}
	return shape, shape.validate()
}

// suffix is what parseShape reads, with its colon.
// Golly draws a row's generations below it, so a row is given endless height, which is 0.
func (s Shape) suffix(oneRow bool) string {
	if !s.Bounded() {
		return ""
	}
	if oneRow {
		s.Height = 0
	}
	return fmt.Sprintf(":%c%d,%d", "TP"[s.Edges], s.Width, s.Height)
}
