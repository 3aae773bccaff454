package world

import (
	"cmp"
	"unsafe"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// stage is some bodies as an equation for the integrator, and the evaluation of their forces. The state is:
// the positions, and the turning bodies' φ; the velocities, and their φ̇; their angular impulses; and, if any force
// does work, the work done on each body.
type stage struct {
	world    *World
	bodies   []*Body
	turns    []turn
	masses   []float64
	removals int // the world's count while all the bodies were in it, or −1
	springs  []*Force
	held     clusters // ties that are solved at each evaluation
	lagging  []*tie   // those that go on with the last step's forces
	stepper  *integrate.Stepper
	problem  integrate.Problem
	y        []float64

	// During an evaluation, by lane:
	pos, vel, force []vec.Vec3
	power           []float64
	torque          []vec.Vec3 // by the rotor's lane

	t        float64
	lawIndex int   // of the law being applied
	working  bool  // the law being applied does work
	reader   *Body // whose force is being worked out
	fault    error

	swarm  swarm
	batch  Batch
	choice choice
	pairs  pairBatch
}

func (s *stage) attach(w *World) {
	s.world = w
	s.problem = integrate.Problem{Rate: s.rate, Floor: s.floor, Scale: s.scale}
}

// vectors views 3n numbers as n vectors.
func vectors(numbers []float64) []vec.Vec3 {
	if len(numbers) == 0 {
		return nil // its pointer may be to the last number of all, where no vector fits
	}
	return unsafe.Slice((*vec.Vec3)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)/3)
}

// parts is the linear parts of a state, or of its rate.
func (s *stage) parts(y []float64) (pos, vel []vec.Vec3, work []float64) {
	n, pairs := 3*len(s.bodies), s.problem.Pairs
	return vectors(y[:n]), vectors(y[pairs : pairs+n]), y[2*pairs+3*len(s.turns):]
}

// turnParts is the angular parts.
func (s *stage) turnParts(y []float64) (phi, pace, impulse []vec.Vec3) {
	n, pairs := 3*len(s.bodies), s.problem.Pairs
	return vectors(y[n:pairs]), vectors(y[pairs+n : 2*pairs]), vectors(y[2*pairs : 2*pairs+3*len(s.turns)])
}

// load makes s.y the state of the bodies at an offset in the frame.
func (s *stage) load(bodies []*Body, offset float64) {
	w := s.world
	s.bodies, s.turns, s.springs = bodies, s.turns[:0], s.springs[:0]
	s.masses, s.removals = scratch.Resize(s.masses, len(bodies)), w.removals
	for lane, b := range bodies {
		if s.masses[lane] = b.traits.Mass; !b.Alive() {
			s.removals = -1
		}
		if b.lane = int32(lane); b.turns() {
			b.rotor.lane, s.turns = int32(len(s.turns)), append(s.turns, turn{body: b, start: w.attitudeAt(b, offset)})
		}
	}
	s.problem.Pairs, s.problem.Tallies = 3*(len(bodies)+len(s.turns)), 3*len(s.turns)
	settings := w.Settings()
	s.problem.RTol, s.problem.ATol, s.problem.ScaledATol = settings.RTol, settings.ATol, settings.ScaledATol
	if w.layout.nature&doesWork != 0 {
		s.problem.Tallies += len(bodies)
	}
	if size := 2*s.problem.Pairs + s.problem.Tallies; s.stepper != nil {
		s.y = s.stepper.Room(size)
	} else {
		s.y = scratch.Resize(s.y, size)
	}
	clear(s.y[2*s.problem.Pairs:])
	pos, vel, _ := s.parts(s.y)
	for lane, b := range bodies {
		if pos[lane], vel[lane] = w.motionAt(b, offset); b.links != nil && w.layout.bonds > 0 {
			s.listSprings(b)
		}
	}
	s.shareTurns((*desk).loadTurns, s.y, nil)
	s.listTies()
	s.problem.Gyroscopic = w.layout.nature&magnetic != 0
	s.problem.VelocityFree = w.layout.nature&(usesVelocity|doesWork) == 0 && s.free()
}

// free reports whether the bodies move by their forces alone.
func (s *stage) free() bool { return len(s.held.ties)+len(s.lagging)+len(s.turns) == 0 }

// listSprings lists each spring by the first of its ends that is here.
func (s *stage) listSprings(b *Body) {
	for _, f := range b.links.bonds {
		if spring, ok := f.law().(Spring); ok && f.Alive() && (spring.A == b || !s.has(spring.A)) {
			s.springs = append(s.springs, f)
		}
	}
}

