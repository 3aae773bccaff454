package curve

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/portable"
)

const (
	degree = 12
	// mostTurn, in radians, leaves a piece one nearest point to anything that is close to it.
	mostTurn = 0.35
	// firstPieces are sampled before any is judged. A feature that lies wholly between their samples is missed.
	firstPieces = 16
	// As shares of the curve's size: the error of a piece, the length of one that is left out, and a gap that is an error.
	fitError, negligible, jump = 1e-13, 1e-12, 1e-3
	// finestInterval, of the parameter, is not divided again.
	finestInterval = 1e-13
)

// cosines[k] is cos(kπ/degree).
var cosines = func() (table [2 * degree]float64) {
	for k := range table {
		table[k] = portable.Cos(math.Pi * float64(k) / degree)
	}
	return table
}()

type fitter struct {
	f             func(s float64) (vec.Vec3, error)
	size, reach   float64 // of the curve, and its distance from the origin
	parameterSize float64
	pieces        []piece
}

// FromFunction follows f from one value of its parameter to another, by Chebyshev interpolation on intervals that it halves as needed.
func FromFunction(f func(s float64) (vec.Vec3, error), from, to float64) (*Curve, error) {
	if from == to || !vec.XY(from, to).Finite() {
		return nil, fmt.Errorf("range must be two different finite numbers, not %g and %g", from, to)
	}
	t := fitter{f: f, parameterSize: max(math.Abs(from), math.Abs(to))}
	edge := func(i int) float64 { return between(from, to, float64(i)/firstPieces) }
	var samples [firstPieces][degree + 1]vec.Vec3
	for i := range samples {
		if err := t.sample(edge(i), edge(i+1), &samples[i]); err != nil {
			return nil, err
		}
		for _, point := range samples[i] {
			t.size, t.reach = max(t.size, point.Sub(samples[0][0]).Len()), max(t.reach, point.Len())
		}
	}
	for i := range samples {
		if err := t.fit(edge(i), edge(i+1), &samples[i]); err != nil {
			return nil, err
		}
	}
	if len(t.pieces) == 0 {
		return nil, fmt.Errorf("the curve stays at %v from s = %g to %g; it must depend on s", samples[0][0], from, to)
	}
	return join(t.pieces), nil
}

// between is exact at both ends, beyond which a function may not be defined.
func between(from, to, share float64) float64 {
	if share > 0.5 {
		return to - (1-share)*(to-from)
	}
	return from + share*(to-from)
}

func (t *fitter) sample(from, to float64, points *[degree + 1]vec.Vec3) (err error) {
	for k := range points {
		s := between(from, to, (1-cosines[k])/2)
		if points[k], err = t.f(s); err != nil {
			return err
		}
		if !points[k].Finite() {
			return fmt.Errorf("the curve is %v at s = %.10g; it must be finite over its whole range, so look for a root of a negative number "+
				"or a division by zero, or narrow the range", points[k], s)
		}
	}
	return nil
}

func (t *fitter) fit(from, to float64, points *[degree + 1]vec.Vec3) error {
	length, turn := measure(points)
	isFinest := math.Abs(to-from) < finestInterval*t.parameterSize
	series := chebyshevSeries(points)
	// Where the curve moves fast, the rounding of its parameter shows.
	tolerance := fitError*(t.size+t.reach) + 1e-15*t.parameterSize*length/math.Abs(to-from)
	termsAbove := func(least float64) int {
		count := len(series)
		for count > 2 && series[count-1].Len() < least {
			count--
		}
		return count
	}
	const noise = 0.03 // of the tolerance
	kept := termsAbove(tolerance)
	switch {
	case length <= negligible*(t.size+t.reach):
	case isFinest && length > jump*t.size:
		return fmt.Errorf("the curve jumps from %v to %v at s = %.10g; make its parts meet, or give each a curve of its own", points[0], points[degree], from)
	case isFinest:
		t.pieces = append(t.pieces, straight(points[0], points[degree], from))
	case kept < degree-1 && (turn < mostTurn || kept == 2):
		t.pieces = append(t.pieces, piece{terms: powerSeries(series[:termsAbove(noise*tolerance)], points), from: from})
	case len(t.pieces) > mostPieces:
		return errors.New("the curve is too rough to follow; it must be the same at each call, and smooth but for some corners")
	default:
		middle := between(from, to, 0.5)
		for _, half := range [...][2]float64{{from, middle}, {middle, to}} {
			var points [degree + 1]vec.Vec3
			if err := t.sample(half[0], half[1], &points); err != nil {
				return err
			}
			if err := t.fit(half[0], half[1], &points); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure is the length of the lines between some points, and about the angle through which they turn.
func measure(points *[degree + 1]vec.Vec3) (length, turn float64) {
	var last vec.Vec3
	for k := range degree {
		chord := points[k+1].Sub(points[k])
		length += chord.Len()
		if last != (vec.Vec3{}) {
			turn += chord.Unit().Sub(last).Len()
		}
		last = chord.Unit()
	}
	return length, turn
}

// chebyshevSeries interpolates points at t = −cos(kπ/degree). They are measured from the first, to keep round-off small.
func chebyshevSeries(points *[degree + 1]vec.Vec3) (series [degree + 1]vec.Vec3) {
	weight := func(k int) float64 {
		if k%degree == 0 {
			return 0.5
		}
		return 1
	}
	for n := range series {
		for k, point := range points {
			series[n] = series[n].AddScaled(2*weight(n)*weight(k)*cosines[n*(degree-k)%(2*degree)]/degree, point.Sub(points[0]))
		}
	}
	return series
}

// powerSeries rewrites a Chebyshev series, by Tₙ₊₁ = 2t Tₙ − Tₙ₋₁, and makes it meet the first and last points.
func powerSeries(series []vec.Vec3, points *[degree + 1]vec.Vec3) []vec.Vec3 {
	terms := make([]vec.Vec3, len(series))
	current, next := [degree + 2]float64{1}, [degree + 2]float64{0, 1}
	for _, coefficient := range series {
		for power := 2; power < len(terms); power++ {
			terms[power] = terms[power].AddScaled(current[power], coefficient)
		}
		for power := range current {
			current[power] = -current[power]
			if power > 0 {
				current[power] += 2 * next[power-1]
			}
		}
		current, next = next, current
	}
	copy(terms, straight(points[0], points[degree], 0).terms)
	for power := 2; power < len(terms); power++ {
		terms[power%2] = terms[power%2].Sub(terms[power])
	}
	return terms
}
