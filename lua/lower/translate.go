package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// maxTranslated bounds the bytecode translated for one program, since paths can multiply.
const maxTranslated = 20000

// translate runs begin, and then follows the bytecode until the path ends.
func (b *Builder) translate(begin func()) {
	defer func() {
		if cause := recover(); cause != (pathEnd{}) {
			panic(cause)
		}
	}()
	begin()
	for returned := false; ; {
		b.resolveResults()
		f := b.frame()
		b.here = site{f.fn.proto, f.pc}
		b.translated++
		if b.translated > maxTranslated {
			b.Refuse("it is too long, or its values change type in too many ways")
		}
		if b.flowOf(f.fn.proto).predecessors[f.pc] > 1 && !b.specialized || returned && b.forked {
			b.join()
		}
		depth := len(b.frames)
		b.specialized = false
		f.pc++
		b.instruction(f, chunk.Instruction(f.fn.proto.Code[b.here.pc]))
		returned = len(b.frames) < depth
	}
}

// resolveResults finds out what the last instruction gave, where only a running call can tell.
func (b *Builder) resolveResults() {
	if b.pendingTest != nil {
		b.fork(instruction{op: opTest, step: b.pendingTest}, func(s *state, yes bool) {
			for i := range s.frame().registers {
				if v := &s.frame().registers[i]; v.nilIfTestFails && !yes {
					*v = null()
				} else {
					v.nilIfTestFails = false
				}
			}
		})
	}
	registers := b.frame().registers
	if i := slices.IndexFunc(registers, func(v Value) bool { return v.kind == pendingKind }); i >= 0 {
		slot := registers[i].at
		b.deferUntilRun(func(b *Builder) Step {
			v, load := b.loaderFor(b.fetched[slot])
			b.frame().registers[i] = v
			return func(m *Machine) bool { return load(m, m.fetched[slot]) }
		})
	}
	for _, v := range registers {
		switch v.kind {
		case unreadableKind:
			b.Fail("it reads something that is missing, or that an __index function gives")
		case opaqueKind:
			b.Refuse("it uses a file or a coroutine")
		}
	}
}

func (f *frame) operand(operand int) Value {
	if operand >= chunk.FirstConstant {
		return Constant(f.fn.proto.Constants[operand-chunk.FirstConstant])
	}
	return f.get(operand)
}

