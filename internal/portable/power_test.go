package portable

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactPower is x^(quarters/4), rounded once.
func exactPower(x float64, quarters int) float64 {
	const bits = 400
	root, power := big.NewFloat(x).SetPrec(bits), big.NewFloat(1).SetPrec(bits)
	root.Sqrt(root.Sqrt(root))
	if quarters < 0 {
		root.Quo(power, root)
	}
	for n := max(quarters, -quarters); n > 0; n /= 2 {
		if n%2 == 1 {
			power.Mul(power, root)
		}
		root.Mul(root, root)
	}
	rounded, _ := power.Float64()
	return rounded
}

func TestPowIsWithinOneRounding(t *testing.T) {
	const trials = 3000
	r := rand.New(rand.NewPCG(1, 2))
	inexact := 0
	for range trials {
		reach := math.Pow(10, 9*r.Float64())
		quarters := int(reach * r.NormFloat64())
		x := math.Exp((2*r.Float64() - 1) * 600 / reach)
		if r.IntN(4) == 0 {
			x = 100 * r.Float64()
			quarters = 2*r.IntN(33) - 32
		}
		got, want := Pow(x, float64(quarters)/4), exactPower(x, quarters)
		if got != want {
			inexact++
		}
		if math.Nextafter(got, want) != want {
			t.Errorf("%v^(%d/4) = %v, want %v", x, quarters, got, want)
		}
	}
	if inexact > trials/50 {
		t.Errorf("%d of %d are not the nearest float", inexact, trials)
	}
}

func TestPowAtTheEdges(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range [][3]float64{
		{0, 0, 1}, {0, -1, inf}, {nan, 0, 1}, {7, 0, 1}, {-1, 1e300, 1}, {-1, 7, -1}, {-8, 1. / 3, nan}, {-10, 5, -1e5},
		{2, 1023, 0x1p1023}, {2, 1024, inf}, {2, -1074, 0x1p-1074}, {2, -1e300, 0},
		{3, 1e308, inf}, {0x1p-1074, 0.25, math.Sqrt2 * 0x1p-269}, {3, 33, 5559060566555523},
	} {
		if got := Pow(c[0], c[1]); got != c[2] && (!math.IsNaN(got) || !math.IsNaN(c[2])) {
			t.Errorf("%v^%v = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestLogOfAWholePowerIsWhole(t *testing.T) {
	for n := -300; n <= 300; n++ {
		for _, base := range []float64{2, 3, 10} {
			if got := LogBase(Pow(base, float64(n)), base); got != float64(n) {
				t.Errorf("the logarithm of %v^%d is %v", base, n, got)
			}
		}
	}
}
