package lower

import (
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/lua/internal/library"
)

var formulaOps = map[string]opcode{"abs": opAbs, "sqrt": opSqrt, "floor": opFloor, "ceil": opCeil}

func formula(name string, f library.Formula) Native {
	return func(b *Builder, arguments []Value) []Value {
		x := b.Number(nth(arguments, 0))
		switch op, isOp := formulaOps[name]; {
		case isOp:
			return []Value{b.compute(op, x, x).Value()}
		case f.TakesTwo(len(arguments)):
			return []Value{b.apply2(f.Two, x.Value(), nth(arguments, 1))}
		}
		r := b.NewNumber()
		mayWarn := b.MayWarn()
		takesAngle := name == "sin" || name == "cos" || name == "tan"
		b.doPure(func(m *Machine) bool {
			argument := m.numbers[x]
			m.numbers[r] = f.One(argument)
			return !takesAngle || !mayWarn(argument)
		})
		return []Value{r.Value()}
	}
}

// MayWarn is [Options.MayWarn].
func (b *Builder) MayWarn() func(angle float64) bool { return b.compiler.options.MayWarn }

func extreme(op opcode) Native {
	return func(b *Builder, arguments []Value) []Value {
		best := b.Number(nth(arguments, 0))
		for _, v := range arguments[1:] {
			best = b.compute(op, b.Number(v), best)
		}
		return []Value{best.Value()}
	}
}

func modf(b *Builder, arguments []Value) []Value {
	x, whole, fraction := b.Number(nth(arguments, 0)), b.NewNumber(), b.NewNumber()
	b.Do(func(m *Machine) bool {
		m.numbers[whole], m.numbers[fraction] = math.Modf(m.numbers[x])
		return !math.IsInf(m.numbers[whole], 0)
	})
	return []Value{whole.Value(), fraction.Value()}
}

func random(b *Builder, arguments []Value) []Value {
	b.Expect(arguments, 0, 2)
	b.RequireSerial()
	if len(arguments) == 0 {
		scale := b.constant(0x1p-53)
		return []Value{b.compute(opRandom, scale, scale).Value()}
	}
	r := b.NewNumber()
	first, last := b.constant(1), b.Number(arguments[len(arguments)-1])
	if len(arguments) == 2 {
		first = b.Number(arguments[0])
	}
	b.Do(func(m *Machine) bool {
		const largest = 1 << 53
		low, high := math.Trunc(m.numbers[first]), math.Trunc(m.numbers[last])
		if sound := -largest <= low && low <= high && high <= largest; !sound {
			return false
		}
		m.numbers[r] = float64(int(low) + rand.New(m.stream).IntN(int(high)-int(low)+1))
		return true
	})
	return []Value{r.Value()}
}

// Draw emits a step that draws from the random stream. The code that follows runs serially.
func (b *Builder) Draw(step func(*Machine, *rand.PCG) bool) {
	b.RequireSerial()
	b.Do(func(m *Machine) bool {
		before := *m.stream
		if step(m, m.stream) {
			return true
		}
		*m.stream = before
		return false
	})
}
