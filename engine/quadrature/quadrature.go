// Package quadrature integrates a function of one variable, or says why it cannot. gonum has the Gauss rule, but nothing adaptive.
//
// The range is cut at 0, and each piece is integrated from a point inside it towards its two ends, an octave at a time
// (approach.go). Each octave is done by adaptive Gauss–Legendre quadrature (panel.go). Where the partial sums converge
// slowly, as beside a singularity or in an oscillating tail, Wynn's epsilon algorithm finds their limit (extrapolate.go).
package quadrature

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/internal/portable"
)

const (
	// Errors are relative to the integral of |f|. The estimates are cautious, so results are usually far better.
	// target is the goal, and acceptable the most that is accepted when round-off in the function prevents that.
	target, acceptable = 1e-11, 1e-8
	// underflow is an absolute error that is always accepted, since numbers near it have few digits.
	underflow      = 1e-300
	maxEvaluations = 2_000_000
)

// Result is an integral that has converged.
type Result struct {
	Value       float64
	Evaluations int
	// AllZero says that every sample was zero, as it would be if a narrow peak fell between them.
	AllZero bool
}

// integration is the state of one call of Integrate.
type integration struct {
	f           func(x float64) (float64, error)
	low, high   float64
	cuts        []float64 // the limits, and places between them that are treated as such
	scale       float64   // the integral of |f| so far
	expected    float64   // a low guess at what that will come to, so that no effort goes into digits of parts that do not matter
	evaluations int
	seeksPulses bool

	failure     error    // of f
	notFinite   *point   // the first sample that was needed and was not finite
	singularity *float64 // a place inside the range that no splitting resolved
}

// Integrate is the integral of f from a to b, either of which may be infinite. It never calls f at a or b, where f may be singular.
// An error of f is returned as it is. To search for narrow pulses costs about a thousand samples where a hundred might do.
func Integrate(f func(x float64) (float64, error), a, b float64, search bool) (Result, error) {
	in := &integration{f: f, low: min(a, b), high: max(a, b), seeksPulses: search}
	if math.Nextafter(in.low, in.high) >= in.high {
		return Result{}, nil
	}
	in.cuts = []float64{in.low, in.high}
	if in.low < 0 && 0 < in.high { // functions so often have a peak or a pole there
		in.cuts = []float64{in.low, 0, in.high}
	}
	total, worstPart := in.sum()
	if in.scale == 0 && total.value == 0 && in.canContinue() && in.cutWhereNotZero() {
		total, worstPart = in.sum()
	}
	if b < a {
		total.value = -total.value
	}
	if err := cmp.Or(in.failure, in.diagnose(total, worstPart)); err != nil {
		return Result{}, err
	}
	return Result{Value: total.value + 0, Evaluations: in.evaluations, AllZero: in.scale == 0 && total.value == 0}, nil
}

// sum also gives the part with the largest error.
func (in *integration) sum() (total estimate, worst *approach) {
	largest := 0.0
	for _, part := range in.plan() {
		found := part.run()
		total = estimate{total.value + found.value, total.error + found.error}
		if !(found.error < largest) {
			largest, worst = found.error, part
		}
	}
	return total, worst
}

// cutWhereNotZero searches more finely for a narrow peak or pulse: evenly in a finite range, and else on a logarithmic scale.
func (in *integration) cutWhereNotZero() (found bool) {
	const samples, decades = 20_000, 30
	for i := range len(in.cuts) - 1 {
		near, far := in.piece(i)
		for k := range samples {
			fraction := (float64(k) + 0.5) / samples
			x := near*(1-fraction) + far*fraction
			if math.IsInf(far, 0) {
				x = near + math.Copysign(portable.Pow(10, decades*(fraction-0.5)), far)
			}
			if y := in.at(x).y; y != 0 && numeric.Finite(y) && isResolved(near, x) {
				in.cuts = slices.Insert(in.cuts, i+1, x)
				return true
			}
		}
	}
	return false
}

// piece is the range between two cuts, starting with the end nearer zero.
func (in *integration) piece(i int) (near, far float64) {
	if in.cuts[i+1] <= 0 {
		return in.cuts[i+1], in.cuts[i]
	}
	return in.cuts[i], in.cuts[i+1]
}

