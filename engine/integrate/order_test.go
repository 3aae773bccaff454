package integrate

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// solved is a problem with a closed form.
type solved struct {
	Problem
	exact func(t float64) []float64
}

// pendulum swings up to the top, x″ = −sin x, along x = 2 arcsin(tanh t). It starts at t = 0.3 on that path.
func pendulum() solved {
	return solved{Problem{Pairs: 1, VelocityFree: true, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[1], -math.Sin(y[0])
		return nil
	}}, func(t float64) []float64 { return []float64{2 * math.Asin(math.Tanh(t+0.3)), 2 / math.Cosh(t+0.3)} }}
}

// skydiver falls against quadratic drag, v′ = 1 − v², and quadratures the work of the drag.
func skydiver() solved {
	return solved{Problem{Pairs: 1, Quadratures: 1, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1], dydt[2] = y[1], 1-y[1]*y[1], y[1]*y[1]*y[1]
		return nil
	}}, func(t float64) []float64 {
		x, v := math.Log(math.Cosh(t)), math.Tanh(t)
		return []float64{x, v, x - v*v/2}
	}}
}

// cyclotron circles in a magnetic field.
func cyclotron() solved {
	return solved{Problem{Pairs: 2, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1], dydt[2], dydt[3] = y[2], y[3], -y[3], y[2]
		return nil
	}}, func(t float64) []float64 { return []float64{math.Cos(t), math.Sin(t), -math.Sin(t), math.Cos(t)} }}
}

// driven is x″ = −x − 3 sin 2t, beside an unpaired variable u′ = u cos t.
func driven() solved {
	return solved{Problem{Pairs: 1, Rate: func(t float64, y, dydt []float64) error {
		dydt[0], dydt[1], dydt[2] = y[1], -y[0]-3*math.Sin(2*t), y[2]*math.Cos(t)
		return nil
	}}, func(t float64) []float64 { return []float64{math.Sin(2 * t), 2 * math.Cos(2*t), math.Exp(math.Sin(t))} }}
}

func distance(a, b []float64) (largest float64) {
	for i := range a {
		largest = max(largest, math.Abs(a[i]-b[i]))
	}
	return largest
}

// march steps from y at time 0 to the end, by at most h, and calls visit after each step.
func march(s *Stepper, p *Problem, y []float64, h, end float64, visit func(t, taken float64)) error {
	for t := 0.0; end-t > 1e-12*end; {
		step := func() (float64, error) { return s.Continue(t, min(h, end-t)) }
		if t == 0 {
			step = func() (float64, error) { return s.Step(p, t, y, min(h, end)) }
		}
		taken, err := step()
		if err != nil {
			return err
		}
		if visit != nil {
			visit(t, taken)
		}
		t += taken
	}
	return nil
}

func solve(t testing.TB, method *Method, p Problem, y []float64, h, end float64) []float64 {
	t.Helper()
	s := NewStepper(method)
	if err := march(s, &p, y, h, end, nil); err != nil {
		t.Fatalf("%s: %v", method.Name, err)
	}
	return s.End()
}

