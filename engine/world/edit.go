package world

import (
	"cmp"
	"errors"

	"github.com/simsh/simsh/engine/vec"
)

// This file has every way in which a user changes a world. Each edit enters the ledger, and one made
// inside a step cuts it there: for the bodies concerned where that can be told, else for all.

var errEvaluating = errors.New("a force function must not change the world, because the integrator calls it at trial states; " +
	`return the force, and make changes in world:on("update", …)`)

// writable refuses an edit during an evaluation, and fails the evaluation in case the refusal is ignored.
func (w *World) writable() error {
	if err := w.freeze.refuse(); err != nil {
		return err
	}
	if w.stage == nil && w.Watching() {
		return errors.New("a function that is recorded or watched must not change the world; change it in the callback of an event, such as at() or when()")
	}
	if w.stage == nil {
		return w.BeforeChange()
	}
	w.stage.fault = errEvaluating
	return errEvaluating
}

// changeLaw makes a change that concerns every body. energy, if not nil, is the potential energy that it may alter.
func (w *World) changeLaw(energy func() (float64, error), change func()) error {
	if err := w.writable(); err != nil {
		return err
	}
	w.abandonStep()
	w.byScript(energy, change)
	w.rearrange()
	return nil
}

// changeBody makes a change to one body's state, which either moves its outline or only sets it going.
func (w *World) changeBody(b *Body, moved bool, energy func() (float64, error), change func()) error {
	if err := cmp.Or(w.writable(), w.checkOwn(b)); err != nil {
		return err
	}
	if !b.moves() || b.hasTie((*tie).isRigid) {
		w.abandonStep()
	}
	w.PartChanged(b.Core())
	w.touch(b)
	for i := b.tieCount() - 1; i >= 0; i-- {
		if t := b.links.ties[i]; !t.isRigid() && (moved || !t.rough) {
			w.release(t) // if it still holds, it will be found again
		}
	}
	if !b.moves() {
		w.releaseAll(func(t *tie) bool { return t.a == b || t.b == b })
	}
	w.byScript(energy, change)
	for i := range b.tieCount() {
		if t := b.links.ties[i]; t.rough {
			w.refresh(t)
		}
	}
	w.noteEdit()
	return nil
}

func (w *World) noteEdit() {
	w.revision++
	w.step.smooth, w.step.refit, w.step.disturbed = false, true, true
}

// isLoose reports whether changeBody would have nothing to refuse, and nothing to do but the change.
func (b *Body) isLoose() bool {
	w := b.world
	return w.stage == nil && w.step.curve == nil && w.freeze.reason == nil && !w.Watching() && w.started &&
		b.Alive() && !b.traits.Fixed && b.links == nil && b.rotor == nil
}

// admit enters a new body in the world, and in the step if one is in progress.
func (w *World) admit(b *Body) {
	if !b.moves() || b.traits.Sensor || rubs(b.traits.Friction) && !w.layout.spheresTurn || !w.layout.pairsPossible() && w.couldCollide(b) {
		w.abandonStep()
	}
	w.byScript(b.energy, func() {
		w.bodies.Add(w.Model, b)
		w.groups.enter(b)
		w.join(b)
		w.place(b)
	})
	w.rearrange()
}

// place has the next step check that a body is somewhere that it can be.
func (w *World) place(b *Body) {
	w.nearby.placed(b)
	if last := len(w.placed) - 1; last < 0 || w.placed[last] != b {
		w.placed = append(w.placed, b)
	}
}

// Remove takes the body out of its world, with its springs, rods and ropes.
func (b *Body) Remove() {
	if !b.Alive() {
		b.Handle.Remove()
		return
	}
	// A refusal has already failed the evaluation that asked.
	w := b.world
	_ = w.changeBody(b, true, b.energy, func() {
		w.leave(b)
		w.removals++
		b.Handle.Remove()
	})
	w.rearrange()
}

// SetPos moves the body.
func (b *Body) SetPos(pos vec.Vec3) error {
	w := b.world
	if err := checkMotion(pos, vec.Vec3{}, false); err != nil || w.stage == nil && pos == b.Pos() {
		return err
	}
	return w.changeBody(b, true, b.energy, func() {
		w.doubleMove.note(b, pos)
		b.pos = w.bounds.wrap(w.flatten("pos", pos))
		w.place(b)
	})
}

// SetVel sets the velocity.
func (b *Body) SetVel(vel vec.Vec3) error {
	w := b.world
	if b.isLoose() && vel.Finite() { // Rules steer thousands of bodies a frame.
		vel = w.flatten("vel", vel)
		if vel != b.vel {
			w.account.script.add(b.traits.Mass*vel.Len2()/2 - b.traits.Mass*b.vel.Len2()/2)
			b.vel = vel
			w.noteEdit()
		}
		return nil
	}
	if err := checkMotion(vec.Vec3{}, vel, b.traits.Fixed); err != nil || w.stage == nil && vel == b.Vel() {
		return err
	}
	return w.changeBody(b, false, func() (float64, error) { return b.kineticEnergy(), nil }, func() { b.vel = w.flatten("vel", vel) })
}

// Impulse changes the momentum. It does nothing to a fixed body.
func (b *Body) Impulse(impulse vec.Vec3) error {
	return b.SetVel(b.Vel().AddScaled(b.inverseMass(), impulse))
}

// SetTraits changes the body. One that becomes fixed stops.
func (b *Body) SetTraits(traits Traits) error {
	w, before := b.world, b.traits
	if err := cmp.Or(w.writable(), w.checkOwn(b), traits.check(w)); err != nil || traits == *before {
		return err
	}
	if traits.Matter == before.Matter {
		w.PartChanged(b.Core())
		b.traits, w.layout.current = &traits, w.layout.current && traits.Trail == before.Trail
		return nil
	}
	// These decide what the step has to look for, or what the body is linked to.
	if traits.Fixed != before.Fixed || traits.Sensor != before.Sensor || traits.Ghost != before.Ghost ||
		traits.Group != before.Group || traits.point() != before.point() || traits.round() != before.round() ||
		traits.Friction != before.Friction {
		w.abandonStep()
	}
	defer w.rearrange()
	return w.changeBody(b, true, b.energy, func() {
		spin := b.Spin()
		if b.traits = &traits; traits.Fixed {
			b.vel = vec.Vec3{}
		}
		if !traits.canTurn() {
			spin = vec.Vec3{}
		}
		if b.rotor != nil {
			b.setSpinning(b.rotor.rotation, spin)
		}
		if traits.Fixed != before.Fixed {
			w.place(b)
		}
		w.nearby.placed(b)
		w.groups.enter(b)
	})
}
