package world

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// system is some bodies as an equation for the integrator. Its state is: the positions, and the turning bodies' φ;
// the velocities, and their φ̇; their angular impulses; and the work done on each body, by channel.
type system struct {
	Stage
	masses  []float64
	springs []*Force           // the laws that link two bodies
	islands islands            // of the constraints that have per-stage rows
	perStep []*constraintState // those that have per-step rows
	pushes  []perStepForce     // of those
	// Whether those have been worked out in this step, and how many are held:
	hasPushes  bool
	heldPushes int
	stepper    *integrate.Stepper
	problem    integrate.Problem
	y          []float64
	length     float64         // of the step that is to be taken
	quartic    integrate.Curve // room for the last step's

	// The laws' forces and torques at the first and the last evaluation of a step, if it has constraints:
	lawForces   [2]lawForces
	evaluations int
}

type lawForces struct {
	time          float64
	force, torque []vec.Vec3
}

func (s *system) init(w *World) {
	s.world = w
	s.isQuery = s == &w.query.system
	s.problem = integrate.Problem{Rate: s.rate, Floor: s.floor, Scale: s.scale, Exempt: s.exempt}
}

// vectors views 3n numbers as n vectors.
func vectors(numbers []float64) []vec.Vec3 {
	if len(numbers) == 0 {
		return nil // its pointer may be to the last number of all, where no vector fits
	}
	return unsafe.Slice((*vec.Vec3)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)/3)
}

// linearParts splits a state, or its rate.
func (s *system) linearParts(y []float64) (pos, vel []vec.Vec3, work []float64) {
	n, pairs := 3*len(s.bodies), s.problem.Pairs
	return vectors(y[:n]), vectors(y[pairs : pairs+n]), y[2*pairs+3*len(s.rotations):]
}

func (s *system) angularParts(y []float64) (phi, phiRate, impulse []vec.Vec3) {
	n, pairs := 3*len(s.bodies), s.problem.Pairs
	return vectors(y[n:pairs]), vectors(y[pairs+n : 2*pairs]), vectors(y[2*pairs : 2*pairs+3*len(s.rotations)])
}

// load makes s.y the state of the bodies at an offset in the frame, for a step of a given length.
func (s *system) load(bodies []*Body, offset, length float64) {
	w := s.world
	s.length = length
	s.evaluations = 0
	s.bodies = bodies
	s.removals = w.removals
	s.masses = scratch.Resize(s.masses, len(bodies))
	s.rotations = s.rotations[:0]
	for i, b := range bodies {
		b.index = int32(i)
		s.masses[i] = b.traits.Mass
		if !b.Alive() {
			s.removals = -1
		}
		if b.turns() {
			b.angular.index = int32(len(s.rotations))
			s.rotations = append(s.rotations, rotationState{body: b, start: w.paths.attitudeAt(b, offset)})
		}
	}
	s.sizeProblem()
	pos, vel, _ := s.linearParts(s.y)
	s.springs = s.springs[:0]
	for i, b := range bodies {
		pos[i], vel[i] = w.paths.motionAt(b, offset)
		if b.extra != nil && w.layout.links > 0 {
			s.listSprings(b)
		}
	}
	s.forEachRotation(loadRotations, s.y, nil)
	s.listConstraints()
	s.problem.Gyroscopic = w.layout.flags&Gyroscopic != 0
	s.problem.VelocityFree = w.layout.flags&(UsesVelocity|DoesWork) == 0 && s.unconstrained()
	// Paths are quartics. A body that needs none, to be solved or searched for impacts, is read from the method's own curve.
	s.problem.QuarticCurve = s != &w.main || w.layout.impactsPossible() || len(w.layout.permanent) > 0 || !s.unconstrained()
}

func (s *system) sizeProblem() {
	p, settings := &s.problem, s.world.model.Settings()
	p.RTol, p.ATol, p.ScaledATol = settings.RTol, settings.ATol, settings.ScaledATol
	p.Pairs = 3 * (len(s.bodies) + len(s.rotations))
	p.Quadratures = 3*len(s.rotations) + s.layOutWork()
	if size := 2*p.Pairs + p.Quadratures; s.stepper != nil {
		s.y = s.stepper.StartBuffer(size)
	} else {
		s.y = scratch.Resize(s.y, size)
	}
	clear(s.y[2*p.Pairs:])
}

