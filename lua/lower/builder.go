package lower

import "fmt"

// Builder adds a path to a program.
type Builder struct {
	*program
	*state
	here        site
	pendingTest *instruction // on which the results of the present instruction depend
	wanted      int          // by the present call
	started     bool         // the frame has moved past the present instruction
}

// pathEnd is the panic with which a path is left in the middle of an instruction.
type pathEnd struct{}

// restartPanic is the one with which an instruction is left to be translated again.
type restartPanic struct{}

func (b *Builder) next() int32 { return int32(len(b.code)) }

func (b *Builder) emit(in instruction) int32 {
	b.code = append(b.code, in)
	b.sites = append(b.sites, b.here)
	b.isStale = true
	b.hasSteps = b.hasSteps || in.op.needsPrologue()
	if b.isScript() {
		b.exits = append(b.exits, either(in.op.mayStop(), b.exit, nil))
	}
	return b.next() - 1
}

func (b *Builder) addStub(s stub) int32 {
	b.stubs = append(b.stubs, s)
	return b.emit(instruction{op: opStub, a: int32(len(b.stubs) - 1)})
}

// end emits the last instruction of a path.
func (b *Builder) end(in instruction) {
	b.emit(in)
	panic(pathEnd{})
}

// fork ends the path with a branch. outcome makes a copy of the state into that of one side.
func (b *Builder) fork(branch instruction, outcome func(s *state, yes bool)) {
	branch.yes = b.next() + 1
	branch.no = b.next() + 2
	b.forked = true
	b.runLength = longRun
	from := b.emit(branch)
	for _, yes := range []bool{true, false} {
		side := b.clone()
		outcome(side, yes)
		b.addStub(stub{state: side, from: from})
	}
	panic(pathEnd{})
}

// deferUntilRun ends the path with a stub, to be translated when a call supplies real values.
func (b *Builder) deferUntilRun(makeGuard func(*Builder) instruction) {
	b.addStub(stub{state: b.state, makeGuard: makeGuard})
	panic(pathEnd{})
}

// rewind has the present instruction translated again when the path goes on.
func (b *Builder) rewind() {
	if b.started {
		b.frame().pc = b.here.pc
		b.restarted = true
		b.started = false
	}
}

func (b *Builder) restart() {
	b.rewind()
	panic(restartPanic{})
}

// withFallback emits a check, and the instructions of its fast case.
func (b *Builder) withFallback(check instruction, fast func()) {
	at := b.emit(check)
	fast()
	b.code[at].no = b.next()
}

// stop has no reason if a script leaves only because it has finished.
func (b *Builder) stop(why *reason) {
	b.reasons = append(b.reasons, why)
	b.end(instruction{op: opStop, a: int32(len(b.reasons) - 1)})
}

// Refuse leaves this path to the interpreter, for something in the code. It does not return.
func (b *Builder) Refuse(format string, arguments ...any) {
	b.stop(&reason{b.here, fmt.Sprintf(format, arguments...), true})
}

// Fail is Refuse for what is probably an error, which the script may fix. Explain forgets it after a batch without it.
func (b *Builder) Fail(format string, arguments ...any) {
	b.stop(&reason{b.here, fmt.Sprintf(format, arguments...), false})
}

// Do emits a step.
func (b *Builder) Do(step Step) { b.emit(instruction{op: opStep, step: step}) }

// pureStep is the operand of an opStep that doPure has emitted.
const pureStep = 1

// doPure emits a step that uses nothing but its registers.
func (b *Builder) doPure(step Step) { b.emit(instruction{op: opStep, a: pureStep, step: step}) }

// test is a branch on the result of a step.
func test(step Step) instruction { return instruction{op: opTest, step: step} }

// RequireSerial makes the code that follows run serially, on the caller's thread.
func (b *Builder) RequireSerial() {
	if !b.serialOnly && !b.isScript() {
		b.serialOnly = true
		b.emit(instruction{op: opRequireSerial})
	}
}

// Maybe is a native's results if the step says yes, and nils if it says no. The step must be the native's last.
func (b *Builder) Maybe(step Step, results ...Value) []Value { return b.maybe(test(step), results...) }

func (b *Builder) maybe(branch instruction, results ...Value) []Value {
	b.pendingTest = &branch
	for i := range results {
		results[i].nilIfTestFails = true
	}
	return results
}
