package world

import (
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

const (
	unstableAdvice = "either the step is too long for a stiff or close encounter, so try a smaller dt or an adaptive integrator, " +
		"or a force divides by zero"
	singularAdvice    = "look for a force that grows without limit there, such as that between two points that meet"
	constrainedAdvice = "an implicit method needs smooth forces, which a crowd of contacts, a whipping chain or joints that hold one " +
		"freedom twice do not give; use verlet, rk4 or dopri5, or try a smaller dt"
)

// checkFinite names the body whose part of y is not finite. One that will take shorter steps is left until then.
func (s *system) checkFinite(y []float64) error {
	sum := 0.0
	for _, value := range y[:2*s.problem.Pairs] {
		sum += value * 0 // NaN for an infinity, with no branch
	}
	if sum == 0 {
		return nil
	}
	pos, vel, _ := s.linearParts(y)
	_, phiRate, _ := s.angularParts(y)
	for i, b := range s.bodies {
		if len(b.constraints()) > 0 && (s.world.layout.links > 0 || !s.hasLaws()) && !b.inPile() || s == &s.world.main && b.longestStep() < s.length/2 {
			continue
		}
		if !vel[i].Finite() || !pos[i].Finite() || b.turns() && !phiRate[b.angular.index].Finite() {
			how := "infinite"
			if math.IsNaN(vel[i].X + vel[i].Y + vel[i].Z) {
				how = "NaN (not a number)"
			}
			return &engine.BlowUp{What: fmt.Sprintf("the motion of %v became %s", b, how), Advice: unstableAdvice}
		}
	}
	return nil
}

// explain adds the time and the integrator to an error of the stepping. An error of the user's code stays as it is.
func (w *World) explain(err error, t float64) error {
	var blowUp *engine.BlowUp
	var failure *integrate.Failure
	switch {
	case errors.As(err, &failure) && w.Integrator().Implicit && len(w.contacts.all)+len(w.layout.permanent) > 0:
		blowUp = &engine.BlowUp{What: failure.Reason, Advice: constrainedAdvice}
	case errors.As(err, &failure):
		blowUp = &engine.BlowUp{What: failure.Reason, Advice: singularAdvice}
	case !errors.As(err, &blowUp) || blowUp.Integrator != "":
		return err
	}
	blowUp.Time, blowUp.Integrator = t, w.Integrator().Name
	return blowUp
}
