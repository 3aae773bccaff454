package engine

import "math"

const (
	// samplesPerStep is how often a step is sampled for crossings.
	samplesPerStep = 8
	// firstSample is the share of a step after which a value that is leaving zero is sampled. The samples then
	// spread out geometrically, so that even the briefest flight between two bounces is seen.
	firstSample = 0x1p-39
	// relativeRoundOff is the round-off in a step's polynomial, as a share of a value's magnitude.
	relativeRoundOff = 1e-12
	// crossingResolution is the share of its offset to which a crossing is located.
	crossingResolution = 0x1p-52
)

// forecast is a watcher's next sample in a step, or the zero or the error that comes before that sample.
type forecast struct {
	kind     forecastKind
	from, at float64 // offsets: of the last accepted value, and of this one
	value    float64
	noise    float64 // of the value, at a crossing or a touch
	peak     float64 // the greatest size met on the way
	err      error
}

type forecastKind uint8

const (
	unknown forecastKind = iota
	sampled
	crossing // at is just past a change of sign
	touch    // the value reaches zero and keeps its sign
	failure  // the value could not be read after from
)

// probe reads a watcher at offsets within a step.
type probe struct {
	*Watcher
	system Flow
	step   float64 // its length
	limit  float64 // the last offset that may be read
}

func (p probe) valueAt(offset float64) (float64, error) {
	if err := p.model.seekOnce(p.system, offset); err != nil {
		return 0, err
	}
	return p.read()
}

// forecastFrom looks one sample ahead of an offset at which the value is w.last.
func (p probe) forecastFrom(from float64) forecast {
	stride := min(p.step/samplesPerStep, max(firstSample*p.step, (samplesPerStep-1)*(from-p.zeroOffset)))
	f := forecast{kind: sampled, from: from, at: min(max(from+stride, math.Nextafter(from, p.limit)), p.limit)}
	f.value, f.err = p.valueAt(f.at)
	if f.err == nil && p.mayHideZero(f) {
		f.err = p.seekHiddenZero(&f)
	}
	if f.err == nil && f.kind == sampled && p.crosses(f.value) {
		f.err = p.locate(&f)
	}
	if f.err != nil {
		f.kind, f.at = failure, from
	}
	return f
}

// goesStraightOn reports whether the planned motion takes a value that has just crossed onwards at a finite rate, and not from rest.
// An Extrapolator may move only some of what the value reads, so that it seems halted. The curve of a first-order step cannot tell.
func (p probe) goesStraightOn(from float64) bool {
	const brief = 1e-3 // of a step
	h := min(brief*p.step, (p.limit-from)/2)
	if p.model.kind != continuous || p.model.method.Order <= 1 {
		return false
	}
	var values [3]float64
	for i := range values {
		value, err := p.valueAt(from + float64(i)*h)
		if err != nil {
			return false
		}
		values[i] = value
	}
	// In twice the time a value goes twice as far at a steady rate, and four times as far from rest.
	first, second := values[1]-values[0], values[2]-values[0]
	return sign(first) == -p.cameFrom && math.Abs(second) < 3*math.Abs(first)
}

// locate narrows a forecast to the crossing, and measures the noise in the value there.
func (p probe) locate(f *forecast) error {
	const roundings = 8 // in the user's arithmetic
	found, err := firstCrossing(bracket{f.from, f.at, p.last, f.value}, func(offset float64) (float64, error) {
		value, err := p.valueAt(offset)
		if sign(value) == p.side {
			f.peak = max(f.peak, math.Abs(value))
		}
		return value, err
	})
	if err != nil {
		return err
	}
	// The last jump is one rounding of the value if it is far below the value's scale, and otherwise a real jump.
	// A value that has hardly left zero has shown no scale yet, so a sample further on supplies one.
	jump, scale := math.Abs(found.fb-found.fa), max(p.runPeak, finiteAbs(f.value))
	if jump >= negligibleShare*scale {
		further, err := p.valueAt(min(found.b+p.step/samplesPerStep, p.limit))
		if err != nil {
			return err
		}
		scale = max(scale, finiteAbs(further))
	}
	if jump < negligibleShare*scale {
		f.noise = max(roundings*jump, relativeRoundOff*(finiteAbs(p.last)+finiteAbs(f.value)))
	}
	f.kind, f.at, f.value = crossing, found.b, found.fb
	return nil
}

