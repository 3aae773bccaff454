package table

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/simsh/simsh/internal/english"
)

// markup is a way to write a table for a report.
type markup struct {
	text, number func(string) string
	// A row is its cells with a separator between them, and these around.
	rowStart, separator, rowEnd string
}

// WriteMarkdown writes a table in GitHub's Markdown. Numbers are rounded as in print, and text is never taken for markup.
func (t *Table) WriteMarkdown(w io.Writer) error {
	rule := "|" + t.alignments(" :--- |", " ---: |") + "\n"
	format := markup{text: markdownText, number: strings.TrimSpace, rowStart: "| ", separator: " | ", rowEnd: " |\n"}
	return t.writeMarkup(w, format, "", rule, "")
}

// WriteTeX writes a LaTeX tabular that needs no package. Numbers are rounded as in print, and text is never taken for commands.
func (t *Table) WriteTeX(w io.Writer) error {
	const rule = "\\hline\n"
	format := markup{text: texText, number: texNumber, separator: " & ", rowEnd: " \\\\\n"}
	return t.writeMarkup(w, format, "\\begin{tabular}{"+t.alignments("l", "r")+"}\n"+rule, rule, rule+"\\end{tabular}\n")
}

func (t *Table) alignments(ofText, ofNumbers string) string {
	var all strings.Builder
	for _, column := range t.Columns {
		if len(column.Text) > 0 {
			all.WriteString(ofText)
		} else {
			all.WriteString(ofNumbers)
		}
	}
	return all.String()
}

func (t *Table) writeMarkup(w io.Writer, format markup, above, underNames, below string) error {
	if len(t.Columns) == 0 {
		return nil
	}
	out := bufio.NewWriter(w)
	cells := make([]string, len(t.Columns))
	row := func() string { return format.rowStart + strings.Join(cells, format.separator) + format.rowEnd }
	verbs, decimals := make([]byte, len(cells)), make([]int, len(cells))
	for i, column := range t.Columns {
		cells[i] = format.text(printable(column.Name))
		verbs[i], decimals[i] = notation(column.Numbers)
	}
	_, _ = out.WriteString(above + row() + underNames) // an error stays in out
	for r := range t.Rows() {
		for i, column := range t.Columns {
			switch {
			case len(column.Text) > 0:
				cells[i] = format.text(printable(column.Text[r]))
			case math.IsNaN(column.Numbers[r]):
				cells[i] = ""
			default:
				cells[i] = format.number(english.Float(column.Numbers[r]+0, verbs[i], decimals[i])) // adding 0 turns −0 into 0
			}
		}
		if _, err := out.WriteString(row()); err != nil {
			return err
		}
	}
	_, _ = out.WriteString(below)
	return out.Flush()
}

// markdownText uses entities for HTML's signs, since not every Markdown lets a backslash escape them.
var markdownText = strings.NewReplacer(
	`&`, `&amp;`, `<`, `&lt;`, `>`, `&gt;`, `\`, `\\`, `|`, `\|`, `*`, `\*`, `_`, `\_`, "`", "\\`",
	`[`, `\[`, `]`, `\]`, `~`, `\~`, `$`, `\$`, `^`, `\^`,
).Replace

var texText = strings.NewReplacer(append(texSymbols(),
	`\`, `\textbackslash{}`, `~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`&`, `\&`, `%`, `\%`, `$`, `\$`, `#`, `\#`, `_`, `\_`, `{`, `\{`, `}`, `\}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, // at the start of a row they would belong to the \\ before it
)...).Replace

// texSymbols pairs the characters of physics that pdfLaTeX does not read with their commands.
func texSymbols() (pairs []string) {
	const symbols = `α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi ` +
		`π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma ` +
		`Φ\Phi Ψ\Psi Ω\Omega ħ\hbar ℏ\hbar ∞\infty ≈\approx ≤\leq ≥\geq √\surd ∂\partial −- ⁻^- ⁺^+ ` +
		`⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9`
	for entry := range strings.FieldsSeq(symbols) {
		runes := []rune(entry)
		pairs = append(pairs, string(runes[0]), "$"+string(runes[1:])+"$")
	}
	return pairs
}

// texNumber uses math mode where text would show a hyphen or an e.
func texNumber(number string) string {
	if mantissa, power, scientific := strings.Cut(number, "e"); scientific {
		exponent, _ := strconv.Atoi(power)
		return fmt.Sprintf(`$%s \times 10^{%d}$`, mantissa, exponent)
	}
	if strings.ContainsAny(number, "-i") {
		return "$" + strings.Replace(number, "inf", `\infty`, 1) + "$"
	}
	return number
}
