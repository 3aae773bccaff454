package natives

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/lower"
)

// CellField is a number that a grid's rule can read from its second argument.
type CellField struct {
	Name string
	Of   func(*grid.Cursor) float64
}

// CellFields are all of them.
var CellFields = []CellField{
	{"sum", (*grid.Cursor).Sum},
	{"x", func(s *grid.Cursor) float64 { return float64(s.X) }},
	{"y", func(s *grid.Cursor) float64 { return float64(s.Y) }},
}

// coreProvider is a model whose core may not exist yet when its rule is compiled.
type coreProvider interface{ Core() *engine.Model }

// CellRule is the compiled form of a grid's rule, fn(cell, n).
type CellRule struct {
	compiler *Compiler
	fn       *glua.LFunction
	model    coreProvider
	rules    map[cellLayout]*lower.Rule
	cursors  []*grid.Cursor // by thread
	forks    []fork
}

// cellLayout is the key of a compiled version. One with spans reads runs of cells as columns; one without asks the Cursor for each value.
type cellLayout struct {
	hasSpans     bool
	neighborhood grid.Neighborhood
}

type fork struct {
	_ [64]byte // keeps threads off one cache line
	grid.Cursor
}

// CellRule compiles a rule of a grid.
func (c *Compiler) CellRule(m coreProvider, fn *glua.LFunction) *CellRule {
	r := &CellRule{compiler: c, fn: fn, model: m}
	r.rules = map[cellLayout]*lower.Rule{{}: c.Rule(fn, r.byCell())}
	return r
}

func (r *CellRule) byCell() lower.Signature {
	neighbors := r.neighbors()
	return lower.Signature{
		Arguments: func(b *lower.Builder) []lower.Value {
			b.Prologue(r.seek)
			return []lower.Value{loadNumber(b, func(m *lower.Machine) float64 { return r.cursors[m.Worker].Value }), neighbors.Value()}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			value := b.Number(result)
			b.Do(func(m *lower.Machine) bool { return r.cursors[m.Worker].Put(*m.Number(value)) == nil })
		},
	}
}

func (r *CellRule) seek(m *lower.Machine) { r.cursors[m.Worker].Seek(m.Item) }

// bySpans reads the cell, n.sum and the nearest of n:at as columns.
func (r *CellRule) bySpans(cursor *grid.Cursor) lower.Signature {
	var beside [3][3]lower.Column
	for place := range 9 {
		dx, dy := place%3-1, place/3-1
		beside[1+dy][1+dx] = lower.Column{Stride: 1, From: func(cell int) []float64 { return r.cursors[0].Beside(cell, dx, dy) }}
	}
	output := &lower.Column{Stride: 1, From: func(cell int) []float64 { return r.cursors[0].Output(cell) }}
	var counted []*lower.Column
	cursor.EachNeighbor(func(dx, dy int) { counted = append(counted, &beside[1+dy][1+dx]) })
	neighbors := r.neighbors()
	neighbors.Fields["sum"] = func(b *lower.Builder, _ []lower.Value) []lower.Value {
		terms := make([]lower.Number, len(counted))
		for i, column := range counted {
			terms[i] = b.Load(column)
		}
		return one(b.Sum(terms...).Value())
	}
	addMethod(neighbors, "at", 2, func(b *lower.Builder, arguments []lower.Value) lower.Value {
		steps := []float64{-1, 0, 1}
		column, row := slices.IndexFunc(steps, arguments[0].IsExactly), slices.IndexFunc(steps, arguments[1].IsExactly)
		if column < 0 || row < 0 {
			return r.at(b, arguments)
		}
		return b.Load(&beside[row][column]).Value()
	})
	return lower.Signature{
		SpanEnd: func(cell int) int { return r.cursors[0].SpanEnd(cell) },
		Arguments: func(b *lower.Builder) []lower.Value {
			b.Prologue(r.seek)
			return []lower.Value{b.Load(&beside[1][1]).Value(), neighbors.Value()}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			b.RequireFinite(b.Number(result))
			b.Store(output, b.Number(result))
		},
	}
}

// Run returns the number of cells that it has done.
func (r *CellRule) Run(cursor *grid.Cursor) int {
	core := r.model.Core()
	r.cursors = append(r.cursors[:0], cursor)
	other, possible := cursor.Fork()
	if !possible {
		return r.rules[cellLayout{}].Run(cursor.Len(), core.Random(), nil)
	}
	if len(r.forks) != core.Threads()-1 {
		r.forks = make([]fork, core.Threads()-1)
	}
	for i := range r.forks {
		r.forks[i].Cursor = other
		r.cursors = append(r.cursors, &r.forks[i].Cursor)
	}
	layout := cellLayout{true, cursor.Neighborhood()}
	if r.rules[layout] == nil {
		r.rules[layout] = r.compiler.Rule(r.fn, r.bySpans(cursor))
	}
	return r.rules[layout].Run(cursor.Len(), core.Random(), core)
}

// neighbors is the function's second argument.
func (r *CellRule) neighbors() *lower.Special {
	neighbors := &lower.Special{Fields: nativeTable{}}
	for _, number := range CellFields {
		neighbors.Fields[number.Name] = func(b *lower.Builder, _ []lower.Value) []lower.Value {
			return one(loadNumber(b, func(m *lower.Machine) float64 { return number.Of(r.cursors[m.Worker]) }))
		}
	}
	addMethod(neighbors, "count", 1, func(b *lower.Builder, arguments []lower.Value) lower.Value {
		value := b.Number(arguments[0])
		return loadNumber(b, func(m *lower.Machine) float64 { return float64(r.cursors[m.Worker].Count(*m.Number(value))) })
	})
	addMethod(neighbors, "at", 2, r.at)
	return neighbors
}

func addMethod(owner *lower.Special, name string, count int, emit func(*lower.Builder, []lower.Value) lower.Value) {
	callable := &lower.Special{Call: func(b *lower.Builder, arguments []lower.Value) []lower.Value {
		b.Expect(arguments, 2+count, 2+count)
		if arguments[1] != owner.Value() {
			b.Fail("it calls %s with a dot", name)
		}
		return one(emit(b, arguments[2:]))
	}}
	owner.Fields[name] = func(*lower.Builder, []lower.Value) []lower.Value { return one(callable.Value()) }
}

func (r *CellRule) at(b *lower.Builder, arguments []lower.Value) lower.Value {
	right, down, value := b.Number(arguments[0]), b.Number(arguments[1]), b.NewNumber()
	b.Do(func(m *lower.Machine) bool {
		dx, dy := *m.Number(right), *m.Number(down)
		if whole := dx == float64(int(dx)) && dy == float64(int(dy)); !whole || math.Abs(dx)+math.Abs(dy) > math.MaxInt32 {
			return false
		}
		found, err := r.cursors[m.Worker].At(int(dx), int(dy))
		*m.Number(value) = found
		return err == nil
	})
	return value.Value()
}

// loadNumber is a number that Go gives for each call.
func loadNumber(b *lower.Builder, get func(*lower.Machine) float64) lower.Value {
	r := b.NewNumber()
	b.Do(func(m *lower.Machine) bool {
		*m.Number(r) = get(m)
		return true
	})
	return r.Value()
}
