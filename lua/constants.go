package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// ComparedStrings lists the literal strings that a function's own code compares with == or ~=.
func ComparedStrings(fn *glua.LFunction) (texts []string) {
	if fn.IsG {
		return nil
	}
	const firstConstant = 1 << 8 // An operand below this is a register.
	for _, word := range fn.Proto.Code {
		in := chunk.Instruction(word)
		for _, operand := range []int{in.B(), in.C()} {
			if index := operand - firstConstant; in.Op() == glua.OP_EQ && index >= 0 && index < len(fn.Proto.Constants) {
				if text, isText := fn.Proto.Constants[index].(glua.LString); isText {
					texts = append(texts, string(text))
				}
			}
		}
	}
	return texts
}
