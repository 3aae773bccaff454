package editor

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A longer list would push the work off the screen.
const maxListed = 120

// complete is Tab: it adds what all the candidates share, or else lists them.
// readline's menu is not used, as it panics on a candidate wider than the terminal.
func (e *Editor) complete(current line) line {
	before := string(current.text[:current.cursor])
	if strings.TrimSpace(before) == "" {
		return current.replace(0, indent)
	}
	prefix, candidates := e.options.Complete(before)
	if len(candidates) == 0 || !strings.HasSuffix(before, prefix) {
		return current
	}
	if shared := sharedStart(candidates); len(shared) > len(prefix) || len(candidates) == 1 {
		return current.replace(utf8.RuneCountInString(prefix), shared)
	}
	columns, _ := e.options.Output.Size()
	e.display.finish(e.frameOf(current))
	e.display.write(strings.ReplaceAll(inColumns(candidates, columns), "\n", "\r\n"))
	return current
}

func sharedStart(words []string) string {
	shared := words[0]
	for _, word := range words[1:] {
		for !strings.HasPrefix(word, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	return shared
}

// inColumns lays words out down the columns, as ls does.
func inColumns(words []string, width int) string {
	const gap = 2
	listed := words[:min(len(words), maxListed)]
	cell := 0
	for _, word := range listed {
		cell = max(cell, utf8.RuneCountInString(word)+gap)
	}
	columns := max(1, width/cell)
	rows := (len(listed) + columns - 1) / columns

	var text strings.Builder
	for row := range rows {
		i := row
		for ; i+rows < len(listed); i += rows {
			fmt.Fprintf(&text, "%-*s", cell, listed[i])
		}
		fmt.Fprintln(&text, listed[i])
	}
	if more := len(words) - len(listed); more > 0 {
		fmt.Fprintf(&text, "and %d more\n", more)
	}
	return text.String()
}