func (s *stage) has(b *Body) bool { return int(b.lane) < len(s.bodies) && s.bodies[b.lane] == b }

func (s *stage) selects(on Selection, b *Body) bool { return s.has(b) && on.Has(b) }

// push adds a force at the centre of a body, if it is one of the stage's.
func (s *stage) push(b *Body, force vec.Vec3) {
	if b == nil || !s.has(b) {
		return
	}
	s.force[b.lane] = s.force[b.lane].Add(force)
	if s.working {
		s.power[b.lane] += force.Dot(s.vel[b.lane])
	}
}

// twist adds a torque to a body, if it is one of the stage's and can turn.
func (s *stage) twist(b *Body, torque vec.Vec3) {
	if !b.turns() || !s.has(b) {
		return
	}
	lane := b.rotor.lane
	s.torque[lane] = s.torque[lane].Add(s.world.aboutZ(torque))
	if s.working {
		s.power[b.lane] += torque.Dot(s.turns[lane].spin)
	}
}

// rate is the equation of motion.
func (s *stage) rate(t float64, y, dydt []float64) error {
	w := s.world
	w.CountEvaluation()
	if err := cmp.Or(w.Interrupted(), s.evaluate(t, y, dydt, anyLaw)); err != nil {
		return err
	}
	w.stage, s.working = s, false
	s.pushLagging()
	copy(dydt, y[s.problem.Pairs:2*s.problem.Pairs])
	force, gravity := s.force[:len(s.masses)], w.gravity
	for lane, mass := range s.masses {
		force[lane] = w.inPlane(force[lane].Div(mass).Add(gravity))
	}
	s.constrain()
	s.shareTurns((*desk).curveTurns, y, dydt)
	w.stage = nil
	return nil
}

// selectStream gives the present law's force on one body, or between two, random draws of its own. An absent body's id is 0.
func (s *stage) selectStream(id, otherID int) {
	const idBits = 27 // ids go on rising as bodies come and go, but few so far apart are ever alive together
	s.world.SelectStream(uint64(s.lawIndex)<<(2*idBits) ^ uint64(otherID)<<idBits ^ uint64(id))
}

func anyLaw(Law) bool { return true }

// evaluate sums the chosen laws' forces in the state y. They end in s.force and s.torque, which are parts of dydt.
func (s *stage) evaluate(t float64, y, dydt []float64, chosen func(Law) bool) (err error) {
	w := s.world
	w.nearby.forget()
	clear(dydt[s.problem.Pairs:])
	s.pos, s.vel, _ = s.parts(y)
	_, s.force, s.power = s.parts(dydt)
	_, _, s.torque = s.turnParts(dydt)
	s.shareTurns((*desk).evaluateTurns, y, dydt)
	s.t, s.fault, w.stage = t, nil, s
	now := w.BeginStage(t)
	for _, forces := range [...][]*Force{w.layout.fields, s.springs} {
		for index, f := range forces {
			if law := f.law(); err == nil && chosen(law) {
				s.lawIndex = index
				s.working = law.nature()&doesWork != 0
				err = law.apply(s)
			}
		}
	}
	w.EndStage(now)
	w.stage, s.reader = nil, nil
	return cmp.Or(err, s.fault)
}

// advance takes one step of at most h from the loaded state, and returns the length taken.
func (s *stage) advance(t, h float64, continues bool) (taken float64, err error) {
	if continues {
		taken, err = s.stepper.Continue(t, h)
	} else {
		taken, err = s.stepper.Step(&s.problem, t, s.y, h)
	}
	if err == nil {
		err = s.checkFinite(s.stepper.End())
	}
	if err != nil {
		return 0, s.world.explain(err, t)
	}
	for _, tie := range s.held.ties {
		for i := range tie.loads {
			tie.loads[i].force = tie.loads[i].trial
		}
	}
	return taken, nil
}

// curve is the path of the step just taken. Working it out leaves no trace on the run.
func (s *stage) curve() (curve *integrate.Curve, err error) {
	err = s.world.WithoutSideEffects(func() error {
		curve, err = s.stepper.Curve()
		return err
	})
	if err == nil {
		err = s.checkFinite(curve.Terms[curve.Degree])
	}
	if err != nil {
		return nil, s.world.explain(err, s.world.Time())
	}
	return curve, nil
}
