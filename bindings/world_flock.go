package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareFlock(w *Workbench) {
	type def = agent.FlockDef
	d := defineHandle(w, "Flock", "The boids rule, added by `flock`.", agent.DefaultFlock(), (*agent.Flock).Def, (*agent.Flock).SetDef)
	d.class.Print(func(f *agent.Flock) string {
		return fmt.Sprintf("Flock: radius %g, cohesion %g, alignment %g, separation %g",
			f.Def().Radius, f.Def().Cohesion, f.Def().Alignment, f.Def().Separation)
	})
	property(d, "radius", declare.Positive, "Members nearer than this are neighbours.", func(f *def) *float64 { return &f.Radius }).Unit("m").
		Required()
	defaulted(d, "cohesion", declare.Number, "The pull towards the neighbours' centre.", func(f *def) *float64 { return &f.Cohesion }).
		Unit("1/s²")
	defaulted(d, "alignment", declare.Number, "The rate of taking on their mean velocity.", func(f *def) *float64 { return &f.Alignment }).
		Unit("1/s")
	defaulted(d, "separation", declare.Number, "The push away from each neighbour that is nearer than `personal`.", func(f *def) *float64 { return &f.Separation }).
		Unit("1/s²")
	property(d, "personal", nonNegativeOrInf, "A neighbour nearer than this is too close.", func(f *def) *float64 { return &f.Personal }).
		Unit("m").DefaultText("every neighbour is too close")
	property(d, "speed", nilAs(declare.Positive, 0), "The speed to which each velocity is then scaled.",
		func(f *def) *float64 { return &f.Speed }).
		Unit("m/s").DefaultText("the speed is not changed")
	property(d, "on", w.selection(), "The members. They see only each other, and fixed ones are not steered.",
		func(f *def) *world.Selection { return &f.On }).
		DefaultText("all")
	addedBy(w, d, "flock", "Makes bodies flock. Once a frame, and from the same old state for all members: a = cohesion·mean(offset) + "+
		"alignment·(mean(their vel) − vel) − separation·sum(offsets under `personal`), and vel += a·dt.", agent.AddFlock).Example(`
		local world = sim.world{ dt = 1, bounds = { min = vec(0, 0), max = vec(50, 50), mode = "wrap" } }
		for _ = 1, 100 do world:body{ pos = 50 * vec(math.random(), math.random()), vel = vec.polar(1, 7 * math.random()) } end
		world:flock{ radius = 10, cohesion = 0.005, alignment = 0.1, separation = 0.02, personal = 4, speed = 1 }
		world:step(200)
		print(world:momentum():len() / 100)`)
}
