package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/analysis"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/internal/portable"
)

const (
	// leastOrder is the slope below which an error has stopped falling. Rough problems converge at ½.
	leastOrder = 0.25
	// highestOrder is the slope above which a run is coming out of instability, and not converging.
	highestOrder = 12
	// roughPoints is how many of the finest trials are fitted when they lie on no one line.
	roughPoints = 5
)

// Series is one method at ever smaller steps, or at ever tighter tolerances if it is adaptive.
type Series struct {
	Method *integrate.Method
	Trials []Trial
	// Order is the fitted power of the step, or NaN. An adaptive method's mean step goes as 1/evaluations.
	Order float64
	// OrderError is the standard error of a strong order, and otherwise 0.
	OrderError float64
	// Fitted are the trials that the order rests on.
	Fitted []Trial
	// Exact says that the method has only round-off error.
	Exact bool
	// Verdict says in a few words what the order means, or why there is none.
	Verdict string
}

// Breakdown names the finest setting at which the method blew up or was unstable, or is empty.
func (s Series) Breakdown() string {
	for _, trial := range slices.Backward(s.Trials) {
		switch {
		case trial.Failure == nil && !trial.Unstable():
		case s.Method.Adaptive:
			return fmt.Sprintf("blows up at rtol = %g", trial.RTol)
		default:
			return fmt.Sprintf("blows up at dt = %.3g", trial.DT)
		}
	}
	return ""
}

// step is proportional to the length of the trial's steps.
func (t Trial) step() float64 {
	if t.Method.Adaptive {
		return 1 / float64(t.Evaluations)
	}
	return t.DT
}

// slope is that of log error against log step, or NaN if the steps are all alike.
func slope(trials []Trial) float64 {
	return fitSlope(trials, func(t Trial) (x, y float64) { return portable.Log(t.step()), portable.Log(t.Error) })
}

// fitSlope is that of the least-squares line through a point for each row, or NaN if there is no such line.
func fitSlope[T any](rows []T, point func(T) (x, y float64)) float64 {
	var points analysis.Series
	for _, row := range rows {
		x, y := point(row)
		points.X, points.Y = append(points.X, x), append(points.Y, y)
	}
	slope, _, err := points.Line()
	if err != nil {
		return math.NaN()
	}
	return slope
}

// straightStretch is the finest three or more neighbouring trials that fall along one line, or nil.
func straightStretch(trials []Trial) []Trial {
	for end := len(trials); end >= 3; end-- {
		start := end - 1
		low := math.Inf(1)
		high := math.Inf(-1)
		for ; start > 0; start-- {
			local := slope(trials[start-1 : start+1])
			low, high = min(low, local), max(high, local)
			// Slopes may differ by 0.1 at first order, and by 0.2 at fourth.
			if !(low >= leastOrder && high <= highestOrder && high-low <= 0.07+0.03*high) {
				break
			}
		}
		if end-start >= 3 {
			return trials[start:end]
		}
	}
	return nil
}

// slopeIsMonotonic reports whether the slope is still on its way to a limit, which the last two trials then come nearest.
// A slope that goes up and down is better averaged.
func slopeIsMonotonic(trials []Trial) bool {
	var slopes []float64
	for i := 2; i <= len(trials); i++ {
		slopes = append(slopes, slope(trials[i-2:i]))
	}
	rises := slices.IsSorted(slopes)
	slices.Reverse(slopes)
	return len(slopes) > 1 && (rises || slices.IsSorted(slopes))
}

