package lower

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// This file lets machine code read Go objects where they lie, which saves the return to Go that a step costs.

// A Condition is on a field of a Go object: that a byte has some value, or that a pointer is nil.
type Condition struct {
	// Via, if not 0, is the offset of a pointer to another object, which has the field.
	Via, Offset uintptr
	IsPointer   bool
	Value       byte
}

// ReadVec reads the vec at an offset in an object if the conditions hold, and otherwise has a step fill the register.
func (b *Builder) ReadVec(object Ref, offset uintptr, conditions []Condition, otherwise func(*Machine, Vec) bool) Vec {
	r := b.NewVec()
	step := func(m *Machine) bool { return otherwise(m, r) }
	first := b.next()
	for _, c := range conditions {
		op := either(c.IsPointer, opHasNil, opHasByte)
		b.emit(instruction{op: op, a: int32(c.Value), b: int32(object), c: int32(c.Offset), yes: int32(c.Via), step: step})
	}
	read := b.emit(instruction{op: opObjectVec, a: int32(r), b: int32(object), c: int32(offset)})
	for check := first; check < read; check++ {
		b.code[check].no = b.next()
	}
	return r
}

func (m *Machine) object(r int32) unsafe.Pointer { return wordsOf(&m.refs[r]).data }

func (m *Machine) meetsCondition(in *instruction) bool {
	object := m.object(in.b)
	if in.yes != 0 {
		object = *(*unsafe.Pointer)(unsafe.Add(object, in.yes))
	}
	field := unsafe.Add(object, in.c)
	if in.op == opHasNil {
		return *(*unsafe.Pointer)(field) == nil
	}
	return *(*byte)(field) == byte(in.a)
}

// A Cursor goes through a slice of structs, each of which is a pointer and then a vec.
type Cursor struct {
	rows []row
	next int
}

type row struct {
	object unsafe.Pointer
	vector Vector
}

// Rewind puts a cursor before the first of some rows.
func Rewind[Row any](c *Cursor, rows []Row) {
	if unsafe.Sizeof(*new(Row)) != unsafe.Sizeof(row{}) {
		panic("lower: a cursor's row must be a pointer and a vec")
	}
	c.rows, c.next = unsafe.Slice((*row)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)), 0
}

// NextRow is an iterator's results: the next object and vec, or nils. The register points to a struct that begins with a Cursor,
// and the objects have the Go type of the example. It must come last in a native.
func (b *Builder) NextRow(cursor Ref, object Value, example any) []Value {
	vector := b.NewVec().Value()
	next := instruction{op: opNextRow, a: object.at, b: int32(cursor), c: vector.at, constant: &glua.LUserData{Value: example}}
	return b.maybe(next, object, vector)
}

func (m *Machine) nextRow(in *instruction) bool {
	c := (*Cursor)(m.object(in.b))
	if c.next == len(c.rows) {
		return false
	}
	row := &c.rows[c.next]
	c.next++
	*wordsOf(&m.refs[in.a]) = words{wordsOf(&in.constant.(*glua.LUserData).Value).kind, row.object}
	*m.Vec(Vec(in.c)) = row.vector
	return true
}
