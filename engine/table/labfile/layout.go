package labfile

import (
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/english"
)

// layout is where a file's data start, and what its top says about the columns.
type layout struct {
	rowFormat
	sectioned bool // markers above the data show that the file is in sections
	start     scanner
	units     []string // by column: the unit that may follow each number
	names     []string // nil if no line gives them
	heading   []row    // the rows that the names came from
}

func findLayout(s scanner, header int, out *report) (l layout, _ error) {
	s.skipThrough(header - 1)
	all := s.sample()
	rows := withoutComments(all)
	if header > 0 && (len(all) == 0 || all[0].line != header) {
		return l, fmt.Errorf("header = %d, but that line is empty, skipped or past the end", header)
	} else if len(rows) == 0 {
		return l, fmt.Errorf("there are no data: the %s from line %d on are comments or empty", english.Count(len(all), "line"), s.line)
	}
	if columns := sideSettings(rows); columns > 0 && header <= 0 {
		out.fact("settings in the first %d columns left out", columns)
		s.ignored = columns
		return findLayout(s, header, out)
	}
	l.start = s
	if header > 0 {
		rows = slices.DeleteFunc(rows, func(r row) bool { return r.line == header })
	}
	l.rowFormat = inferFormat(rows, s.separator)
	if header > 0 {
		l.heading = []row{l.asNames(all[0], true)}
	} else if err := l.findHeading(all, rows, header == NoHeader, out); err != nil {
		return l, err
	}
	if len(l.heading) == 1 {
		if below := slices.IndexFunc(rows, func(r row) bool { return r.line > l.heading[0].line }); below >= 0 {
			l.addUnits(rows[below], out)
		}
	}
	if len(l.heading) > 0 {
		last := l.heading[len(l.heading)-1]
		below := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.line <= last.line })
		if header == 0 && l.startsWithSettings(below, out) {
			return findLayout(below[1].from, NoHeader, out)
		}
		l.start = last.from
		l.start.next(&record{})
		l.name(out)
	} else {
		out.fact("no names, so the columns are column1, column2, …; data from line %d", l.start.line)
	}
	l.sectioned = slices.ContainsFunc(rows, func(r row) bool { return r.line < l.start.line && l.isMarker(r) })
	l.findUnits(slices.DeleteFunc(rows, func(r row) bool { return r.line < l.start.line }))
	return l, nil
}

// addUnits adds the row under the names to the heading if it gives their units.
// Numbers in it that stand beyond the data are settings, such as an oscilloscope's time step, and their names are not columns.
func (l *layout) addUnits(r row, out *report) {
	names := &l.heading[0]
	if slices.Index(r.kinds, cell.Numeric) >= l.width && l.count(r, cell.Text) > 0 && names.width() >= r.width() {
		for i := l.width; i < r.width(); i++ {
			out.fact("%v is %v", excerpt(names.text(i)), excerpt(r.text(i)))
		}
		names.fields = names.fields[:l.width]
		r.fields = r.fields[:l.width]
	} else if !onlyDashes(r) && (l.count(r, cell.Text) == 0 || !isUnits(r, *names)) {
		return
	}
	l.heading = append(l.heading, r)
}

func (l *layout) name(out *report) {
	out.fact("names from line %d", l.heading[0].line)
	for _, f := range l.heading[0].fields {
		l.names = append(l.names, cell.Restore(f.text))
	}
	if len(l.heading) == 1 {
		return
	}
	units := l.heading[1]
	out.fact("units from line %d", units.line)
	for i, f := range units.fields {
		f.text = bracketed().ReplaceAllString(f.text, "$1$2$3$4$5")
		if units.is(i, cell.Text) && i < len(l.names) {
			l.names[i] = withUnit(l.names[i], f.text)
		}
	}
}

func withUnit(name, unit string) string {
	if _, own := table.SplitUnit(name); own == unit || unit == "" {
		return name
	}
	return name + " (" + unit + ")"
}

// findUnits lets a column's numbers carry the unit of its name or, if that has none, one that they all carry.
func (l *layout) findUnits(rows []row) {
	l.units = make([]string, len(l.numeric))
	for i := range l.units {
		if i < len(l.names) {
			_, l.units[i] = table.SplitUnit(l.names[i])
			if l.units[i] != "" {
				continue
			}
		}
		var seen []string
		for _, r := range rows {
			if r.is(i, cell.Numeric) && len(seen) < 2 {
				seen = slices.Compact(append(seen, cell.UnitOf(r.text(i))))
			}
		}
		if len(seen) == 1 {
			l.units[i] = seen[0]
		}
	}
}
