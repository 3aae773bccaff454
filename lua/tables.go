package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// RawSet is Lua's rawset. Go code must use it for a table that a script may have walked through:
// next remembers which slots are empty, and would miss an entry that the table's own methods put in one.
func RawSet(L *glua.LState, table *glua.LTable, key, value glua.LValue) {
	vm.RawSet(L, table, key, value)
}

// ClearTable empties a table, so that pairs gives the keys that are then set in the order of their setting.
func ClearTable(table *glua.LTable) { vm.Clear(table) }
