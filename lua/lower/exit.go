package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/stack"
	"github.com/simsh/simsh/lua/internal/vm"
)

// A snapshot is how to hand a script back to the interpreter, just before one instruction: a side exit.
type snapshot struct {
	frames    []savedFrame
	tables    []table
	runLength int
	wasTaken  bool
}

// savedFrame has, in place of its registers, those that the interpreter will need and lacks.
type savedFrame struct {
	frame
	unstored []savedRegister
}

type savedRegister struct {
	register int
	value    Value
}

func (s *state) snapshot() *snapshot {
	saved := &snapshot{frames: make([]savedFrame, len(s.frames)), runLength: s.runLength}
	hasTables := false
	for i := range s.frames {
		f := &s.frames[i]
		needed := f.live()
		if f.isRoot {
			needed = needed.with(f.flow.captured).without(f.stored)
		}
		count := 0
		for range needed.below(f.size()) {
			count++
		}
		unstored := make([]savedRegister, 0, count)
		for register := range needed.below(f.size()) {
			unstored = append(unstored, savedRegister{register, f.get(register)})
			hasTables = hasTables || f.get(register).kind == localTableKind
		}
		saved.frames[i] = savedFrame{*f, unstored}
		saved.frames[i].registers = nil
	}
	if hasTables {
		saved.tables = cloneTables(s.tables)
	}
	return saved
}

func (b *Builder) takeSnapshot() {
	if b.isScript() {
		b.exit = b.snapshot()
	}
}

// noteExit is called the first time that a side exit is taken. It lets compiled code resume after it, and records the reason.
func (c *Compiler) noteExit(s *snapshot, why *reason) {
	s.wasTaken = true
	isLasting := why != nil && why.permanent
	for _, f := range s.frames {
		function := c.function(f.fn.proto)
		c.markEntries(function, f.pc-either(f.isCalling, 1, 0))
		if isLasting {
			function.reason = why
		}
	}
	if isLasting {
		c.sideExits[why.String()] = true
	}
}

// size is how many registers the interpreter must see.
func (f *frame) size() int {
	if !f.isCalling && takesAllResults(chunk.Instruction(f.fn.proto.Code[f.pc])) {
		return f.top
	}
	return f.flow.size
}

// frameImage is a frame with its values boxed.
type frameImage struct {
	*savedFrame
	function glua.LValue
	first    int // of its values among the program's boxedValues
}

// leave gives the interpreter a frame for each call in progress.
func (p *program) leave(L *glua.LState, exit *snapshot) {
	if f := &exit.frames[0]; len(exit.frames) == 1 && f.isRoot {
		x, registers := p.boxer(exit.tables), vm.Registers(L, f.size())
		for i := range f.unstored {
			registers[f.unstored[i].register] = x.box(&f.unstored[i].value)
		}
		p.resumeInterpreter(L, &f.frame)
		return
	}
	p.boxFrames(exit)
	var nested []nestedCall
	var caller *frame
	for _, image := range slices.Backward(p.images) {
		if caller != nil {
			nested = pushFrame(L, caller, image.function, nested)
		}
		registers := vm.Registers(L, image.size())
		for i := range image.unstored {
			registers[image.unstored[i].register] = p.boxedValues[image.first+i]
		}
		vm.CurrentFrame(L).Pc = image.pc
		caller = &image.frame
	}
	clear(p.boxedValues)
	clear(p.images)
	p.boxedValues, p.images = p.boxedValues[:0], p.images[:0]
	p.resumeInterpreter(L, caller)
	for _, call := range slices.Backward(nested) {
		p.compiler.interpreter.Finish(L, call.callee)
		call.finish(L)
	}
}

// boxFrames goes from the innermost out, and empties the call stack.
func (p *program) boxFrames(s *snapshot) {
	for saved := 0; ; {
		x := p.boxer(s.tables)
		for i := len(s.frames) - 1; i >= 0; i-- {
			f := &s.frames[i]
			p.images = append(p.images, frameImage{f, x.box(&f.fn), len(p.boxedValues)})
			for r := range f.unstored {
				p.boxedValues = append(p.boxedValues, x.box(&f.unstored[r].value))
			}
		}
		p.calls.top -= saved
		if p.calls.top == 0 {
			return
		}
		site := p.callSites[p.calls.latestCall()]
		s, saved = site.caller, len(site.saved)+1
		if !s.wasTaken {
			p.compiler.noteExit(s, nil)
		}
	}
}

// resumeInterpreter sets the interpreter to go on in the innermost frame.
func (p *program) resumeInterpreter(L *glua.LState, f *frame) {
	vm.CurrentFrame(L).Pc = f.pc
	if chunk.EndsGenericFor(f.fn.proto.Code, f.pc) {
		finishGenericFor(L, f)
	}
	p.boxes.share()
	const quickToClear = 128
	if p.shouldClear || len(p.calls.values) <= quickToClear {
		clear(p.calls.values)
	}
	if p.shouldClear || len(p.refs) <= quickToClear { // so that the script's values can be collected
		p.shouldClear = false
		clear(p.refs)
		clear(p.fetched[:])
		p.slot, p.found = nil, nil
		p.boxer(nil)
	}
}

// nestedCall is a call of a metamethod or an iterator. The interpreter makes those from inside an instruction, which it then finishes.
type nestedCall struct {
	caller *frame
	callee *stack.Frame
}

func pushFrame(L *glua.LState, caller *frame, fn glua.LValue, nested []nestedCall) []nestedCall {
	op, register := caller.previous().Op(), caller.into
	if caller.callsMetamethod() {
		register = caller.flow.size
	}
	vm.Registers(L, register+1)[register] = fn
	vm.Call(L, either(op == glua.OP_TAILCALL, op, glua.OP_CALL), register, caller.wanted)
	if op == glua.OP_CALL || op == glua.OP_TAILCALL {
		return nested
	}
	return append(nested, nestedCall{caller, vm.CurrentFrame(L)})
}

func (c nestedCall) finish(L *glua.LState) {
	if !c.caller.callsMetamethod() {
		finishGenericFor(L, c.caller)
		return
	}
	size := c.caller.flow.size
	registers := vm.Registers(L, size+1)
	registers[c.caller.into] = registers[size]
}

// finishGenericFor does the part of TFORLOOP that comes after its call.
func finishGenericFor(L *glua.LState, f *frame) {
	a, registers, running := f.previous().A(), vm.Registers(L, f.flow.size), vm.CurrentFrame(L)
	running.Pc = f.pc + 1
	if registers[a+3] != glua.LNil {
		registers[a+2] = registers[a+3]
		running.Pc += chunk.Instruction(f.fn.proto.Code[f.pc]).Jump()
	}
}
