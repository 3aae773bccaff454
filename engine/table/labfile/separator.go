package labfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

func separatorName(separator byte) string {
	name, known := map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars", ' ': "spaces"}[separator]
	if separator == oneColumn {
		return "no separator"
	} else if !known {
		name = fmt.Sprintf("%q", rune(separator))
	}
	return name + " between cells"
}

// candidateSplit is the top of a file, split by one separator.
type candidateSplit struct {
	separator byte
	rows      []row
	digits    int // in cells that are numbers
	split     int // rows with several fields
	splitData int // those of them that hold a number
}

func splitWith(s scanner, separator byte) candidateSplit {
	s.separator = separator
	c := candidateSplit{separator: separator, rows: withoutComments(s.sample())}
	for _, row := range c.rows {
		if separator == ' ' && !row.spacesSeparate() {
			continue
		}
		if len(row.fields) > 1 && strings.IndexByte(row.raw, separator) >= 0 {
			c.split++
			c.splitData += min(row.numbers, 1)
		}
	}
	c.digits = c.digitsIn(c.rows)
	return c
}

const digits = "0123456789"

func countDigits(text string) (n int) {
	for i := range len(text) {
		if text[i]-'0' <= 9 {
			n++
		}
	}
	return n
}

// digitsIn counts the digits that this split makes numbers of, from the line of the first row given to that of the last.
func (c candidateSplit) digitsIn(rows []row) (n int) {
	for _, row := range c.rows {
		if len(rows) == 0 || row.line < rows[0].line || row.line > rows[len(rows)-1].line || c.separator == ' ' && !row.spacesSeparate() {
			continue
		}
		for i, f := range row.fields {
			if row.kinds[i] == cell.Numeric {
				n += countDigits(f.text)
			}
		}
	}
	return n
}

func (c candidateSplit) run() []row {
	start, end := longestRun(c.rows)
	return c.rows[start:end]
}

// spacesSeparate is false of a row whose spaces are more likely inside text, as in "9 Jan 2024,1" or "run 1,5".
func (r row) spacesSeparate() bool {
	commas := 0
	for i, f := range r.fields {
		if r.kinds[i] == cell.Text && !f.quoted && strings.ContainsAny(f.text, ",;|") {
			return false
		}
		commas += strings.Count(f.text, ",")
	}
	return !strings.Contains(strings.TrimSpace(r.raw), "\t") && (r.words == 0 || commas != 1)
}

// findSplit sets the separator, unless it is given, and says whether lines have a time stamp before their cells.
// It also returns how many digits the longest run then has in its numbers.
func findSplit(s scanner, options Options) (_ scanner, digits int, _ error) {
	plain, err := findSeparator(s, options)
	run := plain.run()
	stamped := s
	stamped.stamps = dropStamps
	if at := slices.IndexFunc(plain.rows, func(r row) bool { return stampPrefix().MatchString(r.raw) }); at >= 0 {
		if strings.Contains(plain.rows[at].raw, " -> ") { // a serial monitor, whose devices write decimal points
			options.Decimal = cmp.Or(options.Decimal, '.')
		}
		rest, restErr := findSeparator(stamped, options)
		restRun := rest.run()
		if rest.digitsIn(restRun) > max(plain.digitsIn(restRun), plain.digitsIn(run)) {
			s.separator = rest.separator
			s.stamps = keepStamps
			return s, rest.digitsIn(restRun), restErr
		}
	}
	s.separator = plain.separator
	return s, plain.digitsIn(run), err
}

// findSeparator chooses the separator that makes numbers of the most digits: in the lines of the table, or if that
// does not decide, in all lines. The split is valid even with an error.
func findSeparator(s scanner, options Options) (candidateSplit, error) {
	if s.separator != 0 {
		return splitWith(s, s.separator), nil
	}
	commas, whole := splitWith(s, ','), splitWith(s, oneColumn)
	best := commas
	if !commas.isPlainCSV() {
		best = bestSplit([]candidateSplit{whole, splitWith(s, '\t'), splitWith(s, ';'), splitWith(s, '|'), commas, splitWith(s, ' ')})
	}
	if best.separator != ',' || best.splitData == 0 || options.Decimal == '.' {
		return best, nil
	}
	single, err := commas.resolveCommas(whole, options.Decimal == ',', s.stamps != noStamps)
	if single {
		return whole, err
	}
	return commas, err
}

