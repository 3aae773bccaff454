package quadrature

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var inf = math.Inf(1)

type function = func(x float64) float64

func integrate(t *testing.T, f function, a, b float64) (Result, error) {
	return Integrate(func(x float64) (float64, error) {
		if !(min(a, b) < x && x < max(a, b)) {
			t.Fatalf("called at %g, for the range from %g to %g", x, a, b)
		}
		return f(x), nil
	}, a, b, true)
}

func check(t *testing.T, name string, f function, a, b, want float64) {
	t.Helper()
	got, err := integrate(t, f, a, b)
	if err != nil || !(math.Abs(got.Value-want) <= 1e-10*math.Abs(want)) {
		t.Errorf("%s: got %.15g, want %.15g; %v", name, got.Value, want, err)
	}
}

func power(p float64) function { return func(x float64) float64 { return math.Pow(x, p) } }

func gaussian(middle, width float64) function {
	return func(x float64) float64 { return math.Exp(-(x-middle)*(x-middle)/(width*width)) / (width * math.SqrtPi) }
}

func sinc(x float64) float64 { return math.Sin(x) / x }

func TestKnownIntegrals(t *testing.T) {
	const pi, hOverKT = math.Pi, 8e-15
	for name, c := range map[string]struct {
		f          function
		a, b, want float64
	}{
		"backwards":              {math.Sin, pi, 0, -2},
		"many periods":           {func(x float64) float64 { return math.Pow(math.Sin(x), 2) }, 0, 2000 * pi, 1000 * pi},
		"logarithm":              {math.Log, 0, 1, -1},
		"strong singularity":     {power(-0.99), 0, 1, 100},
		"log and root":           {func(x float64) float64 { return math.Log(1-x) / math.Sqrt(1-x) }, 0, 1, -4},
		"both ends":              {func(x float64) float64 { return 1 / math.Sqrt(1-x*x) }, -1, 1, pi},
		"beta":                   {func(x float64) float64 { return math.Pow(x-2, -0.75) * math.Pow(3-x, -0.25) }, 2, 3, pi * math.Sqrt2},
		"singular at zero":       {func(x float64) float64 { return 1 / math.Sqrt(math.Abs(x)) }, -1, 4, 6},
		"log inside":             {func(x float64) float64 { return math.Log(math.Abs(x - 0.3)) }, 0, 1, 0.3*math.Log(0.3) + 0.7*math.Log(0.7) - 1},
		"nearly singular":        {func(x float64) float64 { return 1 / math.Sqrt(x+1e-12) }, 0, 1, 2*math.Sqrt(1+1e-12) - 2e-6},
		"slow tail":              {power(-1.01), 1, inf, 100},
		"from an atom":           {power(-2), 5e-11, inf, 2e10},
		"from an orbit":          {power(-2), -inf, -1.5e11, 1 / 1.5e11},
		"many decades":           {power(-1), 1e-30, 1e30, 60 * math.Ln10},
		"Lorentzian":             {func(x float64) float64 { return 1 / (1 + x*x) }, -inf, inf, pi},
		"gamma":                  {func(x float64) float64 { return math.Exp(-x) / math.Sqrt(x) }, 0, inf, math.SqrtPi},
		"Planck":                 {func(x float64) float64 { return x * x * x / (math.Exp(hOverKT*x) - 1) }, 0, inf, math.Pow(pi/hOverKT, 4) / 15},
		"Planck, wavelengths":    {func(x float64) float64 { return math.Pow(x, -5) / (math.Exp(1e-6/x) - 1) }, 0, inf, math.Pow(pi*1e6, 4) / 15},
		"Debye, overflowing":     {func(x float64) float64 { return math.Pow(x*x/(math.Exp(x)-1), 2) * math.Exp(x) }, 0, inf, 4 * math.Pow(pi, 4) / 15},
		"cancellation":           {func(x float64) float64 { return (1 - math.Cos(x)) / (x * x) }, 0, 0.01, 0.005 - 1e-6/72 + 1e-10/3600},
		"noise in the tail":      {func(x float64) float64 { return 1 - math.Tanh(-x) }, -30, 0, math.Ln2},
		"tiny Gaussian":          {gaussian(0, 1e-15), -inf, inf, 1},
		"huge Gaussian":          {gaussian(0, 1e20), -inf, inf, 1},
		"wide limits":            {gaussian(0, 1), -1e9, 1e6, 1},
		"distant Gaussian":       {gaussian(300, 1), -inf, inf, 1},
		"two Gaussians":          {func(x float64) float64 { return gaussian(0, 1)(x) + gaussian(200, 1)(x) }, -inf, inf, 2},
		"Dirichlet":              {sinc, 0, inf, pi / 2},
		"single slit":            {func(x float64) float64 { return sinc(x) * sinc(x) }, -inf, inf, pi},
		"cosine transform":       {func(x float64) float64 { return math.Cos(x) / (1 + x*x) }, -inf, inf, pi / math.E},
		"Fresnel":                {func(x float64) float64 { return math.Sin(x) / math.Sqrt(x) }, 0, inf, math.Sqrt(pi / 2)},
		"narrow range":           {power(1), 1, 1 + 0x1p-50, 0x1p-50},
		"Bose gas":               {func(x float64) float64 { return math.Sqrt(x) / (math.Exp(x) - 1) }, 0, inf, 2.612375348685488 * math.SqrtPi / 2},
		"Cornu spiral":           {func(x float64) float64 { return math.Sin(x * x) }, 0, inf, math.Sqrt(pi / 8)},
		"1e300 for infinity":     {gaussian(0, 1), -1e300, 1e300, 1},
		"lone peak":              {gaussian(1e4, 1), 0, inf, 1},
		"lone pulse":             {func(x float64) float64 { return max(0, math.Copysign(1, 0.001-math.Abs(x-0.305))) }, 0, 1, 0.002},
		"two scales":             {func(x float64) float64 { return math.Exp(-x) + 1e9*math.Exp(-1e9*x) }, 0, inf, 2},
		"cancellation to a pole": {func(x float64) float64 { return (math.Exp(x) - 1 - x) / (x * x) }, 0, 1, 0.5996203229953586},
		"zero":                   {func(float64) float64 { return 0 }, -inf, 3, 0},
	} {
		check(t, name, c.f, c.a, c.b, c.want)
	}
}

