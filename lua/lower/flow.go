package lower

import (
	"iter"
	"math/bits"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

type registerSet [chunk.FirstConstant / 64]uint64

func (s *registerSet) has(register int) bool {
	return register < chunk.FirstConstant && s[register/64]>>(register%64)&1 == 1
}

func (s *registerSet) add(operands ...int) {
	for _, operand := range operands {
		if operand < chunk.FirstConstant {
			s[operand/64] |= 1 << (operand % 64)
		}
	}
}

func (s *registerSet) remove(register int) {
	if register < chunk.FirstConstant {
		s[register/64] &^= 1 << (register % 64)
	}
}

// addSpan adds n registers, or for a negative n all the rest.
func (s *registerSet) addSpan(first, n int) {
	for register := first; register < chunk.FirstConstant && (n < 0 || register < first+n); register++ {
		s.add(register)
	}
}

func (s registerSet) with(other registerSet) registerSet {
	for word := range s {
		s[word] |= other[word]
	}
	return s
}

func (s registerSet) without(other registerSet) registerSet {
	for word := range s {
		s[word] &^= other[word]
	}
	return s
}

// below gives the members that are less than end, in order.
func (s registerSet) below(end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if register := 64*i + bits.TrailingZeros64(word); register >= end || !yield(register) {
					return
				}
			}
		}
	}
}

// flow is what a function's bytecode shows without being run. The slices are by instruction.
type flow struct {
	effects      []effect
	predecessors []int
	live         []registerSet
	isLoopHead   []bool
	outerLoop    []*effect // of all of the outermost loop around it, or nil
	whole        effect
	captured     registerSet // by any function that it makes
	size         int         // in registers
}

type effect struct {
	reads, writes registerSet
	mayWrite      registerSet
	mentions      registerSet // locals whose values the message of an error there may look at
	inspected     registerSet // locals that a prompt may show there, at a breakpoint or after an error
	next          []int
}

func (e *effect) include(other *effect) {
	e.reads = e.reads.with(other.reads)
	e.writes = e.writes.with(other.writes).with(other.mayWrite)
}

// analyse leaves inspection out unless the flow is for a script. A rule that stops is called afresh by the interpreter.
func analyse(proto *glua.FunctionProto, isScript bool) *flow {
	n := len(proto.Code)
	f := &flow{effects: make([]effect, n), predecessors: make([]int, n), live: make([]registerSet, n), size: int(proto.NumUsedRegisters)}
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		pc := waiting[0]
		f.predecessors[pc]++
		if f.predecessors[pc] > 1 {
			continue
		}
		e, in := effectOf(proto, pc), chunk.Instruction(proto.Code[pc])
		for _, operand := range chunk.OperandsAt(proto, pc) {
			for operand.Owner != nil {
				operand = *operand.Owner
			}
			if operand.Kind == "local" && operand.Register >= 0 {
				e.mentions.add(operand.Register)
			}
		}
		if isScript {
			e.inspected.add(chunk.InspectableAt(proto, pc)...)
		}
		f.effects[pc] = e
		f.whole.include(&e)
		waiting = append(waiting, e.next...)
		f.size = max(f.size, lastRegister(in, &e)+1)
		if in.Op() == glua.OP_CLOSURE {
			f.captured = f.captured.with(e.reads)
		}
	}
	f.findLive()
	f.findLoops(proto.Code)
	return f
}

// lastRegister is the highest that an instruction uses, apart from a span that has no fixed end.
func lastRegister(in chunk.Instruction, e *effect) (last int) {
	switch in.Op() {
	case glua.OP_CALL:
		last = in.A() + max(in.C()-2, 0)
	case glua.OP_TFORLOOP:
		last = in.A() + 2 + max(in.C(), 3)
	}
	for _, set := range []registerSet{e.reads, e.writes, e.mayWrite} {
		for register := range set.below(chunk.FirstConstant) {
			if !set.has(chunk.FirstConstant - 1) {
				last = max(last, register)
			}
		}
	}
	return last
}

func (f *flow) findLive() {
	for changed := true; changed; {
		changed = false
		for pc := len(f.effects) - 1; pc >= 0; pc-- {
			e := &f.effects[pc]
			live := e.reads.with(e.mentions).with(e.inspected)
			for _, next := range e.next {
				live = live.with(f.live[next].without(e.writes))
			}
			changed = changed || live != f.live[pc]
			f.live[pc] = live
		}
	}
}

