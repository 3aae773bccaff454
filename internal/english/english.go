// Package english has the little grammar and spelling that messages need.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Count writes a number with its noun, as in "1 row", "2 rows" and "2 bodies".
func Count(n int, noun string) string {
	stem, endsInY := strings.CutSuffix(noun, "y")
	switch {
	case n == 1:
	case endsInY && strings.TrimRight(stem, "aeiou") == stem:
		noun = stem + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Article puts a or an before the name of a type. Those that start with u sound like userdata.
func Article(noun string) string {
	if strings.IndexAny(noun, "AEIOaeio") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// List joins one or more items, as in "a", "a and b" and "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Float is strconv.FormatFloat, with Lua's spelling of nan and inf.
func Float(x float64, verb byte, precision int) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, verb, precision, 64), "+"))
}
