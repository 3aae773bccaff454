package labfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/english"
)

// table names the columns, less the empty ones at either side, and reports on their cells.
func (b *body) table() *table.Table {
	names := append(slices.Clone(b.names), make([]string, len(b.columns)-len(b.names))...)
	isEmpty := func(i int) bool {
		return names[i] == "" && b.columns[i].count+b.columns[i].words+b.columns[i].faults == 0
	}
	first, end := 0, len(b.columns)
	for end > 1 && isEmpty(end-1) {
		end--
	}
	for first < end-1 && isEmpty(first) {
		first++
	}
	for i := first; i < end && b.start.ignored > 0; i++ { // the columns keep their places in the file
		names[i] = cmp.Or(names[i], fmt.Sprint("column", i+1))
	}
	if b.start.stamps == keepStamps && b.names == nil {
		names[0] = stampName
	}
	t := &table.Table{}
	var texts []string
	blanks := 0
	for i, name := range uniqueNames(names[first:end]) {
		c := b.columns[first+i]
		if c.unitUsed {
			name = withUnit(name, c.unit)
		}
		column := table.Column{Name: name}
		if c.isText() {
			column.Text = append(c.text, make([]string, max(0, len(b.lines)-len(c.text)))...)[:len(b.lines)]
			texts = append(texts, excerpt(name).String())
		} else {
			column.Numbers = c.numbers[:len(b.lines)]
			blanks += c.gaps
		}
		c.resolveBrackets(name, &b.report)
		c.warnUnreadable(name, &b.report)
		t.Columns = append(t.Columns, column)
	}
	if len(texts) > maxExamples {
		b.fact("text in %d columns", len(texts))
	} else if texts != nil {
		b.fact("text in %s", strings.Join(texts, ", "))
	}
	if blanks > 0 {
		b.fact("%s", english.Count(blanks, "blank"))
	}
	return t
}

// uniqueNames names the unnamed, and numbers all of those that share a name, so that none answers to it by chance.
func uniqueNames(names []string) []string {
	counts, numbers := map[string]int{}, map[string]int{}
	for i, name := range names {
		names[i] = cmp.Or(name, fmt.Sprint("column", i+1))
		counts[names[i]]++
	}
	for i, name := range names {
		for counts[name] > 1 && counts[names[i]] > 0 {
			numbers[name]++
			names[i] = fmt.Sprint(name, " #", numbers[name])
		}
	}
	return names
}
