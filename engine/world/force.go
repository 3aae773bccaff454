package world

import (
	"slices"

	"github.com/simsh/simsh/engine"
)

// Law is a kind of force with its settings, such as Drag or Spring. Each is a struct in a file of its own.
type Law interface {
	check(w *World) error
	nature() nature
	// apply adds the forces on the stage's bodies.
	apply(s *stage) error
	// potential is the law's potential energy: all of it, or if only is not nil the terms that involve that body.
	potential(w *World, only *Body) (float64, error)
}

// ForceDef describes a force.
type ForceDef = Law

// nature is what the stepping may not assume of a law.
type nature uint8

const (
	usesVelocity nature = 1 << iota
	doesWork            // that no potential accounts for
	scripted            // it calls the user's code, which may depend on anything
	twists              // it can apply a torque
	magnetic            // it turns velocities without doing work
)

// Force is a law at work in a world.
type Force struct {
	engine.Handle
	world   *World
	setting *Law // a pointer, so that it can be compared
	rigid   tie  // of a rod or a joint
}

// AddForce makes a law act.
func (w *World) AddForce(law Law) (*Force, error) {
	f := &Force{world: w, setting: &law}
	if err := law.check(w); err != nil {
		return nil, err
	}
	add := func() {
		w.forces.Add(w.Model, f)
		w.layout.indexForce(f)
	}
	if err := w.changeLaw(f.energy, add); err != nil {
		return nil, err
	}
	return f, nil
}

// Forces lists the forces in the order in which they were added.
func (w *World) Forces() []*Force {
	return slices.DeleteFunc(slices.Clone(w.forces.Live()), func(f *Force) bool { return !f.Alive() })
}

// World is the world that the force was added to.
func (f *Force) World() *World { return f.world }

// Def describes the force.
func (f *Force) Def() ForceDef { return f.law() }

func (f *Force) law() Law { return *f.setting }

// SetDef changes the force.
func (f *Force) SetDef(law Law) error {
	w := f.world
	if err := law.check(w); err != nil {
		return err
	}
	if err := f.reel(law); err != nil {
		return err
	}
	return w.changeLaw(f.energy, func() {
		w.releaseAll(func(t *tie) bool { return t.bond == f })
		if old, was := f.law().(Joint); was && !old.anchoredAs(law) {
			f.rigid.angle = 0
		}
		joined := f.pairing()
		engine.Set(w.Model, &f.setting, &law)
		w.layout.forcesCurrent = w.layout.forcesCurrent && f.pairing() == joined
	})
}

// Alive reports whether the force acts. A spring, rod or rope goes with either of its bodies.
func (f *Force) Alive() bool {
	ends := f.pairing()
	return f.Handle.Alive() && (ends.a == nil || ends.a.Alive()) && (ends.b == nil || ends.b.Alive())
}

// Remove stops the force.
func (f *Force) Remove() { _ = f.world.changeLaw(f.energy, f.Handle.Remove) }

func (f *Force) energy() (float64, error) {
	if !f.Alive() {
		return 0, nil
	}
	return f.law().potential(f.world, nil)
}

func (f *Force) rewind() { f.rigid = tie{} }

// Selection says which bodies a force acts on. The zero value is all of them.
type Selection struct {
	group  string
	bodies []*Body
	listed map[*Body]bool
}

// Group selects the bodies of a group, including those that join it later.
func Group(name string) Selection { return Selection{group: name} }

// Only selects the given bodies.
func Only(bodies ...*Body) Selection {
	s := Selection{listed: make(map[*Body]bool, len(bodies))}
	for _, b := range bodies {
		if !s.listed[b] {
			s.listed[b], s.bodies = true, append(s.bodies, b)
		}
	}
	return s
}

// Group is the name given to the function Group, or "".
func (s Selection) Group() string { return s.group }

// Bodies is the list given to Only, and whether there was one.
func (s Selection) Bodies() ([]*Body, bool) { return slices.Clone(s.bodies), s.listed != nil }

// Has reports whether the body is in the world and selected.
func (s Selection) Has(b *Body) bool {
	if s.listed != nil {
		return s.listed[b] && b.Alive()
	}
	return (s.group == "" || s.group == b.traits.Group) && b.Alive()
}

func (s Selection) check(w *World) error {
	for _, b := range s.bodies {
		if b.world != w {
			return w.checkOwn(b)
		}
	}
	return nil
}

// among is a short list that holds every selected one of the given bodies, and perhaps others.
func (s Selection) among(bodies []*Body) []*Body {
	if s.listed != nil && len(s.bodies) < len(bodies) {
		return s.bodies
	}
	return bodies
}

// sum adds up a quantity over the selected bodies that move, or just takes it from only if that is not nil.
func (s Selection) sum(w *World, only *Body, quantity func(*Body) (float64, error)) (float64, error) {
	bodies := []*Body{only}
	if only == nil {
		bodies = s.among(w.bodies.Live())
	}
	var total accumulator
	for _, b := range bodies {
		if b.moves() && s.Has(b) {
			term, err := quantity(b)
			if err != nil {
				return 0, err
			}
			total.add(term)
		}
	}
	return total.value(), nil
}
