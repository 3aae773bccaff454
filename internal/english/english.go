// Package english has the little grammar that messages need.
package english

import (
	"fmt"
	"strings"
)

// Count writes a number with its noun, as in "1 row" and "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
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
