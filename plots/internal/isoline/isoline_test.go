package isoline

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/simsh/simsh/plots/internal/geom"
)

func sampled(side int, fn func(x, y float64) float64) [][]float64 {
	rows := make([][]float64, side)
	for j := range rows {
		for i := range side {
			rows[j] = append(rows[j], fn(float64(i), float64(j)))
		}
	}
	return rows
}

func mustTrace(t testing.TB, rows [][]float64, level float64) [][]geom.Point {
	t.Helper()
	lines, err := Lines(rows, level)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestLinesHaveTheTrueLength(t *testing.T) {
	radius := func(x, y float64) float64 { return math.Hypot(x-20, y-20) }
	holed := func(x, y float64) float64 {
		if x == 20 && y == 20 {
			return math.NaN()
		}
		return x
	}
	for _, c := range []struct {
		name              string
		fn                func(x, y float64) float64
		level             float64
		lines             int
		length, tolerance float64
	}{
		{"a circle", radius, 15, 1, 30 * math.Pi, 0.05},
		{"a tiny circle", func(x, y float64) float64 { return 1e-200 * radius(x, y) }, 15e-200, 1, 30 * math.Pi, 0.05},
		{"a circle about a pole", func(x, y float64) float64 { return 1 / (radius(x, y) + 1e-250) }, 1. / 15, 1, 30 * math.Pi, 0.1},
		{"a ramp, through nodes", func(x, _ float64) float64 { return x }, 10, 1, 40, 1e-5},
		{"a saddle, at its own height", func(x, y float64) float64 { return (x - 20) * (y - 20) }, 0, 2, 80, 1e-3},
		{"a hole", holed, 20.5, 2, 38, 1e-5},
		{"a border at the level", func(x, y float64) float64 { return (x - 20) * x * (40 - x) * y * (40 - y) }, 0, 1, 40, 1e-3},
		{"flat data", func(_, _ float64) float64 { return 1 }, 1, 0, 0, 0},
		{"a plateau at the top", func(x, _ float64) float64 { return min(x, 10) }, 10, 1, 40, 1e-5},
		{"a plateau at the bottom", func(x, _ float64) float64 { return max(x, 10) }, 10, 1, 40, 1e-5},
	} {
		lines := mustTrace(t, sampled(41, c.fn), c.level)
		if length := geom.TotalLength(lines); len(lines) != c.lines || math.Abs(length-c.length) > c.tolerance {
			t.Errorf("%s: %d lines of length %g, want %d of %g", c.name, len(lines), length, c.lines, c.length)
		}
	}
}

// Few distinct values make ties and saddles everywhere.
func TestEachCrossedEdgeIsCrossedOnce(t *testing.T) {
	const side = 11
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		spike := []float64{2, 1e9, 1e200}[trial%3]
		rows := sampled(side, func(x, y float64) float64 {
			if min(x, y) <= 1 || max(x, y) >= side-2 {
				return 1 // so that every line is closed
			}
			if random.IntN(20) == 0 {
				return math.Copysign(spike, random.NormFloat64())
			}
			return float64(random.IntN(3) - 1)
		})
		lines := mustTrace(t, rows, 0)
		crossings := 0
		for _, line := range lines {
			for _, p := range line[1:] {
				if p.X == math.Floor(p.X) || p.Y == math.Floor(p.Y) {
					crossings++
				}
			}
			if first, last := line[0], line[len(line)-1]; first != last {
				t.Fatalf("trial %d: a line from %v ends at %v", trial, first, last)
			}
		}
		if want := len(crossingSteps(rows, func(value float64) bool { return value >= 0 })); crossings != want {
			t.Fatalf("trial %d: %d crossings, want %d", trial, crossings, want)
		}
		if !reflect.DeepEqual(lines, mustTrace(t, rows, 0)) {
			t.Fatalf("trial %d: the lines differ the second time", trial)
		}
	}
}

func BenchmarkLines(b *testing.B) {
	rows := sampled(512, func(x, y float64) float64 { return math.Sin(x/40) * math.Cos(y/30) })
	for b.Loop() {
		mustTrace(b, rows, 0.3)
	}
}
