package plots

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFlatDataOnALatticeGiveLevelBars(t *testing.T) {
	for name, c := range map[string]struct {
		points int
		value  func(point, repeat float64) float64
	}{
		"even numbers":  {25, func(k, _ float64) float64 { return 2 * k }},
		"odd numbers":   {24, func(k, _ float64) float64 { return 2*k - 23 }},
		"1 to 100":      {100, func(k, _ float64) float64 { return k + 1 }},
		"1 to 1000":     {1000, func(k, _ float64) float64 { return k + 1 }},
		"a die":         {6, func(k, _ float64) float64 { return k + 1 }},
		"round-off":     {30, func(k, r float64) float64 { return (0.1*k + 7.3*r) - 7.3*r }},
		"offset thirds": {42, func(k, _ float64) float64 { return 1e6 + math.Pi + k/3 }},
		"charges":       {12, func(k, _ float64) float64 { return 1.602e-19 * k }},
		"printed volts": {60, func(k, _ float64) float64 { return math.Round((k+500)*5/1023*1000) / 1000 }},
		"single floats": {48, func(k, _ float64) float64 { return float64(float32(20 + 0.07*k)) }},
	} {
		for _, repeats := range []int{3, 20, 200} {
			var values []float64
			for i := range c.points * repeats {
				values = append(values, c.value(float64(i%c.points), float64(i/c.points)))
			}
			h := newHistogram(values, Binning{})
			if slices.Min(h.heights) != slices.Max(h.heights) || len(h.heights) < 4 || h.outside > 0 {
				t.Errorf("%s, %d of each: got %v in %v", name, repeats, h.heights, h.edges)
			}
		}
	}
}

func TestLogBinsOfWholeNumbersGiveTheirDensity(t *testing.T) {
	h := newHistogram(spaced(1, 1000, 1000, false), Binning{Log: true, Density: true})
	for _, height := range h.heights {
		if math.Abs(height-0.001) > 1e-12 {
			t.Fatalf("got %v in %v", h.heights, h.edges)
		}
	}
}

func TestDefaultBinsHoldEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		values, step := make([]float64, 2+random.IntN(60)), math.Pow(10, -3*random.Float64())
		for i := range values {
			values[i] = step * math.Round(random.ExpFloat64()/step+1)
		}
		h := newHistogram(values, Binning{Log: random.IntN(2) == 0})
		if h.outside > 0 || !slices.IsSorted(h.edges) {
			t.Fatalf("%v: %d outside %v", values, h.outside, h.edges)
		}
	}
}

func TestContinuousDataKeepRoundEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{10, 100, 10000} {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.Float64()
		}
		if h := newHistogram(values, Binning{}); !slices.Contains(h.edges, 0.6) {
			t.Errorf("%d values: got %v", n, h.edges)
		}
	}
}
