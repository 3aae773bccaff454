package lower

import (
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"
)

// access says what a rule may do with a table that it is passed.
type access uint8

const (
	strict   access = 1 << iota // it is an error to read an entry that is not there
	readOnly                    // and to write one
)

// Equation is a rule from a time and a state to a table of the same shape. It is called for one state at a time,
// so its numbers go straight into the first registers and come straight out.
type Equation struct {
	*Rule
	result []float64 // for a step to fill
}

// State describes the table that an Equation takes and returns.
type State struct {
	Names    []string // nil for a list
	Size     int
	Writable bool
	// Read takes a result in some other form than a table that the rule made, and reports whether it could.
	Read func(result glua.LValue, numbers []float64) bool
}

// Equation prepares to compile a rate or a map.
func (c *Compiler) Equation(fn *glua.LFunction, state State) *Equation {
	e := &Equation{}
	e.Rule = c.Rule(fn, Signature{
		Arguments: func(b *Builder) []Value { return []Value{b.NewNumber().Value(), b.stateTable(state)} },
		Result:    func(b *Builder, result Value) { e.store(b, result, state) },
	})
	return e
}

// Call reports whether it has filled in result. If not, the call is for the interpreter.
func (e *Equation) Call(t float64, state, result []float64, stream *rand.PCG) bool {
	p := e.latest
	if p == nil || len(p.inputs) > 1 {
		p = e.prepare()
		if p == nil {
			return false
		}
	}
	p.begin(stream)
	numbers := p.numbers[:1+len(state)]
	numbers[0] = t
	for i, x := range state {
		numbers[1+i] = x
	}
	p.used = 0
	p.drew = false
	pc := p.run(p.code, 0)
	if p.code[pc].op != opFinish {
		pc = p.resume(pc)
		if pc < 0 {
			return false
		}
	}
	last := &p.code[pc]
	if last.b == 0 {
		copy(result, e.result)
		return true
	}
	numbers = p.numbers
	for i, r := range p.outputs[last.a:][:len(result)] {
		result[i] = numbers[r]
	}
	return true
}

func (b *Builder) stateTable(state State) Value {
	t := table{access: strict | readOnly}
	first := int(b.newNumbers(state.Size))
	if state.Writable {
		t.access = strict
	}
	keys := Keys(state.Names...)
	if state.Names == nil {
		const maxInRegisters = 16
		if state.Size > maxInRegisters {
			t.list = b.newList(first, state.Size)
			return b.newTable(t)
		}
		keys = indices(state.Size)
	}
	for i, key := range keys {
		t.fields = append(t.fields, entry{key, Number(first + i).Value()})
	}
	return b.newTable(t)
}

func (e *Equation) store(b *Builder, result Value, state State) {
	keys := Keys(state.Names...)
	if state.Names == nil {
		keys = indices(state.Size)
	}
	if values, ok := b.Entries(result, keys); ok {
		finish := instruction{op: opFinish, a: int32(len(b.outputs)), b: int32(len(values))}
		for _, v := range values {
			b.outputs = append(b.outputs, b.Number(v))
		}
		b.end(finish)
	}
	if e.result == nil {
		e.result = make([]float64, state.Size)
	}
	if result.kind == localTableKind && state.Names == nil {
		if t := b.tables[result.at]; t.hasList() && len(t.fields) == 0 {
			b.Do(func(m *Machine) bool { return m.list(t.list.at).copyTo(e.result) })
			return
		}
	}
	boxed := b.Box(result)
	b.Do(func(m *Machine) bool { return state.Read(boxed(m), e.result) })
}
