package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/vm"
)

// function is what the compiler keeps of a Lua function's bytecode.
type function struct {
	proto      *glua.FunctionProto
	flow       *flow
	ruleFlow   *flow
	profile    *vm.Profile
	comparator *comparator

	// The rest is for running it as ordinary Lua, with its side effects.
	script     *program
	entries    []int32 // by bytecode instruction, a place in that or noEntry
	isRunning  bool
	isCompiled bool    // on its own, or inside a caller
	reason     *reason // why the interpreter has had to do some of it
}

func (c *Compiler) function(proto *glua.FunctionProto) *function {
	profile := c.interpreter.ProfileOf(proto)
	if profile == nil {
		return &function{proto: proto, flow: analyse(proto, false)}
	}
	if profile.Code == nil {
		f := &function{proto: proto, flow: analyse(proto, true), profile: profile, entries: slices.Repeat([]int32{noEntry}, len(proto.Code))}
		f.ruleFlow = f.flow
		if chunk.InfoOfProto(proto).Source.Inspectable {
			f.ruleFlow = analyse(proto, false)
		}
		profile.Code = f
	}
	return profile.Code.(*function)
}

// isRunOnce reports whether an instruction is outside every loop of a whole script, and so not worth translating.
func (f *function) isRunOnce(pc int) bool {
	return f.flow.outerLoop[pc] == nil && chunk.InfoOfProto(f.proto).Main
}

func (p *program) isScript() bool { return p.rule == nil }

// rootFunction is the ref of the function that the interpreter is running.
const rootFunction = 0

// scriptPollInterval is how many turns of a loop pass between two looks for an interrupt.
const scriptPollInterval = 512

// enter takes over from the interpreter, and runs until an instruction that only that can do.
func (c *Compiler) enter(L *glua.LState, profile *vm.Profile) {
	frame := vm.CurrentFrame(L)
	f, _ := profile.Code.(*function)
	if f == nil {
		f = c.function(frame.Fn.Proto)
	}
	room := vm.CallsLeft(L) - maxInlineDepth
	if f.isRunning || room <= 0 {
		return
	}
	entry := frame.Pc
	pc := f.entries[entry]
	if pc == noEntry {
		pc = c.translateEntry(f, entry)
	}
	p := f.script
	p.registers = &vm.Registers(L, f.flow.size)[0]
	p.refs[rootFunction] = frame.Fn
	p.stream = c.host.Random()
	p.calls.setRoom(room)
	f.isRunning = true
	pc = p.runScript(pc)
	f.isRunning = false

	if p.code[pc].op == opStub {
		p.leave(L, p.stubs[p.code[pc].a].exit())
		return
	}
	exit := p.exits[pc]
	if !exit.wasTaken {
		c.noteExit(exit, p.reasonAt(pc))
	}
	if exit.runLength < shortestRun {
		profile.Countdown[entry] = 0
	}
	p.shouldClear = p.shouldClear || p.code[pc].op == opStop && p.reasonAt(pc) == nil
	p.leave(L, exit)
}

// shortestRun is how many instructions repay the cost of entering and leaving.
const shortestRun = 4

func (c *Compiler) translateEntry(f *function, pc int) int32 {
	if f.script == nil {
		f.script = newProgram(c)
		f.script.refs = make([]any, rootFunction+1)
	}
	f.isCompiled = true
	fn := Value{shape: shape{kind: functionKind, proto: f.proto}, at: rootFunction, argument: true}
	root := frame{fn: fn, flow: f.flow, pc: pc, registers: make([]Value, f.flow.size), isRoot: true}
	for register := range root.registers {
		root.drop(register)
	}
	b := &Builder{program: f.script, state: &state{frames: []frame{root}}, here: site{f.proto, pc}}
	f.entries[pc] = b.next()
	b.roots = append(b.roots, b.next())
	b.firstFresh = int32(len(b.stubs))
	b.translate(func() {})
	return f.entries[pc]
}

// runScript returns the instruction at which to leave.
func (p *program) runScript(pc int32) int32 {
	p.countdown = scriptPollInterval
	p.used = 0
	p.warm(1)
	for {
		pc = p.run(p, pc)
		switch op := p.code[pc].op; {
		case op == opStub && p.isHot(p.code[pc].a):
			p.firstFresh = int32(len(p.stubs)) + either[int32](p.stubs[p.code[pc].a].makeGuard != nil, 1, 0)
			p.resolve(pc)
		case op == opPoll && !p.compiler.interrupted():
			p.countdown = scriptPollInterval
			p.shouldClear = true
			p.warm(scriptPollInterval)
			pc++
		default:
			return pc
		}
	}
}

// isHot counts a visit to a stub, and reports whether to translate it. A path that is being translated goes straight on.
// Any other is left to the interpreter until that has taken about as long as translating would, since paths can multiply.
func (p *program) isHot(index int32) bool {
	s := &p.stubs[index]
	s.visits++
	threshold := int(p.compiler.interpreter.Threshold)
	return index >= p.firstFresh || s.visits > 1+threshold/4+threshold*p.translated/1000
}

// exit is where the interpreter goes on in place of a stub: at its instruction, or again at the one that wants a guard.
func (s *stub) exit() *snapshot {
	if s.makeGuard == nil && s.visits == 1 {
		s.state.exit = s.state.snapshot()
	}
	return s.state.exit
}

// markEntries lets compiled code take over again after the interpreter has done an instruction.
func (c *Compiler) markEntries(f *function, pc int) {
	code := f.proto.Code
	for _, next := range f.flow.effects[pc].next {
		switch {
		case chunk.EndsGenericFor(code, next) || takesAllResults(chunk.Instruction(code[next])):
			c.markEntries(f, next)
		case f.entries[next] == noEntry && f.profile.Countdown[next] == 0 && !f.isRunOnce(next):
			f.profile.Countdown[next] = vm.Hot + c.interpreter.Threshold
		}
	}
}

// exitIfInterpreted ends the path at an instruction of the root frame that would gain nothing, or that needs the frame to be real.
func (b *Builder) exitIfInterpreted(f *frame, in chunk.Instruction) {
	closesUpvalue := false
	if in.Op() == glua.OP_CLOSE {
		for register := range f.flow.captured.below(f.flow.size) {
			closesUpvalue = closesUpvalue || register >= in.A()
		}
	}
	if in.Op() == glua.OP_RETURN || closesUpvalue || b.compiler.function(f.fn.proto).isRunOnce(b.here.pc) {
		b.stop(nil)
	}
}
