package integrate

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

func adaptive() []*Method { return []*Method{Dopri5(), Radau5()} }

// scalar is the problem y′ = f(t, y) in one variable.
func scalar(f func(t, y float64) float64) Problem {
	return Problem{RTol: 1e-9, ATol: 1e-12, Rate: func(t float64, y, dydt []float64) error {
		dydt[0] = f(t, y[0])
		return nil
	}}
}

func wantFailure(t *testing.T, err error, text string) {
	t.Helper()
	if failure := (*Failure)(nil); !errors.As(err, &failure) || !strings.Contains(failure.Reason, text) {
		t.Errorf("got %v, want a Failure that says %q", err, text)
	}
}

func TestErrorFollowsTheToleranceInsideStepsToo(t *testing.T) {
	// Prothero and Robinson's equation is so stiff that any step, however long, ends on the solution.
	stiff := solved{scalar(func(t, y float64) float64 { return -1e8*(y-math.Cos(5*t)) - 5*math.Sin(5*t) }),
		func(t float64) []float64 { return []float64{math.Cos(5 * t)} }}
	for _, method := range adaptive() {
		problems := []solved{pendulum(), cyclotron(), driven()}
		if method.Implicit {
			problems = append(problems, stiff)
		}
		for i, p := range problems {
			for _, tolerance := range []float64{1e-4, 1e-7, 1e-10, 1e-13} {
				p.RTol, p.ATol = tolerance, tolerance
				// |y| reaches 2.7, so a step may err by nearly 4 tolerances, and there are many steps.
				if _, inside := errorsOf(t, NewStepper(method), p, 2, 2); !(inside < 10*tolerance) {
					t.Errorf("%s on problem %d errs by %g with a tolerance of %g", method.Name, i, inside, tolerance)
				}
			}
		}
	}
}

func TestHintIsTheOnlyMemory(t *testing.T) {
	for _, method := range adaptive() {
		p, used, fresh := driven().Problem, NewStepper(method), NewStepper(method)
		p.RTol, p.ATol = 1e-8, 1e-8
		if err := march(used, &p, []float64{3, 2, 1}, 1, 1, nil); err != nil {
			t.Fatal(err)
		}
		fresh.Hint = used.Hint
		for _, s := range []*Stepper{used, fresh} {
			if _, err := s.Step(&p, 5, []float64{1, 2, 3}, 1); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(used.End(), fresh.End()) || used.Hint != fresh.Hint {
			t.Errorf("%s: a used stepper gives %v, and a new one %v", method.Name, used.End(), fresh.End())
		}
		if _, err := used.Continue(6, 1e-13); err != nil || used.Hint != fresh.Hint {
			t.Errorf("%s: a sliver of a step took the hint from %g to %g (%v)", method.Name, fresh.Hint, used.Hint, err)
		}
	}
}

func TestNaNInATrialOnlyShortensIt(t *testing.T) {
	for _, method := range adaptive() {
		p, s := scalar(func(_, y float64) float64 { return -math.Sqrt(y) * math.Sqrt(y) }), NewStepper(method)
		s.Hint = 100
		taken, err := s.Step(&p, 0, []float64{1}, 100)
		if err != nil || !(math.Abs(s.End()[0]-math.Exp(-taken)) < 1e-9) {
			t.Errorf("%s reached %v after %g: %v", method.Name, s.End(), taken, err)
		}
	}
}

func TestStepsThatShrinkToNothingFail(t *testing.T) {
	for _, method := range adaptive() {
		for _, test := range []struct {
			f    func(t, y float64) float64
			want string
		}{
			{func(_, y float64) float64 { return y * y }, "shrank to nothing"},
			{func(_, y float64) float64 { return -math.Copysign(1, y) }, "nothing"},
			{func(t, _ float64) float64 { return math.Sqrt(-t) }, "shrank to nothing"},
			{func(_, y float64) float64 { return math.Sqrt(-y) }, "not finite"},
		} {
			p := scalar(test.f)
			wantFailure(t, march(NewStepper(method), &p, []float64{1}, 2, 2, nil), test.want)
		}
	}
}

func TestAJumpInTheRateIsCrossedAccurately(t *testing.T) {
	for _, method := range adaptive() {
		p := scalar(func(t, _ float64) float64 { return math.Floor(t / 0.7) })
		if y := solve(t, method, p, []float64{1}, 2, 2)[0]; !(math.Abs(y-2.9) < 1e-6) {
			t.Errorf("%s gives %.10g", method.Name, y)
		}
	}
}

// Kepler's orbit of eccentricity 0.9 is back at its start after 2π.
func TestAnEccentricOrbitCloses(t *testing.T) {
	p := Problem{RTol: 1e-12, ATol: 1e-12, Rate: func(_ float64, y, dydt []float64) error {
		cube := math.Pow(math.Hypot(y[0], y[1]), 3)
		dydt[0], dydt[1], dydt[2], dydt[3] = y[2], y[3], -y[0]/cube, -y[1]/cube
		return nil
	}}
	start := []float64{0.1, 0, 0, math.Sqrt(19)}
	for _, method := range adaptive() {
		if off := distance(solve(t, method, p, start, 10, 2*math.Pi), start); !(off < 1e-7) {
			t.Errorf("%s misses by %g", method.Name, off)
		}
	}
}
