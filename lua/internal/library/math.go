package library

import (
	"math"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/portable"
)

// Formula is a function of the math library that makes one number of one or two. Either form may be nil.
type Formula struct {
	One func(x float64) float64
	Two func(x, y float64) float64
}

// TakesTwo says which form a call with so many arguments uses.
func (f Formula) TakesTwo(arguments int) bool { return f.One == nil || f.Two != nil && arguments >= 2 }

// Formulas are shared with the compiler, so that it gives the same digits.
func Formulas() map[string]Formula {
	const radiansPerDegree = float64(math.Pi) / 180
	return map[string]Formula{
		"abs": {One: math.Abs}, "ceil": {One: math.Ceil}, "floor": {One: math.Floor}, "sqrt": {One: math.Sqrt},
		"fmod": {Two: math.Mod}, "mod": {Two: math.Mod},
		"exp": {One: portable.Exp}, "log": {portable.Log, portable.LogBase}, "pow": {Two: portable.Pow},
		"cos": {One: portable.Cos}, "sin": {One: portable.Sin}, "tan": {One: portable.Tan},
		"cosh": {One: portable.Cosh}, "sinh": {One: portable.Sinh}, "tanh": {One: portable.Tanh},
		"acos": {One: portable.Acos}, "asin": {One: portable.Asin}, "atan": {portable.Atan, portable.Atan2}, "atan2": {Two: portable.Atan2},
		"deg":   {One: func(x float64) float64 { return x / radiansPerDegree }},
		"rad":   {One: func(x float64) float64 { return x * radiansPerDegree }},
		"log10": {One: func(x float64) float64 { return portable.LogBase(x, 10) }},
	}
}

// Math is the math library, less its constants and randomseed.
// math.random draws from whatever stream gives at the time.
func Math(stream func() *rand.PCG) Functions {
	functions := Functions{
		"frexp": func(L *glua.LState) int {
			fraction, exponent := math.Frexp(Number(L, 1))
			return Return(L, glua.LNumber(fraction), glua.LNumber(exponent))
		},
		"ldexp":  func(L *glua.LState) int { return returnNumber(L, math.Ldexp(Number(L, 1), Integer(L, 2))) },
		"max":    extreme(1),
		"min":    extreme(-1),
		"modf":   modf,
		"random": func(L *glua.LState) int { return random(L, stream()) },
	}
	for name, f := range Formulas() {
		functions[name] = func(L *glua.LState) int {
			if f.TakesTwo(L.GetTop()) {
				return returnNumber(L, f.Two(Number(L, 1), Number(L, 2)))
			}
			return returnNumber(L, f.One(Number(L, 1)))
		}
	}
	return functions
}

func extreme(sign float64) glua.LGFunction {
	return func(L *glua.LState) int {
		best := Number(L, 1)
		for n := 2; n <= L.GetTop(); n++ {
			if x := Number(L, n); sign*x > sign*best {
				best = x
			}
		}
		return returnNumber(L, best)
	}
}

func modf(L *glua.LState) int {
	whole, fraction := math.Modf(Number(L, 1))
	if math.IsInf(whole, 0) {
		fraction = 0
	}
	return Return(L, glua.LNumber(whole), glua.LNumber(fraction))
}

func random(L *glua.LState, stream *rand.PCG) int {
	low, last := 1, L.GetTop()
	switch last {
	case 0:
		return returnNumber(L, rand.New(stream).Float64())
	case 1:
	case 2:
		low = Integer(L, 1)
	default:
		L.RaiseError("wrong number of arguments to 'random'")
	}
	high := Integer(L, last)
	if high < low {
		L.ArgError(last, "interval is empty")
	}
	return returnNumber(L, low+rand.New(stream).IntN(high-low+1))
}
