package matrix

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func build(rows, columns int, entry func(i, j int) float64) *mat.Dense {
	a := mat.NewDense(rows, columns, nil)
	a.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, a)
	return a
}

// banded is a tridiagonal matrix.
func banded(n int, below, above float64, diagonal func(i int) float64) *mat.Dense {
	return build(n, n, func(i, j int) float64 {
		switch j - i {
		case -1:
			return below
		case 0:
			return diagonal(i)
		case 1:
			return above
		}
		return 0
	})
}

func constant(x float64) func(int) float64 { return func(int) float64 { return x } }

func hilbert(n int) *mat.Dense {
	return build(n, n, func(i, j int) float64 { return 1 / float64(i+j+1) })
}

func ring(n int) *mat.Dense {
	a := banded(n, -1, -1, constant(2))
	a.Set(0, n-1, -1)
	a.Set(n-1, 0, -1)
	return a
}

func gaussian(random *rand.Rand, rows, columns int) *mat.Dense {
	return build(rows, columns, func(int, int) float64 { return random.NormFloat64() })
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func solve(a, b *mat.Dense) (*mat.Dense, string, error) {
	f, err := Factor(a)
	if err != nil {
		return nil, "", err
	}
	return f.Solve(b)
}

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v within %g", name, got, want, tolerance)
	}
}

func TestSolveIgnoresUnits(t *testing.T) {
	a := mat.NewDense(2, 2, []float64{1e-30, 2e-10, 3e20, 4e40})
	x, doubt, err := solve(a, mat.NewDense(2, 1, []float64{3e-30, 7e20}))
	if err != nil || doubt != "" {
		t.Fatal(doubt, err)
	}
	near(t, "x", x.At(0, 0), 1, 1e-14)
	near(t, "y", x.At(1, 0), 1e-20, 1e-34)
}

func TestSolveSurvivesGrowthInElimination(t *testing.T) {
	const n = 80
	a := build(n, n, func(i, j int) float64 {
		if j == i || j == n-1 {
			return 1
		}
		return -float64(min(max(i-j, 0), 1))
	})
	want := gaussian(rand.New(rand.NewPCG(1, 2)), n, 1)
	if x, _, err := solve(a, product(a, want)); err != nil || !mat.EqualApprox(x, want, 1e-12) {
		t.Errorf("the solution is wrong, or %v", err)
	}
	det, _, _ := Det(a)
	near(t, "det", det/math.Ldexp(1, n-1), 1, 1e-12)
}

func TestIllConditioningIsReported(t *testing.T) {
	for n := 2; n < 20; n++ {
		inverse, doubt, err := Inverse(hilbert(n))
		if err == nil && doubt == "" {
			near(t, "the corner of the inverse", inverse.At(0, 0)/float64(n*n), 1, warningThreshold)
		}
		if n <= 7 && (err != nil || doubt != "") || n >= 13 && !errors.Is(err, ErrSingular) {
			t.Errorf("n = %d: the doubt is %q and the error %v", n, doubt, err)
		}
	}
}

func TestMatricesOfLowRankAreSingular(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 2000 {
		n := 2 + random.IntN(12)
		rows := n + trial%2*random.IntN(300)
		a := product(gaussian(random, rows, n-1), gaussian(random, n-1, n))
		if _, doubt, err := solve(a, gaussian(random, rows, 1)); !errors.Is(err, ErrSingular) {
			t.Errorf("trial %d, %d × %d: the doubt is %q and the error %v", trial, rows, n, doubt, err)
		}
	}
}

// solved checks that A·v = λ·M·v for unit vectors, which for a symmetric A alone must be orthogonal.
func solved(t *testing.T, a, m *mat.Dense) *Eigen {
	t.Helper()
	e, err := Eigenproblem(a, m)
	if err != nil {
		t.Fatal(err)
	}
	re, im, err := e.Vectors()
	if err != nil {
		t.Fatal(err)
	}
	n := len(e.Real)
	identity := banded(n, 0, 0, constant(1))
	if m == nil && isSymmetric(a) && !mat.EqualApprox(product(re.T(), re), identity, 1e-11) {
		t.Error("the vectors are not orthonormal")
	}
	if m == nil {
		m = identity
	}
	imaginary := e.Imaginary
	if im == nil {
		im, imaginary = mat.NewDense(n, n, nil), make([]float64, n)
	}
	aRe, aIm, mRe, mIm := product(a, re), product(a, im), product(m, re), product(m, im)
	normA, normM := mat.Norm(a, 1), mat.Norm(m, 1)
	for k := range n {
		value := complex(e.Real[k], imaginary[k])
		near(t, "length", math.Hypot(mat.Norm(re.ColView(k), 2), mat.Norm(im.ColView(k), 2)), 1, 1e-13)
		for i := range n {
			residual := complex(aRe.At(i, k), aIm.At(i, k)) - value*complex(mRe.At(i, k), mIm.At(i, k))
			if !(cmplx.Abs(residual) <= 1e-12*(normA+cmplx.Abs(value)*normM)) {
				t.Fatalf("vector %d of %d has the residual %g", k, n, cmplx.Abs(residual))
			}
		}
	}
	if !slices.IsSorted(e.Real) {
		t.Error("the values are out of order")
	}
	return e
}

