package fit

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/table"
)

type formula func(x float64, p []float64) float64

func (f formula) model(p, x, y []float64) error {
	for i := range x {
		y[i] = f(x[i], p)
	}
	return nil
}

// madeUp is the formula at the true parameters, with noise.
func (f formula) madeUp(x, truth, guess []float64, noise float64, seed uint64) Problem {
	random := rand.New(rand.NewPCG(seed, 2))
	problem := Problem{X: x, Guess: guess, Names: []string{"a", "b", "c", "d"}[:len(guess)]}
	for _, x := range x {
		problem.Y = append(problem.Y, f(x, truth)+noise*random.NormFloat64())
	}
	return problem
}

func (f formula) fit(t *testing.T, problem Problem) *Result {
	t.Helper()
	result, err := Curve(t.Context(), problem, f.model)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var (
	line  formula = func(x float64, p []float64) float64 { return p[0] + p[1]*x }
	decay formula = func(x float64, p []float64) float64 { return p[0] * math.Exp(-x/p[1]) }
	peak  formula = func(x float64, p []float64) float64 { return p[0] * math.Exp(-(x-p[1])*(x-p[1])/(p[2]*p[2])) }
	wave  formula = func(x float64, p []float64) float64 { return p[0] * math.Sin(p[1]*x+p[2]) }
	ten           = table.Linspace(0, 10, 41)
)

func near(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s: got %.15g, want %.15g", what, got, want)
	}
}

func TestALineMatchesItsClosedForm(t *testing.T) {
	for _, weighted := range []bool{false, true} {
		problem := line.madeUp(ten, []float64{2, -0.7}, []float64{0, 0}, 0.3, 1)
		var s, sx, sy, sxx, sxy, squares float64
		for i, x := range ten {
			w, y := 1.0, problem.Y[i]
			if weighted {
				problem.Sigma = append(problem.Sigma, 0.1+x/20)
				w = math.Pow(problem.Sigma[i], -2)
			}
			s, sx, sy, sxx, sxy = s+w, sx+w*x, sy+w*y, sxx+w*x*x, sxy+w*x*y
		}
		d := s*sxx - sx*sx
		a, b, variance := (sxx*sy-sx*sxy)/d, (s*sxy-sx*sy)/d, 1.0
		for i, x := range ten {
			residual := problem.Y[i] - a - b*x
			squares += residual * residual
		}
		if !weighted {
			variance = squares / float64(len(ten)-2)
		}
		result := line.fit(t, problem)
		near(t, "intercept", result.Params[0], a, 1e-9)
		near(t, "slope", result.Params[1], b, 1e-9)
		near(t, "its error", result.Errors[0], math.Sqrt(variance*sxx/d), 1e-8)
		near(t, "the slope's error", result.Errors[1], math.Sqrt(variance*s/d), 1e-8)
		near(t, "correlation", result.Correlation[0][1], -sx/math.Sqrt(s*sxx), 1e-8)
		near(t, "rms", result.RMS, math.Sqrt(squares/float64(len(ten))), 1e-9)
	}
}

func TestErrorsMatchTheScatterOfRepeatedExperiments(t *testing.T) {
	const repeats = 400
	var pulls []float64
	for seed := range uint64(repeats) {
		result := decay.fit(t, decay.madeUp(ten, []float64{5, 3}, []float64{1, 1}, 0.1, seed))
		pulls = append(pulls, (result.Params[1]-3)/result.Errors[1])
		if result.Warnings != nil {
			t.Error(result.Warnings)
		}
	}
	near(t, "the spread in standard errors", table.StandardDeviation(pulls), 1, 3/math.Sqrt(2*repeats))
}

func TestScaleDoesNotMatter(t *testing.T) {
	for name, c := range map[string]struct {
		formula
		x, truth, guess []float64
	}{
		"tiny":          {decay, table.Linspace(0, 1e-14, 30), []float64{2e-26, 3e-15}, []float64{1e-26, 1e-15}},
		"huge":          {decay, table.Linspace(0, 1e17, 30), []float64{2e200, 3e16}, []float64{1e200, 1e17}},
		"tiny from one": {line, ten, []float64{3e-19, 1.6e-19}, []float64{1, 1}},
		"huge from 0":   {line, ten, []float64{3e30, 2e30}, []float64{0, 0}},
		"nearly zero":   {line, ten, []float64{5, 2}, []float64{1e-20, 1e-20}},
		"clock times":   {line, table.Linspace(1.7e9, 1.7e9+1000, 30), []float64{-3.4e9, 2}, []float64{0, 1}},
		"narrow peak":   {peak, table.Linspace(1e9-5, 1e9+5, 41), []float64{2, 1e9 + 0.5, 1}, []float64{1, 1e9, 2}},
		"no amplitude":  {wave, ten, []float64{2, 1.3, 0.4}, []float64{0, 1.25, 0}},
		"far off":       {decay, ten, []float64{500, 0.5}, []float64{1, 100}},
		"curved valley": {func(x float64, p []float64) float64 { return p[0] * math.Exp(p[1]/(x+p[2])) },
			table.Linspace(50, 125, 16), []float64{0.0056, 6181, 345}, []float64{0.02, 4000, 250}},
	} {
		t.Run(name, func(t *testing.T) {
			result := c.fit(t, c.madeUp(c.x, c.truth, c.guess, 0, 1))
			for j, want := range c.truth {
				near(t, result.Names[j], result.Params[j], want, 1e-7)
			}
			if len(result.Warnings)+len(result.Notes) > 0 {
				t.Error(result)
			}
		})
	}
}

