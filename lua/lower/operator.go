package lower

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
)

func (b *Builder) arithmetic(op int, left, right Value) Value {
	if left.kind == vectorKind || right.kind == vectorKind {
		return b.vectorArithmetic(op, left, right)
	}
	symbol := "+-*/%^"[op-glua.OP_ADD:][:1]
	x, leftKnown := left.known.(glua.LNumber)
	y, rightKnown := right.known.(glua.LNumber)
	switch {
	case !left.isNumber() || !right.isNumber():
		b.Fail("it works out %v %s %v", left, symbol, right)
	case op == glua.OP_POW:
		return b.apply2(smallPower, left, right)
	case leftKnown && rightKnown:
		return Constant(glua.LNumber(clearNegativeZero(number.Operator(symbol)(float64(x), float64(y)))))
	case op == glua.OP_MOD:
		modulo := number.Operator(symbol)
		return b.apply2(func(x, y float64) float64 { return clearNegativeZero(modulo(x, y)) }, left, right)
	}
	r := Number(b.destination(numberKind, left))
	b.emit(instruction{op: opAdd + opcode(op-glua.OP_ADD), a: int32(r), b: int32(b.Number(left)), c: int32(b.Number(right))})
	return r.Value()
}

// smallPower is math.Pow, which the interpreter uses for a small exponent written in the code.
// Well inside the range of a float64, that makes just these multiplications.
func smallPower(x, y float64) float64 {
	if size := math.Abs(x); size > 1e-70 && size < 1e70 {
		switch square := x * x; y {
		case 2:
			return square
		case 3:
			return x * square
		case 4:
			return square * square
		}
	}
	return clearNegativeZero(math.Pow(x, y))
}

func (b *Builder) vectorArithmetic(op int, left, right Value) Value {
	if op == glua.OP_MUL && left.isNumber() {
		left, right = right, left
	}
	in := instruction{op: opAddVec + opcode(op-glua.OP_ADD), a: b.destination(vectorKind, left)}
	switch {
	case op == glua.OP_ADD || op == glua.OP_SUB:
		in.b, in.c = int32(b.Vec(left)), int32(b.Vec(right))
	case (op == glua.OP_MUL || op == glua.OP_DIV) && right.isNumber():
		in.b, in.c = left.at, int32(b.Number(right))
	default:
		b.Fail("it uses an operator that does not apply to %v and %v", left, right)
	}
	b.emit(in)
	return Vec(in.a).Value()
}

func (b *Builder) negate(v Value) Value {
	if v.kind == vectorKind {
		r := b.NewVec()
		b.emit(instruction{op: opNegateVec, a: int32(r), b: v.at})
		return r.Value()
	}
	r := b.NewNumber()
	b.emit(instruction{op: opNegate, a: int32(r), b: int32(b.Number(v))})
	return r.Value()
}

func (b *Builder) apply1(f func(float64) float64, v Value) Value {
	x, r := b.Number(v), b.NewNumber()
	b.Do(func(m *Machine) bool {
		m.numbers[r] = f(m.numbers[x])
		return true
	})
	return r.Value()
}

func (b *Builder) apply2(f func(x, y float64) float64, left, right Value) Value {
	x, y, r := b.Number(left), b.Number(right), b.NewNumber()
	b.Do(func(m *Machine) bool {
		m.numbers[r] = f(m.numbers[x], m.numbers[y])
		return true
	})
	return r.Value()
}

func identical(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

// compare gives the branch that tests EQ, LT or LE, or else the answer.
func (b *Builder) compare(op int, left, right Value) (branch *instruction, known bool) {
	switch {
	case left.isNumber() && right.isNumber():
		test := map[int]opcode{glua.OP_EQ: opEqual, glua.OP_LT: opLess, glua.OP_LE: opAtMost}[op]
		return &instruction{op: test, a: int32(b.Number(left)), b: int32(b.Number(right))}, false
	case op != glua.OP_EQ:
		b.Fail("it compares %v with %v", left, right)
	case left.luaType() != right.luaType():
		return nil, false
	case left.kind == specialKind || right.kind == specialKind:
		b.Refuse("it compares %v that is good only inside the rule", left)
	case left.luaType() == glua.LTString && left.kind != right.kind:
		if left.kind == constantKind {
			left, right = right, left
		}
		return branchOn(func(m *Machine) bool { return m.refs[left.at] == any(right.known) }), false
	case left.shape != right.shape:
		return nil, false
	case left.kind == constantKind || left.kind == localTableKind:
		return nil, left.at == right.at
	}
	return branchOn(b.equality(left, right)), false
}

func branchOn(step Step) *instruction { return &instruction{op: opTest, step: step} }

// equality tests two values of one shape.
func (b *Builder) equality(left, right Value) Step {
	x, y := left.at, right.at
	switch left.kind {
	case vectorKind:
		// The interpreter takes a vec to equal itself even if it holds NaN, and here a vec has no identity.
		b.Do(func(m *Machine) bool {
			v := *m.Vec(Vec(x))
			return !math.IsNaN(v.X) && !math.IsNaN(v.Y) && !math.IsNaN(v.Z)
		})
		return func(m *Machine) bool { return *m.Vec(Vec(x)) == *m.Vec(Vec(y)) }
	case tableKind:
		b.Do(func(m *Machine) bool { return m.refs[x] == m.refs[y] || metafield(m.table(x), "__eq") == glua.LNil })
	case objectKind:
		if !left.class.HasIdentity() {
			b.Refuse("it compares %v with another", left)
		}
	}
	return func(m *Machine) bool { return m.refs[x] == m.refs[y] }
}

func (b *Builder) length(v Value) Value {
	r := b.NewNumber()
	switch v.kind {
	case localTableKind:
		return b.localLength(v)
	case tableKind:
		b.Do(func(m *Machine) bool {
			m.numbers[r] = float64(m.table(v.at).Len())
			return metafield(m.table(v.at), "__len") == glua.LNil
		})
	case objectKind:
		b.Alone()
		b.Do(func(m *Machine) bool {
			length, ok := v.class.Length(m.refs[v.at])
			m.numbers[r] = float64(length)
			return ok
		})
	default:
		b.Fail("it takes the length of %v", v)
	}
	return r.Value()
}
