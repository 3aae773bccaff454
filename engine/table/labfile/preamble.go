package labfile

import (
	"fmt"
	"slices"
)

func anotherTable(title row) error {
	return fmt.Errorf("line %d: %v seems to start another table; read the first with { last_line = %d }, or this one with { skip = %[3]d }, "+
		"or if it is a remark put # before it", title.line, excerpt(title.raw), title.line-1)
}

// skipPreamble works upward from the longest run. It returns the rows under the last numbers that are no part of
// the table, and the index among them of the first that is certainly data, or -1.
func (format *rowFormat) skipPreamble(rows []row, out *report) (rest []row, first int, _ error) {
	first, end := longestRun(rows)
	length := end - first
	isData := func(r row) bool { return format.isClean(r) && !format.isSetting(r) }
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
		for top > 0 && isData(rows[top-1]) && format.isLike(rows[top-1]) == format.isLike(rows[top]) {
			top--
		}
		joined, err := format.joins(rows, top, bottom, first, length)
		if err != nil {
			return nil, 0, err
		}
		if !joined {
			// Settings under a title or a marker are plain to see. Numbers at the very top may have been meant as data.
			lone := bottom-top == 1 && (top > 1 || !format.isLike(rows[top]) && bottom < first)
			inSection := slices.ContainsFunc(rows[:top], format.isMarker) && (format.isMarker(rows[top-1]) || !format.isLike(rows[top]))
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
func (format *rowFormat) joins(rows []row, top, bottom, first, length int) (bool, error) {
	last := rows[bottom-1]
	namedAbove := slices.ContainsFunc(rows[:top], format.couldName)
	section, names := false, -1
	for i := bottom; i < first; i++ {
		r := rows[i]
		if format.couldName(r) && slices.ContainsFunc(rows[:top], func(above row) bool { return above.raw == r.raw }) {
			return true, nil // the heading again
		}
		// Under other names, a row of words may be data with typos in it, unless the rows above it have another form.
		isFirstNames := !namedAbove && (format.width > 1 || i == 1)
		if names < 0 && (format.isNamesOf(r, rows[first]) || format.couldName(r) && r.width() >= format.width && (isFirstNames || !format.isLike(last))) {
			names = i
		}
		section = section || format.opensSection(r)
	}
	marked := slices.ContainsFunc(rows[bottom:first], format.isMarker)
	continues := format.continues(last.text(format.key), rows[first], marked)
	isDetail := isLabel(last, 0) || last.width() == 1 && format.width > 1
	switch {
	case names >= 0 && (isMinor(bottom-top, length) || isDetail && (rows[names].afterGap || !namedAbove || !format.isLike(last))):
		return false, nil
	case names >= 0 && !namedAbove && marked:
		return false, nil
	case names >= 0 && format.width > 1:
		return false, anotherTable(rows[names])
	case format.isLike(last):
		return !section || continues || !isMinor(bottom-top, length), nil
	}
	// Rows of another length are data only if nothing parts them from the table, and names or the key column suggest it.
	underNames := top > 0 && format.couldName(rows[top-1]) && !format.isMarker(rows[top-1])
	return !section && (underNames || continues || top > 0 && format.isLike(rows[top-1]) || !isMinor(bottom-top, length)), nil
}
