package library

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// Table is the table library. The original takes a list's length from its
// storage, which still counts the items that were set to nil.
func Table(interpreter *vm.Interpreter) Functions {
	return Functions{
		"concat": concat,
		"getn":   func(L *glua.LState) int { return returnNumber(L, checkList(L).length(L)) },
		"insert": insert,
		"maxn":   maxN,
		"remove": remove,
		"sort":   func(L *glua.LState) int { return sortList(L, interpreter) },
		"unpack": unpack,
	}
}

// A list is a table, read raw, or a userdata with __len and __index.
type list struct {
	glua.LValue
	table *glua.LTable
}

// checkList reads the first argument.
func checkList(L *glua.LState) list {
	if object, ok := L.Get(1).(*glua.LUserData); ok && L.GetMetaField(object, "__len") != glua.LNil {
		return list{LValue: object}
	}
	table := L.CheckTable(1)
	return list{table, table}
}

func (l list) length(L *glua.LState) int {
	if l.table != nil {
		return vm.Len(l.table)
	}
	return L.ObjLen(l.LValue)
}

func (l list) get(L *glua.LState, i int) glua.LValue {
	switch {
	case l.table == nil:
		return L.GetTable(l.LValue, glua.LNumber(i))
	case i < 1 || i >= glua.MaxArrayIndex: // RawGetInt does not look there.
		return l.table.RawGetH(glua.LNumber(i))
	}
	return l.table.RawGetInt(i)
}

func unpack(L *glua.LState) int {
	const maxResults = 250000
	items := checkList(L)
	first, last := OptionalInteger(L, 2, 1), OptionalInteger(L, 3, items.length(L))
	if last-first >= maxResults {
		L.RaiseError("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		L.Push(items.get(L, i))
	}
	return max(last-first+1, 0)
}

func concat(L *glua.LState) int {
	items := checkList(L)
	separator := OptionalText(L, 2, "")
	first, last := OptionalInteger(L, 3, 1), OptionalInteger(L, 4, items.length(L))
	var joined strings.Builder
	for i := first; i <= last; i++ {
		item := items.get(L, i)
		text, ok := AsText(item)
		if !ok {
			L.RaiseError("invalid value (%s) at index %d in table for 'concat'", TypeName(item), i)
		}
		CheckLength(L, float64(joined.Len()+len(text)))
		joined.WriteString(text)
		if i < last {
			joined.WriteString(separator)
		}
	}
	return returnText(L, joined.String())
}

func insert(L *glua.LState) int {
	table := L.CheckTable(1)
	switch L.GetTop() {
	case 2:
		vm.Insert(L, table, vm.Len(table)+1, L.Get(2))
	case 3:
		position := Integer(L, 2)
		if position < 1 {
			L.ArgError(2, "position out of bounds; lists start at 1")
		}
		vm.Insert(L, table, position, L.Get(3))
	default:
		L.RaiseError("wrong number of arguments to 'insert'")
	}
	return 0
}

func remove(L *glua.LState) int {
	table := L.CheckTable(1)
	length := vm.Len(table)
	position := OptionalInteger(L, 2, length)
	if position < 1 || position > length {
		return 0
	}
	return Return(L, vm.Remove(table, position))
}

func maxN(L *glua.LState) int {
	var largest glua.LNumber
	L.CheckTable(1).ForEach(func(key, _ glua.LValue) {
		if x, ok := key.(glua.LNumber); ok {
			largest = max(largest, x)
		}
	})
	return Return(L, largest)
}

// sortList works on a copy, so an error leaves the list as it was.
func sortList(L *glua.LState, interpreter *vm.Interpreter) int {
	table := L.CheckTable(1)
	before := L.OptFunction(2, nil)
	items := slices.Clone(vm.Array(table)[:vm.Len(table)])
	ctx, compared := contextOf(L), 0
	var compiled func(a, b glua.LValue) (isBefore, ok bool)
	isBefore := func(a, b glua.LValue) bool {
		if before == nil {
			return L.LessThan(a, b)
		}
		if compiled != nil {
			if isBefore, ok := compiled(a, b); ok {
				return isBefore
			}
			compiled = nil
		}
		return glua.LVAsBool(call(L, before, a, b))
	}
	slices.SortFunc(items, func(a, b glua.LValue) int {
		const pollInterval = 1 << 10
		if compared%pollInterval == 0 {
			check(L, ctx.Err())
		}
		if compared == int(interpreter.Threshold) && before != nil && !before.IsG && interpreter.Comparator != nil {
			compiled = interpreter.Comparator(before)
		}
		compared++
		if isBefore(a, b) {
			return -1
		}
		return 0 // The sort asks only whether it is negative.
	})
	for i, item := range items {
		vm.RawSet(L, table, glua.LNumber(i+1), item)
	}
	return 0
}
