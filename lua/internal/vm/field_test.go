package vm

import (
	"fmt"
	"math/rand/v2"
	"testing"

	glua "github.com/yuin/gopher-lua"
)

func TestInlineCachesAgreeWithTheMaps(t *testing.T) {
	if !knowsMapLayout {
		t.Skip("this version of Go has no inline caches")
	}
	L, random := glua.NewState(), rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 8, 14, 100, 3000} {
		table, fields, found := L.NewTable(), make([]Field, size), 0
		for i := range fields {
			fields[i].Key = fmt.Sprint("key", i)
		}
		for turn := range 20000 {
			i, value := random.IntN(size), glua.LValue(glua.LNumber(turn))
			if random.IntN(4) == 0 {
				value = glua.LNil
			}
			RawSet(L, table, glua.LString(fmt.Sprint("key", i)), value)
			RawSet(L, table, glua.LNumber(-i), value)

			i = random.IntN(size)
			check := func(slot *glua.LValue, isAbsent bool, want glua.LValue) {
				if slot != nil && *slot != want || isAbsent && want != glua.LNil {
					t.Fatalf("size %d, turn %d: got the slot %v, and absent %v, for %v", size, turn, slot, isAbsent, want)
				}
				if slot != nil {
					found++
				}
			}
			slot, isAbsent := fields[i].Find(table, true)
			check(slot, isAbsent, table.RawGetString(fields[i].Key))
			slot, isAbsent = FindNumber(table, float64(-i))
			check(slot, isAbsent, table.RawGet(glua.LNumber(-i)))
		}
		if found < 100 {
			t.Errorf("size %d: only %d slots were found", size, found)
		}
	}
}

func TestTablesOfOneTemplateAreIndependent(t *testing.T) {
	L, template := glua.NewState(), NewTemplate([]string{"x", "y"})
	var tables [2]*glua.LTable
	for i := range tables {
		tables[i] = template.New(0)
		template.Set(tables[i], 0, glua.LNumber(i))
		template.Set(tables[i], 1, glua.LTrue)
	}
	RawSet(L, tables[0], glua.LString("a"), glua.LTrue)
	RawSet(L, tables[1], glua.LString("b"), glua.LTrue)
	for i, want := range []string{"x=0 y=true a=true ", "x=1 y=true b=true "} {
		got := ""
		for key, value := tables[i].Next(glua.LNil); key != glua.LNil; key, value = tables[i].Next(key) {
			got += key.String() + "=" + value.String() + " "
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
