// Package agent makes a world's bodies act for themselves: by rules, as a flock, and along planned paths.
package agent

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

var errDirectEdit = errors.New("a rule must not change the world, because every body decides from the same old state; " +
	`return the new fields, as in return { vel = v }, and make other changes in world:on("update", …)`)

// Rule changes some bodies once a frame, in the Update phase, all from the same old state.
// Rules take turns in the order of adding, and each sees what the one before did.
type Rule struct {
	*engine.Module
	world *world.World
	on    *world.Selection // a pointer, so that it can be a setting
	batch Batch
}

// Batch is one frame's work for a rule. It is handed over whole, so that a scripting language pays for
// one call and not for one a body. Its methods take an index in Bodies, and take effect after the rule returns.
// Several threads may call them for different bodies.
type Batch struct {
	Bodies []*world.Body // oldest first
	DT     float64       // the length of this frame

	changes []change
	order   placeOrder
}

type change struct {
	pos, vel       vec.Vec3
	hasPos, hasVel bool
	edit           func(*world.Body) error

	before struct {
		pos, vel vec.Vec3
		rest     *editable // if there is an edit
	}
}

// editable is what only an edit can change.
type editable struct {
	traits   world.Traits
	rotation vec.Rotation
	spin     vec.Vec3
}

// SetPos moves a body.
func (b *Batch) SetPos(index int, pos vec.Vec3) {
	b.changes[index].pos, b.changes[index].hasPos = pos, true
}

// SetVel sets a body's velocity.
func (b *Batch) SetVel(index int, vel vec.Vec3) {
	b.changes[index].vel, b.changes[index].hasVel = vel, true
}

// Forget drops the changes of the bodies from an index on.
func (b *Batch) Forget(first int) { clear(b.changes[first:]) }

// Edit changes a body's motion or traits in any way, after SetPos and SetVel. It replaces an earlier Edit.
func (b *Batch) Edit(index int, edit func(*world.Body) error) { b.changes[index].edit = edit }

// AddRule adds a rule. While decide runs the world refuses edits. If it fails, or one of its changes is
// refused, all the bodies stay as they were. applied, if not nil, is called once the changes are made.
func AddRule(w *world.World, on world.Selection, decide func(*Batch) error, applied func()) (*Rule, error) {
	r := &Rule{world: w, on: &on}
	if err := on.Validate(w); err != nil {
		return nil, err
	}
	look := func() error { return decide(&r.batch) }
	r.Module = w.On(engine.Update, func() error {
		r.gather()
		err := w.ReadOnly(errDirectEdit, look)
		if err == nil {
			err = r.batch.apply()
		}
		if err == nil && applied != nil {
			applied()
		}
		return err
	})
	r.Stored = storedRule{r}
	return r, nil
}

// On is the bodies that the rule is for.
func (r *Rule) On() world.Selection { return *r.on }

// SetOn sets On.
func (r *Rule) SetOn(on world.Selection) error {
	err := on.Validate(r.world)
	if err == nil {
		engine.Set(r.world.Core(), &r.on, &on)
	}
	return err
}

func (r *Rule) gather() {
	batch := &r.batch
	batch.Bodies = r.on.Append(batch.Bodies[:0], r.world)
	batch.DT = r.world.Frame().Length
	batch.changes = scratch.Resize(batch.changes, len(batch.Bodies))
	clear(batch.changes)
}

func (b *Batch) apply() error {
	for i, body := range b.Bodies {
		if err := b.changes[i].apply(body); err != nil {
			for ; i >= 0; i-- {
				b.changes[i].undo(b.Bodies[i])
			}
			return err
		}
	}
	return nil
}

func (c *change) apply(b *world.Body) (err error) {
	c.before.pos, c.before.vel = b.Motion()
	if c.hasPos {
		err = b.SetPos(c.pos)
	}
	if c.hasVel && err == nil {
		err = b.SetVel(c.vel)
	}
	if c.edit != nil && err == nil {
		c.before.rest = &editable{b.Traits(), b.Rotation(), b.Spin()}
		err = c.edit(b)
	}
	if err != nil {
		return fmt.Errorf("a rule cannot change %v in that way: %w", b, err)
	}
	return nil
}

// undo cannot fail, since the body has just had these values.
func (c *change) undo(b *world.Body) {
	if rest := c.before.rest; rest != nil {
		_ = b.SetRotation(rest.rotation) // first, in case the body goes back to being a point
		_ = b.SetTraits(rest.traits)
		_, _ = b.SetRotation(rest.rotation), b.SetSpin(rest.spin)
	}
	_, _ = b.SetPos(c.before.pos), b.SetVel(c.before.vel)
}
