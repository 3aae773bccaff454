package lua

import (
	"iter"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/number"
	"github.com/simsh/simsh/lua/internal/vm"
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

// RawSet is Lua's rawset. Go code must use it for a table that a script may have walked through:
// next remembers which slots are empty, and would miss an entry that the table's own methods put in one.
func RawSet(L *glua.LState, table *glua.LTable, key, value glua.LValue) {
	vm.RawSet(L, table, key, value)
}

// ClearTable empties a table, so that pairs gives the keys that are then set in the order of their setting.
func ClearTable(table *glua.LTable) { vm.Clear(table) }

// IndexChain gives the tables in which a field of a value is sought: itself, and those that __index leads to. It runs no script code.
func (h *Host) IndexChain(v glua.LValue) iter.Seq[*glua.LTable] {
	const maxLength = 16 // The chain can be a cycle.
	return func(yield func(*glua.LTable) bool) {
		for link, length := v, 0; link != nil && link != glua.LNil && length < maxLength; length++ {
			if table, isTable := link.(*glua.LTable); isTable && !yield(table) {
				return
			}
			link = h.main.GetMetaField(link, "__index")
		}
	}
}

// keys lists the names in a value and in the tables that it inherits from.
func (h *Host) keys(v glua.LValue) (names []string) {
	for table := range h.IndexChain(v) {
		table.ForEach(func(key, _ glua.LValue) {
			if name, ok := key.(glua.LString); ok {
				names = append(names, string(name))
			}
		})
	}
	return names
}
