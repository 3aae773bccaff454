package lower

import (
	"math"

	"github.com/simsh/simsh/lua/internal/asm"
)

// cache says which of the machine's registers are also in the processor's. Each write goes to memory too,
// so Go can take over at any instruction, and nothing needs saving.
type cache struct {
	floats   [clearingReg]cached
	generals [asm.Regs - firstCached]cached
	clock    int32
}

// clearingReg is the one float register that the cache leaves alone.
const clearingReg = asm.Floats - 1

type cached struct {
	content  cacheContent
	register int32
	lastUse  int32
	zeroSign zeroSign
	// A number may be another register's plus a small whole offset, which is then not 0.
	base, offset int32
}

type cacheContent uint8

const (
	nothing cacheContent = iota
	aNumber
	aRef      // its pointer
	anIndex   // a number minus 1 as an integer, or notWhole
	anAddress // in a kernel's column
)

// zeroSign lets a chain of operators clear −0 only where that shows, which halves its latency.
type zeroSign uint8

const (
	eitherSign zeroSign = iota
	positive            // it is not −0
	uncleared           // it may be −0 where the register holds 0
)

// notWhole is outside every array, even with an offset.
const notWhole = -1 << 30

func numberAt(r int32) asm.Mem { return mem(numbersReg, 8*r) }
func refType(r int32) asm.Mem  { return mem(refsReg, valueSize*r) }
func refData(r int32) asm.Mem  { return mem(refsReg, valueSize*r+dataWord) }

const dataWord = valueSize / 2

// find gives the entry with some content, or else reuses the one that has been idle longest.
func (c *cache) find(entries []cached, what cacheContent, register int32) (index int, found bool) {
	c.clock++
	for i, e := range entries {
		if what != nothing && e.content == what && e.register == register {
			entries[i].lastUse = c.clock
			return i, true
		}
		if e.lastUse < entries[index].lastUse {
			index = i
		}
	}
	entries[index] = cached{content: what, register: register, lastUse: c.clock}
	return index, false
}

func forget(entries []cached, what cacheContent, register int32) {
	for i, e := range entries {
		if e.content == what && e.register == register {
			entries[i] = cached{}
		}
	}
}

// releaseOperands frees the registers of transients, and of the factors of one, so that a long sum evicts nothing else.
func (a *assembly) releaseOperands(in *instruction) {
	for _, r := range [...]int32{in.b, in.c} {
		if a.isTransient[r] || a.isTransient[in.a] && in.op == opMultiply {
			forget(a.floats[:], aNumber, r)
		}
	}
}

// spare is a float register to work in.
func (a *assembly) spare() asm.Float {
	i, _ := a.find(a.floats[:], nothing, 0)
	return asm.Float(i)
}

// spareGeneral is a general register to work in.
func (a *assembly) spareGeneral() asm.Reg {
	i, _ := a.find(a.generals[:], nothing, 0)
	return firstCached + asm.Reg(i)
}

// float gives the processor's register that holds a number, loading it if need be. A zero may have the wrong sign.
func (a *assembly) float(r int32) asm.Float {
	i, found := a.find(a.floats[:], aNumber, r)
	if !found {
		if a.vector != nil {
			a.vector.loadNumber(a, asm.Float(i), r)
		} else {
			a.LoadFloat(asm.Float(i), numberAt(r))
		}
		if x, isConstant := a.constants[r]; isConstant && (x != 0 || !math.Signbit(x)) {
			a.floats[i].zeroSign = positive
		}
	}
	return asm.Float(i)
}

// exact is float, with the right sign for a zero.
func (a *assembly) exact(r int32) asm.Float {
	f := a.float(r)
	if a.floats[f].zeroSign == uncleared {
		a.Binary(asm.Add, f, f, asm.Zero)
		a.floats[f].zeroSign = positive
	}
	return f
}

// setNumber makes the result in f the value of the machine's register r, and stores it.
func (a *assembly) setNumber(r int32, f asm.Float, sign zeroSign) {
	forget(a.floats[:], aNumber, r)
	forget(a.generals[:], anIndex, r)
	for i := range a.floats {
		if a.floats[i].base == r {
			a.floats[i].offset = 0
		}
	}
	a.floats[f].content = aNumber
	a.floats[f].register = r
	a.floats[f].zeroSign = sign
	home, isNeeded := numberAt(r), !a.isTransient[r]
	if a.vector != nil {
		home, isNeeded = a.vector.home(r)
	}
	switch {
	case !isNeeded:
	case sign == uncleared:
		a.Binary(asm.Add, clearingReg, f, asm.Zero)
		a.StoreFloat(home, clearingReg)
	default:
		a.StoreFloat(home, f)
	}
}

// ref gives the processor's register that holds the pointer of a ref.
func (a *assembly) ref(r int32) asm.Reg {
	i, found := a.find(a.generals[:], aRef, r)
	if !found {
		a.Load(firstCached+asm.Reg(i), refData(r))
	}
	return firstCached + asm.Reg(i)
}

// setRef loads the pointer of a ref, and leaves its type to the caller.
func (a *assembly) setRef(r int32, from asm.Mem) {
	i, _ := a.find(a.generals[:], aRef, r)
	a.Load(firstCached+asm.Reg(i), from)
	a.Store(refData(r), firstCached+asm.Reg(i))
}

// index gives the processor's register that holds a number as an array index from 0.
func (a *assembly) index(r int32) asm.Reg {
	i, found := a.find(a.generals[:], anIndex, r)
	reg := firstCached + asm.Reg(i)
	if found {
		return reg
	}
	if key, isSmall := a.smallConstant(r); isSmall {
		a.Const(reg, int64(key)-1)
		return reg
	}
	x := a.float(r)
	if sum := a.floats[x]; sum.offset != 0 {
		a.floats[a.float(sum.base)].offset = 0 // so that the recursion stops there
		a.AddConst(reg, a.index(sum.base), sum.offset)
	} else {
		a.toIndex(reg, x, a.spare())
	}
	return reg
}

func (a *assembly) smallConstant(r int32) (value int32, isSmall bool) {
	x, isConstant := a.constants[r]
	return int32(x), isConstant && math.Abs(x) < 1<<20 && x == math.Trunc(x)
}

func (a *assembly) toIndex(to asm.Reg, x, spare asm.Float) {
	fraction, whole := a.NewLabel(), a.NewLabel()
	a.Truncate(to, x)
	a.Convert(spare, to)
	a.BranchFloat(x, asm.FloatNotEqual, spare, fraction)
	a.Bind(whole)
	a.AddConst(to, to, -1)
	a.later = append(a.later, func() {
		a.Bind(fraction)
		a.Const(to, notWhole)
		a.Jump(whole)
	})
}

// reload fills the processor's registers when Go hands over.
func (a *assembly) reload(contents cache) {
	for i, e := range contents.generals {
		switch reg := firstCached + asm.Reg(i); e.content {
		case aRef:
			a.Load(reg, refData(e.register))
		case anIndex:
			a.LoadFloat(0, numberAt(e.register))
			a.toIndex(reg, 0, 1)
		}
	}
	for i, e := range contents.floats {
		if e.content == aNumber {
			a.LoadFloat(asm.Float(i), numberAt(e.register))
		}
	}
}
