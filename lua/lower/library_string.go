package lower

import (
	"math"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
)

// substring is string.sub. The rest of the library is called as the interpreter would, which takes several times as long.
func substring(general Native) Native {
	return func(b *Builder, arguments []Value) []Value {
		if len(arguments) != 3 || arguments[0].Type() != glua.LTString || !arguments[1].isNumber() || !arguments[2].isNumber() {
			return general(b, arguments)
		}
		text, first, last, r := arguments[0], b.Number(arguments[1]), b.Number(arguments[2]), b.NewRef()
		b.Do(func(m *Machine) bool {
			i, j := m.numbers[first], m.numbers[last]
			if !(math.Abs(i)+math.Abs(j) < math.MaxInt32) {
				return false
			}
			m.refs[r] = glua.LString(library.Substring(string(m.primitive(&text).(glua.LString)), int(i), int(j)))
			return true
		})
		return []Value{{shape: shape{kind: textKind}, at: int32(r)}}
	}
}

// concat is the operator .. on any number of values.
func (b *Builder) concat(fn *glua.LFunction, parts []Value) []Value {
	if slices.ContainsFunc(parts, func(v Value) bool { return !v.isNumber() && v.Type() != glua.LTString }) {
		return pureForPrimitives(fn)(b, parts)
	}
	r := b.NewRef()
	b.Do(func(m *Machine) bool {
		var room [8]string
		texts, length := room[:0], 0
		for i := range parts {
			text, _ := library.AsText(m.primitive(&parts[i]))
			texts = append(texts, text)
			length += len(text)
		}
		if length > library.LongestString {
			return false
		}
		m.countdown -= length >> 10 // so that --max-memory is not outrun
		m.refs[r] = glua.LString(strings.Join(texts, ""))
		return true
	})
	return []Value{{shape: shape{kind: textKind}, at: int32(r)}}
}
