package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"gravity", "radius", "print", "x", "dt", "rk4", "mass", "pass", "euler", "vx0", "sim", "can", "radau5"}
	for typed, want := range map[string]string{
		"gravty": "gravity", "raduis": "radius", "PRINT": "print", "pritn": "print", "X": "x", "RK4": "rk4",
		"rk5": "", "rk45": "", "mass2": "", "vy0": "", "sum": "", "tan": "", "smi": "sim", "radau": "radau5",
		"bass": "mass", "y": "", "dx": "", "banana": "", "": "", "euler": "",
	} {
		for range 2 {
			if got, ok := Nearest(typed, names); got != want || ok != (want != "") {
				t.Errorf("Nearest(%q) = %q, %v; want %q", typed, got, ok, want)
			}
			slices.Reverse(names)
		}
	}
}
