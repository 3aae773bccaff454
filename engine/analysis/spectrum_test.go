package analysis

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/simsh/simsh/engine/table"
)

func spectrumOf(t *testing.T, s Series) (frequency, power []float64) {
	t.Helper()
	spectrum, err := s.Spectrum(NoWindow)
	if err != nil || spectrum.Unresolved {
		t.Fatal(err, spectrum.Unresolved)
	}
	return spectrum.Frequency, spectrum.Power
}

// sine has the amplitude 1, and so the power ½.
func sine(n int, frequency float64, time func(i float64) float64) Series {
	times := make([]float64, n)
	for i := range times {
		times[i] = time(float64(i))
	}
	return sampled(times, func(t float64) float64 { return 10 + math.Sin(2*math.Pi*frequency*(t-times[0])+1) })
}

// nightly is the times of so many samples each day, a hundredth of a day apart.
func nightly(each float64) func(float64) float64 {
	return func(i float64) float64 { return math.Floor(i/each) + 0.01*math.Mod(i, each) + 0.002*math.Sin(i*i) }
}

func TestSpectrumIsTheDefinitionAtEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 3, 4, 15, 64, 97, 101, 202, 341, 683, 1009} {
		s := sampled(table.Linspace(0, float64(n-1)/10, n), func(float64) float64 { return 5 + random.NormFloat64() })
		frequency, power := spectrumOf(t, s)
		near(t, fmt.Sprint("the sum for ", n), floats.Sum(power), stat.PopVariance(s.Y, nil), 1e-12)
		for k := 1; 2*k < n; k++ {
			var sum complex128
			for j, y := range s.Y {
				sum += cmplx.Rect(y/float64(n), -2*math.Pi*float64(j*k%n)/float64(n))
			}
			near(t, "the power", power[k], 2*math.Pow(cmplx.Abs(sum), 2), 1e-12)
			near(t, "the frequency", frequency[k], 10*float64(k)/float64(n), 1e-12)
		}
	}
}

func TestUnevenSpectrumIsTheLeastSquaresFit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{5, 12, 90} { // the last needs several blocks
		s := sine(n, 0.7, func(float64) float64 { return 20 * random.Float64() })
		for i := range s.Y {
			s.Y[i] += random.NormFloat64()
		}
		frequency, power := spectrumOf(t, s)
		want := make([]float64, len(power))
		for k := 1; k < len(want); k++ {
			design := mat.NewDense(n, 3, nil)
			for j, time := range s.X {
				sin, cos := math.Sincos(2 * math.Pi * frequency[k] * time)
				design.SetRow(j, []float64{1, sin, cos})
			}
			var coefficients, fitted mat.VecDense
			if err := coefficients.SolveVec(design, mat.NewVecDense(n, s.Y)); err != nil {
				t.Fatal(err)
			}
			fitted.MulVec(design, &coefficients)
			want[k] = stat.PopVariance(fitted.RawVector().Data, nil)
		}
		floats.Scale(stat.PopVariance(s.Y, nil)/floats.Sum(want), want)
		near(t, fmt.Sprint("the largest error for ", n), floats.Distance(power, want, math.Inf(1)), 0, 1e-6*floats.Max(want))
	}
}

func TestSpectrumFindsTheFrequencyHoweverSampled(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, c := range map[string]struct {
		time               func(i float64) float64
		highest, tolerance float64
	}{
		"seven hours a night": {nightly(30), 45, 0.005},
		"two hours a night":   {nightly(8), 45, 0.002},
		"random, unordered":   {func(float64) float64 { return 600 * random.Float64() }, 1, 2e-4},
		"ever sparser":        {func(i float64) float64 { return i + i*i/600 }, 0.25, 1e-4},
		"jitter":              {func(i float64) float64 { return i + 0.3*random.Float64() }, 0.49, 1e-3},
		"half missing":        {func(i float64) float64 { return 2*i + float64(random.IntN(2)) }, 0.49, 1e-4},
		"each time twice":     {func(i float64) float64 { return math.Floor(i / 2) }, 0.49, 2e-3},
		"brief bursts":        {func(i float64) float64 { return math.Floor(i/4) + 1e-6*i }, 0.49, 4e-3},
		"two sessions":        {func(i float64) float64 { return i + 3000*math.Floor(i/300) }, 0.49, 4e-4},
		"clock times":         {func(i float64) float64 { return 1.7e9 + i/100 }, 49, 0.09},
	} {
		t.Run(name, func(t *testing.T) {
			for _, share := range []float64{0.031, 0.097, 0.43, 0.77, 1} {
				s := sine(600, share*c.highest, c.time)
				frequency, power := spectrumOf(t, s)
				near(t, "the peak", frequency[floats.MaxIdx(power)], share*c.highest, c.tolerance)
				near(t, "the sum", floats.Sum(power), stat.PopVariance(s.Y, nil), 1e-12)
			}
		})
	}
}

func TestAFewOddSamplesKeepThePeakInOneRow(t *testing.T) {
	for name, s := range map[string]Series{
		"a short last frame": sine(1001, 0.4, func(i float64) float64 { return min(i, 999.3) }),
		"blanks":             sine(990, 0.4, func(i float64) float64 { return i + math.Floor(i/90) }),
		"a repeated row":     sine(1001, 0.4, func(i float64) float64 { return i - math.Floor(i/700) }),
	} {
		frequency, power := spectrumOf(t, s)
		near(t, name, frequency[400], 0.4, 1e-12)
		near(t, name, power[400], 0.5, 0.01)
	}
}

func TestWhatHasNoSpectrum(t *testing.T) {
	for text, s := range map[string]Series{
		"every t is 1":             {[]float64{1, 1, 1}, []float64{1, 2, 3}},
		"is it the first argument": {[]float64{0, 1, 0, -1}, []float64{1, 2, 3, 4}},
		"gap from t = 99 to 1e+12": sine(101, 0.1, func(i float64) float64 { return max(i, 1e12*(i-99)) }),
	} {
		_, err := s.Spectrum(NoWindow)
		says(t, err, text)
	}
	_, power := spectrumOf(t, Series{[]float64{0, 1, 5}, []float64{2, 2, 2}})
	near(t, "the power of a constant", floats.Sum(power), 0, 0)

	coarse := sine(1000, 3.3, func(i float64) float64 { return i / 100 })
	for i, time := range coarse.X {
		coarse.X[i] = math.Floor(time)
	}
	if spectrum, err := coarse.Spectrum(NoWindow); err != nil || !spectrum.Unresolved {
		t.Errorf("times in whole seconds were taken to resolve 3.3 Hz (%v)", err)
	}
}

func BenchmarkSpectrum(b *testing.B) {
	for name, time := range map[string]func(float64) float64{
		"even":   func(i float64) float64 { return i },
		"jitter": func(i float64) float64 { return i + 0.1*math.Sin(i*i) },
		"gaps":   nightly(30),
	} {
		for _, n := range []int{10_000, 100_000, 1_000_000, 1_000_003} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				s := sine(n, 0.1, time)
				for b.Loop() {
					_, _ = s.Spectrum(NoWindow)
				}
			})
		}
	}
}
