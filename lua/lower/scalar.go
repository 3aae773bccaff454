package lower

import (
	glua "github.com/yuin/gopher-lua"
)

// Scalar is [Compiler.Equation] for a function that returns one number, such as a propensity.
func (c *Compiler) Scalar(fn *glua.LFunction, state State) *Equation {
	return &Equation{Rule: c.Rule(fn, Signature{
		Arguments: func(b *Builder) []Value { return []Value{b.NewNumber().Value(), b.stateTable(state)} },
		Result: func(b *Builder, result Value) {
			b.outputs = append(b.outputs, b.Number(result))
			b.end(instruction{op: opFinish, a: int32(len(b.outputs) - 1), b: 1})
		},
	})}
}

// MayUseFirstArgument is false only if a function's code shows that it never does.
func MayUseFirstArgument(fn *glua.LFunction) bool {
	if fn.IsG || fn.Proto.IsVarArg != 0 {
		return true
	}
	if fn.Proto.NumParameters == 0 {
		return false
	}
	return analyse(fn.Proto, false).live[0].has(0)
}
