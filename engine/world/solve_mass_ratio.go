package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// checkMassRatio refuses the solved accelerations if a nearly massless body passes on the load of a heavy one. Its acceleration is then
// the difference of huge terms, and the solver stops far from the answer. A light body that bears only itself is no trouble.
func (s *islandSolver) checkMassRatio(island *island, free []constraint.Motion) error {
	lightest, heaviest := island.bodies[0], island.bodies[0]
	for _, b := range island.bodies[1:] {
		if b.traits.Mass < lightest.traits.Mass {
			lightest = b
		} else if b.traits.Mass > heaviest.traits.Mass {
			heaviest = b
		}
	}
	least := heaviest.traits.Mass / mostMassRatio
	if lightest.traits.Mass >= least {
		return nil
	}
	rows, acceleration := s.problem.Rows, 0.0
	for i := range rows {
		acceleration = max(acceleration, math.Abs(rows[i].Target))
	}
	for _, motion := range free {
		acceleration = max(acceleration, motion.Linear.Len())
	}
	if acceleration == 0 {
		return nil
	}
	var overloaded *Body
	for i := range rows {
		s.info[i].each(func(b *Body) {
			if b.moves() && b.traits.Mass < least && math.Abs(rows[i].Lambda) > mostLoadRatio*acceleration*b.traits.Mass {
				overloaded = b
			}
		})
	}
	if overloaded == nil {
		return nil
	}
	return fmt.Errorf("%v, of %g kg, is too light to pass on the forces of %v, of %g kg, which round-off would spoil; "+
		`for a "massless" pulley or knot, a ten-thousandth of the load is enough`, overloaded, overloaded.traits.Mass, heaviest, heaviest.traits.Mass)
}
