package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// storeImpulse notes a per-step row's work over the step, and keeps its force for the next.
func (s *islandSolver) storeImpulse(row *constraint.Row, info *rowInfo, rate, lasting float64) {
	load := info.load()
	before := load.rate
	linear, square := row.Lambda*before, row.Lambda*(rate-before)/2
	switch info.kind {
	case constraint.Motor:
		s.work.given.add(info.link.channel, linear, square)
	case constraint.Friction:
		s.work.friction[0] += linear
		s.work.friction[1] += square
	default:
		s.work.impacts[0] += linear
		s.work.impacts[1] += square
	}
	gained := info.drivenRate * s.elapsed(info.constraintState)
	s.work.given.add(motionChannel, -row.Lambda*(info.driven-gained), -row.Lambda*gained/2)
	s.work.given.add(conveyorChannel, -row.Lambda*info.conveyed, 0)
	load.store(row.Lambda, rate, s.elapsed(info.constraintState), s.dt, lasting)
	if info.kind == constraint.Normal && info.noteFirstImpulse(row.Lambda, -before) {
		at := info.a.pos.Add(row.Linear.Cross(row.TurnA)).AddScaled(-info.a.Support(row.Linear.Neg()), row.Linear)
		s.deferred = append(s.deferred, info.deferredImpact(row.Linear, at, -before, row.Lambda))
	}
}

// meanWith is the force over a step of length h with the given impulse. The correction is divided by much of a whole
// step even if this one was cut, or a sliver of a step would give a huge force.
func (l *load) meanWith(impulse, h, dt float64) float64 {
	return l.force + (impulse-l.force*h)/max(h, dt/4)
}

// store takes a step's impulse and the rate that it ends with, and returns the work done.
func (l *load) store(impulse, rate, h, dt, lasting float64) (work float64) {
	work = impulse * (l.rate + rate) / 2
	l.rate = rate
	l.mean = l.meanWith(impulse, h, dt)
	l.force = lasting * l.mean
	return work
}

// lastingShare is the share of a row's new force that is expected to last. An impact is over in a step or two.
// Taken for a lasting force it would fling the bodies about in the next.
func (s *islandSolver) lastingShare(c *constraintState, l *load, kind constraint.Kind, impulse, h float64) float64 {
	dt := s.dt
	mean, most := math.Abs(l.meanWith(impulse, h, dt)), 2*math.Abs(l.mean)
	if s.ahead { // where impacts are timed
		most = math.Inf(1)
	}
	if sudden := -l.rate - c.a.world.step.gravity*dt; kind != constraint.Motor && sudden > 0 && sudden > math.Abs(l.force)*c.mover().inverseMass()*dt {
		most = max(l.force, 0)
	}
	if mean > most {
		return most / mean
	}
	return 1
}
