package lower

import (
	"unsafe"

	"github.com/simsh/simsh/lua/internal/asm"
)

// nativeCode is a program as it was at one moment, in machine code. That code returns the place of any instruction
// that it cannot finish, which the portable machine then carries out. So it can be out of date without being wrong.
type nativeCode struct {
	*asm.Code
	entries        []int32 // by instruction, an offset or noEntry
	storesPointers bool
}

const noEntry = -1

// tiering decides when to make machine code.
type tiering struct {
	native   *nativeCode
	kernel   *kernel
	isStale  bool
	heat     int // calls and turns of loops since the program changed
	compiles int
	// isTransient marks registers that are read once, by an operator a few instructions later. Machine code need not store them.
	isTransient map[int32]bool
}

// warm counts work, and makes machine code once that would have taken about as long as the work did.
func (p *program) warm(work int) {
	if !p.isStale && !p.relearned {
		return
	}
	p.heat += work
	if p.heat <= p.compiler.nativeThreshold*(40+len(p.code))*(1+p.compiles/4)+p.compiles {
		return
	}
	p.isStale, p.relearned = false, false
	p.heat = 0
	p.compiles++
	if p.compiler.canAssemble {
		p.native = assemble(p)
		if !p.isScript() {
			p.kernel = assembleKernel(p)
		}
	}
}

// run goes from pc to an instruction that stops the machine, and returns its place.
func (m *Machine) run(p *program, pc int32) int32 {
	for native, stopped := p.native, false; native != nil; {
		if int(pc) < len(native.entries) && native.entries[pc] != noEntry {
			next := native.Call(native.entries[pc], unsafe.Pointer(m), native.storesPointers)
			if next == asm.Refused {
				break
			}
			pc = next
		}
		switch in := &p.code[pc]; {
		case in.op == opTest:
			pc = either(in.step(m), in.yes, in.no)
		case in.op == opStep && in.step(m):
			pc++
		case in.op == opStep || in.op >= opStub:
			return pc
		default:
			pc, stopped = m.interpret(p.code, pc, true)
			if stopped {
				return pc
			}
		}
	}
	pc, _ = m.interpret(p.code, pc, false)
	return pc
}
