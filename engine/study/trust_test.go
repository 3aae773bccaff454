package study_test

import (
	"math"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/study"
)

func (s *subject) trust(duration float64) *study.Trust {
	s.t.Helper()
	trust, err := study.Check(s.t.Context(), s.Model, s.spec(duration, nil))
	must(s.t, err)
	s.t.Log("\n", trust)
	return trust
}

func TestTrustedDigitsAreTheRightOnes(t *testing.T) {
	for _, name := range []string{"euler", "backward_euler", "verlet", "rk4", "dopri5", "radau5"} {
		for _, dt := range []float64{0.003, 0.07, 0.5, 10} {
			for _, duration := range []float64{1, 7.3} {
				trust := oscillator(t).with(name, dt).trust(duration)
				right := min(max(-math.Log10(math.Abs(trust.Runs[0].Last.X/math.Cos(duration)-1)), 0), 15)
				// Round-off blurs the last digit or two, in the runs and in the cosine.
				if claimed := float64(trust.Digits); claimed > right+max(right-13, 0.01) || claimed < min(right, 13)-1.5 {
					t.Errorf("%v for %g: %v digits claimed, %.2f right", trust.Runs[0].Settings, duration, claimed, right)
				}
			}
		}
	}
}

func TestHorizon(t *testing.T) {
	if trust := oscillator(t).trust(30); !math.IsNaN(trust.Horizon) {
		t.Errorf("RK4 parts at %g", trust.Horizon)
	}
	// Euler's amplitude grows by t·dt/2, which is 1% of the swing at t = 4; the next extreme is at 2π.
	trust := oscillator(t).with("euler", 0.01).trust(30)
	near(t, "Euler's horizon", trust.Horizon, 5.5, 0.8)
	says(t, trust.Verdict, "to go further")
}

func TestChaosOnlyPutsOffTheHorizon(t *testing.T) {
	coarse, fine, adaptive := lorenz(t).trust(50), lorenz(t).with("rk4", 0.0025).trust(50), lorenz(t).with("dopri5", 0.1).trust(50)
	// An error 4⁴ times smaller takes ln(256)/0.906 longer to grow.
	near(t, "the time gained", fine.Horizon-coarse.Horizon, 6.1, 3)
	for _, trust := range []*study.Trust{coarse, fine, adaptive} {
		says(t, trust.Verdict, "Trust no digits")
		says(t, trust.Verdict, "chaos")
	}
}

func TestAnAnswerNearZeroHasNoDigits(t *testing.T) {
	says(t, oscillator(t).trust(math.Pi/2).Verdict, "zero to within")
	says(t, falling(t, 9.8).stoppedAtZero().trust(10).Verdict, "no significant digits")
	says(t, particle(t, 0, 0, func(_, x, _ float64) float64 { return -x }).trust(1), "never changes")
	// A small answer that is right keeps its digits.
	if trust := newSubject(t, func(_ float64, y, dydt []float64) { dydt[0] = -y[0] }, 1).trust(50); trust.Digits != 8 {
		t.Error(trust.Verdict)
	}
}

func TestNoiseAboutZeroDoesNotPart(t *testing.T) {
	s := oscillator(t).with("implicit_midpoint", 0.01)
	spec := s.spec(5, nil)
	spec.Measure = func() (study.Reading, error) {
		return study.Number(math.Hypot(s.State.Values()[0], s.State.Values()[1]) - 1), nil
	}
	trust, err := study.Check(t.Context(), s.Model, spec)
	must(t, err)
	says(t, trust.Verdict, "zero to within")
	says(t, trust.Verdict, "never part")
}

func TestRunsThatAgreeWrongly(t *testing.T) {
	for name, s := range map[string]*subject{
		"a force in step with every frame": newSubject(t, func(t float64, _, dydt []float64) {
			dydt[0] = math.Cos(16 * math.Pi * t)
		}, 1).with("rk4", 1),
		"an oscillation damped away": particle(t, 2, 0, func(_, x, _ float64) float64 {
			return -1e4 * (x - 1)
		}).with("backward_euler", 0.5),
		"a hook that ignores dt": oscillator(t).damped(func(float64) float64 { return 1 - 1e-7 }),
	} {
		if trust := s.trust(5); trust.Digits != 0 {
			t.Errorf("%s: %s", name, trust.Verdict)
		}
	}
}

