package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// solveVelocities corrects an island's velocities at the end of a step, for the rows of the wanted kinds.
//
// For a per-step row it finds the whole step's impulse, of which the integrator has applied an estimate. The rest is
// given as the constant force that it stands for, so it moves the bodies too. An open gap that is not timed may close, but only
// as fast as shuts it in the next step. It reports whether any gap is left deeper than a pile may keep.
func (s *islandSolver) solveVelocities(island *island, wanted constraint.Kind) (sunk bool) {
	w, rows := s.world, s.build(island, wanted)
	drift := 0.0 // the time for which a change of velocity moves a body
	if wanted&constraint.PerStep != 0 {
		drift = w.step.lead * s.h
	}
	for i := range rows {
		s.setVelocityTarget(&rows[i], &s.info[i], drift)
		s.yieldToLimits(i)
	}
	if s.ahead && s.contacts <= fewContacts {
		s.findEndOfSlide()
	}
	s.problem.Enough = s.enough()
	s.setSpeedScale(island)
	s.solveWithGrip()
	changes, isDriven := s.problem.Change, island.isDriven()
	isPile, driftShare := island.isPile(), 1.0
	if isPile && drift > 0 {
		driftShare = safeDriftShare(island, changes, drift)
		drift *= driftShare
	}
	for _, b := range island.bodies {
		speed := norm1(b.vel)
		b.accelerateAndDrift(changes[b.node], drift)
		if s.ahead && s.contacts > 0 {
			b.dropNoise(max(norm1(s.before.bodies[b.node-1].vel), speed, w.step.gravity*s.h))
		}
		if isPile {
			s.work.impacts[0] += driftShare * s.driftWork(b, &changes[b.node])
			s.noteDrifted(island, b, &changes[b.node], drift)
		}
	}
	lasting := 1.0
	for i := range rows {
		row, info := &rows[i], &s.info[i]
		rate := info.rate + row.Rate(changes)
		if gap := info.gap + drift*(rate-info.rate); gap < 0 && info.kind != constraint.Friction && !sunk {
			sunk = gap < -2*pileOverlap*info.size()
		}
		switch {
		case info.kind&constraint.PerStep != 0:
			if info.kind != constraint.Friction { // which lasts as long as its point's normal force
				lasting = s.lastingShare(info.constraintState, info.load(), info.kind, row.Lambda, s.elapsed(info.constraintState))
			}
			if isPile {
				s.work.impacts[0] += info.turningWork(info.load(), s.elapsed(info.constraintState), row.Lambda, info.rate, rate)
			}
			s.storeImpulse(row, info, rate, lasting)
		case info.kind == constraint.Unilateral:
			info.parted = row.Lambda <= row.Least && info.hasParted(rate)
			power := row.Lambda * info.load().rate // an impact nearby may have left it moving slowly
			s.work.impacts[0] += power
			s.work.impacts[1] -= power / 2
		}
		if isDriven && info.kind&constraint.PerStage != 0 { // a sudden change in the driven speed is a jerk
			s.work.given.add(motionChannel, -row.Lambda*info.driven, 0)
			s.work.impacts[0] += row.Lambda * (info.rate + rate) / 2
			if info.kind == constraint.Unilateral {
				s.work.impacts[0] -= row.Lambda * info.load().rate / 2
			}
		}
	}
	if wanted&constraint.PerStep != 0 {
		island.setForceShare(s.dt)
	}
	return sunk
}

// safeDriftShare is how much of a pile's drift to make. A light body that is squeezed out gets a speed that it did not have through
// the step, and moving it so far would put it inside its neighbours.
func safeDriftShare(pile *island, changes []constraint.Motion, drift float64) float64 {
	share := 1.0
	for _, b := range pile.bodies {
		distance := drift * b.outlineTravel(&changes[b.node])
		if most := 2 * mostSinking * b.traits.thickness; most > 0 && distance*share > most {
			share = most / distance
		}
	}
	return share
}

// enough is the error in a rate that will do among several contacts. As they come to rest it falls faster than their speeds,
// or it would keep them moving.
func (s *islandSolver) enough() float64 {
	change, speed := 0.0, 0.0
	for i := 0; i < len(s.info) && s.contacts > 1; i++ {
		if info := &s.info[i]; info.hasManifold {
			speed = max(speed, math.Abs(info.load().rate))
			if !info.load().timed {
				change = max(change, math.Abs(info.rate-info.load().rate))
			}
		}
	}
	enough := unsteadyTolerance * min(change, speed)
	if fall := s.world.step.gravity * s.dt; speed < fall {
		enough *= speed / fall
	}
	if s.contacts <= fewContacts {
		enough *= unsteadyTolerance
	}
	return enough
}

