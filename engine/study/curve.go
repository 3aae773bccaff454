package study

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/vec"
)

// Curve is a measure against time. A number is held in X.
type Curve struct {
	Times  []float64
	Values []vec.Vec3
}

func (c *Curve) add(t float64, value vec.Vec3) {
	c.Times, c.Values = append(c.Times, t), append(c.Values, value)
}

// at is the value at exactly t, if the curve has one.
func (c Curve) at(t float64) (vec.Vec3, bool) {
	if i, found := slices.BinarySearch(c.Times, t); found {
		return c.Values[i], true
	}
	return vec.Vec3{}, false
}

// magnitude is the length of the largest value.
func (c Curve) magnitude() (largest float64) {
	for _, value := range c.Values {
		largest = max(largest, value.Len())
	}
	return largest
}

// Bounds are the corners of the box that holds every value.
func (c Curve) Bounds() (low, high vec.Vec3) {
	for i, value := range c.Values {
		if i == 0 {
			low, high = value, value
		}
		low, high = low.Min(value), high.Max(value)
	}
	return low, high
}

// valueRange is how much the values vary, or how large they are if, like an energy, they should not vary at all.
func (c Curve) valueRange() float64 {
	const constant = 1e-6 // of the magnitude: more than a good run drifts
	low, high := c.Bounds()
	if extent := high.Sub(low).Len(); extent > constant*c.magnitude() {
		return extent
	}
	return c.magnitude()
}

// abrupt is how many times larger than the changes beside it a change must be to count as a jump.
const abrupt = 4

// jumps reports whether the curve jumps, as a velocity does at an impact.
func (c Curve) jumps() bool {
	change := func(i int) float64 { return c.Values[i].Sub(c.Values[i-1]).Len() }
	// A wave sampled a few times a period can stand still for one sample on each side, but not for two.
	for i, least := 3, c.valueRange()/significanceFactor; i+2 < len(c.Values); i++ {
		if change(i) > least && change(i) > abrupt*max(change(i-2), change(i-1), change(i+1), change(i+2)) {
			return true
		}
	}
	return false
}

// GapTo is the distance between two curves at the times that both have. If both make the same jump at slightly different
// times and one sample falls in between, that sample takes the larger distance of its neighbours.
func (c Curve) GapTo(other Curve) (gap Gap) {
	var ours, theirs [3]vec.Vec3 // the last three samples
	for i, t := range c.Times {
		value, found := other.at(t)
		if !found {
			continue
		}
		ours, theirs = [3]vec.Vec3{ours[1], ours[2], c.Values[i]}, [3]vec.Vec3{theirs[1], theirs[2], value}
		gap.Times, gap.Sizes = append(gap.Times, t), append(gap.Sizes, c.Values[i].Sub(value).Len())
		if middle := len(gap.Sizes) - 2; middle > 0 {
			beside := max(gap.Sizes[middle-1], gap.Sizes[middle+1])
			if gap.Sizes[middle] > abrupt*beside && (jumpsFirst(ours, theirs) || jumpsFirst(theirs, ours)) {
				gap.Sizes[middle] = beside
			}
		}
	}
	return gap
}

// jumpsFirst reports whether, at the middle of three samples, one curve has made a jump that the other is about to make.
func jumpsFirst(early, late [3]vec.Vec3) bool {
	return early[1].Sub(late[1]).Len() > abrupt*max(early[2].Sub(early[1]).Len(), late[1].Sub(late[0]).Len())
}

// Gap is the distance between two curves against time.
type Gap struct{ Times, Sizes []float64 }

// Largest is the largest distance, or 0 if there is none.
func (g Gap) Largest() float64 { return g.largestOf(0, len(g.Sizes)) }

func (g Gap) largestOf(from, to int) (largest float64) {
	for _, size := range g.Sizes[from:min(to, len(g.Sizes))] {
		largest = max(largest, size)
	}
	return largest
}

// passes is the index of the first distance above a level, or −1.
func (g Gap) passes(level float64) int {
	return slices.IndexFunc(g.Sizes, func(size float64) bool { return size > level })
}

// growsPolynomially reports whether the gap grows like a low power of time, as when two runs solve different equations.
// A gap that chaos amplifies from round-off is still tiny a tenth of the way from its onset to its full size.
func (g Gap) growsPolynomially() bool {
	const trace, fourthPower, fewestSamples = 1e-10, 1e-4, 3
	onset, full := g.passes(trace*g.Largest()), g.passes(g.Largest()/10)
	return full >= 0 && g.largestOf(0, onset+max((full-onset)/10, fewestSamples)) > fourthPower*g.Sizes[full]
}

// typicalRoundOff is the error of a sum of so many steps if their roundings are random.
func typicalRoundOff(magnitude, steps float64) float64 {
	return numeric.Epsilon * magnitude * math.Sqrt(steps)
}

// worstRoundOff is the error if they all lean one way, with a few more for the measure itself.
func worstRoundOff(magnitude, steps float64) float64 {
	return numeric.Epsilon * magnitude * (steps + 16)
}
