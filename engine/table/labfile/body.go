package labfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/internal/english"
)

// body reads the rows under the heading.
type body struct {
	layout
	report
	options      Options
	fromWorkbook bool // in which a point is always the decimal sign

	columns []*column
	lines   []int32 // of each row
	values  []cell.Value
	full    record // the last row of full length, to line a short one up with

	lastKey       string // the key of the last row
	ordered       bool   // the keys so far are numbers that never fall
	resume        int    // the line up to which no footer starts
	afterTotal    bool   // the last row was left out as a total
	gapsAmongRows bool   // empty lines stand between rows of data

	padded int // the number of cells in every row, if a spreadsheet has filled them all up to one length

	comments, short int
	lastShort       place
}

func (b *body) read() error {
	b.width = max(b.width, 1)
	b.widen(cmp.Or(len(b.names), b.width))
	if rows := withoutComments(b.start.sample()); len(rows) > 0 &&
		!slices.ContainsFunc(rows, func(r row) bool { return len(r.fields) != cmp.Or(len(b.names), len(rows[0].fields)) }) {
		b.padded = len(rows[0].fields)
	}
	b.ordered = b.span > 0
	var r row
	afterRule := false
	for s := b.start; s.nextFilled(&r); {
		if len(r.fields) > maxColumns || (len(b.lines)+1)*max(len(b.columns), len(r.fields)) > maxCells {
			return b.tooLarge(r.line)
		}
		r.afterGap = r.afterGap || afterRule
		afterRule = r.comment && isRule(r.raw)
		if b.isComment(&r) {
			b.comments++
			continue
		}
		b.repairTabs(&r.record)
		b.parse(&r)
		if ended, err := b.take(&r, s); ended || err != nil {
			return err
		}
	}
	return nil
}

// finish makes the table, once all rows are in.
func (b *body) finish() (*table.Table, error) {
	if len(b.columns) > maxColumns {
		return nil, b.tooLarge(b.heading[0].line)
	}
	if len(b.lines) == 0 {
		b.warn("there are names but no rows of data")
	}
	if err := b.resolveDecimals(); err != nil {
		return nil, err
	}
	if b.comments > 0 {
		b.fact("%s among the data left out", english.Count(b.comments, "comment line"))
	}
	if b.short > 0 {
		b.fact("%s filled up with blanks", english.Count(b.short, "short row"))
	}
	if b.short == 1 && b.start.stamps == noStamps && len(b.lines) > 2 {
		if line := int32(b.lastShort.line); line == b.lines[0] || line == b.lines[len(b.lines)-1] {
			b.warnOfCutLine()
		}
	}
	b.warnOfRowCount()
	return b.table(), nil
}

func (b *body) warnOfCutLine() {
	b.warn("%v is too short, as when a log starts or ends in the middle of a line; check it", b.lastShort)
}

func (b *body) tooLarge(line int) error {
	return fmt.Errorf("line %d: a table may have at most %d columns and %d cells; check the separator, or read part with skip and last_line",
		line, maxColumns, maxCells)
}

func (b *body) widen(width int) {
	for i := len(b.columns); i < width; i++ {
		c := &column{numbers: slices.Repeat([]float64{blank.Value()}, len(b.lines))}
		if i < len(b.units) {
			c.unit = b.units[i]
			c.expected = b.numeric[i]
		}
		b.columns = append(b.columns, c)
	}
}

// isComment also looks into a comment in a table of named things, where a name may start with the sign.
func (b *body) isComment(r *row) bool {
	if !r.comment {
		return b.columns[0].expected && strings.HasPrefix(r.raw, "#") && cell.Parse(r.text(0)).Kind == cell.Text
	}
	if b.isNumeric(0) || isRule(r.raw) || r.from.stamps != noStamps {
		return true
	}
	split := row{record: record{line: r.line, raw: r.raw}, afterGap: r.afterGap}
	line := scanner{text: r.raw, separator: b.start.separator}
	line.split(&split.record, len(r.raw))
	split.classify()
	switch {
	case !b.isLike(split):
	case len(r.raw) > 1 && r.raw[0] == '#' && countDigits(r.raw[1:2]) == 1:
		*r = split
		return false
	default:
		b.warn("line %d: %v is left out as a comment; if it is data, put its first cell in quotes", r.line, excerpt(r.raw))
	}
	return true
}

// parse sets b.values to the cells of r, and classifies it by them.
func (b *body) parse(r *row) {
	b.values = b.values[:0]
	r.kinds = r.kinds[:0]
	for i, f := range r.fields[:r.width()] {
		value := f.value()
		if i < len(b.columns) && value.Kind == cell.Text {
			value = b.columns[i].withoutUnit(f.text)
		}
		b.values = append(b.values, value)
		r.kinds = append(r.kinds, value.Kind)
	}
	r.countKinds()
}

func (b *body) repeatsHeading(r row) bool {
	return slices.ContainsFunc(b.heading, func(h row) bool { return h.raw == r.raw })
}

