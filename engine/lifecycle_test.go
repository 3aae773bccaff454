package engine_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

var errJammed = errors.New("jammed")

// diary is a module that notes its phases, and fails in one of them while told to.
type diary struct {
	t       *testing.T
	phases  []string
	failsIn engine.Phase
}

func (p particle) diary() *diary {
	d := &diary{t: p.t, failsIn: engine.PhaseCount}
	var hooks engine.Hooks
	for phase := range engine.PhaseCount {
		hooks[phase] = func() error {
			d.phases = append(d.phases, phase.String())
			if phase == d.failsIn {
				return errJammed
			}
			return nil
		}
	}
	_, err := p.Use("", nil, hooks)
	p.must(err)
	return d
}

// want checks the phases since it was last called.
func (d *diary) want(phases string) {
	d.t.Helper()
	if got := strings.Join(d.phases, " "); got != phases {
		d.t.Errorf("got  %s\nwant %s", got, phases)
	}
	d.phases = nil
}

const (
	opening  = "init initialize_simulation preprocess_simulation"
	oneFrame = "preprocess_frame update postprocess_frame"
)

func TestAbandonAfterAnErrorClosesEveryModule(t *testing.T) {
	p := coasting(t, 1)
	first, second := p.diary(), p.diary()
	first.failsIn = engine.Update
	wantRefusal(t, p.Run(t.Context(), 5), "jammed")
	first.failsIn, second.failsIn = engine.PhaseCount, engine.CleanupSimulation
	wantRefusal(t, p.Abandon(t.Context()), "jammed")
	p.must(p.Finish(t.Context()))
	first.want(opening + " preprocess_frame update cleanup_simulation finish")
	second.want(opening + " preprocess_frame cleanup_simulation finish")
	wantRefusal(t, p.Step(t.Context(), 1), "after finish")
}

func TestAnOpeningHookThatFailedIsTriedAgain(t *testing.T) {
	p := coasting(t, 1)
	d := p.diary()
	d.failsIn = engine.Init
	wantRefusal(t, p.Step(t.Context(), 1), "jammed")
	wantRefusal(t, p.Step(t.Context(), 1), "jammed")
	d.want("init init")

	d.failsIn = engine.InitializeSimulation
	wantRefusal(t, p.Step(t.Context(), 1), "jammed")
	p.must(p.Reset(t.Context()))
	d.want("init initialize_simulation cleanup_simulation")

	wantRefusal(t, p.Step(t.Context(), 1), "jammed")
	p.must(p.Finish(t.Context()))
	d.want("initialize_simulation cleanup_simulation finish")
}

func TestAFrameThatFailedDoesNotRepeatItsHooks(t *testing.T) {
	blown := true
	p := newParticle(t, integrate.RK4(), 1, 0, 1, func(x float64) float64 {
		if blown {
			return 1 / (x - x)
		}
		return 0
	})
	d := p.diary()
	wantRefusal(t, p.Step(t.Context(), 1), "rk4")
	blown = false
	p.must(p.Step(t.Context(), 2))
	d.want(opening + " " + oneFrame + " " + oneFrame)
}

func TestAnErrorAfterThePhysicsLosesNoRow(t *testing.T) {
	p := coasting(t, 1)
	times, _ := p.record(0)
	d := p.diary()
	d.failsIn = engine.PostprocessFrame
	wantRefusal(t, p.Run(t.Context(), 5), "jammed")
	d.failsIn = engine.PhaseCount
	p.run(1)
	wantTimes(t, times(), 0, 0, 1, 2)
}

func TestAModuleAddedBeforeAResetIsPartOfTheNextStart(t *testing.T) {
	p := coasting(t, 1)
	p.run(1)
	d := p.diary()
	p.On(engine.Init, func() error { p.set(7, 0); return nil })
	p.must(p.Reset(t.Context()))
	d.want("")
	for range 2 {
		p.run(1)
		if p.x() != 7 {
			t.Errorf("x = %g, not what init set", p.x())
		}
		p.must(p.Reset(t.Context()))
	}
}

func TestAModuleAddedInsideAFrameWaitsForItsInit(t *testing.T) {
	p := coasting(t, 1)
	var d *diary
	p.at(0.5, func() { d = p.diary() })
	p.run(2)
	d.want(opening + " " + oneFrame)
}

func TestResetTakesBackACallbacksSeed(t *testing.T) {
	p := coasting(t, 1)
	var draws []uint64
	p.On(engine.Update, func() error {
		draws = append(draws, p.Random().Uint64())
		p.SetSeed(99)
		return nil
	})
	for range 2 {
		p.run(2)
		p.must(p.Reset(t.Context()))
	}
	if !slices.Equal(draws[:2], draws[2:]) || p.Seed() != 1 {
		t.Errorf("drew %v, and the seed is %d", draws, p.Seed())
	}
}

func TestAnInterruptedRunGoesOnAsIfUnbroken(t *testing.T) {
	swing := func(interrupt func(p particle, ctx context.Context) error) []float64 {
		p := newParticle(t, integrate.Euler(), 0.125, 1, 0, func(x float64) float64 { return -x })
		_, xs := p.record(0)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		p.On(engine.Update, func() error {
			p.set(p.x(), p.v()+0.01)
			if p.Frames() == 5 {
				cancel()
			}
			return nil
		})
		if interrupt != nil {
			if err := interrupt(p, ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
		p.run(2 - p.Time())
		return xs()
	}
	want := swing(nil)
	wantTimes(t, swing(func(p particle, ctx context.Context) error { return p.Run(ctx, 2) }), 0, want...)
	wantTimes(t, swing(func(p particle, ctx context.Context) error {
		return p.RunPaced(t.Context(), 2, engine.Pace{BetweenFrames: ctx})
	}), 0, want...)
}

func TestPacingKeepsTimeOrSaysOnceThatItCannot(t *testing.T) {
	for _, c := range []struct {
		frameCost, took time.Duration
		warnings        int
	}{{50 * time.Millisecond, 2 * time.Second, 0}, {400 * time.Millisecond, 8 * time.Second, 1}} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			p := coasting(t, 0.1)
			p.Log = slog.New(slog.NewTextHandler(&log, nil))
			p.On(engine.Update, func() error { time.Sleep(c.frameCost); return nil })
			began := time.Now()
			p.must(p.RunPaced(t.Context(), 2, engine.Pace{Speed: 1}))
			if took := time.Since(began); took != c.took || strings.Count(log.String(), "it manages about 0.25") != c.warnings {
				t.Errorf("took %v, and logged %q", took, &log)
			}
		})
	}
}
