package labfile

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
)

// thousands turns 1.234 into 1234.
func thousands(x float64) float64 { return math.Round(1000 * x) }

func (c *column) noteDecimalSign(value cell.Value, at place) {
	sign := strings.IndexByte(signs, value.Decimal)
	own := &c.signs[sign]
	if value.Ambiguous {
		own.firstAmbiguous = cmp.Or(own.firstAmbiguous, at)
		own.ambiguousRows = append(own.ambiguousRows, int32(len(c.numbers)))
		own.padded = own.padded || strings.HasSuffix(at.text, "0")
	} else if own.decimal.line == 0 {
		own.decimal = at
	}
	if value.Grouped {
		c.signs[1-sign].grouping = true
	}
}

// resolveDecimals decides cells such as 1,234 by their column or else by the whole file.
func (b *body) resolveDecimals() error {
	var file [2]signEvidence
	for _, c := range b.columns {
		for sign := 0; sign < 2 && !c.isText(); sign++ {
			own, all := c.signs[sign], &file[sign]
			all.decimal = cmp.Or(all.decimal, own.decimal)
			all.firstAmbiguous = cmp.Or(all.firstAmbiguous, own.firstAmbiguous)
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
			customary := (b.start.separator == ';') == (signs[sign] == ',') && other.firstAmbiguous.line == 0
			switch {
			case own.ambiguousRows == nil:
			case all.grouping && all.decimal.line == 0:
				c.scaleToThousands(own.ambiguousRows)
			case all.decimal.line == 0 && !all.grouping && own.padded && c.hasHundreds():
				// A format that pads 1.000 with zeros would have padded 500 too, if they were decimals.
				c.scaleToThousands(own.ambiguousRows)
				b.warn(`%v is read as %g, since %v has no decimals; if that is wrong, say { decimal = "%c" }`,
					own.firstAmbiguous, c.numbers[own.ambiguousRows[0]], c.whole, signs[sign])
			case !all.grouping && (own.decimal.line > 0 || other.decimal.line == 0 && (all.decimal.line > 0 || customary)):
				mayGroup := c.hasHundreds() || own.padded && c.largestWhole > 0 && all.decimal.line == 0
				if mayGroup && own.decimal.line == 0 && b.start.separator != ',' {
					b.warn(`%v is read with a decimal sign, though %v has none; if it sets off thousands, say { decimal = "%c" }`,
						own.firstAmbiguous, c.whole, signs[1-sign])
				}
				used[sign] = true
			default:
				x := c.numbers[own.ambiguousRows[0]]
				return fmt.Errorf(`%v may mean %g or %g; say { decimal = "%c" } for the first or { decimal = "%c" } for the second`,
					own.firstAmbiguous, x, thousands(x), signs[sign], signs[1-sign])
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
