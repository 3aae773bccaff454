package labfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/simsh/simsh/engine/table/internal/cell"
)

// columnStats sums a column as it is read, to know a row that a spreadsheet has worked out from those above it.
type columnStats struct {
	n, sum, squares float64
	low, high       float64
	// What n and sum were at the last row of totals.
	earlierN, earlierSum float64
}

func (stats *columnStats) add(x float64) {
	if stats.n == 0 || x < stats.low {
		stats.low = x
	}
	if stats.n == 0 || x > stats.high {
		stats.high = x
	}
	stats.n++
	stats.sum += x
	stats.squares += x * x
}

// statistics is a set of the things that a number may be of the column above it.
type statistics uint8

const (
	sum statistics = 1 << iota
	mean
	deviation
	extreme
)

// match finds the statistics that round to x as it is written.
func (stats *columnStats) match(x float64, written string) (found statistics) {
	tolerance := lastPlace(written)/2 + 1e-9*math.Abs(x)
	try := func(which statistics, values ...float64) {
		if slices.ContainsFunc(values, func(value float64) bool { return math.Abs(x-value) <= tolerance }) {
			found |= which
		}
	}
	variation := stats.squares - stats.sum*stats.sum/stats.n
	try(sum, stats.sum, stats.sum-stats.earlierSum)
	try(mean, stats.sum/stats.n, (stats.sum-stats.earlierSum)/(stats.n-stats.earlierN))
	try(deviation, math.Sqrt(variation/stats.n), math.Sqrt(variation/(stats.n-1)))
	try(extreme, stats.low, stats.high)
	return found
}

// lastPlace is the value of a number's last digit: 0.01 for "2.50".
func lastPlace(number string) float64 {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	exponent, _ := strconv.Atoi(power)
	if at := strings.LastIndexAny(mantissa, signs); at >= 0 {
		fraction := mantissa[at+1:]
		exponent -= len(fraction) - len(strings.TrimLeft(fraction, "0123456789"))
	}
	return math.Pow10(exponent)
}

// statisticsOf finds what all the numbers of the current row are of their columns.
func (b *body) statisticsOf(r row) statistics {
	found := sum | mean | deviation | extreme
	varied := false
	for i, value := range b.values {
		if value.Kind != cell.Numeric || !b.isNumeric(i) || i >= len(b.columns) {
			continue
		}
		stats := &b.columns[i].columnStats
		own := stats.match(value.Number, r.text(i))
		// One row may hold the sum of one column and the mean of another.
		if own&(sum|mean) != 0 && found&(sum|mean) != 0 {
			found |= own & (sum | mean)
			own |= found & (sum | mean)
		}
		found &= own
		varied = varied || stats.low < stats.high || stats.n > 1 && own&sum != 0 && stats.sum != 0
	}
	if !varied {
		return 0
	}
	return found
}

// summaryLabel is the column in which r is labelled as a total or the like, or -1.
func (b *body) summaryLabel(r row) int {
	if r.words == 0 {
		return -1
	}
	for i, f := range r.fields {
		if r.is(i, cell.Text) && cell.MentionsSummary(f.text) && (b.isNumeric(i) || !b.isMarkedAsData(r, i)) {
			return i
		}
	}
	return -1
}

// isMarkedAsData is true of a cell in quotes, unless the file puts them around words and numbers that need none.
func (b *body) isMarkedAsData(r row, column int) bool {
	if column >= len(r.fields) || !r.fields[column].quoted {
		return false
	}
	for i, f := range r.fields {
		if f.quoted && r.is(i, cell.Numeric) {
			return false
		}
	}
	return len(b.heading) == 0 || !slices.ContainsFunc(b.heading[0].fields, func(f field) bool {
		return f.quoted && f.text != "" && strings.TrimFunc(f.text, unicode.IsLetter) == "" && !cell.IsSummary(f.text)
	})
}

// isTotal decides whether the current row sums up those above it. rest is just after it.
func (b *body) isTotal(r row, rest scanner) bool {
	if r.numbers == 0 || b.key >= len(b.columns) {
		return false
	}
	label := b.summaryLabel(r)
	if label >= 0 && b.isNumeric(label) {
		return !r.is(b.key, cell.Numeric)
	}
	if len(b.lines) == 0 {
		return false
	}
	keyless := r.text(b.key) == "" && b.columns[b.key].gaps == 0 && !b.isMarkedAsData(r, b.key)
	switch {
	case label >= 0:
		found := b.statisticsOf(r)
		isName := cell.IsExtreme(r.text(label)) && found&extreme == 0 // Max may be a pupil
		certain := keyless || label == b.key && cell.IsSummary(r.text(label)) && !isName || b.afterTotal && label == b.key
		return found&(sum|mean) != 0 || certain && b.onlyTotalsFollow(rest)
	case b.options.LastLine > 0:
		return false
	case keyless:
		return (b.afterTotal || b.statisticsOf(r)&(sum|mean|deviation) != 0) && b.onlyTotalsFollow(rest)
	case !b.isOutlier(r) || b.statisticsOf(r)&(sum|mean) == 0:
		return false
	case r.afterGap && !b.gapsAmongRows && b.onlyTotalsFollow(rest):
		return true
	}
	if !r.afterGap && b.onlyTotalsFollow(rest) {
		b.warn("line %d: %v is read as data, but holds the sums or means of the rows above; to leave it out, say { last_line = %d }",
			r.line, excerpt(r.raw), r.line-1)
	}
	return false
}

// isOutlier is true of a row with no sign of being a total but its place: after an empty line, out of order, or far above the rest.
func (b *body) isOutlier(r row) bool {
	first := slices.Index(r.kinds, cell.Numeric)
	if len(b.lines) < 3 || first >= len(b.columns) {
		return false
	}
	x := b.values[first].Number
	stats := &b.columns[first].columnStats
	return r.afterGap || stats.low >= 0 && x > 1.5*stats.high || first == b.key && r.numbers > 1 && b.ordered && x < stats.high
}

// onlyTotalsFollow is true if no more than a few rows of numbers are left, and none of them is plainly data.
func (b *body) onlyTotalsFollow(rest scanner) bool {
	const maxTotals = 8
	for range maxTotals {
		r, more := rest.nextRow()
		if !more || r.numbers == 0 && (b.opensSection(r) || r.words > 1) {
			return true
		}
		if r.numbers > 0 && r.text(b.key) != "" && !b.isSetting(r) && !b.isLoneNumber(r) && b.summaryLabel(r) < 0 {
			return false
		}
	}
	return false
}

// warnIfLabelledTotal warns of a row that is kept although it is labelled as a total, such as one above the rows that it sums.
func (b *body) warnIfLabelledTotal(r *row) {
	label := r.text(b.key)
	if r.words > 0 && r.numbers > 0 && cell.IsSummary(label) && !cell.IsExtreme(label) && !b.isMarkedAsData(*r, b.key) {
		b.warn("line %d: %v is read as data, since the rows above it do not add up to it; if it is none, put # before it",
			r.line, excerpt(r.raw))
	}
}

func (b *body) leaveOutTotal(r row) {
	b.warn("line %d: %v is left out, since it is a total, a mean or the like; if it is data, put its label or its empty first cell in quotes",
		r.line, excerpt(r.raw))
	for _, c := range b.columns {
		c.earlierN, c.earlierSum = c.n, c.sum
	}
}
