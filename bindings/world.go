package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareWorld(w *Workbench) {
	class := declare.NewClass[*world.World](w.registry, "World", "Bodies under forces, with impacts at their true time. Made by `sim.world`.").
		Print(func(m *world.World) string {
			return fmt.Sprintf("World: %s, %s", counted(len(m.Bodies()), "body", "bodies"), modelSummary(m))
		})
	inheritModel(w, class)
	declare.Func1(w.namespace("sim"), "world", "A new world. It has no gravity and no bounds unless they are given. y is up.",
		declare.Options(class).Arg("options"),
		func(given *declare.Given) (any, error) { return w.adopt(world.New(), given) },
	).Returns("World").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), dt = 0.1, integrator = "rk4" }
		local ball = world:body{ pos = vec(0, 20) }
		world:run(2)
		print(ball.y)`)

	declare.Field(class, "dims", declare.IntegerBetween(2, 3), "2 keeps all motion in the x-y plane.", (*world.World).Dims, (*world.World).SetDims).Default(3)
	declare.Field(class, "gravity", vecType.Described("a vec, such as vec(0, -9.8)"), "The acceleration of every body.",
		(*world.World).Gravity, (*world.World).SetGravity).Unit("m/s²").DefaultText("none")
	declareBounds(w, class)

	declare.Query1(class, "bodies", "A list of the bodies, or of those in a group, oldest first.", declare.String.Arg("group").Optional(),
		func(m *world.World, group string) []any { return declare.List(m.BodiesIn(group)) }).Pure().Returns("Body[]")
	declare.Method2(class, "ignore", "Lets the bodies of two groups, which may be the same, pass through each other.",
		w.wantedGroup().Arg("group"), w.wantedGroup().Arg("other"),
		func(m *world.World, group, other string) (any, error) { return nil, m.Ignore(group, other) })
	declare.Method0(class, "energy", "The kinetic energy plus every known potential, in joules. Gravity's is zero at the origin.",
		func(m *world.World) (any, error) { return m.Energy() }).Returns("number")
	declare.Query0(class, "kinetic_energy", "The kinetic energy alone.", (*world.World).KineticEnergy).Returns("number")
	declare.Query0(class, "momentum", "The total momentum.", (*world.World).Momentum).Returns("Vec")
	declare.Query1(class, "angular_momentum", "The total angular momentum about a point.", vecType.Arg("about").Default(vec.Vec3{}),
		(*world.World).AngularMomentum).Returns("Vec")
	declareWorldEvents(w, class)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func declareWorldEvents(w *Workbench, class *declare.Class[*world.World]) {
	events := []string{world.Collision: "collision", world.Enter: "enter", world.Leave: "leave"}
	inheritHandle(w, declare.NewClass[*world.Listener](w.registry, "Listener", "A callback for an event, added by a world's `on`."))
	declare.Method2(class, "on", "Calls `fn(hit)` at each `\"collision\"`, or when a body comes to `\"enter\"` or `\"leave\"` a sensor; "+
		"or calls `fn(world)` in a phase of the lifecycle, for which see `use`. The callback may change the world in any way.",
		declare.Choice(append(slices.Clone(events), phaseNames()...)...).Arg("event"), declare.Callback("fun(hit: Hit|World)").Arg("fn"),
		func(m *world.World, name string, fn *glua.LFunction) (any, error) {
			event := slices.Index(events, name)
			if event < 0 {
				return w.onPhase(m, name, fn), nil
			}
			return m.Listen(world.Event(event), func(hit world.Hit) error {
				if !hit.A.Alive() || hit.B != nil && !hit.B.Alive() {
					return nil // an earlier callback removed it, and a script could read nothing of it
				}
				_, err := callWithin(w, m, declare.Any, "", fn, w.registry.Value(&hit))
				return err
			}), nil
		}).Returns("Handle").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{}
		world:body{ pos = vec(0, 1), restitution = 0.8 }
		world:on("collision", function(hit) print(hit.t, hit.surface, hit.speed) end)
		world:run(2)`)

	hits := declare.NewClass[*world.Hit](w.registry, "Hit", "An impact, or a body crossing a sensor. The bodies are in their state just after it.").
		Print(func(h *world.Hit) string {
			var other any = h.B
			if h.B == nil {
				other = "the " + h.Surface
			}
			return fmt.Sprintf("Hit: %v and %v at t = %.10g, closing at %.6g m/s", h.A, other, h.Time, h.Speed)
		})
	declare.Getter(hits, "t", declare.Number, "The time.", func(h *world.Hit) float64 { return h.Time }).Unit("s")
	declare.Getter(hits, "a", bodyType, "The older of two bodies, or the sensor.", func(h *world.Hit) *world.Body { return h.A })
	declare.Getter(hits, "b", bodyType, "The other body; nil at a plane or a bound.", func(h *world.Hit) *world.Body { return h.B })
	declare.Getter(hits, "surface", unlessZero(declare.String), "The plane's name, or the bound's: `left wall`, `right wall`, `floor`, `ceiling`, "+
		"`back wall` or `front wall`. It is nil between bodies.", func(h *world.Hit) string { return h.Surface })
	declare.Getter(hits, "point", vecType, "Where they touch.", func(h *world.Hit) vec.Vec3 { return h.Point }).Unit("m")
	declare.Getter(hits, "normal", vecType, "The unit vector along which `a` was pushed.", func(h *world.Hit) vec.Vec3 { return h.Normal })
	declare.Getter(hits, "speed", declare.Number, "The closing speed along the normal.", func(h *world.Hit) float64 { return h.Speed }).Unit("m/s")
	declare.Getter(hits, "impulse", declare.Number, "The size of the impulse on each.", func(h *world.Hit) float64 { return h.Impulse }).Unit("N·s")
}
