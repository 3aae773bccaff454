package natives

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/lower"
)

// CellField is a number that a grid's rule can read from its second argument.
type CellField struct {
	Name string
	Of   func(*grid.Sweep) float64
}

// CellFields are all of them.
var CellFields = []CellField{
	{"sum", (*grid.Sweep).Sum},
	{"x", func(s *grid.Sweep) float64 { return float64(s.X) }},
	{"y", func(s *grid.Sweep) float64 { return float64(s.Y) }},
}

// coreProvider is a model whose core may not exist yet when its rule is compiled.
type coreProvider interface{ Core() *engine.Model }

// CellRule is the compiled form of a grid's rule, fn(cell, n).
type CellRule struct {
	rule   *lower.Rule
	model  coreProvider
	sweeps []*grid.Sweep // by thread
	forks  []fork
}

type fork struct {
	_ [64]byte // keeps threads off one cache line
	grid.Sweep
}

// CellRule compiles a rule of a grid.
func (c *Compiler) CellRule(m coreProvider, fn *glua.LFunction) *CellRule {
	r := &CellRule{model: m}
	neighbors := r.neighbors()
	r.rule = c.Rule(fn, lower.Signature{
		Arguments: func(b *lower.Builder) []lower.Value {
			return []lower.Value{loadNumber(b, func(m *lower.Machine) float64 {
				sweep := r.sweeps[m.Worker]
				sweep.Seek(m.Item)
				return sweep.Value
			}), neighbors.Value()}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			value := b.Number(result)
			b.Do(func(m *lower.Machine) bool { return r.sweeps[m.Worker].Put(*m.Number(value)) == nil })
		},
	})
	return r
}

// Run returns the number of cells that it has done.
func (r *CellRule) Run(sweep *grid.Sweep) int {
	core := r.model.Core()
	r.sweeps = append(r.sweeps[:0], sweep)
	other, possible := sweep.Fork()
	if !possible {
		return r.rule.Run(sweep.Len(), core.Random(), nil)
	}
	if len(r.forks) != core.Threads()-1 {
		r.forks = make([]fork, core.Threads()-1)
	}
	for i := range r.forks {
		r.forks[i].Sweep = other
		r.sweeps = append(r.sweeps, &r.forks[i].Sweep)
	}
	return r.rule.Run(sweep.Len(), core.Random(), core)
}

// neighbors is the function's second argument.
func (r *CellRule) neighbors() *lower.Special {
	neighbors := &lower.Special{Fields: nativeTable{}}
	for _, number := range CellFields {
		neighbors.Fields[number.Name] = func(b *lower.Builder, _ []lower.Value) []lower.Value {
			return one(loadNumber(b, func(m *lower.Machine) float64 { return number.Of(r.sweeps[m.Worker]) }))
		}
	}
	method := func(name string, count int, emit func(*lower.Builder, []lower.Value) lower.Value) {
		callable := &lower.Special{Call: func(b *lower.Builder, arguments []lower.Value) []lower.Value {
			b.Expect(arguments, 2+count, 2+count)
			if arguments[1] != neighbors.Value() {
				b.Fail("it calls %s with a dot", name)
			}
			return one(emit(b, arguments[2:]))
		}}
		neighbors.Fields[name] = func(*lower.Builder, []lower.Value) []lower.Value { return one(callable.Value()) }
	}
	method("count", 1, func(b *lower.Builder, arguments []lower.Value) lower.Value {
		value := b.Number(arguments[0])
		return loadNumber(b, func(m *lower.Machine) float64 { return float64(r.sweeps[m.Worker].Count(*m.Number(value))) })
	})
	method("at", 2, func(b *lower.Builder, arguments []lower.Value) lower.Value {
		right, down, value := b.Number(arguments[0]), b.Number(arguments[1]), b.NewNumber()
		b.Do(func(m *lower.Machine) bool {
			dx, dy := *m.Number(right), *m.Number(down)
			if whole := dx == float64(int(dx)) && dy == float64(int(dy)); !whole || math.Abs(dx)+math.Abs(dy) > math.MaxInt32 {
				return false
			}
			found, err := r.sweeps[m.Worker].At(int(dx), int(dy))
			*m.Number(value) = found
			return err == nil
		})
		return value.Value()
	})
	return neighbors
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
