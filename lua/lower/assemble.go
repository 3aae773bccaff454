package lower

import (
	"slices"
	"unsafe"

	"github.com/simsh/simsh/lua/internal/asm"
)

// The processor's general registers. The rest are the cache's.
const (
	machineReg asm.Reg = iota
	numbersReg
	refsReg
	slotReg
	temp0
	temp1
	firstCached
)

// inMachine is the address of a field of the Machine.
func inMachine(offset uintptr) asm.Mem { return asm.Mem{Base: machineReg, Offset: int32(offset)} }

func mem(base asm.Reg, offset int32) asm.Mem { return asm.Mem{Base: base, Offset: offset} }

// assembly lays out a program as machine code. Each run of instructions that has one way in keeps values in the processor's registers.
type assembly struct {
	asm.Assembler
	cache
	code           []instruction
	constants      map[int32]float64
	isTransient    map[int32]bool
	places         []place
	later          []func() // deferred code, such as slow paths, which goes after the rest
	storesPointers bool
	vector         *vectorization
}

// place is what is known of an instruction.
type place struct {
	predecessors           int
	isEntry                bool // Go may hand over here
	isQueued, isAssembled  bool
	label, entry, exit     asm.Label
	hasEntry, hasExitLabel bool
}

func newAssembly(p *program) *assembly {
	a := &assembly{Assembler: asm.New(), code: p.code, constants: map[int32]float64{}, places: make([]place, len(p.code))}
	a.isTransient = p.isTransient
	for _, r := range p.constants {
		a.constants[int32(r)] = p.numbers[r]
	}
	return a
}

// load gives nil if the code is too long, or the system does not allow it.
func (a *assembly) load() *asm.Code {
	bytes, ok := a.Finish()
	if !ok {
		return nil
	}
	code, _ := asm.Load(bytes)
	return code
}

// assemble gives nil if the code would be no faster, or cannot be loaded.
func assemble(p *program) *machineCode {
	a := newAssembly(p)
	if !a.countPredecessors(p.roots) {
		return nil
	}
	for _, join := range p.versions { // A later path may come there too, so nothing may be assumed of the numbers.
		a.places[a.follow(join)].predecessors++
	}
	for _, root := range p.roots {
		a.startFromGo(root)
	}
	for len(a.later) > 0 {
		next := a.later[0]
		a.later = a.later[1:]
		next()
	}
	loaded := a.load()
	if loaded == nil {
		return nil
	}
	code := &machineCode{Code: loaded, entries: slices.Repeat([]int32{noEntry}, len(p.code)), storesPointers: a.storesPointers}
	for pc := range code.entries {
		if target := &a.places[a.follow(int32(pc))]; target.hasEntry {
			code.entries[pc] = int32(a.Offset(target.entry))
		}
	}
	return code
}

// follow goes past any jumps.
func (a *assembly) follow(pc int32) int32 {
	for a.code[pc].op == opJump {
		pc = a.code[pc].yes
	}
	return pc
}

// successors is the instructions that can come next, without a fallback's.
func (a *assembly) successors(pc int32) []int32 {
	switch in := &a.code[pc]; {
	case in.op.branches():
		return []int32{a.follow(in.yes), a.follow(in.no)}
	case in.op >= opStub:
		return nil
	case in.op == opNextItem:
		return []int32{a.follow(0), a.follow(pc + 1)}
	}
	return []int32{a.follow(pc + 1)}
}

// countPredecessors also reports whether machine code would gain more than its returns to Go would cost.
func (a *assembly) countPredecessors(roots []int32) (isWorthwhile bool) {
	var waiting []int32
	for _, root := range roots {
		waiting = append(waiting, a.follow(root))
	}
	gain := 0
	for ; len(waiting) > 0; waiting = waiting[1:] {
		pc := waiting[0]
		a.places[pc].predecessors++
		if a.places[pc].predecessors > 1 {
			continue
		}
		a.places[pc].label = a.NewLabel()
		waiting = append(waiting, a.successors(pc)...)
		op := a.code[pc].op
		a.storesPointers = a.storesPointers || op.usesPointers()
		if op == opStep || op == opTest {
			gain--
		} else if !op.needsGo() {
			gain++
		}
	}
	return gain > 0
}

// startFromGo assembles the code that Go goes on with after an instruction of its own.
func (a *assembly) startFromGo(pc int32) {
	a.resumeAt(pc)
	a.cache = cache{}
	a.target(pc)
}

// resumeAt makes an instruction an entry point from Go. It must not be assembled yet, unless it has several predecessors,
// since only then is the cache known to be empty there.
func (a *assembly) resumeAt(pc int32) {
	pc = a.follow(pc)
	if place := &a.places[pc]; !place.isEntry && !a.code[pc].op.needsGo() {
		place.isEntry = true
		if place.isAssembled {
			a.addEntry(place, cache{})
		}
	}
}

func (a *assembly) addEntry(place *place, contents cache) {
	place.entry = a.NewLabel()
	place.hasEntry = true
	a.later = append(a.later, func() {
		a.Bind(place.entry)
		a.Load(numbersReg, inMachine(unsafe.Offsetof(Machine{}.numbers)))
		if a.storesPointers {
			a.Load(slotReg, inMachine(unsafe.Offsetof(Machine{}.slot)))
		}
		a.Load(refsReg, inMachine(unsafe.Offsetof(Machine{}.refs)))
		a.reload(contents)
		a.Jump(place.label)
	})
}

// target is the label of an instruction that is branched to. It will be assembled with the cache as it is now.
func (a *assembly) target(pc int32) asm.Label {
	pc = a.follow(pc)
	place, contents := &a.places[pc], a.cache
	if !place.isQueued {
		place.isQueued = true
		a.later = append(a.later, func() {
			if !place.isAssembled {
				a.cache = contents
				a.run(pc)
			}
		})
	}
	return place.label
}

