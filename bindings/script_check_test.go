package bindings

import (
	"slices"
	"testing"
)

func TestChecksKeepTheirPoints(t *testing.T) {
	b := newBench(t)
	b.mustRun(`sim.check("a", true) sim.check("b", false, { points = 3 }) sim.check("c", 1, 1, 0, { points = 0.5 })`)
	want := []Check{{"a", true, 1}, {"b", false, 3}, {"c", true, 0.5}}
	if got := b.Checks(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
