package lower

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

func (b *Builder) allocate(k kind) int32 {
	switch k {
	case constantKind:
		return 0
	case numberKind:
		return b.newNumbers(1)
	case vectorKind:
		return b.newNumbers(3)
	}
	b.refs = append(b.refs, nil)
	return int32(len(b.refs) - 1)
}

func (b *Builder) newNumbers(n int) int32 {
	b.numbers = append(b.numbers, make([]float64, n)...)
	return int32(len(b.numbers) - n)
}

// NewNumber is a register of its own for one step's result.
func (b *Builder) NewNumber() Number { return Number(b.allocate(numberKind)) }

// NewVec is like NewNumber.
func (b *Builder) NewVec() Vec { return Vec(b.allocate(vectorKind)) }

// NewRef is like NewNumber.
func (b *Builder) NewRef() Ref { return Ref(b.allocate(objectKind)) }

// Number is the register of a value that must be a number.
func (b *Builder) Number(v Value) Number {
	x, known := v.known.(glua.LNumber)
	if !known {
		if v.kind != numberKind {
			b.Fail("it has %v where a number is needed", v)
		}
		return Number(v.at)
	}
	r, found := b.constants[math.Float64bits(float64(x))]
	if !found {
		r = b.NewNumber()
		b.numbers[r] = float64(x)
		b.constants[math.Float64bits(float64(x))] = r
	}
	return r
}

func (b *Builder) constant(x float64) Number { return b.Number(Constant(glua.LNumber(x))) }

// Vec is the register of a value that must be a vec, or a list of two or three numbers.
func (b *Builder) Vec(v Value) Vec {
	if v.kind == vectorKind {
		return Vec(v.at)
	}
	for n := 2; n <= 3; n++ {
		if parts, ok := b.Entries(v, indices(n)); ok {
			return b.Pack(parts)
		}
	}
	r := b.NewVec()
	switch {
	case v.kind == tableKind:
		b.Do(func(m *Machine) bool {
			m.numbers[r+2] = 0
			return readTriple(m.table(v.at), m.numbers[r:r+3])
		})
	case v.kind == localTableKind && b.tables[v.at].hasList() && len(b.tables[v.at].fields) == 0:
		list := b.tables[v.at].list.at
		b.Do(func(m *Machine) bool {
			l := m.list(list)
			m.numbers[r+2] = 0
			return l.copyTo(m.numbers[r:][:min(max(len(l.items), 2), 3)])
		})
	default:
		b.Fail("it has %v where a vec is needed", v)
	}
	return r
}

// readTriple reports whether a table is two or three numbers and nothing else, and copies them.
func readTriple(t *glua.LTable, to []float64) bool {
	n := 0
	for key, value := t.Next(glua.LNil); key != glua.LNil; key, value = t.Next(key) {
		x, isNumber := value.(glua.LNumber)
		n++
		if !isNumber || n > len(to) || key != glua.LNumber(n) {
			return false
		}
		to[n-1] = float64(x)
	}
	return n >= 2 && t.Metatable == glua.LNil
}

// Pack makes a vec of two or three numbers.
func (b *Builder) Pack(parts []Value) Vec {
	z := Constant(glua.LNumber(0))
	if len(parts) > 2 {
		z = parts[2]
	}
	r := b.NewVec()
	b.emit(instruction{op: opPack, a: int32(r), b: int32(b.Number(parts[0])), c: int32(b.Number(parts[1])), yes: int32(b.Number(z))})
	return r
}

// destination is the register for the result of the present instruction. That is its operand's if this is a joinSlot
// that nothing else will read, which spares a loop the move in "sum = sum + x".
func (b *Builder) destination(k kind, operand Value) int32 {
	in := chunk.Instruction(b.here.proto.Code[b.here.pc])
	spare := operand.kind == k && b.isJoinSlot[operand.at] == k && (in.Op() >= glua.OP_ADD && in.Op() <= glua.OP_DIV || in.Op() == glua.OP_FORLOOP)
	reads := func(v Value) bool {
		return v.kind == k && v.at == operand.at || k == vectorKind && v.kind == numberKind && operand.at <= v.at && v.at < operand.at+3
	}
	for depth := 0; depth < len(b.frames) && spare; depth++ {
		f := &b.frames[depth]
		for register := range f.live().below(len(f.registers)) {
			overwritten := f == b.frame() && register == in.A()
			spare = spare && (overwritten || !reads(f.registers[register]))
		}
	}
	for _, t := range b.tables {
		spare = spare && !slices.ContainsFunc(t.fields, func(e entry) bool { return reads(e.value) })
	}
	if !spare {
		return b.allocate(k)
	}
	b.forget(func(f fact) bool {
		key, _ := f.getter.(element)
		return reads(f.value) || reads(key.Value) || f.from == noRegister
	})
	return operand.at
}