// unconstrained reports whether the bodies move by their forces alone.
func (s *system) unconstrained() bool {
	return len(s.islands.constraints)+len(s.perStep)+len(s.rotations) == 0
}

// listSprings lists each law between two bodies by the first of its ends that is here.
func (s *system) listSprings(b *Body) {
	for _, f := range b.extra.links {
		if f.law != nil && f.Alive() && (f.ends.A == b || !s.has(f.ends.A)) {
			s.springs = append(s.springs, f)
		}
	}
}

func (s *system) listConstraints() {
	w := s.world
	s.perStep = s.perStep[:0]
	s.hasPushes, s.heldPushes = false, 0
	bodies, chosen := s.bodies, (*constraintState).hasPerStageRows
	if s == &w.main {
		if !s.listAllPerStep() {
			bodies = nil // which spares a pile the search for islands
		}
		// An island that takes substeps will be integrated again, and here it might blow up.
		chosen = func(c *constraintState) bool { return c.hasPerStageRows() && !c.mover().skipsMainStep() }
	} else {
		s.listPerStep()
	}
	s.islands.find(w, bodies, chosen)
	for _, c := range s.islands.constraints {
		for i := range c.loads {
			c.loads[i].trial = c.loads[i].force
		}
		c.singular = false
	}
}

func (s *system) listPerStep() {
	for _, b := range s.bodies {
		for _, c := range b.constraints() {
			if c.hasPerStepRows() && (c.a == b || !c.a.moves()) {
				s.perStep = append(s.perStep, c)
			}
		}
	}
}

// listAllPerStep is listPerStep for the whole world. It reports whether any constraint has per-stage rows.
func (s *system) listAllPerStep() (anyPerStage bool) {
	for _, constraints := range [...][]*constraintState{s.world.contacts.all, s.world.layout.permanent} {
		for _, c := range constraints {
			anyPerStage = anyPerStage || c.active && c.hasPerStageRows()
			if c.active && c.hasPerStepRows() && (c.hasManifold || c.mover().moves()) {
				s.perStep = append(s.perStep, c)
			}
		}
	}
	return anyPerStage
}

// rate is the equation of motion.
func (s *system) rate(t float64, y, dydt []float64) error {
	w := s.world
	w.model.CountEvaluation()
	if err := cmp.Or(w.model.Interrupted(), s.applyLaws(t, y, dydt, anyForce)); err != nil {
		return err
	}
	s.noteLawForces()
	w.evaluating = s
	s.doesWork = false
	s.applyPerStepForces()
	copy(dydt, y[s.problem.Pairs:2*s.problem.Pairs])
	force, gravity := s.force[:len(s.masses)], w.gravity
	for i, mass := range s.masses {
		force[i] = w.inPlane(force[i].Div(mass).Add(gravity))
	}
	err := w.solver.solveAccelerations(s)
	s.forEachRotation(accelerateRotations, y, dydt)
	w.evaluating = nil
	return err
}

func (s *system) hasLaws() bool { return len(s.world.layout.fields)+len(s.springs) > 0 }

func (s *system) noteLawForces() {
	if !s.hasLaws() || len(s.islands.constraints)+len(s.perStep) == 0 {
		return
	}
	noted := &s.lawForces[min(s.evaluations, 1)]
	noted.time = s.time
	noted.force, noted.torque = append(noted.force[:0], s.force...), append(noted.torque[:0], s.torque...)
	s.evaluations++
}

// meanLawForce is about the mean force and torque of the laws on a body, over the step of h that has just been taken.
func (s *system) meanLawForce(b *Body, h float64) (force, torque vec.Vec3) {
	if s.evaluations == 0 {
		return force, torque
	}
	first, last := &s.lawForces[0], &s.lawForces[min(s.evaluations-1, 1)]
	share := 0.0
	if span := last.time - first.time; span > h/4 {
		step := &s.world.step
		share = (step.frame.Start + step.now + h/2 - first.time) / span
	}
	force = first.force[b.index].Scale(1-share).AddScaled(share, last.force[b.index])
	if b.turns() {
		torque = first.torque[b.angular.index].Scale(1-share).AddScaled(share, last.torque[b.angular.index])
	}
	return force, torque
}

