package labfile

// This file finds settings that have the same form as the rows of data next to them. With two signs of being settings
// they are left out, and with one they stay; either way there is a warning.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
)

// endsAtSettings reports whether r starts a few rows such as "Rate,100" under a table whose first column is words.
// rest is just after r.
func (b *body) endsAtSettings(r row, rest scanner) bool {
	const maxFooterBytes = 2048
	if len(rest.text) > maxFooterBytes || len(b.lines) < 2 || b.options.LastLine > 0 || b.dated || b.isNumeric(b.key) {
		return false
	}
	evidence := b.settingEvidence(r)
	if evidence == 0 {
		return false
	}
	footerRows, lastLine := 1, r.line
	for next, more := rest.nextRow(); more; next, more = rest.nextRow() {
		if next.numbers > 0 {
			footerRows++
			lastLine = next.line
		}
		if b.isLike(next) && !b.isLike(r) {
			return false
		}
	}
	if evidence == 1 || footerRows >= len(b.lines) {
		b.warn("line %d: %v is read as data, but may be a setting; to leave it out with all that follows, say { last_line = %d }",
			r.line, excerpt(r.raw), r.line-1)
		return false
	}
	b.warn("line %d: %v seems to be a setting, and is left out with all that follows; to read on, say { last_line = %d }",
		r.line, excerpt(r.raw), lastLine)
	return true
}

// settingEvidence counts the ways in which r is more like a setting than the rows above it.
func (b *body) settingEvidence(r row) (count int) {
	if r.numbers == 0 || !isLabel(r, b.key) || b.isMarkedAsData(r, b.key) || b.key >= len(b.columns) {
		return 0
	}
	isFirst := func(test func(string) bool) bool {
		return test(r.text(b.key)) && !slices.ContainsFunc(b.columns[b.key].text, test)
	}
	if isFirst(endsLikeSetting) {
		count += 2
	}
	if isFirst(cell.IsSetting) {
		count++
	}
	if r.afterGap && !b.gapsAmongRows {
		count++
	}
	// A word among the numbers, or empty cells at the end, are common in data too, so they only add to other evidence.
	if count > 0 && b.count(r, cell.Text) > 0 {
		count++
	}
	if r.width() < b.width && b.short == 0 && !b.spaces && (count > 0 || len(r.fields) < b.cells) {
		count++
	}
	return count
}

func endsLikeSetting(label string) bool {
	return strings.HasSuffix(label, ":") || strings.HasSuffix(label, "=")
}

// warnIfOpeningSetting is for a table with no names whose first column is words, where nothing marks the end of a preamble.
func (b *body) warnIfOpeningSetting(r row) {
	label := r.text(b.key)
	if len(b.lines) == 0 && b.names == nil && b.options.Skip == 0 && r.numbers > 0 && (endsLikeSetting(label) || cell.IsSetting(label)) {
		b.warn("line %d: %v is read as data, but may be a setting; to leave it out, say { skip = %[1]d }", r.line, excerpt(r.raw))
	}
}

// isLoneNumber is true of a row that has only its key, in a table of several columns.
func (b *body) isLoneNumber(r row) bool {
	return b.width > b.key+1 && r.width() == b.key+1 && r.is(b.key, cell.Numeric)
}

// endsAtLoneNumber reports whether r is a number under the table, such as a count or a checksum. A row that is filled up
// with separators and follows at once is data with blanks, since a table is saved so.
func (b *body) endsAtLoneNumber(r row, rest scanner) bool {
	if !b.isLoneNumber(r) || len(b.lines) < 3 || b.options.LastLine > 0 || b.key+1 >= len(b.columns) || b.columns[b.key+1].gaps > 0 ||
		!r.afterGap && len(r.fields) >= b.cells || b.continues(b.lastKey, r, true) {
		return false
	}
	if next, more := rest.nextRow(); more && b.isLoneNumber(next) || !b.onlyTotalsFollow(rest) {
		return false
	}
	b.warn("line %d: %v stands alone under the table, and is left out with all that follows; to read it, say { last_line = %[1]d }",
		r.line, excerpt(r.raw))
	return true
}

