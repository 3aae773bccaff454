package labfile

import (
	"github.com/simsh/simsh/engine/table/internal/cell"
)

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
