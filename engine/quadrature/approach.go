package quadrature

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/portable"
)

const (
	// maxOctaves spans a factor of 1e90, which is any length or time of physics in any unit.
	maxOctaves = 300
	// minOctaves samples a range at about a hundred points before anything is concluded.
	minOctaves = 2
	// A search cuts the first octave into so many panels, and goes on until the rest is no wider than two of those.
	searchPanels, searchOctaves = 16, 4
	// confirmingOctaves is how long an infinite range is searched after the function has died away.
	confirmingOctaves = 6
	// Once the limit can be extrapolated, an octave is only searched for unexpected features, with at most this many splits.
	searchSplits = 200
	// giveUpError is the relative error at which going on can show nothing more.
	giveUpError = 1e-5
)

// approach integrates from a start towards a limit, in octaves: each halves the distance to a finite limit,
// or doubles that from an origin. So it finds a function at any scale, and sees how it behaves at the limit.
type approach struct {
	*integration
	start  point
	limit  float64
	origin float64 // the end of the range that is nearer zero

	octaves            int
	total              sums
	direct             estimate // the total, and the rest in one piece
	plain, tapered     sequence
	lastSize, lastLobe float64
	tailEstimate       float64 // of the octaves to come, if they go on shrinking as the last did
	converged          int     // octaves for which the direct estimate has been good enough
	degraded           bool    // an octave has missed its tolerance, by round-off or by oscillating too fast
}

func (a *approach) isInfinite() bool { return math.IsInf(a.limit, 0) }

func (a *approach) octaveEnd(from float64) float64 {
	if a.isInfinite() {
		return from + (from - a.origin)
	}
	return from/2 + a.limit/2
}

func (a *approach) best() estimate {
	best := a.plain.best.updated(a.direct)
	return a.tapered.best.updated(best)
}

func (a *approach) run() estimate {
	if !a.canContinue() {
		return unknown
	}
	a.direct = unknown
	a.plain.restart()
	a.tapered.restart()
	at := a.start
	if !a.isInfinite() && !isResolved(at.x, a.limit) {
		a.finish(at)
		return a.direct
	}
	octaveLimit := maxOctaves
	if !a.isInfinite() {
		octaveLimit += max(0, math.Ilogb(at.x-a.limit)) // 1e300 may stand in for infinity
	}
	for a.octaves < octaveLimit && (a.isInfinite() || isResolved(at.x, a.limit)) {
		next := a.at(a.octaveEnd(at.x))
		if !a.addOctave(at, next) {
			break
		}
		at = next
		a.octaves++
		if (a.octaves >= a.minOctaves() || !isResolved(at.x, a.limit)) && !a.isInfinite() {
			a.finish(at)
		}
		if a.ignoreNotFinite() || a.isDone() {
			break
		}
	}
	return a.best()
}

// isDone never trusts zeros alone: the function may live at a scale not yet reached.
func (a *approach) isDone() bool {
	return a.total.size > 0 && (a.converged >= confirmingOctaves || a.converged > 0 && !a.isInfinite()) ||
		a.degraded && a.total.error > giveUpError*a.scale || !a.canContinue()
}

func (a *approach) isExtrapolated() bool {
	return a.converged == 0 && a.best().error <= acceptable*a.scale
}

// ignoreNotFinite lets a formula overflow, or divide zero by zero, so far out that the rest no longer affects the result.
func (a *approach) ignoreNotFinite() bool {
	const farEnough = 30
	if a.notFinite != nil && (a.converged > 0 || a.degraded || a.octaves >= farEnough && a.isExtrapolated()) {
		a.notFinite = nil
		return true
	}
	return false
}

func (a *approach) minOctaves() int {
	if a.seeksPulses {
		return searchOctaves
	}
	return minOctaves
}

// panelsInOctave keeps a search's panels equally wide in a finite range. Towards infinity they widen with the distance.
func (a *approach) panelsInOctave(from, to point) int {
	switch {
	case !a.seeksPulses || a.degraded || !isResolved(from.x, from.x+(to.x-from.x)/searchPanels):
		return 1
	case a.isInfinite():
		return searchPanels / 2
	}
	return max(searchPanels>>a.octaves, 1)
}

