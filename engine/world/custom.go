package world

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine"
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
	// Trace, if not nil, appends the variables that Force depends on, and reports whether it knows them all.
	Trace func(*engine.Inputs) bool
}

// Batch is the bodies whose forces are wanted at one stage. Several threads may read bodies at once while none is in focus.
type Batch struct {
	Time     float64
	Bodies   []*Body
	Pos, Vel []vec.Vec3 // of those, only to be read
	Forces   []vec.Vec3 // to be filled in

	stage *stage
}

// Focus says whose force is being worked out, or with nil that none is. Any other body that is then read is linked to it,
// so that an impact of the one cuts the step of the other.
// The model's random stream then gives that body's own draws for the frame.
func (b *Batch) Focus(body *Body) {
	b.stage.reader = body
	if body != nil {
		b.stage.selectStream(body.id, 0)
	}
}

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

func (c Custom) check(w *World) error {
	if c.Force == nil {
		return errors.New("a custom force needs a function")
	}
	for _, b := range c.On.bodies {
		if c.Torque && b.traits.point() {
			return fmt.Errorf("%v is a point, which no torque can turn; give it a radius, a size or a capsule", b)
		}
	}
	return c.On.check(w)
}

func (c Custom) nature() nature {
	n := scripted | usesVelocity
	if c.Potential == nil {
		n |= doesWork
	}
	if c.Torque {
		n |= twists
	}
	return n
}

// choice is the room for a Batch of only some of a stage's bodies.
type choice struct {
	bodies   []*Body
	pos, vel []vec.Vec3
}

// choose lists the stage's bodies that are selected, and if asked only those that turn. The list lasts until the next call.
func (s *stage) choose(on Selection, turning bool) (bodies []*Body, pos, vel []vec.Vec3) {
	if on.listed == nil && on.group == "" && !turning && s.removals == s.world.removals {
		return s.bodies, s.pos, s.vel
	}
	c := &s.choice
	c.bodies, c.pos, c.vel = c.bodies[:0], c.pos[:0], c.vel[:0]
	for _, b := range on.among(s.bodies) {
		if s.selects(on, b) && (!turning || b.turns()) {
			c.bodies, c.pos, c.vel = append(c.bodies, b), append(c.pos, s.pos[b.lane]), append(c.vel, s.vel[b.lane])
		}
	}
	return c.bodies, c.pos, c.vel
}

func (c Custom) apply(s *stage) error {
	batch := &s.batch
	batch.Bodies, batch.Pos, batch.Vel = s.choose(c.On, c.Torque)
	batch.Time, batch.Forces, batch.stage = s.t, scratch.Resize(batch.Forces, len(batch.Bodies)), s
	err := c.Force(batch)
	if s.reader = nil; err != nil {
		return err
	}
	if !c.Torque && len(batch.Bodies) > 0 && &batch.Bodies[0] == &s.bodies[0] {
		s.pushAll(batch.Forces)
		return nil
	}
	for i, b := range batch.Bodies {
		if c.Torque {
			s.twist(b, batch.Forces[i])
		} else {
			s.push(b, batch.Forces[i])
		}
	}
	return nil
}

// pushAll is push for every lane.
func (s *stage) pushAll(forces []vec.Vec3) {
	sums, vel := s.force[:len(forces)], s.vel[:len(forces)]
	for lane := range forces {
		sums[lane] = sums[lane].Add(forces[lane])
	}
	if s.working {
		power := s.power[:len(forces)]
		for lane := range forces {
			power[lane] += forces[lane].Dot(vel[lane])
		}
	}
}

func (c Custom) potential(w *World, only *Body) (float64, error) {
	if c.Potential == nil {
		return 0, nil
	}
	return c.On.sum(w, only, c.Potential)
}
