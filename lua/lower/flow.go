package lower

import (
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

// addSpan adds n registers, or for a negative n all the rest.
func (s *registerSet) addSpan(first, n int) {
	for register := first; register < chunk.FirstConstant && (n < 0 || register < first+n); register++ {
		s.add(register)
	}
}

// flow is, for each instruction of a function, its number of predecessors and its live registers.
type flow struct {
	predecessors []int
	live         []registerSet
}

type effect struct {
	reads, writes registerSet
	next          []int
}

func (p *program) flowOf(proto *glua.FunctionProto) *flow {
	if p.flows[proto] == nil {
		p.flows[proto] = analyse(proto.Code)
	}
	return p.flows[proto]
}

func analyse(code []uint32) *flow {
	f := &flow{predecessors: make([]int, len(code)), live: make([]registerSet, len(code))}
	effects := make([]effect, len(code))
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		pc := waiting[0]
		f.predecessors[pc]++
		if f.predecessors[pc] == 1 {
			effects[pc] = effectOf(code, pc)
			waiting = append(waiting, effects[pc].next...)
		}
	}
	for changed := true; changed; {
		changed = false
		for pc := len(code) - 1; pc >= 0; pc-- {
			e := &effects[pc]
			live := e.reads
			for _, next := range e.next {
				for word := range live {
					live[word] |= f.live[next][word] &^ e.writes[word]
				}
			}
			changed = changed || live != f.live[pc]
			f.live[pc] = live
		}
	}
	return f
}

// endsGenericFor reports whether the jump at pc is the one that TFORLOOP takes if the iterator gives a value.
func endsGenericFor(code []uint32, pc int) bool {
	return pc > 0 && chunk.Instruction(code[pc-1]).Op() == glua.OP_TFORLOOP
}

func effectOf(code []uint32, pc int) (e effect) {
	in := chunk.Instruction(code[pc])
	a, b, c := in.A(), in.B(), in.C()
	e.next = []int{pc + 1}
	switch in.Op() {
	case glua.OP_MOVE, glua.OP_MOVEN, glua.OP_UNM, glua.OP_NOT, glua.OP_LEN:
		e.reads.add(b)
		e.writes.add(a)
	case glua.OP_LOADK, glua.OP_GETUPVAL, glua.OP_GETGLOBAL, glua.OP_NEWTABLE:
		e.writes.add(a)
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
		e.next = append(e.next, pc+2)
	case glua.OP_JMP:
		e.next[0] += in.Jump()
		if endsGenericFor(code, pc) {
			e.reads.add(chunk.Instruction(code[pc-1]).A() + 3)
			e.next = append(e.next, pc+1)
		}
	case glua.OP_FORPREP:
		e.reads.addSpan(a, 3)
		e.next[0] += in.Jump()
	case glua.OP_FORLOOP:
		e.reads.addSpan(a, 3)
		e.writes.add(a + 3)
		e.next = append(e.next, pc+1+in.Jump())
	case glua.OP_TFORLOOP:
		e.reads.addSpan(a, 3)
		e.writes.addSpan(a+3, -1)
	case glua.OP_CALL, glua.OP_TAILCALL:
		e.reads.addSpan(a, spanLength(b))
		e.writes.addSpan(a, -1)
	case glua.OP_RETURN:
		e.reads.addSpan(a, b-1)
		e.next = nil
	case glua.OP_CLOSE, glua.OP_NOP:
	default: // The translator refuses it.
		e.next = nil
	}
	return e
}

// spanLength is the length of a span whose operand is 0 for "up to the top".
func spanLength(operand int) int {
	if operand == 0 {
		return -1
	}
	return operand
}