func (b *Builder) instruction(f *frame, in chunk.Instruction) {
	a, proto := in.A(), f.fn.proto
	switch in.Op() {
	case glua.OP_MOVE, glua.OP_MOVEN: // The rest of a MOVEN's moves follow it as ordinary ones.
		f.set(a, f.get(in.B()))
	case glua.OP_LOADK:
		f.set(a, Constant(proto.Constants[in.Bx()]))
	case glua.OP_LOADBOOL:
		f.set(a, boolean(in.B() != 0))
		f.pc += min(in.C(), 1)
	case glua.OP_LOADNIL:
		for register := a; register <= in.B(); register++ {
			f.set(register, null())
		}
	case glua.OP_GETUPVAL:
		f.set(a, b.read(f.fn, upvalue(in.B())))
	case glua.OP_GETGLOBAL:
		f.set(a, b.read(f.fn, global(proto.Constants[in.Bx()].String())))
	case glua.OP_GETTABLE, glua.OP_GETTABLEKS:
		f.set(a, b.index(f.get(in.B()), f.operand(in.C())))
	case glua.OP_SELF:
		object := f.get(in.B())
		f.set(a, b.index(object, f.operand(in.C())))
		f.set(a+1, object)
	case glua.OP_NEWTABLE:
		f.set(a, b.newTable(table{}))
	case glua.OP_SETTABLE, glua.OP_SETTABLEKS:
		b.store(f.get(a), f.operand(in.B()), f.operand(in.C()))
	case glua.OP_SETLIST:
		if in.C() == 0 {
			b.Refuse("it writes out a very long list")
		}
		for i, v := range f.span(a+1, spanLength(in.B())) {
			b.store(f.get(a), Constant(glua.LNumber((in.C()-1)*glua.FieldsPerFlush+i+1)), v)
		}
	case glua.OP_ADD, glua.OP_SUB, glua.OP_MUL, glua.OP_DIV, glua.OP_MOD, glua.OP_POW:
		f.set(a, b.arithmetic(in.Op(), f.operand(in.B()), f.operand(in.C())))
	case glua.OP_UNM:
		f.set(a, b.negate(f.operand(in.B())))
	case glua.OP_NOT:
		f.set(a, boolean(!f.get(in.B()).Truthy()))
	case glua.OP_LEN:
		f.set(a, b.length(f.operand(in.B())))
	case glua.OP_CALL:
		b.call(a, in.B()-1, in.C()-1)
	case glua.OP_TAILCALL: // A RETURN of all the results follows.
		b.call(a, in.B()-1, -1)
	case glua.OP_RETURN:
		b.leave(f.span(a, in.B()-1))
	case glua.OP_CLOSE, glua.OP_NOP:
	case glua.OP_SETGLOBAL:
		b.Refuse("it assigns to the global '%s', a side effect; if the value is only for working, make it local", proto.Constants[in.Bx()])
	case glua.OP_SETUPVAL:
		b.Refuse("it assigns to '%s', a variable outside the function, which is a side effect", proto.DbgUpvalues[in.B()])
	case glua.OP_CLOSURE:
		b.Refuse("it makes a function; define that one outside the rule")
	case glua.OP_VARARG:
		b.Refuse("it uses ...; name the parameters")
	default:
		b.control(f, in)
	}
}

// control translates the instructions that choose what comes next.
func (b *Builder) control(f *frame, in chunk.Instruction) {
	a := in.A()
	switch in.Op() {
	case glua.OP_EQ, glua.OP_LT, glua.OP_LE:
		skip := func(s *state, yes bool) {
			if yes != (a == 1) {
				s.frame().pc++
			}
		}
		if branch, known := b.compare(in.Op(), f.operand(in.B()), f.operand(in.C())); branch != nil {
			b.fork(*branch, skip)
		} else {
			skip(b.state, known)
		}
	case glua.OP_TEST:
		if f.get(a).Truthy() == (in.C() == 0) {
			f.pc++
		}
	case glua.OP_TESTSET:
		if v := f.get(in.B()); v.Truthy() == (in.C() == 0) {
			f.pc++
		} else {
			f.set(a, v)
		}
	case glua.OP_JMP:
		if code := f.fn.proto.Code; endsGenericFor(code, b.here.pc) {
			a = chunk.Instruction(code[b.here.pc-1]).A()
			if f.get(a + 3).isNil() {
				return
			}
			f.set(a+2, f.get(a+3))
		}
		f.pc += in.Jump()
	case glua.OP_FORPREP:
		f.set(a, b.arithmetic(glua.OP_SUB, b.Number(f.get(a)).Value(), b.Number(f.get(a+2)).Value()))
		f.pc += in.Jump()
	case glua.OP_FORLOOP:
		i := b.arithmetic(glua.OP_ADD, f.get(a), f.get(a+2))
		within := instruction{op: opWithin, a: int32(b.Number(i)), b: int32(b.Number(f.get(a + 1))), c: int32(b.Number(f.get(a + 2)))}
		f.set(a, i)
		b.fork(within, func(s *state, yes bool) {
			if yes {
				s.frame().set(a+3, i)
				s.frame().pc += in.Jump()
			}
		})
	case glua.OP_TFORLOOP:
		for i := range 3 {
			f.set(a+3+i, f.get(a+i))
		}
		b.call(a+3, 2, in.C())
	default:
		b.Refuse("it has an instruction that the compiler does not know")
	}
}
