package narrowphase

// Approach describes a gap between two things over a time that runs from 0 to 1.
type Approach struct {
	// Start is the gap at time 0, and Level the gap that counts as an impact, which is below that.
	Start, Level float64
	// Speed bounds how fast the gap closes.
	Speed float64
	// Grazing is the depth of an overlap that may go unseen.
	Grazing float64
}

// TimeOfImpact is the last time before the gap first falls to its level, by conservative advancement (Mirtich 1996): each advance is
// no longer than the gap could close in, so nothing tunnels. A lower bound on the advances keeps a near miss from taking for ever.
func (a Approach) TimeOfImpact(gapAt func(time float64) float64) (time float64, found bool) {
	const leastAdvance = 1e-6
	above := func(time float64) float64 { return gapAt(time) - a.Level }
	for open := (sample{0, a.Start - a.Level}); open.at < 1 && a.Speed > 0; {
		next := min(open.at+max(max(open.value, a.Grazing)/a.Speed, leastAdvance), 1)
		shut := sample{next, above(next)}
		if !(shut.value >= 0) {
			return findRoot(above, open, shut, (min(a.Start, 0)-a.Level)/2), true
		}
		open = shut
	}
	return 0, false
}

// FirstZero is the time at which a smooth gap, which does not start below zero, first falls to it, within a tolerance.
// It is for a time so short that the gap is nearly a parabola.
func FirstZero(gapAt func(time float64) float64, tolerance float64) (time float64, found bool) {
	const pieces = 4
	open := sample{0, max(gapAt(0), 0)}
	for piece := 1.0; piece <= pieces; piece++ {
		shut := sample{piece / pieces, gapAt(piece / pieces)}
		if shut.value < 0 {
			return findRoot(gapAt, open, shut, tolerance), true
		}
		open = shut
	}
	return 0, false
}

type sample struct{ at, value float64 }

// findRoot narrows a bracket, in which a function falls from 0 or more to below 0, until it has a value from 0 to the tolerance or
// no room is left. It returns that end. It uses regula falsi in the Illinois form, and bisection where that would be slow.
func findRoot(f func(float64) float64, open, shut sample, tolerance float64) float64 {
	const mostSteps, precision, lopsided = 120, 0x1p-52, 1e-3
	start, side := open.at, 0
	for step := 1; step <= mostSteps && shut.at-open.at > precision; step++ {
		// A gap that opens first is zero at the start too, and that is not the root.
		mayOpen := open.at == start && open.value < -lopsided*shut.value
		at := open.at + (shut.at-open.at)*open.value/(open.value-shut.value)
		if mayOpen || step%6 == 0 || !(at > open.at && at < shut.at) {
			at = (open.at + shut.at) / 2
		}
		next := sample{at, f(at)}
		if !(next.value >= 0) {
			if side < 0 {
				open.value /= 2
			}
			shut, side = next, -1
			continue
		}
		if next.value <= tolerance && !mayOpen {
			return at
		}
		if side > 0 {
			shut.value /= 2
		}
		open, side = next, 1
	}
	return open.at
}
