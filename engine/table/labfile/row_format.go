package labfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

// rowFormat is what a row of data looks like in one file. It tells such rows from the preamble and the footer.
type rowFormat struct {
	width   int    // of the usual row, up to its last filled cell
	cells   int    // of the usual row, empty ones included
	numeric []bool // by column
	spaces  bool   // separate the cells
	mixed   bool   // spaces stand between some numbers, and another separator between others

	key   int     // the first column in use, which says what each row is about
	dated bool    // it holds dates or clock times
	span  float64 // how far it rises, or 0 if it does not rise steadily
	step  float64 // its mean rise from row to row
}

// alike is true of two rows of one length that have their numbers in the same columns, apart from gaps.
func alike(a, b row) bool {
	if a.numbers == 0 || b.numbers == 0 || len(a.fields) != len(b.fields) && a.width() != b.width() {
		return false
	}
	for i := range a.kinds {
		if a.is(i, cell.Numeric) && b.is(i, cell.Text) || a.is(i, cell.Text) && b.is(i, cell.Numeric) {
			return false
		}
	}
	return true
}

// A number counts for less in a row that starts with a label, since a list of settings has that form.
const labelledWeight, dataWeight = 2, 8

// longestRun bounds the run of like rows that has the most numbers. It is empty if no row has one.
func longestRun(rows []row) (start, end int) {
	from, weight, most := 0, 0, 1
	for i, r := range rows {
		switch {
		case i == 0 || !alike(rows[i-1], r):
			from, weight = i, r.numbers
		case r.is(0, cell.Text) && startsWithLetter(r.text(0)):
			weight += labelledWeight * r.numbers
		default:
			weight += dataWeight * r.numbers
		}
		if weight >= most {
			start, end, most = from, i+1, weight
		}
	}
	return start, end
}

func startsWithLetter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

// inferFormat learns the format from the longest run, and from the rows of numbers that adjoin it.
func inferFormat(rows []row, separator byte) rowFormat {
	format := rowFormat{spaces: separator == ' '}
	start, end := longestRun(rows)
	run, block := rows[start:end], rows
	if len(run) > 0 {
		adjoins := func(r row) bool {
			return r.words == 0 || r.numbers > 0 && (run[0].is(0, cell.Text) || !isLabel(r, 0))
		}
		for start > 0 && adjoins(rows[start-1]) {
			start--
		}
		for end < len(rows) && adjoins(rows[end]) {
			end++
		}
		block = rows[start:end]
	}
	var votes []int
	widths := map[int]int{}
	for _, r := range block {
		votes = append(votes, make([]int, max(0, len(r.kinds)-len(votes)))...)
		for i, kind := range r.kinds {
			switch kind {
			case cell.Numeric:
				votes[i]++
			case cell.Text:
				votes[i]--
			}
		}
		width := r.width()
		widths[width]++
		if widths[width] > widths[format.width] || widths[width] == widths[format.width] && width >= format.width {
			format.width, format.cells = width, len(r.fields)
		}
	}
	for i, vote := range votes {
		format.numeric = append(format.numeric, vote > 0 || vote == 0 && len(run) > 0 && block[len(block)-1].is(i, cell.Numeric))
	}
	if len(run) > 0 {
		format.mixed = len(run[0].fields) > 1+strings.Count(run[0].raw, string(separator))
		format.inferKey(rows, run)
	}
	return format
}

func (format *rowFormat) inferKey(rows, run []row) {
	isFilled := func(r row) bool { return r.text(format.key) != "" }
	isFilledInFullRow := func(r row) bool { return isFilled(r) && len(r.fields) == format.cells && r.width() >= format.width }
	for !slices.ContainsFunc(run, isFilled) && !slices.ContainsFunc(rows, isFilledInFullRow) {
		format.key++
	}
	var keys []float64
	stamps := 0
	for _, r := range run {
		if value := cell.Parse(r.text(format.key)); value.Kind == cell.Numeric {
			keys = append(keys, value.Number)
		} else if cell.StartsWithStamp(r.text(format.key)) {
			stamps++
		}
	}
	format.dated = !format.isNumeric(format.key) && 2*stamps > len(run)
	if len(keys) > 1 && slices.IsSorted(keys) {
		format.span = keys[len(keys)-1] - keys[0]
		format.step = format.span / float64(len(keys)-1)
	}
}

func (format *rowFormat) isNumeric(column int) bool {
	return column < len(format.numeric) && format.numeric[column]
}

// count is how many of the columns of numbers have a cell of this kind in r.
func (format *rowFormat) count(r row, kind cell.Kind) (n int) {
	for i, own := range r.kinds {
		if own == kind && format.isNumeric(i) {
			n++
		}
	}
	return n
}

