package declare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/internal/foreign"
)

// Type says which Lua values are taken for a Go value, and converts them.
// Go compiles every method of a generic type for every T, so what is seldom needed is a function, like [Loose] and [TypeOf].
type Type[T any] struct {
	shape
	from func(*Registry, glua.LValue) (T, error)
	to   func(T) any // nil when Registry.Value takes a T as it is
}

// shape is the part of a type that help and completion read.
type shape struct {
	lua     string // in lua-language-server's notation
	want    string // completes "x must be …"
	choices func() []string
	options *optionSet
}

// NewType is a type with a conversion of its own, which returns [ErrMismatch] for a value of the wrong kind.
// luaType is in lua-language-server's notation, and want completes the sentence "x must be …".
func NewType[T any](luaType, want string, from func(*Registry, glua.LValue) (T, error)) Type[T] {
	return Type[T]{shape: shape{lua: luaType, want: want}, from: from}
}

// Convert converts a value that did not come as an argument, such as a callback's result. subject names it in the error.
func (t Type[T]) Convert(r *Registry, subject string, value glua.LValue) (T, error) {
	converted, err := t.from(r, value)
	if err != nil {
		err = r.refuse(subject, t.want, value, err)
	}
	return converted, err
}

// Where narrows the type to the values that pass a test, which want describes.
func (t Type[T]) Where(want string, test func(T) bool) Type[T] {
	from := t.from
	t.want = want
	t.from = func(r *Registry, value glua.LValue) (T, error) {
		converted, err := from(r, value)
		if err == nil && !test(converted) {
			err = ErrMismatch
		}
		return converted, err
	}
	return t
}

// Described replaces the words that complete "x must be …".
func (t Type[T]) Described(want string) Type[T] {
	t.want = want
	return t
}

// Suggesting gives completion some strings to offer, without refusing others.
func (t Type[T]) Suggesting(names func() []string) Type[T] {
	t.choices = names
	return t
}

// Back says how a field of this type reads, when [Registry.Value] does not take a T as it is.
func (t Type[T]) Back(to func(T) any) Type[T] {
	t.to = to
	return t
}

func (t Type[T]) back(value T) any {
	if t.to != nil {
		return t.to(value)
	}
	return value
}

func primitive[T any, V glua.LValue](luaType, want string, convert func(V) T) Type[T] {
	return NewType(luaType, want, func(_ *Registry, value glua.LValue) (none T, _ error) {
		if v, ok := value.(V); ok {
			return convert(v), nil
		}
		return none, ErrMismatch
	})
}

func same[T any](value T) T { return value }

// largestInteger is where float64 stops holding every whole number.
const largestInteger = 1 << 53

// The simple types. Every number is finite, except in AnyNumber.
var (
	AnyNumber = primitive("number", "a number", func(n glua.LNumber) float64 { return float64(n) }).
			Back(func(x float64) any { return glua.LNumber(x) })
	Number      = AnyNumber.Where("a finite number", func(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) })
	Positive    = Number.Where("a positive number", func(x float64) bool { return x > 0 })
	NonNegative = Number.Where("a number that is 0 or more", func(x float64) bool { return x >= 0 })
	Fraction    = Between(0, 1)
	Integer     = NewType("integer", "a whole number", func(_ *Registry, value glua.LValue) (int, error) {
		if n, ok := value.(glua.LNumber); ok && math.Abs(float64(n)) <= largestInteger && n == glua.LNumber(int(n)) {
			return int(n), nil
		}
		return 0, ErrMismatch
	})
	Natural  = Integer.Where("a whole number that is 0 or more", func(n int) bool { return n >= 0 })
	Count    = Integer.Where("a whole number that is 1 or more", func(n int) bool { return n >= 1 })
	String   = primitive("string", "a string", func(s glua.LString) string { return string(s) })
	Boolean  = primitive("boolean", "true or false", func(b glua.LBool) bool { return bool(b) })
	Function = primitive("function", "a function", same[*glua.LFunction])
	Table    = primitive("table", "a table", same[*glua.LTable])
	Any      = primitive("any", "any value", same[glua.LValue])
)

// Between is a number from low to high, both included.
func Between(low, high float64) Type[float64] {
	return Number.Where(fmt.Sprintf("a number from %g to %g", low, high), func(x float64) bool { return x >= low && x <= high })
}

// IntegerBetween is a whole number from low to high, both included.
func IntegerBetween(low, high int) Type[int] {
	return Integer.Where(fmt.Sprintf("a whole number from %d to %d", low, high), func(n int) bool { return n >= low && n <= high })
}

// Callback is a function with a signature for help and editors, such as "fun(b: Body, t: number): Vec".
func Callback(signature string) Type[*glua.LFunction] {
	t := Function
	t.lua = signature
	return t
}

// Choice is one of some strings.
func Choice(names ...string) Type[string] {
	t := ChoiceFrom("one of "+strings.Join(quoted(names), ", "), func() []string { return names })
	t.lua = strings.Join(quoted(names), "|")
	return t
}

// ChoiceFrom is one of some strings that can change as the script runs.
func ChoiceFrom(want string, names func() []string) Type[string] {
	t := NewType("string", want, func(_ *Registry, value glua.LValue) (string, error) {
		name, ok := value.(glua.LString)
		if !ok {
			return "", ErrMismatch
		}
		if !slices.Contains(names(), string(name)) {
			return "", &argumentError{problem: fmt.Sprintf(" cannot be %s%s", quote(string(name)), memberHint(foreign.Choice, string(name), names()))}
		}
		return string(name), nil
	})
	t.choices = names
	return t
}

