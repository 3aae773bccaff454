package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareNarration(w *Workbench) {
	type narration = world.Narration
	d := &definition[*world.Narrator, narration]{
		class: inheritHandle(w, declare.NewClass[*world.Narrator](w.registry, "Narrator", "Prints impacts in words.")),
		base:  narration{Hard: world.DefaultHardSpeed}, get: (*world.Narrator).Narration, set: (*world.Narrator).SetNarration,
	}
	property(d, "on", w.selection(), "The bodies whose impacts are printed.", func(n *narration) *world.Selection { return &n.On }).DefaultText("all")
	defaulted(d, "hard", declare.NonNegative, "The closing speed above which an impact is hard.",
		func(n *narration) *float64 { return &n.Hard }).Unit("m/s")
	declare.Method1(w.worldClass(), "narrate", "Prints each impact in words.", d.options().Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			return m.Narrate(d.read(given), func(sentence string) error {
				_, err := fmt.Fprintln(w.options.Stdout, sentence)
				return err
			})
		}).Returns("Narrator").Example(`
		local world = sim.world{ bounds = { min = vec(0, 0), max = vec(4, 3) } }
		world:body{ name = "the ball", pos = vec(1, 1), vel = vec(2, 1), radius = 0.2, deform = true }
		world:narrate()
		world:run(3)`)
}
