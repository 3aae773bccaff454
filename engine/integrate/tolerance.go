package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

const (
	// leastRTol is the tightest relative tolerance that round-off lets a step meet.
	leastRTol = 4 * numeric.Epsilon
	// roundOffShare is the share of a number that a few operations leave uncertain.
	roundOffShare = 16 * numeric.Epsilon
	// Each of noiseRounds propagates round-off through one more variable, as from a force to a velocity and on to a position.
	noiseRounds = 3
)

// tolerance is the error that one step may make in each entry: absolute + RTol·|y|.
type tolerance struct {
	absolute []float64
	noise    []float64 // what round-off alone does to each entry in a step, as far as is known since the last Step
}

// setTolerance readies the tolerance for a step from s.start.
func (s *Stepper) setTolerance() {
	t, p := &s.tolerance, s.problem
	t.absolute = scratch.Resize(t.absolute, s.controlled())
	if !p.ScaledATol {
		for i := range t.absolute {
			t.absolute[i] = numeric.MaxAbs(p.ATol, tiny)
		}
		return
	}
	p.Scale(s.start, t.absolute)
	for i, size := range t.absolute {
		t.absolute[i] = numeric.MaxAbs(p.ATol*min(size, 1), tiny)
	}
	for i, noise := range t.noise {
		t.absolute[i] = numeric.MaxAbs(t.absolute[i], noise)
	}
}

// allowed is the error that the step may make in an entry of this size.
func (s *Stepper) allowed(entry int, size float64) float64 {
	return s.tolerance.absolute[entry] + numeric.MaxAbs(s.problem.RTol, leastRTol)*size
}

// errorRatio is the largest of factor·errors as a multiple of what is allowed. It notes the entry in s.worst.
func (s *Stepper) errorRatio(factor float64, errors []float64) (largest float64) {
	for i, end := range s.end[:s.controlled()] {
		ratio := math.Abs(factor*errors[i]) / s.allowed(i, numeric.MaxAbs(s.start[i], end))
		if !numeric.Finite(ratio + 0*end) {
			s.worst = i
			return math.Inf(1)
		}
		if ratio > largest {
			largest, s.worst = ratio, i
		}
	}
	return largest
}

// worstError is the error of the entry s.worst, given the last attempt's errorRatio.
func (s *Stepper) worstError(ratio float64) float64 {
	i := s.worst
	return ratio * s.allowed(i, numeric.MaxAbs(s.start[i], s.end[i]))
}

// mayBeNoise reports whether a rejected attempt's error is small enough to be round-off. A variable that ought to be zero
// has only round-off for its size, so a scaled tolerance would have the steps follow that.
func (s *Stepper) mayBeNoise(ratio float64) bool {
	failed := s.worstError(ratio)
	return s.problem.ScaledATol && (failed <= s.problem.ATol || !numeric.Finite(failed) && s.tolerance.absolute[s.worst] < s.problem.ATol)
}

// allowNoise raises an entry's absolute tolerance, but never beyond what it would be unscaled.
func (s *Stepper) allowNoise(entry int, noise float64) {
	t := &s.tolerance
	if len(t.noise) == 0 {
		t.noise = scratch.Resize(t.noise, s.controlled())
		clear(t.noise)
	}
	t.noise[entry] = max(t.noise[entry], min(noise, s.problem.ATol))
	t.absolute[entry] = max(t.absolute[entry], t.noise[entry])
}

// probeNoise moves the time and each variable by their round-off, and takes the response of each rate for its noise.
// Of the responses in two opposite directions it keeps the smaller, since a true jump lies on one side only.
func (s *Stepper) probeNoise(scheme adaptiveScheme) error {
	n := s.controlled()
	resizeEach(s.spare[:], len(s.start))
	moved, response, largest := s.spare[0], s.spare[1], s.spare[2:4]
	clear(largest[0])
	clear(largest[1])
	noise := func(i int) float64 { return s.h * min(largest[0][i], largest[1][i]) / scheme.damping(s, i) }
	for probe := range 2 * noiseRounds {
		round, side := probe/2, probe%2
		direction := float64(1 - 2*side)
		copy(moved, s.start)
		for i, y := range s.start[:n] {
			moved[i] += direction * float64(round+1) * quasiRandomFactor(i) * (roundOffShare*math.Abs(y) + noise(i))
		}
		if err := s.problem.Rate(s.t*(1+direction*float64(round+1)*roundOffShare), moved, response); err != nil {
			return err
		}
		for i, rate := range s.rate[:n] {
			if change := math.Abs(response[i] - rate); numeric.Finite(change) {
				largest[side][i] = max(largest[side][i], change)
			}
		}
	}
	for i := range n {
		s.allowNoise(i, noise(i))
	}
	return nil
}

// quasiRandomFactor is a factor of either sign and a size from 1 to 2, in no pattern that a problem's symmetry could cancel.
func quasiRandomFactor(i int) float64 {
	_, fraction := math.Modf(float64(i+1) * math.Phi)
	return math.Copysign(1+fraction, fraction-0.5)
}
