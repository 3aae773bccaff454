package bindings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/lower"
)

// equationModel is an ODE or a map whose functions are a script's.
type equationModel struct {
	*engine.Model
	stateLayout
	w     *Workbench
	state *equation.State
	view  glua.LValue
	trail *equation.Trail

	law   *stateFunction // the rate, or the map's next
	noise *stateFunction // or nil
}

// newEquationModel makes one that has yet to be bound to its engine's model.
func newEquationModel(w *Workbench, start stateStart, title string) *equationModel {
	m := &equationModel{w: w, stateLayout: start.stateLayout}
	m.view = w.registry.Value(listState{m})
	if m.names != nil {
		m.view = w.registry.Value(namedState{m})
	}
	m.law = m.newFunction(title)
	return m
}

func (m *equationModel) bind(model *engine.Model, state *equation.State) {
	m.Model = model
	m.state = state
	m.trail = equation.NewTrail(state)
	for _, slot := range m.slots {
		if slot.Kind == lower.VecSlot { // it counts as one variable
			m.trail.Limit += slot.Size - 1
		}
	}
}

// stateFunction is a script's function from a time and a state to a table of the same shape.
type stateFunction struct {
	model          *equationModel
	title, subject string // "rate", "noise" or "next", and its result
	fn             *lower.Equation
	argumentMeta   *glua.LTable // the metatable of its argument
}

func (m *equationModel) newFunction(title string) *stateFunction {
	// The argument is a plain table, which the interpreter reads fastest. Only a key that it lacks comes here.
	host := m.w.host
	meta := host.State().CreateTable(0, 2)
	meta.RawSetString("__index", host.Function(func(L *glua.LState) int {
		slot, found := m.find(L.Get(2))
		if !found {
			host.Raise(L, fmt.Errorf("%s reads %s", title, m.describeUnknownKey(m.w.registry, L.Get(2))))
		}
		L.Push(L.CheckTable(1).RawGet(slot.Key))
		return 1
	}))
	if title != "next" {
		meta.RawSetString("__newindex", host.Function(func(L *glua.LState) int {
			host.Raise(L, errWroteState(title, "its second argument"))
			return 0
		}))
	}
	return &stateFunction{model: m, title: title, subject: "what " + title + " returns", argumentMeta: meta}
}

func (f *stateFunction) set(fn *glua.LFunction) {
	m := f.model
	f.warnOfOrder(fn)
	engine.Set(m.Core(), &f.fn, m.w.compiler.Equation(fn, lower.State{
		Slots: m.slots, Size: m.size, Writable: f.title == "next", Partial: f == m.noise,
		Read: func(result glua.LValue, numbers []float64) bool { return f.read(result, numbers) == nil },
	}))
}

func (f *stateFunction) read(result glua.LValue, numbers []float64) error {
	if f == f.model.noise {
		return f.model.readNoise(f.subject, result, numbers)
	}
	return f.model.read(f.subject, result, numbers)
}

// argument is a new table each time, since the function may keep it.
func (f *stateFunction) argument(y []float64) *glua.LTable {
	table := f.model.table(y)
	table.Metatable = f.argumentMeta
	return table
}

func (f *stateFunction) interpret(when float64, state *glua.LTable, result []float64) error {
	m, fn := f.model, f.fn.Function()
	host := m.w.host
	stream := host.UseRandom(m.Random())
	value, err := host.Call(fn, glua.LNumber(when), state)
	host.UseRandom(stream)
	switch {
	case err != nil:
		return f.withArgumentHint(fn, err)
	case value == glua.LNil:
		err = fmt.Errorf("%s returned nothing; end it with return %s", f.title, m.syntax())
	default:
		err = f.read(value, result)
	}
	return host.Blame(fn, err)
}

// withArgumentHint explains the error of a function that has taken the time for the state.
func (f *stateFunction) withArgumentHint(fn *glua.LFunction, err error) error {
	failure := scriptError(err)
	if failure == nil || fn.IsG {
		return err
	}
	switch names := lua.Parameters(fn); {
	case len(names) == 1 && strings.Contains(failure.Message, "attempt to index"):
		failure.Hint = fmt.Sprintf("the state is the second argument: write %s = function(t, s)", f.title)
	case len(names) > 1 && failure.InFunction(fn) && strings.Contains(failure.Message, "attempt to index local '"+names[0]+"' (a number"):
		failure.Append("; " + f.orderAdvice(names))
	}
	return err
}

func (f *stateFunction) orderAdvice(parameters []string) string {
	return fmt.Sprintf("the time comes first and the state second: write %s = function(%s, %s)", f.title, parameters[1], parameters[0])
}

// warnOfOrder is for a function with the parameters of SciPy's odeint, (y, t), which may well run and give a wrong answer.
func (f *stateFunction) warnOfOrder(fn *glua.LFunction) {
	isTime := func(name string) bool { return name == "t" || name == "time" }
	if names := lua.Parameters(fn); len(names) > 1 && isTime(names[1]) && !isTime(names[0]) && lower.MayUseFirstArgument(fn) {
		f.model.w.warnAt(f.model.w.host.State(), "%s", f.orderAdvice(names))
	}
}

// next is an equation.Rule. The function may change its argument and return it, or keep it as history.
func (f *stateFunction) next(n int, y, next []float64) error {
	if f.fn.Call(float64(n), y, next, f.model.Random()) {
		return nil
	}
	return f.interpret(float64(n), f.argument(y), next)
}

// evaluate is an equation.Rate.
func (f *stateFunction) evaluate(t float64, y, result []float64) error {
	if f.fn.Call(t, y, result, f.model.Random()) {
		return nil
	}
	return f.interpretStage(t, y, result)
}

// stages is an integrate.StagesFunc.
func (f *stateFunction) stages(stages []lower.Stage, t, h float64, y []float64, slopes [][]float64, end []float64) bool {
	return f.fn.Stages(stages, t, h, y, slopes, end)
}

func (f *stateFunction) interpretStage(t float64, y, result []float64) error {
	stage := f.argument(y)
	if err := f.interpret(t, stage, result); err != nil {
		return err
	}
	return f.checkUnchanged(f.fn.Function(), stage, y)
}

// checkUnchanged fails if a function has written to its argument, which was made from y.
func (f *stateFunction) checkUnchanged(fn *glua.LFunction, stage *glua.LTable, y []float64) error {
	m := f.model
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	now := make([]float64, len(y))
	for _, slot := range m.slots {
		if !readSlot(m.w.registry, slot, stage.RawGet(slot.Key), slot.Of(now)) || !slices.EqualFunc(slot.Of(now), slot.Of(y), sameBits) {
			return m.w.host.Blame(fn, errWroteState(f.title, slotName(slot)))
		}
	}
	return nil
}

func errWroteState(title, what string) error {
	return fmt.Errorf("%s changed %s, but it cannot change the state, only return its result in a new table; "+
		"use a local variable for working, and change the state in an event, such as at() or when()", title, what)
}
