package scene

import (
	"errors"
	"slices"
)

// Lengths are in a field's unit coordinates.
const (
	longestStep, shortestStep = 1.0 / 64, 1e-5
	// A step is halved if the cosine of the field's turn along it is below this: about 8°.
	minCosine = 0.99
	// closingGap is how near a line must come to its start to be a loop.
	closingGap = 1e-3
	// maxLineLength and maxLineSteps end a line that winds for ever, as onto a limit cycle.
	maxLineLength = 8
	maxLineSteps  = 2000
)

// ending is why a field line ends.
type ending int

const (
	leftRegion ending = iota
	stopped           // at a source, a sink, or where there is no field
	closed
	tooLong
)

// direction is the field's unit vector, times a sign.
func (f *field) direction(u Vector, sign float64) Vector {
	const slight = 1e-3
	v := f.at(u).Unit().scale(sign)
	within := Vector{}
	for _, axis := range f.axes {
		within = within.with(axis, v.at(axis))
	}
	if v.Distance(within) > slight {
		f.err = errors.New("the field points out of the plane of min and max, so its lines leave it; " +
			"give min and max that differ along all three axes, or draw arrows")
	}
	return within
}

// trace follows the field from a point by the classical Runge–Kutta method: forwards if sign is 1, and backwards if it is −1.
// A step across a source or a sink meets a reversed field, so it is halved until the line ends there.
func (f *field) trace(start Vector, sign, maxLength float64) ([]Vector, ending) {
	region := aabb{high: f.size}
	line := []Vector{start}
	at, k1, step, length := start, f.direction(start, sign), longestStep, 0.0
	for range maxLineSteps {
		k2 := f.direction(at.add(k1.scale(step/2)), sign)
		k3 := f.direction(at.add(k2.scale(step/2)), sign)
		k4 := f.direction(at.add(k3.scale(step)), sign)
		cosine := min(k1.dot(k2), k1.dot(k3), k1.dot(k4))
		if cosine < minCosine && step > shortestStep {
			step /= 2
			continue
		}
		if cosine <= 0 { // A lesser turn is a kink, as between two media.
			return line, stopped
		}
		next := at.add(k1.add(k2.scale(2)).add(k3.scale(2)).add(k4).scale(step / 6))
		if !region.contains(next) {
			if _, edge, visible := region.clipSegment(at, next); visible {
				line = append(line, edge)
			}
			return line, leftRegion
		}
		if ahead := start.sub(at).dot(k1); length > 4*closingGap && ahead > 0 && ahead <= step &&
			at.lerp(next, ahead/step).Distance(start) < closingGap {
			return append(line, start), closed
		}
		line = append(line, next)
		length += step
		if length > maxLength {
			break
		}
		at = next
		k1 = f.direction(at, sign)
		step = min(1.5*step, longestStep)
	}
	return line, tooLong
}

// lineThrough is the whole field line through a point, in the field's direction.
func (f *field) lineThrough(seed Vector) []Vector {
	ahead, end := f.trace(seed, 1, maxLineLength)
	if end == closed {
		return ahead
	}
	behind, _ := f.trace(seed, -1, maxLineLength)
	slices.Reverse(behind)
	return append(behind, ahead[1:]...)
}
