package labfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/internal/lazy"
)

// findHeading sets the heading, or else the start of the data. The rows are all but the comments.
func (l *layout) findHeading(all, rows []row, none bool, out *report) error {
	rows, first, err := l.skipPreamble(rows, out)
	if err != nil {
		return err
	}
	if first < 0 { // a table of text, or names alone
		if at := slices.IndexFunc(rows, func(r row) bool { return r.width() >= l.width }); !none && rows[at].words > 0 {
			l.heading = rows[at : at+1]
		}
		return nil
	}
	// Rows above the first clean one may be data with a gap or a typo in them.
	top := first
	for ; top > 0; top-- {
		if r := rows[top-1]; r.words > 0 && (r.width() != l.width || r.numbers == 0 || !none && l.isSetting(r)) {
			break
		}
	}
	l.start = rows[top].from
	if !none && !l.findNamesAbove(rows[:first], out) && !l.findNamesInComment(all, rows[top], out) {
		l.findNumbersAsNames(rows[top:], out)
	}
	return nil
}

// findNamesAbove looks for the heading in the rows above the data.
func (l *layout) findNamesAbove(rows []row, out *report) bool {
	for at, r := range slices.Backward(rows) {
		names := l.asNames(r, false)
		if !l.couldName(names) {
			continue
		}
		if slices.ContainsFunc(rows[at+1:], func(r row) bool {
			return l.numberedNames(r) && r.afterGap || (l.numberedNames(r) || l.isSetting(r) && !l.isMarker(r)) && names.width() < l.width
		}) {
			break
		}
		if at > 0 && !names.afterGap && l.couldName(rows[at-1]) && l.allMistyped(names) {
			out.warn("line %d: %v is taken for the columns' names; if it is data with slips in it, correct them or say { header = %d }",
				names.line, excerpt(names.raw), rows[at-1].line)
		}
		l.stackHeading(rows[:at], names)
		return true
	}
	for at, r := range slices.Backward(rows) {
		if !l.numberedNames(r) {
			continue
		}
		if at > 0 && !r.afterGap && l.isSetting(r) && l.numberedNames(rows[at-1]) { // the last of a list of settings
			break
		}
		l.takeNumberedNames(r, out)
		return true
	}
	return false
}

func (l *layout) takeNumberedNames(r row, out *report) {
	l.heading = []row{r}
	out.warn("line %d: %v is taken for the columns' names although it holds numbers; if it is data, say { header = false }",
		r.line, excerpt(r.raw))
}

// findNamesInComment looks at the line just above the first row of data.
func (l *layout) findNamesInComment(all []row, data row, out *report) bool {
	at := slices.IndexFunc(all, func(r row) bool { return r.line == data.line })
	if at <= 0 {
		return false
	}
	above := all[at-1]
	if names := l.asNames(above, false); above.comment && l.couldName(names) {
		l.heading = []row{names}
		return true
	}
	isBanner := l.start.stamps != noStamps && above.width() <= 2
	if !above.comment && !isBanner && above.width() > 1 && above.words > 0 && !l.isMarker(above) &&
		(above.numbers == 0 || above.width() >= l.width) {
		out.warn("line %d: %v is left out, since it is neither %s nor a name for each; if it holds the names, put quotes around each",
			above.line, excerpt(above.raw), english.Count(l.width, "number"))
	}
	return false
}

// findNumbersAsNames deals with a first row such as ",10,20,30", whose numbers are in order and unlike those below.
func (l *layout) findNumbersAsNames(rows []row, out *report) {
	top, below := rows[0], rows[1:]
	var numbers []float64
	unlike := true
	for i, f := range top.fields {
		if value := cell.Parse(f.text); value.Kind == cell.Numeric {
			numbers = append(numbers, value.Number)
			isWhole := func(r row) bool { return r.is(i, cell.Numeric) && !strings.ContainsAny(r.text(i), signs) }
			unlike = unlike && isWhole(top) && !slices.ContainsFunc(below, isWhole)
		}
	}
	if len(numbers) < 2 || len(below) < 2 {
		return
	}
	if numbers[0] > numbers[1] {
		slices.Reverse(numbers)
	}
	ordered := slices.IsSorted(numbers) && len(slices.Compact(slices.Clone(numbers))) == len(numbers)
	emptyCorner := top.text(l.key) == "" && !slices.ContainsFunc(below, func(r row) bool { return r.text(l.key) == "" })
	switch {
	case ordered && emptyCorner && (len(numbers) > 2 || unlike):
		l.takeNumberedNames(top, out)
	case ordered && (emptyCorner || unlike && (len(numbers) > 2 || isLabel(top, l.key))):
		out.warn("line %d: %v is read as data, but is unlike the rows below; if it names the columns, say { header = %[1]d }",
			top.line, excerpt(top.raw))
	}
}

// allMistyped is true of a row with no numbers that looks more like data than like names.
func (l *layout) allMistyped(r row) bool {
	for i, numeric := range l.numeric {
		if numeric && r.is(i, cell.Text) && (!mistyped().MatchString(r.text(i)) || cell.IsUnit(r.text(i))) {
			return false
		}
	}
	return true
}

