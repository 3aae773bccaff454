package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/number"
)

// ToString is Lua's tostring. It may call __tostring, so it can raise an error.
func ToString(L *glua.LState, v glua.LValue) string { return library.ToString(L, v) }

// TypeName is the type of v as errors name it: for a userdata, its metatable's __name.
func TypeName(v glua.LValue) string { return library.TypeName(v) }

// FormatNumber writes x as Lua does, with %.14g.
func FormatNumber(x float64) string { return number.Format(x) }

// Arithmetic is Lua's operator +, -, *, /, % or ^ on numbers, for a type that must give the same digits.
func Arithmetic(symbol string) func(x, y float64) float64 { return number.Operator(symbol) }

// ParseNumber reads a number as tonumber does.
func ParseNumber(text string) (float64, bool) { return number.Parse(text) }

// Formulas are the functions of math that make one number of one or two, for a type that must give the same digits.
func Formulas() map[string]library.Formula { return library.Formulas() }
