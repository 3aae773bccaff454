package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Drag resists motion through a fluid.
//
//	F = −(Linear + Quadratic·|u|)·u,  u = v − Wind
type Drag struct {
	On                Selection
	Linear, Quadratic float64
	Wind              vec.Vec3
}

func init() {
	registerForce("drag", func(a *Archive, r *checkpoint.Record, d *Drag) {
		a.ExchangeSelection(r, &d.On)
		r.Number("linear", &d.Linear)
		r.Number("quadratic", &d.Quadratic)
		r.Vec("wind", &d.Wind)
	})
}

// Validate implements ForceDef.
func (d Drag) Validate(w *World) error {
	if !d.Wind.Finite() {
		return fmt.Errorf("wind must be finite, not %v", d.Wind)
	}
	return cmp.Or(d.On.Validate(w), checkNonNegative("linear", d.Linear), checkNonNegative("quadratic", d.Quadratic))
}

// Flags implements ForceDef.
func (Drag) Flags() Flags { return UsesVelocity | DoesWork }

// Apply implements Law.
func (d Drag) Apply(s *Stage) error {
	for _, b := range s.Bodies(d.On) {
		u := s.vel[b.index].Sub(s.world.inPlane(d.Wind))
		s.AddForce(b, u.Scale(-d.Linear-d.Quadratic*u.Len()))
	}
	return nil
}

// PotentialEnergy implements Law.
func (Drag) PotentialEnergy(*World, *Body) (float64, error) { return 0, nil }
