package table

import (
	"fmt"
	"html"
	"strings"
)

// HTML is the table as String gives it, for a notebook. Text is never taken for markup, nor for TeX between dollar signs.
func (t *Table) HTML() string {
	if len(t.Columns) == 0 {
		return "<p>(empty table)</p>"
	}
	rows := t.printedRows()
	columns := make([][]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = column.cells(rows)
	}
	var text strings.Builder
	writeRow := func(tag string, cell func(column int) string) {
		text.WriteString("<tr>")
		for i, column := range t.Columns {
			side := "right"
			if len(column.Text) > 0 {
				side = "left"
			}
			fmt.Fprintf(&text, `<%s style="text-align: %s">%s</%[1]s>`, tag, side, html.EscapeString(cell(i)))
		}
		text.WriteString("</tr>\n")
	}
	// The classes are those that MathJax 2 and 3 skip.
	text.WriteString("<table class=\"tex2jax_ignore mathjax_ignore\">\n<thead>")
	writeRow("th", func(i int) string { return printable(t.Columns[i].Name) })
	text.WriteString("</thead>\n<tbody>\n")
	for n, row := range rows {
		if n > 0 && row != rows[n-1]+1 {
			writeRow("td", func(int) string { return "⋮" })
		}
		writeRow("td", func(i int) string { return columns[i][n] })
	}
	text.WriteString("</tbody>\n</table>")
	if len(rows) < t.Rows() || len(rows) == 0 {
		fmt.Fprintf(&text, "\n<p>(%d rows)</p>", t.Rows())
	}
	return text.String()
}
