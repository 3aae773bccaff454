package asm

import "encoding/binary"

// arm64 uses x1 to x11, and keeps x16 and x17 for itself. The encodings are from part C of Arm's Architecture Reference Manual.
type arm64 struct{ buffer }

const x0, x16, x17, discard = 0, 16, 17, 31

func x(r Reg) uint32 { return uint32(r) + 1 }

// emit writes an instruction with up to three registers.
func (a *arm64) emit(opcode, d, n, m uint32) {
	a.code = binary.LittleEndian.AppendUint32(a.code, opcode|m<<16|n<<5|d)
}

const branchAlways, branchIf = 0x14000000, 0x54000000

func (a *arm64) Finish() ([]byte, bool) {
	const reach = 1 << 18 // of a conditional branch, in instructions
	for _, b := range a.branches {
		word, distance := binary.LittleEndian.Uint32(a.code[b.at:]), (a.labels[b.to]-b.at)/4
		switch {
		case distance < -reach || distance >= reach:
			return nil, false
		case word == branchAlways:
			word |= uint32(distance) & (1<<26 - 1)
		default:
			word |= uint32(distance) & (1<<19 - 1) << 5
		}
		binary.LittleEndian.PutUint32(a.code[b.at:], word)
	}
	return a.code, true
}

func (a *arm64) constant(to uint32, value int64) {
	const moveZeroing, moveKeeping = 0xd2800000, 0xf2800000
	a.emit(moveZeroing|uint32(uint16(value))<<5, to, 0, 0)
	for part := uint32(1); part < 4; part++ {
		if bits := uint16(value >> (16 * part)); bits != 0 {
			a.emit(moveKeeping|part<<21|uint32(bits)<<5, to, 0, 0)
		}
	}
}

// transfer is a load or a store: its opcodes with an offset in the instruction and in a register, and the bytes that it moves.
type transfer struct {
	immediate, indexed uint32
	size               int32
}

var (
	loadByte    = transfer{0x39400000, 0x38606800, 1}
	loadWord    = transfer{0xf9400000, 0xf8606800, 8}
	storeWord   = transfer{0xf9000000, 0xf8206800, 8}
	loadDouble  = transfer{0xfd400000, 0xfc606800, 8}
	storeDouble = transfer{0xfd000000, 0xfc206800, 8}
	loadVector  = transfer{0x3dc00000, 0x3ce06800, 16}
	storeVector = transfer{0x3d800000, 0x3ca06800, 16}
)

// immediates is the range of an instruction's offset or constant.
const immediates = 1 << 12

func (a *arm64) transfer(t transfer, register uint32, at Mem) {
	if at.Offset >= 0 && at.Offset%t.size == 0 && at.Offset/t.size < immediates {
		a.emit(t.immediate|uint32(at.Offset/t.size)<<10, register, x(at.Base), 0)
		return
	}
	a.constant(x17, int64(at.Offset))
	a.emit(t.indexed, register, x(at.Base), x17)
}

func (a *arm64) Const(to Reg, value int64) { a.constant(x(to), value) }
func (a *arm64) Load(to Reg, from Mem)     { a.transfer(loadWord, x(to), from) }
func (a *arm64) LoadByte(to Reg, from Mem) { a.transfer(loadByte, x(to), from) }
func (a *arm64) Store(to Mem, from Reg)    { a.transfer(storeWord, x(from), to) }

func (a *arm64) StoreConst(to Mem, value int64) {
	a.constant(x16, value)
	a.transfer(storeWord, x16, to)
}

const addRegisters, subtractRegisters, compareRegisters = 0x8b000000, 0xcb000000, 0xeb000000

func (a *arm64) AddConst(to, from Reg, value int32) {
	switch {
	case 0 <= value && value < immediates:
		a.emit(0x91000000|uint32(value)<<10, x(to), x(from), 0)
	case -immediates < value && value < 0:
		a.emit(0xd1000000|uint32(-value)<<10, x(to), x(from), 0)
	default:
		a.constant(x17, int64(value))
		a.emit(addRegisters, x(to), x(from), x17)
	}
}

func (a *arm64) AddScaled(to, base, index Reg, shift uint8) {
	a.emit(addRegisters|uint32(shift)<<10, x(to), x(base), x(index))
}

func (a *arm64) SubtractMem(to Reg, operand Mem) {
	a.transfer(loadWord, x16, operand)
	a.emit(subtractRegisters, x(to), x(to), x16)
}

func (a *arm64) Integer(op IntegerOp, to, left, right Reg) {
	if op == IsBelow {
		const setIfBelow = 0x9a9f27e0
		a.emit(compareRegisters, discard, x(left), x(right))
		a.emit(setIfBelow, x(to), 0, 0)
		return
	}
	opcodes := [...]uint32{Product: 0x9b007c00, ProductHigh: 0x9bc07c00, And: 0x8a000000, Or: 0xaa000000, Xor: 0xca000000, ShiftRight: 0x9ac02400}
	a.emit(opcodes[op], x(to), x(left), x(right))
}

