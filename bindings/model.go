package bindings

import (
	"context"
	"fmt"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/lua/declare"
)

// model is a model of any kind. Its class has the members that all kinds share.
type model interface{ Core() *engine.Model }

// inheritModel gives a kind of model the shared members.
func inheritModel[T model](w *Workbench, class *declare.Class[T]) {
	declare.Inherit(class, w.modelClass(), func(m T) model { return m })
}

// registerModel gives a new model its log, data, seed and threads, applies its options, and returns it as a constructor does.
func (w *Workbench) registerModel(m model, given *declare.Given) (any, error) {
	core := m.Core()
	core.Log = w.modelLog
	core.Data = &luadata.Data{}
	core.ExchangeMemory = func(r *checkpoint.Record, own *any) { luadata.ExchangeMemory(w.host.State(), w.registry, r, own) }
	w.models.Add(core)
	core.SetSeed(w.host.NextSeed())
	if threads := w.options.Threads; threads != 0 {
		if err := core.SetThreads(threads); err != nil {
			return nil, err
		}
	}
	w.live.Latest = m
	return m, given.Apply(m)
}

func declareModel(w *Workbench) {
	class := declare.NewClass[model](w.registry, "Model", "What every kind of model has: a clock, a lifecycle, events and recordings.").
		Identity(func(m model) *any { return &m.Core().Wrapper })

	declare.Getter(class, "t", declare.Number, "The present time. Inside an event's callback it is the time of the event.", func(m model) float64 { return m.Core().Time() }).
		Unit("s")
	declare.Getter(class, "frame", declare.Integer, "The number of frames since the start.", func(m model) int { return m.Core().Frames() })
	modelField(class, "dt", declare.Positive, "The length of a frame, and so the step of an integrator that is not adaptive.",
		(*engine.Model).DT, (*engine.Model).SetDT).Unit("s").DefaultText("0.01, or 1 for a map or a grid")
	modelField(class, "integrator", w.integratorType(), "The numerical method; `help(\"rk4\")` describes one.",
		(*engine.Model).Integrator, (*engine.Model).SetIntegrator).DefaultText(`"verlet" for a world, "rk4" for an equation`)
	modelField(class, "rtol", declare.Positive, "The relative error that an adaptive integrator allows in one step.",
		(*engine.Model).RTol, (*engine.Model).SetRTol).Default(engine.DefaultRTol)
	modelField(class, "atol", declare.Positive, "The absolute error that an adaptive integrator allows in one step.",
		(*engine.Model).ATol, (*engine.Model).SetATol).DefaultText("`1e-12`, scaled down for a variable whose size is below 1")
	modelField(class, "seed", declare.Natural, "Seeds the model's own random stream, from which `math.random` draws inside its callbacks.",
		func(m *engine.Model) int { return int(m.Seed()) },
		func(m *engine.Model, seed int) error { m.SetSeed(uint64(seed)); return nil },
	).DefaultText("one that follows from `--seed`")
	declare.Field(class, "data", declare.Table, "The script's own state, which `reset` rewinds. Lua variables are not rewound.",
		func(m model) *glua.LTable { return luadata.OfModel(m.Core()).Access(m.Core()).Table(w.host.State()) },
		func(m model, data *glua.LTable) error {
			luadata.OfModel(m.Core()).Access(m.Core()).Root = data
			return nil
		})

	realtime := declare.Option("realtime", declare.OneOf(declare.Positive, trueAs(1.0)).Described("a positive speed, such as 1"),
		"Keeps to the wall clock at this speed: 1 is real time, 0.1 slow motion. It never changes a result.")
	declare.Method2(class, "run", "Advances by a duration, shortening the last frame to end exactly on time. Call it again to go on.",
		nonNegativeOrInf.Arg("duration").Unit("s"),
		declare.Options(realtime).Arg("options"),
		func(m model, duration float64, given *declare.Given) (any, error) {
			return nil, advance(w, m, duration, realtime.Of(given), func(ctx context.Context, pace engine.Pace) error {
				return m.Core().RunPaced(ctx, duration, pace)
			})
		}).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{}
		world:run(2)
		print(world.t, ball.y)`)
	declare.Method1(class, "step", "Advances by whole frames.", declare.Natural.Arg("n").Default(1), func(m model, frames int) (any, error) {
		return nil, advance(w, m, float64(frames)*m.Core().DT(), 0, func(ctx context.Context, pace engine.Pace) error {
			return m.Core().StepPaced(ctx, frames, pace)
		})
	})
	declare.Action0(class, "stop",
		"Ends the `run` or `step` in progress: at the event's time when called from an event, else after this frame.",
		func(m model) { m.Core().Stop() })
	declare.Method0(class, "reset", "Goes back to time 0 and the state before the first frame, and empties the recordings. "+
		"What callbacks made, removed or set is undone; what the script added, removed or set from outside them stays.",
		func(m model) (any, error) { return nil, m.Core().Reset(w.host.Context()) })
	declare.Method0(class, "finish", "Runs the closing phases of the lifecycle, which `use` lists. It is called for you when the script ends.",
		func(m model) (any, error) { return nil, m.Core().Finish(w.host.Context()) })
	declare.Query0(class, "stats", "What the run has cost. It counts `frames`, the integrator's accepted `steps` and `rejected` ones, "+
		"`evaluations` of the forces or the rate, and `collisions`. "+
		"`approximations` counts, by kind, those whose error may remain however small `dt` is. "+
		"`seconds` has the wall time of each phase, of the `physics`, and in `total`.", w.modelStats).Returns("table")
}

func modelField[V any](class *declare.Class[model], name string, t declare.Type[V], doc string,
	get func(*engine.Model) V, set func(*engine.Model, V) error,
) *declare.Setting[V] {
	return declare.Field(class, name, t, doc, func(m model) V { return get(m.Core()) },
		func(m model, value V) error { return set(m.Core(), value) })
}

// advance makes a run, paced by the wall clock unless the speed is 0. Ctrl-C ends it between frames if it can,
// so that no callback is left half done.
func advance(w *Workbench, m model, duration, speed float64, run func(context.Context, engine.Pace) error) error {
	defer w.noteRun(m, duration)
	defer w.endProgress()
	pace := engine.Pace{Speed: speed}
	if w.live.Follows(m) {
		pace = w.live.Pace(m, duration, speed, nil)
	} else if speed == 0 && !math.IsInf(duration, 0) {
		pace.Progress = w.options.Progress
	}
	if err := w.replays.follow(m, duration, speed, &pace); err != nil {
		return err
	}
	defer w.replays.endRun(m)
	return w.host.WithInterruptGrace(func(betweenFrames context.Context) error {
		pace.BetweenFrames = betweenFrames
		return run(w.host.Context(), pace)
	})
}

func (w *Workbench) endProgress() {
	if w.options.Progress != nil {
		w.options.Progress(1)
	}
}

// modelStats is a plain table, which prints as it would at the prompt.
func (w *Workbench) modelStats(m model) glua.LValue {
	stats := m.Core().Stats()
	var seconds declare.Record
	for phase, spent := range stats.Phases {
		seconds = append(seconds, declare.Named[any]{Name: engine.Phase(phase).String(), Value: spent.Seconds()})
	}
	seconds = append(seconds, declare.Record{
		{Name: "physics", Value: stats.Physics().Seconds()}, {Name: "total", Value: stats.Total.Seconds()},
	}...)
	approximations := declare.Record{}
	for _, made := range stats.Approximations {
		approximations = append(approximations, declare.Named[any]{Name: made.What, Value: made.Count})
	}
	record := declare.Record{
		{Name: "frames", Value: stats.Frames}, {Name: "steps", Value: stats.Steps}, {Name: "rejected", Value: stats.Rejected},
		{Name: "evaluations", Value: stats.Evaluations},
		{Name: "collisions", Value: stats.Collisions}, {Name: "approximations", Value: approximations}, {Name: "seconds", Value: seconds},
	}
	table := w.registry.Value(record).(*glua.LTable)
	table.Metatable = w.registry.Value(declare.Record{{Name: "__tostring", Value: w.host.Function(func(L *glua.LState) int {
		L.Push(glua.LString(w.registry.Format(L, w.registry.Value(record))))
		return 1
	})}})
	return table
}

// modelSummary is the part of a model's printed form that every kind has.
func modelSummary(m model) string {
	core := m.Core()
	text := fmt.Sprintf("t = %.10g, dt = %.10g", core.Time(), core.DT())
	if method := core.Integrator(); method != nil {
		text += ", " + method.Name
	}
	return text
}
