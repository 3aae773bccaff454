package vm

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// SpareKeys is by how many the removed keys that a table remembers may outnumber the keys that it has.
// A remembered key that is set again takes its old place in the order of pairs.
const SpareKeys = 32

// RawSet is Lua's rawset.
func RawSet(L *glua.LState, into *glua.LTable, key, value glua.LValue) {
	t := tableOf(into)
	if slot, inList := listSlot(key); inList {
		if slot < len(t.array) {
			t.array[slot] = value
		} else if value != glua.LNil {
			into.RawSetInt(slot+1, value)
		}
		if index := t.index(); index != nil {
			index.array.remove(slot)
		}
		return
	}
	if len(t.array) == glua.MaxArrayIndex-1 && key == glua.LNumber(glua.MaxArrayIndex) && value != glua.LNil {
		L.RaiseError("a list cannot be longer than %d items", len(t.array)) // or each t[#t + 1] would replace the last
	}
	known := len(t.keys)
	L.RawSet(into, key, value)
	// As in standard Lua, only a new key can cause a rehash, so clearing fields never disturbs a traversal.
	if len(t.keys) > known && len(t.k2i) > 2*(len(t.dict)+len(t.strdict))+SpareKeys {
		rehash(into, stateOf(L).loopKeys(into))
	} else if index := t.index(); index != nil && value != glua.LNil {
		index.keys.remove(t.k2i[key])
	}
}

// listSlot says whether a key belongs in a table's array, and where.
func listSlot(key glua.LValue) (slot int, inList bool) {
	x, _ := key.(glua.LNumber)
	return int(x) - 1, x >= 1 && x < glua.LNumber(glua.MaxArrayIndex) && x == glua.LNumber(int(x))
}

// rehash makes a table forget the keys that were removed from it, apart from those to keep.
func rehash(old *glua.LTable, keep []glua.LValue) {
	fresh := new(glua.LTable)
	for _, key := range tableOf(old).keys {
		if value := old.RawGetH(key); value != glua.LNil {
			fresh.RawSetH(key, value)
		} else if slices.Contains(keep, key) {
			fresh.RawSetH(key, glua.LTrue)
			fresh.RawSetH(key, glua.LNil)
		}
	}
	fresh.Metatable = old.Metatable
	tableOf(fresh).array = tableOf(old).array
	*old = *fresh
}

// loopKeys lists the keys that the for loops over a table have reached. A loop holds its function, table and key in adjacent registers.
func (s *state) loopKeys(t *glua.LTable) (keys []glua.LValue) {
	for ; s != nil && s.currentFrame != nil; s = s.Parent {
		top := s.currentFrame.LocalBase
		if fn := s.currentFrame.Fn; !fn.IsG {
			top += int(fn.Proto.NumUsedRegisters)
		}
		registers := s.reg.array[:min(top, len(s.reg.array))]
		for i := 2; i < len(registers); i++ {
			if _, isFunction := registers[i-2].(*glua.LFunction); isFunction && registers[i-1] == t {
				keys = append(keys, registers[i])
			}
		}
	}
	return keys
}

// Len is the length of a table's list. It drops the empty slots at the end, so that the next call need not cross them.
func Len(of *glua.LTable) int {
	const smallestShrunk = 1024
	t, length := tableOf(of), of.Len()
	if length < len(t.array) {
		t.array = t.array[:length]
		if cap(t.array) > 4*length+smallestShrunk {
			t.array = slices.Clone(t.array)
		}
	}
	return length
}

// Insert is table.insert, at a position from 1.
func Insert(L *glua.LState, t *glua.LTable, position int, value glua.LValue) {
	if position > Len(t) {
		RawSet(L, t, glua.LNumber(position), value)
		return
	}
	tableOf(t).invalidateListGaps()
	t.Insert(position, value)
}

// Remove is table.remove, at a position from 1 to Len.
func Remove(t *glua.LTable, position int) glua.LValue {
	if position < Len(t) {
		tableOf(t).invalidateListGaps()
	}
	return t.Remove(position)
}

// Clear empties a table, and makes it forget the order of its keys.
func Clear(t *glua.LTable) { *t = glua.LTable{Metatable: t.Metatable} }
