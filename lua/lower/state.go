package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// state is what is known at one point of a path.
type state struct {
	frames    []frame // the calls that are being inlined, outermost first
	tables    []table
	facts     []fact    // since the last join; shared between states, so never changed in place
	exit      *snapshot // in a script, the state before the present instruction
	runLength int       // instructions since the entry, if the path has not forked or joined

	forked     bool // since the last join
	serialOnly bool // likewise
	mustJoin   bool // before the next instruction
	restarted  bool // the next instruction is being translated again, and has been joined
	absent     bool // the key of that instruction is not in its table; see specialize
}

type frame struct {
	fn        Value
	flow      *flow
	pc        int
	registers []Value
	top       int // the end of the results of the latest call
	// While it calls another, the results are to go to its registers from into on. wanted is −1 for all of them.
	isCalling    bool
	into, wanted int

	// isRoot marks the interpreter's own frame. Its registers are loaded when they are first needed.
	isRoot bool
	stored registerSet // those that the interpreter has too
}

func (s *state) frame() *frame { return &s.frames[len(s.frames)-1] }

func (f *frame) get(register int) Value {
	if register >= len(f.registers) {
		return null()
	}
	return f.registers[register]
}

func (f *frame) set(register int, v Value) {
	for register >= len(f.registers) {
		f.registers = append(f.registers, null())
	}
	f.registers[register] = v
	f.stored.remove(register)
}

// drop forgets a register's value.
func (f *frame) drop(register int) {
	f.registers[register] = null()
	if f.isRoot {
		f.registers[register] = Value{shape: shape{kind: unloadedKind}}
		f.stored.add(register)
	}
}

// span is n registers, or for a negative n those up to the top.
func (f *frame) span(first, n int) (values []Value) {
	if n < 0 {
		n = f.top - first
	}
	for i := range n {
		values = append(values, f.get(first+i))
	}
	return values
}

// previous is the instruction that a calling frame is in.
func (f *frame) previous() chunk.Instruction { return chunk.Instruction(f.fn.proto.Code[f.pc-1]) }

func (f *frame) callsMetamethod() bool {
	op := f.previous().Op()
	return op != glua.OP_CALL && op != glua.OP_TAILCALL && op != glua.OP_TFORLOOP
}

// live is the registers whose present values may yet be read.
func (f *frame) live() registerSet {
	if !f.isCalling {
		return f.flow.live[f.pc]
	}
	var results registerSet
	results.addSpan(f.into, either(f.callsMetamethod(), 1, -1))
	return f.flow.live[f.pc].without(results).with(f.flow.effects[f.pc-1].inspected)
}

func (s *state) clone() *state {
	c := *s
	c.frames = slices.Clone(s.frames)
	for i := range c.frames {
		c.frames[i].registers = slices.Clone(c.frames[i].registers)
	}
	c.tables = cloneTables(s.tables)
	c.facts = slices.Clip(s.facts)
	return &c
}

// eachValue visits every place that holds a Value, apart from the facts.
func (s *state) eachValue(visit func(*Value)) {
	for i := range s.frames {
		visit(&s.frames[i].fn)
		for r := range s.frames[i].registers {
			visit(&s.frames[i].registers[r])
		}
	}
	for i := range s.tables {
		for f := range s.tables[i].fields {
			visit(&s.tables[i].fields[f].value)
		}
	}
}

// specialize makes the number or string in a register of the frame into a constant, with a path for each value that it takes.
// If among is not nil, all other values share one path, on which absent is true. The present instruction is then translated again.
func (b *Builder) specialize(v Value, among []glua.LValue) {
	b.rewind()
	b.deferUntilRun(func(b *Builder) instruction {
		known := b.primitive(&v)
		b.absent = among != nil && !slices.Contains(among, known)
		if b.absent {
			return test(func(m *Machine) bool { return !slices.Contains(among, m.primitive(&v)) })
		}
		for i, other := range b.frame().registers {
			if other == v {
				b.frame().registers[i] = Constant(known)
			}
		}
		if x, isNumber := known.(glua.LNumber); isNumber {
			return test(func(m *Machine) bool { return identical(m.numbers[v.at], float64(x)) })
		}
		return test(func(m *Machine) bool { return m.refs[v.at] == any(known) })
	})
}