// warnOfRowCount warns of a first or last row that holds only the number of the other rows.
func (b *body) warnOfRowCount() {
	last := len(b.lines) - 1
	if last < 3 || b.key >= len(b.columns) {
		return
	}
	keys := b.columns[b.key].numbers
	// In one column of whole numbers it would happen too often by chance.
	if len(b.columns) == 1 && !slices.ContainsFunc(keys, func(x float64) bool { return x > math.Floor(x) }) {
		return
	}
	for _, end := range []struct{ row, neighbor int }{{0, 1}, {last, last - 1}} {
		isFilled := func(c *column) bool {
			return !math.IsNaN(c.numbers[end.row]) || end.row < len(c.text) && c.text[end.row] != ""
		}
		isCounting := math.Abs(keys[end.row]-keys[end.neighbor]) == 1
		if keys[end.row] == float64(last) && !isCounting && !slices.ContainsFunc(b.columns[b.key+1:], isFilled) {
			b.warn("line %d: %d is read as data, but may be the number of rows; if so, put # before it", b.lines[end.row], last)
		}
	}
}

// startsWithSettings reports whether the heading names only the first of the rows under it, and the others are a table with no names.
func (l *layout) startsWithSettings(rows []row, out *report) bool {
	end := 2
	for end < len(rows) && alike(rows[1], rows[end]) && len(rows[end].fields) == len(rows[1].fields) && !rows[end].afterGap {
		end++
	}
	if !isMinor(1, end-1) || !rows[0].is(l.key, cell.Numeric) || !rows[1].is(l.key, cell.Numeric) {
		return false
	}
	first := rows[0]
	var steps []float64 // of the key, from each row to the next
	for i := 1; i < end; i++ {
		steps = append(steps, cell.Parse(rows[i].text(l.key)).Number-cell.Parse(rows[i-1].text(l.key)).Number)
	}
	turnsBack := func(step float64) bool { return cmp.Compare(step, 0) != cmp.Compare(steps[1], 0) }
	ordered := steps[1] != 0 && !slices.ContainsFunc(steps[1:], turnsBack)
	even := ordered && !slices.ContainsFunc(steps[1:], func(step float64) bool { return math.Abs(step/steps[1]-1) > 0.1 })
	outOfOrder := ordered && turnsBack(steps[0])
	leaps := even && math.Abs(steps[0]/steps[1]) > 10 && cell.Parse(first.text(l.key)).Number != 0 // A scan may follow a reading at 0.
	gap := rows[1].afterGap && !slices.ContainsFunc(rows[2:], func(r row) bool { return r.afterGap && l.isLike(r) })
	otherLength := len(first.fields) != len(rows[1].fields) && first.width() != l.width && first.width() == l.heading[0].width()
	switch {
	case gap && otherLength, outOfOrder && (gap || otherLength):
		out.warn("line %d: %v and its names seem to be settings, and are left out; if it is the first row of data, say { header = %d }",
			first.line, excerpt(first.raw), l.heading[0].line)
		return true
	case leaps, !ordered && (gap || otherLength && first.words == 0),
		outOfOrder && (even && end > 5 || cell.IsSetting(l.heading[0].text(l.key))):
		out.warn("line %d: %v is read as data, but does not fit the rows below; if it holds settings, say { skip = %[1]d }",
			first.line, excerpt(first.raw))
	}
	return false
}

// sideSettings counts the columns at the left that list an instrument's settings beside the first rows of its data.
func sideSettings(rows []row) int {
	last := rows[len(rows)-1]
	columns := slices.IndexFunc(last.fields, func(f field) bool { return f.text != "" })
	if columns < 2 || len(rows) < 3 || !isLabel(rows[0], 0) || !isLabel(rows[1], 0) || !rows[0].is(1, cell.Numeric) {
		return 0
	}
	if slices.ContainsFunc(rows, func(r row) bool { return !r.is(columns, cell.Numeric) || r.text(0) == "" && r.text(1) != "" }) {
		return 0
	}
	return columns
}
