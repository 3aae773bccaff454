package bindings

import (
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
)

type (
	odeModel struct{ *equationModel }
	mapModel struct{ *equationModel }
)

func (m odeModel) shared() *equationModel { return m.equationModel }
func (m mapModel) shared() *equationModel { return m.equationModel }

// equationKind is an ODE or a map. Each needs a Go type of its own, to have a Lua class of its own.
type equationKind interface {
	model
	shared() *equationModel
}

func declareEquations(w *Workbench) {
	declareStates(w)
	start := declare.Option("state", startingState, "The variables and their starting values, by name or as a list.").Required()

	odes, rate := equationClass[odeModel](w, "ODE", "A system of ordinary differential equations, y′ = f(t, y).",
		"rate", "fun(t: number, s: table): table", "Returns the rate of change of each variable, in a table shaped like the state. "+
			"It is called at each of the integrator's stages, so it should only compute: it cannot change `s`.")
	velocities := declare.Option("velocities", declare.Table.Described(`a table such as { x = "v" }`),
		"Says which variable is the rate of which, as `{ x = \"v\" }`, or `{ [1] = 2 }` for a list. "+
			"`semi_implicit_euler`, `verlet`, `leapfrog` and `yoshida4` need it.")
	declare.Func1(w.namespace("sim"), "ode", "A model that follows differential equations.",
		declare.Options(start, rate, velocities, odes).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := &equationModel{w: w, title: "rate"}
			ode, err := equation.NewODE(m.rate, start.Of(given)...)
			if err != nil {
				return nil, err
			}
			m.attach(ode.Model, ode.State, start.Of(given))
			if table, ok := velocities.Lookup(given); ok {
				if err := m.pair(ode, table); err != nil {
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

	maps, next := equationClass[mapModel](w, "Map", "A discrete dynamical system, which takes one step of its rule each frame.",
		"next", "fun(n: integer, s: table): table", "Returns the state that follows `s`, which is the state after `n` frames.")
	declare.Func1(w.namespace("sim"), "map", "A model that jumps from each state to the next. Its events fall on whole frames.",
		declare.Options(start, next, maps).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := &equationModel{w: w, title: "next"}
			iterated, err := equation.NewMap(m.next, start.Of(given)...)
			if err != nil {
				return nil, err
			}
			m.attach(iterated.Model, iterated.State, start.Of(given))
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
}

// equationClass declares a kind of equation, and returns it with the field that holds its function.
func equationClass[T equationKind](
	w *Workbench, name, doc, function, signature, functionDoc string,
) (*declare.Class[T], *declare.Setting[*glua.LFunction]) {
	class := declare.NewClass[T](w.registry, name, doc).Print(func(m T) string {
		return fmt.Sprintf("%s (%s) %s", name, modelSummary(m), m.shared().formatState())
	})
	inheritModel(w, class)
	stateType := declare.NewType("State|ListState|table", "a table shaped like the state",
		func(_ *declare.Registry, value glua.LValue) (glua.LValue, error) { return value, nil })
	declare.Field(class, "state", stateType, "The variables. It is a live view: write to it, or assign it a whole table, to change them.",
		func(m T) glua.LValue { return m.shared().view },
		func(m T, value glua.LValue) error { return m.shared().assign(value) }).FieldOnly()
	return class, declare.Field(class, function, declare.Callback(signature), functionDoc,
		func(m T) *glua.LFunction { return m.shared().fn.Function() },
		func(m T, fn *glua.LFunction) error {
			engine.Set(m.Core(), &m.shared().fn, m.shared().compile(fn))
			return nil
		}).Required()
}

// pair hands a script's velocities to the equation.
func (m *equationModel) pair(ode *equation.ODE, velocities *glua.LTable) error {
	var pairs []equation.Pair
	for position, velocity := range declare.Pairs(velocities) {
		var places [2]int
		for i, key := range [...]glua.LValue{position, velocity} {
			place, found := m.find(key)
			if !found {
				return fmt.Errorf("velocities names %s", m.describeUnknownKey(key))
			}
			places[i] = place
		}
		pairs = append(pairs, equation.Pair{Position: places[0], Velocity: places[1]})
	}
	return ode.SetVelocities(pairs...)
}

func (m *equationModel) formatState() string {
	values := m.state.Values()
	if m.names == nil {
		return strings.TrimPrefix(formatArray(values), "array")
	}
	entries := make([]string, len(values))
	for i, value := range values {
		entries[i] = m.names[i] + " = " + m.w.registry.Describe(glua.LNumber(value))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}
