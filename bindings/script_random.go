package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/randomlist"
	"github.com/simsh/simsh/engine/variate"
	"github.com/simsh/simsh/lua/declare"
)

// declareRandom's functions have compiled forms in natives/random.go, which repeat their limits and defaults.
func declareRandom(w *Workbench) {
	random := w.namespace("sim.random").Doc("Random draws. They use the stream of `math.random`, which inside a model's callbacks is the model's.")
	declare.Func2(random, "uniform", "A number spread evenly from `a` to `b`.", declare.Number.Arg("a").Default(0), declare.Number.Arg("b").Default(1),
		func(a, b float64) (any, error) {
			if a > b {
				return nil, declare.Errorf("a = %.14g is above b = %.14g; give both ends, the lower first", a, b)
			}
			return variate.Uniform(w.host.Random(), a, b), nil
		}).Returns("number").Example(`print(sim.random.uniform(-1, 1))`)
	declare.Func2(random, "normal", "A number from the Gaussian distribution with this mean and standard deviation.",
		declare.Number.Arg("mean").Default(0), declare.NonNegative.Arg("sd").Default(1),
		func(mean, sd float64) (any, error) { return variate.Normal(w.host.Random(), mean, sd), nil },
	).Returns("number").Example(`print(sim.random.normal(9.8, 0.05))`)
	declare.Func1(random, "exponential", "A waiting time with this mean, which is 1 over the rate.", declare.NonNegative.Arg("mean").Default(1),
		func(mean float64) (any, error) { return variate.Exponential(w.host.Random(), mean), nil },
	).Returns("number").Example(`print(sim.random.exponential(2.2e-6))`)
	declare.Func1(random, "poisson", "A count of independent events, with this mean.", declare.Between(0, variate.MaxCount).Arg("mean"),
		func(mean float64) (any, error) { return variate.Poisson(w.host.Random(), mean), nil },
	).Returns("integer").Example(`print(sim.random.poisson(40))`)
	declare.Func2(random, "binomial", "The number of successes in `n` trials that each have the chance `p`.",
		declare.IntegerBetween(0, variate.MaxCount).Described("a whole number from 0 to 1e15").Arg("n"), declare.Fraction.Arg("p"),
		func(n int, p float64) (any, error) { return variate.Binomial(w.host.Random(), float64(n), p), nil },
	).Returns("integer").Example(`print(sim.random.binomial(100, 0.5))`)
	declare.Func1(random, "direction", "A unit vec, with every direction equally likely: in space, in the x-y plane if `dims` is 2, or along x if it is 1.",
		declare.IntegerBetween(1, 3).Arg("dims").Default(3),
		func(dims int) (any, error) { return variate.Direction(w.host.Random(), dims), nil },
	).Returns("Vec").Example(`print(5 * sim.random.direction(2))`)

	list := declare.NewType("any[]|Array", "a list or an array", func(r *declare.Registry, value glua.LValue) (randomlist.List, error) {
		if list, ok := randomlist.Of(value); ok {
			return list, nil
		}
		array, err := arrayType.Convert(r, "", value)
		if err != nil {
			err = declare.ErrMismatch
		}
		return randomlist.List{Array: array}, err
	})
	declare.Func2(random, "choice", "One item of a list. With `weights`, each has a chance in proportion to its weight.",
		list.Arg("list"), declare.OrNil(list).Arg("weights").Optional(),
		func(items randomlist.List, weights *randomlist.List) (item any, err error) {
			if weights == nil {
				item, err = items.Choose(w.host.Random())
			} else {
				item, err = items.ChooseWeighted(w.host.Random(), *weights)
			}
			return item, prefixed(err)
		}).Returns("any").Example(`print(sim.random.choice({ "absorbed", "scattered" }, { 1, 3 }))`)
	declare.Func1(random, "shuffle", "A new list of the same items in a random order.", list.Arg("list"),
		func(items randomlist.List) (any, error) {
			shuffled, err := items.Shuffled(w.host.Random(), w.host.State())
			return shuffled, prefixed(err)
		}).Returns("any[]").Example(`print(table.concat(sim.random.shuffle{ 1, 2, 3, 4 }, " "))`)
}
