package labfile

import (
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/table/internal/cell"
)

func anotherTable(title row) error {
	return fmt.Errorf("line %d: %v seems to start another table; read the first with { last_line = %d }, or this one with { skip = %[3]d }, "+
		"or if it is a remark put # before it", title.line, excerpt(title.raw), title.line-1)
}

// skipPreamble works upward from the longest run. It returns the rows under the last numbers that are no part of
// the table, and the index among them of the first that is certainly data, or -1.
func (s *rowFormat) skipPreamble(rows []row, out *report) (rest []row, first int, _ error) {
	first, end := longestRun(rows)
	length := end - first
	isData := func(r row) bool { return s.isClean(r) && !s.isSetting(r) }
	clean := slices.IndexFunc(rows[first:], isData)
	if clean < 0 {
		return rows, slices.IndexFunc(rows, func(r row) bool { return r.numbers > 0 }), nil
	}
	first += clean
	for {
		// The next block of clean rows is rows[top:bottom].
		bottom := first
		for bottom > 0 && !isData(rows[bottom-1]) {
			bottom--
		}
		if bottom == 0 {
			return rows, first, nil
		}
		top := bottom - 1
		for top > 0 && isData(rows[top-1]) && s.isLike(rows[top-1]) == s.isLike(rows[top]) {
			top--
		}
		joined, err := s.joins(rows, top, bottom, first, length)
		if err != nil {
			return nil, 0, err
		}
		if !joined {
			// Settings under a title or a marker are plain to see. Numbers at the very top may have been meant as data.
			lone := bottom-top == 1 && (top > 1 || !s.isLike(rows[top]) && bottom < first)
			inSection := slices.ContainsFunc(rows[:top], s.isMarker) && (s.isMarker(rows[top-1]) || !s.isLike(rows[top]))
			if last := rows[bottom-1]; !lone && !isLabel(last, 0) && (!inSection || !isMinor(bottom-top, length)) {
				out.warn("line %d: %v and the lines above it are left out, since they stand apart from the table; "+
					"to read them, give header or last_line", last.line, excerpt(last.raw))
			}
			return rows[bottom:], first - bottom, nil
		}
		length += bottom - top
		first = top
	}
}

// joins decides whether the block rows[top:bottom] belongs to the table of the given length that starts at rows[first].
func (s *rowFormat) joins(rows []row, top, bottom, first, length int) (bool, error) {
	last := rows[bottom-1]
	namedAbove := slices.ContainsFunc(rows[:top], s.couldName)
	section, names := false, -1
	for i := bottom; i < first; i++ {
		r := rows[i]
		if s.couldName(r) && slices.ContainsFunc(rows[:top], func(above row) bool { return above.raw == r.raw }) {
			return true, nil // the heading again
		}
		// Under other names, a row of words may be data with slips in it, unless the rows above it have another form.
		isFirstNames := !namedAbove && (s.width > 1 || i == 1)
		if names < 0 && (s.isNamesOf(r, rows[first]) || s.couldName(r) && r.width() >= s.width && (isFirstNames || !s.isLike(last))) {
			names = i
		}
		section = section || s.opensSection(r)
	}
	marked := slices.ContainsFunc(rows[bottom:first], s.isMarker)
	continues := s.continues(last.text(s.key), rows[first], marked)
	isDetail := isLabel(last, 0) || last.width() == 1 && s.width > 1
	switch {
	case names >= 0 && (isMinor(bottom-top, length) || isDetail && (rows[names].afterGap || !namedAbove || !s.isLike(last))):
		return false, nil
	case names >= 0 && !namedAbove && marked:
		return false, nil
	case names >= 0 && s.width > 1:
		return false, anotherTable(rows[names])
	case s.isLike(last):
		return !section || continues || !isMinor(bottom-top, length), nil
	}
	// Rows of another length are data only if nothing parts them from the table, and names or the key column suggest it.
	underNames := top > 0 && s.couldName(rows[top-1]) && !s.isMarker(rows[top-1])
	return !section && (underNames || continues || top > 0 && s.isLike(rows[top-1]) || !isMinor(bottom-top, length)), nil
}

// endsAt looks ahead from a stray row, with rest just after it, and reports whether a footer starts there.
// If not, it notes the line where the data resume, so that no line is looked at more than twice.
func (b *body) endsAt(stray row, rest scanner) (bool, error) {
	var title row // of the section that r is in
	var names, likeRows bool
	lastLine, block := stray.line, 0
	above := stray
	for r, more := stray, true; more; r, more = rest.nextRow() {
		lastLine = r.line
		b.resume = r.line
		switch {
		case r.comment:
			continue
		case b.repeatsHeading(r):
			return false, nil
		case r.numbers == 0:
			if block > 0 || title.line == 0 {
				title = row{}
				names = false
				block = 0
			}
			if title.line == 0 && b.opensSection(r) {
				title = r
			}
		case b.isSetting(r) || !b.isClean(r) && !alike(above, r) && !b.isNamesOf(above, r) && (title.line > 0 || b.isStray(r)):
		default:
			if b.isNamesOf(above, r) {
				title = above
				names = true
			}
			block++
			like := b.isLike(r)
			goesOn := like && (title.line == 0 && !likeRows || b.continues(b.lastKey, r, b.isMarker(title)))
			rivals := !isMinor(block, len(b.lines)) && (like || names || block > 2)
			if (goesOn || rivals) && (names || !like && title.line > 0) {
				return false, anotherTable(title)
			} else if goesOn || rivals {
				return false, nil
			}
			likeRows = likeRows || like
		}
		above = r
	}
	if b.options.LastLine > 0 { // the user has said where the table ends
		return false, nil
	}
	expected := b.isMarker(stray) && (b.sectioned || !likeRows) || stray.afterGap && !likeRows && b.count(stray, cell.Numeric) == 0
	if !expected {
		b.warn("line %d: %v is not a row of data, and is left out with all that follows; to read on, say { last_line = %d }",
			stray.line, excerpt(stray.raw), lastLine)
	} else {
		b.fact("footer from line %d left out", stray.line)
	}
	return true, nil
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
