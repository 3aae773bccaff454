package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/declare"
)

func declareWorld(w *Workbench) {
	class := declare.NewClass[*world.World](w.registry, "World", "Bodies under forces, with impacts at their true time. Made by `sim.world`.").
		Print(func(m *world.World) string {
			text := fmt.Sprintf("World: %s, %s", english.Count(len(m.Bodies()), "body"), modelSummary(m))
			if forces := describeForces(m); forces != "" {
				text += "; forces: " + forces
			}
			return text
		})
	inheritModel(w, class)
	declare.Func1(w.namespace("sim"), "world", "A new world. It has no gravity and no bounds unless they are given. y is up.",
		declare.Options(class).Arg("options"),
		func(given *declare.Given) (any, error) { return w.registerModel(world.New(), given) },
	).Returns("World").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), dt = 0.1, integrator = "rk4" }
		local ball = world:body{ pos = vec(0, 20) }
		world:run(2)
		print(ball.y)`)

	declare.Field(class, "dims", declare.IntegerBetween(2, 3), "2 keeps all motion in the x-y plane.", (*world.World).Dims,
		(*world.World).SetDims).Default(3)
	declare.Field(class, "gravity", vecType.Described("a vec, such as vec(0, -9.8)"), "The acceleration of every body.",
		(*world.World).Gravity, (*world.World).SetGravity).Unit("m/s²").DefaultText("none")
	declareBounds(w, class)

	declare.Query1(class, "bodies", "A list of the bodies, or of those in a group, oldest first.", declare.String.Arg("group").Optional(),
		func(m *world.World, group string) []any { return declare.List(m.BodiesIn(group)) }).Pure().Returns("Body[]")
	declare.Method2(class, "ignore", "Lets the bodies of two groups, which may be the same, pass through each other.",
		w.referencedGroup().Arg("group"), w.referencedGroup().Arg("other"),
		func(m *world.World, group, other string) (any, error) { return nil, m.Ignore(group, other) })
	declare.Method0(class, "energy", "The kinetic energy plus every known potential, in joules. Gravity's is zero at the origin.",
		func(m *world.World) (any, error) { return m.Energy() }).Returns("number")
	declare.Query0(class, "kinetic_energy", "The kinetic energy alone.", (*world.World).KineticEnergy).Returns("number")
	declare.Query0(class, "momentum", "The total momentum.", (*world.World).Momentum).Returns("Vec")
	declare.Query1(class, "angular_momentum", "The total angular momentum about a point.", vecType.Arg("about").Unit("m").Default(vec.Vec3{}),
		(*world.World).AngularMomentum).Returns("Vec")
	declareWorldEvents(w, class)
}
