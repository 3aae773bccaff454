package analysis

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// continuityWidths is how far from the last bracket, in its widths, a continuous function must have grown away from zero.
const continuityWidths = 256

// rootSearch is a function and the ends of its first bracket.
type rootSearch struct {
	at   func(x float64) (point, error)
	a, b point
}

// classifyCrossing tells a root from a jump or a pole, given the last bracket and the point that newest replaced.
// It goes by the function's shape beside the bracket, since its size far off says nothing about a jump.
func (s rootSearch) classifyCrossing(newest, other, dropped point) (float64, error) {
	best := newest
	if math.Abs(other.f) < math.Abs(newest.f) {
		best = other
	}
	width := math.Abs(other.x - newest.x)
	// Most roots need no more evaluations: the slope that the search last saw accounts for what is left.
	slope := (math.Abs(dropped.f) - math.Abs(newest.f)) / math.Abs(dropped.x-newest.x)
	if math.Abs(other.f-newest.f) <= 4*width*slope && !math.IsInf(slope, 0) || math.Abs(s.b.x-s.a.x) < 2*continuityWidths*width {
		return best.x, nil
	}
	pole := false
	for _, side := range [][2]point{{newest, other}, {other, newest}} {
		edge, step := side[0], continuityWidths*(side[0].x-side[1].x)
		beside, err := s.within(edge.x + step)
		if err != nil {
			return 0, err
		}
		growth := beside.f / edge.f
		if growth > 1.25 && !math.IsInf(growth, 0) {
			return best.x, nil
		}
		rough, err := s.isWithinNoise(edge, step)
		if rough || err != nil {
			return best.x, err
		}
		pole = pole || growth < 0.5
	}
	where := best.x
	if math.Abs(where) < 1e6*tiny {
		where = 0
	}
	if pole {
		return 0, fmt.Errorf("the function changes sign at %.10g by going to infinity: that is a pole, not a root; "+
			"give a and b on one side of it", where)
	}
	if other.x < newest.x {
		newest, other = other, newest
	}
	return 0, fmt.Errorf("the function jumps from %.6g to %.6g at %.10g without passing through zero, so it has no root there; "+
		"if it runs a model, stop that with `when`, which finds the moment between two steps", newest.f, other.f, where)
}

// within evaluates at x, or at the nearer end if x is outside the first bracket, where the function may be undefined.
func (s rootSearch) within(x float64) (point, error) {
	return s.at(min(max(x, min(s.a.x, s.b.x)), max(s.a.x, s.b.x)))
}

// isWithinNoise reports whether the function is as rough beside an edge of the bracket as it is far from zero there.
// Cancellation turns a smooth function into noise or fine steps, where a true jump stands alone.
func (s rootSearch) isWithinNoise(edge point, step float64) (bool, error) {
	const maxNoise = 1e-3 // of the function's size at the ends
	if math.Abs(edge.f) > maxNoise*max(math.Abs(s.a.f), math.Abs(s.b.f)) || math.IsInf(edge.f, 0) {
		return false, nil
	}
	// Steps count as fine if they leave x half its digits, or for a root at 0, nearly all those of the ends.
	near, far := min(math.Abs(s.a.x), math.Abs(s.b.x)), max(math.Abs(s.a.x), math.Abs(s.b.x))
	reach := max(min(4*math.Sqrt(numeric.Epsilon)*far, 1e-3*math.Abs(edge.x)), 1e-11*near)
	step = math.Copysign(max(math.Abs(step), 1e-12*reach), step)
	var values []float64
	for ; math.Abs(step) <= reach; step *= 2 {
		p, err := s.within(edge.x + step)
		if err != nil || p.x != edge.x+step {
			return false, err
		}
		values = append(values, p.f)
		// On a straight line, each rise is twice the one before.
		if n := len(values); n >= 3 && math.Abs(values[n-1]-3*values[n-2]+2*values[n-3]) > math.Abs(edge.f)/4 {
			return true, nil
		}
	}
	return false, nil
}
