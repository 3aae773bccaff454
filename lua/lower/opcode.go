package lower

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// An opcode is carried out by [Machine.interpret], which defines it, and made into machine code by [assembly.instruction].
// The groups below are told apart by their ranges, so a new opcode goes inside its group.
type opcode uint8

// Operations on numbers and vecs: a = b op c. Lua's own operators make −0 into 0, as the interpreter's do.
const (
	opMove opcode = iota
	opAdd
	opSubtract
	opMultiply
	opDivide
	opModulo
	opMax // c unless b is greater
	opMin
	opNegate
	opAbs
	opSqrt
	opFloor
	opCeil
	opMoveVec
	opAddVec
	opSubtractVec
	opMultiplyVec // by a number
	opDivideVec
	opNegateVec
	opDot
	opRandom     // math.random(), where b is 2⁻⁵³
	opPack       // a = vec(b, c, yes)
	opLoadColumn // a is component yes in column b, whose stride is c
	opStoreColumn

	// From here on an instruction may store a pointer.
	opMoveRef
	opEnvironment // a is that of the function b
	opLength      // of the table b
	opObjectVec   // a is the vec at offset c in the Go object b

	// These point the machine's slot at a Lua value.
	opElement   // b[c]
	opField     // b.field
	opMetatable // of b
	opUpvalue   // number c of the function b
	opRegister  // number c of the interpreter's frame
	opStack     // number c from the top of the call stack
	opFetched   // number c

	// These put b, or the constant, in the slot.
	opStoreNumber
	opStoreRef // which has the type of the constant
	opStoreConstant

	// These go to yes if the slot has the type of the constant, and put its value in a. Otherwise they go to no.
	opLoadNumber
	opLoadRef
	opLoadFunction // with the same code too
	opLoadVec      // which also goes in c, unless that is noRegister
	opIs           // the constant itself

	// These go to yes or to no.
	opNextRow // of the cursor b, into a and c
	opSame    // a and b are one object
	opLess    // a < b
	opAtMost
	opEqual
	opWithin // a has not passed the limit b, going in steps of c
	opTest   // by the step

	// These have a fast case. Otherwise they run the step, which does the work of the instructions up to no.
	opInRange      // b < a < c
	opFinite       // a
	opHasByte      // a, at offset c in the Go object b, or in the one that it points to at offset yes
	opHasNil       // likewise
	opPush         // c slots on the call stack
	opElementToSet // opElement, if no more than a store is needed
	opFieldToSet   // likewise

	opPop           // c slots
	opJump          // to yes
	opPoll          // stops the machine now and then
	opNextItem      // starts the next call, unless this is the last
	opStep          // stops it if the step returns false
	opRequireSerial // stops a shared machine

	// These stop the machine.
	opStub   // code that is yet to be translated
	opStop   // code that is the interpreter's
	opFinish // the end of a rule's call
)

type instruction struct {
	op       opcode
	a, b, c  int32
	yes, no  int32
	step     Step
	constant glua.LValue
	field    *vm.Field
}

func (op opcode) branches() bool { return opLoadNumber <= op && op <= opTest }

func (op opcode) hasFallback() bool { return opInRange <= op && op <= opFieldToSet }

func (op opcode) usesPointers() bool {
	return opMoveRef <= op && op <= opNextRow || op == opElementToSet || op == opFieldToSet
}

// needsGo reports whether machine code returns to Go to have it done.
func (op opcode) needsGo() bool { return op == opTest || op == opStep || op >= opStub }

func (op opcode) mayStop() bool {
	return op.hasFallback() || op == opPoll || op == opStep || op == opStop
}

// needsPrologue reports whether it may need more of a call than its numbers.
func (op opcode) needsPrologue() bool {
	return op.usesPointers() || op == opRandom || op == opSame || op == opTest || op == opStep || op == opRequireSerial
}
