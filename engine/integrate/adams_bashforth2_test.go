package integrate

import (
	"math"
	"testing"
)

func TestAdamsBashforthKeepsItsOrderOnUnevenSteps(t *testing.T) {
	errorAt := func(h float64) float64 {
		p, s := driven(), NewStepper(AdamsBashforth2())
		time, y, steps := 0.0, p.exact(0), 0
		evaluations, rate := 0, p.Rate
		p.Rate = func(t float64, y, dydt []float64) error {
			evaluations++
			return rate(t, y, dydt)
		}
		for ; steps < int(3/h); steps++ {
			taken, err := s.Resume(&p.Problem, time, y, h*[]float64{1, 0.2, 0.8}[steps%3])
			if err != nil {
				t.Fatal(err)
			}
			time, y = time+taken, s.End()
		}
		if evaluations != steps+1 {
			t.Errorf("%d steps took %d evaluations", steps, evaluations)
		}
		return distance(y, p.exact(time))
	}
	if order := math.Log2(errorAt(1.0/128) / errorAt(1.0/256)); math.Abs(order-2) > 0.05 {
		t.Errorf("the order is %.2f", order)
	}
}
