package labfile

import (
	"slices"

	"github.com/simsh/simsh/engine/table/internal/cell"
)

// row is a record with its fields' kinds, for looking over the top of a file.
type row struct {
	record
	from           scanner
	kinds          []cell.Kind
	numbers, words int
	afterGap       bool // an empty line stands before it
}

func (r row) is(column int, kind cell.Kind) bool {
	return column < len(r.kinds) && r.kinds[column] == kind
}

// nextFilled reads the next record that is not empty into r, whose fields it reuses, and reports whether there was one.
func (s *scanner) nextFilled(r *row) bool {
	r.afterGap = false
	for r.from = *s; s.next(&r.record); r.from = *s {
		if r.comment || r.width() > 0 {
			return true
		}
		r.afterGap = true
	}
	return false
}

// nextRow is the next record that is not empty, classified.
func (s *scanner) nextRow() (r row, ok bool) {
	ok = s.nextFilled(&r)
	r.classify()
	return r, ok
}

// sampleRows is how many rows show the layout of a file.
const sampleRows = 1000

// sample is the first records that are not empty.
func (s scanner) sample() (rows []row) {
	const enoughCells = 100_000
	for cells := 0; len(rows) < sampleRows && cells < enoughCells; {
		r, ok := s.nextRow()
		if !ok {
			break
		}
		rows = append(rows, r)
		cells += len(r.fields)
	}
	return rows
}

func withoutComments(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.comment })
}

func (r *row) classify() {
	r.kinds = make([]cell.Kind, len(r.fields))
	for i, f := range r.fields {
		r.kinds[i] = f.value().Kind
		if r.kinds[i] == cell.Text && cell.UnitOf(f.text) != "" {
			r.kinds[i] = cell.Numeric
		}
	}
	r.countKinds()
}

func (r *row) countKinds() {
	r.numbers, r.words = 0, 0
	for _, kind := range r.kinds {
		switch kind {
		case cell.Numeric:
			r.numbers++
		case cell.Text:
			r.words++
		}
	}
}
