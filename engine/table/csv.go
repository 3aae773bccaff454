package table

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/internal/lazy"
)

// WriteCSV writes a line of names and then the rows, all of which package labfile reads back exactly. A number has
// the fewest digits that it needs, and a missing one is blank. Text that a spreadsheet would run as a formula, or
// that would be read as a number or a gap, gets an apostrophe in front. A table with text beyond ASCII starts with a
// byte-order mark, without which Excel does not read UTF-8.
func (t *Table) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	if !t.isASCII() {
		_, _ = out.WriteString("\ufeff") // an error stays in out
	}
	var line []byte
	dated := len(t.Columns) > 0 && slices.ContainsFunc(t.Columns[0].Text, cell.StartsWithStamp)
	blankAbove := false // in the first column
	for row := -1; row < t.Rows() && len(t.Columns) > 0; row++ {
		line = line[:0]
		for i, column := range t.Columns {
			if i > 0 {
				line = append(line, ',')
			}
			switch {
			case row < 0:
				line = t.appendText(line, column.Name, false)
			case len(column.Text) == 0:
				line = appendNumber(line, column.Numbers[row])
			case column.Text[row] != "" || row == 0 && slices.Max(column.Text) == "": // or nothing would show that it is text
				text := column.Text[row]
				isLabel := cell.MentionsSummary(text) || i == 0 && (cell.IsSetting(text) || dated && !cell.StartsWithStamp(text))
				line = t.appendText(line, text, isLabel)
			}
		}
		if len(line) < len(t.Columns) { // readers skip a row of bare separators
			line = append(line, `""`...)
		} else if line[0] == ',' && !blankAbove { // the first row with a blank there could pass for a row of totals
			line = slices.Insert(line, 0, '"', '"')
		}
		blankAbove = blankAbove || line[0] == ',' || bytes.HasPrefix(line, []byte(`"",`))
		line = append(line, '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (t *Table) isASCII() bool {
	beyond := func(text string) bool {
		return strings.ContainsFunc(text, func(char rune) bool { return char > unicode.MaxASCII })
	}
	return !slices.ContainsFunc(t.Columns, func(c Column) bool { return beyond(c.Name) || slices.ContainsFunc(c.Text, beyond) })
}

func appendNumber(line []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return line
	case size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(line, x, 'f', -1, 64)
	}
	return append(line, english.Float(x, 'g', -1)...)
}

// likeLog matches text that could be a label and its value, as "sep=;" and "x: 1" are, or a time stamp before one.
var likeLog = lazy.Regexp(`\pL.*[:=]|[:=]$|:\d+[^\d:.]`)

// appendText writes a cell. isLabel says that it could pass for the label of a total or a setting.
func (t *Table) appendText(line []byte, text string, isLabel bool) []byte {
	text = cell.Protect(text)
	// Bare text must not pass for several cells, in any locale, nor for a comment or a line of a log.
	separators := ",;|\"\t\r\n"
	if len(t.Columns) == 1 {
		separators += " "
	}
	first, _ := utf8.DecodeRuneInString(text)
	ordinary := unicode.IsLetter(first) || unicode.IsDigit(first) || first == '\''
	if !ordinary || strings.ContainsAny(text, separators) || text != strings.TrimSpace(text) ||
		strings.ContainsAny(text, ":=") && likeLog().MatchString(text) || isLabel {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}
