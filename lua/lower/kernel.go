package lower

import (
	"unsafe"

	"github.com/simsh/simsh/lua/internal/asm"
)

// kernel is a rule that is only arithmetic on columns, in vector instructions.
type kernel struct {
	*asm.Code
	lanes  int
	spills int // vectors of memory that it needs
}

// maxLanes is the most floats that a vector has on any processor.
const maxLanes = 4

// run does as many calls of the machine's span as fill whole vectors, or none if a number was not finite.
func (k *kernel) run(m *Machine) {
	count := (m.spanEnd - m.Item) / k.lanes * k.lanes
	if count == 0 {
		return
	}
	if len(m.vectors) < (k.spills+1)*maxLanes {
		m.vectors = make([]float64, (k.spills+1)*maxLanes)
	}
	m.last = count
	k.Call(0, unsafe.Pointer(m), false)
	for _, sum := range m.vectors[:k.lanes] {
		if sum != 0 {
			return
		}
	}
	m.Item += count
	m.index = count
}

// vectorization is the part of an assembly that only a kernel has. Nothing but the kernel reads its registers,
// so it stores only those that it will have to load again.
type vectorization struct {
	isWritten map[int32]bool
	spills    map[int32]int32 // where in Machine.vectors. The first is for the sum that shows whether all was finite.
}

// A kernel has no use for refs or the slot.
const (
	columnsReg = refsReg
	vectorsReg = slotReg
	indexReg   = firstCached
	finiteReg  = clearingReg - 1
)

// straightPath is the instructions of a call, if a kernel can do them.
func straightPath(code []instruction) (path []*instruction) {
	for pc := int32(0); ; pc++ {
		switch in := &code[pc]; {
		case in.op == opJump:
			pc = in.yes - 1
		case in.op == opNextItem:
			return path
		case in.op == opModulo || in.op == opRandom || (in.op == opLoadColumn || in.op == opStoreColumn) && in.c > 1:
			return nil
		case in.op <= opStoreColumn || in.op == opFinite:
			path = append(path, in)
		default:
			return nil
		}
	}
}

// assembleKernel gives nil if the program is more than arithmetic on columns.
func assembleKernel(p *program) *kernel {
	path := straightPath(p.code)
	if path == nil {
		return nil
	}
	// The first pass finds what must be spilled.
	var a *assembly
	spills := map[int32]int32{}
	for range 2 {
		a = newAssembly(p)
		a.vector = &vectorization{isWritten: map[int32]bool{}, spills: spills}
		a.kernel(path)
	}
	code := a.load()
	if code == nil {
		return nil
	}
	return &kernel{Code: code, lanes: a.Lanes(), spills: len(spills)}
}

func (a *assembly) kernel(path []*instruction) {
	a.Load(numbersReg, inMachine(unsafe.Offsetof(Machine{}.numbers)))
	a.Load(columnsReg, inMachine(unsafe.Offsetof(Machine{}.columns)))
	a.Load(vectorsReg, inMachine(unsafe.Offsetof(Machine{}.vectors)))
	a.Const(indexReg, 0)
	a.SetVector(true)
	a.Unary(asm.Copy, finiteReg, asm.Zero)
	a.floats[finiteReg].lastUse = 1 << 30 // so that it is never reused
	a.generals[indexReg-firstCached].lastUse = 1 << 30
	loop := a.NewLabel()
	a.Bind(loop)
	for _, in := range path {
		switch in.op {
		case opFinite: // x − x is 0 or NaN.
			x, difference := a.float(in.a), a.spare()
			a.Binary(asm.Subtract, difference, x, x)
			a.Binary(asm.Add, finiteReg, finiteReg, difference)
		case opLoadColumn, opStoreColumn:
			a.transfer(in, mem(a.inColumn(in), 0))
		default:
			a.arithmetic(0, in)
		}
	}
	a.AddConst(indexReg, indexReg, int32(a.Lanes()))
	a.BranchMem(indexReg, asm.Less, inMachine(unsafe.Offsetof(Machine{}.last)), loop)
	a.StoreFloat(mem(vectorsReg, 0), finiteReg)
	a.SetVector(false)
	a.Return(0)
}

// inColumn gives the processor's register that holds the address of the present calls' numbers.
func (a *assembly) inColumn(in *instruction) asm.Reg {
	i, found := a.find(a.generals[:], anAddress, in.b)
	reg := firstCached + asm.Reg(i)
	if found {
		return reg
	}
	a.Load(reg, mem(columnsReg, in.b*sliceSize))
	if in.c != 0 {
		a.AddScaled(reg, reg, indexReg, 3)
	}
	return reg
}

const sliceSize = int32(unsafe.Sizeof([]float64(nil)))

// loadNumber takes a register that the kernel has not written to be the same for every call.
func (v *vectorization) loadNumber(a *assembly, to asm.Float, r int32) {
	if !v.isWritten[r] {
		a.LoadEverywhere(to, numberAt(r))
		return
	}
	if v.spills[r] == 0 {
		v.spills[r] = int32(1+len(v.spills)) * 8 * maxLanes
	}
	a.LoadFloat(to, mem(vectorsReg, v.spills[r]))
}

// home is where a register must be stored, if it must.
func (v *vectorization) home(r int32) (at asm.Mem, isNeeded bool) {
	v.isWritten[r] = true
	return mem(vectorsReg, v.spills[r]), v.spills[r] != 0
}
