package mark

import (
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/lazy"
)

// likeDate matches what a spreadsheet would turn into a date, a time or a truth value, such as the student number 12-3456.
var likeDate = lazy.Regexp(`(?i)^(\d+([-/:]\d+)+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?\d+|true|false)$`)

// asText adds to the protection that every table has against formulas and numbers.
func asText(name string) string {
	if likeDate().MatchString(name) {
		return "'" + name
	}
	return name
}

// table is marks.csv.
func (s *scheme) table(students []*student) *table.Table {
	columns := []table.Column{{Name: "name"}, {Name: "status"}, {Name: "total"}}
	for _, student := range students {
		columns[0].Text = append(columns[0].Text, asText(student.name))
		columns[1].Text = append(columns[1].Text, string(student.status))
		columns[2].Numbers = append(columns[2].Numbers, student.score.total())
	}
	for _, name := range s.names {
		column := table.Column{Name: name}
		for column.Name == "" || slices.ContainsFunc(columns, func(other table.Column) bool { return other.Name == column.Name }) {
			column.Name = strings.TrimSpace(column.Name + " (check)")
		}
		for _, student := range students {
			column.Numbers = append(column.Numbers, student.score.earned(name))
		}
		columns = append(columns, column)
	}
	return &table.Table{Columns: columns}
}
