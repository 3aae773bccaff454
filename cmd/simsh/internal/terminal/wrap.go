package terminal

import (
	"strings"

	"github.com/rivo/uniseg"
)

// tabSpaces shows a tab. A real one would move the cursor without erasing, and does not wrap.
const tabSpaces = "    "

// Wrap splits text into the rows that it fills on a terminal so many columns wide, with its tabs as spaces.
// A wide letter that does not fit moves whole to the next row.
func Wrap(text string, columns int) (rows []string) {
	text = strings.ReplaceAll(text, "\t", tabSpaces)
	start, used := 0, 0
	for letters := uniseg.NewGraphemes(text); letters.Next(); {
		if used > 0 && used+letters.Width() > columns {
			end, _ := letters.Positions()
			rows = append(rows, text[start:end])
			start, used = end, 0
		}
		used += letters.Width()
	}
	return append(rows, text[start:])
}