// take adds a parsed row to the table if it is data, and reports whether the table has ended. rest is just after the row.
func (b *body) take(r *row, rest scanner) (ended bool, err error) {
	b.afterTotal = b.isTotal(*r, rest)
	if b.afterTotal {
		b.leaveOutTotal(*r)
		return false, nil
	}
	if b.endsAtSettings(*r, rest) || b.endsAtLoneNumber(*r, rest) {
		return true, nil
	}
	stray := b.isStray(*r)
	if stray && len(b.lines) > 0 && r.line > b.resume {
		ended, err = b.endsAt(*r, rest)
		if ended || err != nil {
			return ended, err
		}
	}
	misplaced := 0
	if r.words > 0 {
		misplaced = b.count(*r, cell.Text)
	}
	aboveData := stray && len(b.lines) == 0 && b.names != nil
	switch {
	case misplaced > 0 && b.repeatsHeading(*r):
		b.warn("line %d repeats the heading, and the rows under it are joined to those above; to read one run, use skip and last_line", r.line)
	case aboveData && b.isMarker(*r):
	case stray && (b.isMarker(*r) || b.isSetting(*r) && (aboveData || !b.isUsualLength(*r))),
		misplaced > 0 && r.numbers == 0 && (r.words == misplaced || b.spaces || misplaced > 1 || b.dated) && b.width > 1,
		misplaced > 0 && b.spaces && len(b.values) != b.width:
		b.leaveOut(&r.record)
	default:
		b.warnIfLabelledTotal(r)
		b.warnIfOpeningSetting(*r)
		b.gapsAmongRows = b.gapsAmongRows || r.afterGap && len(b.lines) > 0
		b.lastKey = r.text(b.key)
		b.ordered = b.ordered && r.is(b.key, cell.Numeric) && (len(b.lines) == 0 || b.values[b.key].Number >= b.columns[b.key].high)
		return false, b.add(&r.record)
	}
	return false, nil
}

// repairTabs repairs a row in which doubled tabs, or spaces, hide that it has just one number for each column.
func (b *body) repairTabs(r *record) {
	if b.start.separator != '\t' || r.width() == b.namedWidth() {
		return
	}
	if words := numbersIn(r.raw); len(words) == b.namedWidth() {
		if r.width() > len(words) {
			b.warn("line %d has more tabs than columns, but one number for each column, and is read so", r.line)
		}
		r.fields = append(r.fields[:0], words...)
	}
}

// namedWidth is the number of columns up to the last that has a name.
func (b *body) namedWidth() int {
	if b.heading == nil {
		return b.width
	}
	return b.heading[0].width()
}

func (b *body) add(r *record) error {
	if expected := b.namedWidth(); len(b.values) > expected {
		if err := b.checkLongRow(r, expected); err != nil {
			return err
		}
	}
	if b.spaces {
		b.alignShortRow(r)
	} else if len(r.fields) < b.namedWidth() {
		b.short++
		b.lastShort = place{r.line, r.raw}
		if b.start.stamps != noStamps {
			b.warnOfCutLine()
		}
	}
	b.widen(len(b.values))
	b.lines = append(b.lines, int32(r.line))
	for i, c := range b.columns {
		value := cell.Value{Kind: cell.Gap}
		if i < len(b.values) {
			value = b.values[i]
		}
		if b.fromWorkbook && value.Decimal == '.' {
			value.Ambiguous = false
		}
		c.add(value, place{r.line, r.text(i)}, b.options.Decimal)
	}
	return nil
}

// checkLongRow deals with a row that is too long. A remark beside the data is harmless, but a number may have been cut in two.
func (b *body) checkLongRow(r *record, expected int) error {
	if !slices.ContainsFunc(b.values[expected:], func(v cell.Value) bool { return v.Kind == cell.Numeric }) {
		return nil
	}
	if b.start.separator == ',' && b.options.Separator == 0 && len(r.fields) != b.padded {
		return fmt.Errorf(`line %d: %v has %d cells where %d are expected. If a comma is part of a number or a text, put that cell in quotes `+
			`or export with semicolons; if there are more columns, say { separator = "," }`, r.line, excerpt(r.raw), len(b.values), expected)
	}
	if b.names == nil && len(r.fields) == b.padded {
		return nil
	}
	b.warn("line %d has %d cells where %d are expected; they fill the columns from the left, so check that none is out of place",
		r.line, len(b.values), expected)
	return nil
}

// alignShortRow puts the cells of a short row under those of the last full one, since spaces do not show which is missing.
func (b *body) alignShortRow(r *record) {
	if len(r.fields) >= b.namedWidth() {
		b.full.fields = append(b.full.fields[:0], r.fields...)
		return
	}
	fields := make([]field, len(b.full.fields))
	values := slices.Repeat([]cell.Value{{Kind: cell.Gap}}, len(b.full.fields))
	placed := 0
	for i, above := range b.full.fields {
		if placed < len(r.fields) {
			if f := r.fields[placed]; f.start == above.start || f.start+len(f.text) == above.start+len(above.text) {
				fields[i] = f
				values[i] = b.values[placed]
				placed++
			}
		}
	}
	how, count := "from the left", len(r.fields)
	if placed == len(r.fields) {
		how = "that they stand under"
		r.fields = fields
		b.values = values
	}
	b.warn("line %d has only %s, and spaces do not show which is missing; they go in the columns %s. Write nan in a gap to be sure",
		r.line, english.Count(count, "cell"), how)
}