// fit finds the order from the errors that stand clear of round-off and of the reference's uncertainty.
func (s *Series) fit(uncertainty float64) {
	s.Order = math.NaN()
	finished := slices.DeleteFunc(slices.Clone(s.Trials), func(t Trial) bool { return t.Failure != nil })
	distinct := slices.DeleteFunc(slices.Clone(finished), func(t Trial) bool {
		return t.OnlyRoundOff() || t.Error <= significanceFactor*max(t.RoundOff(), uncertainty)
	})
	s.Fitted = straightStretch(distinct)
	rough := s.Fitted == nil
	// An error as large as the answer has saturated, or is an instability's.
	unsaturated := slices.DeleteFunc(slices.Clone(distinct), func(t Trial) bool { return t.scale > 0 && t.Error > t.scale })
	if s.Method.Adaptive { // at looser tolerances rejected steps swell the cost
		s.Fitted = unsaturated[max(len(unsaturated)-3, 0):]
	} else if rough {
		s.Fitted = unsaturated[max(len(unsaturated)-roughPoints, 0):]
		if slopeIsMonotonic(s.Fitted) {
			s.Fitted = s.Fitted[len(s.Fitted)-2:]
		}
	}
	order := slope(s.Fitted)

	switch {
	case !slices.ContainsFunc(finished, func(t Trial) bool { return !t.Unstable() }):
		s.Verdict = "blew up in every run"
	case !slices.ContainsFunc(finished, func(t Trial) bool { return !t.OnlyRoundOff() }),
		!(order >= leastOrder) && isRoundOffAboutZero(finished):
		s.Exact = true
		s.Verdict = "exact: only round-off error in these runs"
	case len(s.Fitted) < 2 && (len(unsaturated) < len(distinct) || len(finished) < 2):
		s.Verdict = "no order: these steps are too large"
	case len(s.Fitted) < 2 && uncertainty > finished[0].RoundOff():
		s.Verdict = "no order: the reference is not good enough"
	case len(s.Fitted) < 2:
		s.Verdict = "no order: too near round-off; try larger steps"
	case math.IsNaN(order):
		s.Verdict = "no order: the tolerance does not change its steps"
	case order < leastOrder:
		s.Verdict = "no order: the error does not fall"
	default:
		s.Order = order
		s.Verdict = s.interpret(order, rough, distinct)
		return
	}
	s.Fitted = nil
}

// isRoundOffAboutZero reports whether the errors are small enough for round-off, and as erratic.
func isRoundOffAboutZero(trials []Trial) bool {
	const alike = 1.01
	least, most := leastError(trials), 0.0
	for _, t := range trials {
		if !t.maybeRoundOff() {
			return false
		}
		most = max(most, t.Error)
	}
	return most > alike*least
}

func (s *Series) interpret(order float64, rough bool, distinct []Trial) string {
	// A fit over a finite range of steps misses the limit by about this much.
	const near = 0.3
	for len(distinct) > 2 && !rough && distinct[len(distinct)-1].maybeRoundOff() {
		distinct = distinct[:len(distinct)-1]
	}
	last, expected := distinct[len(distinct)-1], float64(s.Method.Order)
	switch lastSlope := slope(distinct[len(distinct)-2:]); {
	case s.Method.Adaptive:
		return "adaptive: fitted against evaluations"
	case math.Abs(lastSlope) < leastOrder:
		return "levels off at " + rounded(last.Error) + ", above round-off"
	case last.scale > 0 && last.Error > last.scale/significanceFactor && expected > 0 && math.Abs(order-expected) > near:
		return "rough: errors rival the answer; try smaller steps"
	case len(distinct) == 2 && rough:
		return "rough: from two steps only"
	case rough || last.DT < s.Fitted[len(s.Fitted)-1].DT && math.Abs(lastSlope-order) > near:
		return "rough: the slope has not settled"
	case expected == 0:
		return fmt.Sprintf("halving dt divides the error by %.3g", math.Exp2(order))
	case order < expected-near:
		return "lower than expected: is the motion smooth?"
	case order > expected+near:
		return "higher than expected: its leading error cancels here"
	}
	return "as expected"
}

// stalls reports whether the last refinement of the series left a real error as it was.
func (s *Series) stalls() bool {
	pair := s.Trials[len(s.Trials)-2:]
	last := pair[1]
	return !last.OnlyRoundOff() && !last.maybeRoundOff() && math.Abs(portable.Log(pair[0].Error/last.Error)) < 0.05
}
