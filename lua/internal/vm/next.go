package vm

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// maxGap is how many empty slots in a row Next crosses before it gives the table a gapIndex.
const maxGap = 32

// A gapIndex holds the slots of a table that Next has found empty, and that no store has filled since.
// A table has no field for it, so it poses as the first of the keys: the library takes it for a removed one.
type gapIndex struct{ array, keys bitset }

func (*gapIndex) String() string        { return "gap index" }
func (*gapIndex) Type() glua.LValueType { return glua.LTUserData }

func (t *table) index() *gapIndex {
	if len(t.keys) == 0 {
		return nil
	}
	index, _ := t.keys[0].(*gapIndex)
	return index
}

func (t *table) addIndex() {
	t.keys = slices.Insert(t.keys, 0, glua.LValue(new(gapIndex)))
	if t.k2i == nil { // The library makes it only with keys.
		t.k2i = map[glua.LValue]int{}
	}
	for key := range t.k2i {
		t.k2i[key]++
	}
}

// invalidateListGaps is for when the items of the list move.
func (t *table) invalidateListGaps() {
	if index := t.index(); index != nil {
		index.array = bitset{}
	}
}

// Next is Lua's next. It reports false for a key that the table does not know.
func Next(in *glua.LTable, key glua.LValue) (following, value glua.LValue, ok bool) {
	return new(Cursor).Next(in, key)
}

// A Cursor remembers where among a table's keys it last stopped, which usually spares it looking that key up.
type Cursor struct{ place int }

// Next is the function of that name.
func (c *Cursor) Next(in *glua.LTable, key glua.LValue) (following, value glua.LValue, ok bool) {
	t := tableOf(in)
	var arrayGaps, keyGaps *bitset
	if index := t.index(); index != nil {
		arrayGaps, keyGaps = &index.array, &index.keys
	}
	firstSlot, firstKey := 0, 0
	if slot, inList := listSlot(key); inList {
		firstSlot = slot + 1
	} else if key != glua.LNil {
		place, known := c.place, c.place < len(t.keys) && t.keys[c.place] == key
		if !known {
			place, known = t.k2i[key]
		}
		if !known {
			return glua.LNil, glua.LNil, false
		}
		firstSlot, firstKey = len(t.array), place+1
	}

	for i := arrayGaps.firstAbsent(firstSlot); i < len(t.array); i = arrayGaps.firstAbsent(i + 1) {
		if t.array[i] != glua.LNil {
			return glua.LNumber(i + 1), t.array[i], true
		}
		if arrayGaps != nil {
			arrayGaps.add(i)
		} else if i > firstSlot+maxGap {
			t.addIndex()
			return Next(in, key)
		}
	}
	for i := keyGaps.firstAbsent(firstKey); i < len(t.keys); i = keyGaps.firstAbsent(i + 1) {
		if value := in.RawGetH(t.keys[i]); value != glua.LNil {
			c.place = i
			return t.keys[i], value, true
		}
		if keyGaps != nil {
			keyGaps.add(i)
		} else if i > firstKey+maxGap {
			t.addIndex()
			return Next(in, key)
		}
	}
	return glua.LNil, glua.LNil, true
}
