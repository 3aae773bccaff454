package engine_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/engine/integrate"
)

// particle is an ODE in x and v, with helpers that fail the test on an error.
type particle struct {
	*equation.ODE
	t *testing.T
}

func newParticle(t *testing.T, method *integrate.Method, dt, x, v float64, acceleration func(x float64) float64) particle {
	ode, err := equation.NewODE(func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[1], acceleration(y[0])
		return nil
	}, equation.Variable{Name: "x", Value: x}, equation.Variable{Name: "v", Value: v})
	p := particle{ode, t}
	p.must(err)
	p.must(ode.SetVelocities(equation.Pair{Position: 0, Velocity: 1}))
	p.must(ode.SetIntegrator(method))
	p.must(ode.SetDT(dt))
	return p
}

func coasting(t *testing.T, dt float64) particle {
	return newParticle(t, integrate.RK4(), dt, 0, 1, func(float64) float64 { return 0 })
}

func (p particle) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p particle) x() float64 { return p.State.Values()[0] }
func (p particle) v() float64 { return p.State.Values()[1] }

func (p particle) set(x, v float64) { p.must(p.State.Set(0, x, v)) }

func (p particle) run(duration float64) {
	p.t.Helper()
	p.must(p.Run(p.t.Context(), duration))
}

// noting is a callback that adds the time to a list and then acts.
func (p particle) noting(actions []func()) (*[]float64, func() error) {
	times := new([]float64)
	return times, func() error {
		*times = append(*times, p.Time())
		for _, action := range actions {
			action()
		}
		return nil
	}
}

func (p particle) at(t float64, actions ...func()) *[]float64 {
	times, callback := p.noting(actions)
	_, err := p.At(t, callback)
	p.must(err)
	return times
}

func (p particle) every(interval float64, actions ...func()) *[]float64 {
	times, callback := p.noting(actions)
	_, err := p.Every(interval, callback)
	p.must(err)
	return times
}

func (p particle) when(value func() float64, direction int, actions ...func()) *[]float64 {
	times, callback := p.noting(actions)
	_, err := p.When(func() (float64, error) { return value(), nil }, callback, direction)
	p.must(err)
	return times
}

func (p particle) record(interval float64) (times, xs func() []float64) {
	log, err := p.Record(interval, engine.Probe{Name: "x", Read: func() (float64, error) { return p.x(), nil }})
	p.must(err)
	return func() []float64 { return log.Table.Columns[0].Numbers }, func() []float64 { return log.Table.Columns[1].Numbers }
}

