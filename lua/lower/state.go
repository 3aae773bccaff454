package lower

import (
	"encoding/binary"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// state is what is known at one point of a path.
type state struct {
	frames []frame // the calls that are being inlined, outermost first
	tables []table
	forked bool // since the last join
	alone  bool // likewise
	pinned bool // the next instruction is being translated again, and has been joined
	absent bool // and its key is none of its table's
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

// home names the register in which a value waits at every join, so that paths which differ only in their numbers share code.
type home struct {
	kind         kind
	owner, place int // a frame and its register, or the negative of a table's number and its field
}

type move struct {
	kind     kind
	to, from int32
}

// joiner puts a state into its standard form.
type joiner struct {
	*Builder
	key     []byte
	moves   []move
	kept    []table
	numbers map[int32]int32 // of the tables kept, by their old ones
}

// join goes on in the code that was made for a like state, if there is any.
func (b *Builder) join() {
	const mostTables = 64
	j := joiner{Builder: b, numbers: map[int32]int32{}}
	for depth := range b.frames {
		f := &b.frames[depth]
		j.note(f.pc, f.top)
		j.settle(&f.fn, depth, -1)
		live := b.flowOf(f.fn.proto).live[f.pc]
		for register := range f.registers {
			if !live.has(register) {
				f.registers[register] = null()
			} else if !f.registers[register].isNil() {
				j.settle(&f.registers[register], depth, register)
			}
		}
	}
	for i := 0; i < len(j.kept); i++ {
		t := j.kept[i]
		j.note(int(t.access), len(t.fields))
		j.settle(&t.list, -1-i, -1)
		for place := range t.fields {
			j.note(b.name(t.fields[place].key))
			j.settle(&t.fields[place].value, -1-i, place)
		}
		j.kept[i] = t
	}
	if len(j.kept) > mostTables {
		b.Refuse("it keeps more than %d tables of its own", mostTables)
	}
	b.tables = j.kept
	b.forked = false
	b.alone = false
	j.emitMoves()
	if at, made := b.versions[string(j.key)]; made {
		b.end(instruction{op: opLoop, yes: at})
	}
	b.versions[string(j.key)] = b.next()
}

func (p *program) name(thing any) int {
	if _, named := p.names[thing]; !named {
		p.names[thing] = len(p.names)
	}
	return p.names[thing]
}

func (j *joiner) note(numbers ...int) {
	for _, n := range numbers {
		j.key = binary.AppendVarint(j.key, int64(n))
	}
}

func (j *joiner) settle(v *Value, owner, place int) {
	if v.isNumber() {
		*v = j.Number(*v).Value()
	}
	switch {
	case v.kind == ownKind:
		if _, kept := j.numbers[v.at]; !kept {
			j.numbers[v.at] = int32(len(j.kept))
			j.kept = append(j.kept, j.tables[v.at])
		}
		v.at = j.numbers[v.at]
	case v.kind == constantKind, v.argument, v.at == noRegister, v.input != nil && v.kind != vectorKind && v.kind != textKind:
	default:
		h := home{v.kind, owner, place}
		if _, has := j.homes[h]; !has {
			j.homes[h] = j.allocate(v.kind)
			if v.kind == numberKind || v.kind == vectorKind {
				j.isHome[j.homes[h]] = v.kind
			}
		}
		if v.at != j.homes[h] {
			j.moves = append(j.moves, move{v.kind, j.homes[h], v.at})
		}
		*v = Value{shape: v.shape, at: j.homes[h]}
	}
	j.note(owner, place, j.name(*v))
}

// emitMoves makes the moves as if at once: a source that another move overwrites is copied first.
func (j *joiner) emitMoves() {
	for i, m := range j.moves {
		if slices.ContainsFunc(j.moves[:i], m.spoiltBy) {
			j.moves[i].from = j.allocate(m.kind)
			j.emit(move{m.kind, j.moves[i].from, m.from}.instruction())
		}
	}
	for _, m := range j.moves {
		j.emit(m.instruction())
	}
}

func (m move) instruction() instruction {
	op := opMoveRef
	switch m.kind {
	case numberKind:
		op = opMove
	case vectorKind:
		op = opMoveVec
	}
	return instruction{op: op, a: m.to, b: m.from}
}

func (m move) spoiltBy(earlier move) bool {
	switch mine, theirs := m.instruction().op, earlier.instruction().op; {
	case mine == opMove && theirs == opMoveVec: // a component is read where it lies
		return earlier.to <= m.from && m.from < earlier.to+3
	default:
		return mine == theirs && earlier.to == m.from
	}
}

// pin makes the number or string in a register of the frame into a constant, with a path for each value that it takes.
// If among is not nil, all other values share one path, on which absent is set. The present instruction is then translated again.
func (b *Builder) pin(v Value, among []glua.LValue) {
	b.frame().pc = b.here.pc
	b.pinned = true
	b.observe(func(b *Builder) Step {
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

// destination is the register for the result of the present instruction. That is its operand's if this is a home
// that nothing else will read, which spares a loop the move in "sum = sum + x".
func (b *Builder) destination(k kind, operand Value) int32 {
	in := chunk.Instruction(b.here.proto.Code[b.here.pc])
	spare := operand.kind == k && b.isHome[operand.at] == k && in.Op() >= glua.OP_ADD && in.Op() <= glua.OP_DIV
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
