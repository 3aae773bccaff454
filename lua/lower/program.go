package lower

import (
	"fmt"
	"math"

	glua "github.com/yuin/gopher-lua"
)

// program is the code of a script's function, or of a rule for one set of types of its inputs, with the registers of the caller's thread.
type program struct {
	Machine
	tiering
	compiler *Compiler

	code    []instruction
	sites   []site  // by instruction
	roots   []int32 // where Go may start it
	stubs   []stub
	reasons []*reason

	constants  map[uint64]Number
	joinSlots  map[joinSlot]int32
	isJoinSlot map[int32]kind   // for numbers and vecs
	versions   map[string]int32 // the code for each state at a join
	versionsAt map[string]int   // how many each place has
	names      map[any]int      // numbers for what a state's key is made of
	translated int              // bytecode instructions translated
	boxed      []boxed

	// Of a rule:
	rule    *Rule
	status  *ruleStatus
	hoists  bool     // it reads upvalues and globals once a batch
	inputs  []*input // each after the one that it is read from
	outputs []Number // of an Equation, of which opFinish names b from a on
	// hasSteps is false while the code has only numbers and columns.
	hasSteps    bool
	prologue    func(*Machine)
	columnsUsed []*Column
	refusal     *reason // a lasting one that a call has met

	// Of a script:
	exits       []*snapshot // by instruction
	callSites   []*callSite
	images      []frameImage
	boxedValues []glua.LValue
	firstFresh  int32 // the first stub of the path that is being translated
	isDone      bool  // it has run long, or left for good
}

func newProgram(c *Compiler) *program {
	return &program{compiler: c, constants: map[uint64]Number{}, joinSlots: map[joinSlot]int32{}, isJoinSlot: map[int32]kind{},
		versions: map[string]int32{}, versionsAt: map[string]int{}, names: map[any]int{}}
}

// stub is the rest of a path, to be translated when a call gets there.
type stub struct {
	state *state
	from  int32 // the branch that leads here
	// makeGuard, if not nil, specializes the state to the values at hand, and returns the guard that later calls must pass.
	makeGuard func(*Builder) instruction
	begin     func(*Builder) // if not nil, emits the first code after the guard
	visits    int
	tests     int // that a call has failed on its way here
}

// maxGuards bounds the tests that a call goes through in a row, or code would get slower with each new value that it met.
// A script has fewer, since leaving costs it only one instruction.
const maxGuards, maxScriptGuards = 300, 16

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

// resolve translates the stub that the machine has reached, so that it can go on from there.
func (p *program) resolve(at int32) {
	s := p.stubs[p.code[at].a]
	p.stubs[p.code[at].a] = stub{}
	b := &Builder{program: p, state: s.state, here: p.sites[at]}
	if limit := either(p.isScript() && s.begin == nil, maxScriptGuards, maxGuards); s.tests == limit {
		p.code[at] = instruction{op: opJump, yes: b.next()}
		b.translate(func() { b.Refuse("it meets more than %d different keys or functions here", limit) })
		return
	}
	if s.makeGuard != nil {
		otherwise := b.addStub(stub{state: s.state.clone(), makeGuard: s.makeGuard, begin: s.begin, tests: s.tests + 1})
		guard := s.makeGuard(b)
		guard.yes, guard.no = b.next(), otherwise
		p.code[at] = guard
		p.hasSteps = true
	} else {
		p.code[at] = instruction{op: opJump, yes: b.next()}
		if branch := &p.code[s.from]; branch.yes == at {
			branch.yes = b.next()
		} else {
			branch.no = b.next()
		}
	}
	b.translate(func() {
		if s.begin != nil {
			s.begin(b)
		}
	})
}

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

// reasonAt is why the machine has stopped at an instruction, if that is worth telling.
func (p *program) reasonAt(pc int32) *reason {
	switch in := &p.code[pc]; {
	case in.op == opStop:
		return p.reasons[in.a]
	case in.op == opStep || in.op.hasFallback():
		return &reason{site: p.sites[pc], text: "it met a value here that is an error, or that only the interpreter handles"}
	}
	return nil
}

