package asm

import "encoding/binary"

// amd64 needs AVX2 and BMI2. It keeps rax and rdx for itself, and leaves rsp, rbp and r14 to Go.
// The encodings are from volume 2 of Intel's Software Developer's Manual.
type amd64 struct{ buffer }

const rax, rdx = 0, 2

var amd64Regs = [Regs]byte{7, 6, 3, 1, 8, 9, 10, 11, 12, 13, 15}

// operand is a register, or an offset from one.
type operand struct {
	number   byte
	isMemory bool
	offset   int32
}

func general(r Reg) operand  { return operand{number: amd64Regs[r]} }
func vector(f Float) operand { return operand{number: byte(f)} }
func memory(m Mem) operand   { return operand{amd64Regs[m.Base], true, m.Offset} }

func (a *amd64) bytes(code ...byte) { a.code = append(a.code, code...) }

func (a *amd64) int32(value int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(value)) }

func (a *amd64) modRM(reg byte, rm operand) {
	const direct, shortOffset, longOffset, needsIndex, noIndex = 0xc0, 0x40, 0x80, 4, 0x24
	fields := reg&7<<3 | rm.number&7
	if !rm.isMemory {
		a.bytes(direct | fields)
		return
	}
	isShort := rm.offset == int32(int8(rm.offset))
	if isShort {
		a.bytes(shortOffset | fields)
	} else {
		a.bytes(longOffset | fields)
	}
	if rm.number&7 == needsIndex {
		a.bytes(noIndex)
	}
	if isShort {
		a.bytes(byte(rm.offset))
	} else {
		a.int32(rm.offset)
	}
}

// integer writes an instruction on 64 bits.
func (a *amd64) integer(reg byte, rm operand, opcode ...byte) {
	a.bytes(0x48 | reg>>3<<2 | rm.number>>3)
	a.bytes(opcode...)
	a.modRM(reg, rm)
}

// A vexOpcode is the fields of an AVX instruction that say what it does.
type vexOpcode struct{ prefix, table, opcode, wide byte }

const (
	packed, scalar            = 1, 3 // the prefixes 66 and F2
	table0F, table38, table3A = 1, 2, 3
)

func (a *amd64) vex(op vexOpcode, reg, second byte, rm operand) {
	var length byte
	if a.isVector {
		length = 1
	}
	a.bytes(0xc4, ^reg>>3&1<<7|1<<6|^rm.number>>3&1<<5|op.table, op.wide<<7|^second&15<<3|length<<2|op.prefix, op.opcode)
	a.modRM(reg, rm)
}

// float is an instruction that has a scalar and a packed form.
func (a *amd64) float(opcode byte) vexOpcode {
	if a.isVector {
		return vexOpcode{prefix: packed, table: table0F, opcode: opcode}
	}
	return vexOpcode{prefix: scalar, table: table0F, opcode: opcode}
}

func (a *amd64) Finish() ([]byte, bool) {
	for _, b := range a.branches {
		binary.LittleEndian.PutUint32(a.code[b.at:], uint32(a.labels[b.to]-b.at-4))
	}
	return a.code, true
}

func fits32(value int64) bool { return value == int64(int32(value)) }

func (a *amd64) constant(to byte, value int64) {
	if fits32(value) {
		a.integer(0, operand{number: to}, 0xc7)
		a.int32(int32(value))
		return
	}
	a.bytes(0x48|to>>3, 0xb8|to&7)
	a.code = binary.LittleEndian.AppendUint64(a.code, uint64(value))
}

func (a *amd64) Const(to Reg, value int64) { a.constant(amd64Regs[to], value) }
func (a *amd64) Load(to Reg, from Mem)     { a.integer(amd64Regs[to], memory(from), 0x8b) }
func (a *amd64) LoadByte(to Reg, from Mem) { a.integer(amd64Regs[to], memory(from), 0x0f, 0xb6) }
func (a *amd64) Store(to Mem, from Reg)    { a.integer(amd64Regs[from], memory(to), 0x89) }