// findLoops counts loops that overlap as one.
func (f *flow) findLoops(code []uint32) {
	f.isLoopHead, f.outerLoop = make([]bool, len(code)), make([]*effect, len(code))
	loops := chunk.Loops(code)
	var outer *effect
	covered := len(code) // the first instruction of outer
	for i := len(loops) - 1; i >= 0; i-- {
		loop := loops[i]
		f.isLoopHead[loop.Head] = true
		if loop.Last < covered {
			outer = new(effect)
			covered = loop.Last + 1
		}
		for ; covered > loop.First; covered-- {
			outer.include(&f.effects[covered-1])
			f.outerLoop[covered-1] = outer
		}
	}
}

// effectOf takes a function that an instruction makes to read the registers that it captures.
func effectOf(proto *glua.FunctionProto, pc int) (e effect) {
	code := proto.Code
	in := chunk.Instruction(code[pc])
	a, b, c := in.A(), in.B(), in.C()
	e.next = []int{pc + 1}
	switch in.Op() {
	case glua.OP_MOVE, glua.OP_MOVEN, glua.OP_UNM, glua.OP_NOT, glua.OP_LEN:
		e.reads.add(b)
		e.writes.add(a)
	case glua.OP_LOADK, glua.OP_GETUPVAL, glua.OP_GETGLOBAL, glua.OP_NEWTABLE:
		e.writes.add(a)
	case glua.OP_SETUPVAL, glua.OP_SETGLOBAL:
		e.reads.add(a)
	case glua.OP_LOADBOOL:
		e.writes.add(a)
		e.next[0] += min(c, 1)
	case glua.OP_LOADNIL:
		e.writes.addSpan(a, b-a+1)
	case glua.OP_SELF:
		e.reads.add(b, c)
		e.writes.add(a, a+1)
	case glua.OP_GETTABLE, glua.OP_GETTABLEKS, glua.OP_ADD, glua.OP_SUB, glua.OP_MUL, glua.OP_DIV, glua.OP_MOD, glua.OP_POW:
		e.reads.add(b, c)
		e.writes.add(a)
	case glua.OP_CONCAT:
		e.reads.addSpan(b, c-b+1)
		e.writes.add(a)
	case glua.OP_SETTABLE, glua.OP_SETTABLEKS:
		e.reads.add(a, b, c)
	case glua.OP_SETLIST:
		e.reads.add(a)
		e.reads.addSpan(a+1, spanLength(b))
		if c == 0 {
			e.next[0]++
		}
	case glua.OP_EQ, glua.OP_LT, glua.OP_LE:
		e.reads.add(b, c)
		e.next = append(e.next, pc+2)
	case glua.OP_TEST:
		e.reads.add(a)
		e.next = append(e.next, pc+2)
	case glua.OP_TESTSET:
		e.reads.add(b)
		e.mayWrite.add(a)
		e.next = append(e.next, pc+2)
	case glua.OP_JMP:
		e.next[0] += in.Jump()
		if chunk.EndsGenericFor(code, pc) {
			a = chunk.Instruction(code[pc-1]).A()
			e.reads.add(a + 3)
			e.mayWrite.add(a + 2)
			e.next = append(e.next, pc+1)
		}
	case glua.OP_FORPREP:
		e.reads.addSpan(a, 3)
		e.writes.add(a)
		e.next[0] += in.Jump()
	case glua.OP_FORLOOP:
		e.reads.addSpan(a, 3)
		e.writes.add(a, a+3)
		e.next = append(e.next, pc+1+in.Jump())
	case glua.OP_TFORLOOP:
		e.reads.addSpan(a, 3)
		e.writes.addSpan(a+3, -1)
	case glua.OP_CALL, glua.OP_TAILCALL:
		e.reads.addSpan(a, spanLength(b))
		e.writes.addSpan(a, -1)
	case glua.OP_VARARG:
		e.writes.addSpan(a, b-1)
	case glua.OP_CLOSURE:
		e.writes.add(a)
		for range proto.FunctionPrototypes[in.Bx()].NumUpvalues {
			if capture := chunk.Instruction(code[e.next[0]]); capture.Op() == glua.OP_MOVE {
				e.reads.add(capture.B())
			}
			e.next[0]++
		}
	case glua.OP_RETURN:
		e.reads.addSpan(a, b-1)
		e.next = nil
	}
	return e
}

// takesAllResults reports whether an instruction's operands run up to the top, where the one before left its results.
func takesAllResults(in chunk.Instruction) bool {
	op := in.Op()
	return in.B() == 0 && (op == glua.OP_CALL || op == glua.OP_TAILCALL || op == glua.OP_RETURN || op == glua.OP_SETLIST)
}

// spanLength is the length of a span whose operand is 0 for "up to the top".
func spanLength(operand int) int {
	if operand == 0 {
		return -1
	}
	return operand
}
