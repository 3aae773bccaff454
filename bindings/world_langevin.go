package bindings

import (
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareLangevin(w *Workbench) {
	type law = world.Langevin
	d := defineLaw(w, "Langevin", "A heat bath: drag, and the random force that goes with it.", law{})
	property(d.definition, "kT", declare.NonNegative, "The temperature, times Boltzmann's constant.", func(l *law) *float64 { return &l.KT }).
		Unit("J").Required()
	property(d.definition, "linear", declare.NonNegative, "The drag for each m/s: 6π·viscosity·radius for a sphere.",
		func(l *law) *float64 { return &l.Linear }).Unit("kg/s").Required()
	actsOn(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "langevin", "Puts bodies in a heat bath. Each direction of a centre's motion comes to hold kT/2, "+
		"and a free body diffuses with D = kT/linear, under any integrator and `dt`.").Example(`
		local world = sim.world{ dims = 2 }
		for _ = 1, 1000 do world:body{} end
		world:langevin{ kT = 3, linear = 5 }
		world:run(2)
		print("energy of each body", world:kinetic_energy() / 1000)`)
}