// Enum is a choice whose first name stands for the Go constant 0, its second for 1, and so on.
func Enum[T ~int | ~uint8](names ...string) Type[T] {
	return Map(Choice(names...), func(name string) (T, error) { return T(slices.Index(names, name)), nil }).
		Back(func(value T) any { return names[value] })
}

func quoted(names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = strconv.Quote(name)
	}
	return list
}

// Map takes what t takes, and converts it further.
func Map[A, B any](t Type[A], convert func(A) (B, error)) Type[B] {
	return Type[B]{shape: t.shape, from: func(r *Registry, value glua.LValue) (none B, _ error) {
		a, err := t.from(r, value)
		if err != nil {
			return none, err
		}
		return convert(a)
	}}
}

// Loose is t with its Go type hidden, so that [OneOf] can join it to others and a type switch can part them.
func Loose[T any](t Type[T]) Type[any] {
	return Map(t, func(value T) (any, error) { return value, nil })
}

// OrNil also takes nil, as a nil pointer.
func OrNil[T any](t Type[T]) Type[*T] {
	return Type[*T]{
		shape: shape{t.lua + "|nil", t.want, t.choices, t.options},
		from: func(r *Registry, value glua.LValue) (*T, error) {
			if value == glua.LNil {
				return nil, nil
			}
			converted, err := t.from(r, value)
			return &converted, err
		},
		to: func(value *T) any {
			if value == nil {
				return nil
			}
			return t.back(*value)
		},
	}
}

// OneOf is the first of the types that takes the value.
func OneOf[T any](types ...Type[T]) Type[T] {
	var either Type[T]
	var names, wants []string
	for _, t := range types {
		names = append(names, t.lua)
		wants = append(wants, t.want)
		if t.choices != nil {
			either.choices = t.choices
		}
		if t.options != nil {
			either.options = t.options
		}
	}
	either.lua, either.want = strings.Join(names, "|"), strings.Join(wants, ", or ")
	either.from = func(r *Registry, value glua.LValue) (none T, failure error) {
		failure = ErrMismatch
		for _, t := range types {
			converted, err := t.from(r, value)
			if err == nil {
				return converted, nil
			}
			if errors.Is(failure, ErrMismatch) {
				failure = err
			}
		}
		return none, failure
	}
	return either
}

// ListOf is a Lua list, with no gaps and no named entries.
func ListOf[T any](item Type[T]) Type[[]T] {
	name := item.lua
	if strings.ContainsAny(name, "|(") {
		name = "(" + name + ")"
	}
	t := NewType(name+"[]", "a list, each entry "+item.want, func(r *Registry, value glua.LValue) ([]T, error) {
		table, ok := value.(*glua.LTable)
		if !ok {
			return nil, ErrMismatch
		}
		count := 0
		for key := range Pairs(table) {
			if _, ok := key.(glua.LNumber); !ok {
				return nil, ErrMismatch
			}
			count++
		}
		list := make([]T, count)
		for i := range list {
			entry := table.RawGet(glua.LNumber(i + 1))
			var err error
			list[i], err = item.from(r, entry)
			if err != nil {
				return nil, r.refuse(fmt.Sprintf("[%d]", i+1), item.want, entry, err)
			}
		}
		return list, nil
	})
	t.choices = item.choices
	return t.Back(func(values []T) any {
		list := make([]any, len(values))
		for i, value := range values {
			list[i] = item.back(value)
		}
		return list
	})
}

// Named is an entry of a table whose names the script chooses.
type Named[T any] struct {
	Name  string
	Value T
}

// NamedOf is a table such as { x = …, y = … }, in the order written.
func NamedOf[T any](item Type[T]) Type[[]Named[T]] {
	want := "a table of name = value, each value " + item.want
	return NewType("table<string, "+item.lua+">", want, func(r *Registry, value glua.LValue) ([]Named[T], error) {
		table, ok := value.(*glua.LTable)
		if !ok {
			return nil, ErrMismatch
		}
		var entries []Named[T]
		for key, entry := range Pairs(table) {
			name, ok := key.(glua.LString)
			if !ok {
				return nil, ErrMismatch
			}
			converted, err := item.from(r, entry)
			if err != nil {
				return nil, r.refuse("."+string(name), item.want, entry, err)
			}
			entries = append(entries, Named[T]{string(name), converted})
		}
		return entries, nil
	})
}

// Instance is a live object of the class declared for T, or of one that inherits from it. name is the class's.
func Instance[T any](name string) Type[T] {
	return NewType(name, english.Article(name), func(r *Registry, value glua.LValue) (none T, _ error) {
		c, object := r.object(value)
		if c == nil {
			return none, ErrMismatch
		}
		converted, ok := as[T](c, object)
		if !ok {
			return none, ErrMismatch
		}
		if !c.isAlive(object) {
			return none, removedArgument{&argumentError{problem: " is " + english.Article(c.name) + " that was removed"}}
		}
		return converted, nil
	})
}

// Pairs ranges over a table without its metamethods: the list part, then the other keys in the order written.
func Pairs(table *glua.LTable) func(yield func(key, value glua.LValue) bool) {
	return func(yield func(key, value glua.LValue) bool) {
		for key, value := table.Next(glua.LNil); key != glua.LNil && yield(key, value); {
			key, value = table.Next(key)
		}
	}
}
