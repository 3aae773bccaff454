package bindings

import (
	"cmp"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/analysis"
	"github.com/simsh/simsh/engine/quadrature"
	"github.com/simsh/simsh/lua/declare"
)

func declareCalculus(w *Workbench) {
	data := w.namespace("data")
	limit := declare.AnyNumber.Where("a number, or ±math.huge", func(x float64) bool { return !math.IsNaN(x) })
	integrand := declare.OneOf(declare.Loose(declare.Callback("fun(x: number): number")), declare.Loose(arrayType)).
		Described("a function, or an array or a list of x")
	depth := 0 // of integrals within integrals
	declare.Func4(data, "integrate", "The integral of `fn` from `a` to `b`. Its error is about 1e-10 times the integral of the absolute value. "+
		"A limit may be infinite. `fn` is never called at a limit, so it may be singular there. "+
		"It is an error if the integral diverges or does not converge. `data.integrate(x, y)` applies the trapezoid rule to samples.",
		integrand.Arg("fn"), declare.OneOf(declare.Loose(limit), declare.Loose(arrayType)).Described("a number, or an array of y").Arg("a"),
		declare.OrNil(limit).Arg("b").Optional(), declare.Caller,
		func(first, second any, b *float64, L *glua.LState) (any, error) {
			fn, isFunction := first.(*glua.LFunction)
			a, isLimit := second.(float64)
			switch {
			case isFunction != isLimit || isFunction != (b != nil):
				return nil, declare.Errorf("call it as data.integrate(fn, a, b), or on samples as data.integrate(x, y)")
			case !isFunction:
				return w.integrateSamples(L, first.([]float64), second.([]float64))
			}
			depth++
			defer func() { depth-- }()
			return w.integrate(L, fn, a, *b, depth > 1)
		}).Returns("number").Example(`
		print(data.integrate(function(x) return math.exp(-x ^ 2) end, -math.huge, math.huge) ^ 2)
		print(data.integrate({ 0, 1, 3 }, { 0, 2, 2 }))`)

	declare.Func3(data, "derivative", "dy/dx at each sample, from the parabola through it and its neighbours. It is second-order accurate, "+
		"also at the ends and on uneven samples. `x` must be strictly rising or strictly falling. A missing value stays missing.",
		arrayType.Arg("x"), arrayType.Arg("y"), declare.Caller, func(x, y []float64, L *glua.LState) (any, error) {
			slopes, err := w.series(L, "data.derivative", x, y).Derivative()
			return slopes, prefixed(err)
		}).Returns("Array").Example(`print(data.derivative({ 0, 1, 3 }, { 0, 1, 9 }))`)

	method := declare.Option("method", declare.Choice("linear", "spline"),
		"Straight lines, or the cubic spline with not-a-knot ends, which is exact for a cubic.").Default("linear")
	declare.Func4(data, "interpolate", "A function that passes through the samples. It takes a number or an array; a value outside the range of `x` is an error. "+
		"`x` must be strictly rising or strictly falling. A point with a missing value is skipped.",
		arrayType.Arg("x"), arrayType.Arg("y"), declare.Options(method).Arg("options"), declare.Caller,
		func(x, y []float64, given *declare.Given, L *glua.LState) (any, error) {
			curve, err := w.series(L, "data.interpolate", x, y).Interpolate(method.Of(given) == "spline")
			if err != nil {
				return nil, prefixed(err)
			}
			return w.host.Function(func(L *glua.LState) int {
				result, err := w.interpolated(curve, L.Get(1))
				if err != nil {
					w.host.Raise(L, err)
				}
				L.Push(w.registry.Value(result))
				return 1
			}), nil
		}).Returns("function").Example(`
		local thrust = data.interpolate({ 0, 0.2, 1 }, { 0, 12, 4 })
		print(thrust(0.6))`)
}

// integrate treats an integral inside another differently. It does not warn if that is all zero, since the outer one samples
// places where it should be, and it does not search it for narrow peaks, since the costs of the two multiply.
func (w *Workbench) integrate(L *glua.LState, fn *glua.LFunction, a, b float64, nested bool) (any, error) {
	f := w.realFunction("data.integrate", fn)
	result, err := quadrature.Integrate(func(x float64) (float64, error) {
		y, err := f(x)
		return y, cmp.Or(err, w.host.Context().Err()) // A function such as math.sin never polls for an interrupt.
	}, a, b, !nested)
	if result.AllZero && !nested {
		w.warnAt(L, "data.integrate: the function was 0 at all %d points tried; if it has a narrow peak, put a limit there", result.Evaluations)
	}
	return result.Value, prefixed(err)
}

func (w *Workbench) integrateSamples(L *glua.LState, x, y []float64) (any, error) {
	integral, turns, err := w.series(L, "data.integrate", x, y).Trapezoid()
	if turns && x[0] != x[len(x)-1] {
		w.warnAt(L, "data.integrate: x both rises and falls, so this is the integral along that path; "+
			"for the area under a curve, give x first and in order")
	}
	return integral, prefixed(err)
}

func (w *Workbench) interpolated(curve analysis.Interpolant, at glua.LValue) (any, error) {
	where, err := numberOrArray.Convert(w.registry, "the argument of an interpolated function", at)
	if err != nil {
		return nil, err
	}
	xs, isArray := where.([]float64)
	if !isArray {
		return curve.At(where.(float64))
	}
	ys := make([]float64, len(xs))
	for i := 0; i < len(xs) && err == nil; i++ {
		ys[i], err = curve.At(xs[i])
	}
	return ys, err
}
