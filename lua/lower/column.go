package lower

import (
	"slices"
	"unsafe"
)

// A Column is an array that the calls of a batch read or write directly, each at its own place.
// A rule that needs nothing else does all its calls without returning to Go, and if it has no branch, several at a time.
type Column struct {
	// From gives the numbers for the calls from one on, as far as [Signature.SpanEnd]. It is called on any thread.
	From func(item int) []float64
	// Compute, if not nil, takes the place of From. Its numbers need only last until the same [Machine.Worker] asks again.
	Compute func(worker, first, end int) []float64
	// Stride is the distance between two calls' places: 1, or 3 for vecs, or 0 if they all read the first number.
	Stride int
}

// Vecs gives the numbers of a slice of vecs.
func Vecs[V ~Vector](vecs []V) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(vecs))), 3*len(vecs))
}

func (b *Builder) transfer(op opcode, column *Column, r Number, component int) {
	index := slices.Index(b.columnsUsed, column)
	if index < 0 {
		index = len(b.columnsUsed)
		b.columnsUsed = append(b.columnsUsed, column)
	}
	b.emit(instruction{op: op, a: int32(r), b: int32(index), c: int32(column.Stride), yes: int32(component)})
}

// Load reads the call's number.
func (b *Builder) Load(column *Column) Number {
	r := b.NewNumber()
	b.transfer(opLoadColumn, column, r, 0)
	return r
}

// LoadVec reads the call's vec.
func (b *Builder) LoadVec(column *Column) Vec {
	r := b.NewVec()
	for axis := range 3 {
		b.transfer(opLoadColumn, column, r.Component(axis), axis)
	}
	return r
}

// Store writes the call's number.
func (b *Builder) Store(column *Column, x Number) { b.transfer(opStoreColumn, column, x, 0) }

// StoreVec writes the call's vec.
func (b *Builder) StoreVec(column *Column, v Vec) {
	for axis := range 3 {
		b.transfer(opStoreColumn, column, v.Component(axis), axis)
	}
}

// RequireFinite leaves the call to the interpreter if a number is infinite or NaN.
func (b *Builder) RequireFinite(x Number) {
	b.withFallback(instruction{op: opFinite, a: int32(x), step: handOver}, func() {})
}

// Sum adds numbers in order, starting from 0.
func (b *Builder) Sum(terms ...Number) Number {
	sum := b.constant(0)
	for _, term := range terms {
		sum = b.compute(opAdd, sum, term)
	}
	return sum
}

// Prologue readies a call for its steps. It is left out for as long as the rule has none.
func (b *Builder) Prologue(prologue func(*Machine)) { b.prologue = prologue }

// loadColumns fetches the columns that the machine lacks. Their lengths are checked here, since machine code does not do that.
func (m *Machine) loadColumns(used []*Column) {
	first := m.Item - m.index
	for _, column := range used[len(m.columns):] {
		var numbers []float64
		if column.Compute != nil {
			numbers = column.Compute(m.Worker, first, m.spanEnd)
		} else {
			numbers = column.From(first)
		}
		m.columns = append(m.columns, numbers[:max(1, column.Stride*(m.spanEnd-first))])
	}
}

func (m *Machine) inColumn(in *instruction) *float64 {
	return &m.columns[in.b][m.index*int(in.c)+int(in.yes)]
}
