package engine_test

import (
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
)

func TestCrossingsOnFrameBoundariesFireOnce(t *testing.T) {
	for _, dt := range []float64{0.1, 0.125, 0.01, 1} {
		for _, runs := range []int{1, 9} {
			p := coasting(t, dt)
			byTime := p.when(func() float64 { return p.Time() - 1 }, 0)
			byState := p.when(func() float64 { return p.x() - 2 }, 0)
			wave := func() float64 { return math.Sin(math.Pi * p.x()) }
			both, rising, falling := p.when(wave, 0), p.when(wave, 1), p.when(wave, -1)
			for range runs {
				p.run(4.5 / float64(runs))
			}
			wantTimes(t, slices.Concat(*byTime, *byState, *both, *rising, *falling), 1e-13, 1, 2, 1, 2, 3, 4, 2, 4, 1, 3)
		}
	}
}

func TestSeveralZerosInOneStepComeInOrder(t *testing.T) {
	p := coasting(t, 10)
	var all []float64
	note := func() { all = append(all, p.Time()) }
	p.when(func() float64 { return (p.x() - 1) * (p.x() - 4) * (p.x() - 7) }, 0, note)
	p.when(func() float64 { return p.x() - 0.999 }, 0, note)
	p.at(4.001, note)
	p.run(10)
	wantTimes(t, all, 1e-14, 0.999, 1, 4, 4.001, 7)
}

func TestAZeroAtTheStartIsNoCrossing(t *testing.T) {
	for _, start := range []float64{0, 1e-17, -1e-17} {
		for _, speed := range []float64{1, -1} {
			p := newParticle(t, integrate.RK4(), 0.01, start, speed, func(x float64) float64 { return -x })
			crossings := p.when(p.x, 0)
			p.run(4)
			wantTimes(t, *crossings, 1e-9, math.Pi)
		}
	}
	// The height of a launch from a planet's surface is all round-off at first.
	for i := range 100 {
		const radius = 6.371e6
		p := coasting(t, 0.01)
		sin, cos := math.Sincos(float64(i))
		crossings := p.when(func() float64 {
			along, up := 100*p.x(), 20*p.x()*(1-p.x())
			return math.Hypot((radius+up)*cos-along*sin, (radius+up)*sin+along*cos) - radius
		}, 0)
		p.run(1.1)
		wantTimes(t, *crossings, 1e-4, 1)
	}
}

func TestValuesThatJumpOrStayAtZero(t *testing.T) {
	p, level := coasting(t, 1), 1.0
	square := p.when(func() float64 { return math.Copysign(1, math.Cos(math.Pi*p.x()/0.6)) }, 0)
	arrives := p.when(func() float64 { return max(0, 0.33-p.x()) }, 0)
	pole := p.when(func() float64 { return 1 / (p.x() - 0.5) }, 0)
	switched := p.when(func() float64 { return level }, 0)
	never := p.when(func() float64 { return 0 }, 0)
	p.at(0.7, func() { level = -1 })
	p.run(1)
	level = 1 // between runs, which is no crossing
	p.run(1)
	wantTimes(t, slices.Concat(*square, *arrives, *pole, *switched, *never), 1e-14, 0.3, 0.9, 1.5, 0.33, 0.5, 0.7)
}

func TestACallbackThatMovesTheValueHidesNothingAndFiresNothing(t *testing.T) {
	p := coasting(t, 0.4)
	threshold := func() float64 { return p.x() - 0.7 }
	resets, seen := p.when(threshold, 0, func() { p.set(0, 1) }), p.when(threshold, 1)
	p.run(2.2)
	wantTimes(t, slices.Concat(*resets, *seen), 1e-14, 0.7, 1.4, 2.1, 0.7, 1.4, 2.1)
}

func TestAWatchedValueThatIsNaNIsAnError(t *testing.T) {
	p := coasting(t, 1)
	p.when(func() float64 { return 1 + math.Sqrt(0.3-p.x()) }, 0)
	wantRefusal(t, p.Run(t.Context(), 1), "NaN at t = 0.375")
}

// drop is a ball that falls for 1 s to its floor.
type drop struct {
	method                 *integrate.Method
	dt, floor, restitution float64
	direction              int
	snaps, byHand          bool // the ball is put on the floor; the bounce is made between runs
}

// start returns the ball, the times of its bounces, and a function that plays on until t = 30.
func (d drop) start(t *testing.T) (ball particle, bounces *[]float64, play func() error) {
	ball = newParticle(t, d.method, d.dt, d.floor+5, 0, func(float64) float64 { return -10 })
	bounce := func() {
		ball.set(ball.x(), -d.restitution*ball.v())
		if d.snaps {
			ball.set(d.floor, ball.v())
		}
	}
	action := bounce
	if d.byHand {
		action = ball.Stop
	}
	return ball, ball.when(func() float64 { return ball.x() - d.floor }, d.direction, action), func() error {
		for {
			if err := ball.Run(t.Context(), max(30-ball.Time(), 0)); err != nil || !ball.Stopped() {
				return err
			}
			bounce()
		}
	}
}