// lastLawForce is the force and torque of the laws on a body at the end of the main system's step.
func (s *system) lastLawForce(b *Body) (force, torque vec.Vec3) {
	if s.evaluations == 0 || int(b.mainIndex) >= len(s.bodies) || b.mainIndex < 0 || s.bodies[b.mainIndex] != b {
		return force, torque
	}
	last := &s.lawForces[min(s.evaluations-1, 1)]
	if b.turns() && b.angular.mainIndex >= 0 {
		torque = last.torque[b.angular.mainIndex]
	}
	return last.force[b.mainIndex], torque
}

// mayBeUnstable reports whether the step just taken is one for engine.Model.CheckStability. A chain that is too taut
// for it is not, since that takes shorter steps of its own.
func (s *system) mayBeUnstable() bool {
	return s.hasLaws() && !slices.ContainsFunc(s.islands.constraints, func(c *constraintState) bool {
		return c.link != nil && !(c.stiffness()*s.length*s.length <= mostSwing)
	})
}

func anyForce(*Force) bool { return true }

// applyLaws sums the chosen laws' forces in the state y. They end in s.force and s.torque, which are parts of dydt.
func (s *system) applyLaws(t float64, y, dydt []float64, chosen func(*Force) bool) (err error) {
	w := s.world
	w.nearby.invalidate()
	clear(dydt[s.problem.Pairs:])
	s.pos, s.vel, _ = s.linearParts(y)
	_, s.force, s.power = s.linearParts(dydt)
	_, _, s.torque = s.angularParts(dydt)
	s.forEachRotation(evaluateRotations, y, dydt)
	s.time = t
	s.fault = nil
	w.evaluating = s
	now := w.model.BeginStage(t)
	for _, forces := range [...][]*Force{w.layout.fields, s.springs} {
		for i, f := range forces {
			if err == nil && chosen(f) {
				s.law, s.lawIndex = f, i
				s.doesWork = f.flags&DoesWork != 0
				err = f.law.Apply(&s.Stage)
				s.focus = nil
			}
		}
	}
	w.model.EndStage(now)
	w.evaluating = nil
	return cmp.Or(err, s.fault)
}

// advance takes one step of at most h from the loaded state, and returns the length taken.
func (s *system) advance(t, h float64, continues bool) (taken float64, err error) {
	switch {
	case continues:
		taken, err = s.stepper.Continue(t, h)
	case s == &s.world.main && s.stepper.Method().Multistep:
		taken, err = s.resume(t, h)
	default:
		taken, err = s.stepper.Step(&s.problem, t, s.y, h)
	}
	if err == nil {
		err = s.checkFinite(s.stepper.End())
	}
	if err != nil {
		return 0, s.world.explain(err, t)
	}
	for _, c := range s.islands.constraints {
		// A step that blew up will be taken again, and its forces would spoil the next guess.
		most := wildForce * (c.size() + norm1(c.a.pos)) * c.leastMass() / (taken * taken)
		for i := range c.loads {
			if l := &c.loads[i]; math.Abs(l.trial) <= most || c.size() == 0 {
				l.force = l.trial
			}
		}
	}
	return taken, nil
}

// resume takes a step with whatever the method remembers that is still true. A constraint's force is never quite the same twice.
func (s *system) resume(t, h float64) (taken float64, err error) {
	if s.unconstrained() {
		s.world.model.CheckMemory(s.stepper, &s.problem, t, s.y)
	} else {
		s.stepper.Memory.ForgetRate()
	}
	return s.stepper.Resume(&s.problem, t, s.y, h)
}

// curve is the path of the step just taken. Working it out leaves no trace on the run.
func (s *system) curve() (curve *integrate.Curve, err error) {
	err = s.world.model.WithoutSideEffects(func() error {
		curve, err = s.stepper.Curve()
		return err
	})
	if err == nil {
		err = s.checkFinite(curve.Terms[curve.Degree])
	}
	if err != nil {
		return nil, s.world.explain(err, s.world.model.Time())
	}
	return curve, nil
}
