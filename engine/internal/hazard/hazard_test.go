package hazard

import (
	"errors"
	"math"
	"testing"
)

// reach crosses panels until the integral has a value, or the time is 10.
func reach(rate Rate, value float64) (float64, error) {
	for t := 0.0; t < 10; {
		p, err := Next(rate, t, 1, 10)
		if err != nil {
			return t, err
		}
		if at := p.TimeOf(value); at <= p.End {
			return at, nil
		}
		value -= p.Integral(p.End)
		t = p.End
	}
	return math.Inf(1), nil
}

func TestTimesMatchClosedForms(t *testing.T) {
	for name, c := range map[string]struct {
		rate        func(float64) float64
		value, want float64
	}{
		"growth": {math.Exp, 20, math.Log(21)},
		"root":   {math.Sqrt, 18, 9},
		"wave":   {func(t float64) float64 { return 1 + math.Cos(40*t) }, 3 + math.Sin(120)/40, 3},
		"kink":   {func(t float64) float64 { return math.Abs(t - 1.3) }, 1.3 * 1.3, 2.6},
		"stairs": {func(t float64) float64 { return math.Floor(t / 0.7) }, 0.7 + 1.4 + 0.3, 2.2},
	} {
		got, err := reach(func(t float64) (float64, error) { return c.rate(t), nil }, c.value)
		if err != nil || !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%s: got %v and %v, want %v", name, got, err, c.want)
		}
	}
}

func TestAnErrorComesAtItsOwnTime(t *testing.T) {
	failure := errors.New("negative")
	falling := func(t float64) (float64, error) {
		if t > 2.5 {
			return 0, failure
		}
		return 2.5 - t, nil
	}
	if at, err := reach(falling, 3); err != nil || math.Abs(at-2) > 1e-12 {
		t.Errorf("the event before the error is at %v, with %v", at, err)
	}
	if at, err := reach(falling, 4); !errors.Is(err, failure) || math.Abs(at-2.5) > 1e-12 {
		t.Errorf("the error is at %v, and is %v", at, err)
	}
}