// Do emits a step.
func (b *Builder) Do(step Step) { b.emit(instruction{op: opStep, step: step}) }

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

func (b *Builder) allocate(k kind) int32 {
	switch k {
	case constantKind:
		return 0
	case numberKind:
		return b.newNumbers(1)
	case vectorKind:
		return b.newNumbers(3)
	}
	b.refs = append(b.refs, nil)
	return int32(len(b.refs) - 1)
}

func (b *Builder) newNumbers(n int) int32 {
	b.numbers = append(b.numbers, make([]float64, n)...)
	return int32(len(b.numbers) - n)
}

// NewNumber is a register of its own for one step's result.
func (b *Builder) NewNumber() Number { return Number(b.allocate(numberKind)) }

// NewVec is like NewNumber.
func (b *Builder) NewVec() Vec { return Vec(b.allocate(vectorKind)) }

// NewRef is like NewNumber.
func (b *Builder) NewRef() Ref { return Ref(b.allocate(objectKind)) }

// Number is the register of a value that must be a number.
func (b *Builder) Number(v Value) Number {
	x, known := v.known.(glua.LNumber)
	if !known {
		if v.kind != numberKind {
			b.Fail("it has %v where a number is needed", v)
		}
		return Number(v.at)
	}
	r, found := b.constants[math.Float64bits(float64(x))]
	if !found {
		r = b.NewNumber()
		b.numbers[r] = float64(x)
		b.constants[math.Float64bits(float64(x))] = r
	}
	return r
}

// Vec is the register of a value that must be a vec, or a list of two or three numbers.
func (b *Builder) Vec(v Value) Vec {
	if v.kind == vectorKind {
		return Vec(v.at)
	}
	for n := 2; n <= 3; n++ {
		if parts, ok := b.Entries(v, indices(n)); ok {
			return b.Pack(parts)
		}
	}
	r := b.NewVec()
	switch {
	case v.kind == tableKind:
		b.Do(func(m *Machine) bool { m.numbers[r+2] = 0; return readTriple(m.table(v.at), m.numbers[r:r+3]) })
	case v.kind == localTableKind && b.tables[v.at].hasList() && len(b.tables[v.at].fields) == 0:
		list := b.tables[v.at].list.at
		b.Do(func(m *Machine) bool {
			l := m.list(list)
			m.numbers[r+2] = 0
			return l.copyTo(m.numbers[r:][:min(max(len(l.items), 2), 3)])
		})
	default:
		b.Fail("it has %v where a vec is needed", v)
	}
	return r
}

// readTriple reports whether a table is two or three numbers and nothing else, and copies them.
func readTriple(t *glua.LTable, to []float64) bool {
	n := 0
	for key, value := t.Next(glua.LNil); key != glua.LNil; key, value = t.Next(key) {
		x, isNumber := value.(glua.LNumber)
		n++
		if !isNumber || n > len(to) || key != glua.LNumber(n) {
			return false
		}
		to[n-1] = float64(x)
	}
	return n >= 2 && t.Metatable == glua.LNil
}

// Pack makes a vec of two or three numbers.
func (b *Builder) Pack(parts []Value) Vec {
	z := Constant(glua.LNumber(0))
	if len(parts) > 2 {
		z = parts[2]
	}
	r := b.NewVec()
	b.emit(instruction{op: opPack, a: int32(r), b: int32(b.Number(parts[0])), c: int32(b.Number(parts[1])), yes: int32(b.Number(z))})
	return r
}

// Expect checks the number of a native's arguments.
func (b *Builder) Expect(arguments []Value, fewest, most int) {
	if len(arguments) < fewest || len(arguments) > most {
		b.Fail("it calls a function with too few arguments, or too many")
	}
}
