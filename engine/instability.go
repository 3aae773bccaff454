package engine

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/integrate"
)

// This file stops a run that is unstable at the default settings. A user who chooses dt or the integrator may want to see
// the instability, so that run goes on.

const (
	// suspicionDecay lowers the threshold for another analysis at each step, so that an old false alarm soon stops masking others.
	suspicionDecay = 0.999
	// An instability that is gone a step's length away, as in a close encounter, must last for persistentSteps.
	persistentSteps = 3
	// An instability that does not grow stops a run only in its first frames, where it is the whole motion.
	// Later it is chatter about a point where a force changes direction. Dry friction chatters at rest, however early.
	earlyFrames = 10
	// How far the analysis perturbs the state, in steps: for the derivative at the state, and over the next few steps' range.
	localReach, wideReach = 1e-4, 4
	// accurateShare of the fastest time scale is a step that follows it to about 1%.
	accurateShare = 0.1
)

// stability is what a model remembers of its steps' signs of instability.
type stability struct {
	dismissed     integrate.Suspicion // the largest signs that an analysis did not confirm
	unstableSteps int                 // in a row
}

func (s *stability) dismiss(suspicion float64) {
	s.dismissed.Instability = max(s.dismissed.Instability, finiteAbs(suspicion))
	s.unstableSteps = 0
}

// DTIsDefault reports whether nothing has set the length of a frame.
func (m *Model) DTIsDefault() bool { return !m.dtChosen }

// CheckStability fails if the step of h just taken was unstable, unless the user has chosen dt or the integrator.
func (m *Model) CheckStability(stepper *integrate.Stepper, h float64) error {
	if m.dtChosen || m.methodChosen {
		return nil
	}
	s := &m.stability
	s.dismissed.Instability *= suspicionDecay
	s.dismissed.Abruptness *= suspicionDecay
	signs := stepper.Suspicion()
	if signs.Instability > 2*s.dismissed.Instability || s.unstableSteps > 0 {
		if err := m.checkGrowth(stepper, h, signs); err != nil {
			return err
		}
	}
	if signs.Abruptness > 1.5*s.dismissed.Abruptness {
		return m.checkEncounter(stepper, signs)
	}
	return nil
}

// checkEncounter fails if the step began a brief encounter, such as a bounce on a stiff force, that steps so long get wrong.
func (m *Model) checkEncounter(stepper *integrate.Stepper, signs integrate.Suspicion) error {
	// The time scale is that of the whole change. A jump in the force needs the most steps, about 30 for 3%.
	const share, singular = 1.0 / 30, 1e-6
	defer m.keepCounts()()
	timeScale, unresolved := stepper.UnresolvedEncounter(signs)
	if !unresolved {
		m.stability.dismissed.Abruptness = finiteAbs(signs.Abruptness)
		return nil
	}
	blowUp := m.unstable(stepper, timeScale, share)
	if timeScale < singular*m.dt {
		blowUp.Advice += ". The force may even be infinite there, as where two point masses meet, and then no dt is short enough: " +
			"soften the force, or keep the bodies apart"
	}
	return blowUp
}

// checkGrowth fails if the step is beyond the method's limit, and the error grows.
func (m *Model) checkGrowth(stepper *integrate.Stepper, h float64, signs integrate.Suspicion) error {
	defer m.keepCounts()()
	s := &m.stability
	limit := stepper.Method().StabilityLimit / h
	fastest := stepper.FastestRate(localReach, limit)
	if fastest <= limit {
		s.dismiss(signs.Instability)
		return nil
	}
	s.unstableSteps++
	persistent := s.unstableSteps >= persistentSteps
	early := m.clock.frames < earlyFrames
	if !persistent && stepper.FastestRate(wideReach, limit) <= limit {
		return nil
	}
	confirmed := !stepper.IsDryFriction(signs) && (persistent && early || stepper.Diverges())
	if !confirmed {
		if !early {
			s.dismiss(signs.Instability)
		}
		return nil
	}
	return m.unstable(stepper, 1/fastest, accurateShare)
}

// unstable is the error that advises a share of the time scale for dt.
func (m *Model) unstable(stepper *integrate.Stepper, timeScale, share float64) *BlowUp {
	return &BlowUp{
		What: "the run became unstable", Time: m.Time(), Integrator: stepper.Method().Name, TooFast: true,
		Advice: fmt.Sprintf("the default dt = %g is too long for the fastest motion, whose time scale is %.2g; "+
			`give dt = %.1g or less, or an integrator that chooses its own steps: "dopri5", or "radau5" for a fast decay`,
			m.dt, timeScale, roundDown(share*timeScale)),
	}
}

// roundDown keeps one significant digit.
func roundDown(x float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(x))))
	return max(math.Floor(x/unit), 1) * unit // The logarithm rounds up just below a power of ten.
}
