package equation

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// spring is x″ = −k x beside a clock, with the variables out of a split method's order.
func spring(t testing.TB, method *integrate.Method, k *float64) *ODE {
	ode, err := NewODE(func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1], dydt[2] = 1, -*k*y[2], y[1]
		return nil
	}, Variable{"clock", 0}, Variable{"v", 1}, Variable{"x", 0})
	must(t, err)
	must(t, ode.SetVelocities(Pair{Position: 2, Velocity: 1}))
	must(t, ode.SetIntegrator(method))
	return ode
}

func TestAChangeOfLawCutsTheStep(t *testing.T) {
	for _, method := range integrate.Methods() {
		for _, when := range []float64{0.105, 0.1} {
			k := 0.0
			ode := spring(t, method, &k)
			must(t, ode.State.Set(2, -when)) // so that x = 0, where k counts for nothing, at the very moment
			_, err := ode.At(when, func() error { k = 4; return nil })
			must(t, err)
			must(t, ode.Run(t.Context(), 0.11))
			// Left uncut, the step would end with v = 1 exactly. Euler sees no force at x = 0 in any case.
			want, got := math.Cos(2*(0.11-when)), ode.State.Values()
			if tolerance := (1 - want) / 100; method.Order > 1 && !(math.Abs(got[1]-want) < tolerance) || math.Abs(got[0]-0.11) > 1e-15 {
				t.Errorf("%s, changed at %g: got %v, want v = %v", method.Name, when, got, want)
			}
		}
	}
}

func TestAChangeThatShowsOnlyLaterInTheStepIsFound(t *testing.T) {
	gain := 0.0
	ode, err := NewODE(func(t float64, _, dydt []float64) error {
		dydt[0] = gain * (t - 0.5)
		return nil
	}, Variable{})
	must(t, err)
	must(t, ode.SetDT(1))
	_, err = ode.At(0.5, func() error { gain = 8; return nil })
	must(t, err)
	must(t, ode.Step(t.Context(), 1))
	if got := ode.State.Values()[0]; math.Abs(got-1) > 1e-15 {
		t.Errorf("got %g, want 1", got)
	}
}

func TestResetAndSplitRunsGiveTheSameBits(t *testing.T) {
	for _, method := range integrate.Methods() {
		k := 30.0
		ode := spring(t, method, &k)
		must(t, ode.SetDT(0.125))
		must(t, ode.Run(t.Context(), 2))
		want := slices.Clone(ode.State.Values())
		must(t, ode.Reset(t.Context()))
		for range 4 {
			must(t, ode.Run(t.Context(), 0.5))
		}
		if got := ode.State.Values(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", method.Name, got, want)
		}
	}
}

func TestABlowUpNamesItsSourceAndKeepsTheLastGoodState(t *testing.T) {
	for _, method := range integrate.Methods() {
		for name, rate := range map[string]func(float64) float64{
			"infinite": func(q float64) float64 { return q * q },
			"NaN":      func(q float64) float64 { return 1 + 0*math.Sqrt(1.5-q) },
		} {
			ode, err := NewODE(func(_ float64, y, dydt []float64) error {
				dydt[0], dydt[1], dydt[2] = y[1], 1e-9*y[2], rate(y[2])
				return nil
			}, Variable{"x", 1}, Variable{"v", 1}, Variable{"charge", 1})
			must(t, err)
			must(t, ode.SetVelocities(Pair{0, 1}))
			must(t, ode.SetIntegrator(method))
			var blowUp *engine.BlowUp
			err = ode.Run(t.Context(), 5)
			if !errors.As(err, &blowUp) || !strings.Contains(err.Error(), "charge") ||
				blowUp.Integrator != method.Name || blowUp.Time != ode.Time() || numeric.FirstNotFinite(ode.State.Values()) >= 0 {
				t.Errorf("%s, %s: got %v, at t = %g in the state %v", method.Name, name, err, ode.Time(), ode.State.Values())
			}
		}
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	k := 1.0
	ode := spring(t, integrate.Dopri5(), &k)
	allocations := func(frames int) float64 {
		return testing.AllocsPerRun(30, func() { must(t, ode.Step(t.Context(), frames)) })
	}
	if few, many := allocations(1), allocations(100); many > few {
		t.Errorf("%g allocations for one frame, and %g for a hundred", few, many)
	}
}

func TestABlowUpBlamesTheEquationOrTheStep(t *testing.T) {
	const undecided = "either the solution really grows"
	decay := func(_, v float64) float64 { return -1000 * v }
	stiffSpring := func(x, _ float64) float64 { return -1000 * x }
	pole := func(_, v float64) float64 { return v * v } // v = 1/(1 − t)
	for name, test := range map[string]struct {
		method       *integrate.Method // nil for the default settings
		dt           float64
		acceleration func(x, v float64) float64
		kick         float64 // the velocity that a timer sets, or 0
		want         string
	}{
		"fast decay":     {integrate.RK4(), 0.01, decay, 0, "dt = 0.01 is too long, as stable_dt() is 0.002785"},
		"stiff spring":   {integrate.Verlet(), 0.1, stiffSpring, 0, "stable_dt() is 0.06325"}, // 2/ω
		"Euler's spiral": {integrate.Euler(), 0.1, stiffSpring, 0, "euler makes its oscillation grow at any dt"},
		"pole":           {integrate.RK4(), 0.01, pole, 0, "ends near t = 1, where the rate of v goes to infinity"},
		"default pole":   {nil, 0, pole, 0, "ends near t = 1, where the rate of v goes to infinity"},
		"default decay":  {nil, 0, decay, 0, "the default dt = 0.01 is too long"},
		"wrong sign":     {integrate.RK4(), 0.01, func(_, v float64) float64 { return 10 * v }, 0, "v passes 1e+150 at t = 34.5"},
		"singular start": {integrate.Dopri5(), 0.01, func(x, _ float64) float64 { return 1 / (x - 1) }, 0, "rate of v is infinite in the starting state"},
		// From its start this equation comes to rest, so a reference run would wrongly blame the step.
		"kicked to a pole": {integrate.RK4(), 0.01, func(_, v float64) float64 { return v * (v - 2) }, 3, undecided},
	} {
		ode, err := NewODE(func(_ float64, y, dydt []float64) error {
			dydt[0], dydt[1] = y[1], test.acceleration(y[0], y[1])
			return nil
		}, Variable{"x", 1}, Variable{"v", 1})
		must(t, err)
		must(t, ode.SetVelocities(Pair{0, 1}))
		if test.method != nil {
			must(t, ode.SetIntegrator(test.method))
			must(t, ode.SetDT(test.dt))
		}
		if test.kick != 0 {
			_, err = ode.At(1, func() error { return ode.State.Set(1, test.kick) })
			must(t, err)
		}
		if err := ode.Run(t.Context(), 1000); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
