package world

import (
	"cmp"
	"errors"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// Every change that a user makes goes through editAll or editBody. It enters the ledger, and one made
// inside a step cuts the step there: for the bodies concerned where that can be told, else for all.

var errEvaluating = errors.New("a force function must not change the world, because the integrator calls it at trial states; " +
	`return the force, and make changes in world:on("update", …)`)

// readOnly is a time during which the world refuses edits.
type readOnly struct{ reason, fault error }

// ReadOnly runs look with every edit of the world refused for the given reason, which is also
// the result if look ignores a refusal.
func (w *World) ReadOnly(reason error, look func() error) error {
	outer := w.readOnly
	defer func() { w.readOnly = outer }()
	w.readOnly = readOnly{reason: reason}
	err := look()
	return cmp.Or(err, w.readOnly.fault)
}

// refuse returns a reason, and keeps it as the fault of the evaluation in progress.
func (w *World) refuse(fault *error, reason error) error {
	if !w.model.Inspected() {
		*fault = reason
	}
	return reason
}

// checkWritable comes before every edit. It fails an evaluation in progress too, in case the refusal is ignored.
func (w *World) checkWritable() error {
	switch {
	case w.readOnly.reason != nil:
		return w.refuse(&w.readOnly.fault, w.readOnly.reason)
	case w.evaluating != nil:
		return w.refuse(&w.evaluating.fault, errEvaluating)
	case w.model.Watching():
		return errors.New("a function that is recorded or watched must not change the world; " +
			"change it in the callback of an event, such as at() or when()")
	}
	return w.model.BeforeChange()
}

// editAll makes a change that concerns every body. energy, if not nil, is the potential energy that it may alter.
func (w *World) editAll(energy func() (float64, error), change func()) error {
	if err := w.checkWritable(); err != nil {
		return err
	}
	w.step.abandon()
	w.bookEdit(energy, change)
	w.layout.invalidate()
	return nil
}

// editBody makes a change to one body's state, which either moves its outline or only sets it going.
func (w *World) editBody(b *Body, moved bool, energy func() (float64, error), change func()) error {
	if err := cmp.Or(w.checkWritable(), w.checkOwn(b)); err != nil {
		return err
	}
	if !b.moves() || b.hasConstraint((*constraintState).isPermanent) {
		w.step.abandon()
	}
	w.model.PartChanged(b.Core())
	w.paths.freeze(b)
	for i := len(b.constraints()) - 1; i >= 0; i-- {
		if c := b.constraints()[i]; !c.isPermanent() && (moved || !c.hasManifold) {
			w.contacts.release(c) // if it still holds, it will be found again
		}
	}
	if !b.moves() {
		w.seams.current = false
		w.contacts.releaseAll(func(c *constraintState) bool { return c.involves(b) })
	}
	if w.step.active() && w.step.now > w.step.start {
		b.extendTrail(true)
	}
	w.bookEdit(energy, change)
	for _, c := range b.constraints() {
		if c.hasManifold {
			w.workers.main.refreshManifold(c)
		}
	}
	w.noteEdit()
	return nil
}

func (w *World) noteEdit() {
	w.revision++
	w.solver.needsFit = true
	w.step.edited = true
	w.step.interrupt()
}

// isFreelyEditable reports whether editBody would have nothing to refuse, and nothing to do but the change.
func (b *Body) isFreelyEditable() bool {
	w := b.world
	return w.evaluating == nil && w.step.phase != traced && w.readOnly.reason == nil && !w.model.Watching() && w.started &&
		b.Alive() && !b.traits.Fixed && !b.traits.isTestParticle() && b.extra == nil && b.angular == nil
}

// enter puts a new body in its world, and in the step if one is in progress.
func (b *Body) enter() {
	w := b.world
	if !w.layout.admits(b) {
		w.step.abandon()
	}
	w.seams.current = w.seams.current && b.moves()
	w.bookEdit(b.energy, func() {
		w.bodies.Add(w.model, b)
		w.groups.enter(b)
		if w.step.active() {
			w.layout.add(b)
			w.paths.add(b)
			w.detector.bounds = append(w.detector.bounds, broadphase.Swept{})
		}
		b.notePlaced()
	})
	w.layout.invalidate()
}

// notePlaced has the next step check that the body is somewhere that it can be.
func (b *Body) notePlaced() {
	w := b.world
	w.nearby.noteChanged(b)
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
	_ = w.editBody(b, true, b.energy, func() {
		w.paths.remove(b)
		w.removals++
		w.groups.leave(b)
		b.Handle.Remove()
	})
	w.layout.invalidate()
}

// SetPos moves the body.
func (b *Body) SetPos(pos vec.Vec3) error {
	w := b.world
	if err := checkMotion(pos, vec.Vec3{}, false); err != nil || w.evaluating == nil && pos == b.Pos() {
		return err
	}
	if err := b.checkUndriven("pos"); err != nil {
		return err
	}
	return w.editBody(b, true, b.energy, func() {
		w.misuse.noteMove(b, pos)
		b.pos = w.bounds.Wrap(w.misuse.flatten(w, "pos", pos))
		b.notePlaced()
	})
}

// SetVel sets the velocity.
func (b *Body) SetVel(vel vec.Vec3) error {
	w := b.world
	if b.isFreelyEditable() && vel.Finite() { // Rules steer thousands of bodies a frame.
		vel = w.misuse.flatten(w, "vel", vel)
		if vel != b.vel {
			w.account.script.Add(b.traits.Mass*vel.Len2()/2 - b.traits.Mass*b.vel.Len2()/2)
			b.vel = vel
			w.noteEdit()
		}
		return nil
	}
	if err := checkMotion(vec.Vec3{}, vel, b.traits.Traits.Fixed); err != nil || w.evaluating == nil && vel == b.Vel() {
		return err
	}
	if err := b.checkUndriven("vel"); err != nil {
		return err
	}
	kinetic := func() (float64, error) { return b.kineticEnergy(), nil }
	return w.editBody(b, false, kinetic, func() { b.vel = w.misuse.flatten(w, "vel", vel) })
}

// Impulse changes the momentum. It does nothing to a fixed body.
func (b *Body) Impulse(impulse vec.Vec3) error {
	if b.isTestParticle() {
		return b.refuseForce("impulse")
	}
	return b.SetVel(b.Vel().AddScaled(b.inverseMass(), impulse))
}

// SetTraits changes the body. One that becomes fixed stops. A new shape is measured from its present position.
func (b *Body) SetTraits(traits Traits) error {
	w, before := b.world, b.traits
	next, invalid := traits.build(w, before)
	if err := cmp.Or(w.checkWritable(), w.checkOwn(b), invalid); err != nil || traits == before.Traits {
		return err
	}
	if next.Matter == before.Matter {
		w.model.PartChanged(b.Core())
		b.traits = &next
		w.layout.current = w.layout.current && next.Trail == before.Trail
		return nil
	}
	// These decide what the step has to look for, or what the body is linked to.
	if next.Fixed != before.Fixed || next.Sensor != before.Sensor || next.Ghost != before.Ghost || next.Group != before.Group ||
		next.isPoint() != before.isPoint() || next.shape.Kind() != before.shape.Kind() || next.Friction != before.Friction ||
		next.Grip != before.Grip || next.Motion != before.Motion || next.isTestParticle() != before.isTestParticle() {
		w.step.abandon()
	}
	defer w.layout.invalidate()
	driven := Body{world: w, id: b.id, state: state{traits: &next}}
	if next.Motion != nil {
		if err := driven.planDrive(w.Time(), 0, w.DT()); err != nil {
			return err
		}
	}
	return w.editBody(b, true, b.energy, func() {
		spin := b.Spin()
		w.groups.leave(b)
		b.traits = &next
		if next.Fixed {
			b.vel = vec.Vec3{}
		}
		if !next.canTurn() {
			spin = vec.Vec3{}
		}
		if b.angular != nil {
			b.setRotationAndSpin(b.angular.rotation, spin)
		}
		if next.Def != before.Def {
			b.moveToCentre()
		}
		if next.Motion != nil {
			b.pos, b.vel, b.ensureExtra().drive = driven.pos, driven.vel, driven.extra.drive
			if b.angular != nil || driven.angular != nil {
				b.setAttitude(b.drivenAttitude(0))
			}
		}
		if next.Fixed != before.Fixed {
			w.seams.current = false
			b.notePlaced()
		}
		w.nearby.noteChanged(b)
		w.groups.enter(b)
	})
}
