package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Trapezoid is the integral of Y dX along the points in their order. turns says that X both rises and falls.
func (s Series) Trapezoid() (integral float64, turns bool, err error) {
	s, _, err = s.present(2)
	var total numeric.Sum
	var rises, falls bool
	for i := 1; i < len(s.X) && err == nil; i++ {
		step := s.X[i] - s.X[i-1]
		total.Add(float64(step * (s.Y[i]/2 + s.Y[i-1]/2)))
		rises = rises || step > 0
		falls = falls || step < 0
	}
	return total.Value(), rises && falls, err
}

// rising is the points that are present, which must strictly rise or fall in X, in rising order.
func (s Series) rising() (kept Series, indices []int, err error) {
	kept, indices, err = s.present(2)
	if err != nil {
		return kept, nil, err
	}
	falls := kept.X[1] < kept.X[0]
	for i := 1; i < len(kept.X); i++ {
		if kept.X[i] == kept.X[i-1] || kept.X[i] < kept.X[i-1] != falls {
			return kept, nil, fmt.Errorf("x must keep rising or keep falling, but x[%d] is %g and x[%d] is %g; "+
				"is it the first argument, in order, and without repeats?", indices[i-1]+1, kept.X[i-1], indices[i]+1, kept.X[i])
		}
	}
	if falls {
		slices.Reverse(kept.X)
		slices.Reverse(kept.Y)
		slices.Reverse(indices)
	}
	return kept, indices, nil
}

// Derivative is dY/dX at each point, to second order. It is missing where X or Y is.
func (s Series) Derivative() ([]float64, error) {
	kept, indices, err := s.rising()
	if err != nil {
		return nil, err
	}
	derivative := slices.Clone(s.Y)
	for i, x := range s.X {
		if math.IsNaN(x) {
			derivative[i] = x
		}
	}
	for i, slope := range kept.parabolaSlopes() {
		derivative[indices[i]] = slope
	}
	return derivative, nil
}

// chord is the width and the slope from point i to the next.
func (s Series) chord(i int) (width, slope float64) {
	width = s.X[i+1] - s.X[i]
	return width, (s.Y[i+1] - s.Y[i]) / width
}

// parabolaSlopes takes each slope from the parabola through the point and its neighbours, or at an end through the last three.
func (s Series) parabolaSlopes() []float64 {
	n := len(s.X)
	if n == 2 {
		_, slope := s.chord(0)
		return []float64{slope, slope}
	}
	slopes := make([]float64, n)
	for i, x := range s.X {
		first := min(max(i-1, 0), n-3)
		_, before := s.chord(first)
		_, after := s.chord(first + 1)
		slopes[i] = before + float64((after-before)*(((x-s.X[first])+(x-s.X[first+1]))/(s.X[first+2]-s.X[first])))
	}
	return slopes
}

// splineSlopes solves for those of the not-a-knot spline, which is exact for cubics (de Boor).
// gonum's own fit treats this tridiagonal system as dense, at a cost of n³.
//
//	hᵢ mᵢ₋₁ + 2 (hᵢ₋₁ + hᵢ) mᵢ + hᵢ₋₁ mᵢ₊₁ = 3 (hᵢ δᵢ₋₁ + hᵢ₋₁ δᵢ),  h and δ the chords' widths and slopes
func (s Series) splineSlopes() ([]float64, error) {
	n := len(s.X)
	if n <= 3 {
		return s.parabolaSlopes(), nil
	}
	system := lapack64.Tridiagonal{N: n, DL: make([]float64, n-1), D: make([]float64, n), DU: make([]float64, n-1)}
	slopes := make([]float64, n)
	for i := 1; i < n-1; i++ {
		before, slopeBefore := s.chord(i - 1)
		after, slopeAfter := s.chord(i)
		system.DL[i-1], system.D[i], system.DU[i] = after, 2*(before+after), before
		slopes[i] = 3 * (after*slopeBefore + before*slopeAfter)
	}
	// The outer two pieces at each end are one cubic.
	end := func(outerChord, innerChord int) (own, neighbor, right float64) {
		outer, outerSlope := s.chord(outerChord)
		inner, innerSlope := s.chord(innerChord)
		both := outer + inner
		return inner, both, (outer+2*both)/both*inner*outerSlope + outer/both*outer*innerSlope
	}
	system.D[0], system.DU[0], slopes[0] = end(0, 1)
	system.D[n-1], system.DL[n-2], slopes[n-1] = end(n-2, n-3)
	solved := lapack64.Gtsv(blas.NoTrans, system, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: slopes})
	if !solved || numeric.FirstNotFinite(slopes) >= 0 {
		return nil, errors.New("the points are too unevenly spaced for a spline; use the linear method")
	}
	return slopes, nil
}

// Interpolant is a curve through points.
type Interpolant struct {
	curve     interp.Predictor
	low, high float64
}

// Interpolate joins the points by straight lines, or by a cubic spline.
func (s Series) Interpolate(spline bool) (Interpolant, error) {
	s, _, err := s.rising()
	if err != nil {
		return Interpolant{}, err
	}
	low, high := s.X[0], s.X[len(s.X)-1]
	if !spline {
		var lines interp.PiecewiseLinear
		err := lines.Fit(s.X, s.Y)
		return Interpolant{lines, low, high}, err
	}
	slopes, err := s.splineSlopes()
	if err != nil {
		return Interpolant{}, err
	}
	var cubics interp.PiecewiseCubic
	cubics.FitWithDerivatives(s.X, s.Y, slopes)
	return Interpolant{&cubics, low, high}, nil
}

// At is the curve's value, which is missing if x is. Beyond the points, by more than round-off, it is an error.
func (c Interpolant) At(x float64) (float64, error) {
	if math.IsNaN(x) {
		return x, nil
	}
	slack := 1e-12*(c.high-c.low) + 4*numeric.Epsilon*max(math.Abs(c.low), math.Abs(c.high))
	if x < c.low-slack || x > c.high+slack {
		return 0, fmt.Errorf("cannot interpolate at %.14g, since the data run from %.14g to %.14g; "+
			"keep within them, as with math.min and math.max, or extend the data", x, c.low, c.high)
	}
	return c.curve.Predict(x), nil
}