func wantTimes(t *testing.T, got []float64, tolerance float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func TestTimersSeeExactlyTheirTimeAndItsState(t *testing.T) {
	for _, dt := range []float64{0.1, 0.07, 5} {
		p := coasting(t, dt)
		inStep := func() { wantTimes(t, []float64{p.x()}, 1e-14, p.Time()) }
		start, third, end, ticks := p.at(0, inStep), p.at(0.3, inStep), p.at(1, inStep), p.every(0.25, inStep)
		p.run(1)
		wantTimes(t, slices.Concat(*start, *third, *end, *ticks), 0, 0, 0.3, 1, 0.25, 0.5, 0.75, 1)
		p.run(0.3)
		wantTimes(t, slices.Concat(*end, (*ticks)[4:]), 0, 1, 1.25)
	}
}

func TestTimersSetOffEachOther(t *testing.T) {
	p := coasting(t, 1)
	var now, later *[]float64
	p.at(0.4, func() { now = p.at(p.Time(), func() { later = p.every(0.25) }) })
	p.run(1)
	wantTimes(t, slices.Concat(*now, *later), 1e-15, 0.4, 0.65, 0.9)

	for _, share := range []float64{0, 0.5} { // at once, or half way to t = 0.75 each time
		p := coasting(t, 1)
		var again func()
		again = func() { p.at(p.Time()+share*(0.75-p.Time()), again) }
		p.at(0.75-share, again)
		wantRefusal(t, p.Run(t.Context(), 1), "keep firing at t = 0.75 ")
	}
}

func TestAStopEndsTheRunAtItsEventAndTheRunGoesOn(t *testing.T) {
	p := coasting(t, 0.1)
	times, xs := p.record(0)
	sparse, _ := p.record(0.25)
	p.at(0.15, p.Stop)
	same := p.at(0.15)
	p.at(0.35, p.Stop)
	for range 2 {
		p.run(9)
	}
	p.run(0.2)
	wantTimes(t, *same, 0, 0.15)
	wantTimes(t, times(), 1e-15, 0, 0.1, 0.15, 0.25, 0.35, 0.45, 0.55)
	wantTimes(t, xs(), 1e-15, times()...)
	wantTimes(t, sparse(), 1e-15, 0, 0.15, 0.25, 0.35, 0.5)
}

func TestResetArmsEventsAgainAndUndoesThoseOfCallbacks(t *testing.T) {
	p := coasting(t, 0.1)
	_, xs := p.record(0.13)
	var made *[]float64
	once := p.at(0.25, func() { made = p.every(0.5) })
	turns := p.when(func() float64 { return p.x() - 0.55 }, 0, func() { p.set(p.x(), -p.v()) })
	p.run(1)
	first, firstMade := slices.Clone(xs()), made
	p.must(p.Reset(t.Context()))
	p.run(1)
	wantTimes(t, xs(), 0, first...)
	wantTimes(t, slices.Concat(*once, *turns, *firstMade, *made), 1e-15, 0.25, 0.25, 0.55, 0.55, 0.75, 0.75)
}

func TestLookingChangesNeitherTheRunNorItsCost(t *testing.T) {
	for _, method := range integrate.Methods() {
		pendulum := func() particle {
			return newParticle(t, method, 0.25, 2, 0, func(x float64) float64 { return -math.Sin(x) })
		}
		plain, watched := pendulum(), pendulum()
		watched.every(0.037)
		watched.every(0.25)
		watched.at(1.01, func() { watched.set(watched.x(), watched.v()) })
		watched.record(0.011)
		crossings := watched.when(watched.x, 0)
		plain.run(5)
		watched.run(5)
		if len(*crossings) != 1 || !slices.Equal(plain.State.Values(), watched.State.Values()) ||
			plain.Stats().Evaluations != watched.Stats().Evaluations {
			t.Errorf("%s: %v after %d evaluations, but %v after %d with crossings at %v", method.Name,
				plain.State.Values(), plain.Stats().Evaluations, watched.State.Values(), watched.Stats().Evaluations, *crossings)
		}
	}
}

func TestAMapsEventsFallOnItsFrames(t *testing.T) {
	counter, err := equation.NewMap(func(_ int, y, next []float64) error {
		next[0] = y[0] + 1
		return nil
	}, equation.Variable{})
	p := particle{&equation.ODE{Model: counter.Model, State: counter.State}, t}
	p.must(err)
	between, ticks := p.at(2.5), p.every(4)
	reaches := p.when(func() float64 { return p.x() - 1 }, 1)
	wraps := p.when(func() float64 { return p.x() - 2.5 }, 0, func() { p.must(p.State.Set(0, 0)) })
	p.at(8, p.Stop)
	p.run(20)
	wantTimes(t, slices.Concat(*between, *ticks, *reaches, *wraps, []float64{p.Time()}), 0, 3, 4, 8, 1, 4, 7, 3, 6, 8)
}

func TestManyTimersFireInOrderOfTimeAndThenOfAge(t *testing.T) {
	const timers, instants = 3000, 30
	p := coasting(t, 0.25)
	var fired, want []int
	for i := range timers {
		// Two ways to the same instant, which differ by round-off.
		tenths := float64(i * 7 % instants)
		timer, err := p.At([]float64{tenths * 0.1, tenths / 10}[i/instants%2], func() error {
			fired = append(fired, i)
			_, err := p.At(p.Time(), func() error { return nil })
			return err
		})
		p.must(err)
		if i%11 == 0 {
			timer.Remove()
		} else {
			want = append(want, i)
		}
	}
	slices.SortStableFunc(want, func(a, b int) int { return a*7%instants - b*7%instants })
	for range 2 {
		fired = nil
		p.run(3)
		if !slices.Equal(fired, want) {
			t.Fatalf("%d timers fired, from %v; want %d, from %v", len(fired), fired[:9], len(want), want[:9])
		}
		p.must(p.Reset(t.Context()))
	}
}

func BenchmarkTimersSetInAdvance(b *testing.B) {
	for b.Loop() {
		ode, err := equation.NewODE(func(_ float64, _, _ []float64) error { return nil }, equation.Variable{Name: "x"})
		for i := 0; i < 20_000 && err == nil; i++ {
			_, err = ode.At(float64(i)/1000, func() error { return nil })
		}
		if err != nil || ode.Run(b.Context(), 20) != nil {
			b.Fatal("the run failed", err)
		}
	}
}
