package world

import (
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/vec"
)

// Energy is the kinetic energy plus every known potential. Gravity's is zero at the origin.
func (w *World) Energy() (float64, error) {
	total, err := w.energyWith(w.forces.Live())
	return total.Value(), err
}

func (w *World) energyWith(forces []*Force) (total numeric.Sum, err error) {
	for _, b := range w.bodies.Live() {
		total.Add(b.kineticEnergy())
		total.Add(b.gravityEnergy())
	}
	err = w.addPotentials(&total, forces, nil)
	return total, err
}

func (w *World) addPotentials(total *numeric.Sum, forces []*Force, only *Body) error {
	return w.model.WithoutSideEffects(func() error {
		for _, f := range forces {
			if f.law != nil && f.Alive() {
				potential, err := f.law.PotentialEnergy(w, only)
				if err != nil {
					return err
				}
				total.Add(potential)
			}
		}
		return nil
	})
}

// KineticEnergy is the sum of ½mv² + ½ω·Iω.
func (w *World) KineticEnergy() float64 {
	var total numeric.Sum
	for _, b := range w.bodies.Live() {
		total.Add(b.kineticEnergy())
	}
	return total.Value()
}

func (b *Body) kineticEnergy() float64 {
	if !b.moves() {
		return 0
	}
	energy := b.Mass() * b.Vel().Len2() / 2
	if b.angular != nil {
		energy += b.Spin().Dot(b.spinMomentum()) / 2
	}
	return energy
}

// spinMomentum is the angular momentum about the centre.
func (b *Body) spinMomentum() vec.Vec3 { return b.world.attitudeOf(b).momentum }

func (b *Body) gravityEnergy() float64 {
	if !b.moves() {
		return 0
	}
	return -b.Mass() * b.world.gravity.Dot(b.Pos())
}

func (w *World) gravityEnergy() (float64, error) {
	return Selection{}.Sum(w, nil, func(b *Body) (float64, error) { return b.gravityEnergy(), nil })
}

// energy is every term of the world's energy that involves the body.
func (b *Body) energy() (float64, error) {
	if !b.Alive() {
		return 0, nil
	}
	w, total := b.world, numeric.Sum{Rounded: b.kineticEnergy() + b.gravityEnergy()}
	if !w.layout.forcesCurrent {
		w.layout.indexForces()
	}
	err := w.addPotentials(&total, w.layout.fields, b)
	if err == nil && b.extra != nil {
		err = w.addPotentials(&total, b.extra.links, b)
	}
	return total.Value(), err
}

// Momentum is the sum of mv.
func (w *World) Momentum() vec.Vec3 {
	return sumVectors(w.bodies.Live(), func(b *Body) vec.Vec3 { return b.Vel().Scale(b.Mass()) })
}

// AngularMomentum is the sum of (r − about) × mv + Iω.
func (w *World) AngularMomentum(about vec.Vec3) vec.Vec3 {
	return sumVectors(w.bodies.Live(), func(b *Body) vec.Vec3 {
		return b.spinMomentum().AddScaled(b.Mass(), b.Pos().Sub(about).Cross(b.Vel()))
	})
}

// sumVectors leaves out driven bodies, which are no part of the system.
func sumVectors(bodies []*Body, of func(*Body) vec.Vec3) vec.Vec3 {
	var x, y, z numeric.Sum
	for _, b := range bodies {
		if b.isDriven() {
			continue
		}
		term := of(b)
		x.Add(term.X)
		y.Add(term.Y)
		z.Add(term.Z)
	}
	return vec.XYZ(x.Value(), y.Value(), z.Value())
}
