package world

import (
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// trajectories knows where each body is through a step. A body follows the main system's curve, or in a ballistic step
// a parabola, until something changes it. Then it is frozen, and gets a path of its own before time moves on.
type trajectories struct {
	world         *World
	ballistic     bool
	gravity, pull vec.Vec3 // in the plane, and the size of each component
	curve         *integrate.Curve
	terms         curveTerms
	plans         []bodyPlan // by slot
	own           []path
	ownWork       []workList // by the same index; it may be longer
	work          workList   // scratch
	ownRotations  []rotationPath

	frozen      []*Body
	addedForces []addedForce // on those
	depleted    []*Force     // pair laws that have lost a body since the last plan
	read        []*Body      // those with readers
	set         []*Body      // the reintegration sets, one after another
	setEnds     []int
	ahead       []islandAhead
	side        system       // which integrates one again
	rotation    rotationPath // scratch
	outside     []uint64     // a bit for each movable body that a commit has left beyond wrapped bounds
}

// bodyPlan is what a step knows of one body.
type bodyPlan struct {
	own, ownRotation int32  // its indices in those lists, plus 1
	version          uint32 // events found for an earlier one are void
	frozen           bool   // its state is in the body, and its path has yet to be made again
	mustIntegrate    bool   // it may not just be redirected
	placed           bool   // by the script, within this step
	solved           bool   // its path ends where its island was solved to
	slides           uint8  // whose ends have been timed
	reintegrations   int32
	until            float64 // the offset at which its substep ends, or 0 for the end of the step
	unexplained      float64 // its share of the energy that the audit of its path found no cause for

	idleImpacts      int32 // that needed no impulse
	impacts, strikes int32
	cuts             int32   // of its pile's substeps
	inelasticImpacts int32   // of the kinds that can multiply without end
	frictionDecay    float32 // see noteFriction
	fastestImpact    float64 // of those
}

// reset comes before the main system's step.
func (t *trajectories) reset(ballistic bool) {
	t.ballistic = ballistic
	t.addedForces = t.addedForces[:0]
	t.gravity = t.world.inPlane(t.world.gravity)
	t.pull = t.gravity.Abs()
	for _, b := range t.read {
		if b.extra != nil {
			b.extra.readers = b.extra.readers[:0]
		}
	}
	t.frozen, t.depleted, t.read = t.frozen[:0], t.depleted[:0], t.read[:0]
}

// trace works out the paths from the main system's step.
func (t *trajectories) trace() (err error) {
	main := &t.world.main
	t.plans = scratch.Resize(t.plans, len(t.world.layout.bodies))
	clear(t.plans)
	t.own, t.ownRotations = t.own[:0], t.ownRotations[:0]
	t.curve, err = main.curve()
	if err == nil {
		t.curve = t.terms.view(main, t.curve)
	}
	return err
}

// onPath reports whether a body's present state is on its path, and not in the body.
func (t *trajectories) onPath(b *Body) bool {
	return t.world.step.phase == traced && b.moves() && b.Alive() && !t.plans[b.slot].frozen
}

// wasPlaced takes any body, or nil.
func (t *trajectories) wasPlaced(b *Body) bool { return b != nil && t.plans[b.slot].placed }

// mustEvaluate reports whether a body's state at an offset must be read from its path. At the step's start it need not.
func (t *trajectories) mustEvaluate(b *Body, offset float64) bool {
	return t.onPath(b) && (offset != t.world.step.start || t.plans[b.slot].own != 0)
}

// onDrive is onPath for a driven body.
func (t *trajectories) onDrive(b *Body) bool {
	return b.traits.Motion != nil && t.world.step.active() && b.Alive()
}

// motionAt is a body's position and velocity at an offset in the step.
func (t *trajectories) motionAt(b *Body, offset float64) (pos, vel vec.Vec3) {
	switch {
	case t.mustEvaluate(b, offset):
		pos, vel = t.unwrappedAt(b, offset)
	case t.onDrive(b):
		pos, vel = b.pieceAt(offset).motionAt(offset)
	default:
		return b.pos, b.vel
	}
	return t.world.bounds.Wrap(pos), vel
}

func (t *trajectories) unwrappedAt(b *Body, offset float64) (pos, vel vec.Vec3) {
	if t.ballistic && t.plans[b.slot].own == 0 {
		return t.parabolaAt(b, offset)
	}
	main, s := &t.world.main, &t.world.step
	if t.terms.full != t.curve && !main.problem.QuarticCurve && t.plans[b.slot].own == 0 && b.mainIndex >= 0 {
		return t.terms.fullAt(main, b.mainIndex, (offset-s.start)/s.length)
	}
	return t.pathOf(b, new(path)).at(offset)
}

// parabolaAt is the motion of a body that only gravity has moved since the step began.
//
//	x = x₀ + τ (v₀ + τ g/2),  v = v₀ + τ g
func (t *trajectories) parabolaAt(b *Body, offset float64) (pos, vel vec.Vec3) {
	tau := offset - t.world.step.start
	return b.pos.AddScaled(tau, b.vel.AddScaled(tau/2, t.gravity)), b.vel.AddScaled(tau, t.gravity)
}

func (t *trajectories) parabola(b *Body, pos *geometry.Path) {
	length := t.world.step.length
	pos.Degree = 1
	pos.Terms[0], pos.Terms[1] = b.pos, b.vel.Scale(length)
	if t.gravity != (vec.Vec3{}) {
		pos.Degree = 2
		pos.Terms[2] = t.gravity.Scale(length * length / 2)
	}
}

func (t *trajectories) attitudeAt(b *Body, offset float64) attitude {
	switch {
	case b.angular == nil:
		return upright()
	case t.onDrive(b):
		return b.drivenAttitude(offset)
	case !b.turns() || !t.mustEvaluate(b, offset):
		return b.angular.attitude
	}
	var p rotationPath
	t.rotationOf(b, &p)
	return p.at(offset)
}

// accelerationOf takes any body, or nil.
func (t *trajectories) accelerationOf(b *Body) vec.Vec3 {
	if b.isDriven() {
		return b.drivenAcceleration(t.world.step.now).Linear
	} else if !b.moves() {
		return vec.Vec3{}
	}
	if t.ballistic && t.plans[b.slot].reintegrations == 0 {
		return t.gravity
	}
	return t.pathOf(b, new(path)).acceleration(t.world.step.now)
}

// book enters the work done on a body since its path began.
func (t *trajectories) book(b *Body, account *energyAccount) {
	s := &t.world.step
	switch own := t.plans[b.slot].own - 1; {
	case own >= 0 && s.now != t.own[own].start:
		t.own[own].book(s.now, account)
		t.ownWork[own].book(t.own[own].theta(s.now), account)
	case own < 0 && s.now != s.start:
		t.work = t.appendMainWork(t.work[:0], b)
		t.work.book((s.now-s.start)/s.length, account)
	}
}

func (t *trajectories) appendMainWork(list workList, b *Body) workList {
	if b.mainIndex < 0 || len(t.terms.work[0]) == 0 {
		return list
	}
	return t.world.main.appendWork(list, b, b.mainIndex, &t.terms)
}

// stepEnd is the offset at which a body's present step ends.
func (t *trajectories) stepEnd(b *Body) float64 {
	if len(t.own) > 0 && t.plans[b.slot].until > 0 {
		return t.plans[b.slot].until
	}
	return t.world.step.end
}

// pathOf is the path last planned for a body, which may be put in room. One that has none stands still.
func (t *trajectories) pathOf(b *Body, room *path) *path {
	s := &t.world.step
	switch own := t.plans[b.slot].own; {
	case own > 0:
		return &t.own[own-1]
	case t.ballistic && b.moves():
		*room = path{}
		room.start, room.length = s.start, s.length
		t.parabola(b, &room.pos)
		room.vel.Degree = room.pos.Degree - 1
		room.vel.Terms[0], room.vel.Terms[1] = b.vel, t.gravity.Scale(s.length)
		room.endPos, room.endVel = t.parabolaAt(b, s.start+s.length)
	case b.mainIndex >= 0:
		room.extract(&t.terms, b.mainIndex, s.start, s.length)
	default:
		*room = path{start: s.start, length: s.length, endPos: b.pos, endVel: b.vel}
		room.pos.Terms[0], room.vel.Terms[0] = b.pos, b.vel
	}
	return room
}

// rotationOf fills p with the rotation last planned for a body. One that has none stays as it is.
func (t *trajectories) rotationOf(b *Body, p *rotationPath) {
	s := &t.world.step
	switch own := t.plans[b.slot].ownRotation; {
	case own > 0:
		*p = t.ownRotations[own-1]
	case b.isDriven():
		*p = b.pieceAt(s.now).rotationPath
	case b.turns() && b.angular.mainIndex >= 0:
		p.extract(&t.world.main, t.curve, b.angular.mainIndex, s.start, s.length)
	default:
		*p = rotationPath{start: s.start, length: s.length, from: upright()}
		if b.angular != nil {
			p.from = b.angular.attitude
		}
	}
}

// positionUntil fills pos, which must be zero, with a body's position from the present moment to an offset.
func (t *trajectories) positionUntil(b *Body, until float64, pos *geometry.Path) {
	s := &t.world.step
	start, length := s.start, s.length
	switch own := t.plans[b.slot].own; {
	case own > 0:
		p := &t.own[own-1]
		*pos, start, length = p.pos, p.start, p.length
	case t.ballistic && b.moves():
		t.parabola(b, pos)
	case b.isDriven():
		p := b.pieceAt(s.now)
		*pos, start, length = p.pos, p.start, p.length
	case b.mainIndex >= 0:
		t.terms.position(b.mainIndex, length, pos)
	default:
		pos.Terms[0] = b.pos
	}
	if s.now != start || until-s.now != length {
		pos.Clip((s.now-start)/length, (until-s.now)/length)
	}
}

// chordUntil describes the same more briefly: its start, its chord, and its bulge from that.
func (t *trajectories) chordUntil(b *Body, until float64) (start, chord, bulge vec.Vec3) {
	if s := &t.world.step; t.ballistic && s.now == s.start && b.moves() && t.plans[b.slot].own == 0 {
		tau := until - s.now
		return b.pos, b.vel.AddScaled(tau/2, t.gravity).Scale(tau), t.pull.Scale(tau * tau / 8)
	}
	var pos geometry.Path
	t.positionUntil(b, until, &pos)
	return pos.Terms[0], pos.At(1).Sub(pos.Terms[0]), pos.Bulge()
}
