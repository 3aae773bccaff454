package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
)

type (
	odeModel struct{ *equationModel }
	mapModel struct{ *equationModel }
)

func (m odeModel) shared() *equationModel { return m.equationModel }
func (m mapModel) shared() *equationModel { return m.equationModel }

// equationKind is an ODE, a map or reactions. Each needs a Go type of its own, to have a Lua class of its own.
type equationKind interface {
	model
	shared() *equationModel
}

func declareEquations(w *Workbench) {
	declareStates(w)
	start := declare.Option("state", startingState,
		"The variables and their starting values, by name or as a list. Each is a number, a vec or an array.").Required()

	odes := equationClass[odeModel](w, "ODE", "A system of ordinary differential equations, y′ = f(t, y).")
	rate := lawField(odes, "rate", "fun(t: number, s: table): table", "Returns the rate of change of each variable, in a table shaped like the state. "+
		"It is called at each of the integrator's stages, so it should only compute: it cannot change `s`.")
	velocities := declare.Option("velocities", declare.Table.Described(`a table such as { x = "v" }`),
		"Says which variable is the rate of which, as `{ x = \"v\" }`, or `{ [1] = 2 }` for a list. "+
			"`semi_implicit_euler`, `verlet`, `leapfrog` and `yoshida4` need it.")
	noise := declareNoise(odes)
	declare.Func1(w.namespace("sim"), "ode", "A model that follows differential equations.",
		declare.Options(start, rate, velocities, odes).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := newEquationModel(w, start.Of(given), "rate")
			ode, err := equation.NewODE(m.law.evaluate, start.Of(given).numbers...)
			if err != nil {
				return nil, err
			}
			m.bind(ode.Model, ode.State)
			ode.SetStages(m.law.stages)
			if noise.In(given) {
				m.noise = m.newFunction("noise")
				if err := ode.SetNoise(m.noise.evaluate); err != nil {
					return nil, err
				}
			}
			if table, ok := velocities.Lookup(given); ok {
				if err := m.setVelocities(ode, table); err != nil {
					return nil, prefixed(err)
				}
			}
			return w.registerModel(odeModel{m}, given)
		}).Returns("ODE").Example(`
		local spring = sim.ode{
		  state = { x = 1, v = 0 },
		  rate = function(_, s) return { x = s.v, v = -s.x } end,
		}
		spring:run(math.pi)
		print(spring.state)`)

	maps := equationClass[mapModel](w, "Map", "A discrete dynamical system, which takes one step of its rule each frame.")
	next := lawField(maps, "next", "fun(n: integer, s: table): table", "Returns the state that follows `s`, which is the state after `n` frames.")
	declare.Func1(w.namespace("sim"), "map", "A model that jumps from each state to the next. Its events fall on whole frames.",
		declare.Options(start, next, maps).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := newEquationModel(w, start.Of(given), "next")
			iterated, err := equation.NewMap(m.law.next, start.Of(given).numbers...)
			if err != nil {
				return nil, err
			}
			m.bind(iterated.Model, iterated.State)
			return w.registerModel(mapModel{m}, given)
		}).Returns("Map").Example(`
		local logistic = sim.map{
		  state = { x = 0.1 },
		  next = function(_, s) return { x = 2.5 * s.x * (1 - s.x) } end,
		}
		logistic:step(100)
		print(logistic.state.x)`)
	declareEquationTrail[odeModel](w)
	declareEquationTrail[mapModel](w)
	declareReactions(w)
}

// equationClass declares a kind of equation, with its state.
func equationClass[T equationKind](w *Workbench, name, doc string) *declare.Class[T] {
	class := declare.NewClass[T](w.registry, name, doc).Print(func(m T) string {
		return fmt.Sprintf("%s (%s) %s", name, modelSummary(m), m.shared().formatState())
	})
	inheritModel(w, class)
	stateType := declare.NewType("State|ListState|table", "a table shaped like the state",
		func(_ *declare.Registry, value glua.LValue) (glua.LValue, error) { return value, nil })
	declare.Field(class, "state", stateType, "The variables. It is a live view: write to it, or assign it a whole table, to change them.",
		func(m T) glua.LValue { return m.shared().view },
		func(m T, value glua.LValue) error { return m.shared().assign(value) }).FieldOnly()
	return class
}

// lawField declares the field that holds an equation's function.
func lawField[T equationKind](class *declare.Class[T], name, signature, doc string) *declare.Setting[*glua.LFunction] {
	return declare.Field(class, name, declare.Callback(signature), doc,
		func(m T) *glua.LFunction { return m.shared().law.fn.Function() },
		func(m T, fn *glua.LFunction) error {
			m.shared().law.set(fn)
			return nil
		}).Required()
}
