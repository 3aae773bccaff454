package labfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/engine/table/internal/cell"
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
	signs                      [2]evidence
	tally

	whole        place   // the largest number with neither sign in it
	largestWhole float64 // its size
	bracket      place   // the first number in brackets
	bracketed    []int32 // the rows of all those
}

// evidence is what a column shows about one sign: the point or the comma.
type evidence struct {
	decimal  place   // the first cell in which it can only be the decimal sign
	grouping bool    // a cell has it between thousands beyond doubt
	doubt    place   // the first cell in which it may be either
	doubtful []int32 // the rows of all those
	padded   bool    // one of those ends in 0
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
		if !value.Doubtful {
			value.Kind = cell.Fault
		}
	}
	switch value.Kind {
	case cell.Numeric:
		c.count++
		c.tally.add(value.Number)
		if value.Bracketed {
			c.bracket = cmp.Or(c.bracket, at)
			c.bracketed = append(c.bracketed, int32(len(c.numbers)))
		}
		if size := math.Abs(value.Number); value.Decimal == 0 && size > c.largestWhole {
			c.whole = at
			c.largestWhole = size
		}
		if value.Decimal != 0 && decimal == 0 {
			c.witness(value, at)
		}
	case cell.Gap:
		value.Number = table.Blank()
		c.gaps++
	default:
		value.Number = math.NaN()
		if value.Kind == cell.Text {
			c.words++
		} else {
			c.faults++
		}
		if len(c.unread) < mostExamples {
			c.unread = append(c.unread, at)
		}
	}
	c.numbers = append(c.numbers, value.Number)
}

// thousands turns 1.234 into 1234.
func thousands(x float64) float64 { return math.Round(1000 * x) }

func (c *column) witness(value cell.Value, at place) {
	sign := strings.IndexByte(signs, value.Decimal)
	own := &c.signs[sign]
	if value.Doubtful {
		own.doubt = cmp.Or(own.doubt, at)
		own.doubtful = append(own.doubtful, int32(len(c.numbers)))
		own.padded = own.padded || strings.HasSuffix(at.text, "0")
	} else if own.decimal.line == 0 {
		own.decimal = at
	}
	if value.Grouped {
		c.signs[1-sign].grouping = true
	}
}

// settleDecimals decides cells such as 1,234 by their column or else by the whole file.
func (b *body) settleDecimals() error {
	var file [2]evidence
	for _, c := range b.columns {
		for sign := 0; sign < 2 && !c.isText(); sign++ {
			own, all := c.signs[sign], &file[sign]
			all.decimal = cmp.Or(all.decimal, own.decimal)
			all.doubt = cmp.Or(all.doubt, own.doubt)
			all.grouping = all.grouping || own.grouping
		}
	}
	used := [2]bool{file[0].decimal.line > 0 || b.options.Decimal == '.', file[1].decimal.line > 0 || b.options.Decimal == ','}
	if used[0] && used[1] {
		b.warn(`%v has a decimal point, and %v a decimal comma; both are read as decimals`, file[0].decimal, file[1].decimal)
	}
	for _, c := range b.columns {
		for sign := 0; sign < 2 && !c.isText(); sign++ {
			own, all, other := c.signs[sign], file[sign], file[1-sign]
			// Semicolons go with decimal commas, and all else with points.
			customary := (b.start.separator == ';') == (signs[sign] == ',') && other.doubt.line == 0
			switch {
			case own.doubtful == nil:
			case all.grouping && all.decimal.line == 0:
				c.scaleToThousands(own.doubtful)
			case all.decimal.line == 0 && !all.grouping && own.padded && c.hasHundreds():
				// A format that pads 1.000 with zeros would have padded 500 too, if they were decimals.
				c.scaleToThousands(own.doubtful)
				b.warn(`%v is read as %g, since %v has no decimals; if that is wrong, say { decimal = "%c" }`,
					own.doubt, c.numbers[own.doubtful[0]], c.whole, signs[sign])
			case !all.grouping && (own.decimal.line > 0 || other.decimal.line == 0 && (all.decimal.line > 0 || customary)):
				mayGroup := c.hasHundreds() || own.padded && c.largestWhole > 0 && all.decimal.line == 0
				if mayGroup && own.decimal.line == 0 && b.start.separator != ',' {
					b.warn(`%v is read with a decimal sign, though %v has none; if it sets off thousands, say { decimal = "%c" }`,
						own.doubt, c.whole, signs[1-sign])
				}
				used[sign] = true
			default:
				x := c.numbers[own.doubtful[0]]
				return fmt.Errorf(`%v may mean %g or %g; say { decimal = "%c" } for the first or { decimal = "%c" } for the second`,
					own.doubt, x, thousands(x), signs[sign], signs[1-sign])
			}
		}
	}
	for sign, name := range []string{"decimal points", "decimal commas"} {
		if used[sign] {
			b.fact("%s", name)
		}
	}
	return nil
}

// hasHundreds is true if the whole numbers reach just as far as they could without a sign between thousands.
func (c *column) hasHundreds() bool { return c.largestWhole >= 100 && c.largestWhole < 1000 }

func (c *column) scaleToThousands(rows []int32) {
	for _, row := range rows {
		c.numbers[row] = thousands(c.numbers[row])
	}
}

// settleBrackets leaves out a number such as (0.5), which is negative to an accountant and a doubtful reading to a physicist.
func (c *column) settleBrackets(name string, out *report) {
	if c.bracketed == nil || c.isText() {
		return
	}
	for _, row := range c.bracketed {
		c.numbers[row] = math.NaN()
	}
	out.warn("%v and any other number in brackets in column %v count as missing: brackets may mark a negative or a doubtful value; "+
		"write a minus sign, or leave them out", c.bracket, excerpt(name))
}

// dressedNumber matches such forms as <0.1, $5 and 1.5 ± 0.1, but no date or time.
var dressedNumber = regexp.MustCompile(`^[(<>~≈$€£]? ?[-−+]?\d*[.,]?\d+ ?([-)€*]|(±|\+/-).*| \pL+)?$`)

// complain reports the cells that could not be read as numbers.
func (c *column) complain(name string, out *report) {
	switch {
	case !c.isText():
		const format = "%v in column %v is not a number, and counts as missing"
		for _, at := range c.unread {
			out.warn(format, at, excerpt(name))
		}
		if more := c.words + c.faults - len(c.unread); more > 0 {
			out.untold[format] += more
		}
	case c.count > 0 || dressedNumber.MatchString(c.unread[0].text):
		out.warn("%v is not a plain number, nor are most cells of column %v, so the column is read as text", c.unread[0], excerpt(name))
	}
}
