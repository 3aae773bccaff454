package world

import (
	"cmp"
	"errors"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// forceQuery works out the forces in the present state when they are asked for, without disturbing the step.
type forceQuery struct {
	world  *World
	system system
	bodies []*Body
	rate   []float64

	builtIn  []vec.Vec3 // by slot: the forces that are not scripted
	revision uint64     // of the world, when those were worked out

	laws, reactions forceTable
	prepared        uint64 // the world's revision when it was last readied for a query

	first         map[*Body][]Contact // before the first step
	firstRevision uint64
}

var errNested = errors.New("a force function cannot ask for a force, which would depend on itself")

// prepare comes before each query.
func (q *forceQuery) prepare() error {
	w, s := q.world, &q.world.step
	switch {
	case w.evaluating != nil:
		return errNested
	case s.active():
		return nil
	}
	s.frame.Start, s.now = w.Time(), 0
	if q.prepared == w.revision && w.layout.current {
		return nil
	}
	err := w.prepareUnmoved()
	if err == nil {
		q.prepared = w.revision
	}
	return err
}

func (q *forceQuery) load(bodies []*Body, offset float64) {
	q.system.load(bodies, offset, q.world.model.DT())
	q.rate = scratch.Resize(q.rate, len(q.system.y))
}

// loadPresent loads the living ones of some bodies.
func (q *forceQuery) loadPresent(bodies []*Body) {
	s := &q.world.step
	q.bodies = q.bodies[:0]
	for _, b := range bodies {
		if b.Alive() {
			q.bodies = append(q.bodies, b)
		}
	}
	if !s.active() {
		s.frame.Start, s.now = q.world.Time(), 0
	}
	q.load(q.bodies, s.now)
}

// evaluate applies the chosen laws to what is loaded.
func (q *forceQuery) evaluate(t float64, chosen func(*Force) bool) error {
	return q.world.model.WithoutSideEffects(func() error { return q.system.applyLaws(t, q.system.y, q.rate, chosen) })
}

// evaluateAccelerations works out those of all bodies in the present state, and with them the constraints' trial loads.
func (q *forceQuery) evaluateAccelerations() error {
	w := q.world
	q.loadPresent(w.layout.movable)
	return w.model.WithoutSideEffects(func() error { return q.system.rate(w.Time(), q.system.y, q.rate) })
}

// withLoads calls read while every constraint's trial loads are those of the present state.
func (q *forceQuery) withLoads(read func()) error {
	if err := q.prepare(); err != nil {
		return err
	}
	return q.withContactsToCome(func() error {
		err := q.evaluateAccelerations()
		if err == nil {
			read()
		}
		return err
	})
}

// Force is the sum of the applied forces in the present state: weight and every law, but not rods, ropes or contacts.
func (b *Body) Force() (vec.Vec3, error) {
	w, q := b.world, &b.world.query
	if err := q.prepare(); err != nil || b.isTestParticle() {
		return vec.Vec3{}, err
	}
	evaluate := func(bodies []*Body, wanted Flags) error {
		q.loadPresent(bodies)
		return q.evaluate(w.Time(), func(f *Force) bool { return f.flags&Scripted == wanted })
	}
	if q.revision != w.revision {
		if err := evaluate(w.layout.bodies, 0); err != nil {
			return vec.Vec3{}, err
		}
		q.revision = w.revision
		q.builtIn = scratch.Resize(q.builtIn, len(w.layout.bodies))
		for i, body := range q.system.bodies {
			q.builtIn[body.slot] = q.system.force[i]
		}
	}
	// A scripted force may read anything, so it is never kept.
	if err := cmp.Or(w.checkOwn(b), evaluate([]*Body{b}, Scripted)); err != nil {
		return vec.Vec3{}, err
	}
	return w.inPlane(q.builtIn[b.slot].Add(q.system.force[0]).AddScaled(b.traits.Mass, w.gravity)), nil
}

// Tension is the pull of a spring, rod or rope in the present state, negative if it pushes. Other forces, and removed ones, have none.
func (f *Force) Tension() (tension float64, err error) {
	if !f.Alive() {
		return 0, nil
	}
	if spring, ok := f.law.(Spring); ok {
		return spring.tension(), nil
	}
	err = f.world.query.withLoads(func() {
		if c := f.pairing().constraint(); c != nil {
			tension = c.loads[0].trial
		}
	})
	return tension, err
}

// Reaction is the force with which a joint or a track holds its first body in the present state, and the torque about
// the joint's point. They include what its motor and limits gave over the last step.
func (f *Force) Reaction() (force, torque vec.Vec3, err error) {
	err = f.world.query.withLoads(func() {
		if c := f.pairing().constraint(); c != nil && f.Alive() {
			force, torque = f.world.workers.main.reaction(c)
		}
	})
	return force, torque, err
}