func TestEigenvectorsOfHardMatrices(t *testing.T) {
	glued := banded(210, 1, 1, func(i int) float64 { return math.Abs(float64(i%21 - 10)) })
	for i := 21; i < 210; i += 21 {
		glued.Set(i, i-1, 1e-12)
		glued.Set(i-1, i, 1e-12)
	}
	for name, a := range map[string]*mat.Dense{
		"one entry":        mat.NewDense(1, 1, []float64{-3}),
		"zero":             mat.NewDense(4, 4, nil),
		"identity":         banded(5, 0, 0, constant(1)),
		"no diagonal":      banded(51, 1, 1, constant(0)),
		"tiny":             banded(40, -1e-200, -1e-200, constant(2e-200)),
		"weak coupling":    banded(60, 1e-15, 1e-15, constant(1)),
		"glued Wilkinson":  glued,
		"ring":             ring(200),
		"ones":             build(100, 100, func(int, int) float64 { return 1 }),
		"Hilbert":          hilbert(60),
		"many equal wells": banded(300, -1, -1, func(i int) float64 { return 2 + 50*float64(i/15%2) }),
		"drift":            banded(200, 1, 3, constant(-4)),
		"Jordan block":     banded(3, 0, 1, constant(2)),
	} {
		t.Run(name, func(t *testing.T) { solved(t, a, nil) })
	}
}

func TestRandomEigenproblems(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		n := 1 + random.IntN(12)
		g, h := gaussian(random, n, n), gaussian(random, 2*n, n)
		symmetric := build(n, n, func(i, j int) float64 { return math.Round(g.At(i, j) + g.At(j, i)) })
		masses := banded(n, 0, 0, func(int) float64 { return 0.1 + random.Float64() })
		chain := banded(n, random.Float64(), random.Float64(), func(int) float64 { return float64(random.IntN(3)) })
		for _, a := range []*mat.Dense{g, symmetric, chain} {
			for _, m := range []*mat.Dense{nil, masses, product(h.T(), h), gaussian(random, n, n)} {
				solved(t, a, m)
			}
		}
	}
}

func TestEigenvaluesAgainstClosedForms(t *testing.T) {
	const n = 100
	drift := solved(t, banded(n, 1, 9, constant(0)), nil)
	walled := solved(t, banded(n+40, -1, -1, func(i int) float64 {
		if i < 20 || i >= n+20 {
			return 1e25
		}
		return 2
	}), nil)
	for k := range n {
		cos := math.Cos(math.Pi * float64(k+1) / (n + 1))
		near(t, "with drift", drift.Real[k], -6*cos, 1e-13)
		near(t, "between high walls", walled.Real[k], 2-2*cos, 1e-14)
	}
}

func TestZeroModesAreNotNegative(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for n := 3; n < 40; n++ {
		free := banded(n, -1, -1, func(i int) float64 { return float64(min(i, 1) + min(n-1-i, 1)) })
		masses := banded(n, 0, 0, func(int) float64 { return 0.1 + random.Float64() })
		for _, a := range []*mat.Dense{free, ring(n)} {
			near(t, "the square root of the zero mode", math.Sqrt(solved(t, a, masses).Real[0]), 0, 2e-7)
		}
	}
}

func TestDoubtsAboutEigenvalues(t *testing.T) {
	walled := ring(20)
	walled.Set(5, 5, 1e20)
	nearlyJordan := mat.NewDense(3, 3, []float64{0, 1, 0, 0, 0, 1, -1, -3, -3})
	for name, c := range map[string]struct {
		a, m    *mat.Dense
		doubted bool
	}{
		"a wall in a ring": {walled, nil, true},
		"a triple root":    {nearlyJordan, nil, true},
		"a nearly null M":  {ring(10), hilbert(10), true},
		"an atom, in SI":   {mat.NewDense(2, 2, []float64{0, 1, -1e30, 0}), nil, false},
	} {
		if e, err := Eigenproblem(c.a, c.m); err != nil || (e.Warning != "") != c.doubted {
			t.Errorf("%s: got %+v and %v", name, e, err)
		}
	}
}

func BenchmarkEigen(b *testing.B) {
	for name, a := range map[string]*mat.Dense{
		"tridiagonal 2000": banded(2000, -1, -1, constant(2)),
		"symmetric 1000":   ring(1000),
		"general 300":      gaussian(rand.New(rand.NewPCG(1, 1)), 300, 300),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e, err := Eigenproblem(a, nil)
				if err == nil {
					_, _, err = e.Vectors()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