// bestSplit takes the first of the splits that do equally well. The first of all has no separator.
func bestSplit(candidates []candidateSplit) candidateSplit {
	var table []row
	most := 0
	for _, c := range candidates {
		run := c.run()
		if len(run) < 2 {
			continue
		}
		weight := dataWeight * c.digitsIn(run)
		if startsWithLetter(run[0].raw) && (contains(": ")(run[0]) || contains(" = ")(run[0])) {
			weight = labelledWeight * c.digitsIn(run)
		}
		if weight > most {
			table = run
			most = weight
		}
	}
	best := candidates[0]
	for _, c := range candidates[1:] {
		if c.separator == ' ' && slices.ContainsFunc(table, contains(",")) && !slices.ContainsFunc(table, contains(" ")) {
			continue // The spaces of a title such as "Run 3" must not make "7,15" one number.
		}
		order := cmp.Or(cmp.Compare(c.digitsIn(table), best.digitsIn(table)), cmp.Compare(c.digits, best.digits))
		// With no numbers to go by, the separator is what splits most rows.
		onlyText := c.digits == 0 && best.digits == 0 && c.separator != ' ' && 2*c.split > len(c.rows) && c.split > best.split
		if onlyText || c.splitData > 0 && (order > 0 || order == 0 && best.separator == oneColumn && c.separator != ' ') {
			best = c
		}
	}
	return best
}

func contains(part string) func(row) bool {
	return func(r row) bool { return strings.Contains(strings.TrimSpace(r.raw), part) }
}

// isPlainCSV is true of a line of names over rows of the same length, with no other separator in sight.
func (c candidateSplit) isPlainCSV() bool {
	return len(c.rows) > 0 && c.rows[0].numbers == 0 && len(c.rows[0].fields) > 1 && !slices.ContainsFunc(c.rows, func(row row) bool {
		return len(row.fields) != len(c.rows[0].fields) ||
			slices.ContainsFunc(row.fields, func(f field) bool { return !f.quoted && strings.ContainsAny(f.text, ";\t|") })
	})
}

var (
	// Nobody writes the 05 of "0,05" as a number of its own.
	paddedFraction = lazy.Regexp(`\d,0\d`)
	onlyIntegers   = lazy.Regexp(`^[-+\d,eE\s]*$`)
)

// resolveCommas tells commas between whole numbers from decimal ones: "1,5" may be one number or two.
// In a log, a line above the numbers is no sign that they are one column.
func (c candidateSplit) resolveCommas(whole candidateSplit, decimalComma, isLog bool) (single bool, _ error) {
	first, end := longestRun(c.rows)
	if first == end || c.rows[first].words > 0 {
		return false, nil
	}
	for first > 0 && c.rows[first-1].words == 0 {
		first--
	}
	for end < len(c.rows) && !marker().MatchString(c.rows[end].raw) {
		end++
	}
	data, above := c.rows[first:end], c.rows[:first]
	if !slices.ContainsFunc(data, func(row row) bool { return len(row.fields) > 1 }) {
		return false, nil
	}
	for len(above) > 1 && marker().MatchString(above[len(above)-1].raw) {
		above = above[:len(above)-1]
	}
	named := len(above) > 0 && len(above[len(above)-1].fields) > 1
	single = whole.digitsIn(data) >= c.digitsIn(data) || !slices.ContainsFunc(data, func(row row) bool {
		return row.numbers > 0 && cell.Parse(row.raw).Kind != cell.Numeric && cell.UnitOf(row.raw) == ""
	})
	padded := slices.IndexFunc(data, func(row row) bool { return paddedFraction().MatchString(row.raw) })
	example := data[max(padded, 0)]
	underOneName := first > 0 && !isLog && !c.rows[first].afterGap && !contains("=")(c.rows[first-1])
	switch {
	case single && (decimalComma || !named && (padded >= 0 || underOneName && !isCounted(data) && !isRagged(data))):
		return true, nil
	case single && (!named || padded >= 0):
		return false, fmt.Errorf(`line %d: %v may be one number with a decimal comma, or separate numbers; `+
			`say which with { decimal = "," } or { separator = "," }`, example.line, excerpt(example.raw))
	case !named && padded >= 0 && !slices.ContainsFunc(data, func(row row) bool { return !onlyIntegers().MatchString(row.raw) }):
		return false, fmt.Errorf(`line %d: in %v commas seem to be both separators and decimal signs; `+
			`export it again with semicolons, or if these are whole numbers say { separator = "," }`, example.line, excerpt(example.raw))
	}
	return false, nil
}

// isRagged is true if the second cells would be decimals both padded with zeros and not, as in "7,40" and "8,3".
func isRagged(rows []row) bool {
	lengths, padded := map[int]bool{}, false
	for _, r := range rows {
		if text := r.text(1); text != "" && countDigits(text) == len(text) {
			lengths[len(text)] = true
			padded = padded || len(text) > 1 && strings.HasSuffix(text, "0")
		}
	}
	return padded && len(lengths) > 1
}

// isCounted is true if the first cells rise in even steps, as channels or milliseconds do, and the second ones vary.
func isCounted(rows []row) bool {
	const enough = 8
	if len(rows) < enough {
		return false
	}
	step := func(i int) float64 { return cell.Parse(rows[i].text(0)).Number - cell.Parse(rows[i-1].text(0)).Number }
	for i := 1; i < enough; i++ {
		if step(i) <= 0 || math.Abs(step(i)-step(1)) > step(1)/10 {
			return false
		}
	}
	return slices.ContainsFunc(rows, func(r row) bool { return r.text(1) != rows[0].text(1) })
}