func eachDrop(t *testing.T, methods []*integrate.Method, test func(*testing.T, drop)) {
	for _, method := range methods {
		for _, dt := range []float64{0.01, 0.37} {
			for _, floor := range []float64{0, 1000, -6.371e6} {
				for _, restitution := range []float64{0.1, 0.5, 0.9} {
					for style := range 8 {
						d := drop{method, dt, floor, restitution, -(style & 1), style&2 != 0, style&4 != 0}
						t.Run(fmt.Sprint(method.Name, ",", dt, floor, restitution, style), func(t *testing.T) { test(t, d) })
					}
				}
			}
		}
	}
}

// The flights after the first last 2e, 2e², … seconds, which sum to an end at (1 + e)/(1 − e).
func TestABallBouncesUntilZenosEnd(t *testing.T) {
	exact := []*integrate.Method{integrate.Verlet(), integrate.RK4(), integrate.ImplicitMidpoint(), integrate.Dopri5(), integrate.Radau5()}
	eachDrop(t, exact, func(t *testing.T, d drop) {
		ball, bounces, play := d.start(t)
		wantRefusal(t, play(), "keeps firing at t = ")
		e, roundOff := d.restitution, 1e-13*(5+math.Abs(d.floor))
		wantTimes(t, (*bounces)[:3], 10*roundOff, 1, 1+2*e, 1+2*e+2*e*e)
		wantTimes(t, []float64{ball.Time()}, 10*math.Sqrt(roundOff), (1+e)/(1-e))
		wantRefusal(t, play(), "keeps firing")
		wantTimes(t, []float64{ball.x()}, roundOff, d.floor)
	})
}

func TestNoFirstOrderMethodLetsTheBallThrough(t *testing.T) {
	eachDrop(t, []*integrate.Method{integrate.Euler(), integrate.SemiImplicitEuler(), integrate.BackwardEuler()}, func(t *testing.T, d drop) {
		if 2*d.restitution < 4*d.dt {
			return // even the first flight is too short for such a step to show
		}
		ball, _, play := d.start(t)
		if err := play(); err != nil {
			wantRefusal(t, err, "keeps firing")
		}
		if ball.x() < d.floor-1e-6 {
			t.Errorf("the ball is at %g", ball.x())
		}
	})
}

func TestABallThatIsLiftedAtEachBounceDoesNotHang(t *testing.T) {
	ball := newParticle(t, integrate.RK4(), 0.01, 5, 0, func(float64) float64 { return -10 })
	ball.when(ball.x, -1, func() { ball.set(1e-12, -0.5*ball.v()) })
	wantRefusal(t, ball.Run(t.Context(), 1000), "keeps firing at t = 3.")
}

func TestACallbackMayLetTheBallRestOrPass(t *testing.T) {
	gravity := -10.0
	resting := newParticle(t, integrate.RK4(), 0.01, 5, 0, func(float64) float64 { return gravity })
	resting.when(resting.x, 0, func() {
		resting.set(0, -0.5*resting.v())
		if resting.v() < 1e-5 {
			gravity = 0
			resting.set(0, 0)
		}
	})
	resting.at(4.005, func() { gravity = -10 })
	resting.run(5.005)
	wantTimes(t, []float64{resting.x()}, 1e-12, -5)

	passing, count := newParticle(t, integrate.Dopri5(), 100, 5, 0, func(float64) float64 { return -10 }), 0
	passing.when(passing.x, 0, func() {
		count++
		if count < 5 {
			passing.set(0, -passing.v())
		}
		passing.set(0, 0.8*passing.v())
	})
	passing.run(100)
	if count != 5 {
		t.Errorf("%d crossings", count)
	}
}

func TestNoBallFallsThroughInSilence(t *testing.T) {
	for _, method := range integrate.Methods() {
		// A negative restitution slows the ball and lets it pass, which deserves no warning.
		for _, restitution := range []float64{0, 0.001, 0.1, -0.5} {
			for _, dt := range []float64{0.013, 0.37} {
				var log strings.Builder
				ball, _, play := drop{method: method, dt: dt, restitution: restitution}.start(t)
				ball.Log = slog.New(slog.NewTextHandler(&log, nil))
				silent := play() == nil && !strings.Contains(log.String(), "went on through zero")
				if fell := ball.x() < -1; (fell && silent) != (restitution < 0) {
					t.Errorf("%s, dt = %g, restitution %g: the ball is at %g, and the log has %q", method.Name, dt, restitution, ball.x(), log.String())
				}
			}
		}
	}
}
