package surface

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"

	"github.com/simsh/simsh/plots/internal/tex"
)

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && (classOf(r) == bidi.R || classOf(r) == bidi.AL)
}

// shapingProblem says what visualOrder and a font's plain glyphs cannot get right in a line, or is empty.
func shapingProblem(line tex.Line) string {
	for _, span := range line {
		for _, r := range span.Text {
			switch {
			case r < 0x590:
			case span.Formula != nil && isRightToLeft(r):
				return "right-to-left text inside a formula is drawn backwards; put it outside the dollar signs"
			case unicode.In(r, unicode.Arabic, unicode.Nko) && unicode.IsLetter(r):
				return "Arabic and N'Ko letters are drawn apart, since labels cannot join them"
			case unicode.Is(unicode.Hebrew, r) && unicode.IsMark(r):
				return "Hebrew points may be misplaced, since labels cannot position them"
			case classOf(r) >= bidi.Control:
				return "Unicode's embeddings, overrides and isolates of direction are ignored"
			}
		}
	}
	return ""
}

// visualOrder arranges a line from left to right by Unicode's bidirectional algorithm (UAX #9), without explicit embeddings.
// A formula counts as one Latin letter. bidi.Paragraph does not serve: it hides the levels, and never pairs brackets.
func visualOrder(line tex.Line) tex.Line {
	if !slices.ContainsFunc(line, func(s tex.Span) bool { return strings.ContainsFunc(s.Text, isRightToLeft) }) {
		return line
	}
	var units tex.Line
	var classes []bidi.Class
	for _, span := range line {
		if span.Formula != nil {
			units = append(units, span)
			classes = append(classes, bidi.L)
			continue
		}
		for clusters := uniseg.NewGraphemes(span.Text); clusters.Next(); {
			units = append(units, tex.Span{Text: clusters.Str()})
			classes = append(classes, classOf(clusters.Runes()[0]))
		}
	}
	levels := resolveLevels(units, classes)
	mirror := strings.NewReplacer("(", ")", ")", "(", "[", "]", "]", "[", "{", "}", "}", "{", "⟨", "⟩", "⟩", "⟨",
		"<", ">", ">", "<", "≤", "≥", "≥", "≤", "«", "»", "»", "«")
	for i, level := range levels {
		if level == 1 {
			units[i].Text = mirror.Replace(units[i].Text)
		}
	}
	for level := 2; level > 0; level-- { // L2
		eachRun(len(units), func(i int) bool { return levels[i] >= level }, func(from, to int) { slices.Reverse(units[from:to]) })
	}
	return units
}

// eachRun visits the longest runs of indices below n that pass a test.
func eachRun(n int, test func(i int) bool, visit func(from, to int)) {
	for from := 0; from < n; from++ {
		to := from
		for to < n && test(to) {
			to++
		}
		if to > from {
			visit(from, to)
			from = to
		}
	}
}

// resolveLevels gives 0 for left-to-right text, 1 for right-to-left, and 2 for left-to-right within that.
func resolveLevels(units tex.Line, classes []bidi.Class) []int {
	base := bidi.L
	for i, class := range slices.Backward(classes) { // P2, W3
		switch class {
		case bidi.AL, bidi.R:
			classes[i] = bidi.R
			base = bidi.R
		case bidi.L:
			base = bidi.L
		case bidi.AN:
			classes[i] = bidi.EN
		}
	}
	resolveNumbers(classes, base)
	// direction is L, R, or ON for a neutral. Beyond the ends it is that of the line.
	direction := func(i int) bidi.Class {
		switch {
		case i < 0 || i >= len(classes):
			return base
		case classes[i] == bidi.L:
			return bidi.L
		case classes[i] == bidi.R || classes[i] == bidi.EN:
			return bidi.R
		}
		return bidi.ON
	}
	for _, pair := range bracketPairs(units) { // N0
		inside := map[bidi.Class]bool{}
		for i := pair[0] + 1; i < pair[1]; i++ {
			inside[direction(i)] = true
		}
		before := pair[0] - 1
		for direction(before) == bidi.ON {
			before--
		}
		if inside[base] {
			classes[pair[0]], classes[pair[1]] = base, base
		} else if inside[bidi.L] || inside[bidi.R] {
			classes[pair[0]], classes[pair[1]] = direction(before), direction(before)
		}
	}
	eachRun(len(classes), func(i int) bool { return direction(i) == bidi.ON }, func(from, to int) { // N1, N2
		class := base
		if direction(from-1) == direction(to) {
			class = direction(to)
		}
		fill(classes[from:to], class)
	})
	levels := make([]int, len(classes))
	for i, class := range classes { // I1, I2
		if class == bidi.R {
			levels[i] = 1
		} else if class == bidi.EN || base == bidi.R {
			levels[i] = 2
		}
	}
	return levels
}

// resolveNumbers joins separators and signs to their numbers, and numbers to the Latin text before them.
func resolveNumbers(classes []bidi.Class, base bidi.Class) {
	isNumber := func(i int) bool { return i >= 0 && i < len(classes) && classes[i] == bidi.EN }
	for i, class := range classes { // W4
		if (class == bidi.ES || class == bidi.CS) && isNumber(i-1) && isNumber(i+1) {
			classes[i] = bidi.EN
		}
	}
	eachRun(len(classes), func(i int) bool { return classes[i] == bidi.ET }, func(from, to int) { // W5
		if isNumber(from-1) || isNumber(to) {
			fill(classes[from:to], bidi.EN)
		}
	})
	strong := base
	for i, class := range classes { // W7
		if class == bidi.L || class == bidi.R {
			strong = class
		} else if class == bidi.EN && strong == bidi.L {
			classes[i] = bidi.L
		}
	}
}

func fill(classes []bidi.Class, class bidi.Class) {
	for i := range classes {
		classes[i] = class
	}
}

// bracketPairs returns the indices of matching brackets, in the order in which they open.
func bracketPairs(units tex.Line) (pairs [][2]int) {
	closing := map[string]string{"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
	var open []int
	for i, unit := range units {
		if closing[unit.Text] != "" {
			open = append(open, i)
		} else if last := len(open) - 1; last >= 0 && closing[units[open[last]].Text] == unit.Text {
			pairs = append(pairs, [2]int{open[last], i})
			open = open[:last]
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return pairs
}
