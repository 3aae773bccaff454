package bindings

import (
	"errors"
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/matrix"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

var (
	arrayOrMatrix = declare.OneOf(declare.Loose(arrayType), declare.Loose(matrixType)).Described("an array, a list of numbers or a matrix")
	matrixOperand = declare.OneOf(declare.Loose(declare.AnyNumber), arrayOrMatrix, declare.Loose(anyVec)).
			Described("a number, an array, a vec or a matrix")
)

func declareMatrixAlgebra(w *Workbench, class *declare.Class[*mat.Dense]) {
	const singularDoc = " A singular matrix is an error, and a nearly singular one gives a warning if the result may have fewer than six correct digits."
	declare.Query0(class, "transpose", "The matrix with rows and columns exchanged.",
		func(a *mat.Dense) *mat.Dense { return mat.DenseCopyOf(a.T()) }).Returns("Matrix")
	solver := &linearSolver{}
	declare.Method2(class, "solve", "The x for which `A * x` is `b`, an array or a matrix. With more rows than columns, "+
		"the x that comes closest, by least squares."+singularDoc, arrayOrMatrix.Arg("b"), declare.Caller,
		func(a *mat.Dense, b any, L *glua.LState) (any, error) { return solver.solve(w, L, a, b) },
	).Returns("Array|Matrix").Example(`print(data.matrix{ { 2, 1 }, { 1, 3 } }:solve{ 5, 10 })`)
	declare.Method1(class, "inverse", "The inverse."+singularDoc, declare.Caller, func(a *mat.Dense, L *glua.LState) (any, error) {
		return w.runAlgebra(L, "Matrix:inverse", factoringCost(a), func() (any, string, error) { return matrix.Inverse(a) })
	}).Returns("Matrix")
	declare.Method1(class, "det", "The determinant, with a warning if round-off may have spoiled it.", declare.Caller,
		func(a *mat.Dense, L *glua.LState) (any, error) {
			return w.runAlgebra(L, "Matrix:det", factoringCost(a), func() (any, string, error) { return matrix.Det(a) })
		}).Returns("number")
	declareMatrixOperators(w, class)
}

func factoringCost(a *mat.Dense) float64 {
	rows, columns := a.Dims()
	return float64(rows) * float64(columns) * float64(columns)
}

// runAlgebra runs work that takes about cost operations, and logs any warning that it gives about round-off.
func (w *Workbench) runAlgebra(L *glua.LState, name string, cost float64, work func() (_ any, warning string, _ error)) (any, error) {
	var warning string // is not read after an interrupt, when work may still write it
	result, err := interruptibly(w, cost, func() (result any, err error) {
		result, warning, err = work()
		return result, err
	})
	if err != nil {
		return nil, err
	}
	if warning != "" {
		w.warnAt(L, "%s: %s", name, warning)
	}
	return result, nil
}

// linearSolver keeps the factors of the last matrix, since a loop of implicit steps solves with the same one each time.
type linearSolver struct {
	matrix  *mat.Dense
	factors *matrix.Factors
}

func (s *linearSolver) solve(w *Workbench, L *glua.LState, a *mat.Dense, b any) (any, error) {
	sides, isMatrix := b.(*mat.Dense)
	rows, columns := a.Dims()
	if !isMatrix {
		values := b.([]float64)
		if len(values) != rows {
			return nil, declare.Errorf("the matrix has %s, so b needs as many values, and has %d", english.Count(rows, "row"), len(values))
		}
		sides = mat.NewDense(rows, 1, values)
	}
	factors := s.factors
	if s.matrix != a {
		var err error
		factors, err = interruptibly(w, factoringCost(a), func() (*matrix.Factors, error) { return matrix.Factor(a) })
		if err != nil {
			return nil, err
		}
	}
	*s = linearSolver{} // After an interrupt the solve goes on in the background, so its factors must not be reused.
	x, err := w.runAlgebra(L, "Matrix:solve", float64(rows*columns)*float64(sides.RawMatrix().Cols), func() (any, string, error) {
		return factors.Solve(sides)
	})
	if err != nil {
		return nil, err
	}
	*s = linearSolver{a, factors}
	if isMatrix {
		return x, nil
	}
	return mat.Col(nil, 0, x.(*mat.Dense)), nil
}

func declareMatrixOperators(w *Workbench, class *declare.Class[*mat.Dense]) {
	for _, symbol := range []string{"+", "-", "*", "/"} {
		class.Operator(symbol, func(a, b glua.LValue) (any, error) { return w.matrixOperator(symbol, a, b) })
	}
	class.Operator("unary -", func(a, _ glua.LValue) (any, error) {
		return mapEntries(unwrap[*mat.Dense](a), func(_, _ int, x float64) float64 { return -x }), nil
	})
	class.Operator("==", func(a, b glua.LValue) (any, error) {
		return mat.Equal(unwrap[*mat.Dense](a), unwrap[*mat.Dense](b)), nil
	})
	class.Refuse("^", errors.New("a matrix has no ^: multiply it out, as in A * A, or take A:inverse() or A:transpose()"))
	class.Refuse("#", errors.New("# does not apply to a matrix: its sizes are A.rows and A.columns"))
}

func mapEntries(a *mat.Dense, entry func(i, j int, x float64) float64) *mat.Dense {
	var result mat.Dense
	result.Apply(entry, a)
	return &result
}

// matrixOperator is + - * or / with a matrix on one side at least.
func (w *Workbench) matrixOperator(symbol string, a, b glua.LValue) (any, error) {
	left, right, err := operands(w, matrixOperand, symbol, a, b)
	if err != nil {
		return nil, err
	}
	compute := lua.Arithmetic(symbol)
	leftMatrix, _ := left.(*mat.Dense)
	rightMatrix, _ := right.(*mat.Dense)
	leftNumber, leftIsNumber := left.(float64)
	rightNumber, rightIsNumber := right.(float64)
	switch {
	case rightIsNumber:
		return mapEntries(leftMatrix, func(_, _ int, x float64) float64 { return compute(x, rightNumber) }), nil
	case symbol == "/":
		return nil, errors.New("a matrix can only be divided by a number, and nothing by a matrix; use A:solve(b) or A:inverse()")
	case leftIsNumber:
		return mapEntries(rightMatrix, func(_, _ int, x float64) float64 { return compute(leftNumber, x) }), nil
	case symbol == "*":
		return w.matrixProduct(left, right)
	case leftMatrix == nil || rightMatrix == nil || describeSize(left) != describeSize(right):
		return nil, fmt.Errorf("cannot compute %s %s %s: they must be matrices of one size", describeSize(left), symbol, describeSize(right))
	}
	return mapEntries(leftMatrix, func(i, j int, x float64) float64 { return compute(x, rightMatrix.At(i, j)) }), nil
}

func describeSize(factor any) string {
	switch factor := factor.(type) {
	case *mat.Dense:
		return fmt.Sprintf("a %d × %d matrix", factor.RawMatrix().Rows, factor.RawMatrix().Cols)
	case []float64:
		return "an array of " + english.Count(len(factor), "value")
	}
	return "a vec"
}

// matrixProduct takes an array or a vec as a column on the right, and as a row on the left.
func (w *Workbench) matrixProduct(left, right any) (any, error) {
	mismatch := func() error {
		return fmt.Errorf("cannot multiply %s by %s: the left side needs as many columns as the right has rows",
			describeSize(left), describeSize(right))
	}
	a, leftIsMatrix := left.(*mat.Dense)
	b, rightIsMatrix := right.(*mat.Dense)
	switch {
	case !rightIsMatrix:
		return timesVector(a, right, mismatch)
	case !leftIsMatrix:
		return timesVector(b.T(), left, mismatch)
	}
	rows, inner := a.Dims()
	if inner != b.RawMatrix().Rows {
		return nil, mismatch()
	}
	if err := checkMatrixSize(rows, b.RawMatrix().Cols); err != nil {
		return nil, err
	}
	return interruptibly(w, float64(rows*inner)*float64(b.RawMatrix().Cols), func() (*mat.Dense, error) {
		var product mat.Dense
		product.Mul(a, b)
		return &product, nil
	})
}

// timesVector multiplies a matrix by an array or a vec. A 2 × 2 matrix takes a vec whose z is 0.
func timesVector(a mat.Matrix, vector any, mismatch func() error) (any, error) {
	rows, columns := a.Dims()
	values, _ := vector.([]float64)
	v, isVec := vector.(vec.Vec3)
	if isVec && rows == columns && (rows == 3 || rows == 2 && v.Z == 0) {
		values = []float64{v.X, v.Y, v.Z}[:rows]
	}
	if len(values) != columns {
		return nil, mismatch()
	}
	product := make([]float64, rows, rows+1)
	mat.NewVecDense(rows, product).MulVec(a, mat.NewVecDense(columns, values))
	if isVec {
		product = append(product, 0)
		return vec.XYZ(product[0], product[1], product[2]), nil
	}
	return slices.Clip(product), nil
}
