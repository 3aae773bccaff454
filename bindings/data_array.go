package bindings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

const (
	// maxArrayLength keeps a typo such as linspace(0, 1, 1e12) from taking all the memory.
	maxArrayLength = 100_000_000
	// arrayEnds is how many values are printed at each end of a long array.
	arrayEnds = 5
)

var (
	numberList = declare.ListOf(declare.AnyNumber)
	// arrayObject takes an Array, which it does not copy. In Go an Array is a []float64 that nobody writes to.
	arrayObject = declare.Instance[[]float64]("Array")
	arrayType   = declare.OneOf(arrayObject, numberList).Described("an array or a list of numbers")
)

func declareArray(w *Workbench) {
	data := w.namespace("data")
	number := declare.Number
	count := declare.IntegerBetween(2, maxArrayLength).Arg("n")
	declare.Func1(data, "array", "An array of the numbers in a list.", arrayType.Arg("values"),
		func(values []float64) (any, error) { return values, nil },
	).Returns("Array").Example(`print(data.array{ 1, 2, 3 } ^ 2)`)
	declare.Func3(data, "linspace", "`n` evenly spaced numbers from `a` to `b`, both included.", number.Arg("a"), number.Arg("b"), count,
		func(a, b float64, n int) (any, error) { return table.Linspace(a, b, n), nil },
	).Returns("Array").Example(`print(data.linspace(0, 1, 5))`)
	end := declare.Positive.Described("a positive end value, such as 1e-3")
	declare.Func3(data, "logspace",
		"`n` numbers from `a` to `b`, each a fixed multiple of the one before. `a` and `b` are the end values, not their logarithms.",
		end.Arg("a"), end.Arg("b"), count,
		func(a, b float64, n int) (any, error) { return table.Logspace(a, b, n), nil },
	).Returns("Array").Example(`print(data.logspace(0.001, 1, 4))`)

	class := declare.NewClass[[]float64](w.registry, "Array",
		"A row of numbers that never changes. It has `#a`, `a[i]` and `ipairs(a)`; an index out of range is an error. "+
			"Arithmetic works value by value, with a number or with another array of the same length, and so do functions such as `math.sin`. "+
			"A missing value is NaN, which statistics skip, with a warning unless it was a blank in a loaded file. "+
			"Wherever an array is taken, a list is too.").
		Print(formatArray).
		NotANumber("apply a function to each value with a:map(fn), or take one value, such as a[1], a:last() or a:max()").
		Length(func(a []float64) int { return len(a) }).
		Items(func(a []float64, i int) any { return glua.LNumber(a[i]) }, nil).
		ReadOnly("make a new one with arithmetic or a:map(fn), or fill a list and pass it to data.array").
		Example(`
			local t = data.linspace(0, 2, 5)
			print(20 - 0.5 * 9.8 * t ^ 2)`)
	declareArrayStatistics(w, class)
	declare.Method0(class, "last", "The last value.", func(a []float64) (any, error) {
		if len(a) == 0 {
			return nil, declare.Errorf("the array is empty")
		}
		return a[len(a)-1], nil
	}).Pure().Returns("number")
	declareArrayTransforms(w, class)
	declareArrayOperators(w, class)
	declareArrayMath(w)
}

func declareArrayOperators(w *Workbench, class *declare.Class[[]float64]) {
	for _, symbol := range []string{"+", "-", "*", "/", "^", "%"} {
		compute := lua.Arithmetic(symbol)
		class.Operator(symbol, func(a, b glua.LValue) (any, error) {
			if holds[*mat.Dense](b) && symbol != "^" && symbol != "%" {
				return w.matrixOperator(symbol, a, b)
			}
			return w.elementwise(symbol, compute, a, b)
		})
	}
	values := unwrap[[]float64]
	class.Operator("unary -", func(a, _ glua.LValue) (any, error) {
		return xslices.Map(values(a), func(x float64) float64 { return -x }), nil
	})
	class.Operator("==", func(a, b glua.LValue) (any, error) { return slices.Equal(values(a), values(b)), nil })
}

var numberOrArray = declare.OneOf(declare.Loose(declare.AnyNumber), declare.Loose(arrayType))

// elementwise applies an operator or a function, which has this name, to two arrays or to an array and a number.
func (w *Workbench) elementwise(name string, compute func(x, y float64) float64, a, b glua.LValue) ([]float64, error) {
	apply := func(x, y float64) float64 { return keepBlank(keepBlank(compute(x, y), x), y) }
	left, right, err := operands(w, numberOrArray, name, a, b)
	if err != nil {
		return nil, err
	}
	xs, _ := left.([]float64)
	ys, _ := right.([]float64)
	if x, ok := left.(float64); ok {
		return xslices.Map(ys, func(y float64) float64 { return apply(x, y) }), nil
	}
	if y, ok := right.(float64); ok {
		return xslices.Map(xs, func(x float64) float64 { return apply(x, y) }), nil
	}
	if len(xs) != len(ys) {
		return nil, fmt.Errorf("the arrays on the two sides of %s differ in length: %d and %d", name, len(xs), len(ys))
	}
	results := make([]float64, len(xs))
	for i, x := range xs {
		results[i] = apply(x, ys[i])
	}
	return results, nil
}

// keepBlank passes on the NaN that marks a blank cell of a file, since arithmetic may turn it into another NaN.
func keepBlank(result, operand float64) float64 {
	if math.IsNaN(result) && blank.Is(operand) {
		return operand
	}
	return result
}

func formatArray(a []float64) string {
	join := func(part []float64) string { return strings.Join(xslices.Map(part, lua.FormatNumber), ", ") }
	if len(a) <= 4*arrayEnds {
		return "array{" + join(a) + "}"
	}
	return fmt.Sprintf("array{%s, …, %s} (%d values)", join(a[:arrayEnds]), join(a[len(a)-arrayEnds:]), len(a))
}

// oneTo returns 1, 2, … n.
func oneTo(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i + 1)
	}
	return values
}