func TestTroubleIsSaidPlainly(t *testing.T) {
	rate := formula(func(x float64, p []float64) float64 { return p[0] + math.Exp(-p[1]*x) })
	for want, c := range map[string]struct {
		formula
		data Problem
	}{
		"cannot fix c: near 7": {line, line.madeUp(ten, []float64{1, 2}, []float64{0, 0, 7}, 0.1, 1)},
		"cannot fix b and c separately": {
			func(x float64, p []float64) float64 { return p[0] + math.Sin(x*p[1]/p[2]) },
			wave.madeUp(ten, []float64{1, 0.5, 0}, []float64{0, 1, 2.1}, 0.01, 1),
		},
		"cannot fix a and b separately": {line, line.madeUp([]float64{2, 2, 2}, []float64{1, 2}, []float64{1, 1}, 0.1, 1)},
		"cannot fix b":                  {rate, rate.madeUp(ten, []float64{1, 500}, []float64{0, 1}, 0.05, 3)},
		"as many points as parameters":  {line, line.madeUp(ten[:2], []float64{1, 2}, []float64{0, 0}, 0.1, 1)},
		"false best fit":                {wave, wave.madeUp(ten, []float64{1, 3, 0}, []float64{1, 1, 0}, 0.01, 1)},
		"follow a pattern":              {line, decay.madeUp(ten, []float64{5, 5}, []float64{0, 0}, 0.01, 1)},
	} {
		if result := c.fit(t, c.data); !strings.Contains(result.String(), want) {
			t.Errorf("got %v\nwant %q in it", result, want)
		}
	}
}

func TestOnlyWhatIsNotFixedHasAnInfiniteError(t *testing.T) {
	product := formula(func(x float64, p []float64) float64 { return p[0] + p[1]*p[2]*x })
	got := product.fit(t, line.madeUp(ten, []float64{1, 2}, []float64{0, 1, 1}, 0.1, 1))
	want := line.fit(t, line.madeUp(ten, []float64{1, 2}, []float64{0, 1}, 0.1, 1))
	near(t, "the intercept's error", got.Errors[0], want.Errors[0], 1e-7)
	if !math.IsInf(got.Errors[1], 1) || !math.IsInf(got.Errors[2], 1) {
		t.Error(got)
	}
}

func TestAParameterAtItsLimitLeavesTheOthersFree(t *testing.T) {
	problem := line.madeUp(ten, []float64{3, -0.01}, []float64{0, 1}, 0, 1)
	result, err := Curve(t.Context(), problem, func(p, x, y []float64) error {
		if p[1] < 0 {
			return errors.New("no negative slopes")
		}
		return line.model(p, x, y)
	})
	if err != nil || !strings.Contains(result.String(), "edge of what the model takes (no negative slopes)") {
		t.Fatal(result, err)
	}
	near(t, "the intercept", result.Params[0], table.Mean(problem.Y), 1e-7)
}

func TestNoConvergenceIsAnError(t *testing.T) {
	cliff := formula(func(x float64, p []float64) float64 { return x * (p[0] + 100*math.Floor(p[0])) })
	_, err := Curve(t.Context(), line.madeUp(ten, []float64{0, 30}, []float64{0.5}, 0, 1), cliff.model)
	if err == nil || !strings.Contains(err.Error(), "did not converge") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptEndsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	_, err := Curve(ctx, decay.madeUp(ten, []float64{5, 3}, []float64{1, 1}, 0.1, 1), func(p, x, y []float64) error {
		calls++
		if calls == 3 {
			cancel()
		}
		return decay.model(p, x, y)
	})
	if !errors.Is(err, context.Canceled) || calls != 3 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestFormatRoundsToTheError(t *testing.T) {
	for want, pair := range map[string][2]float64{
		"9.812 ± 0.034":       {9.81234, 0.0341},
		"(6.674 ± 0.015)e-11": {6.6743e-11, 1.5e-13},
		"(1.23 ± 0.46)e3":     {1234, 456},
		"2 ± 0":               {2, 0},
	} {
		if got := (&Result{Params: pair[:1], Errors: pair[1:]}).Format(0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