// findEndOfSlide notes the share of the step after which the friction that the integrator has applied reverses a point's slip.
func (s *islandSolver) findEndOfSlide() {
	for i := range s.info {
		info := &s.info[i]
		if s.problem.Rows[i].Friction == 0 || info.forceShare < 1 {
			continue
		}
		loads := info.loads[info.index:]
		before, after := vec.XY(loads[1].rate, loads[2].rate), vec.XY(s.info[i+1].rate, s.info[i+2].rate)
		friction := vec.XY(loads[1].force, loads[2].force)
		isSliding := loads[0].force > 0 && -friction.Dot(before) > (1-listedGap)*info.friction()*loads[0].force*before.Len()
		if along := before.Dot(after); isSliding && along < 0 {
			if share := before.Len2() / (before.Len2() - along); share > listedGap {
				s.slideShare = min(s.slideShare, share)
			}
		}
	}
}

// elapsed is the time for which the integrator has applied a constraint's per-step forces.
func (s *islandSolver) elapsed(c *constraintState) float64 {
	if s.ahead {
		return s.h
	}
	return max(s.world.step.now-s.world.step.start-c.since, 0)
}

func (s *islandSolver) setVelocityTarget(row *constraint.Row, r *rowInfo, drift float64) {
	h := s.elapsed(r.constraintState)
	row.Target = -r.rate
	if r.kind&constraint.PerStep != 0 {
		row.Lambda = r.load().force * h
		row.Applied = r.forceShare * row.Lambda
	}
	switch {
	case r.load().timed:
		row.Target = math.Inf(-1)
		row.Lambda = 0
	case r.kind == constraint.Unilateral:
		// It may also pull, but by no more than it pushed during the step, so that a body neither hovers nor sticks.
		row.Least = -r.pushAlong(row.Linear) * h
		if row.Least == 0 && r.gap > mostCorrection*r.size()+r.slop(r.a.pos, r.a.vel) {
			row.Target = math.Inf(-1) // they have parted
		}
	case r.kind == constraint.Normal || r.kind == constraint.Limit:
		row.Target -= closingSpeed(r.gap, r.rate, drift, s.dt)
	case r.kind == constraint.Motor:
		row.Target = r.gap - r.rate
		if !math.IsInf(r.bias, 1) {
			row.Least, row.Most = -r.bias*h, r.bias*h
		}
	}
}

// yieldToLimits makes a row that is a motor of unlimited effort give way at its joint's limits, since nothing else will.
// Those are the two rows before it, and have their targets.
func (s *islandSolver) yieldToLimits(i int) {
	if info, rows := &s.info[i], s.problem.Rows; info.kind == constraint.Motor && math.IsInf(info.bias, 1) && s.info[i-1].kind == constraint.Limit {
		rows[i].Target = min(max(rows[i].Target, rows[i-2].Target), -rows[i-1].Target)
	}
}

// closingSpeed would shut a gap by the end of the next step.
func closingSpeed(gap, rate, drift, dt float64) float64 {
	gap -= drift * rate
	if gap <= 0 {
		return 0
	}
	return gap / (dt + drift)
}

// accelerateAndDrift changes a body's velocity as a force would have over the step, which moves it too.
func (b *Body) accelerateAndDrift(change constraint.Motion, drift float64) {
	b.accelerate(change)
	if drift > 0 {
		b.displace(change.Scale(drift))
	}
}

// dropNoise stops each part of a body's motion that is only the solver's error, given the speeds in the solve.
func (b *Body) dropNoise(speed float64) {
	noise := solverNoise * speed
	b.vel = dropBelow(noise, b.vel)
	if b.turns() && b.angular.spin != (vec.Vec3{}) && norm1(b.angular.spin)*b.gyration() < noise {
		b.setAttitude(attitude{rotation: b.angular.rotation})
	}
}

func dropBelow(least float64, v vec.Vec3) vec.Vec3 {
	for axis := range 3 {
		if math.Abs(v.At(axis)) < least {
			v = v.With(axis, 0)
		}
	}
	return v
}

func (r *rowInfo) hasParted(opening float64) bool {
	_, velB := r.a.world.motionOf(r.b)
	return r.gap > r.slop(r.a.pos, r.a.vel) || opening > roundOff*(norm1(r.a.vel)+norm1(velB))
}
