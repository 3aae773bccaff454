// Package tex reads labels: text in which formulas stand between dollar signs, written in a small part of TeX.
//
// go-latex, which gonum offers for this, panics on x^2, and cannot read a formula that has lost its backslashes to Lua.
package tex

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Span is a piece of one line of a label: text, or a formula.
type Span struct {
	// Text has no control characters, which would break XML or steer a terminal. For a formula it is the plain form.
	Text string
	// Formula is nil for text, and for a formula that is not understood, whose Text is then what was typed.
	Formula []Node
	// source is a formula as it stands in the label, with its dollar signs.
	source string
}

// Line is a line of a label.
type Line []Span

// Parse splits a label into lines, and says what in it is not understood.
func Parse(label string) (lines []Line, problems []string) {
	if label == "" {
		return nil, nil
	}
	lines = []Line{nil}
	add := func(s Span) { lines[len(lines)-1] = append(lines[len(lines)-1], s) }
	for label != "" {
		text, source, rest := cutFormula(label)
		problems = append(problems, strayTeX(text)...)
		for i, part := range strings.Split(strings.ReplaceAll(text, `\$`, "$"), "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if part != "" {
				add(Span{Text: withoutControls(part)})
			}
		}
		if source != "" {
			formula, err := parseFormula(source)
			span := Span{Text: plain(formula), Formula: formula, source: source}
			if err != nil {
				span.Text = withoutControls(spellEscapes.Replace(source))
				problems = append(problems, fmt.Sprintf("%s is drawn as typed: %s", span.Text, withoutControls(err.Error())))
			}
			add(span)
		}
		label = rest
	}
	return lines, problems
}

// Plain returns a label as Unicode text.
func Plain(label string) string {
	lines, _ := Parse(label)
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.String()
	}
	return strings.Join(texts, "\n")
}

// Escape returns the label that shows a text as it is.
func Escape(text string) string { return strings.ReplaceAll(text, "$", `\$`) }

// String returns the line as Unicode text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Words splits the line at the spaces outside its formulas. Each word is a label.
func (l Line) Words() []string {
	words := []string{""}
	for _, span := range l {
		parts := []string{span.source}
		if span.source == "" {
			parts = strings.Split(Escape(span.Text), " ")
		}
		words[len(words)-1] += parts[0]
		words = append(words, parts[1:]...)
	}
	return words
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// cutFormula returns the first formula with its dollar signs, and what stands before and after it.
func cutFormula(label string) (before, source, after string) {
	for start := nextDollar(label, 0); start >= 0; start = nextDollar(label, start+1) {
		signs := "$"
		if strings.HasPrefix(label[start:], "$$") {
			signs = "$$"
		}
		end := nextDollar(label, start+len(signs))
		if end < 0 {
			break
		}
		if rest, closed := strings.CutPrefix(label[end:], signs); closed && isFormula(label[start+len(signs):end], rest) {
			return label[:start], label[start : end+len(signs)], rest
		}
	}
	return label, "", ""
}

// nextDollar finds a dollar sign that has no backslash before it, or gives -1.
func nextDollar(label string, from int) int {
	for i := from; i < len(label); i++ {
		if label[i] == '$' && (i == 0 || label[i-1] != '\\') {
			return i
		}
	}
	return -1
}

// isFormula tells a formula from what lies between two prices, as in "$5 and $6", or two units, as in "cost ($), tax ($)".
func isFormula(inside, after string) bool {
	trimmed := strings.Trim(inside, " ")
	if trimmed == "" || strings.ContainsAny(inside[:1], ")],;:/") || hasLineBreak(inside) {
		return false
	}
	beforeDigit := after != "" && isDigit(after[0])
	if beforeDigit && isDigit(inside[0]) {
		return false
	}
	_, isCommand := commands[trimmed]
	return trimmed == inside && !beforeDigit || isCommand || strings.ContainsAny(inside, `\^_{=`+luaControls)
}

// hasLineBreak reports whether there is a newline that was not the start of a command, such as \nu.
func hasLineBreak(formula string) bool {
	for _, line := range strings.Split(formula, "\n")[1:] {
		if (word{letters: "n" + leadingLetters(line), operandFollows: true}).afterBackslash() == nil {
			return true
		}
	}
	return false
}

var (
	// A newline is left out, since it is more often meant.
	strayCommand    = regexp.MustCompile("[\\\\\a\b\f\r\t\v][A-Za-z]+")
	unclosedFormula = regexp.MustCompile(`\$([A-Za-z]+)([_^{]?)`)
)

// strayTeX says why TeX in the text between formulas is not typeset.
func strayTeX(text string) (problems []string) {
	if !strings.ContainsAny(text, `$\`+luaControls) || strings.Contains(text, `\$`) {
		return nil
	}
	for _, match := range strayCommand.FindAllString(text, -1) {
		name := spellEscapes.Replace(match)
		if _, known := commands[name[1:]]; known {
			problems = append(problems, fmt.Sprintf("%s is not typeset: TeX goes between two dollar signs, as in $%s$", name, name))
		}
	}
	for _, match := range unclosedFormula.FindAllStringSubmatch(text, -1) {
		if _, known := commands[match[1]]; known || match[2] != "" {
			problems = append(problems, fmt.Sprintf("the formula that starts %s is not typeset: it has no closing $", match[0]))
		}
	}
	return problems
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func leadingLetters(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' })
	return text[:len(text)-len(rest)]
}
