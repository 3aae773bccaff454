package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

const (
	// curveIntervals is prime, so that the first samples do not fall in step with a periodic function.
	curveIntervals = 499
	// curveHalvings narrows an interval to 2e-9 of the range. One that still bends holds a jump or a pole.
	curveHalvings = 20
	// curveBudget bounds the samples of a function that is rough everywhere.
	curveBudget = 30000
	// curveTolerance is the allowed bend, relative to the function's usual range: under half a pixel.
	curveTolerance = 5e-4
	// poleHeight is how many usual ranges away a value beside a gap must be for the gap to count as a pole.
	poleHeight = 100
)

// Curve draws y = fn(x) from a to b. It calls fn at once, more often where the
// curve bends, and evenly in log x if the x axis is by then a log axis. Jumps and
// poles are left as gaps, and a pole does not stretch the y axis.
func (f *Figure) Curve(fn func(x float64) float64, a, b float64, style Style) error {
	axes := f.Axes()[0]
	if !coord.CanDraw(a, false) || !coord.CanDraw(b, false) || a == b {
		return fmt.Errorf("a curve needs two different, finite ends; got %g and %g", a, b)
	}
	if axes.XLog && min(a, b) <= 0 {
		return fmt.Errorf("on a log axis a curve's ends must be above zero; got %g and %g", a, b)
	}
	s := sampler{fn: fn, x: coord.Axis{Log: axes.XLog}, y: coord.Axis{Log: axes.YLog}}
	s.start(min(a, b), max(a, b))
	for range curveHalvings {
		s.refine()
	}
	return f.add(item{s.curve(), roleLine, style}, "")
}

type sample struct {
	x, y float64
	// rough marks the interval from here to the next sample as not yet straight.
	rough bool
}

type sampler struct {
	fn      func(float64) float64
	x, y    coord.Axis
	samples []sample
	// low and high bound most of the values, scaled.
	low, high float64
	exhausted bool
}

func (s *sampler) drawable(p sample) bool { return coord.CanDraw(p.y, s.y.Log) }

func (s *sampler) between(a, b, fraction float64) float64 {
	return geom.Clamp(s.x.Unscaled(s.x.Scaled(a)*(1-fraction)+s.x.Scaled(b)*fraction), a, b)
}

func (s *sampler) start(a, b float64) {
	var values []float64
	for i := range curveIntervals + 1 {
		x := s.between(a, b, float64(i)/curveIntervals)
		p := sample{x, s.fn(x), i < curveIntervals}
		s.samples = append(s.samples, p)
		if s.drawable(p) {
			values = append(values, s.y.Scaled(p.y))
		}
	}
	slices.Sort(values)
	if len(values) > 0 {
		tail := len(values) / 25
		if values[tail] == values[len(values)-1-tail] {
			tail = 0
		}
		s.low, s.high = values[tail], values[len(values)-1-tail]
	}
}

// distance is how far a sample lies from the middle of the usual range.
func (s *sampler) distance(p sample) float64 { return math.Abs(s.y.Scaled(p.y) - (s.low+s.high)/2) }

// refine halves every rough interval.
func (s *sampler) refine() {
	if len(s.samples) > curveBudget {
		s.exhausted = slices.ContainsFunc(s.samples, func(p sample) bool { return p.rough })
		return
	}
	refined := make([]sample, 0, len(s.samples))
	for i, p := range s.samples {
		if !p.rough {
			refined = append(refined, p)
			continue
		}
		q := s.samples[i+1]
		x := s.between(p.x, q.x, 0.5)
		middle := sample{x: x, y: s.fn(x)}
		if s.drawable(p) && s.drawable(middle) && s.drawable(q) {
			bend := math.Abs(s.y.Scaled(middle.y) - (s.y.Scaled(p.y)+s.y.Scaled(q.y))/2)
			p.rough = bend > max(curveTolerance*max(s.high-s.low, s.distance(middle)), coord.Resolution*math.Abs(s.high))
			middle.rough = p.rough
		} else {
			p.rough = s.drawable(p) != s.drawable(middle)
			middle.rough = s.drawable(middle) != s.drawable(q)
		}
		refined = append(refined, p, middle)
	}
	s.samples = refined
}

func (s *sampler) curve() *curve {
	c := &curve{low: math.Inf(-1), high: math.Inf(1), coarse: s.exhausted}
	usual := s.high - s.low
	for i, p := range s.samples {
		c.x, c.y = append(c.x, p.x), append(c.y, p.y)
		if !p.rough || s.exhausted {
			continue
		}
		q := s.samples[i+1]
		for _, end := range []sample{p, q} {
			if s.drawable(end) && s.distance(end) > poleHeight*usual {
				c.low, c.high = s.y.Unscaled(s.low-usual/4), s.y.Unscaled(s.high+usual/4)
			}
		}
		if math.Abs(s.y.Scaled(q.y)-s.y.Scaled(p.y)) > 20*curveTolerance*usual {
			c.x, c.y = append(c.x, math.NaN()), append(c.y, math.NaN())
		}
	}
	return c
}

// curve is a line whose gaps, where x is NaN, are meant.
type curve struct {
	line
	// low and high bound what the y axis needs to show.
	low, high float64
	coarse    bool
}

func (c *curve) extend(e *coord.Extent) {
	if c.coarse {
		e.LayerNotes = append(e.LayerNotes, "fine detail of the curve left out (it changes too fast; draw a narrower range)")
	}
	var first [coord.ValueClasses]float64
	var count [coord.ValueClasses]int
	for i, x := range c.x {
		if e.X.Include(x) != coord.Drawable || e.X.Excludes(x, x) {
			continue
		}
		problem := coord.Classify(c.y[i], e.Y.Log)
		if problem == coord.Drawable {
			e.Y.Include(geom.Clamp(c.y[i], c.low, c.high))
			continue
		}
		if count[problem] == 0 {
			first[problem] = x
		}
		count[problem]++
	}
	for problem, n := range count {
		// One bad value is a pole or a removable singularity, which the gap shows.
		if n > 1 {
			e.LayerNotes = append(e.LayerNotes,
				fmt.Sprintf("part of the curve left out, first at x = %.4g (%s)", first[problem], coord.ValueClass(problem)))
		}
	}
}
