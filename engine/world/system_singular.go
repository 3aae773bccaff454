package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// exempt is integrate.Problem.Exempt. Near a singular pose of a closed linkage, the error in the direction that the joints are
// ceasing to hold grows without limit. The projection after the step removes it, so there the audit judges the step instead.
func (s *system) exempt(h float64, tolerances []float64) {
	ofPositions, ofVelocities := vectors(tolerances[:s.problem.Pairs]), vectors(tolerances[s.problem.Pairs:2*s.problem.Pairs])
	unlimited := vec.XYZ(math.Inf(1), math.Inf(1), math.Inf(1))
	for index := range s.islands.ends {
		island := s.islands.at(index)
		if !island.isExempt(h) {
			continue
		}
		for _, b := range island.bodies {
			ofPositions[b.index], ofVelocities[b.index] = unlimited, unlimited
			if b.turns() {
				i := len(s.bodies) + int(b.angular.index)
				ofPositions[i], ofVelocities[i] = unlimited, unlimited
			}
		}
	}
}

// isExempt reports whether it may be passing a singular pose in a step of h, or is staying at one.
func (i *island) isExempt(h float64) bool {
	if !i.hasLoop() || i.isPile() {
		return false
	}
	return h <= singularStep*i.bodies[0].world.model.DT() || i.staysSingular(h)
}

// givesWay reports whether its links are stretching at a singular pose, to keep their forces finite.
func (i *island) givesWay(h float64) bool { return i.staysSingular(h) && i.hasLoop() }

func (i *island) staysSingular(h float64) bool {
	return slices.ContainsFunc(i.constraints, func(c *constraintState) bool { return c.singular }) &&
		!slices.ContainsFunc(i.constraints, func(c *constraintState) bool { return norm1(c.mover().vel)*h > singularTravel*c.size() })
}
