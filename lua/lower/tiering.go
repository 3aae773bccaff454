package lower

import (
	"unsafe"

	"github.com/simsh/simsh/lua/internal/asm"
)

// machineCode is a program as it was at one moment, in machine code. That code returns the place of any instruction
// that it cannot finish, which the portable machine then carries out. So it can be out of date without being wrong.
type machineCode struct {
	*asm.Code
	entries        []int32 // by instruction, an offset or noEntry
	storesPointers bool
}

const noEntry = -1

// tiering decides when to make machine code.
type tiering struct {
	assembled *machineCode
	kernel    *kernel
	isStale   bool // instructions have been added since the machine code was made
	heat      int  // calls and turns of loops since the program changed
	compiles  int
	// isTransient marks registers that are read once, by an operator a few instructions later. Machine code need not store them.
	isTransient map[int32]bool
}

// warm counts work, and makes machine code once that would have taken about as long as the work did.
func (p *program) warm(work int) {
	if !p.isStale && !p.cacheChanged {
		return
	}
	p.heat += work
	// Assembling has a fixed cost, about that of 40 instructions. A program that keeps changing waits longer each time.
	if p.heat <= p.compiler.assemblyThreshold*(40+len(p.code))*(1+p.compiles/4)+p.compiles {
		return
	}
	p.isStale = false
	p.cacheChanged = false
	p.heat = 0
	p.compiles++
	if p.compiler.canAssemble {
		p.assembled = assemble(p)
		if !p.isScript() {
			p.kernel = assembleKernel(p)
		}
	}
}

// run goes from pc to an instruction that stops the machine, and returns its place.
func (m *Machine) run(p *program, pc int32) int32 {
	code := p.assembled
	for code != nil {
		if int(pc) < len(code.entries) && code.entries[pc] != noEntry {
			next := code.Call(code.entries[pc], unsafe.Pointer(m), code.storesPointers)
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
			var stopped bool
			pc, stopped = m.interpret(p.code, pc, true)
			if stopped {
				return pc
			}
		}
	}
	pc, _ = m.interpret(p.code, pc, false)
	return pc
}
