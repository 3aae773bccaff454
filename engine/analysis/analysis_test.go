package analysis

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/table"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.17g, want %.17g within %g", what, got, want, tolerance)
	}
}

func says(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func sure[X any](f func(X) float64) func(X) (float64, error) {
	return func(x X) (float64, error) { return f(x), nil }
}

func square(x float64) float64 { return x * x }

func sampled(x []float64, f func(float64) float64) Series {
	s := Series{X: x}
	for _, x := range x {
		s.Y = append(s.Y, f(x))
	}
	return s
}

func TestRoot(t *testing.T) {
	for name, c := range map[string]struct {
		f          func(float64) float64
		a, b, want float64
		most       int
	}{
		"cosine":       {math.Cos, 0, 3, math.Pi / 2, 12},
		"backwards":    {math.Cos, 3, 0, math.Pi / 2, 12},
		"at an end":    {math.Sin, 0, 1, 0, 1},
		"triple at 0":  {func(x float64) float64 { return x * x * x }, -1, 2, 0, 40},
		"steep":        {func(x float64) float64 { return math.Cbrt(x*x - 2) }, 0, 2, math.Sqrt2, 70},
		"atomic":       {func(x float64) float64 { return x*x - 4e-52 }, 0, 1, 2e-26, 200},
		"infinite end": {math.Log, 0, 5, 1, 15},
		"vast":         {func(x float64) float64 { return math.Atan(x - 3) }, -1e308, 1.5e308, 3, 1100},
	} {
		calls := 0
		got, err := Root(sure(func(x float64) float64 { calls++; return c.f(x) }), c.a, c.b)
		near(t, name, got, c.want, 4*numeric.Epsilon*c.want)
		if err != nil || calls > c.most {
			t.Errorf("%s: %v after %d calls", name, err, calls)
		}
	}
}

func TestWhatIsNotARoot(t *testing.T) {
	for text, f := range map[string]func(float64) float64{
		"must change sign":          func(x float64) float64 { return x*x - 0.25 },
		"at 0 by going to infinity": func(x float64) float64 { return 1 / x },
		"1.570796327 by going":      func(x float64) float64 { return 1 / math.Cos(x) },
		"jumps":                     func(x float64) float64 { return math.Floor(x) - 0.5 },
		"NaN at -1":                 math.Log,
	} {
		_, err := Root(sure(f), -1, 2)
		says(t, err, text)
	}
}

func TestAJumpOrAPoleOfAnySizeIsNoRoot(t *testing.T) {
	step := func(x, size float64) float64 { return math.Copysign(size, x) }
	for name, c := range map[string]struct {
		f    func(float64) float64
		a, b float64
		text string
	}{
		"small":         {func(x float64) float64 { return x - 1 + step(x-1, 1e-11) }, 0, 3, "jumps"},
		"small, at 0":   {func(x float64) float64 { return x + step(x, 1e-20) }, -1, 3, "jumps"},
		"lopsided":      {func(x float64) float64 { return step(x-1, 1) + 0.999999 }, 0, 3, "jumps"},
		"steep ends":    {func(x float64) float64 { return math.Sinh(x-1) + step(x-1, 1) }, -100, 90, "jumps"},
		"stairs":        {func(x float64) float64 { return math.Floor(x) - 0.5 }, -1e9, 1e9, "jumps from -0.5 to 0.5 at 1 "},
		"fine stairs":   {func(x float64) float64 { return math.Floor(x*1e5)/1e5 - 0.123456 }, 0, 1, "jumps"},
		"infinite ends": {func(x float64) float64 { return step(x-1, math.Inf(1)) }, 0, 3, "jumps"},
		"faint pole":    {func(x float64) float64 { return x*x - 2 + 1e-20/(x*x-2) }, 0, 3, "pole"},
		"weak pole":     {func(x float64) float64 { return math.Sinh(x*x-2) + 1/math.Cbrt(x*x-2) }, 0, 9, "pole"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Root(sure(c.f), c.a, c.b)
			says(t, err, c.text)
		})
	}
}

func TestSteepAndNoisyRootsAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		f                     func(float64) float64
		a, b, want, tolerance float64
	}{
		"nearly a step":  {func(x float64) float64 { return math.Tanh(1e13 * (x*x - 2)) }, 0, 3, math.Sqrt2, 1e-15},
		"ninth root":     {func(x float64) float64 { return math.Cbrt(math.Cbrt(x*x - 2)) }, 0, 3, math.Sqrt2, 1e-15},
		"beside an end":  {math.Sin, math.Pi, 4, math.Pi, 1e-15},
		"tight bracket":  {math.Sin, math.Pi, math.Nextafter(math.Pi, 4), math.Pi, 1e-15},
		"cancellation":   {func(x float64) float64 { return 1 - math.Cos(x) - 2e-12 }, 0, 1, 2e-6, 1e-10},
		"large offset":   {func(x float64) float64 { return (1e7 + x) - 1e7 - 0.3 }, 0, 1, 0.3, 1e-8},
		"rounded near 0": {func(x float64) float64 { return math.Sin(math.Pi+x) + 1e-17 }, -1, 2, 0, 1e-15},
		"triple":         {func(x float64) float64 { return x*x*x - 3.3*x*x + 3.63*x - 1.331 + 1e-17 }, 0, 3, 1.1, 1e-4},
		"noise":          {func(x float64) float64 { return x - 1 + 1e-7*math.Sin(1e18*x) }, 0, 3, 1, 1e-7},
	} {
		got, err := Root(sure(c.f), c.a, c.b)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		near(t, name, got, c.want, c.tolerance)
	}
}

