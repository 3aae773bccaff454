package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// solveVelocities corrects an island's velocities at the end of a step of length h.
//
// For a per-step row it finds the whole step's impulse, of which the integrator has applied an estimate. The rest is
// given as the constant force that it stands for, so it moves the bodies too. An open gap may close, but only as fast
// as shuts it in the next step. It reports whether any gap is left deeper than a pile may keep.
func (s *islandSolver) solveVelocities(island *island, h float64) (sunk bool) {
	w, rows := s.world, s.build(island, constraint.AllKinds)
	// What a pile's bounded solves have left undone is made up here, as by an impact. Per-step rows book their own work.
	isImpact, perStep := island.isPile(), false
	drift := 0.0 // the time for which a change of velocity moves a body
	for _, c := range island.constraints {
		isImpact = isImpact || c.struck
		if c.hasPerStepRows() {
			perStep = true
			drift = max(drift, w.step.lead*(h-c.madeAt))
		}
	}
	for i := range rows {
		s.info[i].setVelocityTarget(&rows[i], h, drift)
	}
	changes := s.solve(0)
	for _, b := range island.bodies {
		if isImpact && !perStep {
			w.impacts.kick(b, changes[b.node])
		} else {
			b.accelerateAndDrift(changes[b.node], drift)
		}
	}
	lasting := 1.0
	for i := range rows {
		row, info := &rows[i], &s.info[i]
		rate := info.rate + row.Along(&changes[row.A], &changes[row.B])
		info.struck = false
		if !info.hasManifold {
			info.jacobians[info.index] = row.Jacobian
		}
		if gap := info.gap + drift*(rate-info.rate); gap < 0 && info.kind != constraint.Friction && !sunk {
			sunk = gap < -2*pileOverlap*info.size()
		}
		if info.kind&constraint.PerStep != 0 && h > 0 {
			if info.kind != constraint.Friction { // which lasts as long as its point's normal force
				lasting = info.lastingShare(info.load(), info.kind, row.Lambda, h)
			}
			s.storeImpulse(row, info, h, rate, lasting)
		} else if info.kind == constraint.Unilateral && row.Lambda <= row.Least && info.hasParted(rate) {
			w.contacts.release(info.constraintState)
		}
	}
	island.setForceShare(w.model.DT())
	return sunk
}

func (r *rowInfo) setVelocityTarget(row *constraint.Row, h, drift float64) {
	row.Target = -r.rate
	if r.kind&constraint.PerStep != 0 {
		row.Lambda = r.load().force * h
		row.Applied = r.forceShare * row.Lambda
	}
	switch r.kind {
	case constraint.Unilateral:
		// It may also pull, but by no more than it pushed during the step, so that a body neither hovers nor sticks.
		row.Least = -r.pushAlong(row.Linear) * h
		if row.Least == 0 && r.gap > mostCorrection*r.size()+r.slop(r.a.pos, r.a.vel) {
			row.Target = math.Inf(-1) // they have parted
		}
	case constraint.Normal, constraint.Limit:
		row.Target -= closingSpeed(r.gap, r.rate, drift, r.a.world.model.DT())
	case constraint.Motor:
		row.Target = r.gap - r.rate
		row.Least, row.Most = 0, 0
		if h > 0 {
			row.Least, row.Most = -r.bias*h, r.bias*h
		}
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
		b.displace(constraint.Motion{Linear: change.Linear.Scale(drift), Angular: change.Angular.Scale(drift)})
	}
}

func (r *rowInfo) hasParted(opening float64) bool {
	_, velB := r.a.world.motionOf(r.b)
	return r.gap > r.slop(r.a.pos, r.a.vel) || opening > roundOff*(norm1(r.a.vel)+norm1(velB))
}

// storeImpulse books a per-step row's work over the step, and keeps its force for the next.
func (s *islandSolver) storeImpulse(row *constraint.Row, info *rowInfo, h, rate, lasting float64) {
	w, load := s.world, info.load()
	account := &w.account.impacts
	switch info.kind {
	case constraint.Friction:
		account = &w.account.friction
	case constraint.Motor:
		account = &w.account.forces
	}
	closing := -load.rate
	account.Add(load.store(row.Lambda, rate, h, w.model.DT(), lasting))
	if info.kind == constraint.Normal && info.noteFirstImpulse(row.Lambda, closing) {
		at := info.a.pos.Add(row.Linear.Cross(row.TurnA)).AddScaled(-info.a.Support(row.Linear), row.Linear)
		w.impacts.deferred = append(w.impacts.deferred, info.deferredImpact(row.Linear, at, closing, row.Lambda))
	}
}

// meanWith is the force over a step of length h with the given impulse. The correction is divided by a whole step
// even if this one was cut, or a sliver of a step would give a huge force.
func (l *load) meanWith(impulse, h, dt float64) float64 { return l.force + (impulse-l.force*h)/dt }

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
func (c *constraintState) lastingShare(l *load, kind constraint.Kind, impulse, h float64) float64 {
	w := c.a.world
	dt := w.model.DT()
	mean, most := math.Abs(l.meanWith(impulse, h, dt)), 2*math.Abs(l.mean)
	if sudden := -l.rate - w.step.fall; kind != constraint.Motor && sudden > 0 && sudden > math.Abs(l.force)*c.mover().inverseMass()*dt {
		most = l.force
	}
	if mean > most {
		return most / mean
	}
	return 1
}
