package analysis

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func unevenSamples(random *rand.Rand, n int, f func(float64) float64) (s Series) {
	for i := range n {
		x := (float64(i) + 0.8*random.Float64()) / float64(n)
		s.X, s.Y = append(s.X, x), append(s.Y, f(x))
	}
	return s
}

func TestDerivativeIsExactForParabolas(t *testing.T) {
	s := unevenSamples(rand.New(rand.NewPCG(1, 1)), 9, func(x float64) float64 { return 3*x*x - x + 2 })
	slopes, err := s.Derivative()
	for i, x := range s.X {
		if err != nil || math.Abs(slopes[i]-(6*x-1)) > 1e-13 {
			t.Fatalf("at %g: got %v and %v", x, slopes, err)
		}
	}
}

func TestSplineIsExactForCubics(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	cubic := func(x float64) float64 { return ((2*x-3)*x+1)*x + 5 }
	for _, n := range []int{4, 5, 6, 100_000} {
		s := unevenSamples(random, n, cubic)
		curve, err := s.Interpolate(true)
		if err != nil {
			t.Fatal(err)
		}
		for range 50 {
			x := s.X[0] + random.Float64()*(s.X[n-1]-s.X[0])
			if y, err := curve.At(x); err != nil || math.Abs(y-cubic(x)) > 1e-13 {
				t.Fatalf("%d points, at %g: got %v and %v, want %v", n, x, y, err, cubic(x))
			}
		}
	}
}

func TestFourierAgreesWithItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, size := range [][2]int{{1, 1}, {1, 2}, {1, 7}, {1, 60}, {1, 97}, {1, 101}, {1, 129}, {1, 257}, {1, 206}, {4, 6}, {103, 3}, {5, 1}} {
		rows, columns := size[0], size[1]
		re, im := make([]float64, rows*columns), make([]float64, rows*columns)
		for i := range re {
			re[i], im[i] = random.NormFloat64(), random.NormFloat64()
		}
		gotRe, gotIm, _ := Fourier(re, im, rows, false)
		for k := range re {
			var want complex128
			for j := range re {
				turns := float64(j/columns*(k/columns)%rows)/float64(rows) + float64(j*k%columns)/float64(columns)
				want += complex(re[j], im[j]) * cmplx.Rect(1, -2*math.Pi*turns)
			}
			if cmplx.Abs(complex(gotRe[k], gotIm[k])-want) > 1e-12 {
				t.Fatalf("%v, entry %d: got %g%+gi, want %g", size, k, gotRe[k], gotIm[k], want)
			}
		}
		backRe, backIm, _ := Fourier(gotRe, gotIm, rows, true)
		if !floats.EqualApprox(backRe, re, 1e-13) || !floats.EqualApprox(backIm, im, 1e-13) {
			t.Errorf("%v: the inverse does not undo the transform", size)
		}
	}
}

func BenchmarkFourier(b *testing.B) {
	for _, n := range []int{1 << 20, 97 * 97 * 97, 1_000_003} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			re := make([]float64, n)
			for b.Loop() {
				_, _, _ = Fourier(re, nil, 1, false)
			}
		})
	}
}
