package world

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
)

// ForceDef describes a force. It is a Law or a Constraint.
type ForceDef interface {
	// Validate says why it cannot act in a world, or is nil.
	Validate(w *World) error
	Flags() Flags
}

// Law is a force that is a function of the state, such as Drag or Spring.
// A checkpoint cannot hold a law of your own; for that, use Custom.
type Law interface {
	ForceDef
	// Apply adds the forces on the stage's bodies. It is called at trial states, so it must not change the world.
	Apply(s *Stage) error
	// PotentialEnergy is all of the law's, or if only is not nil the terms that involve that body.
	PotentialEnergy(w *World, only *Body) (float64, error)
}

// PairLaw is a Law between every two of the bodies that it includes. An impact of one of them cuts the step for all.
type PairLaw interface {
	Law
	Includes(b *Body) bool
}

// Flags say what the stepping may not assume of a force. One that is left out gives wrong results.
type Flags uint8

// The flags.
const (
	UsesVelocity  Flags = 1 << iota // it reads a velocity or a spin
	DoesWork                        // that its potential energy does not account for
	Scripted                        // it depends on variables that a callback may change
	AppliesTorque                   // so spheres must be able to turn
	Gyroscopic                      // it turns velocities without doing work, as a magnetic force does
)

// Force is a ForceDef at work in a world.
type Force struct {
	engine.Handle
	*forceSetting
	world   *World
	state   constraintState // of a rod or a joint
	channel channel         // of its name, as the layout last found it
}

// forceSetting is a definition with what the stepping needs to know of it, which is asked once.
type forceSetting struct {
	def        ForceDef
	givenName  string
	flags      Flags
	law        Law // one of these two is nil
	constraint Constraint
	constraintProperties
	pairLaw PairLaw // or nil
	ends    Ends    // zero unless it links two things
}

func newForceSetting(name string, def ForceDef) *forceSetting {
	s := &forceSetting{def: def, givenName: name, flags: def.Flags()}
	s.law, _ = def.(Law)
	s.pairLaw, _ = def.(PairLaw)
	s.constraint, _ = def.(Constraint)
	if s.constraint != nil {
		s.constraintProperties = s.constraint.properties()
	}
	if link, isLink := def.(interface{ linkEnds() Ends }); isLink {
		s.ends = link.linkEnds()
	}
	return s
}

func (s *forceSetting) validate(w *World) error {
	if s.law == nil && s.constraint == nil {
		return fmt.Errorf("%T is neither a Law nor a Constraint; give it the methods Apply and PotentialEnergy", s.def)
	}
	return s.def.Validate(w)
}

func (s *forceSetting) isLink() bool { return s.ends.A != nil || s.linked != nil }

// AddForce makes a law or a constraint act.
func (w *World) AddForce(def ForceDef) (*Force, error) { return w.AddNamedForce("", def) }

// AddNamedForce is AddForce with a Name.
func (w *World) AddNamedForce(name string, def ForceDef) (*Force, error) {
	f := &Force{world: w, forceSetting: newForceSetting(name, def)}
	if err := f.validate(w); err != nil {
		return nil, err
	}
	err := w.editAll(f.energy, func() {
		w.forces.Add(w.model, f)
		w.layout.indexForce(f)
	})
	if err != nil {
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
func (f *Force) Def() ForceDef { return f.def }

// Name is what diagrams and the ledger call it: the one given, or else its Kind.
func (f *Force) Name() string { return cmp.Or(f.givenName, f.Kind()) }

// SetName sets Name.
func (f *Force) SetName(name string) error {
	next := *f.forceSetting
	next.givenName = name
	return f.world.editAll(nil, func() { engine.Set(f.world.model, &f.forceSetting, &next) })
}

// Kind is such as "drag" or "hinge".
func (f *Force) Kind() string {
	switch def := f.def.(type) {
	case Joint:
		return def.Kind.String()
	case Custom:
		if def.Torque {
			return "torque"
		}
		return "force"
	}
	return cmp.Or(f.name, forceName(f.def), "force")
}

// SetDef changes the force.
func (f *Force) SetDef(def ForceDef) error {
	w, next := f.world, newForceSetting(f.givenName, def)
	if err := cmp.Or(next.validate(w), w.checkWritable()); err != nil {
		return err
	}
	if next.constraint != nil {
		if err := next.constraint.replace(f); err != nil {
			return err
		}
	}
	return w.editAll(f.energy, func() {
		w.contacts.releaseAll(func(c *constraintState) bool { return c.link == f })
		if next.ends.A != f.ends.A || next.ends.B != f.ends.B || !slices.Equal(next.linked, f.linked) {
			w.layout.forcesCurrent = false
		}
		engine.Set(w.model, &f.forceSetting, next)
	})
}

// Alive reports whether the force acts. A link goes with any of its bodies, and a gear with either of its joints.
func (f *Force) Alive() bool {
	a, b := f.ends.A, f.ends.B
	return f.Handle.Alive() && (a == nil || a.Alive()) && (b == nil || b.Alive()) &&
		!slices.ContainsFunc(f.linked, func(b *Body) bool { return !b.Alive() }) &&
		!slices.ContainsFunc(f.needs, func(needed *Force) bool { return needed == nil || !needed.Alive() })
}

// Remove stops the force.
func (f *Force) Remove() { _ = f.world.editAll(f.energy, f.Handle.Remove) }

// pairing is what the force links, or nothing.
func (f *Force) pairing() pairing {
	if !f.isLink() {
		return pairing{}
	}
	if f.linked != nil {
		return pairing{a: f.linked[max(slices.IndexFunc(f.linked, (*Body).moves), 0)], link: f}
	}
	return pairing{a: f.ends.A, b: f.ends.B, link: f}
}

func (f *Force) energy() (float64, error) { return f.potentialEnergy(nil) }

func (f *Force) potentialEnergy(only *Body) (float64, error) {
	if f.law == nil || !f.Alive() {
		return 0, nil
	}
	return f.law.PotentialEnergy(f.world, only)
}

func (f *Force) rewind() { f.state = constraintState{} }
