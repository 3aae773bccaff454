package lower

import glua "github.com/yuin/gopher-lua"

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
	outputs []Number // the registers of an Equation's results; an opFinish takes b of them, from index a
	// hasSteps is false while the code has only numbers and columns.
	hasSteps    bool
	prologue    func(*Machine)
	columnsUsed []*Column
	refusal     *reason // a permanent reason that a call has met

	// Of a script:
	exits       []*snapshot // by instruction
	callSites   []*callSite
	images      []frameImage
	boxedValues []glua.LValue
	firstFresh  int32 // the first stub of the path that is being translated
	shouldClear bool  // the code has run long or has finished, so the next exit can afford to clear all its refs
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
	tests     int // how many guards a call has failed on its way here
}

// maxGuards bounds the tests that a call goes through in a row, or code would get slower with each new value that it met.
// A script has fewer, since leaving costs it only one instruction.
const maxGuards, maxScriptGuards = 300, 16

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
