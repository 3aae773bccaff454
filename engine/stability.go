package engine

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/integrate"
)

// A user who chooses dt or the integrator may want to see an unstable run. One who chooses neither wants the motion.

const (
	// suspicionDecay lowers the threshold for another analysis at each step, so that an old false alarm soon stops masking others.
	suspicionDecay = 0.999
	// An instability that is gone a step's length away, as in a close encounter, must last for persistentSteps.
	persistentSteps = 3
	// An instability that does not grow stops a run only in its first frames, where it is the whole motion.
	// Later it is chatter about a point where a force changes direction, as dry friction does at rest.
	earlyFrames = 10
	// How far the analysis perturbs the state, in steps: for the derivative at the state, and over the next few steps' range.
	localReach, wideReach = 1e-4, 4
	// accurateShare of the fastest time scale is a step that follows it to about 1%.
	accurateShare = 0.1
)

// stability is what a model remembers of its steps' signs of instability.
type stability struct {
	dismissed     float64 // the largest suspicion that an analysis did not confirm
	unstableSteps int     // in a row
}

func (s *stability) dismiss(suspicion float64) {
	*s = stability{dismissed: max(s.dismissed, finiteAbs(suspicion))}
}

// DTIsDefault reports whether nothing has set the length of a frame.
func (m *Model) DTIsDefault() bool { return !m.dtChosen }

// CheckStability fails if the step of h just taken was unstable, unless the user has chosen dt or the integrator.
func (m *Model) CheckStability(stepper *integrate.Stepper, h float64) error {
	if m.dtChosen || m.methodChosen {
		return nil
	}
	s := &m.stability
	s.dismissed *= suspicionDecay
	suspicion := stepper.Suspicion()
	if suspicion <= 2*s.dismissed && s.unstableSteps == 0 {
		return nil
	}
	limit := stepper.Method().StabilityLimit / h
	evaluations := m.stats.Evaluations
	defer func() { m.stats.Evaluations = evaluations }()
	fastest := stepper.FastestRate(localReach, limit)
	if fastest <= limit {
		s.dismiss(suspicion)
		return nil
	}
	s.unstableSteps++
	persistent := s.unstableSteps >= persistentSteps
	early := m.clock.frames < earlyFrames
	if !persistent && stepper.FastestRate(wideReach, limit) <= limit {
		return nil
	}
	confirmed := persistent && early || stepper.Diverges()
	if !confirmed {
		if !early {
			s.dismiss(suspicion)
		}
		return nil
	}
	return &BlowUp{
		What: "the run became unstable", Time: m.Time(), Integrator: stepper.Method().Name,
		Advice: fmt.Sprintf("the default dt = %g is too long for the fastest motion, whose time scale is %.2g; "+
			`give dt = %.1g or less, or an integrator that chooses its own steps: "dopri5", or "radau5" for a fast decay`,
			m.dt, 1/fastest, roundDown(accurateShare/fastest)),
	}
}

// roundDown keeps one significant digit.
func roundDown(x float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(x))))
	return math.Floor(x/unit) * unit
}