func (a *amd64) StoreConst(to Mem, value int64) {
	if fits32(value) {
		a.integer(0, memory(to), 0xc7)
		a.int32(int32(value))
		return
	}
	a.constant(rax, value)
	a.integer(rax, memory(to), 0x89)
}

func (a *amd64) AddConst(to, from Reg, value int32) {
	a.integer(amd64Regs[to], memory(Mem{from, value}), 0x8d)
}

func (a *amd64) AddScaled(to, base, index Reg, shift uint8) {
	t, b, i := amd64Regs[to], amd64Regs[base], amd64Regs[index]
	a.bytes(0x48|t>>3<<2|i>>3<<1|b>>3, 0x8d, 0x44|t&7<<3, shift<<6|i&7<<3|b&7, 0)
}

func (a *amd64) SubtractMem(to Reg, operand Mem) { a.integer(amd64Regs[to], memory(operand), 0x2b) }

func (a *amd64) Integer(op IntegerOp, to, x, y Reg) {
	if op == ShiftRight {
		a.vex(vexOpcode{prefix: scalar, table: table38, opcode: 0xf7, wide: 1}, amd64Regs[to], amd64Regs[y], general(x))
		return
	}
	result := byte(rax)
	a.integer(rax, general(x), 0x8b)
	switch op {
	case Product:
		a.integer(rax, general(y), 0x0f, 0xaf)
	case ProductHigh:
		a.integer(4, general(y), 0xf7)
		result = rdx
	case IsBelow:
		a.integer(rax, general(y), 0x3b)
		a.bytes(0x0f, 0x92, 0xc0, 0x0f, 0xb6, 0xc0) // setb al; movzx eax, al
	default:
		a.integer(rax, general(y), [...]byte{And: 0x23, Or: 0x0b, Xor: 0x33}[op])
	}
	a.integer(result, general(to), 0x89)
}

func (a *amd64) Remainder(to, x, y Reg) {
	a.integer(rax, general(x), 0x8b)
	a.bytes(0x48, 0x99)            // cqo
	a.integer(7, general(y), 0xf7) // idiv
	a.integer(rdx, general(to), 0x89)
}

func (a *amd64) Jump(to Label) {
	a.bytes(0xe9)
	a.refer(to)
	a.int32(0)
}

// The conditions of a jump.
const (
	ifBelow, ifNotBelow, ifEqual, ifNotEqual, ifNotAbove, ifAbove = 2, 3, 4, 5, 6, 7
	ifParity, ifLess, ifNotLess                                   = 10, 12, 13
)

var amd64Conds = [...]byte{Equal: ifEqual, NotEqual: ifNotEqual, Below: ifBelow, NotBelow: ifNotBelow, Less: ifLess, NotLess: ifNotLess}

func (a *amd64) jumpIf(condition byte, to Label) {
	a.bytes(0x0f, 0x80|condition)
	a.refer(to)
	a.int32(0)
}

func (a *amd64) branchConst(x operand, c Cond, y int64, to Label) {
	switch {
	case y == int64(int8(y)):
		a.integer(7, x, 0x83)
		a.bytes(byte(y))
	case fits32(y):
		a.integer(7, x, 0x81)
		a.int32(int32(y))
	default:
		a.constant(rax, y)
		a.integer(rax, x, 0x39)
	}
	a.jumpIf(amd64Conds[c], to)
}

func (a *amd64) BranchConst(x Reg, c Cond, y int64, to Label) { a.branchConst(general(x), c, y, to) }

func (a *amd64) BranchMemConst(x Mem, c Cond, y int64, to Label) { a.branchConst(memory(x), c, y, to) }

func (a *amd64) BranchMem(x Reg, c Cond, y Mem, to Label) {
	a.integer(amd64Regs[x], memory(y), 0x3b)
	a.jumpIf(amd64Conds[c], to)
}

