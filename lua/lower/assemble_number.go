package lower

import (
	"math"
	"unsafe"

	"github.com/simsh/simsh/lua/internal/asm"
)

var (
	binaryOps = map[opcode]asm.BinaryOp{
		opAdd: asm.Add, opSubtract: asm.Subtract, opMultiply: asm.Multiply, opDivide: asm.Divide, opMax: asm.Max, opMin: asm.Min,
		opAddVec: asm.Add, opSubtractVec: asm.Subtract, opMultiplyVec: asm.Multiply, opDivideVec: asm.Divide,
	}
	unaryOps = map[opcode]asm.UnaryOp{
		opMove: asm.Copy, opNegate: asm.Negate, opAbs: asm.Abs, opSqrt: asm.Sqrt, opFloor: asm.Floor, opCeil: asm.Ceil,
		opMoveVec: asm.Copy, opNegateVec: asm.Negate,
	}
)

func (a *assembly) arithmetic(pc int32, in *instruction) {
	switch in.op {
	case opAdd, opSubtract, opMultiply, opDivide:
		a.operator(in)
		a.releaseOperands(in)
	case opModulo:
		a.modulo(pc, in)
	case opMax, opMin:
		a.binary(in.op, in.a, in.b, in.c)
	case opMoveVec, opNegateVec:
		for axis := range int32(3) {
			a.unary(in.op, in.a+axis, in.b+axis)
		}
	case opAddVec, opSubtractVec:
		for axis := range int32(3) {
			a.binary(in.op, in.a+axis, in.b+axis, in.c+axis)
		}
	case opMultiplyVec, opDivideVec:
		a.scale(in)
	case opDot:
		sum := a.spare()
		a.Binary(asm.Multiply, sum, a.exact(in.b), a.exact(in.c))
		for axis := int32(1); axis < 3; axis++ {
			product := a.spare()
			a.Binary(asm.Multiply, product, a.exact(in.b+axis), a.exact(in.c+axis))
			a.Binary(asm.Add, sum, sum, product)
		}
		a.setNumber(in.a, sum, eitherSign)
	case opRandom:
		a.random(in)
	case opPack:
		for axis, from := range [...]int32{in.b, in.c, in.yes} {
			a.unary(opMove, in.a+int32(axis), from)
		}
	default:
		a.unary(in.op, in.a, in.b)
	}
}

func (a *assembly) unary(op opcode, to, from int32) {
	x, result := a.exact(from), a.spare()
	a.Unary(unaryOps[op], result, x)
	a.setNumber(to, result, eitherSign)
}

func (a *assembly) binary(op opcode, to, left, right int32) {
	x, y, result := a.exact(left), a.exact(right), a.spare()
	a.Binary(binaryOps[op], result, x, y)
	a.setNumber(to, result, eitherSign)
}

// scale does last the component that is also the factor, if the result overwrites that.
func (a *assembly) scale(in *instruction) {
	last := int32(2)
	if in.a <= in.c && in.c < in.a+3 {
		last = in.c - in.a
	}
	for turn := range int32(3) {
		axis := (last + 1 + turn) % 3
		a.binary(in.op, in.a+axis, in.b+axis, in.c)
	}
}

// operator ignores the sign of a zero operand, which can change only the sign of a zero result, unless it is a divisor.
func (a *assembly) operator(in *instruction) {
	x := a.float(in.b)
	y := either(in.op == opDivide, a.exact, a.float)(in.c)
	result := a.spare()
	a.Binary(binaryOps[in.op], result, x, y)
	isPositive := func(f asm.Float) bool { return a.floats[f].zeroSign == positive }
	// Only −0 + −0 and −0 − 0 give −0.
	isClear := in.op == opAdd && (isPositive(x) || isPositive(y)) ||
		in.op == opSubtract && (isPositive(x) || a.constants[in.c] != 0) ||
		in.op == opMultiply && x == y
	a.setNumber(in.a, result, either(isClear, positive, uncleared))
	if offset, isSmall := a.smallConstant(in.c); isSmall && in.op <= opSubtract && in.a != in.b {
		a.floats[result].base = in.b
		a.floats[result].offset = either(in.op == opAdd, offset, -offset)
	}
}

