package world

import (
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
)

// forceGuard notices a callback that changes a scripted force without editing the world, by setting a variable that the force reads.
// It evaluates those forces before and after the callback, and freezes any body whose force differs.
type forceGuard struct {
	bodies        []*Body
	before, after [][2]vec.Vec3 // forces and torques
	inputs        engine.Inputs
}

// Guard implements engine.Flow.
func (f flow) Guard(callback func() error) error {
	return f.step.runGuarded(f.layout.movable, callback)
}

// ChangedByCallback implements engine.ChangeDetector.
func (f flow) ChangedByCallback() bool { return f.step.edited }

// Extrapolate implements engine.Extrapolator, for the bodies that the last callback changed.
func (f flow) Extrapolate(h float64, look func() error) error {
	bodies := f.layout.movable
	if f.step.active() {
		bodies = f.paths.frozen
	}
	saved := make([]vec.Vec3, len(bodies))
	for i, b := range bodies {
		saved[i] = b.pos
		b.pos = b.pos.AddScaled(h, b.vel)
	}
	f.noteMoved()
	err := look()
	for i, b := range bodies {
		b.pos = saved[i]
	}
	f.noteMoved()
	return err
}

// runGuarded runs a callback that may change the forces on some bodies.
func (s *step) runGuarded(suspects []*Body, callback func() error) error {
	w, g := s.world, &s.guard
	s.edited = false
	switch {
	case w.layout.flags&Scripted == 0:
		return callback()
	case !s.active(): // With no plan to compare, a scripted force may have changed.
		s.edited = true
		s.interrupt()
		return callback()
	case len(w.layout.movable) > smallSet && g.listVariables(w.layout.fields):
		return s.guardByVariables(suspects, callback)
	}
	g.bodies = g.bodies[:0]
	for _, b := range suspects {
		if b.moves() && b.Alive() {
			g.bodies = append(g.bodies, b)
		}
	}
	withPairs := len(suspects) >= len(w.layout.movable)
	g.before = s.probeForces(g.before[:0], withPairs)
	if err := callback(); err != nil || !s.active() {
		return err
	}
	g.after = s.probeForces(g.after[:0], withPairs)
	for i := range g.before {
		if g.before[i] != g.after[i] {
			w.paths.freeze(g.bodies[i%len(g.bodies)])
			s.edited = true
		}
	}
	return nil
}

// listVariables lists the variables that the scripted forces read, and reports whether that is all of them.
func (g *forceGuard) listVariables(fields []*Force) bool {
	g.inputs = engine.Inputs{Parts: g.inputs.Parts[:0], Variables: g.inputs.Variables[:0]}
	for _, f := range fields {
		custom, _ := f.law.(Custom)
		if f.flags&Scripted != 0 && (custom.Trace == nil || !custom.Trace(&g.inputs)) {
			return false
		}
	}
	return true
}

// guardByVariables spares a large world the evaluations, by looking at the forces' variables.
func (s *step) guardByVariables(suspects []*Body, callback func() error) error {
	if err := callback(); err != nil || !s.active() || !slices.ContainsFunc(s.guard.inputs.Variables, engine.Variable.Changed) {
		return err
	}
	s.edited = true
	for _, b := range suspects {
		s.world.paths.freeze(b)
	}
	return nil
}

// probeForces appends the scripted forces on the suspects now and at the end of the step, since a change may not show at once.
func (s *step) probeForces(forces [][2]vec.Vec3, withPairs bool) [][2]vec.Vec3 {
	query := &s.world.query
	for _, offset := range [...]float64{s.now, s.end} {
		query.load(s.guard.bodies, offset)
		// A force that fails here fails again when the step is redone, or else does not matter.
		_ = query.evaluate(s.frame.Start+offset, func(f *Force) bool { return f.flags&Scripted != 0 && (withPairs || f.pairLaw == nil) })
		for i, b := range s.guard.bodies {
			var torque vec.Vec3
			if b.turns() {
				torque = query.system.torque[b.angular.index]
			}
			forces = append(forces, [2]vec.Vec3{query.system.force[i], torque})
		}
	}
	return forces
}
