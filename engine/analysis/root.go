package analysis

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// nearZero is the fraction of the first bracket below which one that holds 0 is cut there. Halving would take
	// a thousand steps to reach it.
	nearZero = 1e-6
	// tiny ends the search for a root at 0, where no relative tolerance can.
	tiny = 1e-300
)

// point is a function's value f at x.
type point struct{ x, f float64 }

// Root is an x between a and b at which f crosses zero, to the last bit or two, by Chandrupatla's method.
// It is an error if f has one sign at both ends, or changes sign at a pole or a jump. An error of f is returned as it is.
func Root(f func(x float64) (float64, error), a, b float64) (float64, error) {
	at := func(x float64) (point, error) {
		value, err := f(x)
		if err == nil && math.IsNaN(value) {
			err = fmt.Errorf("the function is NaN at %.10g; give a and b between which it is defined everywhere", x)
		}
		return point{x, value}, err
	}
	newest, err := at(a)
	if err != nil || newest.f == 0 {
		return a, err
	}
	other, err := at(b)
	if err != nil || other.f == 0 {
		return b, err
	}
	if newest.f > 0 == (other.f > 0) {
		return 0, fmt.Errorf("the function must change sign between a and b, but it is %.6g at %g and %.6g at %g; "+
			"there may be no root between them, or two. Plot it with plot.curve(fn, a, b) and put a and b on either side of one",
			newest.f, a, other.f, b)
	}
	search := rootSearch{at, newest, other}

	dropped := newest
	for fraction := 0.5; ; {
		width := math.Abs(other.x - newest.x)
		minFraction := (numeric.Epsilon*max(math.Abs(newest.x), math.Abs(other.x)) + tiny) / width
		if minFraction >= 0.5 {
			return search.classifyCrossing(newest, other, dropped)
		}
		fraction = min(max(fraction, minFraction), 1-minFraction)
		x := (1-fraction)*newest.x + fraction*other.x
		if min(newest.x, other.x) < 0 && max(newest.x, other.x) > 0 && width < nearZero*math.Abs(b-a) {
			x = 0
		}
		next, err := at(x)
		if err != nil || next.f == 0 {
			return x, err
		}
		dropped = newest
		if next.f > 0 != (newest.f > 0) {
			dropped, other = other, newest
		}
		newest = next
		fraction = nextFraction(newest, other, dropped)
	}
}

// nextFraction is how far from a towards b to look next: where the inverse parabola through the three points is
// zero if that is monotonic between them, and else half way.
func nextFraction(a, b, c point) float64 {
	xi, phi := (a.x-b.x)/(c.x-b.x), (a.f-b.f)/(c.f-b.f)
	if phi*phi < xi && (1-phi)*(1-phi) < 1-xi {
		return a.f/(b.f-a.f)*(c.f/(b.f-c.f)) + (c.x-a.x)/(b.x-a.x)*(a.f/(c.f-a.f))*(b.f/(c.f-b.f))
	}
	return 0.5
}
