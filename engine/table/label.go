package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

var (
	lastBracket = lazy.Regexp(`^(.*?)\s*(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]|` +
		`[（［【]([^（）［］【】]*)[）］】])([^()\[\]（）［］【】]*)$`)
	// Loggers put a run's name before a label, as in "Latest: Time (s)", or after it, as in "Time (s) Run #1".
	runName  = lazy.Regexp(`^[^:(\[]*:|(?:\sRun)?\s#\d+$`)
	rareUnit = lazy.Regexp(`^(?:[µμmk]?(?:[hdaSH]|Wb|Sv|Gy|Nm|[VA]s|Wh|[ms]-?\d)|` +
		`cps|cpm|Å|AU|au|1|10\^?[-⁻]?[\d⁰¹²³⁴-⁹]+)$`)
)

// SplitUnit parts a label from its unit, which is what the last brackets hold. "Time (s) Run #1" gives "Time Run #1" and "s".
func SplitUnit(label string) (name, unit string) {
	match := lastBracket().FindStringSubmatch(label)
	if match == nil || match[1] == "" {
		return label, ""
	}
	return match[1] + match[5], strings.TrimSpace(match[2] + match[3] + match[4])
}

// splitSlashUnit parts a label such as "Zeit t / ms" or "v/(m/s)" at the slash before its unit. Both are "" if it has none.
func splitSlashUnit(label string) (name, unit string) {
	for at, char := range label {
		if char != '/' {
			continue
		}
		unit = strings.TrimSpace(label[at+1:])
		if factors := strings.Fields(strings.Trim(unit, "()[]")); len(factors) > 0 && !slices.ContainsFunc(factors, isNoUnit) {
			return strings.TrimSpace(label[:at]), unit
		}
	}
	return "", ""
}

// isNoUnit also allows the units and factors that would be too rash to take from the end of a cell.
func isNoUnit(text string) bool { return !cell.IsUnit(text) && !rareUnit().MatchString(text) }

// Find lists the indices of the columns that best answer to a name, so that more than one is an ambiguity.
// A column answers to its label, else to that without its unit, else to either without the name of its run,
// else to what stands before a slash and a unit.
// Spacing counts only in the first, and so does letter case, except in a symbol: T is never t.
func (t *Table) Find(name string) (indices []int) {
	for i, column := range t.Columns {
		if column.Name == name {
			return []int{i}
		}
	}
	withoutUnit := func(label string) string { label, _ = SplitUnit(label); return label }
	withoutRun := func(label string) string { return runName().ReplaceAllString(label, "") }
	squeezed := func(label string) string { return strings.Join(strings.Fields(norm.NFKC.String(label)), "") }
	folded := func(label string) string {
		const longestSymbol = 2
		if utf8.RuneCountInString(squeezed(withoutUnit(label))) <= longestSymbol {
			return squeezed(label)
		}
		return strings.ToLower(squeezed(label))
	}
	for _, shorten := range []func(string) string{strings.TrimSpace, withoutRun} {
		for _, key := range []func(string) string{squeezed, folded} {
			wanted := key(name)
			for i, column := range t.Columns {
				if label := shorten(column.Name); key(label) == wanted || key(withoutUnit(label)) == wanted {
					indices = append(indices, i)
				}
			}
			if indices != nil {
				return indices
			}
		}
	}
	for i, column := range t.Columns {
		label, unit := splitSlashUnit(column.Name)
		isDivisor := func(other Column) bool { return withoutUnit(other.Name) == unit } // F/m beside m is no force
		if label != "" && folded(label) == folded(name) && !slices.ContainsFunc(t.Columns, isDivisor) {
			indices = append(indices, i)
		}
	}
	return indices
}
