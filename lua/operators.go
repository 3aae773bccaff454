package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/number"
)

// metamethod calls the left operand's handler for an event, or else the right's.
// The result is left on the stack. Strings' handlers are the callers of this.
func metamethod(L *glua.LState, event string, left, right glua.LValue) bool {
	for _, operand := range [...]glua.LValue{left, right} {
		if handler := L.GetMetaField(operand, event); handler != glua.LNil && operand.Type() != glua.LTString {
			library.Return(L, handler, left, right)
			L.Call(2, 1)
			return true
		}
	}
	return false
}

// concat is a .. b .. c, which joins from the right.
func (h *Host) concat(L *glua.LState) int {
	var room [8]string
	for last := L.GetTop(); last > 1; last = L.GetTop() {
		first := last + 1
		for first > 1 && glua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first < last {
			parts, length := room[:0], 0
			for n := first; n <= last; n++ {
				text, _ := library.AsText(L.Get(n))
				parts = append(parts, text)
				length += len(text)
			}
			library.CheckLength(L, float64(length))
			L.Push(glua.LString(strings.Join(parts, "")))
		} else {
			first = last - 1
			if !metamethod(L, "__concat", L.Get(first), L.Get(last)) {
				if glua.LVCanConvToString(L.Get(first)) {
					first = last
				}
				h.throw(L, h.typeError(L, "concatenate", h.scriptFrame(L).site().Operand(first-1), L.Get(first)))
			}
		}
		L.Replace(first, L.Get(-1))
		L.SetTop(first)
	}
	return 1
}

// arithmetic holds the handlers for strings, which the library would convert
// by Go's rules, where "010" is 8. Numbers reach only __pow, as the Power helper.
func (h *Host) arithmetic() library.Functions {
	handlers := library.Functions{}
	for event, operate := range map[string]func(x, y float64) float64{
		"__add": number.Operator("+"), "__sub": number.Operator("-"), "__mul": number.Operator("*"),
		"__div": number.Operator("/"), "__mod": number.Operator("%"), "__pow": number.Operator("^"),
		"__unm": func(x, _ float64) float64 { return -x },
	} {
		handlers[event] = func(L *glua.LState) int {
			left, right := L.Get(1), L.Get(min(L.GetTop(), 2))
			x, leftConverts := library.AsNumber(left)
			y, rightConverts := library.AsNumber(right)
			if leftConverts && rightConverts {
				L.Push(glua.LNumber(operate(x, y)))
			} else if !metamethod(L, event, left, right) {
				h.throw(L, h.arithmeticError(L, left, right))
			}
			return 1
		}
	}
	return handlers
}
