package world

import (
	"github.com/simsh/simsh/engine/internal/constraint"
)

// rowWork is that of an island's per-step rows in a step, as the terms in θ and θ².
type rowWork struct {
	impacts, friction [2]float64
	given             workList // by motors, conveyors and driven bodies
}

func (w *rowWork) total() float64 {
	return w.given.total() + w.impacts[0] + w.impacts[1] + w.friction[0] + w.friction[1]
}

func (w *rowWork) book(account *energyAccount) {
	w.given.book(1, account)
	account.impacts.Add(w.impacts[0] + w.impacts[1])
	account.friction.Add(w.friction[0] + w.friction[1])
}

// net moves work that is positive from one of impacts and friction to the other. Where a body is wedged, both are large and cancel.
func (w *rowWork) net() {
	from, to := &w.friction, &w.impacts
	if from[0]+from[1] < 0 {
		from, to = to, from
	}
	if from[0]+from[1] > 0 {
		to[0] += from[0]
		to[1] += from[1]
		*from = [2]float64{}
	}
}

// A row's work is about its impulse times its mean rate. In a pile, rows turn so much in a step that the rest counts. There the
// work is that of the applied impulse during the step, plus that of the correction, which is known exactly. With the rates
// before the correction and after it, these two functions give the difference.

func (c *constraintState) turningWork(l *load, h, impulse, before, after float64) float64 {
	return (impulse*(before-l.rate) + c.forceShare*l.force*(h*(l.rate-after)-c.booked*(l.rate+before))) / 2
}

func (s *islandSolver) driftWork(b *Body, change *constraint.Motion) float64 {
	force, torque := s.world.main.lastLawForce(b)
	force = force.AddScaled(b.traits.Mass, s.world.gravity)
	return -s.h / 2 * (force.Dot(change.Linear) + torque.Dot(change.Angular))
}
