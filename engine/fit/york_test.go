package fit

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

// yorkLine finds the line a + b·x by York's iteration, which shares no code with Curve. The weights are 1/σ².
func yorkLine(x, y, xWeights, yWeights []float64) (a, b, aError, bError, chiSquared float64) {
	weights, adjustedX := make([]float64, len(x)), make([]float64, len(x))
	for range 100 {
		for i := range x {
			weights[i] = 1 / (1/yWeights[i] + b*b/xWeights[i])
		}
		meanX, meanY := stat.Mean(x, weights), stat.Mean(y, weights)
		var rise, run float64
		for i := range x {
			dx, dy := x[i]-meanX, y[i]-meanY
			offset := weights[i] * (dx/yWeights[i] + b*dy/xWeights[i])
			adjustedX[i] = meanX + offset
			rise += weights[i] * offset * dy
			run += weights[i] * offset * dx
		}
		b = rise / run
		a = meanY - b*meanX
	}
	for i := range x {
		chiSquared += weights[i] * square(y[i]-a-b*x[i])
	}
	mean, variance := stat.PopMeanVariance(adjustedX, weights)
	bError = 1 / math.Sqrt(floats.Sum(weights)*variance)
	aError = math.Sqrt(1/floats.Sum(weights) + square(mean*bError))
	return a, b, aError, bError, chiSquared
}

func TestErrorsInBothCoordinatesGiveYorksLine(t *testing.T) {
	// Pearson's points, with York's weights.
	x := []float64{0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4}
	y := []float64{5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5}
	xWeights := []float64{1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1}
	yWeights := []float64{1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500}
	problem := Problem{X: x, Y: y, Names: []string{"a", "b"}, Guess: []float64{0, 0}}
	for i := range x {
		problem.XSigma = append(problem.XSigma, 1/math.Sqrt(xWeights[i]))
		problem.Sigma = append(problem.Sigma, 1/math.Sqrt(yWeights[i]))
	}
	result := line.fit(t, problem)
	a, b, aError, bError, chiSquared := yorkLine(x, y, xWeights, yWeights)
	for name, c := range map[string]struct{ got, want float64 }{
		"a": {result.Params[0], a}, "b": {result.Params[1], b}, "χ²": {result.ChiSquared, chiSquared},
		"the error of a": {result.Errors[0], aError}, "the error of b": {result.Errors[1], bError},
	} {
		if !scalar.EqualWithinRel(c.got, c.want, 1e-6) {
			t.Errorf("%s is %.12g, want %.12g", name, c.got, c.want)
		}
	}
}