// BranchFloat compares y with x, because NaN counts as below and as equal, but not as above.
func (a *amd64) BranchFloat(x Float, c FloatCond, y Float, to Label) {
	a.vex(vexOpcode{prefix: packed, table: table0F, opcode: 0x2e}, byte(y), 0, vector(x))
	switch c {
	case FloatEqual:
		unordered := a.NewLabel()
		a.jumpIf(ifParity, unordered)
		a.jumpIf(ifEqual, to)
		a.Bind(unordered)
	case FloatNotEqual:
		a.jumpIf(ifNotEqual, to)
		a.jumpIf(ifParity, to)
	default:
		a.jumpIf([...]byte{FloatLess: ifAbove, FloatNotLess: ifNotAbove, FloatAtMost: ifNotBelow, FloatNotAtMost: ifBelow}[c], to)
	}
}

func (a *amd64) Return(result int32) {
	a.bytes(0xb8)
	a.int32(result)
	a.bytes(0xc3)
}

func (a *amd64) Lanes() int { return 4 }

func (a *amd64) SetVector(isVector bool) {
	if a.isVector && !isVector {
		a.bytes(0xc5, 0xf8, 0x77) // vzeroupper, without which Go's own instructions would be slow
	}
	a.isVector = isVector
}

func (a *amd64) LoadFloat(to Float, from Mem)  { a.vex(a.float(0x10), byte(to), 0, memory(from)) }
func (a *amd64) StoreFloat(to Mem, from Float) { a.vex(a.float(0x11), byte(from), 0, memory(to)) }

func (a *amd64) LoadEverywhere(to Float, from Mem) {
	if !a.isVector {
		a.LoadFloat(to, from)
		return
	}
	a.vex(vexOpcode{prefix: packed, table: table38, opcode: 0x19}, byte(to), 0, memory(from))
}

func (a *amd64) Binary(op BinaryOp, to, x, y Float) {
	opcode := [...]byte{Add: 0x58, Subtract: 0x5c, Multiply: 0x59, Divide: 0x5e, Max: 0x5f, Min: 0x5d}[op]
	a.vex(a.float(opcode), byte(to), byte(x), vector(y))
}

func (a *amd64) Unary(op UnaryOp, to, from Float) {
	upper := byte(from) // A scalar instruction takes its other lane from a second operand.
	if a.isVector {
		upper = 0
	}
	switch op {
	case Copy:
		a.vex(vexOpcode{prefix: packed, table: table0F, opcode: 0x28}, byte(to), 0, vector(from))
	case Negate:
		const shiftLeft, xor = 6, 0x57
		a.mask(shiftLeft, 63, xor, to, from)
	case Abs:
		const shiftRight, and = 2, 0x54
		a.mask(shiftRight, 1, and, to, from)
	case Sqrt:
		a.vex(a.float(0x51), byte(to), upper, vector(from))
	case Floor, Ceil:
		round := vexOpcode{prefix: packed, table: table3A, opcode: 0x0b}
		if a.isVector {
			round.opcode = 0x09
		}
		a.vex(round, byte(to), upper, vector(from))
		a.bytes(9 + byte(op-Floor))
	}
}

// mask shifts a word of ones, and combines it with a float.
func (a *amd64) mask(shift, bits, combine byte, to, from Float) {
	ones := vector(scratchFloat)
	a.vex(vexOpcode{prefix: packed, table: table38, opcode: 0x29}, ones.number, byte(Zero), vector(Zero))
	a.vex(vexOpcode{prefix: packed, table: table0F, opcode: 0x73}, shift, ones.number, ones)
	a.bytes(bits)
	a.vex(vexOpcode{prefix: packed, table: table0F, opcode: combine}, byte(to), byte(from), ones)
}

func (a *amd64) Truncate(to Reg, from Float) {
	a.vex(vexOpcode{prefix: scalar, table: table0F, opcode: 0x2c, wide: 1}, amd64Regs[to], 0, vector(from))
}

func (a *amd64) Convert(to Float, from Reg) {
	a.vex(vexOpcode{prefix: scalar, table: table0F, opcode: 0x2a, wide: 1}, byte(to), byte(Zero), general(from))
}
