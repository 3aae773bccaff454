package bindings

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
)

// matrixEnds is how many rows and columns are printed at each end of a large matrix.
const matrixEnds = 4

// matrixType takes a Matrix, which it does not copy, or a list of rows. In Go a Matrix is a *mat.Dense that nobody writes to.
var matrixType = declare.OneOf(declare.Instance[*mat.Dense]("Matrix"), declare.Map(declare.ListOf(arrayType), matrixOfRows)).
	Described("a matrix, or a list of rows such as { { 1, 2 }, { 3, 4 } }")

func declareMatrix(w *Workbench) {
	source := declare.OneOf(declare.Loose(matrixType), declare.Loose(declare.Count)).
		Described("a list of rows such as { { 1, 2 }, { 3, 4 } }, or a number of rows that is 1 or more")
	declare.Func3(w.namespace("data"), "matrix",
		"The matrix with a list of rows; or, given the numbers of `rows` and `columns`, the one whose entries are `fn(i, j)`.",
		source.Arg("rows"), declare.Count.Arg("columns").Optional(),
		declare.Callback("fun(i: integer, j: integer): number").Arg("fn").Optional(), w.newMatrix,
	).Returns("Matrix").Example(`
		print(data.matrix{ { 1, 2 }, { 3, 4 } })
		print(data.matrix(3, 3, function(i, j) return i == j and 1 or 0 end))`)

	class := declare.NewClass[*mat.Dense](w.registry, "Matrix", "A rectangle of numbers that never changes. "+
		"`+` and `-` work entry by entry, and so does arithmetic with a number. `*` is the product with a matrix, an array or a vec. "+
		"Wherever a matrix is taken, a list of rows is too.").
		Print(formatMatrix).
		NotANumber("take an entry, as in A:get(1, 2)").
		NotAList("take an entry with A:get(i, j), or an array with A:row(i) or A:column(j)").
		ReadOnly("a matrix never changes, so make a new one with data.matrix(rows, columns, fn)").
		Example(`print(data.matrix{ { 0, -1 }, { 1, 0 } } * data.array{ 1, 0 })`)
	declare.Getter(class, "rows", declare.Integer, "The number of rows.", func(m *mat.Dense) int { return m.RawMatrix().Rows })
	declare.Getter(class, "columns", declare.Integer, "The number of columns.", func(m *mat.Dense) int { return m.RawMatrix().Cols })
	row, column := declare.Integer.Arg("i"), declare.Integer.Arg("j")
	declare.Method2(class, "get", "The entry in row `i` and column `j`.", row, column, func(m *mat.Dense, i, j int) (any, error) {
		if err := checkEntry(m, i, j); err != nil {
			return nil, err
		}
		return m.At(i-1, j-1), nil
	}).Pure().Returns("number")
	declare.Method1(class, "row", "Row `i`, as an array.", row, func(m *mat.Dense, i int) (any, error) {
		if err := checkEntry(m, i, 1); err != nil {
			return nil, err
		}
		return slices.Clip(m.RawRowView(i - 1)), nil
	}).Pure().Returns("Array")
	declare.Method1(class, "column", "Column `j`, as an array.", column, func(m *mat.Dense, j int) (any, error) {
		if err := checkEntry(m, 1, j); err != nil {
			return nil, err
		}
		return mat.Col(nil, j-1, m), nil
	}).Pure().Returns("Array")
	declare.Method0(declare.ClassOf[*table.Table](w.registry), "matrix", "The table's numbers, with the same rows and columns.", matrixOfTable).
		BehindKeys().Returns("Matrix")
	declareMatrixAlgebra(w, class)
	declareEigen(w, class)
}

func matrixOfTable(t *table.Table) (any, error) {
	if err := checkMatrixSize(t.Rows(), len(t.Columns)); err != nil {
		return nil, prefixed(err)
	}
	m := mat.NewDense(t.Rows(), len(t.Columns), nil)
	for j, column := range t.Columns {
		if len(column.Text) > 0 {
			return nil, declare.Errorf("the column %q holds text; make a table of the others first, with data.table{ … }", column.Name)
		}
		m.SetCol(j, column.Numbers)
	}
	return m, nil
}

func (w *Workbench) newMatrix(source any, columns int, fn *glua.LFunction) (any, error) {
	rows, sized := source.(int)
	if sized != (columns > 0) || sized != (fn != nil) {
		return nil, declare.Errorf("give a list of rows, as in data.matrix{ { 1, 2 }, { 3, 4 } }, " +
			"or two sizes and a function, as in data.matrix(2, 2, function(i, j) return i + j end)")
	}
	if !sized {
		return source, nil
	}
	if err := checkMatrixSize(rows, columns); err != nil {
		return nil, prefixed(err)
	}
	entries := make([]float64, rows*columns)
	for k := range entries {
		i, j := glua.LNumber(k/columns+1), glua.LNumber(k%columns+1)
		entry, err := callFor(w, declare.AnyNumber, "the result of the function given to data.matrix", fn, i, j)
		if err != nil {
			return nil, err
		}
		entries[k] = entry
	}
	return mat.NewDense(rows, columns, entries), nil
}

func matrixOfRows(rows [][]float64) (*mat.Dense, error) {
	if len(rows) == 0 {
		return nil, checkMatrixSize(0, 0)
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("the rows of a matrix must have one length, but row 1 has %s and row %d has %d",
				english.Count(len(rows[0]), "value"), i+1, len(row))
		}
	}
	if err := checkMatrixSize(len(rows), len(rows[0])); err != nil {
		return nil, err
	}
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...)), nil
}

func checkMatrixSize(rows, columns int) error {
	if rows == 0 || columns == 0 {
		return fmt.Errorf("a matrix needs a row and a column at least, and this one would be %d × %d", rows, columns)
	}
	if rows > maxArrayLength/columns {
		return fmt.Errorf("a matrix of %d × %d is past the limit of %d entries", rows, columns, maxArrayLength)
	}
	return nil
}

func checkEntry(m *mat.Dense, i, j int) error {
	rows, columns := m.Dims()
	if i < 1 || i > rows {
		return declare.Errorf("there is no row %d; the rows run from 1 to %d", i, rows)
	}
	if j < 1 || j > columns {
		return declare.Errorf("there is no column %d; the columns run from 1 to %d", j, columns)
	}
	return nil
}

// formatMatrix aligns the columns, to six digits, and leaves out the middle of a large matrix.
func formatMatrix(m *mat.Dense) string {
	rows, columns := m.Dims()
	shownRows := shownIndices(rows)
	lines := make([]string, len(shownRows))
	for _, j := range shownIndices(columns) {
		cells := make([]string, len(shownRows))
		width := 0
		for k, i := range shownRows {
			cells[k] = "…"
			if i >= 0 && j >= 0 {
				cells[k] = formatEntry(m.At(i, j))
			}
			width = max(width, utf8.RuneCountInString(cells[k]))
		}
		for k, cell := range cells {
			lines[k] += fmt.Sprintf("  %*s", width, cell)
		}
	}
	return fmt.Sprintf("matrix %d × %d\n%s", rows, columns, strings.Join(lines, "\n"))
}

func formatEntry(x float64) string {
	if x == 0 {
		return "0" // never -0
	}
	return english.Float(x, 'g', 6)
}

// shownIndices lists the rows or columns to print, with -1 for those left out.
func shownIndices(n int) (indices []int) {
	for i := 0; i < n; i++ {
		if i == matrixEnds && n > 2*matrixEnds+2 {
			indices = append(indices, -1)
			i = n - matrixEnds
		}
		indices = append(indices, i)
	}
	return indices
}