// addOctave reports whether the approach can go on.
func (a *approach) addOctave(from, to point) bool {
	splits := math.MaxInt
	extrapolated := a.isExtrapolated()
	if extrapolated && a.degraded {
		splits = 0
	} else if extrapolated || a.degraded {
		splits = searchSplits
	}
	taper := func(x float64) float64 { return smoothStep((to.x - x) / (to.x - from.x)) }
	octave, worst := a.refine(a.divide(from, to, a.panelsInOctave(from, to), taper), taper, splits)
	if a.ignoreNotFinite() || a.notFinite != nil {
		return false
	}
	const narrow, missed = 1e-6, 2
	a.scale += octave.size
	a.degraded = a.degraded || octave.error > missed*a.tolerance(0)
	if worst.error > acceptable*a.scale && worst.width() < narrow*math.Abs(to.x-from.x) {
		a.singularity = new(worst.middle())
		return false
	}

	before := a.total.value
	a.total.add(octave)
	newError := octave.error + 4*numeric.Epsilon*a.total.size
	a.plain.add(estimate{a.total.value, a.total.error}, newError)
	// Cutting an oscillation off smoothly leaves almost nothing of it, so these settle long before the plain ones.
	a.tapered.add(estimate{before + octave.tapered, a.total.error}, newError)
	// They would settle for sin x too, so the area between two zeros must shrink.
	const undamped = 0.9
	lobe := octave.size / float64(octave.signChanges+1)
	if octave.signChanges > 0 && lobe > undamped*a.lastLobe && lobe > a.tolerance(0) && !a.degraded {
		a.plain.restart()
		a.tapered.restart()
	}
	a.tailEstimate = math.Inf(1)
	if octave.size == 0 {
		a.tailEstimate = 0
	} else if octave.size < a.lastSize {
		a.tailEstimate = octave.size * (octave.size / (a.lastSize - octave.size))
	}
	a.lastSize, a.lastLobe = octave.size, lobe
	if a.isInfinite() {
		a.updateDirect(0, a.tailEstimate, true)
	}
	return true
}

// finish takes the rest of a finite range as one panel.
func (a *approach) finish(from point) {
	rest := a.newPanel(from, point{a.limit, math.NaN()}, nil)
	if a.notFinite != nil {
		return
	}
	const smooth = 1e-3
	if rest.error > smooth*rest.size { // a singularity may hold far more than the nodes see
		rest.error += a.tailEstimate
	}
	// However small it seems, a rest that dwarfs all before it may be the flank of a peak at the limit.
	a.updateDirect(rest.value, rest.error, rest.error <= smooth*(a.total.size+rest.size) && rest.spike == nil && !a.peaksAtLimit(rest))
}

// peaksAtLimit looks for a peak between the limit and the last node of a panel that otherwise seems done.
func (a *approach) peaksAtLimit(rest panel) bool {
	const samples, factor, peakFactor = 12, 64, 100
	distance := rest.from.x - a.limit
	for i := 0; i < samples && rest.error <= a.tolerance(rest.size) && isResolved(a.limit, a.limit+distance/factor); i++ {
		distance /= factor
		height := math.Abs(a.at(a.limit + distance).y)
		if numeric.Finite(height) && height > peakFactor*rest.size/rest.width() && height*math.Abs(distance) > acceptable*a.scale {
			return true
		}
	}
	return false
}

func (a *approach) updateDirect(rest, restError float64, trusted bool) {
	a.direct = estimate{a.total.value + rest, a.total.error + restError}
	if trusted && restError <= a.tolerance(math.Abs(rest)) {
		a.converged++
	} else {
		a.converged = 0
	}
}

// smoothStep rises from 0 to 1 as u does, and all its derivatives are zero at both ends.
func smoothStep(u float64) float64 {
	const steepness = 2
	u = min(max(u, 0), 1)
	return 1 / (1 + portable.Exp(steepness*(1/u-1/(1-u))))
}
