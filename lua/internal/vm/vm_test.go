package vm

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	glua "github.com/yuin/gopher-lua"
)

func TestLayoutsMatchTheLibrary(t *testing.T) {
	reg, _ := reflect.TypeFor[glua.LState]().FieldByName("reg")
	for ours, theirs := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[table]():    reflect.TypeFor[glua.LTable](),
		reflect.TypeFor[state]():    reflect.TypeFor[glua.LState](),
		reflect.TypeFor[registry](): reg.Type.Elem(),
		reflect.TypeFor[upvalue]():  reflect.TypeFor[glua.Upvalue](),
	} {
		for i := range ours.NumField() {
			if a, b := theirs.Field(i), ours.Field(i); a.Name != b.Name || a.Offset != b.Offset || a.Type.Size() != b.Type.Size() {
				t.Errorf("field %d of %v is %s %s, not %s %s", i, theirs, a.Name, a.Type, b.Name, b.Type)
			}
		}
	}
}

func TestChurnKeepsATableSmall(t *testing.T) {
	L := glua.NewState()
	for _, source := range []string{
		`for i = 1, 1e4 do t["k" .. i] = i t["k" .. i - 10] = nil end`,
		`local function set(k, v) t[k] = v end for i = 1, 1e4 do set(i + 0.5, i) set(i - 9.5) end`,
		`local last = 0 for i = 1, 1e4 do local k = {} t[k] = i t[last] = nil last = k end`,
		`local proxy = setmetatable({}, {__newindex = t}) for i = 1, 1e4 do proxy[-i] = i proxy[10 - i] = nil end`,
		`for i = 1, 1e4 do t[-i] = i end for k in pairs(t) do t[k] = nil end t.x = 1`,
		`for i = 1, 1e4 do t[i] = i end for i = 1, 1e4 do t[i] = nil end t[#t + 1] = 1`,
	} {
		if err := L.DoString("t = {} " + source); err != nil {
			t.Fatal(err)
		}
		if got := tableOf(L.GetGlobal("t").(*glua.LTable)); len(got.keys)+len(got.k2i)+cap(got.array) > 120 {
			t.Errorf("%s: the table has %d keys and %d slots", source, len(got.keys), cap(got.array))
		}
	}
}

func TestNextCrossesAGapOnlyOnce(t *testing.T) {
	const size = 10000
	L, drained := glua.NewState(), new(glua.LTable)
	for i := 1; i <= size; i++ {
		RawSet(L, drained, glua.LNumber(i), glua.LTrue)
		RawSet(L, drained, glua.LNumber(-i), glua.LTrue)
	}
	for range 2 * size {
		key, _, _ := Next(drained, glua.LNil)
		RawSet(L, drained, key, glua.LNil)
	}
	if key, _, _ := Next(drained, glua.LNil); key != glua.LNil {
		t.Errorf("%v is left", key)
	}
	if index := tableOf(drained).index(); index.array.firstAbsent(0) != size || index.keys.firstAbsent(0) != size+1 {
		t.Errorf("Next would start at slots %d and %d", index.array.firstAbsent(0), index.keys.firstAbsent(0))
	}
}

// The library's Next looks at every slot, so it is the oracle.
func TestNextAgreesWithTheLibrary(t *testing.T) {
	L, r := glua.NewState(), rand.New(rand.NewPCG(1, 2))
	for range 30 {
		changed, want := new(glua.LTable), map[glua.LValue]glua.LValue{}
		for range 100 {
			first, text, value := r.IntN(400), r.IntN(2) == 0, []glua.LValue{glua.LNil, glua.LTrue}[r.IntN(2)]
			for i := range r.IntN(1 << r.IntN(10)) {
				key := glua.LValue(glua.LNumber(first + i))
				if text {
					key = glua.LString(fmt.Sprint(key))
					want[key] = value
				}
				RawSet(L, changed, key, value)
			}
			switch position := 1 + r.IntN(400); r.IntN(8) {
			case 0:
				Insert(L, changed, position, glua.LTrue)
			case 1:
				if position <= Len(changed) {
					Remove(changed, position)
				}
			}
			for key := glua.LNil; ; {
				theirs, _ := changed.Next(key)
				ours, _, ok := Next(changed, key)
				if !ok || ours != theirs {
					t.Fatalf("after %v comes %v, want %v", key, ours, theirs)
				}
				if ours == glua.LNil {
					break
				}
				key = ours
			}
		}
		for key, value := range want {
			if got := changed.RawGet(key); got != value {
				t.Fatalf("%v is %v, want %v", key, got, value)
			}
		}
	}
}
