// Package asm writes machine code for amd64 and arm64 through one small interface, and runs it.
//
// The code is a leaf: it uses no stack and calls nothing. Go cannot preempt it, so it must return every few microseconds.
package asm

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

type (
	// Reg is a general register, below Regs. Register 0 starts as the argument of [Code.Call].
	Reg uint8
	// Float is a floating-point register: one below Floats, or Zero.
	Float uint8
	// Label is a place in the code.
	Label int32
)

// The registers that every processor has.
const (
	Regs   = 11
	Floats = 14
	// Zero holds 0, and must not be written.
	Zero Float = 15

	scratchFloat Float = 14
)

// Mem is an address.
type Mem struct {
	Base   Reg
	Offset int32
}

// Cond compares two integers.
type Cond uint8

// Below and NotBelow are unsigned, Less and NotLess signed.
const (
	Equal Cond = iota
	NotEqual
	Below
	NotBelow
	Less
	NotLess
)

// FloatCond compares two floats. Each odd one is the negation of the one before, and so holds for NaN.
type FloatCond uint8

// The comparisons of floats.
const (
	FloatEqual FloatCond = iota
	FloatNotEqual
	FloatLess
	FloatNotLess
	FloatAtMost
	FloatNotAtMost
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Not is the opposite condition.
func (c FloatCond) Not() FloatCond { return c ^ 1 }

// BinaryOp is an operation on two floats.
type BinaryOp uint8

// Max and Min give the second operand unless the first is greater, or less.
const (
	Add BinaryOp = iota
	Subtract
	Multiply
	Divide
	Max
	Min
)

// UnaryOp is an operation on one float.
type UnaryOp uint8

// The operations on one float.
const (
	Copy UnaryOp = iota
	Negate
	Abs
	Sqrt
	Floor
	Ceil
)

// IntegerOp is an operation on two unsigned integers.
type IntegerOp uint8

// ProductHigh gives the upper half of the product, and IsBelow 1 or 0.
const (
	Product IntegerOp = iota
	ProductHigh
	And
	Or
	Xor
	ShiftRight
	IsBelow
)

// Assembler writes instructions. Destinations come first, and integers have 64 bits.
type Assembler interface {
	NewLabel() Label
	Bind(Label)
	// Offset is where a label was bound.
	Offset(Label) int
	// Finish resolves the labels. It fails if a branch is too long.
	Finish() (code []byte, ok bool)

	Const(to Reg, value int64)
	Load(to Reg, from Mem)
	LoadByte(to Reg, from Mem)
	Store(to Mem, from Reg)
	StoreConst(to Mem, value int64)
	AddConst(to, from Reg, value int32)
	// AddScaled is to = base + index << shift, with a shift of at most 3.
	AddScaled(to, base, index Reg, shift uint8)
	SubtractMem(to Reg, operand Mem)
	Integer(op IntegerOp, to, x, y Reg)
	// Remainder has the sign of x. y must be positive.
	Remainder(to, x, y Reg)

	Jump(Label)
	BranchConst(a Reg, c Cond, b int64, to Label)
	BranchMem(a Reg, c Cond, b Mem, to Label)
	BranchMemConst(a Mem, c Cond, b int64, to Label)
	BranchFloat(a Float, c FloatCond, b Float, to Label)
	Return(result int32)

	// Lanes is how many floats a vector holds.
	Lanes() int
	// SetVector makes the next five kinds of instruction act on vectors, or on single floats again.
	SetVector(bool)
	LoadFloat(to Float, from Mem)
	// LoadEverywhere puts one float in every lane.
	LoadEverywhere(to Float, from Mem)
	StoreFloat(to Mem, from Float)
	Binary(op BinaryOp, to, a, b Float)
	Unary(op UnaryOp, to, from Float)

	// Truncate gives any value for a float that is out of range.
	Truncate(to Reg, from Float)
	Convert(to Float, from Reg)
}

// Supported reports whether this machine can run the code.
func Supported() bool {
	return canMapCode && (runtime.GOARCH == "arm64" || runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI2)
}

// New makes an Assembler for this machine.
func New() Assembler {
	if runtime.GOARCH == "arm64" {
		return new(arm64)
	}
	return new(amd64)
}

// buffer is what the assemblers share.
type buffer struct {
	code     []byte
	labels   []int
	branches []branch
	isVector bool
}

type branch struct {
	at int
	to Label
}

func (b *buffer) NewLabel() Label {
	b.labels = append(b.labels, -1)
	return Label(len(b.labels) - 1)
}

func (b *buffer) Bind(l Label) { b.labels[l] = len(b.code) }

func (b *buffer) Offset(l Label) int { return b.labels[l] }

// refer notes that the four bytes which come next depend on a label.
func (b *buffer) refer(l Label) { b.branches = append(b.branches, branch{len(b.code), l}) }
