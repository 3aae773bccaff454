package lower

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// words is the layout of an interface value.
type words struct{ kind, data unsafe.Pointer }

func wordsOf[T any](value *T) *words { return (*words)(unsafe.Pointer(value)) }

var (
	zero, someNil = glua.LValue(glua.LNumber(0)), glua.LNil
	numberType    = wordsOf(&zero).kind
)

// numberBoxes allocates the floats that Lua's numbers point to, a page at a time.
//
// Compiled code copies a number and never its box. So until other code runs, a box that it made belongs to one slot,
// and a store there can reuse it. That spares the collector nearly all the work of a loop over a few variables.
type numberBoxes struct {
	owned      unsafe.Pointer // the first such box
	used, room uintptr        // in bytes from there
}

// pageBoxes is small, because one live box keeps its whole page.
const pageBoxes, boxSize = 64, 8

func (n *numberBoxes) allocate(x float64) unsafe.Pointer {
	if n.used == n.room {
		*n = numberBoxes{owned: unsafe.Pointer(new([pageBoxes]float64)), room: pageBoxes * boxSize}
	}
	box := unsafe.Add(n.owned, n.used)
	n.used += boxSize
	*(*float64)(box) = x
	return box
}

func (n *numberBoxes) box(x float64) (value glua.LValue) {
	*wordsOf(&value) = words{numberType, n.allocate(x)}
	return value
}

func (n *numberBoxes) store(slot *glua.LValue, x float64) {
	if old := wordsOf(slot).data; uintptr(old)-uintptr(n.owned) < n.used {
		*(*float64)(old) = x
		return
	}
	*wordsOf(slot) = words{numberType, n.allocate(x)}
}

// share gives up the boxes made so far, so that none is overwritten. It must precede any code that may copy a box.
func (n *numberBoxes) share() {
	if n.used == n.room {
		*n = numberBoxes{}
		return
	}
	*n = numberBoxes{owned: unsafe.Add(n.owned, n.used), room: n.room - n.used}
}