func TestPendulumPeriods(t *testing.T) {
	for degrees := 2.0; degrees < 180; degrees += 3 {
		amplitude := degrees * math.Pi / 180
		arithmetic, geometric := 1.0, math.Cos(amplitude/2)
		for range 10 {
			arithmetic, geometric = (arithmetic+geometric)/2, math.Sqrt(arithmetic*geometric)
		}
		got, err := integrate(t, func(x float64) float64 { return 1 / math.Sqrt(2*(math.Cos(x)-math.Cos(amplitude))) }, 0, amplitude)
		if want := math.Pi / 2 / arithmetic; err != nil || math.Abs(got.Value/want-1) > 1e-9 {
			t.Errorf("%g°: got %.15g, want %.15g; %v", degrees, got.Value, want, err)
		}
	}
}

func TestFeaturesAtRandomPlaces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		c := 0.001 + 0.998*random.Float64()
		check(t, "a step", func(x float64) float64 { return 1.5 + math.Copysign(0.5, x-c) }, 0, 1, 2-c)
		check(t, "a kink", func(x float64) float64 { return math.Abs(x - c) }, 0, 1, (c*c+(1-c)*(1-c))/2)
		check(t, "a cusp", func(x float64) float64 { return math.Sqrt(max(c-x, 0)) }, 0, 1, c*math.Sqrt(c)*2/3)
		check(t, "a peak", gaussian(c, 1e-3), -0.1, 1.1, 1)
		check(t, "a resonance", func(x float64) float64 { return 1e-5 / ((x-c)*(x-c) + 1e-10) }, 0, 1, math.Atan(c*1e5)+math.Atan((1-c)*1e5))
		check(t, "a power", power(-c), 0, 1, 1/(1-c))
		check(t, "a cut tail", func(x float64) float64 { return max(0, math.Copysign(1/(x*x), 1e4/c-x)) }, 1, inf, 1-c/1e4)
		for _, p := range []float64{-1, -2} {
			if got, err := integrate(t, func(x float64) float64 { return math.Pow(x-c, p) }, 0, 1); err == nil {
				t.Errorf("a pole of order %g at %v gave %g", -p, c, got.Value)
			}
		}
	}
}

func TestWhatCannotBeFoundIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		f    function
		a, b float64
		want string
	}{
		"1/x at zero":      {power(-1), 0, 1, "diverges towards 0"},
		"1/x to infinity":  {power(-1), 1, inf, "diverges towards inf"},
		"1/x across zero":  {power(-1), -1, 1, "diverges towards 0"},
		"strong pole":      {power(-1.5), 0, 1, "diverges"},
		"pole at one":      {func(x float64) float64 { return 1 / (1 - x) }, 0, 1, "diverges towards 1"},
		"weak pole at one": {func(x float64) float64 { return math.Pow(1-x, -1.001) }, 0, 1, "diverges towards 1"},
		"tangent":          {math.Tan, 0, 2, "1.5707963"},
		"constant":         {power(0), 0, inf, "diverges"},
		"odd":              {power(1), -inf, inf, "diverges"},
		"exponential":      {math.Exp, 0, inf, "diverges"},
		"sine":             {math.Sin, 0, inf, "did not converge"},
		"whole periods":    {func(x float64) float64 { return math.Cos(2 * math.Pi * x) }, 0, inf, "converge"},
		"log log":          {func(x float64) float64 { return 1 / (x * math.Log(x)) }, 2, inf, "diverges"},
		"too slow":         {func(x float64) float64 { return 1 / (x * math.Pow(math.Log(x), 2)) }, 2, inf, "converge"},
		"late divergence":  {func(x float64) float64 { return 1/(x*x) + 1e-9/math.Sqrt(x) }, 1, inf, "diverges"},
		"late pole":        {func(x float64) float64 { return 1/(x*x) + 1/math.Abs(x-1e5)/x }, 1, inf, "converge"},
		"rectified sinc":   {func(x float64) float64 { return sinc(x) * math.Sin(x) }, 0, inf, "converge"},
		"outside a domain": {func(x float64) float64 { return math.Sqrt(1 - x*x) }, 0, 1.001, "nan at 1.0"},
	} {
		if got, err := integrate(t, c.f, c.a, c.b); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %g and %v, want %q", name, got.Value, err, c.want)
		}
	}
}

func TestASingularityJustPastALimitIsNotTakenForOneAtIt(t *testing.T) {
	for gap := 1e-4; gap > 1e-13; gap /= 10 {
		b := 1 - gap
		got, err := integrate(t, func(x float64) float64 { return 1 / math.Sqrt(1-x) }, 0, b)
		if want := 2 - 2*math.Sqrt(1-b); err != nil || math.Abs(got.Value-want) > acceptable {
			t.Errorf("%g short: got %.15g, want %.15g; %v", gap, got.Value, want, err)
		}
	}
}

func TestANarrowPulseOnABackgroundIsFound(t *testing.T) {
	const width = 2e-4
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		at := 0.002 + 0.996*random.Float64()
		pulse := func(x float64) float64 { return math.Exp(x) + math.Exp(-(x-at)*(x-at)/(2*width*width)) }
		check(t, "a Gaussian", pulse, 0, 1, math.E-1+width*math.Sqrt(2*math.Pi))
	}
}