// run assembles instructions for as long as one can fall into the next.
func (a *assembly) run(pc int32) {
	for pc != noNext {
		pc = a.follow(pc)
		place := &a.places[pc]
		if place.isAssembled {
			a.Jump(place.label)
			return
		}
		place.isAssembled = true
		if place.predecessors > 1 {
			a.cache = cache{}
		}
		a.Bind(place.label)
		if place.isEntry {
			a.addEntry(place, a.cache)
		}
		pc = a.instruction(pc)
	}
}

const noNext = -1

func (a *assembly) returnToGo(pc int32) {
	if a.storesPointers {
		a.Store(inMachine(unsafe.Offsetof(Machine{}.slot)), slotReg)
	}
	a.Return(pc)
}

// slow is a label that leaves an instruction to Go.
func (a *assembly) slow(pc int32) asm.Label {
	place := &a.places[pc]
	if !place.hasExitLabel {
		place.exit = a.NewLabel()
		place.hasExitLabel = true
		a.resumeAt(pc + 1)
		if a.code[pc].op.hasFallback() {
			a.resumeAt(a.code[pc].no)
		}
		a.later = append(a.later, func() {
			a.Bind(place.exit)
			a.returnToGo(pc)
		})
	}
	return place.exit
}

// instruction assembles the instruction at pc, and returns the one to place after it.
func (a *assembly) instruction(pc int32) (next int32) {
	in := &a.code[pc]
	switch {
	case in.op.needsGo():
		a.returnToGo(pc)
		for _, successor := range a.successors(pc) {
			a.startFromGo(successor)
		}
		return noNext
	case in.op <= opPack:
		a.arithmetic(pc, in)
	case in.op <= opStoreColumn:
		a.column(in)
	case in.op == opFinite:
		x, difference := a.float(in.a), a.spare()
		a.Binary(asm.Subtract, difference, x, x)
		a.BranchFloat(difference, asm.FloatNotEqual, asm.Zero, a.slow(pc))
	case in.op == opNextItem:
		item, index := inMachine(unsafe.Offsetof(Machine{}.Item)), inMachine(unsafe.Offsetof(Machine{}.index))
		a.Load(temp0, item)
		a.BranchMem(temp0, asm.NotLess, inMachine(unsafe.Offsetof(Machine{}.last)), a.target(pc+1))
		a.AddConst(temp0, temp0, 1)
		a.Store(item, temp0)
		a.Load(temp0, index)
		a.AddConst(temp0, temp0, 1)
		a.Store(index, temp0)
		return 0
	case in.op == opObjectVec:
		a.loadVec(in.a, a.ref(in.b), in.c)
	case in.op == opHasByte || in.op == opHasNil:
		a.condition(pc, in)
	case in.op == opNextRow:
		a.nextRow(in)
		return in.yes
	case in.op >= opLoadNumber && in.op <= opIs:
		a.guard(in)
		return in.yes
	case in.op.branches():
		return a.comparison(in)
	case in.op == opInRange:
		a.BranchFloat(a.float(in.b), asm.FloatNotLess, a.float(in.a), a.slow(pc))
		a.BranchFloat(a.float(in.a), asm.FloatNotLess, a.float(in.c), a.slow(pc))
	case in.op == opPush || in.op == opPop:
		a.Load(temp0, inMachine(stackTop))
		a.AddConst(temp0, temp0, either(in.op == opPush, in.c, -in.c))
		if in.op == opPush {
			a.AddConst(temp1, temp0, -1)
			a.BranchMem(temp1, asm.NotLess, inMachine(stackLimit), a.slow(pc))
		}
		a.Store(inMachine(stackTop), temp0)
	case in.op == opPoll:
		countdown := inMachine(unsafe.Offsetof(Machine{}.countdown))
		a.Load(temp0, countdown)
		a.AddConst(temp0, temp0, -1)
		a.Store(countdown, temp0)
		a.BranchConst(temp0, asm.Less, 1, a.slow(pc))
	case in.op == opRequireSerial:
		a.LoadByte(temp0, inMachine(unsafe.Offsetof(Machine{}.Shared)))
		a.BranchConst(temp0, asm.NotEqual, 0, a.slow(pc))
	default:
		a.access(pc, in)
	}
	return pc + 1
}

// comparison lets the side that was translated first follow, since that is the likelier.
func (a *assembly) comparison(in *instruction) (next int32) {
	yes, no := a.follow(in.yes), a.follow(in.no)
	yesFollows := a.code[no].op == opStub || a.code[yes].op != opStub && yes < no
	next, other := either(yesFollows, yes, no), either(yesFollows, no, yes)
	switch in.op {
	case opSame:
		a.BranchMem(a.ref(in.a), either(yesFollows, asm.NotEqual, asm.Equal), refData(in.b), a.target(other))
	case opWithin:
		i, limit, step := a.float(in.a), a.float(in.b), a.float(in.c)
		rising := a.NewLabel()
		a.BranchFloat(asm.Zero, asm.FloatLess, step, rising)
		a.BranchFloat(step, asm.FloatNotAtMost, asm.Zero, a.target(no))
		a.BranchFloat(limit, asm.FloatAtMost, i, a.target(yes))
		a.Jump(a.target(no))
		a.Bind(rising)
		a.BranchFloat(i, asm.FloatNotAtMost, limit, a.target(no))
		return yes
	default:
		condition := [...]asm.FloatCond{opLess: asm.FloatLess, opAtMost: asm.FloatAtMost, opEqual: asm.FloatEqual}[in.op]
		a.BranchFloat(a.float(in.a), either(yesFollows, condition.Not(), condition), a.float(in.b), a.target(other))
	}
	return next
}
