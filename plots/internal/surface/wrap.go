package surface

import (
	"strings"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/tex"
)

// Measurer is anything that knows how large text is.
type Measurer interface{ Measure(Label) geom.Point }

// Wrap breaks a label at the spaces outside its formulas to fit a width, and cuts what still does not fit or exceeds maxLines.
func Wrap(m Measurer, l Label, width float64, maxLines int) Label {
	fits := func(text string) bool {
		trial := l
		trial.Text = text
		return m.Measure(trial).X <= width
	}
	paragraphs, _ := tex.Parse(l.Text)
	if fits(l.Text) && len(paragraphs) <= maxLines {
		return l
	}
	var lines []string
	for _, paragraph := range paragraphs {
		words := paragraph.Words()
		line := words[0]
		for _, word := range words[1:] {
			if fits(line + " " + word) {
				line += " " + word
			} else {
				lines = append(lines, line)
				line = word
			}
		}
		lines = append(lines, line)
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], lines[maxLines-1]+" "+lines[maxLines]+"…")
	}
	for i, line := range lines {
		if !fits(line) {
			lines[i] = truncate(line, fits)
		}
	}
	l.Text = strings.Join(lines, "\n")
	return l
}

// truncate returns as much of a line as fits before an ellipsis. It is plain text, since half a formula is none.
func truncate(line string, fits func(string) bool) string {
	runes := []rune(tex.Plain(line))
	start := func(n int) string { return tex.Escape(string(runes[:n])) + "…" }
	n := 0
	for n < len(runes) && fits(start(n+1)) {
		n++
	}
	return start(n)
}