// errorsOf is the largest error at the ends of steps, and inside them.
func errorsOf(t *testing.T, s *Stepper, p solved, h, end float64) (atEnds, inside float64) {
	t.Helper()
	y := p.exact(0)
	err := march(s, &p.Problem, y, h, end, func(from, taken float64) {
		atEnds = max(atEnds, distance(s.End(), p.exact(from+taken)))
		curve, err := s.Curve()
		if err != nil {
			t.Fatal(err)
		}
		for _, theta := range []float64{0.15, 0.4, 0.6, 0.85} {
			curve.At(theta, y)
			inside = max(inside, distance(y, p.exact(from+theta*taken)))
		}
		curve.At(1, y)
		if !(distance(y, s.End()) < 1e-13) {
			t.Fatalf("the curve ends at %v, and the step at %v", y, s.End())
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return atEnds, inside
}

// orders compares steps of 1/32 and 1/64 up to t = 2. An adaptive method is held to those steps by a hint that is
// too long and a tolerance that nothing fails.
func orders(t *testing.T, method *Method, p solved) (atEnds, inside float64) {
	p.RTol, p.ATol = 0, 1e-5
	var errors [2][2]float64
	steps := []float64{1.0 / 32, 1.0 / 64}
	if method.Order > 5 { // those would leave only round-off
		steps = []float64{1.0 / 4, 1.0 / 8}
	}
	for i, h := range steps {
		s := NewStepper(method)
		s.Hint = 1
		errors[i][0], errors[i][1] = errorsOf(t, s, p, h, 2)
	}
	return math.Log2(errors[0][0] / errors[1][0]), math.Log2(errors[0][1] / errors[1][1])
}

func TestMeasuredOrdersAreThoseClaimedAndThoseInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/performance.md")
	if err != nil {
		t.Error(err)
	}
	for _, method := range Methods() {
		row := fmt.Sprintf("| `%s` | %d |", method.Name, method.Order)
		curveOrder, worstCurve := method.Order, math.Inf(1)
		if method.Name == "radau5" {
			curveOrder = 4
		}
		slack := max(0.25, float64(method.Order)/20) // dop853 is measured with long steps
		for i, p := range []solved{pendulum(), skydiver(), cyclotron(), driven()} {
			atEnds, inside := orders(t, method, p)
			if !(math.Abs(atEnds-float64(method.Order)) < slack && inside > float64(curveOrder)-slack) {
				t.Errorf("%s on problem %d has order %.2f, and its curve %.2f", method.Name, i, atEnds, inside)
			}
			row, worstCurve = row+fmt.Sprintf(" %.1f |", atEnds), min(worstCurve, inside)
		}
		row += fmt.Sprintf(" %.1f |", worstCurve)
		if !strings.Contains(string(manual), row) {
			t.Errorf("the manual lacks the row\n%s", row)
		}
	}
}

func TestTableauOrderIsFoundAndMet(t *testing.T) {
	root3 := math.Sqrt(3)
	for _, test := range []struct {
		name     string
		tableau  Tableau
		order    int
		implicit bool
	}{
		{"Euler", Tableau{A: [][]float64{{}}, B: []float64{1}}, 1, false},
		{"Ralston", Tableau{A: [][]float64{{0, 0}, {2.0 / 3, 0}}, B: []float64{0.25, 0.75}, C: []float64{0, 2.0 / 3}}, 2, false},
		{"Kutta", Tableau{A: [][]float64{{}, {0.5}, {-1, 2}}, B: []float64{1.0 / 6, 2.0 / 3, 1.0 / 6}}, 3, false},
		{"Simpson's weights on poor stages", Tableau{A: [][]float64{{}, {0.5}, {1}}, B: []float64{1.0 / 6, 2.0 / 3, 1.0 / 6}}, 2, false},
		{"Dormand-Prince", dopri5Tableau(t), 5, false},
		{"trapezium", Tableau{A: [][]float64{{}, {0.5, 0.5}}, B: []float64{0.5, 0.5}}, 2, true},
		{"Gauss", Tableau{A: [][]float64{{0.25, 0.25 - root3/6}, {0.25 + root3/6, 0.25}}, B: []float64{0.5, 0.5}}, 4, true},
		{"Radau", newRadau5().(*radau5).Tableau, 5, true},
	} {
		method, err := FromTableau(test.name, test.tableau)
		if err != nil {
			t.Fatal(err)
		}
		measured, _ := orders(t, method, skydiver())
		if method.Order != test.order || method.Implicit != test.implicit || !(math.Abs(measured-float64(test.order)) < 0.25) {
			t.Errorf("%s has order %d, measured %.2f, implicit %v", test.name, method.Order, measured, method.Implicit)
		}
	}
}

// dopri5Tableau reads the coefficients off one step, in which stage j has the j-th unit vector as its slope.
func dopri5Tableau(t *testing.T) (tableau Tableau) {
	const stages = 7
	problem := Problem{ATol: 1e9, Rate: func(time float64, y, dydt []float64) error {
		clear(dydt)
		dydt[len(tableau.A)] = 1
		tableau.A, tableau.C = append(tableau.A, slices.Clone(y)), append(tableau.C, time)
		return nil
	}}
	stepper := NewStepper(Dopri5())
	stepper.Hint = 1
	if _, err := stepper.Step(&problem, 0, make([]float64, stages), 1); err != nil {
		t.Fatal(err)
	}
	tableau.B = stepper.End()
	return tableau
}

func TestRoughPowerIsCloseEnough(t *testing.T) {
	for x := 1e-300; x < 1e300; x *= 1.37 {
		for _, p := range []float64{-0.2, -0.25} {
			if got, want := roughPower(x, p), math.Pow(x, p); math.Abs(got/want-1) > 0.01 {
				t.Fatalf("%g^%g is %g, not %g", x, p, want, got)
			}
		}
	}
	if grow, shrink := roughPower(0, -0.2), roughPower(math.Inf(1), -0.2); grow < mostGrowth || shrink > mostShrinking {
		t.Errorf("no error gives a factor of %g, and an infinite one %g", grow, shrink)
	}
}

func TestFaultyTableausAreRefused(t *testing.T) {
	halves := []float64{0.5, 0.5}
	for want, tableau := range map[string]Tableau{
		"and has 0":            {},
		"a must have a row":    {A: [][]float64{{1}}, B: halves},
		"c must have a time":   {A: [][]float64{{}, {1}}, B: halves, C: []float64{0}},
		"row 2 of a has 3":     {A: [][]float64{{}, {1, 0, 0}}, B: halves},
		"sum to 1, not 0.9999": {A: [][]float64{{}, {1}}, B: []float64{0.3333, 0.6666}},
		"c[2] is 0.5":          {A: [][]float64{{}, {1}}, B: halves, C: []float64{0, 0.5}},
		"finite":               {A: [][]float64{{}, {math.NaN()}}, B: halves},
	} {
		if _, err := FromTableau("mine", tableau); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCurvesAboveFirstOrderAreExactUnderAConstantForce(t *testing.T) {
	throw := solved{Problem{Pairs: 1, RTol: 1e-9, ATol: 1e-9, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[1], -10
		return nil
	}}, func(t float64) []float64 { return []float64{7*t - 5*t*t, 7 - 10*t} }}
	for _, method := range Methods() {
		if _, inside := errorsOf(t, NewStepper(method), throw, 0.5, 2); method.Order > 1 && !(inside < 1e-12) {
			t.Errorf("%s is off by %g", method.Name, inside)
		}
	}
}

// A step of a symplectic method keeps area in the phase plane: its Jacobian has determinant 1.
func TestSymplecticMethodsKeepArea(t *testing.T) {
	symplectic := []string{"semi_implicit_euler", "verlet", "leapfrog", "yoshida4", "implicit_midpoint"}
	for _, method := range Methods() {
		if method.Adaptive {
			continue
		}
		const h, d = 0.5, 1e-5
		slope := func(dx, dv float64) (float64, float64) {
			a := solve(t, method, pendulum().Problem, []float64{1 + dx, 0.5 + dv}, h, h)
			b := solve(t, method, pendulum().Problem, []float64{1 - dx, 0.5 - dv}, h, h)
			return (a[0] - b[0]) / (2 * d), (a[1] - b[1]) / (2 * d)
		}
		xx, vx := slope(d, 0)
		xv, vv := slope(0, d)
		if off := math.Abs(xx*vv - xv*vx - 1); (off < 1e-9) != slices.Contains(symplectic, method.Name) {
			t.Errorf("%s changes area by %g", method.Name, off)
		}
	}
}

func TestSymmetricMethodsKeepTheSpeedInAMagneticField(t *testing.T) {
	for _, method := range []*Method{Yoshida4(), ImplicitMidpoint()} {
		y := solve(t, method, cyclotron().Problem, cyclotron().exact(0), 0.2, 200)
		if off := math.Hypot(y[2], y[3]) - 1; !(math.Abs(off) < 1e-12) {
			t.Errorf("%s changes the speed by %g", method.Name, off)
		}
	}
}

func TestVelocityFreeChangesResultsOnlyByRoundOff(t *testing.T) {
	for _, method := range Methods() {
		p := pendulum().Problem
		p.RTol, p.ATol = 1e-8, 1e-8
		want := solve(t, method, p, []float64{1, 0}, 0.1, 2)
		p.VelocityFree = false
		got := solve(t, method, p, []float64{1, 0}, 0.1, 2)
		// With the promise, Verlet adds its two half kicks one at a time.
		tolerance := map[string]float64{"verlet": 1e-14}[method.Name]
		if !(math.Hypot(got[0]-want[0], got[1]-want[1]) <= tolerance) {
			t.Errorf("%s gives %v, and %v with the promise", method.Name, got, want)
		}
	}
}

func TestQuadraturesChangeNoResult(t *testing.T) {
	for _, method := range Methods() {
		p := pendulum().Problem
		p.RTol, p.ATol = 1e-8, 1e-8
		want := solve(t, method, p, []float64{1, 0}, 0.1, 2)
		rate := p.Rate
		p.Quadratures = 1
		p.Rate = func(t float64, y, dydt []float64) error {
			dydt[2] = 1e9 * math.Sin(1000*y[0])
			return rate(t, y, dydt)
		}
		if got := solve(t, method, p, []float64{1, 0, 0}, 0.1, 2); !slices.Equal(got[:2], want) {
			t.Errorf("%s gives %v, and %v without", method.Name, got, want)
		}
	}
}

func TestSteadyStepsAllocateNothing(t *testing.T) {
	for _, method := range Methods() {
		p, y, s := skydiver().Problem, []float64{0, 0.5, 0}, NewStepper(method)
		p.RTol, p.ATol = 1e-9, 1e-9
		if allocations := testing.AllocsPerRun(30, func() {
			_, _ = s.Step(&p, 0, y, 0.1)
			_, _ = s.Curve()
		}); allocations > 0 {
			t.Errorf("%s allocates %g times a step", method.Name, allocations)
		}
	}
}
