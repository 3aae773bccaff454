package integrate

import (
	"math"
	"slices"
	"testing"
)

func dop853Order(t *testing.T, stages int, weights []float64, scale float64) int {
	t.Helper()
	tableau := Tableau{B: make([]float64, stages)}
	for i, weight := range weights {
		tableau.B[i] = weight / scale
	}
	for i, row := range dop853A[:stages] {
		if math.Abs(total(row)-dop853C[i]) > 1e-14 {
			t.Errorf("row %d sums to %v, not %v", i, total(row), dop853C[i])
		}
		tableau.A = append(tableau.A, slices.Clone(row))
		for j := range row {
			tableau.A[i][j] /= scale
		}
	}
	whole, err := tableau.completed()
	if err != nil {
		t.Fatal(err)
	}
	return whole.order()
}

func TestDop853MeetsTheOrderConditions(t *testing.T) {
	weights := dop853A[dop853End]
	if order := dop853Order(t, dop853End, weights, 1); order != 8 {
		t.Errorf("the step has order %d", order)
	}
	for want, difference := range map[int][]float64{5: dop853Error5, 3: dop853Error3} {
		embedded := make([]float64, dop853End)
		addScaled(embedded, weights, -1, difference)
		if order := dop853Order(t, dop853End, embedded, 1); order != want {
			t.Errorf("the embedded method of order %d has %d", want, order)
		}
	}

	// If stage j has the j-th unit vector as its slope, the curve is its own weights.
	stage := 0
	s := NewStepper(Dop853())
	s.Hint = 1
	_, err := s.Step(&Problem{ATol: 1e9, Rate: func(_ float64, _, dydt []float64) error {
		clear(dydt)
		dydt[stage] = 1
		stage++
		return nil
	}}, 0, make([]float64, dop853Stages), 1)
	curve, _ := s.Curve()
	if err != nil {
		t.Fatal(err)
	}
	for _, theta := range []float64{0.4, 0.55, 0.9} {
		weights := make([]float64, dop853Stages)
		curve.At(theta, weights)
		if order := dop853Order(t, dop853Stages, weights, theta); order != 7 {
			t.Errorf("the curve has order %d at %g", order, theta)
		}
	}
}

func TestAQuarticCurveIsKeptWithinTheTolerance(t *testing.T) {
	p, s, y := cyclotron(), NewStepper(Dop853()), make([]float64, 4)
	p.ATol, p.QuarticCurve = 1e-10, true
	worst := 0.0
	err := march(s, &p.Problem, p.exact(0), 10, 10, func(from, taken float64) {
		curve, _ := s.Curve()
		for theta := 0.0; theta <= 1; theta += 0.125 {
			curve.Quartic(&Curve{}).At(theta, y)
			worst = max(worst, distance(y, p.exact(from+theta*taken)))
		}
	})
	if err != nil || worst > 1.1*p.ATol || worst < p.ATol/10 {
		t.Errorf("the quartic is off by %g: %v", worst, err)
	}
}
