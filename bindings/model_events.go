package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
)

func declareEvents(w *Workbench) {
	models, callback := w.modelClass(), declare.Callback("fun(m: any)").Arg("fn")

	timers := inheritHandle(w, declare.NewClass[*engine.Timer](w.registry, "Timer", "A call set by `at` or `every`."))
	declare.Field(timers, "t", declare.Number, "The time of the call, or the interval between calls. Setting it starts the timer again.",
		(*engine.Timer).Time, (*engine.Timer).SetTime).Unit("s")
	declare.Field(timers, "interval", declare.Positive, "The same as `t`.", (*engine.Timer).Time, (*engine.Timer).SetTime).Unit("s")
	declare.Method2(models, "at", "Calls `fn(m)` at exactly time t, also inside a frame.", declare.Number.Arg("t"), callback,
		func(m model, t float64, fn *glua.LFunction) (any, error) { return m.Core().At(t, w.callback(m, fn)) },
	).Returns("Timer").Example(`
		local world = sim.world{ dt = 0.1 }
		local cart = world:body{ vel = vec(1, 0) }
		world:at(0.25, function() cart.vx = 0 end)
		world:run(1)
		print(cart.x)`)
	declare.Method2(models, "every", "Calls `fn(m)` at each multiple of the interval from now, also inside a frame.",
		declare.Positive.Arg("interval"), callback,
		func(m model, interval float64, fn *glua.LFunction) (any, error) {
			return m.Core().Every(interval, w.callback(m, fn))
		}).Returns("Timer")

	watchers := inheritHandle(w, declare.NewClass[*engine.Watcher](w.registry, "Watcher", "A call set by `when`."))
	direction := declare.Field(watchers, "direction", declare.IntegerBetween(-1, 1),
		"1 for rising crossings only, -1 for falling ones, 0 for both.",
		(*engine.Watcher).Direction, (*engine.Watcher).SetDirection).Default(0)
	const watched = "a number that changes sign at the event, such as ball.y - 2"
	declare.Method3(models, "when", "Calls `fn(m)` where `value()` crosses or reaches zero, located inside the step. "+
		"It looks at 8 or more points of each step. A zero at the very start is not a crossing. "+
		"If `fn` removes a body that `value` reads, it must remove this watcher too.",
		declare.Callback("fun(m: any): number").Arg("value"), callback, declare.Options(direction).Arg("options"),
		func(m model, value, fn *glua.LFunction, given *declare.Given) (any, error) {
			watcher, err := m.Core().When(w.probe(m, watched, "what when's value function returns", value), w.callback(m, fn), direction.Of(given))
			if err != nil {
				return nil, err
			}
			watcher.Trace = w.compiler.TraceWatcher(m.Core(), w.registry.Value(m), value)
			return watcher, nil
		}).Returns("Watcher").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{ vel = vec(10, 10) }
		world:when(function() return ball.y end, function() world:stop() end)
		world:run(10)
		print("range", ball.x)`)

	every := declare.Option("every", declare.Positive, "The interval between rows, which need not be a multiple of `dt`.").Unit("s").
		DefaultText("each frame")
	const recorded = "a number (record a vec as its components, such as ball.x and ball.y)"
	column := declare.Callback("fun(m: any): number").Described("a function, such as function() return ball.y end")
	columns := declare.NewType("table<string, fun(m: any): number>",
		"a table of name = function, such as { y = function() return ball.y end }",
		func(r *declare.Registry, value glua.LValue) ([]declare.Named[*glua.LFunction], error) {
			if given, ok := value.(*glua.LTable); ok && given.RawGetString("every").Type() == glua.LTNumber {
				return nil, declare.Errorf("every belongs in a second table: write record({ y = fn }, { every = %v })", given.RawGetString("every"))
			}
			return declare.NamedOf(column).Convert(r, "", value)
		})
	declare.Method2(models, "record", "A table that grows as the model runs, with a column `t` and one for each function. "+
		"It has a row for the starting state, for each frame, and for the moment of a stop.",
		columns.Arg("columns"), declare.Options(every).Arg("options"),
		func(m model, columns []declare.Named[*glua.LFunction], given *declare.Given) (any, error) {
			recording, err := m.Core().Record(every.Of(given), xslices.Map(columns, func(c declare.Named[*glua.LFunction]) engine.Probe {
				return engine.Probe{Name: c.Name, Read: w.probe(m, recorded, fmt.Sprintf("what the function for column %q returns", c.Name), c.Value)}
			})...)
			if err != nil {
				return nil, err
			}
			return recording.Table, nil
		}).Returns("Table").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), dt = 0.5 }
		local ball = world:body{}
		local log = world:record{ y = function() return ball.y end }
		world:run(2)
		print(log)`)
}

// probe is the number that fn(m) returns. Any number will do, compiled or not; want is for the error when it is none.
func (w *Workbench) probe(m model, want, subject string, fn *glua.LFunction) func() (float64, error) {
	t := declare.AnyNumber.Described(want)
	arguments := []glua.LValue{w.registry.Value(m)}
	compiled := w.compiler.Probe(m.Core(), arguments[0], fn)
	return func() (float64, error) {
		if result, ok := compiled(); ok {
			return result, nil
		}
		return callInModel(w, m, t, subject, fn, arguments...)
	}
}
