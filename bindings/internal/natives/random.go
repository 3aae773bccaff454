package natives

import (
	"math"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/randomlist"
	"github.com/simsh/simsh/engine/variate"
	"github.com/simsh/simsh/lua/lower"
)

// randomNatives leave to the interpreter every argument that the declarations refuse.
func (c *Compiler) randomNatives() nativeTable {
	between := func(x, low, high float64) bool { return x >= low && x <= high }
	const largest = math.MaxFloat64
	return nativeTable{
		"sim.random.uniform": distribution(variate.Uniform, 0, []float64{0, 1},
			func(low, high float64) bool { return between(low, -largest, high) && high <= largest }),
		"sim.random.normal": distribution(variate.Normal, 0, []float64{0, 1},
			func(mean, sd float64) bool { return between(mean, -largest, largest) && between(sd, 0, largest) }),
		"sim.random.exponential": distribution(func(s *rand.PCG, mean, _ float64) float64 { return variate.Exponential(s, mean) }, 0, []float64{1},
			func(mean, _ float64) bool { return between(mean, 0, largest) }),
		"sim.random.poisson": distribution(func(s *rand.PCG, mean, _ float64) float64 { return variate.Poisson(s, mean) }, 1, []float64{0},
			func(mean, _ float64) bool { return between(mean, 0, variate.MaxCount) }),
		"sim.random.binomial": distribution(variate.Binomial, 2, []float64{0, 0},
			func(n, p float64) bool {
				return between(n, 0, variate.MaxCount) && n == math.Trunc(n) && between(p, 0, 1)
			}),
		"sim.random.direction": directionNative,
		"sim.random.choice":    choiceNative,
		"sim.random.shuffle":   c.shuffleNative,
	}
}

// parameter is the register of an argument, or of its default.
func parameter(b *lower.Builder, arguments []lower.Value, i int, fallback float64) lower.Number {
	if i < len(arguments) {
		return b.Number(arguments[i])
	}
	return b.Number(lower.Constant(glua.LNumber(fallback)))
}

// distribution has one parameter for each default, which is at most two. The first few are required.
func distribution(draw func(*rand.PCG, float64, float64) float64, required int, defaults []float64, valid func(x, y float64) bool) lower.Native {
	return func(b *lower.Builder, arguments []lower.Value) []lower.Value {
		b.Expect(arguments, required, len(defaults))
		last := len(defaults) - 1
		first, second, r := parameter(b, arguments, 0, defaults[0]), parameter(b, arguments, last, defaults[last]), b.NewNumber()
		b.Draw(func(m *lower.Machine, stream *rand.PCG) bool {
			x, y := *m.Number(first), *m.Number(second)
			if !valid(x, y) {
				return false
			}
			*m.Number(r) = draw(stream, x, y)
			return true
		})
		return one(r.Value())
	}
}

func directionNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	b.Expect(arguments, 0, 1)
	given, r := parameter(b, arguments, 0, 3), b.NewVec()
	b.Draw(func(m *lower.Machine, stream *rand.PCG) bool {
		dims := *m.Number(given)
		if dims != 1 && dims != 2 && dims != 3 {
			return false
		}
		setVec(m, r, variate.Direction(stream, int(dims)))
		return true
	})
	return one(r.Value())
}

// listReader is how to read an argument that must be a list.
func listReader(b *lower.Builder, v lower.Value) func(*lower.Machine) (randomlist.List, bool) {
	if items := b.Items(v); items != nil {
		return func(m *lower.Machine) (randomlist.List, bool) { return randomlist.List{Items: items(m)}, true }
	}
	boxed := b.Box(v)
	return func(m *lower.Machine) (randomlist.List, bool) { return randomlist.Of(boxed(m)) }
}

// drawFromList is a native's result of any type. An error, or nil, hands the call to the interpreter.
func drawFromList(b *lower.Builder, v lower.Value, draw func(*lower.Machine, *rand.PCG, randomlist.List) (glua.LValue, error)) []lower.Value {
	read := listReader(b, v)
	var result glua.LValue
	b.Draw(func(m *lower.Machine, stream *rand.PCG) bool {
		list, ok := read(m)
		if !ok {
			return false
		}
		var err error
		result, err = draw(m, stream, list)
		return err == nil && result != nil
	})
	return one(b.Fetch(func(*lower.Machine) glua.LValue { return result }))
}

func choiceNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	b.Expect(arguments, 1, 2)
	if len(arguments) == 1 {
		return drawFromList(b, arguments[0], func(_ *lower.Machine, stream *rand.PCG, list randomlist.List) (glua.LValue, error) {
			return list.Choose(stream)
		})
	}
	read := listReader(b, arguments[1])
	return drawFromList(b, arguments[0], func(m *lower.Machine, stream *rand.PCG, list randomlist.List) (glua.LValue, error) {
		weights, ok := read(m)
		if !ok {
			return nil, nil
		}
		return list.ChooseWeighted(stream, weights)
	})
}

func (c *Compiler) shuffleNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	b.Expect(arguments, 1, 1)
	return drawFromList(b, arguments[0], func(_ *lower.Machine, stream *rand.PCG, list randomlist.List) (glua.LValue, error) {
		return list.Shuffled(stream, c.host.State())
	})
}
