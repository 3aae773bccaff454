package analysis

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simsh/simsh/engine/table"
)

// Line is the straight line with the least sum of squared errors in y.
func (s Series) Line() (slope, intercept float64, err error) {
	s, _, err = s.present(2)
	if err != nil {
		return 0, 0, err
	}
	first := s.X[0]
	meanX, unitX := standardize(s.X)
	meanY, unitY := standardize(s.Y)
	if unitX == 0 {
		return 0, 0, fmt.Errorf("every x is %g, so the line would be vertical; it needs two different values of x", first)
	}
	intercept, slope = stat.LinearRegression(s.X, s.Y, nil, false)
	slope *= unitY / unitX
	return slope, meanY + unitY*intercept - slope*meanX, nil
}

// standardize turns the values into (value − mean)/unit, so that no sum of their squares cancels or overflows.
// The unit is a power of two, which costs no rounding, or 0 if the values are all equal.
func standardize(values []float64) (mean, unit float64) {
	mean = table.Mean(values)
	floats.AddConst(-mean, values)
	reach := floats.Norm(values, math.Inf(1))
	if reach == 0 {
		return mean, 0
	}
	exponent := math.Ilogb(reach)
	for i, value := range values {
		values[i] = math.Ldexp(value, -exponent)
	}
	return mean, math.Ldexp(1, exponent)
}
