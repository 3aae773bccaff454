package world

import (
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// Stage is one evaluation of the forces by the integrator, at a trial state of some of the world's bodies.
// During it, every body's Pos, Vel, Rotation and Spin are those of that state.
type Stage struct {
	world     *World
	bodies    []*Body
	rotations []rotationState // of those that turn
	removals  int             // the world's count while all the bodies were in it, or −1
	time      float64

	// By Body.index:
	pos, vel, force []vec.Vec3
	power           []float64 // see workOf
	workStarts      []int
	torque          []vec.Vec3 // by the angular state's index

	law      *Force // being applied
	lawIndex int
	doesWork bool  // that law's forces enter the ledger
	focus    *Body // whose force is being worked out
	isQuery  bool  // nothing will move, so no dependencies are noted
	fault    error // of an edit during the evaluation

	// Scratch space for laws:
	selected  selected
	batch     Batch
	pairBatch pairBatch
}

// World is the world whose bodies are evaluated.
func (s *Stage) World() *World { return s.world }

// Time is the time of the trial state.
func (s *Stage) Time() float64 { return s.time }

// Bodies lists the selected bodies whose forces are wanted. The list must not be changed, and lasts until the next call.
func (s *Stage) Bodies(on Selection) []*Body {
	bodies, _, _ := s.choose(on, false)
	return bodies
}

// AddForce adds a force at the centre of a body. It does nothing to one whose force is not wanted, or to nil.
func (s *Stage) AddForce(b *Body, force vec.Vec3) {
	if b == nil || !s.has(b) {
		if b.isDriven() {
			s.addDrivenPower(force.Dot(b.Vel()))
		}
		return
	}
	s.force[b.index] = s.force[b.index].Add(force)
	if s.doesWork {
		s.power[s.workOf(b, s.law.channel)] += force.Dot(s.vel[b.index])
	}
}

// AddTorque is AddForce for a torque. It needs the flag AppliesTorque.
func (s *Stage) AddTorque(b *Body, torque vec.Vec3) {
	if !b.turns() || !s.has(b) {
		if b.isDriven() {
			s.addDrivenPower(torque.Dot(b.Spin()))
		}
		return
	}
	i := b.angular.index
	s.torque[i] = s.torque[i].Add(s.world.aboutZ(torque))
	if s.doesWork {
		s.power[s.workOf(b, s.law.channel)] += torque.Dot(s.rotations[i].spin)
	}
}

// Focus says whose force is being worked out, or with nil that none is. Any other body that is then read is linked to it,
// so that an impact of the one cuts the step of the other. The model's random stream gives that body's own draws for the frame.
func (s *Stage) Focus(b *Body) {
	s.focus = b
	if b != nil {
		s.selectStream(b.id, 0)
	}
}

// selectStream gives the present law's force on one body, or between two, random draws of its own. An absent body's id is 0.
func (s *Stage) selectStream(id, otherID int) { s.world.selectStream(s.lawIndex, id, otherID) }

func (w *World) selectStream(lawIndex, id, otherID int) {
	const idBits = 27 // ids go on rising as bodies come and go, but few so far apart are ever alive together
	w.model.SelectStream(uint64(lawIndex)<<(2*idBits) ^ uint64(otherID)<<idBits ^ uint64(id))
}

// noteRead links a body that a law has read to the one in focus.
func (s *Stage) noteRead(b *Body) {
	if s.focus != nil && s.focus != b && !s.isQuery && b.moves() {
		s.world.paths.addReader(b, s.focus)
	}
}

func (s *Stage) has(b *Body) bool { return int(b.index) < len(s.bodies) && s.bodies[b.index] == b }

// selected is the room for a list of only some of a stage's bodies.
type selected struct {
	bodies   []*Body
	pos, vel []vec.Vec3
}

// choose is Bodies with their motions, and if asked only those that turn.
func (s *Stage) choose(on Selection, turning bool) (bodies []*Body, pos, vel []vec.Vec3) {
	if on.isAll() && !turning && s.removals == s.world.removals && s.world.layout.testParticles == 0 {
		return s.bodies, s.pos, s.vel
	}
	c := &s.selected
	c.bodies, c.pos, c.vel = c.bodies[:0], c.pos[:0], c.vel[:0]
	for _, b := range on.among(s.bodies) {
		if s.has(b) && on.Has(b) && (!turning || b.turns()) {
			if b.isTestParticle() {
				s.fault = b.refuseForce(s.law.Name())
			}
			c.bodies, c.pos, c.vel = append(c.bodies, b), append(c.pos, s.pos[b.index]), append(c.vel, s.vel[b.index])
		}
	}
	return c.bodies, c.pos, c.vel
}

// addForces is AddForce for every body, in order.
func (s *Stage) addForces(forces []vec.Vec3) {
	sums, vel := s.force[:len(forces)], s.vel[:len(forces)]
	for i := range forces {
		sums[i] = sums[i].Add(forces[i])
	}
	if s.doesWork {
		field := slices.Index(s.world.layout.fieldChannels, s.law.channel)
		for i := range forces {
			s.power[s.firstWork(int32(i))+field] += forces[i].Dot(vel[i])
		}
	}
}
