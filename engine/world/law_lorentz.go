package world

import (
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Lorentz is the force of uniform electric and magnetic fields on charged bodies.
//
//	F = q (E + v × B),  U = −q E·x
type Lorentz struct {
	On   Selection
	E, B vec.Vec3
}

func init() {
	registerForce("lorentz", func(a *Archive, r *checkpoint.Record, l *Lorentz) {
		a.ExchangeSelection(r, &l.On)
		r.Vec("e", &l.E)
		r.Vec("b", &l.B)
	})
}

// Validate implements ForceDef.
func (l Lorentz) Validate(w *World) error {
	if !l.E.Finite() || !l.B.Finite() {
		return fmt.Errorf("E and B must be finite, not %v and %v", l.E, l.B)
	}
	return l.On.Validate(w)
}

// Flags implements ForceDef.
func (l Lorentz) Flags() Flags {
	if l.B == (vec.Vec3{}) {
		return 0
	}
	return UsesVelocity | Gyroscopic
}

// Apply implements Law.
func (l Lorentz) Apply(s *Stage) error {
	for _, b := range s.Bodies(l.On) {
		s.AddForce(b, l.E.Add(s.vel[b.index].Cross(l.B)).Scale(b.traits.Charge))
	}
	return nil
}

// PotentialEnergy implements Law.
func (l Lorentz) PotentialEnergy(w *World, only *Body) (float64, error) {
	return l.On.Sum(w, only, func(b *Body) (float64, error) { return -b.traits.Charge * l.E.Dot(b.Pos()), nil })
}
