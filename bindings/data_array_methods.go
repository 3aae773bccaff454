package bindings

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua/declare"
)

// predicateResult is the result of a function that selects values. A number is refused, since Lua takes 0 for true.
var predicateResult = nilAs(declare.Boolean, false).Described("true or false")

func declareArrayStatistics(w *Workbench, class *declare.Class[[]float64]) {
	warnOfMissing := func(L *glua.LState, name string, a []float64) {
		if missing := table.Unexplained(a); missing > 0 {
			w.warnAt(L, "Array:%s skipped %d of %d values that are missing (NaN)", name, missing, len(a))
		}
	}
	statistic := func(name, doc string, fewest int, compute func(all, present []float64) float64) *declare.Func {
		return declare.Method1(class, name, doc, declare.Caller, func(a []float64, L *glua.LState) (any, error) {
			present := table.Present(a)
			if len(present) < fewest || len(present) == 0 && len(a) > 0 {
				return nil, declare.Errorf("needs %d or more values, and has %d (missing ones, NaN, do not count)", max(fewest, 1), len(present))
			}
			warnOfMissing(L, name, a)
			return compute(a, present), nil
		})
	}
	value := func(name, doc string, fewest int, compute func([]float64) float64) {
		statistic(name, doc, fewest, func(_, present []float64) float64 { return compute(present) }).Returns("number")
	}
	index := func(name, doc string, pick func([]float64) float64) {
		statistic(name, doc, 1, func(all, present []float64) float64 { return float64(slices.Index(all, pick(present)) + 1) }).
			Returns("integer")
	}
	value("min", "The least value.", 1, slices.Min)
	value("max", "The greatest value.", 1, slices.Max)
	index("argmin", "The index of the least value; of equal ones, the first.", slices.Min)
	index("argmax", "The index of the greatest value; of equal ones, the first.", slices.Max)
	value("sum", "The sum, by compensated summation, so that round-off does not build up.", 0, table.Sum)
	value("mean", "The mean.", 1, table.Mean)
	value("median", "The middle value, or the mean of the middle two.", 1, table.Median)
	value("std", "The standard deviation of a sample, which divides by n − 1.", 2, table.StandardDeviation)
	declare.Method1(class, "cumsum", "The running sum. A missing value stays missing, and adds nothing.", declare.Caller,
		func(a []float64, L *glua.LState) (any, error) {
			warnOfMissing(L, "cumsum", a)
			return table.CumulativeSum(a), nil
		}).Returns("Array")
}

func declareArrayTransforms(w *Workbench, class *declare.Class[[]float64]) {
	declare.Query0(class, "abs", "The absolute value of each value.", func(a []float64) []float64 { return xslices.Map(a, math.Abs) }).
		Returns("Array")
	declare.Method1(class, "map", "The result of `fn` for each value.", declare.Callback("fun(x: number): number").Arg("fn"),
		func(a []float64, fn *glua.LFunction) (_ any, err error) {
			f := w.realFunction("Array:map", fn)
			results := make([]float64, len(a))
			for i := 0; i < len(a) && err == nil; i++ {
				results[i], err = f(a[i])
				results[i] = keepBlank(results[i], a[i])
			}
			return results, err
		}).Returns("Array").Example(`print(data.linspace(-1, 1, 5):map(function(x) return math.max(x, 0) end))`)
	declare.Method1(class, "filter", "The values for which `fn` gives true.", declare.Callback("fun(x: number): boolean?").Arg("fn"),
		func(a []float64, fn *glua.LFunction) (any, error) {
			kept := []float64{}
			for _, x := range a {
				keep, err := callFor(w, predicateResult, "the result of the function given to Array:filter", fn, glua.LNumber(x))
				if err != nil {
					return nil, err
				}
				if keep {
					kept = append(kept, x)
				}
			}
			return kept, nil
		}).Returns("Array").Example(`print(data.array{ 3, 9, 1, 4 }:filter(function(x) return x > 3 end))`)
	declare.Method2(class, "slice", "The values from `i` to `j`, both included. A negative index counts from the end, where −1 is the last.",
		declare.Integer.Arg("i"), declare.Integer.Arg("j").Default(-1), sliceArray,
	).Returns("Array").Example(`print(data.linspace(1, 9, 9):slice(-3))`)
	declare.Query0(class, "diff", "The differences `a[i + 1] - a[i]`, of which there is one fewer than of values.", differences).Returns("Array")
	declare.Query0(class, "sort", "The values in ascending order, with missing ones last.", table.Sorted).Returns("Array")
	declare.Method1(class, "concat", "These values, and then those of `other`.", arrayType.Arg("other"), func(a, b []float64) (any, error) {
		if len(a)+len(b) > maxArrayLength {
			return nil, declare.Errorf("%d values are past the limit of %d for an array", len(a)+len(b), maxArrayLength)
		}
		return slices.Concat(a, b), nil
	}).Pure().Returns("Array")
	declare.Method1(class, "dot", "The sum of the products of this array's values and another's.", arrayType.Arg("other"),
		func(a, b []float64) (any, error) {
			if len(a) != len(b) {
				return nil, declare.Errorf("the arrays differ in length: %d and %d", len(a), len(b))
			}
			return table.Dot(a, b), nil
		}).Pure().Returns("number")
}

func sliceArray(a []float64, i, j int) (any, error) {
	first, last := i, j
	if first < 0 {
		first += len(a) + 1
	}
	if last < 0 {
		last += len(a) + 1
	}
	if first < 1 || last > len(a) || first > last+1 {
		return nil, declare.Errorf("cannot take %d to %d of an array that runs from 1 to %d", i, j, len(a))
	}
	return a[first-1 : last : last], nil
}

func differences(a []float64) []float64 {
	steps := make([]float64, max(len(a)-1, 0))
	for i := range steps {
		steps[i] = keepBlank(keepBlank(a[i+1]-a[i], a[i]), a[i+1])
	}
	return steps
}
