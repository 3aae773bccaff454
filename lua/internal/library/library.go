// Package library holds the parts of Lua's standard library that need nothing
// of the host but its streams and paths. They replace gopher-lua's, which
// depart from Lua 5.1 in most of their functions.
package library

import (
	"context"
	"fmt"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
)

// Functions are the members of one library table.
type Functions map[string]glua.LGFunction

// LongestString caps what one operation may build, since Go cannot recover from running out of memory.
const LongestString = 1 << 28

// CheckLength raises an error if a string would be longer than LongestString.
func CheckLength(L *glua.LState, length float64) {
	if length > LongestString {
		L.RaiseError("not enough memory: a string cannot be longer than %d MB", LongestString>>20)
	}
}

// TypeName is the type of v, or the __name in the metatable of a userdata.
func TypeName(v glua.LValue) string {
	if object, ok := v.(*glua.LUserData); ok {
		if metatable, ok := object.Metatable.(*glua.LTable); ok {
			if name, ok := metatable.RawGetString("__name").(glua.LString); ok {
				return string(name)
			}
		}
	}
	return v.Type().String()
}

// AsNumber converts a number, or a string that holds one.
func AsNumber(v glua.LValue) (float64, bool) {
	switch v := v.(type) {
	case glua.LNumber:
		return float64(v), true
	case glua.LString:
		return number.Parse(string(v))
	}
	return 0, false
}

// AsText converts a string or a number.
func AsText(v glua.LValue) (string, bool) {
	switch v := v.(type) {
	case glua.LString:
		return string(v), true
	case glua.LNumber:
		return number.Format(float64(v)), true
	}
	return "", false
}

// ToString is tostring.
func ToString(L *glua.LState, v glua.LValue) string {
	if method := L.GetMetaField(v, "__tostring"); method != glua.LNil {
		text, ok := AsText(call(L, method, v))
		if !ok {
			L.RaiseError("'__tostring' must return a string")
		}
		return text
	}
	if object, ok := v.(*glua.LUserData); ok {
		return fmt.Sprintf("%s: %p", TypeName(v), object)
	}
	if text, ok := AsText(v); ok {
		return text
	}
	return v.String()
}

// Number is argument n, converted as Lua converts it.
func Number(L *glua.LState, n int) float64 {
	x, ok := AsNumber(L.Get(n))
	if !ok {
		if advice, has := L.GetMetaField(L.Get(n), NotANumber).(glua.LString); has {
			L.ArgError(n, "number expected, got "+TypeName(L.Get(n))+"; "+string(advice))
		}
		L.TypeError(n, glua.LTNumber)
	}
	return x
}

// NotANumber is the field of a metatable that says what to do when its value is used in place of a number.
const NotANumber = "__notanumber"

// Integer is argument n, cut to a whole number.
func Integer(L *glua.LState, n int) int {
	const largest = 1 << 53 // Beyond it Go's conversion differs between processors, and sums overflow.
	x := Number(L, n)
	if math.IsNaN(x) {
		L.ArgError(n, "number expected, got nan")
	}
	return int(max(-largest, min(x, largest)))
}

// OptionalInteger is Integer, or fallback if the argument is nil.
func OptionalInteger(L *glua.LState, n, fallback int) int {
	if L.Get(n) == glua.LNil {
		return fallback
	}
	return Integer(L, n)
}

// Text is argument n, which may be a string or a number.
func Text(L *glua.LState, n int) string {
	text, ok := AsText(L.Get(n))
	if !ok {
		L.TypeError(n, glua.LTString)
	}
	return text
}

// OptionalText is Text, or fallback if the argument is nil.
func OptionalText(L *glua.LState, n int, fallback string) string {
	if L.Get(n) == glua.LNil {
		return fallback
	}
	return Text(L, n)
}

// Return pushes values and counts them.
func Return(L *glua.LState, values ...glua.LValue) int {
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

func returnText(L *glua.LState, text string) int { return Return(L, glua.LString(text)) }

func returnNumber[T int | int64 | float64](L *glua.LState, x T) int {
	L.Push(glua.LNumber(x))
	return 1
}

// call gives the first result of fn.
func call(L *glua.LState, fn glua.LValue, arguments ...glua.LValue) glua.LValue {
	L.Push(fn)
	L.Call(Return(L, arguments...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

func contextOf(L *glua.LState) context.Context {
	switch ctx := L.Context().(type) {
	case nil:
		return context.Background()
	case interface{ Current() context.Context }:
		return ctx.Current()
	default:
		return ctx
	}
}

func check(L *glua.LState, err error) {
	if err != nil {
		L.RaiseError("%v", err)
	}
}
