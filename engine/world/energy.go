package world

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// accumulator is a sum that carries its own round-off (Neumaier), so that a long run's ledger stays exact.
type accumulator struct{ sum, lost float64 }

func (a *accumulator) add(term float64) {
	sum := a.sum + term
	if math.Abs(a.sum) >= math.Abs(term) {
		a.lost += a.sum - sum + term
	} else {
		a.lost += term - sum + a.sum
	}
	a.sum = sum
}

func (a *accumulator) value() float64 {
	if math.IsInf(a.sum, 0) {
		return a.sum
	}
	return a.sum + a.lost
}

// Energy is the kinetic energy plus every known potential. Gravity's is zero at the origin.
func (w *World) Energy() (float64, error) {
	total, err := w.energyWith(w.forces.Live())
	return total.value(), err
}

func (w *World) energyWith(forces []*Force) (total accumulator, err error) {
	for _, b := range w.bodies.Live() {
		total.add(b.kineticEnergy())
		total.add(b.heightEnergy())
	}
	err = w.addPotentials(&total, forces, nil)
	return total, err
}

func (w *World) addPotentials(total *accumulator, forces []*Force, only *Body) error {
	return w.WithoutSideEffects(func() error {
		for _, f := range forces {
			if f.Alive() {
				potential, err := f.law().potential(w, only)
				if err != nil {
					return err
				}
				total.add(potential)
			}
		}
		return nil
	})
}

// KineticEnergy is the sum of ½mv² + ½ω·Iω.
func (w *World) KineticEnergy() float64 {
	var total accumulator
	for _, b := range w.bodies.Live() {
		total.add(b.kineticEnergy())
	}
	return total.value()
}

func (b *Body) kineticEnergy() float64 {
	energy := b.traits.Mass * b.Vel().Len2() / 2
	if b.rotor != nil {
		energy += b.Spin().Dot(b.ownMomentum()) / 2
	}
	return energy
}

// ownMomentum is the angular momentum about the centre.
func (b *Body) ownMomentum() vec.Vec3 { return b.world.attitudeOf(b).momentum }

func (b *Body) heightEnergy() float64 {
	if !b.moves() {
		return 0
	}
	return -b.traits.Mass * b.world.gravity.Dot(b.Pos())
}

func (w *World) gravityEnergy() (float64, error) {
	return Selection{}.sum(w, nil, func(b *Body) (float64, error) { return b.heightEnergy(), nil })
}

// energy is every term of the world's energy that involves the body.
func (b *Body) energy() (float64, error) {
	if !b.Alive() {
		return 0, nil
	}
	w, total := b.world, accumulator{sum: b.kineticEnergy() + b.heightEnergy()}
	if !w.layout.forcesCurrent {
		w.indexForces()
	}
	err := w.addPotentials(&total, w.layout.fields, b)
	if err == nil && b.links != nil {
		err = w.addPotentials(&total, b.links.bonds, b)
	}
	return total.value(), err
}

// Momentum is the sum of mv.
func (w *World) Momentum() vec.Vec3 {
	return w.sumVectors(func(b *Body) vec.Vec3 { return b.Vel().Scale(b.traits.Mass) })
}

// AngularMomentum is the sum of (r − about) × mv + Iω.
func (w *World) AngularMomentum(about vec.Vec3) vec.Vec3 {
	return w.sumVectors(func(b *Body) vec.Vec3 {
		return b.ownMomentum().AddScaled(b.traits.Mass, b.Pos().Sub(about).Cross(b.Vel()))
	})
}

func (w *World) sumVectors(of func(*Body) vec.Vec3) vec.Vec3 {
	var x, y, z accumulator
	for _, b := range w.bodies.Live() {
		term := of(b)
		x.add(term.X)
		y.add(term.Y)
		z.add(term.Z)
	}
	return vec.XYZ(x.value(), y.value(), z.value())
}
