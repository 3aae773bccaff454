package world

import (
	"math"
	"math/bits"
)

// substeps is what a body keeps of its island's audits.
type substeps struct {
	halvings    int
	calm, brief int // steps in a row with small errors, and with more than lastingHalvings
	// Its share of the energy that no cause explains, and the greatest kinetic energy that it has had while constrained:
	drift, peak float64
}

// contactStep is the longest step in which a body's contacts can be followed: it must fall by only a small share of its size.
func (b *Body) contactStep() float64 {
	dt := b.world.model.DT()
	if !b.moves() {
		return dt
	}
	if square := b.world.step.fallTime2 * b.traits.thickness; square > 0 && square < dt*dt {
		return math.Sqrt(square)
	}
	return dt
}

// timeStep is the time scale of a pairing's thresholds.
func (p pairing) timeStep() float64 {
	h := p.a.contactStep()
	if p.b != nil {
		h = min(h, p.b.contactStep())
	}
	return h
}

// substep is timeStep after the halvings of an island that is no pile.
func (p pairing) substep() float64 {
	halvings := 0
	for _, b := range p.bodies() {
		if len(b.constraints()) > 0 && !b.inPile() {
			halvings = max(halvings, b.extra.substeps.halvings)
		}
	}
	if halvings == 0 {
		return p.timeStep()
	}
	return math.Ldexp(p.timeStep(), -halvings)
}

// fall is the speed that gravity gives in that time.
func (p pairing) fall() float64 { return p.a.world.step.gravity * p.timeStep() }

// longestStep is the longest that a body, whose state is in itself, may take.
func (b *Body) longestStep() float64 {
	h := b.world.model.DT()
	if len(b.constraints()) > 0 {
		if limit := b.contactStep(); limit < h && b.hasConstraint((*constraintState).hasPerStepRows) {
			h = limit
		}
		if halvings := b.extra.substeps.halvings; halvings > 0 {
			h = math.Ldexp(h, -halvings)
		}
	}
	if most := b.world.step.freeTurn; b.turns() && b.angular.spin.Len2()*h*h > most*most && b.wobbles() {
		h = max(mostTurn/b.angular.spin.Len(), math.Ldexp(h, -lastingHalvings))
	}
	return h
}

func longestStep(bodies []*Body) float64 {
	h := math.Inf(1)
	for _, b := range bodies {
		h = min(h, b.longestStep())
	}
	return h
}

// stepBetweenImpacts limits the steps of linked bodies that are struck often. Only the start of each path is then used,
// where its error is not the one that the audit sees, and has the same sign each time.
func (t *trajectories) stepBetweenImpacts(bodies []*Body) float64 {
	var impacts int32
	for _, b := range bodies {
		if b.hasConstraint((*constraintState).isLink) && !b.inPile() {
			impacts = max(impacts, t.plans[b.slot].impacts)
		}
	}
	return t.world.model.DT() / float64(min(max(impacts/impactsInStep, 1), mostStepsForImpacts))
}

// wobbles reports whether a body's spin may change its direction. If not, a step of any length turns it exactly.
func (b *Body) wobbles() bool {
	r, w := b.angular, b.world
	if w.flat || w.model.Integrator().Adaptive || b.inPile() {
		return false
	}
	isAligned := r.spin.Cross(r.momentum).Len2() <= roundOff*roundOff*r.spin.Len2()*r.momentum.Len2()
	isIsotropic := r.inertia.X == r.inertia.Y && r.inertia.Y == r.inertia.Z
	return !isIsotropic && (!isAligned || w.layout.flags&AppliesTorque != 0)
}

// isTop reports whether a body that may wobble spins nearly on the spot, under a second-order method.
func (b *Body) isTop() bool {
	return b.world.Integrator().Order == 2 && b.angular.spin.Len()*b.gyration() > topSpeedRatio*b.vel.Len() && b.wobbles()
}

// evenStep divides the time that is left into equal steps no longer than longest.
func evenStep(left, longest float64) float64 {
	return left / max(math.Ceil(left/longest-touchTolerance), 1)
}

// limitSteps brings an island's later steps down towards h, after a longer one has failed.
func (i *island) limitSteps(h float64) {
	for _, b := range i.bodies {
		state := &b.extra.substeps
		most := min(state.halvings+suddenHalvings, mostHalvings)
		for state.halvings < most && b.longestStep() > 1.5*h {
			state.halvings++
		}
		state.calm = 0
	}
}

// choosePileSteps follows a pile's step. That cannot be taken again, so the next is sized beforehand, by the speeds at its contacts
// and the overlap that the last one made.
func (s *islandSolver) choosePileSteps(pile *island) {
	most := bits.Len(uint(pileStepBudget/len(pile.constraints))) - 1
	halvings := 0
	if most > 0 {
		base, wanted := s.world.model.DT(), math.Inf(1)
		for _, b := range pile.bodies {
			base = min(base, b.contactStep())
			halvings = max(halvings, b.extra.substeps.halvings-1)
		}
		for _, c := range pile.constraints {
			if c.link == nil && c.size() > 0 {
				wanted = min(wanted, mostPileMotion*c.size()/c.speedBound(s.world.workers.main.posesOf(c.pairing)))
			}
		}
		if s.correction > 2*mostDrift {
			wanted = min(wanted, s.h/2)
		}
		for halvings < most && math.Ldexp(base, -halvings) > wanted {
			halvings++
		}
	}
	for _, b := range pile.bodies {
		b.extra.substeps.halvings = max(min(halvings, most), 0)
		b.extra.substeps.calm = 0
	}
}

// note takes the excess of a step that was accepted, and doubles the steps once they have been too cautious for a while.
func (s *substeps) note(excess float64) {
	s.brief++
	if s.halvings <= lastingHalvings {
		s.brief = 0
	}
	switch {
	case s.halvings == 0 || excess > calmExcess:
		s.calm = 0
	case excess > calmExcess*calmExcess:
		s.calm++
	default:
		s.calm += calmSteps / 2
	}
	if s.calm >= calmSteps {
		s.halvings--
		s.calm = 0
	}
}
