package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
)

func declareEvents(w *Workbench) {
	models := w.modelClass()
	callback := declare.Callback("fun(m: any)").Arg("fn")

	timers := inheritHandle(w, declare.NewClass[*engine.Timer](w.registry, "Timer", "A call set by `at` or `every`."))
	declare.Field(timers, "t", declare.Number, "The time of the call, or the interval between calls. Setting it starts the timer again.",
		(*engine.Timer).Time, (*engine.Timer).SetTime).Unit("s")
	declare.Field(timers, "interval", declare.Positive, "The same as `t`.", (*engine.Timer).Time, (*engine.Timer).SetTime).Unit("s")
	declare.Method2(models, "at", "Calls `fn(m)` at exactly time t, also inside a frame.", declare.Number.Arg("t").Unit("s"), callback,
		func(m model, t float64, fn *glua.LFunction) (any, error) {
			timer, err := m.Core().At(t, w.callback(m, &fn))
			if err == nil {
				w.hold(m, timer, heldFunction{fn: &fn, role: "a timer's callback"})
			}
			return timer, err
		}).Returns("Timer").Example(`
		local world = sim.world{ dt = 0.1 }
		local cart = world:body{ vel = vec(1, 0) }
		world:at(0.25, function() cart.vx = 0 end)
		world:run(1)
		print(cart.x)`)
	declare.Method2(models, "every", "Calls `fn(m)` at each multiple of the interval from now, also inside a frame.",
		declare.Positive.Arg("interval").Unit("s"), callback,
		func(m model, interval float64, fn *glua.LFunction) (any, error) {
			timer, err := m.Core().Every(interval, w.callback(m, &fn))
			if err == nil {
				w.holdCallback(m, timer, &fn, fmt.Sprintf("the callback of every(%g)", interval))
			}
			return timer, err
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
			var read func() (float64, error)
			watcher, err := m.Core().When(func() (float64, error) { return read() }, w.callback(m, &fn), direction.Of(given))
			if err != nil {
				return nil, err
			}
			install := func() error {
				read = w.probe(m, watched, "what when's value function returns", value)
				watcher.Trace = w.compiler.TraceWatcher(m.Core(), w.registry.Value(m), value)
				return nil
			}
			w.hold(m, watcher,
				heldFunction{fn: &value, role: "the value of a when", install: install},
				heldFunction{fn: &fn, role: "the callback of a when"})
			return watcher, install()
		}).Returns("Watcher").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{ vel = vec(10, 10) }
		world:when(function() return ball.y end, function() world:stop() end)
		world:run(10)
		print("range", ball.x)`)
	declareRecord(w)
}

// probe returns a function that gives the number fn(m), compiled if possible. want and subject word the error for any other result.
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