// modulo is for whole numbers and a positive divisor.
func (a *assembly) modulo(pc int32, in *instruction) {
	result := a.spare()
	for i, r := range [...]int32{in.b, in.c} {
		x, whole := a.float(r), temp0+asm.Reg(i)
		a.Truncate(whole, x)
		a.Convert(result, whole)
		a.BranchFloat(x, asm.FloatNotEqual, result, a.slow(pc))
		a.BranchConst(whole, asm.Equal, math.MaxInt64, a.slow(pc)) // what arm64 makes of 2⁶³
	}
	done := a.NewLabel()
	a.BranchConst(temp1, asm.Less, 1, a.slow(pc))
	a.Remainder(temp0, temp0, temp1)
	a.BranchConst(temp0, asm.NotLess, 0, done)
	a.AddScaled(temp0, temp0, temp1, 0)
	a.Bind(done)
	a.Convert(result, temp0)
	a.setNumber(in.a, result, positive)
}

// random is a step of [rand.PCG], whose state is a high word and a low one: state = state × multiplier + increment, and then
// the output function DXSM (O'Neill, 2014 and 2019).
func (a *assembly) random(in *instruction) {
	const (
		multiplierHigh, multiplierLow = 2549297995355413924, 4865540595714422341
		incrementHigh, incrementLow   = 6364136223846793005, 1442695040888963407
		outputMultiplier              = 0xda942042e4dd58b5 - 1<<64
	)
	high, low, old, stream, k := temp0, a.spareGeneral(), a.spareGeneral(), a.spareGeneral(), temp1
	withConst := func(op asm.IntegerOp, to, x asm.Reg, value int64) {
		a.Const(k, value)
		a.Integer(op, to, x, k)
	}
	a.Load(stream, inMachine(unsafe.Offsetof(Machine{}.stream)))
	a.Load(high, mem(stream, 0))
	a.Load(old, mem(stream, 8))
	withConst(asm.Product, high, high, multiplierLow)
	a.Integer(asm.Product, low, old, k)
	a.Integer(asm.ProductHigh, k, old, k)
	a.AddScaled(high, high, k, 0)
	withConst(asm.Product, old, old, multiplierHigh)
	a.AddScaled(high, high, old, 0)
	a.Const(k, incrementLow)
	a.AddScaled(low, low, k, 0)
	a.Integer(asm.IsBelow, old, low, k) // the carry
	a.Const(k, incrementHigh)
	a.AddScaled(old, old, k, 0)
	a.AddScaled(high, high, old, 0)
	a.Store(mem(stream, 0), high)
	a.Store(mem(stream, 8), low)

	withConst(asm.ShiftRight, old, high, 32)
	a.Integer(asm.Xor, high, high, old)
	withConst(asm.Product, high, high, outputMultiplier)
	withConst(asm.ShiftRight, old, high, 48)
	a.Integer(asm.Xor, high, high, old)
	withConst(asm.Or, low, low, 1)
	a.Integer(asm.Product, high, high, low)
	withConst(asm.And, high, high, 1<<53-1)
	scale, result := a.float(in.b), a.spare()
	a.Convert(result, high)
	a.Binary(asm.Multiply, result, result, scale)
	a.setNumber(in.a, result, positive)
}

func (a *assembly) column(in *instruction) {
	a.Load(temp0, inMachine(unsafe.Offsetof(Machine{}.columns)))
	a.Load(temp0, mem(temp0, in.b*sliceSize))
	if in.c > 0 {
		a.Load(temp1, inMachine(unsafe.Offsetof(Machine{}.index)))
		if in.c == 3 {
			a.AddScaled(temp1, temp1, temp1, 1)
		}
		a.AddScaled(temp0, temp0, temp1, 3)
	}
	a.transfer(in, mem(temp0, 8*in.yes))
}

// transfer loads or stores at a place in a column.
func (a *assembly) transfer(in *instruction, at asm.Mem) {
	if in.op == opStoreColumn {
		a.StoreFloat(at, a.exact(in.a))
		return
	}
	x := a.spare()
	either(in.c == 0, a.LoadEverywhere, a.LoadFloat)(x, at)
	a.setNumber(in.a, x, eitherSign)
}