// plan approaches each end of each piece from inside.
func (in *integration) plan() (parts []*approach) {
	for i := range len(in.cuts) - 1 {
		near, far := in.piece(i)
		middle := near/2 + far/2
		if math.IsInf(far, 0) {
			// Starting at 1 would not do for Planck's law in hertz, whose formula is all round-off there.
			middle = near + in.findBulk(near, math.Copysign(max(1, math.Abs(near)), far), 4)
		} else {
			in.findBulk(far, middle-far, 0.25)
		}
		in.findBulk(near, middle-near, 0.25)
		start := in.at(middle)
		for _, limit := range []float64{near, far} {
			parts = append(parts, &approach{integration: in, start: start, limit: limit, origin: near})
		}
	}
	return parts
}

// findBulk multiplies a distance from an origin by a factor until f times it stops growing, or changes sign.
// It gives the distance at which it did so, or else the first, and notes how large the integral seems to be.
func (in *integration) findBulk(origin, first, factor float64) float64 {
	const caution = 0.01
	distance, highest := first, 0.0
	for range maxOctaves / 2 {
		area := distance * in.at(origin+distance).y
		if highest != 0 && area/highest < 1 {
			in.expected = max(in.expected, caution*math.Abs(highest))
			return distance / factor
		}
		if numeric.Finite(area) {
			highest = area
		} else if highest != 0 {
			break
		}
		distance *= factor
		if !isResolved(origin, origin+distance) {
			break
		}
	}
	return first
}

func (in *integration) isLimit(x float64) bool { return slices.Contains(in.cuts, x) }

// at samples the function, strictly between the limits.
func (in *integration) at(x float64) point {
	if in.failure != nil {
		return point{x, 0}
	}
	inside := min(max(x, math.Nextafter(in.low, in.high)), math.Nextafter(in.high, in.low))
	in.evaluations++
	var y float64
	y, in.failure = in.f(inside)
	return point{x, y}
}

// finiteAt samples the function where the integral needs it.
func (in *integration) finiteAt(x float64) float64 {
	sample := in.at(x)
	if numeric.Finite(sample.y) {
		return sample.y
	}
	in.notFinite = cmp.Or(in.notFinite, &sample)
	return 0
}

func (in *integration) canContinue() bool {
	return in.failure == nil && in.notFinite == nil && in.singularity == nil && in.evaluations < maxEvaluations
}

// tolerance is the error allowed in a part, whose size is not yet in the scale.
func (in *integration) tolerance(size float64) float64 {
	return target*max(in.scale+size, in.expected) + underflow
}

// diagnose says what is wrong with a result, if anything is.
func (in *integration) diagnose(total estimate, worst *approach) error {
	const advice = "if the function is singular there and the integral exists, integrate up to that point from each side"
	// In a range that is narrow beside its distance from zero, x itself has few digits.
	coarseness := min(100*numeric.Epsilon*min(math.Abs(in.low), math.Abs(in.high))/(in.high-in.low), 1e-3)
	if math.IsInf(in.high-in.low, 0) {
		coarseness = 0
	}
	switch {
	case in.notFinite != nil && math.IsNaN(in.notFinite.y):
		return fmt.Errorf("the function gives nan at %.10g; check the limits, and look for the root of a negative number, 0/0 or an overflow",
			in.notFinite.x)
	case in.notFinite != nil:
		return fmt.Errorf("the integral diverges, or its formula overflows: the function is infinite at %.10g; %s", in.notFinite.x, advice)
	case in.singularity != nil:
		return fmt.Errorf("the integral diverges, or does not converge, near %.10g; %s", *in.singularity, advice)
	case !numeric.Finite(total.value) || !numeric.Finite(in.scale):
		return errors.New("the integral diverges, or is too large for a number")
	case total.error <= (acceptable+coarseness)*max(in.scale, math.Abs(total.value))+underflow:
		return nil
	}
	where := english.Float(worst.limit, 'g', 10)
	switch {
	case in.evaluations >= maxEvaluations:
		return fmt.Errorf("did not converge in %d evaluations: the function oscillates too often, or is noisy, or the integral diverges; "+
			"try a shorter range", maxEvaluations)
	case total.error < giveUpError*in.scale:
		return fmt.Errorf("did not converge: it reached %.10g ± %.1g; round-off in the function, or slow convergence towards %s, "+
			"hides the other digits, so rewrite the formula or change the variable", total.value, total.error, where)
	}
	return fmt.Errorf("the integral diverges towards %s, or does not converge fast enough to be found; "+
		"check how the function behaves there, or change the variable", where)
}
