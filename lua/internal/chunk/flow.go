package chunk

import glua "github.com/yuin/gopher-lua"

// A Loop is the instructions from First to Last. Every turn passes its Head.
type Loop struct{ First, Last, Head int }

// Loops has one for each jump backwards, in the order of those.
func Loops(code []uint32) (loops []Loop) {
	for pc := 0; pc < len(code); pc++ {
		in := Instruction(code[pc])
		target := pc + 1 + in.Jump()
		switch {
		case in.Op() == glua.OP_SETLIST && in.C() == 0: // The next word is a number.
			pc++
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
