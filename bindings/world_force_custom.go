package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/natives"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

func declareCustomForce(w *Workbench) {
	d := defineLaw(w, "Force", "A force or torque of the script's own.", world.Custom{})
	actsOn(w, d, func(c *world.Custom) *world.Selection { return &c.On })
	read := declarePotential(d, "fun(b: Body): number", "A body's potential energy under this force, for `energy`.",
		func(law world.Custom) any { return law.Source },
		func(m *world.World, law *world.Custom, fn *glua.LFunction) {
			law.Source, law.Potential = nil, nil
			if fn != nil {
				law.Source = fn
				law.Potential = func(b *world.Body) (float64, error) {
					return callInModel(w, m, declare.AnyNumber, "what the potential returns", fn, w.registry.Value(b))
				}
			}
		})
	adds := func(name, doc string) *declare.Func {
		return declare.Method2(w.worldClass(), name, doc,
			declare.Callback("fun(b: Body, t: number): Vec").Arg("fn"), d.options().Arg("options"),
			func(m *world.World, fn *glua.LFunction, given *declare.Given) (any, error) {
				f := &scriptForce{Workbench: w, world: m, fn: fn}
				law := read(m, given)
				law.Torque = name == "torque"
				added, err := d.add(m, given, f.custom(law, name))
				if err == nil {
					f.added(added.Force, law.On, func() error { return d.set(added, f.custom(d.get(added), name)) })
				}
				return added, err
			}).Returns("Force")
	}
	adds("force", "Adds a force: `fn(b, t)` gives the force on body `b` in newtons. "+
		"It is called at every stage of the integrator, so it must not change the world.").Example(`
		local world = sim.world{}
		local bob = world:body{ pos = vec(1, 0) }
		world:force(function(b) return -4 * b.pos end, { potential = function(b) return 2 * b.pos:len2() end })
		world:run(math.pi / 2)
		print(bob.x, world:energy())`)
	adds("torque", "Adds a torque, as `force` adds a force: `fn(b, t)` gives it in N·m about the world's axes. It skips point bodies, which cannot turn.").
		Example(`
		local world = sim.world{}
		local wheel = world:body{ radius = 0.5 }
		world:torque(function(b) return vec(0, 0, 1) - 0.1 * b.spin end)
		world:run(10)
		print(wheel.spin)`)
}

func declarePairForce(w *Workbench) {
	type law = world.PairForce
	const signature = "fun(r: number, a: Body, b: Body): number"
	d := defineLaw(w, "PairForce", "A force of the script's own between pairs, added by `pair_force`.", law{})
	property(d.definition, "cutoff", unlessZero(declare.Positive), cutoffDoc, func(l *law) *float64 { return &l.Cutoff }).Unit("m").DefaultText("none")
	actsBetween(w, d, func(l *law) *world.Selection { return &l.On })
	bodies := declare.ClassOf[*world.Body](w.registry)
	size := declare.AnyNumber.Described("a number, positive to repel")
	ofPair := func(m *world.World, subject string, fn *glua.LFunction) func(float64, *world.Body, *world.Body) (float64, error) {
		return func(r float64, a, b *world.Body) (float64, error) {
			return callInModel(w, m, size, subject, fn, glua.LNumber(r), bodies.Wrap(a), bodies.Wrap(b))
		}
	}
	read := declarePotential(d, signature, "The pair's potential energy, for `energy`.", func(l law) any { return l.Source },
		func(m *world.World, l *law, fn *glua.LFunction) {
			l.Source, l.Potential = nil, nil
			if fn != nil {
				l.Source = fn
				l.Potential = ofPair(m, "what the potential returns", fn)
			}
		})
	declare.Method2(w.worldClass(), "pair_force",
		"Adds a force along the line between each pair of bodies: `fn(r, a, b)` gives its size at distance r, positive if it repels.",
		declare.Callback(signature).Arg("fn"), d.options().Arg("options"),
		func(m *world.World, fn *glua.LFunction, given *declare.Given) (any, error) {
			f := &scriptForce{Workbench: w, world: m, fn: fn}
			withFunction := func(l law) law {
				compiled := w.compiler.PairForce(m.Core(), f.fn)
				interpreted := ofPair(m, "what the pair force returns", f.fn)
				l.Origin = lua.Origin(f.fn)
				l.Force = func(pairs []world.Pair) (err error) {
					for i := compiled(pairs); i < len(pairs) && err == nil; i++ {
						pairs[i].Focus()
						pairs[i].Size, err = interpreted(pairs[i].Distance, pairs[i].A, pairs[i].B)
					}
					return f.explain(err)
				}
				return l
			}
			l := read(m, given)
			added, err := d.add(m, given, withFunction(l))
			if err == nil {
				f.added(added.Force, l.On, func() error { return d.set(added, withFunction(d.get(added))) })
			}
			return added, err
		}).Returns("PairForce").Example(`
		local world = sim.world{}
		local a = world:body{}
		world:body{ pos = vec(0.5, 0) }
		world:pair_force(function(r) return 10 * (1 - r) end, { cutoff = 1, potential = function(r) return 5 * (1 - r) ^ 2 end })
		world:run(1)
		print(a.vel, world:energy())`)
}