// isClean is true of a row with numbers, and no words, in the columns of numbers.
func (format *rowFormat) isClean(r row) bool {
	return format.count(r, cell.Numeric) > 0 && format.count(r, cell.Text) == 0
}

func (format *rowFormat) isUsualLength(r row) bool {
	return len(r.fields) == format.cells || r.width() == format.width
}

// isLike is true of a row that could stand in the run.
func (format *rowFormat) isLike(r row) bool { return format.isClean(r) && format.isUsualLength(r) }

// couldName is true of a row of words over the numbers, but not of a title alone in its first cell.
func (format *rowFormat) couldName(r row) bool {
	return r.numbers == 0 && format.count(r, cell.Text) > 0 && (r.width() > 1 || format.width == 1)
}

var (
	// mistyped matches what starts like a number, as "1..5" and "~2" do, or has a letter for a digit, as "l.5" has.
	mistyped = lazy.Regexp(`^[^\pL(\[]*\d|^[-+(]?[OolI\d]+[.,]\d`)
	// approximate matches a number with a word of doubt, as in "about 2".
	approximate = lazy.Regexp(`^\p{Ll}+\.? [-+]?[\d.,]+$`)
	// marker matches a line that opens or closes a section: "$DATA:", "<<END>>", "[Setup]", "*****" or "Results:".
	marker = lazy.Regexp(`^[$<>\[*@=]+[ /]*(\pL|$)|^\pL.*:$`)
)

// isLabel is true if a cell of r holds words, and not an attempt at a number.
func isLabel(r row, column int) bool {
	text := r.text(column)
	return r.is(column, cell.Text) && !mistyped().MatchString(text) && !approximate().MatchString(text)
}

func (format *rowFormat) isMarker(r row) bool {
	return r.numbers == 0 && (r.width() == 1 || format.spaces) && marker().MatchString(strings.Trim(r.raw, " \t,;|"))
}

// isSetting is true of a row that has a label where the data have a number or a date.
func (format *rowFormat) isSetting(r row) bool {
	return (format.isNumeric(format.key) || format.dated) && isLabel(r, format.key) && (!format.dated || !r.fields[format.key].quoted)
}

// isSentence is true of a line of several words that fills too few cells.
func (format *rowFormat) isSentence(r row) bool {
	return r.numbers == 0 && r.width() < format.width && len(r.fields) < format.cells && strings.Contains(r.text(0), " ") && isLabel(r, 0)
}

// isStray is true of a row that does not pass for data, even with a typo in it.
func (format *rowFormat) isStray(r row) bool {
	if r.words == 0 && !r.afterGap || !slices.Contains(format.numeric, true) {
		return false
	}
	misplaced := format.count(r, cell.Text)
	return r.afterGap && !format.isLike(r) || format.isSetting(r) || format.isMarker(r) || format.isSentence(r) ||
		misplaced > 1 && r.numbers == 0 || format.spaces && misplaced > 0 && r.width() != format.width
}

// opensSection is true of a line of words that sets the rows under it apart from those above, as a passing remark does not.
func (format *rowFormat) opensSection(r row) bool {
	return r.numbers == 0 && r.words > 0 && (r.afterGap || format.isMarker(r) || cell.IsSummary(r.text(format.key)) && !r.fields[format.key].quoted)
}

// isNamesOf is true if r has a name for each cell of the row below it.
func (format *rowFormat) isNamesOf(r, below row) bool {
	fits := r.width() == below.width() || !format.spaces && r.width() > below.width()
	return fits && r.numbers == 0 && r.words > 1 && (r.afterGap || format.count(r, cell.Text) > 1 || format.isSetting(r))
}

// continues is true if the key of next carries on from an earlier row's, as time does after a pause.
// Across a marker it must do so without a leap.
func (format *rowFormat) continues(earlierKey string, next row, acrossMarker bool) bool {
	if format.dated {
		return cell.StartsWithStamp(earlierKey) && cell.StartsWithStamp(next.text(format.key))
	}
	before, after := cell.Parse(earlierKey), cell.Parse(next.text(format.key))
	reach := format.span
	if acrossMarker {
		reach = 3 * format.step
	}
	step := after.Number - before.Number
	return before.Kind == cell.Numeric && after.Kind == cell.Numeric && step > 0 && step <= reach
}

// isMinor is true of a block of rows too small to rival a table of the given length: settings, a calibration or results.
func isMinor(block, table int) bool { return block == 1 && table >= 3 || 5*block <= table }
