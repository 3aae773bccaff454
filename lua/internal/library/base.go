package library

import (
	"io"
	"runtime"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
	"github.com/simsh/simsh/lua/internal/vm"
)

// Base holds the global functions, apart from those that load code or handle errors.
func Base(L *glua.LState, stdout io.Writer) Functions {
	nextFunction, ipairsFunction := L.NewFunction(next), L.NewFunction(ipairsNext)
	return Functions{
		"collectgarbage": collectGarbage,
		"ipairs":         func(L *glua.LState) int { return iterate(L, "__ipairs", ipairsFunction, glua.LNumber(0)) },
		"next":           next,
		"pairs": func(L *glua.LState) int {
			if _, ok := L.Get(1).(*glua.LUserData); ok {
				return iterate(L, "__pairs", ipairsFunction, glua.LNumber(0))
			}
			return iterate(L, "__pairs", nextFunction, glua.LNil)
		},
		"print": func(L *glua.LState) int {
			parts := make([]string, L.GetTop())
			for i := range parts {
				parts[i] = ToString(L, L.Get(i+1))
			}
			_, err := io.WriteString(stdout, strings.Join(parts, "\t")+"\n")
			check(L, err)
			return 0
		},
		"rawset": func(L *glua.LState) int {
			vm.RawSet(L, L.CheckTable(1), L.CheckAny(2), L.CheckAny(3))
			return Return(L, L.Get(1))
		},
		"setmetatable": setMetatable,
		"tonumber":     toNumber,
		"tostring":     func(L *glua.LState) int { return returnText(L, ToString(L, L.CheckAny(1))) },
		"unpack":       unpack,
	}
}

func iterate(L *glua.LState, event string, step, start glua.LValue) int {
	if method := L.GetMetaField(L.Get(1), event); method != glua.LNil {
		L.Push(method)
		L.Push(L.Get(1))
		L.Call(1, 3)
		return 3
	}
	return Return(L, step, checkList(L).LValue, start)
}

func ipairsNext(L *glua.LState) int {
	items, i := checkList(L), Integer(L, 2)+1
	if items.table == nil && i > L.ObjLen(items.LValue) { // Reading past the end may be an error.
		return 0
	}
	if v := items.get(L, i); v != glua.LNil {
		return Return(L, glua.LNumber(i), v)
	}
	return 0
}

func next(L *glua.LState) int {
	following, value, ok := vm.Next(L.CheckTable(1), L.Get(2))
	if !ok {
		L.RaiseError("invalid key to 'next': it is not in the table. A loop that walks through a table must not add keys to it")
	}
	if following == glua.LNil {
		return Return(L, glua.LNil)
	}
	return Return(L, following, value)
}

func setMetatable(L *glua.LState) int {
	table := L.CheckTable(1)
	if metatable := L.CheckAny(2); metatable != glua.LNil && metatable.Type() != glua.LTTable {
		L.ArgError(2, "nil or table expected")
	}
	if L.GetMetaField(table, "__metatable") != glua.LNil {
		L.RaiseError("cannot change a protected metatable")
	}
	table.Metatable = L.Get(2)
	return Return(L, table)
}

func toNumber(L *glua.LState) int {
	base := OptionalInteger(L, 2, 10)
	if base == 10 {
		if x, ok := AsNumber(L.CheckAny(1)); ok {
			return returnNumber(L, x)
		}
		return Return(L, glua.LNil)
	}
	if base < 2 || base > 36 {
		L.ArgError(2, "base out of range")
	}
	digits, negative := strings.CutPrefix(strings.ToLower(strings.Trim(Text(L, 1), number.Space)), "-")
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case err != nil:
		return Return(L, glua.LNil)
	case negative:
		return returnNumber(L, -float64(n))
	}
	return returnNumber(L, float64(n))
}

func collectGarbage(L *glua.LState) int {
	switch option := OptionalText(L, 1, "collect"); option {
	case "count":
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return returnNumber(L, float64(memory.HeapAlloc)/1024)
	case "collect":
		runtime.GC()
	case "step":
		return Return(L, glua.LTrue)
	case "stop", "restart", "setpause", "setstepmul":
	default:
		L.ArgError(1, "invalid option '"+option+"'")
	}
	return returnNumber(L, 0)
}
