package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
)

// Under a tension T, a chain's links of mass m and length l swing at about √(T/ml) radians a second. An explicit
// method needs several steps for each radian, so a frame is split while a chain is that taut.

const (
	mostHalvings = 10
	// tautest is the most that (radians a step)² may be.
	tautest = 1.0 / 8
	// calmSteps must pass with room to spare before the steps are doubled again. Steps that kept changing
	// with the tension would pump energy into the chain.
	calmSteps = 1000
)

// pace is how finely frames are split.
type pace struct{ halvings, calm int }

// nominal is the length of a step that nothing has cut.
func (w *World) nominal() float64 { return math.Ldexp(w.DT(), -w.step.pace.halvings) }

// advanceStably takes the main stage through as much of the rest of the frame as its chains allow.
func (w *World) advanceStably(rest float64) (taken float64, err error) {
	s := &w.step
	if s.pace.calm >= calmSteps && s.start == 0 {
		s.pace = pace{halvings: s.pace.halvings - 1}
	}
	for ; ; s.pace = (pace{halvings: s.pace.halvings + 1}) {
		h := rest
		if nominal := w.nominal(); s.pace.halvings > 0 && rest > nominal*(1+touchShare) {
			h = nominal
		}
		taken, err = w.main.advance(s.frame.Start+s.start, h, s.smooth)
		if _, blewUp := errors.AsType[*engine.BlowUp](err); err != nil && !blewUp {
			return 0, err
		}
		tautness := w.main.stiffness() * h * h
		if tautness > tautest && s.pace.halvings < mostHalvings {
			continue
		}
		if s.pace.halvings > 0 && !w.toldOfPace {
			w.toldOfPace = true
			w.Log.Warn(fmt.Sprintf("dt = %g is too long for the tension in the rods or joints at t = %.6g, so frames are split into %d or more steps "+
				"while that lasts; a smaller dt would be more accurate", w.DT(), w.Time(), 1<<s.pace.halvings))
		}
		if s.pace.calm++; s.pace.halvings == 0 || tautness > tautest/8 {
			s.pace.calm = 0
		}
		if len(w.layout.fields)+len(w.main.springs) > 0 {
			err = cmp.Or(w.CheckStability(w.main.stepper, h), err)
		}
		return taken, err
	}
}

// stiffness is the greatest T/ml at the last evaluation. A tie to something fixed is stable for longer, and is let turn
// a whole radian a step. An adaptive method minds its own steps.
func (s *stage) stiffness() (greatest float64) {
	if s.stepper.Method().Adaptive {
		return 0
	}
	for _, t := range s.held.ties {
		if t.bond == nil {
			continue
		}
		scale := max(t.a.inverseMass(), t.b.inverseMass()) / t.size()
		if !t.a.moves() || !t.b.moves() {
			scale *= tautest
		}
		for i := range t.loads {
			greatest = max(greatest, math.Abs(t.loads[i].trial)*scale)
		}
	}
	return greatest
}
