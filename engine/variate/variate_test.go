package variate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const draws = 400_000

// checkCounts is a χ² test of every count that is expected often enough, with the rest in one bin.
func checkCounts(t *testing.T, name any, draw func(*rand.PCG) float64, probability func(float64) float64) {
	t.Helper()
	const largest, minExpected = 2000, 5
	stream := rand.NewPCG(1, 2)
	seen := make([]float64, largest)
	for range draws {
		seen[int(draw(stream))]++
	}
	chi2, bins := 0.0, 0.0
	restSeen, restExpected := float64(draws), float64(draws)
	for k, count := range seen {
		expected := draws * probability(float64(k))
		if expected >= minExpected {
			chi2 += (count - expected) * (count - expected) / expected
			bins++
			restSeen -= count
			restExpected -= expected
			if count == 0 && expected > 2*minExpected {
				t.Errorf("%v never gave %d", name, k)
			}
		}
	}
	chi2 += (restSeen - restExpected) * (restSeen - restExpected) / max(restExpected, minExpected)
	if chance := (distuv.ChiSquared{K: bins}).Survival(chi2); chance < 1e-4 {
		t.Errorf("%v: χ² is %.1f in %v bins", name, chi2, bins)
	}
}

func TestPoissonHasItsProbabilities(t *testing.T) {
	for _, mean := range []float64{1e-3, 0.7, 9.99, 10, 10.5, 33.3, 1234.5} {
		checkCounts(t, mean, func(s *rand.PCG) float64 { return Poisson(s, mean) }, distuv.Poisson{Lambda: mean}.Prob)
	}
}

func TestBinomialHasItsProbabilities(t *testing.T) {
	for _, b := range []distuv.Binomial{{N: 1, P: 0.3}, {N: 19, P: 0.5}, {N: 20, P: 0.5}, {N: 40, P: 0.9}, {N: 101, P: 0.1}, {N: 1500, P: 0.73}} {
		checkCounts(t, b, func(s *rand.PCG) float64 { return Binomial(s, b.N, b.P) }, b.Prob)
	}
	for _, mean := range []float64{0.01, 3, 50} {
		checkCounts(t, mean, func(s *rand.PCG) float64 { return Binomial(s, MaxCount, mean/MaxCount) }, distuv.Poisson{Lambda: mean}.Prob)
	}
}

func TestTheLargestCountsAreNormal(t *testing.T) {
	stream := rand.NewPCG(3, 4)
	for name, standardized := range map[string]func() float64{
		"Poisson":  func() float64 { return (Poisson(stream, MaxCount) - MaxCount) / math.Sqrt(MaxCount) },
		"binomial": func() float64 { return (Binomial(stream, MaxCount, 0.3) - 0.3*MaxCount) / math.Sqrt(0.21*MaxCount) },
	} {
		values := make([]float64, draws)
		for i := range values {
			values[i] = standardized()
		}
		mean, sd := stat.MeanStdDev(values, nil)
		if kurtosis, tolerance := stat.ExKurtosis(values, nil), 4/math.Sqrt(draws); math.Abs(mean) > tolerance ||
			math.Abs(sd-1) > tolerance/math.Sqrt2 || math.Abs(kurtosis) > math.Sqrt(24)*tolerance {
			t.Errorf("%s has the mean %g, sd %g and excess kurtosis %g", name, mean, sd, kurtosis)
		}
	}
}

func TestCertainResults(t *testing.T) {
	s := rand.NewPCG(5, 6)
	for i, pair := range [][2]float64{
		{Poisson(s, 0), 0}, {Binomial(s, 0, 0.4), 0}, {Binomial(s, 50, 0), 0}, {Binomial(s, MaxCount, 1), MaxCount},
		{Uniform(s, 3, 3), 3}, {Normal(s, 2, 0), 2}, {float64(Weighted(s, []float64{0, 5e-324, 0}, 5e-324)), 1},
	} {
		if pair[0] != pair[1] {
			t.Errorf("case %d gave %v, not %v", i, pair[0], pair[1])
		}
	}
	if x := Uniform(s, -math.MaxFloat64, math.MaxFloat64); !(math.Abs(x) < math.MaxFloat64) {
		t.Errorf("the widest range gave %v", x)
	}
}

func BenchmarkCounts(b *testing.B) {
	stream := rand.NewPCG(1, 2)
	for b.Loop() {
		Binomial(stream, Poisson(stream, 400), 0.3)
	}
}
