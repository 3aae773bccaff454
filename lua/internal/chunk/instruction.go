package chunk

import glua "github.com/yuin/gopher-lua"

// An Instruction is one word of gopher-lua's code. The word after a long SETLIST is a plain number, which reads as a MOVE.
type Instruction uint32

// FirstConstant is the operand that names a function's first constant. Those below it are registers.
const FirstConstant = 256

// Op is one of the library's OP_ constants.
func (i Instruction) Op() int { return int(i >> 26) }

// A is the first operand.
func (i Instruction) A() int { return int(i>>18) & 0xff }

// B is the second operand.
func (i Instruction) B() int { return int(i) & 0x1ff }

// C is the third operand.
func (i Instruction) C() int { return int(i>>9) & 0x1ff }

// Bx is B and C as one operand.
func (i Instruction) Bx() int { return int(i) & 0x3ffff }

// Jump is Bx as a signed distance from the next instruction.
func (i Instruction) Jump() int { return i.Bx() - 0x3ffff>>1 }

// Encode makes an instruction.
func Encode(op, a, b, c int) uint32 { return uint32(op)<<26 | uint32(a<<18|c<<9|b) }

// Walk visits each instruction of a function, and of the functions inside it.
func Walk(proto *glua.FunctionProto, visit func(owner *glua.FunctionProto, in Instruction)) {
	for _, word := range proto.Code {
		visit(proto, Instruction(word))
	}
	for _, inner := range proto.FunctionPrototypes {
		Walk(inner, visit)
	}
}

// A Loop is the instructions from First to Last. Every turn passes its Head.
type Loop struct{ First, Last, Head int }

// Loops lists a loop for each backward jump, in the order of those jumps.
func Loops(code []uint32) (loops []Loop) {
	for pc, word := range code {
		in := Instruction(word)
		target := pc + 1 + in.Jump()
		switch {
		case in.Op() == glua.OP_FORLOOP:
			loops = append(loops, Loop{target, pc, pc})
		case EndsGenericFor(code, pc):
			loops = append(loops, Loop{target, pc, pc - 1})
		case in.Op() == glua.OP_JMP && target <= pc:
			loops = append(loops, Loop{target, pc, target})
		}
	}
	return loops
}

// EndsGenericFor reports whether pc is the jump that TFORLOOP takes if the iterator gives a value.
func EndsGenericFor(code []uint32, pc int) bool {
	return pc > 0 && Instruction(code[pc-1]).Op() == glua.OP_TFORLOOP
}
