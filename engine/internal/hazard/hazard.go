// Package hazard integrates a rate that varies with time, and finds when the integral reaches a value. If that value is a unit
// exponential draw, the time is exactly that of the next event of a Poisson process with that rate.
package hazard

import (
	"math"

	"github.com/simsh/simsh/internal/portable"
)

const (
	degree = 8
	// tolerance is a panel's error, in expected events.
	tolerance = 1e-11
	// resolution is the shortest panel, as a share of the time.
	resolution = 0x1p-50
)

// Rate is 0 or more.
type Rate func(t float64) (float64, error)

// Panel is a rate over an interval, as a Chebyshev series. Its nodes include both ends, so that no jump can hide beside one.
type Panel struct {
	Start, End float64
	rate       [degree + 1]float64
	integral   [degree + 2]float64
}

// cosines[k][j] is the Chebyshev polynomial of degree k at node j. The nodes rise from −1 to 1.
var cosines = func() (table [degree + 1][degree + 1]float64) {
	for k := range table {
		for j := range table[k] {
			table[k][j] = portable.Cos(math.Pi * float64(k*(degree-j)) / degree)
		}
	}
	return table
}()

// Next is an accurate panel from start, of at most the given length, that does not pass limit. It shortens the panel at a jump,
// and also at an error, so that one is returned only once the time has come to it.
func Next(rate Rate, start, length, limit float64) (Panel, error) {
	shortest := resolution * limit
	for length = max(length, shortest); ; length /= 2 {
		length = min(length, limit-start)
		end := start + length
		if limit-end < shortest/2 {
			end = limit
		}
		p, err := fit(rate, start, end)
		switch {
		case err == nil && (length <= shortest || p.estimateError() <= tolerance):
			return p, nil
		case length <= shortest && end == limit: // Round-off may have taken the limit past the time that was meant.
			return Panel{Start: start, End: end}, nil
		case length <= shortest:
			return p, err
		}
	}
}

func fit(rate Rate, start, end float64) (Panel, error) {
	p := Panel{Start: start, End: end}
	for j, node := range cosines[1] {
		value, err := rate(min(start+float64((node+1)/2*(end-start)), end))
		if err != nil {
			return p, err
		}
		if j == 0 || j == degree {
			value /= 2
		}
		for k := range p.rate {
			p.rate[k] += float64(value * cosines[k][j] * (2.0 / degree))
		}
	}
	p.rate[0] /= 2
	p.rate[degree] /= 2
	// ∫T₀ = T₁,  ∫T₁ = T₂/4,  ∫Tₖ = Tₖ₊₁/2(k + 1) − Tₖ₋₁/2(k − 1)
	half := (end - start) / 2
	p.integral[1] = half * p.rate[0]
	for k := 1; k <= degree; k++ {
		p.integral[k+1] += half * p.rate[k] / float64(2*(k+1))
		if k > 1 {
			p.integral[k-1] -= half * p.rate[k] / float64(2*(k-1))
		}
	}
	p.integral[0] = -evaluate(p.integral[:], -1)
	return p, nil
}

func (p *Panel) estimateError() float64 {
	return (math.Abs(p.rate[degree-1]) + math.Abs(p.rate[degree])) * (p.End - p.Start)
}

// Describes reports whether the rate is still the one that the panel was made from.
func (p *Panel) Describes(rate Rate) bool {
	again, err := fit(rate, p.Start, p.End)
	return err == nil && again == *p
}

// Integral is that from Start to a time.
func (p *Panel) Integral(t float64) float64 {
	if t <= p.Start || p.End <= p.Start {
		return 0
	}
	return evaluate(p.integral[:], min(2*(t-p.Start)/(p.End-p.Start)-1, 1))
}

// TimeOf is when the integral reaches a value, or +Inf if it does not within the panel.
func (p *Panel) TimeOf(value float64) float64 {
	const closeEnough, mostTries = 1e-14, 100
	whole := p.Integral(p.End)
	if whole <= value {
		return math.Inf(1)
	}
	// Newton's method, with a bisection whenever it would leave the bracket.
	half := (p.End - p.Start) / 2
	low, high, x := -1.0, 1.0, 2*value/whole-1
	for range mostTries {
		excess := evaluate(p.integral[:], x) - value
		if math.Abs(excess) <= closeEnough*whole {
			break
		}
		if excess < 0 {
			low = x
		} else {
			high = x
		}
		x -= excess / (half * evaluate(p.rate[:], x))
		if !(x > low && x < high) {
			x = (low + high) / 2
		}
	}
	return min(p.Start+float64((x+1)*half), p.End)
}

// evaluate sums a Chebyshev series by Clenshaw's recurrence.
func evaluate(series []float64, x float64) float64 {
	var next, afterNext float64
	for k := len(series) - 1; k > 0; k-- {
		next, afterNext = series[k]+float64(2*x*next)-afterNext, next
	}
	return series[0] + float64(x*next) - afterNext
}