func TestMinimize(t *testing.T) {
	rosenbrock := func(x []float64) (sum float64) {
		for i := 1; i < len(x); i++ {
			sum += 100*square(x[i]-x[i-1]*x[i-1]) + square(1-x[i-1])
		}
		return sum
	}
	for name, c := range map[string]struct {
		f           func([]float64) float64
		guess, want []float64
	}{
		"banana":     {rosenbrock, []float64{-1.2, 1}, []float64{1, 1}},
		"six":        {rosenbrock, make([]float64, 6), []float64{1, 1, 1, 1, 1, 1}},
		"far":        {func(x []float64) float64 { return square(x[0] - 1e9) }, []float64{0}, []float64{1e9}},
		"corner":     {func(x []float64) float64 { return math.Abs(x[0] - 2) }, []float64{-7}, []float64{2}},
		"beside NaN": {func(x []float64) float64 { return x[0] * math.Log(x[0]) }, []float64{9}, []float64{1 / math.E}},
		"argon": {func(x []float64) float64 { u := math.Pow(3.4e-10/x[0], 6); return 6.6e-21 * (u*u - u) },
			[]float64{5e-10}, []float64{3.4e-10 * math.Pow(2, 1.0/6)}},
		"mixed scales": {func(x []float64) float64 { return square(x[0]/2e30-1) + square(x[1]/3e-11-1) },
			[]float64{1e30, 1e-11}, []float64{2e30, 3e-11}},
		"tiny from 0": {func(x []float64) float64 { return square(x[0] - 3e-12) }, []float64{0}, []float64{3e-12}},
		"tiny from 1": {func(x []float64) float64 { return square(x[0]/6.6e-34-1) + 1 }, []float64{1}, []float64{6.6e-34}},
		"huge from 1": {func(x []float64) float64 { return square(x[0] - 2e30) }, []float64{1}, []float64{2e30}},
		"across 0":    {func(x []float64) float64 { return square(x[0] + 1) }, []float64{1e-20}, []float64{-1}},
		"both from 1": {func(x []float64) float64 { return square(x[0]/3e-22-1) + square(x[1]/2e24-1) + 1 },
			[]float64{1, 1}, []float64{3e-22, 2e24}},
	} {
		got, err := Minimize(sure(c.f), c.guess)
		if err != nil || len(got.Flat) > 0 {
			t.Fatalf("%s: %v, flat along %v", name, err, got.Flat)
		}
		for i, want := range c.want {
			near(t, name, got.X[i], want, 1e-7*math.Abs(want))
		}
	}
}

func TestOneVariableTakesFewEvaluations(t *testing.T) {
	for name, test := range map[string]struct {
		f           func(float64) float64
		guess, want float64
		most        int
	}{
		"smooth":         {math.Cos, 2, math.Pi, 25},
		"far":            {func(x float64) float64 { return math.Cosh(x/100 - 7) }, 1, 700, 45},
		"a corner":       {func(x float64) float64 { return math.Abs(x - 0.3) }, 1, 0.3, 70},
		"beside NaN":     {func(x float64) float64 { return x * math.Log(x) }, 5, 1 / math.E, 45},
		"a level bottom": {func(x float64) float64 { return math.Pow(x-2, 4) }, 1, 2, 80},
	} {
		calls := 0
		got, err := Minimize(func(x []float64) (float64, error) { calls++; return test.f(x[0]), nil }, []float64{test.guess})
		if err != nil || math.Abs(got.X[0]/test.want-1) > 3e-8 || calls > test.most {
			t.Errorf("%s: %v, %v after %d evaluations", name, got, err, calls)
		}
	}
}

func TestMinimizeSettlesAtZero(t *testing.T) {
	got, err := Minimize(sure(func(x []float64) float64 { return x[0]*x[0] + 3*x[1]*x[1] }), []float64{1, 2})
	near(t, "the distance", floats.Norm(got.X, 2), 0, 1e-12)
	if err != nil {
		t.Error(err)
	}
}

