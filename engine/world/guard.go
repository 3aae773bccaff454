package world

import (
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// A callback can change a scripted force without touching the world, by setting a variable that the force reads.
// So the scripted forces are evaluated before and after it, and any body whose force differs is touched.

// thoroughProbes is how many of a step's impacts have every body checked. Later ones check only
// the bodies that hit, so that a crowd's callbacks do not each cost an evaluation of the whole.
const thoroughProbes = 8

type probes struct {
	bodies        []*Body
	before, after [][2]vec.Vec3 // forces and torques
	rate          []float64
	inputs        engine.Inputs
}

// Guard implements engine.Flow.
func (f flow) Guard(callback func() error) error { return f.guard(f.layout.movable, callback) }

// Extrapolate implements engine.Extrapolator, for the bodies that the last callback touched.
func (f flow) Extrapolate(h float64, look func() error) error {
	bodies, s := f.layout.movable, &f.step
	if s.active {
		bodies = s.touched
	}
	s.saved = s.saved[:0]
	for _, b := range bodies {
		s.saved = append(s.saved, savedBody{state: b.state})
		b.pos = b.pos.AddScaled(h, b.vel)
	}
	f.moved()
	err := look()
	for i, b := range bodies {
		b.state = s.saved[i].state
	}
	f.moved()
	return err
}

// ChangedByCallback implements engine.ChangeDetector.
func (f flow) ChangedByCallback() bool { return f.step.disturbed }

func (w *World) guard(suspects []*Body, callback func() error) error {
	s := &w.step
	s.disturbed = !s.active && w.layout.nature&scripted != 0 // with no plan to compare, a scripted force may have changed
	if !s.active {
		s.smooth = s.smooth && !s.disturbed
		return callback()
	}
	if w.layout.nature&scripted == 0 {
		return callback()
	}
	p := &s.probes
	if len(w.layout.movable) > smallIsland && w.traceForces(&p.inputs) {
		return w.guardVariables(suspects, callback)
	}
	p.bodies = p.bodies[:0]
	for _, b := range suspects {
		if b.moves() && b.Alive() {
			p.bodies = append(p.bodies, b)
		}
	}
	whole := len(suspects) >= len(w.layout.movable)
	p.before = w.probe(p.before[:0], whole)
	if err := callback(); err != nil || !s.active {
		return err
	}
	p.after = w.probe(p.after[:0], whole)
	for i := range p.before {
		if p.before[i] != p.after[i] {
			w.touch(p.bodies[i%len(p.bodies)])
			s.disturbed = true
		}
	}
	return nil
}

// traceForces lists the variables that the scripted forces read, and reports whether that is all of them.
func (w *World) traceForces(inputs *engine.Inputs) bool {
	*inputs = engine.Inputs{Parts: inputs.Parts[:0], Variables: inputs.Variables[:0]}
	for _, f := range w.layout.fields {
		custom, _ := f.law().(Custom)
		if f.law().nature()&scripted != 0 && (custom.Trace == nil || !custom.Trace(inputs)) {
			return false
		}
	}
	return true
}

// guardVariables spares a large world two evaluations for each callback, by looking at the forces' variables.
func (w *World) guardVariables(suspects []*Body, callback func() error) error {
	s := &w.step
	if err := callback(); err != nil || !s.active || !slices.ContainsFunc(s.probes.inputs.Variables, engine.Variable.Changed) {
		return err
	}
	s.disturbed = true
	for _, b := range suspects {
		w.touch(b)
	}
	return nil
}

// probe appends the scripted forces on the suspects now and at the end of the step, since a change may not show at once.
func (w *World) probe(forces [][2]vec.Vec3, withPairs bool) [][2]vec.Vec3 {
	s, look := &w.step, &w.look
	for _, offset := range [...]float64{s.now, s.end} {
		look.load(s.probes.bodies, offset)
		s.probes.rate = scratch.Resize(s.probes.rate, len(look.y))
		// A force that fails here fails again when the step is redone, or else does not matter.
		_ = w.WithoutSideEffects(func() error {
			return look.evaluate(s.frame.Start+offset, look.y, s.probes.rate, func(law Law) bool {
				_, pairs := law.(pairLaw)
				return law.nature()&scripted != 0 && (withPairs || !pairs)
			})
		})
		for lane, b := range look.bodies {
			if forces = append(forces, [2]vec.Vec3{look.force[lane]}); b.turns() {
				forces[len(forces)-1][1] = look.torque[b.rotor.lane]
			}
		}
	}
	return forces
}
