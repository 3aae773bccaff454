package fit

import (
	"fmt"
	"math"
	"testing"

	"github.com/simsh/simsh/engine/table"
)

// The data, starting points and certified values are from NIST's Statistical Reference Datasets for nonlinear
// regression, https://www.itl.nist.gov/div898/strd/nls/nls_main.shtml.
var hardProblems = map[string]struct {
	formula
	x, y           []float64
	starts         [2][]float64
	params, errors []float64
}{
	"BoxBOD": { // the rate can run off to where it has no effect
		formula: func(x float64, p []float64) float64 { return p[0] * (1 - math.Exp(-p[1]*x)) },
		x:       []float64{1, 2, 3, 5, 7, 10},
		y:       []float64{109, 149, 149, 191, 213, 224},
		starts:  [2][]float64{{1, 1}, {100, 0.75}},
		params:  []float64{213.80940889, 0.54723748542},
		errors:  []float64{12.354515176, 0.10455993237},
	},
	"MGH10": { // a long curved valley
		formula: func(x float64, p []float64) float64 { return p[0] * math.Exp(p[1]/(x+p[2])) },
		x:       table.Linspace(50, 125, 16),
		y:       []float64{34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744, 8261, 7030, 6005, 5147, 4427, 3820, 3307, 2872},
		starts:  [2][]float64{{2, 400000, 25000}, {0.02, 4000, 250}},
		params:  []float64{5.609636471e-3, 6181.3463463, 345.22363462},
		errors:  []float64{1.5687892471e-4, 23.309021107, 0.78486103508},
	},
	"MGH17": { // the two rates can merge
		formula: func(x float64, p []float64) float64 { return p[0] + p[1]*math.Exp(-x*p[3]) + p[2]*math.Exp(-x*p[4]) },
		x:       table.Linspace(0, 320, 33),
		y: []float64{
			0.844, 0.908, 0.932, 0.936, 0.925, 0.908, 0.881, 0.850, 0.818, 0.784, 0.751, 0.718, 0.685, 0.658, 0.628, 0.603, 0.580,
			0.558, 0.538, 0.522, 0.506, 0.490, 0.478, 0.467, 0.457, 0.448, 0.438, 0.431, 0.424, 0.420, 0.414, 0.411, 0.406,
		},
		starts: [2][]float64{{50, 150, -100, 1, 2}, {0.5, 1.5, -1, 0.01, 0.02}},
		params: []float64{0.37541005211, 1.9358469127, -1.4646871366, 0.01286753464, 0.022122699662},
		errors: []float64{2.0723153551e-3, 0.22031669222, 0.22175707739, 4.4861358114e-4, 8.9471996575e-4},
	},
}

func TestCertifiedValuesFromNearAndFar(t *testing.T) {
	for name, c := range hardProblems {
		for i, guess := range c.starts {
			t.Run(fmt.Sprint(name, " from start ", i+1), func(t *testing.T) {
				result := c.fit(t, Problem{X: c.x, Y: c.y, Guess: guess, Names: []string{"b1", "b2", "b3", "b4", "b5"}[:len(guess)]})
				for j, name := range result.Names {
					near(t, name, result.Params[j], c.params[j], 1e-6)
					near(t, "the error of "+name, result.Errors[j], c.errors[j], 1e-5)
				}
				if result.Warnings != nil {
					t.Error(result.Warnings)
				}
			})
		}
	}
}

// Straight steps alone take 1,000 evaluations.
func TestACurvedValleyTakesFewEvaluations(t *testing.T) {
	c, calls := hardProblems["MGH10"], 0
	_, err := Curve(t.Context(), Problem{X: c.x, Y: c.y, Guess: c.starts[1], Names: []string{"a", "b", "c"}}, func(p, x, y []float64) error {
		calls++
		return c.model(p, x, y)
	})
	if err != nil || calls > 800 {
		t.Errorf("%v after %d evaluations", err, calls)
	}
}