func TestTrustInRunsThatFail(t *testing.T) {
	says(t, stiff(t, 1e6).with("euler", 0.01).trust(2).Verdict, "where a tighter run goes on")
	trust := newSubject(t, func(_ float64, y, dydt []float64) { dydt[0] = y[0] * y[0] }, 1).trust(2)
	says(t, trust.Verdict, "the solution itself may end there")
	near(t, "the horizon", trust.Horizon, 1, 0.05)
}

func TestTrustCannotRefineAStepThatAHookSets(t *testing.T) {
	s := oscillator(t)
	s.On(engine.PreprocessFrame, func() error { return s.SetDT(0.1) })
	_, err := study.Check(t.Context(), s.Model, s.spec(2, nil))
	says(t, err, "a callback sets dt")
}

func TestFastGrowthAloneIsNotChaos(t *testing.T) {
	growth := newSubject(t, func(_ float64, y, dydt []float64) { dydt[0] = y[0] }, 1).with("euler", 0.01)
	comet := newSubject(t, func(_ float64, y, dydt []float64) {
		cube := math.Pow(math.Hypot(y[0], y[1]), 3)
		dydt[0], dydt[1], dydt[2], dydt[3] = y[2], y[3], -y[0]/cube, -y[1]/cube
	}, 1, 0, 0, 0.3).with("midpoint", 0.005)
	says(t, growth.trust(20).Verdict, "to go further")
	says(t, comet.trust(3).Verdict, "to go further")
}

// bouncing drops a ball that lands at t = 1, the end of a frame, and measures its velocity.
func bouncing(t *testing.T) *subject {
	s := newSubject(t, func(_ float64, y, dydt []float64) { dydt[0], dydt[1] = -9.8, y[0] }, 0, 4.9)
	_, err := s.When(func() (float64, error) { return s.State.Values()[1], nil },
		func() error { return s.State.Set(0, -0.8*s.State.Values()[0]) }, -1)
	must(t, err)
	return s
}

func TestAJumpOnTheEndOfAFrameIsNoError(t *testing.T) {
	for _, dt := range []float64{0.1, 0.01, 0.002} {
		if trust := bouncing(t).with("rk4", dt).trust(4); trust.Digits < 11 || !math.IsNaN(trust.Horizon) {
			t.Error(trust.Verdict)
		}
	}
	says(t, bouncing(t).with("euler", 0.01).trust(4), "The measure jumps")
	s := oscillator(t).with("euler", 1.5)
	c, err := study.Compare(t.Context(), s.Model, s.spec(20, math.Cos))
	must(t, err)
	if strings.Contains(c.String(), "jumps") {
		t.Error(c)
	}
}

func TestAPulseOrATransientThatIsMissedStillCounts(t *testing.T) {
	curve := func(values ...float64) (c study.Curve) {
		for i, value := range values {
			c.Times, c.Values = append(c.Times, float64(i)), append(c.Values, study.Number(value).Value)
		}
		return c
	}
	near(t, "a pulse", curve(0, 0, 0).GapTo(curve(0, 1, 0)).Largest(), 1, 0)
	near(t, "a transient", curve(0, 0.875, 1).GapTo(curve(0, 1, 1)).Largest(), 0.125, 0)
	near(t, "a late jump", curve(0, 0, 0, 1).GapTo(curve(0, 1, 1, 1)).Largest(), 1, 0)
}

func TestErrorsAsLargeAsTheMotionAreNotBlamedOnIt(t *testing.T) {
	s := oscillator(t)
	c, err := study.Converge(t.Context(), s.Model, s.spec(60, math.Cos), []float64{0.08, 0.06, 0.045, 0.034}, methods("backward_euler")...)
	must(t, err)
	says(t, c.Series[0].Verdict, "try smaller steps")
}

func TestAFewDigitsAreWrittenPlainly(t *testing.T) {
	says(t, falling(t, 0).with("euler", 0.1).trust(5).Verdict, "the measure is -100,")
}
