package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// state is what is known at one point of a path.
type state struct {
	frames      []frame // the calls that are being inlined, outermost first
	tables      []table
	forked      bool // since the last join
	serialOnly  bool // likewise
	specialized bool // the next instruction is being translated again, and has been joined
	absent      bool // and its key is none of its table's
}

type frame struct {
	fn        Value
	pc        int
	registers []Value
	top       int // the end of the results of a call that gives as many as it has
	// The results go to the caller's registers from base on. wanted is −1 for all of them.
	base, wanted int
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

func (s *state) clone() *state {
	c := *s
	c.frames = slices.Clone(s.frames)
	c.tables = slices.Clone(s.tables)
	for i := range c.frames {
		c.frames[i].registers = slices.Clone(c.frames[i].registers)
	}
	for i := range c.tables {
		c.tables[i].fields = slices.Clone(c.tables[i].fields)
	}
	return &c
}

// specialize makes the number or string in a register of the frame into a constant, with a path for each value that it takes.
// If among is not nil, all other values share one path, on which absent is true. The present instruction is then translated again.
func (b *Builder) specialize(v Value, among []glua.LValue) {
	b.frame().pc = b.here.pc
	b.specialized = true
	b.deferUntilRun(func(b *Builder) Step {
		known := b.box(v, nil)(&b.Machine)
		b.absent = among != nil && !slices.Contains(among, known)
		if b.absent {
			return func(m *Machine) bool {
				if v.kind == numberKind {
					return !slices.Contains(among, glua.LValue(glua.LNumber(m.numbers[v.at])))
				}
				return !slices.Contains(among, m.refs[v.at].(glua.LValue))
			}
		}
		for i, other := range b.frame().registers {
			if other == v {
				b.frame().registers[i] = Constant(known)
			}
		}
		if x, isNumber := known.(glua.LNumber); isNumber {
			return func(m *Machine) bool { return identical(m.numbers[v.at], float64(x)) }
		}
		return func(m *Machine) bool { return m.refs[v.at] == any(known) }
	})
}

// destination is the register for the result of the present instruction. That is its operand's if this is a joinSlot
// that nothing else will read, which spares a loop the move in "sum = sum + x".
func (b *Builder) destination(k kind, operand Value) int32 {
	in := chunk.Instruction(b.here.proto.Code[b.here.pc])
	spare := operand.kind == k && b.isJoinSlot[operand.at] == k && in.Op() >= glua.OP_ADD && in.Op() <= glua.OP_DIV
	reads := func(v Value) bool {
		return v.kind == k && v.at == operand.at || k == vectorKind && v.kind == numberKind && operand.at <= v.at && v.at < operand.at+3
	}
	for depth := range b.frames {
		f := &b.frames[depth]
		for register, v := range f.registers {
			overwritten := f == b.frame() && register == in.A()
			spare = spare && (!reads(v) || overwritten || !b.flowOf(f.fn.proto).live[f.pc].has(register))
		}
	}
	for _, t := range b.tables {
		spare = spare && !slices.ContainsFunc(t.fields, func(e entry) bool { return reads(e.value) })
	}
	if spare {
		return operand.at
	}
	return b.allocate(k)
}
