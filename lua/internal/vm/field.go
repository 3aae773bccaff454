package vm

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// A table keeps its fields in a Go map, and one lookup takes as long as a dozen instructions of standard Lua.
// So compiled code goes straight to the slot where it last found a key, and checks that the key is still there.

// These types have the layouts of the runtime's map, in internal/runtime/maps, if knowsMapLayout.
type (
	mapHeader struct {
		_         uint64
		_         uintptr
		directory unsafe.Pointer // the one group of a small map, and otherwise a list of *mapTable
		tables    int
	}
	mapTable struct {
		_         [4]uint16
		_         int
		groups    unsafe.Pointer
		lastGroup uint64
	}
	mapGroup struct {
		_     uint64
		slots [GroupSlots]mapSlot
	}
	// mapSlot is all zeros when it is free.
	mapSlot struct {
		key   string
		value glua.LValue
	}
)

// The layout of a map, for machine code.
const (
	MapDirectory   = int32(unsafe.Offsetof(mapHeader{}.directory))
	MapTables      = int32(unsafe.Offsetof(mapHeader{}.tables))
	TableGroups    = int32(unsafe.Offsetof(mapTable{}.groups))
	TableLastGroup = int32(unsafe.Offsetof(mapTable{}.lastGroup))
	SlotValue      = int32(unsafe.Offsetof(mapSlot{}.value))
	GroupSlots     = 8
)

// SlotOffset is where a slot lies, counted through all the groups.
func SlotOffset(slot int) int32 {
	within := unsafe.Offsetof(mapGroup{}.slots) + uintptr(slot%GroupSlots)*unsafe.Sizeof(mapSlot{})
	return int32(uintptr(slot/GroupSlots)*unsafe.Sizeof(mapGroup{}) + within)
}

// Finding is the result of looking for a field.
type Finding uint8

// A small map has one group.
const (
	NotKnown Finding = iota
	InSmallMap
	InLargeMap
	NotInSmallMap
)

func foundIn(isSmall bool) Finding {
	if isSmall {
		return InSmallMap
	}
	return InLargeMap
}

// Field is an inline cache for one key.
type Field struct {
	Key     string
	Finding Finding
	Slot    int // in the map's first table
	misses  uint8
}

// groups is those of the first table of a table's map.
func (t *table) groups() (groups []mapGroup, isSmall bool) {
	header := *(**mapHeader)(unsafe.Pointer(&t.strdict))
	switch {
	case header == nil || header.directory == nil:
		return nil, true
	case header.tables == 0:
		return unsafe.Slice((*mapGroup)(header.directory), 1), true
	}
	first := *(**mapTable)(header.directory)
	return unsafe.Slice((*mapGroup)(first.groups), first.lastGroup+1), false
}

func isSameText(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}

// Find gives the field's slot, or nil if it is not found quickly, which may be because the table has no such field.
// With learn it updates the cache, and must be the only user of the table.
func (f *Field) Find(in *glua.LTable, learn bool) (value *glua.LValue, isAbsent bool) {
	if !knowsMapLayout || f.Key == "" {
		return nil, false
	}
	groups, isSmall := tableOf(in).groups()
	if group := f.Slot / GroupSlots; group < len(groups) && f.Finding == foundIn(isSmall) {
		if slot := &groups[group].slots[f.Slot%GroupSlots]; isSameText(slot.key, f.Key) {
			return &slot.value, false
		}
	}
	const quickToScan = 2 // groups
	if len(groups) > quickToScan {
		if !learn {
			return nil, false
		}
		f.misses++
		if isPowerOfTwo := f.misses&(f.misses-1) == 0; !isPowerOfTwo { // so that scans take a small share of the time
			return nil, false
		}
	}
	return f.scan(groups, isSmall, learn)
}

func (f *Field) scan(groups []mapGroup, isSmall, learn bool) (value *glua.LValue, isAbsent bool) {
	for g := range groups {
		for s := range groups[g].slots {
			slot := &groups[g].slots[s]
			if slot.key != f.Key {
				continue
			}
			if learn {
				slot.key = f.Key // so that a comparison of addresses will do
				f.Slot = g*GroupSlots + s
				f.Finding = foundIn(isSmall)
			}
			return &slot.value, false
		}
	}
	if learn && isSmall {
		f.Finding = NotInSmallMap
	}
	return nil, isSmall
}

// FindNumber is Find for a number that has no place in the array, such as 0. It is quick if the table has few such keys.
func FindNumber(in *glua.LTable, key float64) (value *glua.LValue, isAbsent bool) {
	if !knowsMapLayout || key >= 1 {
		return nil, false
	}
	header := *(**mapHeader)(unsafe.Pointer(&tableOf(in).dict))
	switch {
	case header == nil || header.directory == nil:
		return nil, true
	case header.tables > 0:
		return nil, false
	}
	group := (*mapGroup)(header.directory)
	for i := range group.slots {
		slot := &group.slots[i]
		if x, isNumber := (*(*glua.LValue)(unsafe.Pointer(&slot.key))).(glua.LNumber); isNumber && float64(x) == key {
			return &slot.value, false
		}
	}
	return nil, true
}