// numberedNames is true of a row such as "t,1,2,3".
func (l *layout) numberedNames(r row) bool {
	for i, f := range r.fields {
		if r.is(i, cell.Text) && strings.ContainsAny(f.text, digits) {
			return false
		}
	}
	return r.numbers > 0 && l.count(r, cell.Text) > 0 && r.width() == l.width
}

var (
	// likeLabels tells "t x" from "drop test".
	likeLabels = lazy.Regexp(`(?i)(^|[\s#%/])(t|x|time|zeit|temps|tiempo)([\s_]|$)|[(\[,;\t]`)
	wideGap    = lazy.Regexp(`\s{2,}|\t`)
	looseUnit  = lazy.Regexp(`([^\s)\]])\s+([(\[])`)
)

// asNames splits a row into one name for each column, if need be otherwise than the data are split: names may be in
// a comment, have spaces in them, or keep the separator that the file had before it was edited.
// If there is no such way it gives the row back, or with spaces for separators an empty one.
func (l *layout) asNames(r row, certain bool) row {
	if l.start.stamps == keepStamps && !r.comment {
		return l.asStampedNames(r)
	}
	spaces := l.spaces
	// Somebody who has put spaces between the numbers of a file of tabs may have done so between the names too.
	edited := l.start.separator == '\t' && l.mixed && r.width() < l.width
	if spaces && r.width() == l.width && !looseUnit().MatchString(r.raw) ||
		!spaces && !r.comment && !edited && (len(r.fields) > 1 || r.fields[0].quoted || l.width == 1) {
		return r
	}
	text := strings.TrimLeft(r.raw, "#%/ ")
	if certain || spaces && !r.comment || likeLabels().MatchString(r.raw) {
		const glue = "\x00" // holds a unit to its name
		for _, way := range []scanner{
			{text: text, separator: '\t'}, {text: text, separator: ';'}, {text: text, separator: ','},
			{text: wideGap().ReplaceAllString(text, "\t"), separator: '\t'},
			{text: looseUnit().ReplaceAllString(strings.ReplaceAll(text, " / ", glue+"/"+glue), "${1}"+glue+"$2"), separator: ' '},
		} {
			names := r
			names.fields = nil
			if way.next(&names.record) && names.width() == l.width {
				for i, f := range names.fields {
					names.fields[i].text = strings.ReplaceAll(f.text, glue, " ")
				}
				names.line = r.line
				names.raw = r.raw
				names.classify()
				return names
			}
		}
	}
	if spaces && !certain {
		return row{}
	}
	return r
}

// asStampedNames names the column of time stamps, unless r does.
func (l *layout) asStampedNames(r row) row {
	if r.words == 0 || r.words == 1 && r.text(0) != "" {
		return r
	}
	r.fields = slices.Clone(r.fields)
	if r.text(0) == "" && r.width() > l.width {
		r.fields = r.fields[1:]
	} else {
		r.fields[0].text = stampName
	}
	if r.width() != l.width {
		return row{record: record{line: r.line, raw: r.raw}, from: r.from}
	}
	r.classify()
	return r
}

var bracketed = lazy.Regexp(`^(?:\((.*)\)|\[(.*)\]|（(.*)）|［(.*)］|【(.*)】)$`)

// isUnits reports whether r gives the units of the names above it.
func isUnits(r, names row) bool {
	units, others := 0, 0
	for i, f := range r.fields {
		switch {
		case r.is(i, cell.Gap) || f.text == "1" || f.text == "(1)":
		case r.is(i, cell.Numeric) || names.text(i) == "":
			return false
		case bracketed().MatchString(f.text) || cell.IsUnit(f.text):
			units++
		default:
			others++
		}
	}
	return units > others || units == others && r.text(0) == "s"
}

// onlyDashes is true of a row of units that says that there are none.
func onlyDashes(r row) bool {
	return strings.Contains(r.raw, "-") && !slices.ContainsFunc(r.fields, func(f field) bool { return strings.Trim(f.text, "-") != "" })
}

// stackHeading makes the heading of its lowest row and those above that belong to it: groups, names, units.
func (l *layout) stackHeading(above []row, lowest row) {
	l.heading = []row{lowest}
	if n := len(above) - 1; n >= 0 {
		if names := l.asNames(above[n], false); l.couldName(names) && isUnits(lowest, names) {
			l.heading = []row{names, lowest}
			above = above[:n]
		}
	}
	// Groups matter only where names repeat. A group's name stands over its first column.
	names, n := l.heading[0], len(above)-1
	if n < 0 || names.afterGap || l.spaces || above[n].words < 2 {
		return
	}
	names.fields = slices.Clone(names.fields)
	counts, group := map[string]int{}, ""
	for _, f := range names.fields {
		counts[f.text]++
	}
	for i, f := range names.fields {
		group = cmp.Or(above[n].text(i), group)
		if group != "" && f.text != "" && counts[f.text] > 1 {
			names.fields[i].text = group + ": " + f.text
		}
	}
	l.heading[0].fields = names.fields
}
