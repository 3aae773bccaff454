package tex

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// plain writes a formula on one line, with brackets wherever it could otherwise be misread.
func plain(nodes []Node) string {
	var text strings.Builder
	for i, node := range nodes {
		body := plain(node.Body)
		switch node.Kind {
		case Symbol:
			text.WriteString(node.Text)
		case Space:
			if node.Width > 0 {
				text.WriteByte(' ')
			}
		case Group:
			text.WriteString(body)
		case Fenced:
			text.WriteString(node.Text + body + node.Closing)
		case Accent:
			text.WriteString(bracketUnless(oneSymbol, body) + node.Text)
		case Scripts:
			if len(node.Body) == 1 && (node.Body[0].Kind == Fraction || node.Body[0].Kind == Root) {
				body = "(" + body + ")"
			}
			text.WriteString(body + plainScripts(node, touches(nodes, i+1)))
		case Root:
			if touches(nodes, i+1) || !oneSymbol.MatchString(body) {
				body = "(" + body + ")"
			}
			index, _ := plainScript("^", node.Above, superscripts)
			text.WriteString(index + "√" + body)
		case Fraction:
			text.WriteString(plainFraction(node, touches(nodes, i-1) || touches(nodes, i+1)))
		}
	}
	return text.String()
}

// touches reports whether there is a factor at an index, or just beyond a space there, as opposed to an operator or the end.
func touches(nodes []Node, i int) bool {
	if i < 0 || i >= len(nodes) {
		return false
	}
	if nodes[i].Kind == Space {
		return nodes[i].Width != binarySpace && nodes[i].Width != relationSpace
	}
	return nodes[i].Text != ")" && nodes[i].Text != "−" && nodes[i].class != punctuation
}

var (
	oneSymbol = regexp.MustCompile(`^([\d.]+|\PM\pM*)$`)
	// oneFactor is also a symbol with scripts, or a differential.
	oneFactor = regexp.MustCompile(`^([\d.]+|[d∂Δ]?\PM\pM*)[\p{No}\p{Lm}⁻]*$`)
	oneTerm   = regexp.MustCompile(`^[^ +−±∓/]*$`)
)

func bracketUnless(simple *regexp.Regexp, text string) string {
	if simple.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

func plainFraction(node Node, besideFactor bool) string {
	text := bracketUnless(oneTerm, plain(node.Above)) + "/" + bracketUnless(oneFactor, plain(node.Below))
	if besideFactor {
		return "(" + text + ")"
	}
	return text
}

// Each pairs the characters that Unicode has as scripts with those forms.
var (
	superscripts = [2][]rune{[]rune("0123456789+−=()ni"), []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ")}
	subscripts   = [2][]rune{[]rune("0123456789+−=()aehijklmnoprstuvx"), []rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")}
)

func plainScripts(node Node, beforeFactor bool) string {
	below, open := plainScript("_", node.Below, subscripts)
	above := ""
	if node.Above != nil {
		above, open = plainScript("^", node.Above, superscripts)
	}
	if open && beforeFactor && node.class != function {
		above += " "
	}
	return below + above
}

// plainScript uses small characters if Unicode has them all, and otherwise the sign. It is open if nothing shows where it ends.
func plainScript(sign string, script []Node, forms [2][]rune) (text string, open bool) {
	text = plain(script)
	var small []rune
	for _, r := range text {
		i := slices.Index(forms[0], r)
		if i < 0 && utf8.RuneCountInString(text) == 1 {
			return sign + text, true
		}
		if i < 0 {
			return sign + "(" + text + ")", false
		}
		small = append(small, forms[1][i])
	}
	return string(small), false
}
