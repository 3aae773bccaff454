package lower

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
)

var events = [...]string{"__add", "__sub", "__mul", "__div", "__mod", "__pow"}

// operator is arithmetic with the metamethods of tables.
func (b *Builder) operator(op int, left, right Value) outcome {
	hasOwn := func(v Value) bool { return v.Type() == glua.LTUserData || v.Type() == glua.LTString }
	for _, operand := range []Value{left, right} {
		if hasOwn(operand) {
			break
		}
		if method := b.metamethod(operand, events[op-glua.OP_ADD]); !method.isNil() {
			if b.compiler.host.IsCheck(b.frame().fn.proto) {
				b.Refuse("it is part of a check, and applies an operator to a table")
			}
			return metamethodCall(method, left, right)
		}
	}
	return outcome{value: b.arithmetic(op, left, right)}
}

func (b *Builder) arithmetic(op int, left, right Value) Value {
	if left.kind == vectorKind || right.kind == vectorKind {
		return b.vectorArithmetic(op, left, right)
	}
	symbol := "+-*/%^"[op-glua.OP_ADD:][:1]
	x, leftKnown := left.known.(glua.LNumber)
	y, rightKnown := right.known.(glua.LNumber)
	switch {
	case !left.isNumber() || !right.isNumber() || op == glua.OP_POW && !rightKnown:
		b.Fail("it works out %v %s %v", left, symbol, right)
	case op == glua.OP_POW:
		return b.power(b.Number(left), float64(y)).Value()
	case leftKnown && rightKnown:
		return Constant(glua.LNumber(clearNegativeZero(number.Operator(symbol)(float64(x), float64(y)))))
	}
	r := Number(b.destination(numberKind, left))
	b.emit(instruction{op: opAdd + opcode(op-glua.OP_ADD), a: int32(r), b: int32(b.Number(left)), c: int32(b.Number(right))})
	return r.Value()
}

// compute emits an operation on numbers.
func (b *Builder) compute(op opcode, x, y Number) Number {
	r := b.NewNumber()
	b.emit(instruction{op: op, a: int32(r), b: int32(x), c: int32(y)})
	return r
}

// power is the instruction ^, which has a small exponent written in the code.
// Well inside the range of a float64, math.Pow makes just these operations.
func (b *Builder) power(x Number, y float64) (r Number) {
	switch y {
	case 2:
		return b.compute(opMultiply, x, x)
	case 3:
		return b.compute(opMultiply, x, b.power(x, 2))
	case 4:
		return b.power(b.power(x, 2), 2)
	case 0, 1:
		return b.compute(opAdd, either(y == 0, b.constant(1), x), b.constant(0))
	}
	size := either(y > 0, x, b.compute(opAbs, x, x))
	b.Within(size, 1e-70, 1e70, func(m *Machine) { m.numbers[r] = clearNegativeZero(math.Pow(m.numbers[x], y)) }, func() {
		if y > 0 {
			r = b.Sqrt(x)
		} else {
			r = b.compute(opDivide, b.constant(1), b.power(x, -y))
		}
	})
	return r
}

// Within emits the fast way to a result, for when low < x < high. Otherwise the fallback runs, and must set the same registers.
func (b *Builder) Within(x Number, low, high float64, fallback func(*Machine), fast func()) {
	step := func(m *Machine) bool {
		fallback(m)
		return true
	}
	b.withFallback(instruction{op: opInRange, a: int32(x), b: int32(b.constant(low)), c: int32(b.constant(high)), step: step}, fast)
}

// Sqrt emits a square root.
func (b *Builder) Sqrt(x Number) Number { return b.compute(opSqrt, x, x) }

// Dot emits a scalar product, summed from x to z with no fused operation.
func (b *Builder) Dot(u, v Vec) Number { return b.compute(opDot, Number(u), Number(v)) }

// Divide emits v / x.
func (b *Builder) Divide(v Vec, x Number) Vec {
	r := b.NewVec()
	b.emit(instruction{op: opDivideVec, a: int32(r), b: int32(v), c: int32(x)})
	return r
}

func (b *Builder) vectorArithmetic(op int, left, right Value) Value {
	if op == glua.OP_MUL && left.isNumber() {
		left, right = right, left
	}
	in := instruction{op: opAddVec + opcode(op-glua.OP_ADD)}
	switch {
	case op == glua.OP_ADD || op == glua.OP_SUB:
		in.b, in.c = int32(b.Vec(left)), int32(b.Vec(right))
	case (op == glua.OP_MUL || op == glua.OP_DIV) && right.isNumber():
		in.b, in.c = left.at, int32(b.Number(right))
	default:
		b.Fail("it uses an operator that does not apply to %v and %v", left, right)
	}
	in.a = b.destination(vectorKind, left)
	b.emit(in)
	return Vec(in.a).Value()
}

func (b *Builder) negate(v Value) outcome {
	if method := b.metamethod(v, "__unm"); !method.isNil() {
		return metamethodCall(method, v)
	}
	if v.kind == vectorKind {
		r := b.NewVec()
		b.emit(instruction{op: opNegateVec, a: int32(r), b: v.at})
		return outcome{value: r.Value()}
	}
	return outcome{value: b.compute(opNegate, b.Number(v), b.Number(v)).Value()}
}

func (b *Builder) apply2(f func(x, y float64) float64, left, right Value) Value {
	x, y, r := b.Number(left), b.Number(right), b.NewNumber()
	b.doPure(func(m *Machine) bool {
		m.numbers[r] = f(m.numbers[x], m.numbers[y])
		return true
	})
	return r.Value()
}

func identical(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

func (b *Builder) length(v Value) Value {
	switch {
	case !b.metamethod(v, "__len").isNil():
		b.Refuse("it takes the length of a table that has __len")
	case v.kind == localTableKind:
		return b.localLength(v)
	case v.kind == tableKind:
		return b.rawLength(v)
	case v.kind != objectKind && v.Type() != glua.LTString:
		b.Fail("it takes the length of %v", v)
	}
	r := b.NewNumber()
	if v.kind != objectKind {
		b.Do(func(m *Machine) bool {
			m.numbers[r] = float64(len(m.primitive(&v).(glua.LString)))
			return true
		})
		return r.Value()
	}
	b.RequireSerial()
	b.Do(func(m *Machine) bool {
		length, ok := v.class.Length(m.refs[v.at])
		m.numbers[r] = float64(length)
		return ok
	})
	return r.Value()
}
