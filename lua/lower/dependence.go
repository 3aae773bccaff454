package lower

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// VelocityFree reports whether it is sure, from the code of rate(t, s), that the only entries of s which it computes with are positions.
// It may copy any other, such as a velocity, to a position's entry of the table that it returns. An entry whose key is not
// written out counts as a velocity. The answer is no if the function passes s on, or makes functions.
func VelocityFree(rate *glua.LFunction, isPosition func(key glua.LValue) bool) bool {
	if rate.IsG || rate.Proto.IsVarArg != 0 {
		return false
	}
	d := dependence{rate.Proto, isPosition}
	before := make([][]content, len(rate.Proto.Code)) // what each register holds, by instruction
	before[0] = make([]content, int(rate.Proto.NumUsedRegisters)+2)
	if rate.Proto.NumParameters >= 2 {
		before[0][1] = wholeState
	}
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		registers := slices.Clone(before[waiting[0]])
		successors, ok := d.step(waiting[0], registers)
		if !ok {
			return false
		}
		for _, next := range successors {
			merged := slices.Clone(registers)
			for i, other := range before[next] {
				merged[i] = merged[i].or(other)
			}
			if !slices.Equal(merged, before[next]) {
				before[next] = merged
				waiting = append(waiting, next)
			}
		}
	}
	return true
}

// content is what VelocityFree knows of a register.
type content uint8

const (
	independent content = iota
	positionKey
	unsharedTable // made here, and in no other register
	resultTable   // the same, with a velocity in it
	wholeState
	velocity
	mixed // it differs between paths
)

func (c content) or(other content) content {
	switch low, high := min(c, other), max(c, other); {
	case low == high:
		return c
	case high <= unsharedTable:
		return independent
	case low == unsharedTable && high == resultTable:
		return resultTable
	}
	return mixed
}

type dependence struct {
	proto      *glua.FunctionProto
	isPosition func(key glua.LValue) bool
}

// step applies an instruction to the registers, and reports whether it leaves the velocities alone.
func (d dependence) step(pc int, r []content) (successors []int, ok bool) {
	in, e := chunk.Instruction(d.proto.Code[pc]), effectOf(d.proto, pc)
	a, b, c := in.A(), in.B(), in.C()
	operand := func(i int) content {
		if i >= chunk.FirstConstant {
			return d.ofConstant(d.proto.Constants[i-chunk.FirstConstant])
		}
		return r[i]
	}
	switch op := in.Op(); {
	case op == glua.OP_LOADK:
		r[a] = d.ofConstant(d.proto.Constants[in.Bx()])
		return e.next, true
	case op == glua.OP_NEWTABLE:
		r[a] = unsharedTable
		return e.next, true
	case (op == glua.OP_MOVE || op == glua.OP_MOVEN) && r[b] >= wholeState:
		r[a] = r[b]
		return e.next, true
	case (op == glua.OP_GETTABLE || op == glua.OP_GETTABLEKS) && r[b] == wholeState && operand(c) <= positionKey:
		read := velocity
		if operand(c) == positionKey {
			read = independent
		}
		r[a] = read
		return e.next, true
	case (op == glua.OP_SETTABLE || op == glua.OP_SETTABLEKS) && operand(b) <= positionKey && operand(c) != unsharedTable:
		return e.next, r[a].store(operand(b), operand(c))
	case op == glua.OP_SETLIST && c > 0:
		for i := 1; a+i < len(r) && (b == 0 || i <= b); i++ {
			if !r[a].store(d.ofConstant(glua.LNumber((c-1)*glua.FieldsPerFlush+i)), r[a+i]) {
				return nil, false
			}
		}
		return e.next, true
	case op == glua.OP_RETURN:
		return nil, b == 1 || r[a] <= resultTable
	case op == glua.OP_CLOSURE:
		return nil, false
	case op == glua.OP_TESTSET:
		r[a] = r[a].or(independent)
	}
	for i := range r {
		if e.reads.has(i) && r[i] > unsharedTable {
			return nil, false
		}
		if e.reads.has(i) || e.writes.has(i) {
			r[i] = independent
		}
	}
	return e.next, true
}

func (d dependence) ofConstant(constant glua.LValue) content {
	if d.isPosition(constant) {
		return positionKey
	}
	return independent
}

// store notes a write to the table in a register, and reports whether it leaves the velocities alone.
func (c *content) store(key, value content) (ok bool) {
	if value == velocity && key == positionKey && (*c == unsharedTable || *c == resultTable) {
		*c = resultTable
		return true
	}
	return value <= unsharedTable && *c <= resultTable
}
