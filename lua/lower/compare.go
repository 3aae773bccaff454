package lower

import (
	"math"

	glua "github.com/yuin/gopher-lua"
)

// compare gives the branch that tests EQ, LT or LE, or else the answer.
func (b *Builder) compare(op int, left, right Value) (branch *instruction, known bool) {
	sameType := left.Type() == right.Type()
	switch {
	case sameType && left.isNumber():
		test := map[int]opcode{glua.OP_EQ: opEqual, glua.OP_LT: opLess, glua.OP_LE: opAtMost}[op]
		return &instruction{op: test, a: int32(b.Number(left)), b: int32(b.Number(right))}, false
	case sameType && left.Type() == glua.LTString:
		return compareTexts(op, left, right)
	case op != glua.OP_EQ:
		b.Fail("it compares %v with %v", left, right)
	case !sameType:
		return nil, false
	case left.kind == specialKind || right.kind == specialKind:
		b.Refuse("it compares %v that is good only inside the rule", left)
	case left.kind == opaqueKind || right.kind == opaqueKind || !b.metamethod(left, "__eq").isNil():
		b.Refuse("it compares %v with another", left)
	case left.shape != right.shape:
		return nil, false
	case left.kind == constantKind || left.kind == localTableKind:
		return nil, left.at == right.at
	case left.kind == vectorKind:
		return b.compareVecs(Vec(left.at), Vec(right.at)), false
	case left.kind == objectKind && !left.class.HasIdentity():
		b.Refuse("it compares %v with another", left)
	}
	return &instruction{op: opSame, a: left.at, b: right.at}, false
}

func compareTexts(op int, left, right Value) (branch *instruction, known bool) {
	holds := func(m *Machine) bool {
		x, y := m.primitive(&left).(glua.LString), m.primitive(&right).(glua.LString)
		if op == glua.OP_EQ {
			return x == y
		}
		return x < y || op == glua.OP_LE && x == y
	}
	if left.kind == constantKind && right.kind == constantKind {
		return nil, holds(nil)
	}
	return &instruction{op: opTest, step: holds}, false
}

func (b *Builder) compareVecs(x, y Vec) *instruction {
	// The interpreter takes a vec to equal itself even if it holds NaN, and here a vec may have no identity.
	b.Do(func(m *Machine) bool {
		v := *m.Vec(x)
		return !math.IsNaN(v.X) && !math.IsNaN(v.Y) && !math.IsNaN(v.Z)
	})
	return &instruction{op: opTest, step: func(m *Machine) bool { return *m.Vec(x) == *m.Vec(y) }}
}
