package world

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/variate"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/portable"
)

// Langevin is a heat bath: linear drag, with the white noise that holds the bodies' centres at the temperature KT.
//
//	F = −Linear·v + √(2·Linear·KT)·ξ(t)
//
// An integrator would get the temperature wrong by its own error, so the bath acts between steps; see bath.go.
type Langevin struct {
	On         Selection
	KT, Linear float64
}

func init() {
	registerForce("langevin", func(a *Archive, r *checkpoint.Record, l *Langevin) {
		a.ExchangeSelection(r, &l.On)
		r.Number("kT", &l.KT)
		r.Number("linear", &l.Linear)
	})
}

// Validate implements ForceDef.
func (l Langevin) Validate(w *World) error {
	return cmp.Or(l.On.Validate(w), checkNonNegative("kT", l.KT), checkNonNegative("linear", l.Linear))
}

// Flags implements ForceDef.
func (Langevin) Flags() Flags { return UsesVelocity | DoesWork }

// Apply implements Law. It serves only queries, with the present drag and the mean of the random force over a frame.
func (l Langevin) Apply(s *Stage) error {
	if !s.isQuery {
		return nil
	}
	w := s.world
	plan, err := w.bath.plan(w.DT())
	if err != nil {
		return err
	}
	kicks := 2 * plan.steps
	scale := math.Sqrt(2 * l.Linear * l.KT / (w.DT() * float64(kicks)))
	for _, b := range s.Bodies(l.On) {
		if !b.moves() {
			continue
		}
		var noise vec.Vec3
		for kick := range kicks {
			noise = noise.Add(w.normalVector(w.kickStream(s.lawIndex, kick, b)))
		}
		s.AddForce(b, noise.Scale(scale).AddScaled(-l.Linear, s.vel[b.index]))
	}
	return nil
}

// PotentialEnergy implements Law.
func (Langevin) PotentialEnergy(*World, *Body) (float64, error) { return 0, nil }

func (l Langevin) actsOn(b *Body) bool { return l.Linear > 0 && b.moves() && l.On.Has(b) }

// normalVector has a standard normal number for each of the world's dimensions.
func (w *World) normalVector(stream *rand.PCG) vec.Vec3 {
	v := vec.XY(variate.Normal(stream, 0, 1), variate.Normal(stream, 0, 1))
	if !w.flat {
		v.Z = variate.Normal(stream, 0, 1)
	}
	return v
}

// kicked is a body's velocity after the bath's half of a step of h. The kick keeps Maxwell's distribution whatever its decay c.
// This c also gives a free body exactly Einstein's diffusion constant, and a pushed one the drift F/Linear (Grønbech-Jensen and Farago, 2013).
//
//	v₁ = c v₀ + √((1 − c²) kT/m) ξ,  c² = (1 − a/2)/(1 + a/2),  a = Linear·h/m
func (l Langevin) kicked(b *Body, h float64, stream *rand.PCG) vec.Vec3 {
	mass := b.traits.Mass
	a := l.Linear * h / mass
	lost := min(a/(1+a/2), 1) // 1 − c². An edit within the step may have raised a.
	return b.vel.Scale(math.Sqrt(1-lost)).AddScaled(math.Sqrt(lost*l.KT/mass), b.world.normalVector(stream))
}

// diffused is the motion of a body after a time h under the bath and gravity alone. It is exact for any h (Gillespie, 1996).
//
//	τ = m/Linear,  T = tanh(h/2τ),  e = h/τ − 2T
//	v₁ = ((1 − T) v₀ + 2T τ g + 2√(T kT/m) ξ)/(1 + T),  x₁ = x₀ + τ (T (v₀ + v₁) + e τ g + √(2e kT/m) η)
func (l Langevin) diffused(b *Body, h float64, stream *rand.PCG) (pos, vel vec.Vec3) {
	const small = 0.01 // Below it the difference e has fewer digits than its series.
	w := b.world
	tau, thermal := b.traits.Mass/l.Linear, l.KT/b.traits.Mass
	a := h / tau
	tanh := portable.Tanh(a / 2)
	excess := a - 2*tanh
	if a < small {
		excess = a * a * a / 12 * (1 - a*a/10)
	}
	drift := w.inPlane(w.gravity).Scale(tau)
	travel := drift.Scale(excess).AddScaled(math.Sqrt(2*excess*thermal), w.normalVector(stream))
	vel = b.vel.Scale(1-tanh).AddScaled(2*tanh, drift).AddScaled(2*math.Sqrt(tanh*thermal), w.normalVector(stream)).Div(1 + tanh)
	return b.pos.AddScaled(tau, travel.AddScaled(tanh, b.vel.Add(vel))), vel
}
