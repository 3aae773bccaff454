package integrate

import (
	"math"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/internal/numeric"
)

func robertson() Problem {
	return Problem{RTol: 1e-9, ATol: 1e-20, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[2] = -0.04*y[0]+1e4*y[1]*y[2], 3e7*y[1]*y[1]
		dydt[1] = -dydt[0] - dydt[2]
		return nil
	}}
}

// The values at t = 10¹¹ are the reference solution of ROBER in the Test Set for IVP Solvers.
func TestRobertsonsReactions(t *testing.T) {
	p, s, steps := robertson(), NewStepper(Radau5()), 0
	err := march(s, &p, []float64{1, 0, 0}, 1e11, 1e11, func(_, _ float64) { steps++ })
	if err != nil || steps > 1e4 { // an explicit method needs 10¹⁴
		t.Errorf("%d steps: %v", steps, err)
	}
	for i, want := range []float64{0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050} {
		if got := s.End()[i]; !(math.Abs(got/want-1) < 1e-8) {
			t.Errorf("y[%d] = %.12g, want %.12g", i, got, want)
		}
	}
	want := solve(t, Radau5(), p, []float64{1, 0, 0}, 40, 40)
	if got := solve(t, BackwardEuler(), p, []float64{1, 0, 0}, 0.5, 40); !(distance(got, want) < 3e-3) {
		t.Errorf("backward Euler gives %v, want %v", got, want)
	}
}

// heat is the heat equation on n points between cold ends. Its sine modes decay at known rates.
func heat(n int) Problem {
	return Problem{RTol: 1e-9, ATol: 1e-12, Rate: func(_ float64, y, dydt []float64) error {
		for i := range y {
			sum := -2 * y[i]
			if i > 0 {
				sum += y[i-1]
			}
			if i+1 < n {
				sum += y[i+1]
			}
			dydt[i] = sum * float64((n+1)*(n+1))
		}
		return nil
	}}
}

func TestHeatFlowWithANodeAndFromColdness(t *testing.T) {
	const n, h, steps = 49, 0.01, 5
	mode, spike := make([]float64, n), make([]float64, n)
	for i := range mode {
		mode[i] = math.Sin(2 * math.Pi * float64(i+1) / (n + 1)) // the middle point is zero but for round-off
	}
	spike[0] = 1
	z := h * math.Pow(2*(n+1)*math.Sin(math.Pi/(n+1)), 2)
	for _, test := range []struct {
		method            *Method
		factor, tolerance float64
	}{{BackwardEuler(), 1 / (1 + z), 1e-14}, {ImplicitMidpoint(), (1 - z/2) / (1 + z/2), 1e-14}, {Radau5(), math.Exp(-z), 1e-10}} {
		want := make([]float64, n)
		addScaled(want, want, math.Pow(test.factor, steps), mode)
		if off := distance(solve(t, test.method, heat(n), mode, h, steps*h), want); !(off < test.tolerance) {
			t.Errorf("%s is off by %g", test.method.Name, off)
		}
		// The modes are orthogonal, so the spike's share of this one decays alike.
		if off := numeric.Dot(solve(t, test.method, heat(n), spike, h, steps*h), mode) - want[0]; !(math.Abs(off) < test.tolerance) {
			t.Errorf("%s from a spike is off by %g", test.method.Name, off)
		}
	}
}

func TestUnitsChangeNoResult(t *testing.T) {
	inUnits := func(method *Method, length, speed, time float64) []float64 {
		p := Problem{RTol: 1e-9, ATol: 1e-13 * min(length, speed), Rate: func(_ float64, y, dydt []float64) error {
			x, v := y[0]/length, y[1]/speed
			dydt[0], dydt[1] = v*length/time, (5*(1-x*x)*v-x)*speed/time
			return nil
		}}
		y := solve(t, method, p, []float64{2 * length, 0}, 0.05*time, 4*time)
		return []float64{y[0] / length, y[1] / speed}
	}
	for _, method := range []*Method{BackwardEuler(), ImplicitMidpoint(), Dopri5(), Radau5()} {
		want, tolerance := inUnits(method, 1, 1, 1), 1e-13
		if method.Adaptive {
			tolerance = 1e-8
		}
		for _, units := range [][3]float64{{1e-26, 1e-26, 1e-20}, {1e30, 1e30, 1e17}, {1e-26, 1e30, 1}, {1e30, 1e-26, 1e-9}} {
			if off := distance(inUnits(method, units[0], units[1], units[2]), want); !(off < tolerance) {
				t.Errorf("%s in units of %v is off by %g", method.Name, units, off)
			}
		}
	}
}

func TestNewtonSolvesHardStepsToRoundOff(t *testing.T) {
	for name, test := range map[string]struct {
		f        func(t, y float64) float64
		start, h float64
		want     float64
	}{
		"a steep cube":                {func(_, y float64) float64 { return -1e12 * y * y * y }, 1 + 1e-3, 1e-3, 1e-3},
		"a first guess out of bounds": {func(_, y float64) float64 { return -math.Sqrt(y) }, 1.01, 10, 0.01},
		"a start from zero":           {func(t, y float64) float64 { return t - y*y }, 0, 2, (math.Sqrt(33) - 1) / 4},
		"a steep exponential":         {func(_, y float64) float64 { return -math.Exp(y) }, 30, 30, 0},
	} {
		if got := solve(t, BackwardEuler(), scalar(test.f), []float64{test.start}, test.h, test.h)[0]; !(math.Abs(got-test.want) < 1e-14) {
			t.Errorf("%s: got %.17g, want %.17g", name, got, test.want)
		}
	}
}

func TestNoiseInTheRateIsNoFailure(t *testing.T) {
	for _, method := range []*Method{BackwardEuler(), ImplicitMidpoint(), Radau5()} {
		for _, h := range []float64{0.03, 0.5, 3} {
			p := scalar(func(_, y float64) float64 { return 1 - math.Exp(y) })
			if y := solve(t, method, p, []float64{1}, h, 90)[0]; !(math.Abs(y) < 1e-14) {
				t.Errorf("%s with a step of %g ends at %g", method.Name, h, y)
			}
		}
	}
}

// y₁ = y₀ + h y₁² has no root when 4 h y₀ > 1.
func TestAnEquationWithNoSolutionFailsAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-26, 1, 1e30} {
		for _, h := range []float64{0.3, 0.5, 7} {
			p := scalar(func(_, y float64) float64 { return y * y / scale })
			_, err := NewStepper(BackwardEuler()).Step(&p, 0, []float64{scale}, h)
			wantFailure(t, err, "Newton's method")
		}
	}
}

func TestAZeroOnTheDiagonalIsPivotedAway(t *testing.T) {
	p := Problem{Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[0]+y[1], y[0]-y[1]
		return nil
	}}
	if got := solve(t, BackwardEuler(), p, []float64{1, 1}, 1, 1); !(distance(got, []float64{-3, -1}) < 1e-14) {
		t.Errorf("got %v", got)
	}
}

func TestAHugeJacobianIsRefused(t *testing.T) {
	p := heat(3000)
	if _, err := NewStepper(Radau5()).Step(&p, 0, make([]float64, 3000), 1); err == nil || !strings.Contains(err.Error(), "3000 by 3000") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkHeat(b *testing.B) {
	start := make([]float64, 200)
	start[100] = 1
	for b.Loop() {
		solve(b, Radau5(), heat(len(start)), start, 0.01, 0.1)
	}
}
