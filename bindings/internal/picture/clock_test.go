package picture

import "testing"

func TestClockText(t *testing.T) {
	for _, c := range []struct {
		time, tick float64
		want       string
	}{
		{0, 0, "t = 0 s"}, {0.05, 0, "t = 50 ms"}, {3e7, 0, "t = 3e7 s"}, {1, 0.04, "t = 1.00 s"}, {0.5, 0.125, "t = 0.50 s"},
		{0, 2e-7, "t = 0.0 µs"}, {3.5, 3.5, "t = 3.5 s"}, {7200, 3600, "t = 7200 s"}, {3e7, 1.5e5, "t = 3.000e7 s"},
	} {
		if got := clockText(c.time, c.tick, true); got != c.want {
			t.Errorf("%g in ticks of %g is %q; want %q", c.time, c.tick, got, c.want)
		}
	}
}
