package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// setVelocities tells the equation which variable is the rate of which, from the script's option.
func (m *equationModel) setVelocities(ode *equation.ODE, velocities *glua.LTable) error {
	var pairs []equation.Pair
	positions := map[glua.LValue]bool{}
	for position, velocity := range declare.Pairs(velocities) {
		var slots [2]lower.Slot
		for i, key := range [...]glua.LValue{position, velocity} {
			slot, found := m.find(key)
			if !found {
				return fmt.Errorf("velocities names %s", m.describeUnknownKey(m.w.registry, key))
			}
			slots[i] = slot
		}
		x, v := slots[0], slots[1]
		if x.Kind != v.Kind || x.Size != v.Size {
			return fmt.Errorf("velocities pairs %s, which is %s, with %s, which is %s; a velocity must be of its position's kind and length",
				slotName(x), slotType(x), slotName(v), slotType(v))
		}
		positions[x.Key] = true
		for i := range x.Size {
			pairs = append(pairs, equation.Pair{Position: x.First + i, Velocity: v.First + i})
		}
	}
	// The analysis is repeated only when the script has assigned another rate.
	var analysed *lower.Equation
	var free bool
	ode.SetVelocityFree(func() bool {
		if analysed != m.law.fn {
			analysed = m.law.fn
			free = lower.VelocityFree(analysed.Function(), func(key glua.LValue) bool { return positions[key] })
		}
		return free
	})
	return ode.SetVelocities(pairs...)
}
