package labfile

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/lazy"
)

// place is a cell to quote in a message. The zero value is none.
type place struct {
	line int
	text string
}

func (p place) String() string { return fmt.Sprintf("line %d: %v", p.line, excerpt(p.text)) }

// column gathers cells, before it is known whether they are numbers or text, and which sign is the decimal one.
type column struct {
	expected bool // to hold numbers, from the top of the file
	unit     string
	unitUsed bool

	numbers []float64
	text    []string // up to the last cell that is not empty; kept unless numbers are expected

	count, words, faults, gaps int
	unread                     []place // the first few cells that are no numbers
	signs                      [2]signEvidence
	columnStats

	whole        place   // the largest number with neither sign in it
	largestWhole float64 // its size
	bracket      place   // the first number in brackets
	bracketed    []int32 // the rows of all those
}

// signEvidence is what a column shows about one sign: the point or the comma.
type signEvidence struct {
	decimal        place   // the first cell in which it can only be the decimal sign
	grouping       bool    // a cell has it between thousands beyond doubt
	firstAmbiguous place   // the first cell in which it may be either
	ambiguousRows  []int32 // the rows of all those
	padded         bool    // one of those ends in 0
}

const signs = ".,"

func (c *column) isText() bool { return !c.expected && c.words > c.count }

func (c *column) withoutUnit(text string) cell.Value {
	if number, has := strings.CutSuffix(text, c.unit); has && c.unit != "" {
		if value := cell.Parse(number); value.Kind == cell.Numeric {
			c.unitUsed = true
			return value
		}
	}
	return cell.Value{}
}

// add takes a cell. decimal is the sign that the user has named, or 0.
func (c *column) add(value cell.Value, at place, decimal byte) {
	if !c.expected && at.text != "" {
		c.text = append(append(c.text, make([]string, len(c.numbers)-len(c.text))...), cell.Restore(at.text))
	}
	if decimal != 0 && value.Decimal != 0 && value.Decimal != decimal {
		value.Number = thousands(value.Number)
		if !value.Ambiguous {
			value.Kind = cell.Fault
		}
	}
	switch value.Kind {
	case cell.Numeric:
		c.count++
		c.columnStats.add(value.Number)
		if value.Bracketed {
			c.bracket = cmp.Or(c.bracket, at)
			c.bracketed = append(c.bracketed, int32(len(c.numbers)))
		}
		if size := math.Abs(value.Number); value.Decimal == 0 && size > c.largestWhole {
			c.whole = at
			c.largestWhole = size
		}
		if value.Decimal != 0 && decimal == 0 {
			c.noteDecimalSign(value, at)
		}
	case cell.Gap:
		value.Number = blank.Value()
		c.gaps++
	default:
		value.Number = math.NaN()
		if value.Kind == cell.Text {
			c.words++
		} else {
			c.faults++
		}
		if len(c.unread) < maxExamples {
			c.unread = append(c.unread, at)
		}
	}
	c.numbers = append(c.numbers, value.Number)
}

// resolveBrackets leaves out a number such as (0.5), which is negative to an accountant and a doubtful reading to a physicist.
func (c *column) resolveBrackets(name string, out *report) {
	if c.bracketed == nil || c.isText() {
		return
	}
	for _, row := range c.bracketed {
		c.numbers[row] = math.NaN()
	}
	out.warn("%v and any other number in brackets in column %v count as missing: brackets may mark a negative or a doubtful value; "+
		"write a minus sign, or leave them out", c.bracket, excerpt(name))
}

// annotatedNumber matches such forms as <0.1, $5, 2×10^3 and 1.5 ± 0.1, but no date or time.
var annotatedNumber = lazy.Regexp(`^[(<>~≈$€£]? ?[-−+]?\d*[.,]?\d+ ?([-)€*]|(±|\+/-|[x×*·] ?10).*| \pL+)?$`)

// warnUnreadable reports the cells that could not be read as numbers.
func (c *column) warnUnreadable(name string, out *report) {
	switch {
	case !c.isText():
		const format = "%v in column %v is not a number, and counts as missing"
		for _, at := range c.unread {
			out.warn(format, at, excerpt(name))
		}
		if more := c.words + c.faults - len(c.unread); more > 0 {
			out.suppressed[format] += more
		}
	case c.count > 0 || annotatedNumber().MatchString(c.unread[0].text):
		out.warn("%v is not a plain number, nor are most cells of column %v, so the column is read as text", c.unread[0], excerpt(name))
	}
}
