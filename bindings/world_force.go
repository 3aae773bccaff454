package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// force is a *world.Force whose law is an L, so that each law has a class of its own.
type force[L world.ForceDef] struct{ *world.Force }

// lawOf begins the class of a law. base holds its defaults.
func lawOf[L world.ForceDef](w *Workbench, name, doc string, base L) *definition[force[L], L] {
	return &definition[force[L], L]{
		class: inheritHandle(w, declare.NewClass[force[L]](w.registry, name, doc)).Alive(force[L].Alive),
		base:  base,
		get:   func(f force[L]) L { return f.Def().(L) },
		set:   func(f force[L], law L) error { return f.SetDef(law) },
	}
}

func addForce[L world.ForceDef](m *world.World, law L) (any, error) {
	added, err := m.AddForce(law)
	return force[L]{added}, err
}

func selectionBy(group declare.Type[string]) declare.Type[world.Selection] {
	return declare.OneOf(
		declare.Map(group, func(name string) (world.Selection, error) { return world.Group(name), nil }),
		declare.Map(bodyType, func(b *world.Body) (world.Selection, error) { return world.Only(b), nil }),
		declare.Map(declare.ListOf(bodyType), func(bodies []*world.Body) (world.Selection, error) { return world.Only(bodies...), nil }),
	).Described("a body, a list of bodies or a group's name").Back(selectionValue)
}

func selectionValue(s world.Selection) any {
	switch bodies, listed := s.Bodies(); {
	case len(bodies) == 1:
		return bodies[0]
	case listed:
		return declare.List(bodies)
	case s.Group() != "":
		return s.Group()
	}
	return nil
}

// actsOn declares a law's `on`.
func actsOn[L world.ForceDef](w *Workbench, d *definition[force[L], L], place func(*L) *world.Selection) {
	part(d, "on", w.selection(), "The bodies that it acts on.", place).DefaultText("all")
}

// actsBetween declares the `on` of a law of pairs.
func actsBetween[L world.ForceDef](w *Workbench, d *definition[force[L], L], place func(*L) *world.Selection) {
	members := declare.Map(w.selection(), func(s world.Selection) (world.Selection, error) {
		if bodies, _ := s.Bodies(); len(bodies) == 1 {
			w.warnAt(w.host.State(), "this force acts only between the bodies in `on`, so with %v alone it does nothing; "+
				"list both, and give fixed = true to one that must not move", bodies[0])
		}
		return s, nil
	}).Back(selectionValue)
	part(d, "on", members, "The bodies that it acts between.", place).DefaultText("all")
}

// hasPotential declares a law's `potential`. install gives a law of a world the script's function, which may be nil.
// The result reads the constructor's options.
func hasPotential[L world.ForceDef](d *definition[force[L], L], signature, doc string, source func(L) any,
	install func(*world.World, *L, *glua.LFunction),
) func(*world.World, *declare.Given) L {
	function := declare.Map(declare.OrNil(declare.Callback(signature)), func(fn **glua.LFunction) (any, error) {
		if fn == nil {
			return nil, nil
		}
		return *fn, nil
	}).Back(func(fn any) any { return fn })
	with := func(m *world.World, law L, given any) L {
		fn, _ := given.(*glua.LFunction)
		install(m, &law, fn)
		return law
	}
	potential := declare.Field(d.class, "potential", function, doc, func(f force[L]) any { return source(d.get(f)) },
		func(f force[L], fn any) error { return d.set(f, with(f.World(), d.get(f), fn)) }).Unit("J").DefaultText("none")
	d.entries = append(d.entries, potential)
	return func(m *world.World, given *declare.Given) L { return with(m, d.read(given), potential.Of(given)) }
}

func declareCustomForce(w *Workbench) {
	d := lawOf(w, "Force", "A force or torque of the script's own.", world.Custom{})
	actsOn(w, d, func(c *world.Custom) *world.Selection { return &c.On })
	read := hasPotential(d, "fun(b: Body): number", "A body's potential energy under this force, for `energy`.",
		func(law world.Custom) any { return law.Source },
		func(m *world.World, law *world.Custom, fn *glua.LFunction) {
			if law.Source, law.Potential = nil, nil; fn != nil {
				law.Source, law.Potential = fn, func(b *world.Body) (float64, error) {
					return callWithin(w, m, declare.AnyNumber, "what the potential returns", fn, w.registry.Value(b))
				}
			}
		})
	adds := func(name, doc string) *declare.Func {
		return declare.Method2(declare.ClassOf[*world.World](w.registry), name, doc,
			declare.Callback("fun(b: Body, t: number): Vec").Arg("fn"), d.options().Arg("options"),
			func(m *world.World, fn *glua.LFunction, given *declare.Given) (any, error) {
				law := read(m, given)
				caller := &forceCaller{Workbench: w, world: m, kind: name, fn: fn, compiled: w.compiler.Force(m.Core(), fn)}
				law.Force = caller.apply
				law.Torque = name == "torque"
				law.Trace = w.compiler.TraceForce(m.Core(), fn)
				return addForce(m, law)
			}).Returns("Force")
	}
	adds("force", "Adds a force: `fn(b, t)` gives the force on body `b` in newtons. "+
		"It is called at every stage of the integrator, so it must not change the world.").Example(`
		local world = sim.world{}
		local bob = world:body{ pos = vec(1, 0) }
		world:force(function(b) return -4 * b.pos end, { potential = function(b) return 2 * b.pos:len2() end })
		world:run(math.pi / 2)
		print(bob.x, world:energy())`)
	adds("torque", "Adds a torque, as `force` adds a force: `fn(b, t)` gives it in N·m about the world's axes. It passes over points.").Example(`
		local world = sim.world{}
		local wheel = world:body{ radius = 0.5 }
		world:torque(function(b) return vec(0, 0, 1) - 0.1 * b.spin end)
		world:run(10)
		print(wheel.spin)`)
}
