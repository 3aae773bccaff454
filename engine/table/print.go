package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/english"
)

const (
	maxPrintedRows = 30
	endRows        = 8 // printed at each end of a longer table
	printedDigits  = 7
	roundOffDigits = 12 // beyond these, two results of a long computation differ only by round-off
	exactDigits    = 15
	fixedAllowance = 7 // 1000000 and 0.000001 are the widest powers of ten written in full
)

// String is the table in aligned columns, with the middle of a long one left out and no final newline.
func (t *Table) String() string {
	if len(t.Columns) == 0 {
		return "(empty table)"
	}
	long := t.Rows() > maxPrintedRows
	rows := t.printedRows()
	lines := make([]string, len(rows)+2) // the names, the rows, and the mark of the gap
	for i, column := range t.Columns {
		cells := append(append([]string{printable(column.Name)}, column.cells(rows)...), "")
		if long {
			cells[len(cells)-1] = "⋮"
		}
		widest := 0
		for _, cell := range cells {
			widest = max(widest, uniseg.StringWidth(cell))
		}
		for line, cell := range cells {
			if i > 0 {
				lines[line] += "  "
			}
			padding := strings.Repeat(" ", widest-uniseg.StringWidth(cell))
			if len(column.Text) > 0 {
				lines[line] += cell + padding
			} else {
				lines[line] += padding + cell
			}
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	gap := lines[len(lines)-1]
	lines = lines[:len(lines)-1]
	if long {
		lines[endRows] += "\n" + gap
	}
	if long || len(rows) == 0 {
		lines = append(lines, fmt.Sprintf("(%d rows)", t.Rows()))
	}
	return strings.Join(lines, "\n")
}

// printedRows are all the rows, or those at the ends of a long table.
func (t *Table) printedRows() (rows []int) {
	for row := 0; row < t.Rows(); row++ {
		if t.Rows() > maxPrintedRows && row == endRows {
			row = t.Rows() - endRows
		}
		rows = append(rows, row)
	}
	return rows
}

func (c Column) cells(rows []int) []string {
	cells := make([]string, len(rows))
	numbers := make([]float64, len(rows))
	for i, row := range rows {
		if len(c.Text) > 0 {
			cells[i] = printable(c.Text[row])
		} else {
			numbers[i] = c.Numbers[row]
		}
	}
	if len(c.Text) > 0 {
		return cells
	}
	verb, decimals := notation(numbers)
	for i, x := range numbers {
		if x == 0 {
			x = 0 // not −0
		}
		if !blank.Is(x) {
			cells[i] = english.Float(x, verb, decimals)
		}
	}
	return cells
}

// notation is one format for a column, so that its points line up: the fewest decimals that give every number its
// significant digits, in fixed notation unless that is much the wider.
func notation(numbers []float64) (verb byte, decimals int) {
	digits := digitsToTellApart(numbers)
	if areWhole(numbers) {
		digits = exactDigits
	}
	var whole, fixedDecimals, scientificDecimals int
	for _, x := range numbers {
		mantissa, power, finite := strings.Cut(english.Float(math.Abs(x), 'e', digits-1), "e")
		if !finite {
			continue
		}
		exponent, _ := strconv.Atoi(power)
		needed := len(strings.TrimRight(mantissa, "0")) - len("1.")
		whole = max(whole, exponent+1)
		fixedDecimals = max(fixedDecimals, needed-exponent)
		scientificDecimals = max(scientificDecimals, needed)
	}
	if max(whole, 1)+fixedDecimals <= scientificDecimals+fixedAllowance {
		return 'f', fixedDecimals
	}
	return 'e', scientificDecimals
}

// areWhole reports whether all are whole numbers that a float64 holds exactly. Counts and seeds are no use rounded.
func areWhole(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) >= math.Pow10(exactDigits) })
}

// digitsToTellApart is printedDigits, or more if neighbours that differ, such as a slowly drifting energy, would look equal.
func digitsToTellApart(numbers []float64) int {
	alike := func(a, b float64, digits int) bool {
		return english.Float(a, 'e', digits-1) == english.Float(b, 'e', digits-1)
	}
	digits := printedDigits
	for i := 1; i < len(numbers); i++ {
		for alike(numbers[i-1], numbers[i], digits) && !alike(numbers[i-1], numbers[i], roundOffDigits) {
			digits++
		}
	}
	return digits
}

// printable keeps text on its line, and from sending control codes to the terminal.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, text)
}
