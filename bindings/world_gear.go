package bindings

import (
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareGear(w *Workbench) {
	type gear = force[world.Gear]
	d := defineLaw(w, "Gear", "Couples the speeds of two hinges or sliders. Their bodies do not collide. The force between the teeth is not modelled, so the bearings do not feel it.", world.Gear{})
	jointType := declare.Instance[joint]("Joint")
	first := declare.Getter(d.class, "first", jointType, "One joint.", func(g gear) joint { return joint{d.get(g).First} }).Positional().Required()
	second := declare.Getter(d.class, "second", jointType, "The other.", func(g gear) joint { return joint{d.get(g).Second} }).Positional().Required()
	property(d.definition, "ratio", declare.Number, "The second joint's `speed` divided by the first's. It is negative for wheels that mesh. For a wheel and a rack it is the wheel's radius.",
		func(g *world.Gear) *float64 { return &g.Ratio }).Required()
	declare.Method1(w.worldClass(), "gear", "Makes one hinge or slider move at a multiple of another's speed: gears, a rack, or a heavy pulley.",
		d.options(first, second).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			law := d.read(given)
			law.First, law.Second = first.Of(given).Force, second.Of(given).Force
			return d.add(m, given, law)
		}).Returns("Gear").Example(`
		local world = sim.world{ dims = 2, gravity = vec(0, -9.8) }
		local drum, bucket = world:body{ radius = 0.2, mass = 2 }, world:body{ pos = vec(0.2, -1), radius = 0.1 }
		world:gear{ world:joint{ "hinge", drum }, world:joint{ "slider", bucket, axis = vec(0, 1) }, ratio = 0.2 }
		print(bucket.acc)`)
}
