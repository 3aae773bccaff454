package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
)

// substeps is how finely frames are split while a chain is too taut for the step.
type substeps struct{ halvings, calm int }

// nominalLength is the length of a step that nothing has cut.
func (s *step) nominalLength() float64 { return math.Ldexp(s.world.model.DT(), -s.substeps.halvings) }

// advanceStably takes the main system through as much of the rest of the frame as its chains allow.
func (s *step) advanceStably(rest float64) (taken float64, err error) {
	w := s.world
	if s.substeps.calm >= calmSteps && s.start == 0 {
		s.substeps = substeps{halvings: s.substeps.halvings - 1}
	}
	for {
		h := rest
		if nominal := s.nominalLength(); s.substeps.halvings > 0 && rest > nominal*(1+touchTolerance) {
			h = nominal
		}
		taken, err = w.main.advance(s.frame.Start+s.start, h, s.continuable)
		if _, blewUp := errors.AsType[*engine.BlowUp](err); err != nil && !blewUp {
			return 0, err
		}
		swing := w.main.chainStiffness() * h * h
		if swing > mostSwing && s.substeps.halvings < mostHalvings {
			s.substeps = substeps{halvings: s.substeps.halvings + 1}
			continue
		}
		s.substeps.calm++
		if s.substeps.halvings == 0 || swing > mostSwing/8 {
			s.substeps.calm = 0
		}
		s.warnOfSplit()
		if len(w.layout.fields)+len(w.main.springs) > 0 {
			err = cmp.Or(w.model.CheckStability(w.main.stepper, h), err)
		}
		return taken, err
	}
}

func (s *step) warnOfSplit() {
	if s.substeps.halvings == 0 || s.warnedOfSplit {
		return
	}
	s.warnedOfSplit = true
	m := s.world.model
	m.Log.Warn(fmt.Sprintf("dt = %g is too long for the tension in the rods or joints at t = %.6g, so frames are split into %d or more steps "+
		"while that lasts; a smaller dt would be more accurate", m.DT(), m.Time(), 1<<s.substeps.halvings))
}

// chainStiffness is the greatest T/ml at the last evaluation. A constraint to something fixed is stable for longer, and may turn
// a whole radian a step. An adaptive method chooses its own steps.
func (s *system) chainStiffness() (greatest float64) {
	if s.stepper.Method().Adaptive {
		return 0
	}
	for _, c := range s.islands.constraints {
		if c.link == nil {
			continue
		}
		scale := max(c.a.inverseMass(), c.b.inverseMass()) / c.size()
		if !c.a.moves() || !c.b.moves() {
			scale *= mostSwing
		}
		for i := range c.loads {
			greatest = max(greatest, math.Abs(c.loads[i].trial)*scale)
		}
	}
	return greatest
}
