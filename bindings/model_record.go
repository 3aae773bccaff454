package bindings

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
	"github.com/simsh/simsh/lua/declare"
)

// eachStep stands for every = "step".
const eachStep = -1.0

func declareRecord(w *Workbench) {
	interval := declare.OneOf(declare.Positive, declare.Map(declare.Choice("step"), func(string) (float64, error) { return eachStep, nil })).
		Described(`a positive interval, or "step"`)
	every := declare.Option("every", interval, "The interval between rows, which need not be a multiple of `dt`; or `\"step\"`, for a row "+
		"at the end of each of the integrator's steps. With no columns, `\"step\"` records the length of each step in a column `step`.").Unit("s").DefaultText("each frame")
	column := declare.Callback("fun(m: any): number").Described("a function, such as function() return ball.y end")
	columns := declare.NewType("table<string, fun(m: any): number>",
		"a table of name = function, such as { y = function() return ball.y end }",
		func(r *declare.Registry, value glua.LValue) ([]declare.Named[*glua.LFunction], error) {
			if given, ok := value.(*glua.LTable); ok {
				if every := given.RawGetString("every"); every.Type() == glua.LTNumber || every == glua.LString("step") {
					return nil, declare.Errorf("every belongs in a second table: write record({ y = fn }, { every = %s })", r.Format(w.host.State(), every))
				}
			}
			return declare.NamedOf(column).Convert(r, "", value)
		})
	declare.Method2(w.modelClass(), "record", "A table that grows as the model runs, with a column `t` and one for each function. "+
		"It has a row for the starting state, for each frame, and for the moment of a stop. A function that reads a removed body gives a blank.",
		columns.Arg("columns"), declare.Options(every).Arg("options"),
		func(m model, columns []declare.Named[*glua.LFunction], given *declare.Given) (_ any, err error) {
			probes, held := make([]engine.Probe, len(columns)), make([]heldFunction, len(columns))
			for i, c := range columns {
				probes[i], held[i] = w.columnProbe(m, c.Name, c.Value)
			}
			var recording *engine.Recording
			if every.Of(given) == eachStep {
				recording, err = m.Core().RecordSteps(probes...)
			} else {
				recording, err = m.Core().Record(every.Of(given), probes...)
			}
			if err != nil {
				return nil, err
			}
			w.hold(m, recording.Sampler, held...)
			return recording.Table, nil
		}).Returns("Table").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), dt = 0.5 }
		local ball = world:body{}
		local log = world:record{ y = function() return ball.y end }
		world:run(2)
		print(log)`)

	declare.Method0(declare.ClassOf[*table.Table](w.registry), "remove", "Takes a recording out of its model. It keeps the rows that it has.",
		func(t *table.Table) (any, error) {
			if t.Detach == nil {
				return nil, declare.Errorf("this table is not a model's recording; to leave out rows, use t:where(function(row) … end)")
			}
			t.Detach()
			return nil, nil
		}).BehindKeys()
}

func (w *Workbench) columnProbe(m model, name string, fn *glua.LFunction) (engine.Probe, heldFunction) {
	const want = "a number (record a vec as its components, such as ball.x and ball.y)"
	subject := fmt.Sprintf("what the function for column %q returns", name)
	read := w.probe(m, want, subject, fn)
	held := heldFunction{fn: &fn, role: fmt.Sprintf("the recorded column %q", name), install: func() error {
		read = w.probe(m, want, subject, fn)
		return nil
	}}
	return engine.Probe{Name: name, Read: func() (float64, error) {
		value, err := read()
		if err != nil && errors.Is(err, declare.ErrRemoved) {
			return blank.Value(), nil
		}
		return value, err
	}}, held
}
