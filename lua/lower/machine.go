package lower

import (
	"math/rand/v2"
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// Vector is the numbers of a vec.
type Vector = struct{ X, Y, Z float64 }

// The registers of a Machine.
type (
	// Number holds a float64.
	Number int32
	// Vec holds a Vector, in three adjacent Numbers.
	Vec int32
	// Ref holds anything else.
	Ref int32
)

// A Step is Go code among the instructions. False hands over to the interpreter, and must come before any side effect.
type Step func(*Machine) bool

// handOver is the Step that always leaves the work to the interpreter.
func handOver(*Machine) bool { return false }

// Machine is the registers of one thread.
type Machine struct {
	numbers   []float64
	refs      []any
	slot      *glua.LValue // the value that is being read or written
	registers *glua.LValue // the first of the interpreter's frame
	countdown int          // turns of loops until the next poll
	boxes     numberBoxes

	// Item counts the calls of a batch from 0, and Worker the threads.
	Item, Worker int
	// Shared is true while other threads run too. Nothing that they can see may then be written.
	Shared bool

	// The calls up to spanEnd share their columns, in which the present one is number index. The machine goes on to the next until last.
	columns              [][]float64
	index, last, spanEnd int
	vectors              []float64 // for a kernel

	fetched      [maxResults]glua.LValue // results whose type is about to be tested
	found        glua.LValue             // stands in for a slot that could not be pointed at
	cacheChanged bool                    // an inline cache has changed
	calls        callStack
	scratch      []any
	used         int // of scratch

	stream *rand.PCG
	before rand.PCG // the stream before this item, so that its draws can be taken back

	_ [64]byte // keeps two threads' machines off one cache line
}

// maxResults is how many values a call may give if it is not inlined.
const maxResults = 4

// Number is the content of a register.
func (m *Machine) Number(r Number) *float64 { return &m.numbers[r] }

// Vec is the content of a register.
func (m *Machine) Vec(r Vec) *Vector { return (*Vector)(unsafe.Pointer(&m.numbers[r])) }

// Ref is the content of a register.
func (m *Machine) Ref(r Ref) *any { return &m.refs[r] }

func (m *Machine) table(r int32) *glua.LTable { return m.refs[r].(*glua.LTable) }

func (m *Machine) function(r int32) *glua.LFunction { return m.refs[r].(*glua.LFunction) }

func (m *Machine) beginItem() {
	m.used = 0
	m.countdown = pollInterval
}

// point makes the slot a copy of a value.
func (m *Machine) point(value glua.LValue) {
	m.found = value
	m.slot = &m.found
}

// Scratch is a T that is the caller's until the item ends. It may hold what an earlier item left.
func Scratch[T any](m *Machine) *T {
	const maxKept = 64 // so that a loop which makes lists runs in bounded memory
	if m.used == maxKept {
		return new(T)
	}
	if m.used == len(m.scratch) {
		m.scratch = append(m.scratch, nil)
	}
	object, ok := m.scratch[m.used].(*T)
	if !ok {
		object = new(T)
		m.scratch[m.used] = object
	}
	m.used++
	return object
}
