package lower

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// list is the numbers that a rule's table holds under whole numbers.
type list struct {
	items []float64 // under 1, 2, 3 and so on. The last is never a hole, since no entry is ever removed.
	below []float64 // under 0, −1, −2 and so on
}

// holeBits marks a key that has no value. It is a NaN that no arithmetic gives.
const holeBits = 0x7ff4_686f_6c65_0001

func isHole(x float64) bool { return math.Float64bits(x) == holeBits }

// listKey is a key as a whole number, if a list can have it.
func listKey(key float64) (whole int, fits bool) {
	const longest = 1 << 22
	return int(key), math.Abs(key) < longest && identical(key, float64(int(key)))
}

// side is where a key belongs.
func (l *list) side(key int) (cells *[]float64, index int) {
	if key > 0 {
		return &l.items, key - 1
	}
	return &l.below, -key
}

func (l *list) copyTo(numbers []float64) bool {
	copy(numbers, l.items)
	return len(l.items) == len(numbers) && len(l.below) == 0 && !slices.ContainsFunc(numbers, isHole)
}

func (l *list) fill(t *glua.LTable) {
	for key := 1 - len(l.below); key <= len(l.items); key++ {
		if cells, i := l.side(key); !isHole((*cells)[i]) {
			t.RawSet(glua.LNumber(key), glua.LNumber((*cells)[i]))
		}
	}
}

func (m *Machine) list(r int32) *list { return m.refs[r].(*list) }

// newList is a list of the numbers in n adjacent registers.
func (b *Builder) newList(first, n int) Value {
	r := b.NewRef()
	b.Do(func(m *Machine) bool {
		l := Scratch[list](m)
		l.items, l.below = append(l.items[:0], m.numbers[first:first+n]...), l.below[:0]
		m.refs[r] = l
		return true
	})
	return r.Special(&b.compiler.lists)
}

// listGet reads an entry. A key with no value gives nil, or if exact, leaves the call to the interpreter.
func (b *Builder) listGet(list int32, key Number, exact bool) Value {
	r := b.NewNumber()
	get := func(m *Machine) bool {
		whole, fits := listKey(clearNegativeZero(m.numbers[key]))
		cells, i := m.list(list).side(whole)
		if !fits || i >= len(*cells) {
			return false
		}
		m.numbers[r] = (*cells)[i]
		return !isHole(m.numbers[r])
	}
	if !exact {
		return b.Maybe(get, r.Value())[0]
	}
	b.Do(get)
	return r.Value()
}

func (b *Builder) listSet(list int32, key, value Number) {
	b.Do(func(m *Machine) bool {
		whole, fits := listKey(m.numbers[key])
		if !fits {
			return false
		}
		cells, i := m.list(list).side(whole)
		for i >= len(*cells) {
			*cells = append(*cells, math.Float64frombits(holeBits))
		}
		(*cells)[i] = m.numbers[value]
		return true
	})
}
