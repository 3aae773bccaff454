package vm

import (
	"math"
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
			t.reserve(slot + 1)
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
	if _, isText := key.(glua.LString); isText && t.strdict == nil {
		t.strdict = map[string]glua.LValue{} // The library's has room for 32, and so 64 slots in a random order.
	}
	known := len(t.keys)
	L.RawSet(into, key, value)
	// As in standard Lua, only a new key can cause a rehash, so clearing fields never disturbs a traversal.
	if len(t.keys) > known && t.hasTooManyKeys() {
		rehash(into, stateOf(L).loopKeys(into))
	} else if index := t.index(); index != nil && value != glua.LNil {
		index.keys.remove(t.k2i[key])
	}
}

// reserve makes room in the array. Doubling copies less than append does, which matters until the array is large.
func (t *table) reserve(length int) {
	const smallest, large = 4, 1 << 21
	if length > cap(t.array) && length < large {
		t.array = append(make([]glua.LValue, 0, max(length, smallest, 2*cap(t.array))), t.array...)
	}
}

func (t *table) hasTooManyKeys() bool { return len(t.k2i) > 2*(len(t.dict)+len(t.strdict))+SpareKeys }

// IsPlainStore reports whether RawSet can neither fail nor look at the interpreter's registers.
func IsPlainStore(into *glua.LTable, key glua.LValue) bool {
	if x, isNumber := key.(glua.LNumber); isNumber && (math.IsNaN(float64(x)) || x == glua.LNumber(glua.MaxArrayIndex)) {
		return false
	}
	return key != glua.LNil && !tableOf(into).hasTooManyKeys()
}

// SlotToSet is where to put a value that is not nil, or nil if that needs more than a store. It may lengthen the array by one.
func SlotToSet(in *glua.LTable, index int) *glua.LValue {
	t, i := tableOf(in), uint(index-1)
	switch {
	case i < uint(len(t.array)) && t.array[i] != glua.LNil:
	case i > uint(len(t.array)) || i == uint(cap(t.array)) || index >= glua.MaxArrayIndex || t.Metatable != glua.LNil || t.index() != nil:
		return nil
	case i == uint(len(t.array)):
		t.array = append(t.array, glua.LNil)
	}
	return &t.array[i]
}

// Replace stores a value that is not nil, if the table has the key already, and that is not in its array.
func Replace(in *glua.LTable, key, value glua.LValue) (done bool) {
	t := tableOf(in)
	if name, isName := key.(glua.LString); isName {
		if _, done = t.strdict[string(name)]; done {
			t.strdict[string(name)] = value
		}
	} else if _, done = t.dict[key]; done {
		t.dict[key] = value
	}
	return done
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
