package world

import (
	"math"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/constraint"
)

// leadOf is how far a method moves a body in a step of 1 under an acceleration of 1: ½ for all but the first-order ones.
func leadOf(method *integrate.Method) float64 {
	stepper := integrate.NewStepper(method)
	falling := integrate.Problem{Pairs: 1, RTol: 1, ATol: 1, Rate: func(_ float64, y, dydt []float64) error {
		dydt[0], dydt[1] = y[1], 1
		return nil
	}}
	if taken, err := stepper.Step(&falling, 0, []float64{0, 0}, 1); err == nil && taken == 1 && math.Abs(stepper.End()[0]-0.5) <= 0.5 {
		return stepper.End()[0]
	}
	return 0.5
}

// steady corrects a cluster's velocities at the end of a step of length h.
//
// For a lagging axis it finds the whole step's impulse, of which the integrator has applied an estimate. The rest is
// given as the constant force that it stands for, so it moves the bodies too. An open gap may close, but only as fast
// as shuts it in the next step. It reports whether any gap is left deeper than a heap may keep.
func (w *World) steady(c *cluster, h float64) (sunk bool) {
	rows, nominal := w.pose(c, everyRole), w.DT()
	// What a heap's bounded solves have left undone is made up here, as by an impact. Lagging axes book their own work.
	carry, struck, lags := 0.0, c.isHeap(), false
	for _, t := range c.ties {
		if struck = struck || t.struck; t.lags() {
			carry, lags = max(carry, w.step.lead*(h-t.late)), true
		}
	}
	for i := range rows {
		row, p := &rows[i], &w.posed[i]
		if row.Target = -p.rate; p.role&lagging != 0 {
			row.Lambda = p.load().force * h
			row.Applied = p.share * row.Lambda
		}
		switch p.role {
		case smooth:
			if row.Least = -p.pushed(row.Linear) * h; row.Least == 0 && p.gap > gentleShare*p.size()+w.slop(p.pairing, p.a.pos, p.a.vel) {
				row.Target = math.Inf(-1) // they have parted
			}
		case pressing, stop:
			row.Target -= closingFor(p.gap, p.rate, carry, nominal)
		case motor:
			if row.Target, row.Least, row.Most = p.gap-p.rate, 0, 0; h > 0 {
				row.Least, row.Most = -p.bend*h, p.bend*h
			}
		}
	}
	w.solve()
	for _, b := range c.bodies {
		change := w.solver.Change[b.node]
		if struck && !lags {
			w.kick(b, change)
		} else {
			b.steady(change, carry)
		}
	}
	lasting := 1.0
	for i := range rows {
		row, p := &rows[i], &w.posed[i]
		rate := p.rate + row.Along(&w.solver.Change[row.A], &w.solver.Change[row.B])
		if p.struck = false; !p.rough {
			p.aims[p.index] = row.Jacobian
		}
		if gap := p.gap + carry*(rate-p.rate); gap < 0 && p.role != rubbing && !sunk {
			sunk = gap < -2*heapShare*p.size()
		}
		if p.role&lagging != 0 && h > 0 {
			lasting = w.bear(row, p, h, rate, lasting)
		} else if p.role == smooth && row.Lambda <= row.Least && w.parted(p, rate) {
			w.release(p.tie)
		}
	}
	w.shareOut(c)
	return sunk
}

// closingFor is the speed of closing that would shut a gap by the end of the next step.
func closingFor(gap, rate, carry, nominal float64) float64 {
	if gap -= carry * rate; gap <= 0 {
		return 0
	}
	return gap / (nominal + carry)
}

// steady changes a body's velocity as a force would have over the step, which moves it too.
func (b *Body) steady(change constraint.Motion, carry float64) {
	if b.accelerate(change); carry > 0 {
		b.displace(constraint.Motion{Linear: change.Linear.Scale(carry), Angular: change.Angular.Scale(carry)})
	}
}

func (w *World) parted(p *posed, opening float64) bool {
	_, velB := w.motionOf(p.b)
	return p.gap > w.slop(p.pairing, p.a.pos, p.a.vel) || opening > roundOff*(sumAbs(p.a.vel)+sumAbs(velB))
}

// bear books a lagging axis's work over the step, and keeps its force for the next. It returns the share of that
// force which it expects to last; friction is given that of its point.
func (w *World) bear(row *constraint.Row, p *posed, h, rate, lasting float64) float64 {
	load := p.load()
	account := &w.account.impacts
	switch p.role {
	case rubbing:
		account = &w.account.friction
	case motor:
		account = &w.account.forces
	}
	closing := -load.rate
	if p.role != rubbing {
		lasting = w.lasting(p.tie, load, p.role, row.Lambda, h)
	}
	account.add(load.bear(row.Lambda, rate, h, w.DT(), lasting))
	if p.role == pressing && w.lands(p.tie, row.Lambda, closing) {
		at := p.a.pos.Add(row.Linear.Cross(row.TurnA)).AddScaled(-p.a.Support(row.Linear), row.Linear)
		w.step.landings = append(w.step.landings, p.landing(row.Linear, at, closing, row.Lambda))
	}
	return lasting
}

// meanWith is the force over a step of length h with the given impulse. The correction is divided by a whole step
// even if this one was cut, or a sliver of a step would give a huge force.
func (l *load) meanWith(impulse, h, dt float64) float64 { return l.force + (impulse-l.force*h)/dt }

// bear takes a step's impulse and the rate that it ends with, and returns the work done.
func (l *load) bear(impulse, rate, h, dt, lasting float64) (work float64) {
	work, l.rate, l.mean = impulse*(l.rate+rate)/2, rate, l.meanWith(impulse, h, dt)
	l.force = lasting * l.mean
	return work
}

// lasting is the share of an axis's new force that is expected to last. An impact is over in a step or two.
// Taken for a lasting force it would fling the bodies about in the next.
func (w *World) lasting(t *tie, l *load, role role, impulse, h float64) float64 {
	mean, most := math.Abs(l.meanWith(impulse, h, w.DT())), 2*math.Abs(l.mean)
	if sudden := -l.rate - w.step.fall; role != motor && sudden > 0 && sudden > math.Abs(l.force)*t.mover().inverseMass()*w.DT() {
		most = l.force
	}
	if mean > most {
		return most / mean
	}
	return 1
}