// declarePotential declares a law's `potential`. source gets the script's function from a law, and install puts one in,
// or with nil takes it out. The result reads the constructor's options.
func declarePotential[L world.ForceDef](d lawDefinition[L], signature, doc string, source func(L) any,
	install func(*world.World, *L, *glua.LFunction),
) func(*world.World, *declare.Given) L {
	with := func(m *world.World, law L, fn *glua.LFunction) L {
		install(m, &law, fn)
		return law
	}
	potential := declare.Field(d.class, "potential", nilAs(declare.Callback(signature), nil), doc,
		func(f force[L]) *glua.LFunction { fn, _ := source(d.get(f)).(*glua.LFunction); return fn },
		func(f force[L], fn *glua.LFunction) error { return d.set(f, with(f.World(), d.get(f), fn)) }).Unit("J").DefaultText("none")
	d.entries = append(d.entries, potential)
	return func(m *world.World, given *declare.Given) L { return with(m, d.read(given), potential.Of(given)) }
}

// custom is a law with the function put in, as a force or a torque.
func (f *scriptForce) custom(law world.Custom, kind string) world.Custom {
	caller := &forceCaller{scriptForce: f, kind: kind, compiled: f.compiler.Force(f.world.Core(), f.fn)}
	law.Force = caller.apply
	law.Origin = lua.Origin(f.fn)
	law.Trace = f.compiler.TraceForce(f.world.Core(), f.fn)
	return law
}

// forceCaller calls a force's or a torque's function.
type forceCaller struct {
	*scriptForce
	kind     string
	compiled *natives.Force
}

func (f *forceCaller) apply(batch *world.Batch) error {
	if done := f.compiled.Run(batch); done < len(batch.Bodies) {
		return f.explain(f.interpret(batch, done))
	}
	return nil
}

func (f *forceCaller) interpret(batch *world.Batch, first int) (badResult error) {
	bodies := declare.ClassOf[*world.Body](f.registry)
	err := f.runInModel(f.world, func(L *glua.LState) {
		t := glua.LValue(glua.LNumber(batch.Time))
		for i := first; i < len(batch.Bodies) && badResult == nil; i++ {
			b := batch.Bodies[i]
			batch.Focus(b)
			value := callOnce(L, f.fn, bodies.Wrap(b), t)
			force, ok := asVec(value)
			if !ok {
				result := anyVec.Described("a vec (return vec(0, 0) for no " + f.kind + ")")
				force, badResult = result.Convert(f.registry, fmt.Sprintf("what the %s function returns for %v", f.kind, b), value)
				badResult = missingReturn(value, badResult)
			}
			batch.Forces[i] = force
		}
	})
	if err == nil && badResult != nil {
		return f.host.Blame(f.fn, badResult)
	}
	return err
}
