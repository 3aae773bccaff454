package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// maxTranslated bounds the bytecode translated for one program, restarts included, since paths can multiply.
const maxTranslated = 30000

// longRun is the runLength of a path that has forked or joined, whose true length is not known.
const longRun = maxTranslated

// translate runs begin, and then follows the bytecode until the path ends.
func (b *Builder) translate(begin func()) {
	for b.translateUntilRestart(begin) {
		begin = func() {}
	}
}

func (b *Builder) translateUntilRestart(begin func()) (isRestart bool) {
	defer func() {
		cause := recover()
		isRestart = cause == restartPanic{}
		if !isRestart && cause != (pathEnd{}) {
			panic(cause)
		}
	}()
	begin()
	for {
		b.resolveTest()
		b.takeSnapshot()
		b.resolvePending()
		f := b.frame()
		b.here = site{f.fn.proto, f.pc}
		b.translated++
		if b.translated > maxTranslated {
			b.Refuse("it is too long, or its values change type in too many ways")
		}
		b.storeCaptured()
		if !b.restarted {
			b.joinAndPoll(f)
		}
		b.restarted = false
		b.started = true
		f.pc++
		in := chunk.Instruction(f.fn.proto.Code[b.here.pc])
		if f.isRoot {
			b.exitIfInterpreted(f, in)
			b.loadOperands(f, in)
		}
		b.instruction(f, in)
		b.started = false
		b.runLength++
	}
}

// joinAndPoll joins the other paths that come to an instruction, and polls where they may go round.
func (b *Builder) joinAndPoll(f *frame) {
	mayRepeat := f.flow.isLoopHead[f.pc] || b.mustJoin && f.pc == 0
	if mayRepeat || b.mustJoin || f.flow.predecessors[f.pc] > 1 {
		b.join(mayRepeat)
		b.takeSnapshot()
	}
	if mayRepeat {
		b.emit(instruction{op: opPoll})
	}
}

func (b *Builder) loadOperands(f *frame, in chunk.Instruction) {
	if in.Op() == glua.OP_CLOSURE {
		return
	}
	for register := range f.flow.effects[b.here.pc].reads.below(either(takesAllResults(in), f.top, f.flow.size)) {
		b.loadRegister(register)
	}
}

// resolveTest forks if the last instruction's results depend on a test.
func (b *Builder) resolveTest() {
	if b.pendingTest == nil {
		return
	}
	b.fork(*b.pendingTest, func(s *state, yes bool) {
		for i := range s.frame().registers {
			if v := &s.frame().registers[i]; v.nilIfTestFails && !yes {
				*v = null()
			} else {
				v.nilIfTestFails = false
			}
		}
	})
}

// resolvePending finds out the type of a result, where only a running call can tell.
func (b *Builder) resolvePending() {
	registers := b.frame().registers
	if i := slices.IndexFunc(registers, func(v Value) bool { return v.kind == pendingKind }); i >= 0 {
		b.emit(instruction{op: opFetched, c: registers[i].at})
		b.dispatch(func(b *Builder, v Value) { b.frame().registers[i] = v })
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
		b.assign(a, b.index(b.globals(), Constant(proto.Constants[in.Bx()])))
	case glua.OP_GETTABLE, glua.OP_GETTABLEKS:
		b.assign(a, b.index(f.get(in.B()), f.operand(in.C())))
	case glua.OP_SELF:
		object := f.get(in.B())
		method := b.index(object, f.operand(in.C()))
		if method.call != nil {
			b.Refuse("it calls a method that an __index function gives")
		}
		f.set(a, method.value)
		f.set(a+1, object)
	case glua.OP_NEWTABLE:
		f.set(a, b.newTable(table{}))
	case glua.OP_SETTABLE, glua.OP_SETTABLEKS:
		b.store(f.get(a), f.operand(in.B()), f.operand(in.C()))
	case glua.OP_SETLIST:
		if in.C() == 0 {
			b.Refuse("it writes out a very long list")
		}
		b.storeListItems(f.get(a), (in.C()-1)*glua.FieldsPerFlush, f.span(a+1, spanLength(in.B())))
	case glua.OP_ADD, glua.OP_SUB, glua.OP_MUL, glua.OP_DIV, glua.OP_MOD, glua.OP_POW:
		b.assign(a, b.operator(in.Op(), f.operand(in.B()), f.operand(in.C())))
	case glua.OP_UNM:
		b.assign(a, b.negate(f.operand(in.B())))
	case glua.OP_NOT:
		f.set(a, boolean(!f.get(in.B()).Truthy()))
	case glua.OP_LEN:
		f.set(a, b.length(f.operand(in.B())))
	case glua.OP_CALL:
		b.call(f.get(a), f.span(a+1, in.B()-1), a, in.C()-1)
	case glua.OP_TAILCALL: // A RETURN of all the results follows.
		b.call(f.get(a), f.span(a+1, in.B()-1), a, -1)
	case glua.OP_RETURN:
		b.returnFrom(f.span(a, in.B()-1))
	case glua.OP_CLOSE, glua.OP_NOP:
	case glua.OP_SETGLOBAL:
		name := proto.Constants[in.Bx()]
		b.sideEffect("it assigns to the global '%s', a side effect; if the value is only for working, make it local", name)
		b.store(b.globals(), Constant(name), f.get(a))
	case glua.OP_SETUPVAL:
		b.storeUpvalue(in.B(), f.get(a))
	case glua.OP_CLOSURE:
		b.Refuse("it makes a function; define that one outside")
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
		if code := f.fn.proto.Code; chunk.EndsGenericFor(code, b.here.pc) {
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
		b.countingLoop(f, in)
	case glua.OP_TFORLOOP:
		b.call(f.get(a), f.span(a+1, 2), a+3, in.C())
	default:
		b.Refuse("it has an instruction that the compiler does not know")
	}
}

// countingLoop translates FORLOOP. A step that is written as a number is loaded just before FORPREP.
// No jump lands between the two, because the rewriter makes any other expression end in arithmetic.
func (b *Builder) countingLoop(f *frame, in chunk.Instruction) {
	a, step := in.A(), f.get(in.A()+2)
	if before := chunk.Instruction(f.fn.proto.Code[f.pc+in.Jump()-2]); before.Op() == glua.OP_LOADK && before.A() == a+2 {
		step = Constant(f.fn.proto.Constants[before.Bx()])
	}
	i := b.arithmetic(glua.OP_ADD, f.get(a), step)
	within := instruction{op: opWithin, a: int32(b.Number(i)), b: int32(b.Number(f.get(a + 1))), c: int32(b.Number(step))}
	if size, isKnown := step.known.(glua.LNumber); isKnown {
		within.op = opAtMost
		if size <= 0 {
			within.a, within.b = within.b, within.a
		}
	}
	f.set(a, i)
	b.fork(within, func(s *state, yes bool) {
		if yes {
			s.frame().set(a+3, i)
			s.frame().pc += in.Jump()
		}
	})
}