func (a *arm64) Remainder(to, dividend, divisor Reg) {
	const divide, multiplySubtract = 0x9ac00c00, 0x9b008000
	a.emit(divide, x16, x(dividend), x(divisor))
	a.emit(multiplySubtract|x(dividend)<<10, x(to), x16, x(divisor))
}

func (a *arm64) Jump(to Label) {
	a.refer(to)
	a.emit(branchAlways, 0, 0, 0)
}

func (a *arm64) branch(condition uint32, to Label) {
	a.refer(to)
	a.emit(branchIf|condition, 0, 0, 0)
}

var (
	arm64Conds      = [...]uint32{Equal: 0, NotEqual: 1, Below: 3, NotBelow: 2, Less: 11, NotLess: 10}
	arm64FloatConds = [...]uint32{FloatEqual: 0, FloatNotEqual: 1, FloatLess: 4, FloatNotLess: 5, FloatAtMost: 9, FloatNotAtMost: 8}
)

func (a *arm64) branchConst(left uint32, c Cond, right int64, to Label) {
	if 0 <= right && right < immediates {
		a.emit(0xf1000000|uint32(right)<<10, discard, left, 0)
	} else {
		a.constant(x17, right)
		a.emit(compareRegisters, discard, left, x17)
	}
	a.branch(arm64Conds[c], to)
}

func (a *arm64) BranchConst(left Reg, c Cond, right int64, to Label) {
	a.branchConst(x(left), c, right, to)
}

func (a *arm64) BranchMemConst(left Mem, c Cond, right int64, to Label) {
	a.transfer(loadWord, x16, left)
	a.branchConst(x16, c, right, to)
}

func (a *arm64) BranchMem(left Reg, c Cond, right Mem, to Label) {
	a.transfer(loadWord, x16, right)
	a.emit(compareRegisters, discard, x(left), x16)
	a.branch(arm64Conds[c], to)
}

func (a *arm64) BranchFloat(left Float, c FloatCond, right Float, to Label) {
	a.emit(0x1e602000, 0, uint32(left), uint32(right))
	a.branch(arm64FloatConds[c], to)
}

func (a *arm64) Return(result int32) {
	a.constant(x0, int64(result))
	a.emit(0xd65f03c0, 0, 0, 0)
}

func (a *arm64) Lanes() int { return 2 }

func (a *arm64) SetVector(isVector bool) { a.isVector = isVector }

// choose picks the scalar or the vector form.
func choose[T any](a *arm64, forms [2]T) T {
	if a.isVector {
		return forms[1]
	}
	return forms[0]
}

func (a *arm64) LoadFloat(to Float, from Mem) {
	a.transfer(choose(a, [...]transfer{loadDouble, loadVector}), uint32(to), from)
}

func (a *arm64) LoadEverywhere(to Float, from Mem) {
	a.transfer(loadDouble, uint32(to), from)
	if a.isVector {
		const duplicate = 0x4e080400
		a.emit(duplicate, uint32(to), uint32(to), 0)
	}
}

func (a *arm64) StoreFloat(to Mem, from Float) {
	a.transfer(choose(a, [...]transfer{storeDouble, storeVector}), uint32(from), to)
}

var (
	arm64Binary = [...][2]uint32{
		Add: {0x1e602800, 0x4e60d400}, Subtract: {0x1e603800, 0x4ee0d400},
		Multiply: {0x1e600800, 0x6e60dc00}, Divide: {0x1e601800, 0x6e60fc00},
	}
	arm64Unary = [...][2]uint32{
		Negate: {0x1e614000, 0x6ee0f800}, Abs: {0x1e60c000, 0x4ee0f800}, Sqrt: {0x1e61c000, 0x6ee1f800},
		Floor: {0x1e654000, 0x4e619800}, Ceil: {0x1e64c000, 0x4ee18800},
	}
)

func (a *arm64) Binary(op BinaryOp, to, left, right Float) {
	if op < Max {
		a.emit(choose(a, arm64Binary[op]), uint32(to), uint32(left), uint32(right))
		return
	}
	const isGreater, selectBits = 0x6ee0e400, 0x6e601c00
	if op == Max {
		a.emit(isGreater, uint32(scratchFloat), uint32(left), uint32(right))
	} else {
		a.emit(isGreater, uint32(scratchFloat), uint32(right), uint32(left))
	}
	a.emit(selectBits, uint32(scratchFloat), uint32(left), uint32(right))
	a.Unary(Copy, to, scratchFloat)
}

func (a *arm64) Unary(op UnaryOp, to, from Float) {
	if op == Copy {
		const or = 0x4ea01c00
		a.emit(or, uint32(to), uint32(from), uint32(from))
		return
	}
	a.emit(choose(a, arm64Unary[op]), uint32(to), uint32(from), 0)
}

func (a *arm64) Truncate(to Reg, from Float) { a.emit(0x9e780000, x(to), uint32(from), 0) }
func (a *arm64) Convert(to Float, from Reg)  { a.emit(0x9e620000, uint32(to), x(from), 0) }
