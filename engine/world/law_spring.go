package world

import (
	"cmp"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Spring pulls its ends towards a length, with a damper beside it.
//
//	tension = K (r − Length) + Damping · dr/dt
type Spring struct {
	Ends
	K, Length, Damping float64
	// Slack makes it a cord, which never pushes: its tension is 0 while r < Length, or where the damper would make it negative.
	Slack bool
}

func init() {
	registerForce("spring", func(a *Archive, r *checkpoint.Record, s *Spring) {
		a.exchangeEnds(r, &s.Ends)
		r.Number("k", &s.K)
		r.Number("length", &s.Length)
		r.Number("damping", &s.Damping)
		r.Bool("slack", &s.Slack)
	})
}

// Validate implements ForceDef.
func (s Spring) Validate(w *World) error {
	return cmp.Or(s.Ends.Validate(w), checkNonNegative("k", s.K), checkNonNegative("length", s.Length),
		checkNonNegative("damping", s.Damping))
}

// Flags implements ForceDef.
func (s Spring) Flags() Flags {
	if s.Damping != 0 {
		return s.Ends.Flags() | UsesVelocity | DoesWork
	}
	return s.Ends.Flags()
}

// Apply implements Law. Ends that coincide have no direction between them, and so no force.
func (s Spring) Apply(stage *Stage) error {
	offset, rate, leverA, leverB := s.separation()
	pull := func(force vec.Vec3) {
		stage.AddForce(s.A, force)
		stage.AddForce(s.B, force.Neg())
		stage.AddTorque(s.A, leverA.Cross(force))
		stage.AddTorque(s.B, force.Cross(leverB))
	}
	direction := offset.Unit()
	damper := s.Damping * direction.Dot(rate)
	if s.Slack {
		elastic := s.K * (offset.Len() - s.Length)
		if offset.Len() <= s.Length {
			return nil
		}
		damper = max(damper, -elastic)
	}
	if s.Damping != 0 {
		pull(direction.Scale(-damper))
	}
	stage.doesWork = false // the rest has a potential
	pull(offset.AddScaled(-s.Length, direction).Scale(-s.K))
	return nil
}

// PotentialEnergy implements Law.
func (s Spring) PotentialEnergy(_ *World, only *Body) (float64, error) {
	if only != nil && only != s.A && only != s.B {
		return 0, nil
	}
	extension := s.Distance() - s.Length
	if s.Slack {
		extension = max(extension, 0)
	}
	return s.K * extension * extension / 2, nil
}

func (s Spring) tension() float64 {
	offset, rate, _, _ := s.separation()
	tension := s.K*(offset.Len()-s.Length) + s.Damping*offset.Unit().Dot(rate)
	if s.Slack && (tension < 0 || offset.Len() <= s.Length) {
		return 0
	}
	return tension
}