// mayHideZero reports whether a value may have touched zero between two samples of the same sign.
func (p probe) mayHideZero(f forecast) bool {
	if p.side == 0 || sign(f.value) != p.side {
		return false
	}
	before, after := math.Abs(p.last), math.Abs(f.value)
	deviation := math.Abs(f.value - p.last - p.slope*(f.at-f.from))
	const steepFall = 8 // after which the value is so small that its curvature could hide a kink
	return after < before/steepFall || deviation > min(before, after)/2 && (sign(p.slope) == -p.side || after < before/2)
}

// seekHiddenZero looks for a jump to or from zero, as a remainder makes, and then for a dip. If it finds the other
// sign it moves the forecast's sample there.
func (p probe) seekHiddenZero(f *forecast) error {
	middle := (p.last + f.value) / 2
	jump, err := firstCrossing(bracket{f.from, f.at, p.last - middle, f.value - middle}, func(offset float64) (float64, error) {
		value, err := p.valueAt(offset)
		return value - middle, err
	})
	if err != nil {
		return err
	}
	at, rate := jump.a, math.Abs(p.slope)
	// A value that is merely far below its peak, as the tail of a pulse is, has not reached zero. So it must also be
	// small beside the values next to it. If it has yet to rise again, the next sample will tell.
	nearby := negligibleShare * rate * p.step
	if math.Abs(jump.fb+middle) < math.Abs(jump.fa+middle) {
		at = jump.b
		nearby = max(nearby, math.Abs(f.value)/2)
	}
	var value float64
	if smooth := math.Abs(jump.fb-jump.fa) <= math.Abs(f.value-p.last)/2; smooth {
		at, value, err = p.nearestZero(f.from, f.at)
		nearby = min(math.Abs(f.value)/2, negligibleShare*max(math.Abs(p.last), math.Abs(f.value)))
	} else {
		value, err = p.valueAt(at) // Subtracting middle may have rounded it away.
	}
	if err != nil {
		return err
	}
	tolerance := p.model.clock.tolerance(p.model.Time())
	noise := min(relativeRoundOff*finiteAbs(p.peak)+rate*timeTolerance(p.model.Time(), p.step), nearby)
	// Round-off can set the clock back a little at the end of a frame, and show the same zero twice.
	repeated := p.cameFrom != 0 && p.model.clock.frame.Start+at-p.firedAt <= 2*tolerance
	switch {
	case math.Abs(value) <= noise && p.direction != p.side && !repeated:
		f.kind, f.at, f.value, f.noise = touch, at, value, noise
	case sign(value) == -p.side:
		f.at, f.value = at, value
	}
	return nil
}

// nearestZero finds where the value is least on its own side, by golden-section search. It stops early at the other sign.
func (p probe) nearestZero(low, high float64) (at, value float64, err error) {
	const shorter = 2 - math.Phi
	side := float64(p.side)
	at = low + shorter*(high-low)
	value, err = p.valueAt(at)
	for resolution := 0x1p-50 * high; err == nil && side*value > 0 && high-low > resolution; {
		next := at + shorter*(high-at)
		if at-low > high-at {
			next = at - shorter*(at-low)
		}
		var other float64
		other, err = p.valueAt(next)
		if side*other < side*value {
			at, next, value = next, at, other
		}
		if next < at {
			low = next
		} else {
			high = next
		}
	}
	return at, value, err
}

// bracket is an interval, with a function's values at its ends.
type bracket struct{ a, b, fa, fb float64 }

// firstCrossing narrows a bracket to where f loses the sign that it has at a, by the Illinois method with
// a bisection every third try, so that a jump in f is found too.
func firstCrossing(x bracket, f func(float64) (float64, error)) (bracket, error) {
	side := sign(x.fa)
	resolution := crossingResolution * x.b
	moved := 0
	weightA := x.fa
	weightB := x.fb
	flat := false
	for try := 1; x.b-x.a > 2*resolution; try++ {
		middle := min(max(x.a+(x.b-x.a)*weightA/(weightA-weightB), x.a+resolution), x.b-resolution)
		if try%3 == 0 || flat || math.IsNaN(middle) {
			middle = x.a + (x.b-x.a)/2
		}
		value, err := f(middle)
		if err != nil {
			return x, err
		}
		flat = flat || value == x.fa || value == x.fb
		if sign(value) == side {
			if moved == -1 {
				weightB /= 2
			}
			x.a, x.fa, weightA, moved = middle, value, value, -1
		} else {
			if moved == 1 {
				weightA /= 2
			}
			x.b, x.fb, weightB, moved = middle, value, value, 1
		}
	}
	return x, nil
}
