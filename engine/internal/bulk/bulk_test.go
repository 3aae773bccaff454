package bulk

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/internal/parallel"
)

func TestEachLengthMatchesThePlainLoop(t *testing.T) {
	const stride, a, b = 3, 0.3, -1.7
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 5*Chunk; n++ {
		u := make([]float64, n+2*stride)
		for i := range u {
			u[i] = random.NormFloat64()
		}
		if low, high := Range(u[:n]); low != slices.Min(u[:n]) || high != slices.Max(u[:n]) {
			t.Errorf("the range of %v is not %v to %v", u[:n], low, high)
		}
		sums, differences := slices.Clone(u[:n]), make([]float64, n)
		AddScaled(sums, sums, a, u[1:])
		Difference(differences, u, stride, a, b)
		for i := range n {
			here := u[i+stride]
			if sums[i] != u[i]+float64(a*u[i+1]) || differences[i] != float64(a*(u[i]-here))+float64(b*(u[i+2*stride]-here)) {
				t.Errorf("entry %d of %d has the sum %v and the difference %v", i, n, sums[i], differences[i])
			}
		}
	}
}

func TestFirstNotFinite(t *testing.T) {
	for _, fill := range []float64{1, math.MaxFloat64} { // whose sum overflows
		values := slices.Repeat([]float64{fill}, 2*Chunk+3)
		if got := FirstNotFinite(values); got != -1 {
			t.Errorf("found %d among copies of %v", got, fill)
		}
		for i := range values {
			values[i] = [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[i%3]
			if got := FirstNotFinite(values); got != i {
				t.Errorf("found %d, want %d", got, i)
			}
			values[i] = fill
		}
	}
}

// pool runs the blocks backwards, as a second thread does.
type pool struct{ parallel.Pool }

func (pool) ParallelFor(blocks int, task parallel.Task) {
	for i := range blocks {
		task.Do(0, blocks-1-i)
	}
}

func TestSharedLoopsMatchThePlainOnes(t *testing.T) {
	shared, x := Shared{Pool: pool{}}, make([]float64, 5*block+3)
	for i := range x {
		x[i] = float64(i) * math.Sin(float64(i))
	}
	got, want := make([]float64, len(x)), make([]float64, len(x))
	shared.AddScaled(got, x, 0.3, x)
	AddScaled(want, x, 0.3, x)
	if !slices.Equal(got, want) {
		t.Error("the sums differ")
	}
	if low, high := shared.Range(x); low != slices.Min(x) || high != slices.Max(x) {
		t.Errorf("the range is not %v to %v", low, high)
	}
	for _, i := range []int{-1, len(x) - 1, 2*block + 5, 0} {
		if i >= 0 {
			x[i] = math.NaN()
		}
		if got := shared.FirstNotFinite(x); got != i {
			t.Errorf("found %d, want %d", got, i)
		}
	}
}
