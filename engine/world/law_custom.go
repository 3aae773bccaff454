package world

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Custom is a force of the user's own. It is evaluated at every stage of the integrator, so it must not change the world.
type Custom struct {
	On Selection
	// Force is given a whole batch, so that a scripting language pays for one call and not for one a body.
	Force func(*Batch) error
	// Torque makes what Force adds a torque. It then passes over the bodies that cannot turn.
	Torque bool
	// Potential, if not nil, is a body's potential energy under the force.
	Potential func(*Body) (float64, error)
	// Source is free for what stands for Potential in a scripting language.
	Source any
	// Origin tells a message where Force is written, such as "function 'drag' at fall.lua:4".
	Origin string
	// Trace, if not nil, appends the variables that Force depends on, and reports whether it knows them all.
	Trace func(*engine.Inputs) bool
}

// Batch is the bodies whose forces are wanted at one stage. Several threads may read bodies at once while none is in focus.
type Batch struct {
	Time     float64
	Bodies   []*Body
	Pos, Vel []vec.Vec3 // of those, only to be read
	Forces   []vec.Vec3 // to be filled in

	stage *Stage
}

// Focus is Stage.Focus.
func (b *Batch) Focus(body *Body) { b.stage.Focus(body) }

// PerBody makes a Custom's Force from the force on one body at time t.
func PerBody(force func(b *Body, t float64) vec.Vec3) func(*Batch) error {
	return func(batch *Batch) error {
		for i, b := range batch.Bodies {
			batch.Focus(b)
			batch.Forces[i] = force(b, batch.Time)
		}
		return nil
	}
}

func init() {
	registerForce("custom", func(a *Archive, r *checkpoint.Record, c *Custom) {
		a.ExchangeSelection(r, &c.On)
		r.Bool("torque", &c.Torque)
		r.Require(c.Force != nil, "law")
	})
}

// Validate implements ForceDef.
func (c Custom) Validate(w *World) error {
	if c.Force == nil {
		return errors.New("a custom force needs a function")
	}
	for _, b := range c.On.bodies {
		if c.Torque && b.traits.isPoint() {
			return fmt.Errorf("%v is a point, which no torque can turn; give it a shape, such as a radius or a size", b)
		}
	}
	return c.On.Validate(w)
}

// Flags implements ForceDef.
func (c Custom) Flags() Flags {
	flags := Scripted | UsesVelocity
	if c.Potential == nil {
		flags |= DoesWork
	}
	if c.Torque {
		flags |= AppliesTorque
	}
	return flags
}

// Apply implements Law.
func (c Custom) Apply(s *Stage) error {
	batch := &s.batch
	batch.Bodies, batch.Pos, batch.Vel = s.choose(c.On, c.Torque)
	batch.Time = s.time
	batch.Forces = scratch.Resize(batch.Forces, len(batch.Bodies))
	batch.stage = s
	if err := c.Force(batch); err != nil {
		return err
	}
	if !c.Torque && len(batch.Bodies) > 0 && &batch.Bodies[0] == &s.bodies[0] {
		s.addForces(batch.Forces)
		return nil
	}
	for i, b := range batch.Bodies {
		if c.Torque {
			s.AddTorque(b, batch.Forces[i])
		} else {
			s.AddForce(b, batch.Forces[i])
		}
	}
	return nil
}

// PotentialEnergy implements Law.
func (c Custom) PotentialEnergy(w *World, only *Body) (float64, error) {
	if c.Potential == nil {
		return 0, nil
	}
	return c.On.Sum(w, only, c.Potential)
}
