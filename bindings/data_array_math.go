package bindings

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// declareArrayMath makes the functions of math work value by value on arrays.
func declareArrayMath(w *Workbench) {
	for name, f := range lua.Formulas() {
		extendMath[[]float64](w, name, func(L *glua.LState) (declare.Results, error) {
			if f.TakesTwo(L.GetTop()) {
				result, err := w.elementwise("math."+name, f.Two, L.Get(1), L.Get(2))
				return declare.Results{result}, err
			}
			values, err := arrayType.Convert(w.registry, "the argument of math."+name, L.Get(1))
			return declare.Results{xslices.Map(values, func(x float64) float64 { return keepBlank(f.One(x), x) })}, err
		})
	}
	for name, split := range map[string]func(float64) (float64, float64){"modf": wholeAndFraction, "frexp": mantissaAndExponent} {
		extendMath[[]float64](w, name, func(L *glua.LState) (declare.Results, error) {
			values, err := arrayType.Convert(w.registry, "the argument of math."+name, L.Get(1))
			first, second := make([]float64, len(values)), make([]float64, len(values))
			for i, x := range values {
				first[i], second[i] = split(x)
			}
			return declare.Results{first, second}, err
		})
	}
}

// extendMath hands a function of math the calls that have a T among their first two arguments.
func extendMath[T any](w *Workbench, name string, extension func(*glua.LState) (declare.Results, error)) {
	L := w.host.State()
	fn := L.GetField(L.GetGlobal("math"), name).(*glua.LFunction)
	onNumbers := fn.GFunction
	fn.GFunction = func(L *glua.LState) int {
		if !holds[T](L.Get(1)) && !holds[T](L.Get(2)) {
			return onNumbers(L)
		}
		results, err := extension(L)
		if err != nil {
			w.host.Raise(L, err)
		}
		for _, result := range results {
			L.Push(w.registry.Value(result))
		}
		return len(results)
	}
}

func wholeAndFraction(x float64) (whole, fraction float64) {
	if math.IsInf(x, 0) {
		return x, 0
	}
	return math.Modf(x)
}

func mantissaAndExponent(x float64) (mantissa, exponent float64) {
	mantissa, power := math.Frexp(x)
	return mantissa, float64(power)
}
