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

// A Step is Go code among the instructions. False hands the item to the interpreter.
type Step func(*Machine) bool

// Machine is the registers of one thread.
type Machine struct {
	// Item counts the calls of a batch from 0, and Worker the threads.
	Item, Worker int
	// Shared is true while other threads run too. Nothing that they can see may then be written.
	Shared bool

	numbers       []float64
	refs          []any
	fetched       [maxResults]glua.LValue // values whose type is about to be tested
	scratch       []any
	used          int // of scratch
	pollCountdown int // turns of loops until the next poll

	stream *rand.PCG
	before rand.PCG // the stream before this item's first draw
	drew   bool

	_ [64]byte // keeps two threads' machines off one cache line
}

// maxResults is how many values a call of a boxed function may give.
const maxResults = 4

// Number is the content of a register.
func (m *Machine) Number(r Number) *float64 { return &m.numbers[r] }

// Vec is the content of a register.
func (m *Machine) Vec(r Vec) *Vector { return (*Vector)(unsafe.Pointer(&m.numbers[r])) }

// Ref is the content of a register.
func (m *Machine) Ref(r Ref) *any { return &m.refs[r] }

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

// random is the model's stream, of which the draws are taken back if the item is not finished.
func (m *Machine) random() *rand.PCG {
	if !m.drew {
		m.before = *m.stream
		m.drew = true
	}
	return m.stream
}

type opcode uint8

const (
	opMove opcode = iota // a = b
	opAdd                // a = b + c
	opSubtract
	opMultiply
	opDivide
	opNegate
	opMoveVec
	opAddVec
	opSubtractVec
	opMultiplyVec // by a number
	opDivideVec
	opNegateVec
	opPack // a = vec(b, c, yes)
	opMoveRef
	opStep

	opLess // go to yes if a < b, else to no
	opAtMost
	opEqual
	opWithin // a has not passed the limit b, going in steps of c
	opTest   // go to yes if the step returns true, else to no
	opJump
	opLoop // a jump that may close a loop

	opRequireSerial // stops a shared machine
	opStub          // code that is yet to be translated
	opStop          // code that is the interpreter's
	opFinish        // the end of the item
)

type instruction struct {
	op      opcode
	a, b, c int32
	yes, no int32
	step    Step
}

const instructionSize = unsafe.Sizeof(instruction{})

// clearNegativeZero makes −0 into 0, as the interpreter does with the result of each operator on two numbers.
func clearNegativeZero(x float64) float64 { return float64(x) + 0 }

// pollInterval is how many turns of a loop pass between two looks for an interrupt. One turn may sum a whole grid.
const pollInterval = 64

// run goes from pc to an instruction that it cannot pass, and returns its place. That may be a loop that is due for a poll.
func (m *Machine) run(code []instruction, pc int32) int32 {
	// The translator gives out the registers and the jumps, so bounds checks could never fail, and they would take a third of the time.
	base := unsafe.Pointer(unsafe.SliceData(m.numbers))
	n := func(r int32) *float64 { return (*float64)(unsafe.Add(base, 8*int(r))) }
	v := func(r int32) *Vector { return (*Vector)(unsafe.Add(base, 8*int(r))) }
	first := unsafe.Pointer(unsafe.SliceData(code))
	at := func(pc int32) *instruction { return (*instruction)(unsafe.Add(first, uintptr(pc)*instructionSize)) }
	place := func(in *instruction) int32 {
		return int32((uintptr(unsafe.Pointer(in)) - uintptr(first)) / instructionSize)
	}
	m.pollCountdown = pollInterval
	for in := &code[pc]; ; {
		switch in.op {
		case opMove:
			*n(in.a) = *n(in.b)
		case opAdd:
			*n(in.a) = clearNegativeZero(*n(in.b) + *n(in.c))
		case opSubtract:
			*n(in.a) = clearNegativeZero(*n(in.b) - *n(in.c))
		case opMultiply:
			*n(in.a) = clearNegativeZero(*n(in.b) * *n(in.c))
		case opDivide:
			*n(in.a) = clearNegativeZero(*n(in.b) / *n(in.c))
		case opNegate:
			*n(in.a) = -*n(in.b)
		case opMoveVec:
			a, b := v(in.a), v(in.b)
			a.X, a.Y, a.Z = b.X, b.Y, b.Z
		case opAddVec:
			a, b, c := v(in.a), v(in.b), v(in.c)
			a.X, a.Y, a.Z = b.X+c.X, b.Y+c.Y, b.Z+c.Z
		case opSubtractVec:
			a, b, c := v(in.a), v(in.b), v(in.c)
			a.X, a.Y, a.Z = b.X-c.X, b.Y-c.Y, b.Z-c.Z
		case opMultiplyVec:
			a, b, c := v(in.a), v(in.b), *n(in.c)
			a.X, a.Y, a.Z = b.X*c, b.Y*c, b.Z*c
		case opDivideVec:
			a, b, c := v(in.a), v(in.b), *n(in.c)
			a.X, a.Y, a.Z = b.X/c, b.Y/c, b.Z/c
		case opNegateVec:
			a, b := v(in.a), v(in.b)
			a.X, a.Y, a.Z = -b.X, -b.Y, -b.Z
		case opPack:
			a := v(in.a)
			a.X, a.Y, a.Z = *n(in.b), *n(in.c), *n(in.yes)
		case opMoveRef:
			m.refs[in.a] = m.refs[in.b]
		case opStep:
			if !in.step(m) {
				return place(in)
			}
		case opLess:
			if *n(in.a) < *n(in.b) {
				in = at(in.yes)
			} else {
				in = at(in.no)
			}
			continue
		case opAtMost:
			if *n(in.a) <= *n(in.b) {
				in = at(in.yes)
			} else {
				in = at(in.no)
			}
			continue
		case opEqual:
			if *n(in.a) == *n(in.b) {
				in = at(in.yes)
			} else {
				in = at(in.no)
			}
			continue
		case opWithin:
			i, limit, step := *n(in.a), *n(in.b), *n(in.c)
			if step > 0 && i <= limit || step <= 0 && i >= limit {
				in = at(in.yes)
			} else {
				in = at(in.no)
			}
			continue
		case opTest:
			if in.step(m) {
				in = at(in.yes)
			} else {
				in = at(in.no)
			}
			continue
		case opJump:
			in = at(in.yes)
			continue
		case opLoop:
			m.pollCountdown--
			if m.pollCountdown == 0 {
				return place(in)
			}
			in = at(in.yes)
			continue
		case opRequireSerial:
			if m.Shared {
				return place(in)
			}
		default:
			return place(in)
		}
		in = (*instruction)(unsafe.Add(unsafe.Pointer(in), instructionSize)) // Every path ends in one of the cases above that do not get here.
	}
}
