package world

import (
	"cmp"
	"errors"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// survey is the forces in the present state, worked out when asked for and kept until it changes.
type survey struct {
	revision uint64
	builtIn  []vec.Vec3 // by slot
	bodies   []*Body
	rate     []float64
}

var errNested = errors.New("a force function cannot ask for a force, which would depend on itself")

// lookAt loads the look stage with the living ones of some bodies, in their present state.
func (w *World) lookAt(bodies []*Body) {
	s := &w.survey
	s.bodies = s.bodies[:0]
	for _, b := range bodies {
		if b.Alive() {
			s.bodies = append(s.bodies, b)
		}
	}
	if !w.step.active {
		w.step.frame.Start, w.step.now = w.Time(), 0
	}
	w.look.load(s.bodies, w.step.now)
	s.rate = scratch.Resize(s.rate, len(w.look.y))
}

// Force is the sum of the applied forces in the present state: weight and every law, but not rods, ropes or contacts.
func (b *Body) Force() (vec.Vec3, error) {
	w, s := b.world, &b.world.survey
	if w.stage != nil {
		return vec.Vec3{}, errNested
	}
	w.arrange()
	evaluate := func(bodies []*Body, wanted nature) error {
		w.lookAt(bodies)
		return w.WithoutSideEffects(func() error {
			return w.look.evaluate(w.Time(), w.look.y, s.rate, func(law Law) bool { return law.nature()&scripted == wanted })
		})
	}
	if s.revision != w.revision {
		if err := evaluate(w.layout.bodies, 0); err != nil {
			return vec.Vec3{}, err
		}
		s.revision, s.builtIn = w.revision, scratch.Resize(s.builtIn, len(w.layout.bodies))
		for lane, body := range w.look.bodies {
			s.builtIn[body.slot] = w.look.force[lane]
		}
	}
	// A scripted force may read anything, so it is never kept.
	if err := cmp.Or(w.checkOwn(b), evaluate([]*Body{b}, scripted)); err != nil {
		return vec.Vec3{}, err
	}
	return w.inPlane(s.builtIn[b.slot].Add(w.look.force[0]).AddScaled(b.traits.Mass, w.gravity)), nil
}

// Tension is the pull of a spring, rod or rope in the present state, negative if it pushes. Other forces, and removed ones, have none.
func (f *Force) Tension() (tension float64, err error) {
	if !f.Alive() {
		return 0, nil
	}
	if spring, ok := f.law().(Spring); ok {
		return spring.tension(), nil
	}
	err = f.world.surveyTies(func() {
		if t := f.pairing().tie(); t != nil {
			tension = t.loads[0].trial
		}
	})
	return tension, err
}

// Reaction is the force with which a joint holds its first body in the present state, and the torque about
// the joint's point. They include what its motor and limits gave over the last step.
func (f *Force) Reaction() (force, torque vec.Vec3, err error) {
	w := f.world
	err = w.surveyTies(func() {
		t := f.pairing().tie()
		if t == nil || !f.Alive() {
			return
		}
		a, b := w.posesOf(t.pairing)
		for i, axis := range w.axesOf(t, a, b, everyRole) {
			borne := t.loads[i].trial
			if axis.role&lagging != 0 {
				borne = t.loads[i].mean
			}
			if force = force.AddScaled(borne, axis.Linear); axis.Linear == (vec.Vec3{}) {
				torque = torque.AddScaled(borne, axis.TurnA)
			}
		}
	})
	return force, torque, err
}

// Contact is one point at which a body rests on something.
type Contact struct {
	Other   *Body  // nil at a plane or a wall
	Surface string // the name of that plane or wall
	Point   vec.Vec3
	Normal  vec.Vec3 // into the body
	Force   vec.Vec3 // on the body, with friction; at a rough contact, the mean over the last step
}

// Contacts lists the points at which the body rests on something or something rests on it, as the last step found them
// or, in a small world, as the first will.
func (b *Body) Contacts() (contacts []Contact, err error) {
	w := b.world
	ties := func() []*tie {
		if b.moves() {
			return b.link().ties
		}
		return w.contacts
	}
	list := func() {
		for _, t := range ties() {
			if t.held && t.bond == nil && (t.a == b || t.b == b) {
				contacts = w.appendContacts(contacts, t, b)
			}
		}
	}
	if !w.previewsStart() && !slices.ContainsFunc(ties(), (*tie).isStaged) {
		list()
		return contacts, nil
	}
	err = w.surveyTies(list)
	return contacts, err
}

func (w *World) appendContacts(contacts []Contact, t *tie, b *Body) []Contact {
	poseA, poseB := w.posesOf(t.pairing)
	side, points, listed := 1.0, 0, false
	if b == t.b {
		side = -1
	}
	for i, axis := range w.axesOf(t, poseA, poseB, everyRole) {
		contact, force := Contact{Other: t.other(b), Normal: axis.Linear.Scale(side)}, t.loads[i].mean
		switch axis.role {
		case smooth:
			contact.Point, force = w.touchPoint(t.pairing, axis.Linear), t.loads[i].trial
		case pressing:
			contact.Point, _, _ = t.locate(&t.points[points], poseA, poseB)
			points++
		}
		if axis.role != rubbing {
			const touching = 1e-6 // of the size
			if listed = force > 0 || axis.gap <= touching*t.size(); listed {
				if t.plane != nil {
					contact.Surface = t.plane.String()
				}
				contacts = append(contacts, contact)
			}
		}
		if last := len(contacts) - 1; listed {
			contacts[last].Force = contacts[last].Force.AddScaled(side*force, axis.Linear)
		}
	}
	return contacts
}

// surveyTies calls read while every tie's trial loads are those of the present state.
func (w *World) surveyTies(read func()) error {
	if w.stage != nil {
		return errNested
	}
	w.arrange()
	return w.withTiesToCome(func() error {
		err := w.lookAtTies()
		if err == nil {
			read()
		}
		return err
	})
}

// lookAtTies works out all the accelerations of the present state in the look stage, and with them the trial loads.
func (w *World) lookAtTies() error {
	w.lookAt(w.layout.movable)
	return w.WithoutSideEffects(func() error { return w.look.rate(w.Time(), w.look.y, w.survey.rate) })
}
