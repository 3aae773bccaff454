package bindings

import (
	"fmt"
	"math"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/lower"
)

// equationModel is an ODE or a map whose function is a script's.
type equationModel struct {
	*engine.Model
	w         *Workbench
	state     *equation.State
	names     []string    // nil for a list
	lastIndex glua.LValue // the length of a list, boxed once
	view      glua.LValue
	trail     *equation.Trail

	fn             *lower.Equation
	title, subject string       // "rate" or "next", and its result
	argumentMeta   *glua.LTable // the metatable of the function's argument
}

func (m *equationModel) attach(model *engine.Model, state *equation.State, variables []equation.Variable) {
	m.Model = model
	m.state = state
	m.trail = equation.NewTrail(state)
	m.lastIndex = glua.LNumber(len(variables))
	m.subject = "what " + m.title + " returns"
	m.view = m.w.registry.Value(listState{m})
	if variables[0].Name != "" {
		m.names = xslices.Map(variables, func(v equation.Variable) string { return v.Name })
		m.view = m.w.registry.Value(namedState{m})
	}
	// The argument is a plain table, which the interpreter reads fastest. Only a key that it lacks comes here.
	host := m.w.host
	m.argumentMeta = host.State().CreateTable(0, 2)
	m.argumentMeta.RawSetString("__index", host.Function(func(L *glua.LState) int {
		i, found := m.find(L.Get(2))
		if !found {
			host.Raise(L, fmt.Errorf("%s reads %s", m.title, m.describeUnknownKey(L.Get(2))))
		}
		L.Push(m.entry(L.CheckTable(1), i))
		return 1
	}))
	if m.title == "rate" {
		m.argumentMeta.RawSetString("__newindex", host.Function(func(L *glua.LState) int {
			host.Raise(L, errRateWroteState("its second argument"))
			return 0
		}))
	}
}

func (m *equationModel) entry(table *glua.LTable, i int) glua.LValue {
	if m.names == nil {
		return table.RawGetInt(i + 1)
	}
	return table.RawGetString(m.names[i])
}

// table is a new table of the values, shaped like the state.
func (m *equationModel) table(values []float64) *glua.LTable {
	table := m.w.host.State().CreateTable(len(values)-len(m.names), len(m.names))
	table.Metatable = m.argumentMeta
	for i, value := range values {
		if m.names == nil {
			table.RawSetInt(i+1, glua.LNumber(value))
		} else {
			table.RawSetString(m.names[i], glua.LNumber(value))
		}
	}
	return table
}

func (m *equationModel) compile(fn *glua.LFunction) *lower.Equation {
	return m.w.compiler.Equation(fn, lower.State{
		Names: m.names, Size: len(m.state.Values()), Writable: m.title == "next",
		Read: func(result glua.LValue, numbers []float64) bool { return m.read(m.subject, result, numbers) == nil },
	})
}

func (m *equationModel) call(when float64, state *glua.LTable, result []float64) error {
	host, fn := m.w.host, m.fn.Function()
	stream := host.UseRandom(m.Random())
	value, err := host.Call(fn, glua.LNumber(when), state)
	host.UseRandom(stream)
	switch {
	case err != nil:
		failure := scriptError(err)
		takesOne := !fn.IsG && fn.Proto.NumParameters == 1
		if failure != nil && takesOne && strings.Contains(failure.Message, "attempt to index") {
			failure.Hint = fmt.Sprintf("the state is the second argument: write %s = function(t, s)", m.title)
		}
		return err
	case value == glua.LNil:
		err = fmt.Errorf("%s returned nothing; end it with return %s", m.title, m.stateSyntax())
	default:
		err = m.read(m.subject, value, result)
	}
	if err != nil {
		return host.Blame(fn, err)
	}
	return nil
}

// next gives the function a table of its own, which it may change and return, or keep as history.
func (m *equationModel) next(n int, y, next []float64) error {
	if m.fn.Call(float64(n), y, next, m.Random()) {
		return nil
	}
	return m.call(float64(n), m.table(y), next)
}

func (m *equationModel) rate(t float64, y, dydt []float64) error {
	if m.fn.Call(t, y, dydt, m.Random()) {
		return nil
	}
	return m.interpretRate(t, y, dydt)
}

func (m *equationModel) interpretRate(t float64, y, dydt []float64) error {
	stage := m.table(y) // a new one each time, since the function may keep it
	if err := m.call(t, stage, dydt); err != nil {
		return err
	}
	for i, value := range y {
		if number, ok := m.entry(stage, i).(glua.LNumber); !ok || math.Float64bits(float64(number)) != math.Float64bits(value) {
			return m.w.host.Blame(m.fn.Function(), errRateWroteState(m.state.Name(i)))
		}
	}
	return nil
}

func errRateWroteState(what string) error {
	return fmt.Errorf("rate changed %s, but it cannot change the state, only return the rates in a new table; "+
		"use a local variable for working, and change the state in an event, such as at() or when()", what)
}