func TestMinimizeSaysWhenThereIsNoMinimum(t *testing.T) {
	for _, f := range []func([]float64) float64{
		func(x []float64) float64 { return x[0] },
		func(x []float64) float64 { return -x[0] * x[0] },
		func(x []float64) float64 { return 1 / (1 + x[0]*x[0]) },
	} {
		_, err := Minimize(sure(f), []float64{1})
		says(t, err, "did not converge")
	}
	got, _ := Minimize(sure(func(x []float64) float64 { return 1 + x[0]*x[0] }), []float64{1, 1})
	if !slices.Equal(got.Flat, []int{1}) {
		t.Errorf("flat along %v, want the unused variable", got.Flat)
	}
	calls, broken := 0, errors.New("broken")
	_, err := Minimize(func(x []float64) (float64, error) {
		calls++
		if calls >= 5 {
			return 0, broken
		}
		return x[0] * x[0], nil
	}, []float64{1})
	if !errors.Is(err, broken) || calls != 5 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestLine(t *testing.T) {
	for _, c := range []struct{ first, step, slope float64 }{{0, 1, 2}, {1.7e9, 0.125, 3}, {0, 1e-200, 1e200}, {0, 1e200, 0}} {
		s := sampled(table.Linspace(c.first, c.first+8*c.step, 9), func(x float64) float64 { return c.slope*(x-c.first) + 1 })
		s.Y[3] = math.NaN()
		slope, intercept, err := s.Line()
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the slope", slope, c.slope, 1e-14*c.slope)
		near(t, "the intercept", intercept, 1-c.slope*c.first, 1e-14*(1+c.slope*c.first))
	}
	for text, s := range map[string]Series{
		"vertical": {[]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}},
		"length":   {[]float64{1, 2}, []float64{1}},
		"has 1":    {[]float64{1, math.NaN()}, []float64{1, 2}},
		"infinite": {[]float64{1, 2}, []float64{1, math.Inf(-1)}},
	} {
		_, _, err := s.Line()
		says(t, err, text)
	}
}

func TestPeaks(t *testing.T) {
	peaks, _ := sampled(table.Linspace(0, 20, 201), math.Cos).Peaks(0)
	if len(peaks) != 3 {
		t.Fatalf("got %v", peaks)
	}
	for i, peak := range peaks {
		near(t, "the place", peak.X, 2*math.Pi*float64(i+1), 1e-4)
		near(t, "the height", peak.Y, 1, 1e-5)
	}
	y := []float64{0, 5, 5, 5, 1, math.NaN(), 3, 2, 9, 4, 6, 6}
	peaks, _ = Series{table.Linspace(0, 11, 12), y}.Peaks(0)
	var got [][2]float64
	for _, peak := range peaks {
		got = append(got, [2]float64{float64(peak.Index), peak.Prominence})
	}
	if want := [][2]float64{{2, 4}, {6, 1}, {8, 5}}; !slices.Equal(got, want) || peaks[0].X != 2 || peaks[0].Y != 5 {
		t.Errorf("got %v, want indices and prominences %v", peaks, want)
	}
}

func TestTiedTopsAreOnePeak(t *testing.T) {
	hump := []float64{0, 40, 100, 98, 100, 97, 100, 40}
	y := slices.Concat(hump, hump, []float64{0})
	peaks, _ := Series{table.Linspace(0, 16, 17), y}.Peaks(50)
	if want := []Peak{{4, 4, 100, 100}, {12, 12, 100, 100}}; !slices.Equal(peaks, want) {
		t.Errorf("got %v, want %v", peaks, want)
	}
	peaks, _ = Series{table.Linspace(0, 7, 8), hump}.Peaks(0)
	if len(peaks) != 3 || peaks[0].Prominence != 60 || peaks[1].Prominence != 2 || peaks[2].Prominence != 3 {
		t.Errorf("got %v, want the prominences 60, 2 and 3", peaks)
	}
}

func TestPeaksAtRepeatedAndFallingX(t *testing.T) {
	y := []float64{0, 1, 3, 2, 0, 4, 0}
	for _, c := range []struct{ x, want []float64 }{
		{[]float64{0, 1, 1, 2, 3, 4, 5}, []float64{1, 4}},
		{[]float64{0, 0, 0, 0, 1, 1, 1}, []float64{0, 1}},
		{[]float64{9, 8, 8, 7, 6, 5, 4}, []float64{8, 5}},
	} {
		peaks, err := Series{c.x, y}.Peaks(0)
		if want := []Peak{{2, c.want[0], 3, 3}, {5, c.want[1], 4, 4}}; !slices.Equal(peaks, want) {
			t.Errorf("at %v: got %v (%v), want %v", c.x, peaks, err, want)
		}
	}
	_, err := Series{y, table.Linspace(0, 6, 7)}.Peaks(0)
	says(t, err, "x[3] is 3 and x[4] is 2")
}

func TestUnwrap(t *testing.T) {
	got := Unwrap([]float64{350, 10, math.NaN(), 170, 350, 20, 340, 1070}, 360)
	if want := []float64{350, 370, math.NaN(), 530, 710, 740, 700, 710}; !floats.Same(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
