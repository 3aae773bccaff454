package bindings

import (
	"cmp"
	"math"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua/declare"
)

// Number types that allow math.huge, which declare.NonNegative and declare.Positive do not.
var (
	nonNegativeOrInf = declare.AnyNumber.Where("a number that is 0 or more", func(x float64) bool { return x >= 0 })
	positiveOrInf    = declare.AnyNumber.Where("a positive number", func(x float64) bool { return x > 0 })
)

// holds reports whether a Lua value is an object of the Go type T.
func holds[T any](value glua.LValue) bool {
	object, isObject := value.(*glua.LUserData)
	if !isObject {
		return false
	}
	_, isT := object.Value.(T)
	return isT
}

// unwrap is the Go value of a Lua object that is known to hold a T.
func unwrap[T any](value glua.LValue) T { return value.(*glua.LUserData).Value.(T) }

// operands converts the two sides of an operator, or the two arguments of a function with this name.
func operands[T any](w *Workbench, t declare.Type[T], name string, a, b glua.LValue) (left, right T, err error) {
	left, err = t.Convert(w.registry, "the left side of "+name, a)
	if err == nil {
		right, err = t.Convert(w.registry, "the right side of "+name, b)
	}
	return left, right, err
}

// nilAs is t or nil, which stands for the Go value none in both directions.
func nilAs[V comparable](t declare.Type[V], none V) declare.Type[V] {
	return declare.Map(declare.OrNil(t), func(given *V) (V, error) { return *cmp.Or(given, &none), nil }).Back(nilIf(none))
}

// unlessZero makes a field read as nil while it is not set.
func unlessZero[V comparable](t declare.Type[V]) declare.Type[V] { return t.Back(nilIf(*new(V))) }

func nilIf[V comparable](none V) func(V) any {
	return func(value V) any {
		if value == none {
			return nil
		}
		return value
	}
}

// trueAs is a boolean that stands for a value if it is true, and else for the zero value.
func trueAs[V any](value V) declare.Type[V] {
	return declare.Map(declare.Boolean, func(on bool) (zero V, _ error) {
		if on {
			return value, nil
		}
		return zero, nil
	})
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// inverted is a boolean whose Go field means the opposite.
var inverted = declare.Map(declare.Boolean, func(on bool) (bool, error) { return !on, nil }).Back(func(off bool) any { return !off })

// givenOr is an option's value, with a default that is known only at the call.
func givenOr[V any](option *declare.Setting[V], given *declare.Given, otherwise V) V {
	if value, ok := option.Lookup(given); ok {
		return value
	}
	return otherwise
}

// choiceType is one of some names, or another value that stands for one.
func choiceType[T ~string](choices []T, aliases map[glua.LValue]T) declare.Type[T] {
	names := xslices.Map(choices, func(choice T) string { return string(choice) })
	named := declare.Map(declare.Choice(names...), func(name string) (T, error) { return T(name), nil })
	if aliases == nil {
		return named
	}
	alias := declare.NewType("boolean", "", func(_ *declare.Registry, value glua.LValue) (T, error) {
		if choice, ok := aliases[value]; ok {
			return choice, nil
		}
		return "", declare.ErrMismatch
	})
	return declare.OneOf(named, alias).Described(`true, false or one of "` + strings.Join(names, `", "`) + `"`)
}
