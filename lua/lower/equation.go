package lower

import (
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"
)

// Equation is a rule from a time and a state to a table of the same shape. It is called for one state at a time,
// so its numbers go straight into the first registers and come straight out.
type Equation struct {
	*Rule
	staged stagedProgram
	result []float64 // for a step to fill
}

// Equation prepares to compile a rate or a map.
func (c *Compiler) Equation(fn *glua.LFunction, state State) *Equation {
	e := &Equation{}
	e.Rule = c.stateRule(fn, state, func(b *Builder, result Value) { e.store(b, result, state) })
	return e
}

// Scalar is [Compiler.Equation] for a function that returns one number, such as a propensity.
func (c *Compiler) Scalar(fn *glua.LFunction, state State) *Equation {
	return &Equation{Rule: c.stateRule(fn, state, func(b *Builder, result Value) {
		b.outputs = append(b.outputs, b.Number(result))
		b.end(instruction{op: opFinish, a: int32(len(b.outputs) - 1), b: 1})
	})}
}

// stateRule is a rule that takes the time in register 0, and the state in the registers after it.
func (c *Compiler) stateRule(fn *glua.LFunction, state State, result func(*Builder, Value)) *Rule {
	arguments := func(b *Builder) []Value { return []Value{b.NewNumber().Value(), b.stateTable(state)} }
	return c.Rule(fn, Signature{Arguments: arguments, Result: result})
}

// Call reports whether it has filled in result. If not, the call is for the interpreter.
func (e *Equation) Call(t float64, state, result []float64, stream *rand.PCG) bool {
	p := e.latest
	if p == nil || p.isStale || p.cacheChanged {
		p = e.prepare(1)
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
	p.beginItem()
	p.beginSteps(p)
	pc := p.run(p, 0)
	if p.code[pc].op != opFinish {
		pc = p.finishCall(pc)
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
